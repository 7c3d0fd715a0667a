"""Timing the locks on this machine."""

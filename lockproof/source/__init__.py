"""Reads C, TLA+ and TLC's configs."""

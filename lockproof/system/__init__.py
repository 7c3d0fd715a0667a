"""Processes, paths, the cache and the tools on this machine."""

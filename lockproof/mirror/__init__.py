"""Compares what a spec can do with what its C can do."""

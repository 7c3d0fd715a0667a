"""Loads claims, checks, seeded bugs and targets from their files."""

"""Putting a real PostgreSQL tree under the scenarios."""

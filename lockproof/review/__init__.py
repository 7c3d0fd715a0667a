"""Checks PostgreSQL's own code before and after a patch."""

"""A verification suite for PostgreSQL's lock protocols."""

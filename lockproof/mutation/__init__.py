"""Shows that the checks can fail, and that they reach all that they are about."""

"""Finding and fetching the checkers."""

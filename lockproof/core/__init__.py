"""The types that every other package shares: claims, checks, results, traces and errors."""

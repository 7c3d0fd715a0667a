"""Trees, and the mail and diffs that change them."""

"""Loads the targets: the pieces of PostgreSQL that `review` checks."""

from pathlib import Path

from lockproof.core.model import (
    Suite,
)
from lockproof.suite.claims import claims_in
from lockproof.system.paths import read_suite


def load_review(root: Path) -> Suite:
    """The claims that `review` makes of a tree."""
    files = read_suite(root)
    folders = {path.name: path for path in sorted(root.glob("harness/targets/*"))}
    return Suite(folders, files, tuple(c for it in folders.values() for c in claims_in(files, it)))

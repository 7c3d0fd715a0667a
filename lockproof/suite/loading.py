"""Finds the protocols of lockproof's own suite, and of a user's."""

import re
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import (
    Files,
    Suite,
)
from lockproof.suite import schema
from lockproof.suite.claims import bugs_in, protocols_in
from lockproof.system.paths import read_suite


def load_suite(root: Path, own: Path | None = None) -> Suite:
    """`own` is a user's folder, laid out like the root. Its protocols may build on the root's."""
    roots = [root, own] if own else [root]
    files: Files = {name: text for it in roots for name, text in read_suite(it).items()}
    folders = {path.parent.name: path.parent for path in root.glob("specs/*/claims.toml")}
    if own:
        folders |= _own_folders(root, own)
    folders = dict(sorted(folders.items()))
    files, claims = protocols_in(files, folders)
    paths = [path for it in roots for path in sorted(it.glob("specs/*/bugs.toml"))]
    return Suite(folders, files, claims, tuple(b for path in paths for b in bugs_in(path, claims)))


def _own_folders(root: Path, own: Path) -> dict[str, Path]:
    folders = {path.parent.name: path.parent for path in own.glob("specs/*/claims.toml")}
    if not folders:
        raise InputError(f"--suite {own} has no specs/PROTOCOL/claims.toml")
    if odd := [name for name in folders if not re.fullmatch(schema.NAME, name)]:
        raise InputError(f"--suite {own}: name {odd[0]!r} with a to z, digits and hyphens")

    # TLC finds a module by its name alone.
    def names(folder: Path) -> set[str]:
        found = {Path(it).name if it.endswith(".tla") else it for it in read_suite(folder)}
        return found | {f"specs/{it.parent.name}" for it in folder.glob("specs/*/claims.toml")}

    if taken := names(own) & names(root):
        raise InputError(f"--suite {own} has {min(taken)}, as lockproof does; rename it")
    return folders

"""A user's PostgreSQL tree, with changes that exist only in memory. The tree is only read."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import matches
from lockproof.system.paths import read_text

OLDEST_MAJOR = 15


@dataclass(frozen=True)
class Tree:
    source: Path
    changes: Mapping[str, str | None] = field(default_factory=dict)  # None for a file that is gone

    def changed(self, changes: Mapping[str, str | None]) -> "Tree":
        return Tree(self.source, {**self.changes, **changes})

    def has(self, name: str) -> bool:
        if name in self.changes:
            return self.changes[name] is not None
        # Unlike Path's, this is false of a name that is too long to be one.
        return os.path.isfile(self.source / name)  # noqa: PTH113

    def read(self, name: str) -> str | None:
        if name in self.changes:
            return self.changes[name]
        return read_text(self.source / name) if self.has(name) else None

    def select(self, folder: str, *patterns: str, deep: bool = True) -> dict[str, str]:
        """The files in this folder whose own names match."""
        names = set(self.changes)
        for parent, inner, own in os.walk(self.source / folder, followlinks=True):
            names.update(os.path.relpath(Path(parent, name), self.source) for name in own)
            inner[:] = inner if deep else []
        where = re.escape(f"{folder}/" if folder else "") + (".*" if deep else "[^/]*")
        wanted = (n for n in names if re.fullmatch(where, n) and matches(Path(n).name, patterns))
        return {name: text for name in wanted if (text := self.read(name)) is not None}

    def folders(self) -> set[str]:
        found = {str(Path(name).parent) for name in self.changes}
        for parent, inner, _ in os.walk(self.source):
            found.add(os.path.relpath(parent, self.source))
            inner[:] = [name for name in inner if not name.startswith(".")]
        return found - {"."}

    def differences(self, other: "Tree") -> list[str]:
        names = sorted({*self.changes, *other.changes})
        return [name for name in names if self.read(name) != other.read(name)]

    def version(self) -> str:
        if not self.source.is_dir():
            raise InputError(f"{self.source} is not a folder")
        for name in ("configure", "src/backend", "src/include"):
            if not (self.source / name).exists():
                raise InputError(f"{self.source} is not a PostgreSQL source tree: it has no {name}")
        pattern = r"(?m)^PACKAGE_STRING='PostgreSQL ((\d+)[^']*)'"
        version = re.search(pattern, self.read("configure") or "")
        if version is None:
            raise InputError(f"{self.source} is not a PostgreSQL source tree: see its configure")
        if int(version[2]) < OLDEST_MAJOR:
            raise InputError(
                f"{self.source} is PostgreSQL {version[1]}; review takes {OLDEST_MAJOR} and later"
            )
        return version[1]


def open_tree(source: Path) -> Tree:
    """A folder in which a tree was built out of place stands for that tree."""
    settings = source / "src/Makefile.global"
    if not (source / "configure").exists() and settings.is_file():
        built_from = re.search(r"(?m)^abs_top_srcdir = (.*)", read_text(settings))
        source = Path(built_from[1]) if built_from else source
    tree = Tree(source)
    tree.version()
    return tree

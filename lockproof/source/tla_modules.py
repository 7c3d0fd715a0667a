"""Decides which file an EXTENDS or an INSTANCE means.

TLC knows a module by its name alone. So the choice is made here, and a tool is then given the
chosen files side by side, with no others to find.
"""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePosixPath

from lockproof.core.errors import InputError
from lockproof.core.model import Files
from lockproof.source import tla_source

# Among a suite's files, this lists the modules that are the user's, a path on each line.
USERS = "specs/users-modules.txt"
# These are in TLC's jar.
STANDARD = frozenset(
    ("Bags", "FiniteSets", "Integers", "Naturals", "Randomization", "Reals", "RealTime")
) | {"Sequences", "TLC", "Toolbox"}

code_of = lru_cache(maxsize=1024)(tla_source.module_code)
_imports = lru_cache(maxsize=1024)(tla_source.imports)


def with_users(ours: Files, theirs: Files) -> dict[str, str]:
    return {**ours, **theirs, USERS: "\n".join(sorted(it for it in theirs if it.endswith(".tla")))}


class Modules:
    """Those that the roots need, in `paths`, nearest first."""

    def __init__(self, files: Files, roots: Iterable[Path]) -> None:
        self._files = files
        self._users = set(files.get(USERS, "").split("\n"))
        self._all = [path for path in files if path.endswith(".tla")]
        # For each module, the file of each name that it imports. None is left for TLC to find.
        self._meant: dict[str, dict[str, str | None]] = {}
        self.paths = list(dict.fromkeys(root.as_posix() for root in roots))
        for path in self.paths:
            names = [name for _, name, _ in _imports(self.code(path))]
            self._meant[path] = {name: self._nearest(path, name) for name in names}
            self.paths += [it for it in self._meant[path].values() if it and it not in self.paths]

    def code(self, path: str) -> str:
        return code_of(self._files[path])

    def _nearest(self, importer: str, name: str) -> str | None:
        here = PurePosixPath(importer)

        def distance(path: str) -> tuple[bool, bool, bool]:
            there = PurePosixPath(path)
            foreign = (path in self._users) != (importer in self._users)
            return foreign, there.parent != here.parent, there.parts[1] != here.parts[1]

        found = [path for path in self._all if path.endswith(f"/{name}.tla")]
        if importer not in self._users:
            found = [path for path in found if path not in self._users]
        if name in STANDARD:
            found = [path for path in found if not distance(path)[2]]
        least = min(map(distance, found), default=None)
        nearest = sorted(path for path in found if distance(path) == least)
        if len(nearest) > 1:
            raise InputError(
                f"{importer} uses the module {name}, which could be {' or '.join(nearest)};"
                " rename one, or put the one that is meant beside it"
            )
        return nearest[0] if nearest else None

    def read(self) -> set[str]:
        """The files from which the same choices can be made again."""
        return {*self.paths, *([USERS] if self._users & set(self.paths) else [])}

    def extended_by(self, root: Path) -> list[str]:
        """The root and the modules whose names are in its scope, nearest first."""
        found = [root.as_posix()]
        for path in found:
            for _, name, extends in _imports(self.code(path)):
                if extends and (meant := self._meant[path][name]) and meant not in found:
                    found.append(meant)
        return found

    def names(self) -> dict[str, str]:
        """By path. Of two modules with one name, the farther gets a number."""
        taken = {name for it in self._meant.values() for name, path in it.items() if not path}
        stems = {path: PurePosixPath(path).stem for path in self.paths}
        names = {}
        for path, stem in stems.items():
            name, number = stem, 1
            while name in taken or (number > 1 and name in stems.values()):
                number += 1
                name = f"{stem}_{number}"
            taken.add(name)
            names[path] = name
        return names

    def side_by_side(self) -> dict[str, str]:
        """Their texts by file name, for one folder."""
        names, laid = self.names(), {}
        for path, name in names.items():
            text, code = self._files[path], self.code(path)
            own = [it for it in tla_source.headers(code)[:1] if it[1] == PurePosixPath(path).stem]
            edits = [(at, old, name) for at, old in own]
            for at, old, _ in _imports(code):
                edits.append((at, old, names.get(self._meant[path][old] or "", old)))
            for at, old, new in sorted(edits, reverse=True):
                text = text[:at] + new + text[at + len(old) :]
            laid[f"{name}.tla"] = text
        return laid

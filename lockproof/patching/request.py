"""What a user asks to have reviewed, and the two trees that follow from it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching import branch, patches, versions
from lockproof.patching.reader import Reader
from lockproof.patching.tree import Tree, open_tree
from lockproof.system import cache
from lockproof.system.paths import cache_folder
from lockproof.system.process import Shell

SECONDS = 120


@dataclass(frozen=True)
class Trees:
    before: Tree | None  # None if the tree is checked as it stands
    after: Tree
    arguments: tuple[str, ...]  # that give another command the same `after`
    notes: tuple[str, ...] = ()  # sentences for the report, on what of the input was left out

    @property
    def touched(self) -> list[str]:
        return self.after.differences(self.before) if self.before else []


@dataclass(frozen=True)
class Request:
    source: Path
    patches: tuple[Path, ...] = ()
    base: str | None = None
    racy_fields: tuple[str, ...] = ()

    def trees(self, scratch: Path, echo: Callable[[str], None] | None = None) -> Trees:
        def shell(name: str) -> Shell:
            return Shell(Path(tempfile.mkdtemp(dir=scratch, prefix=f"{name}-")), SECONDS, echo)

        tree = after = open_tree(self.source)
        notes: list[str] = []
        reader = Reader(notes)
        diffs = [diff for path in self.patches for diff in reader.diffs(path)]
        notes += versions.remarks(diffs)
        for diff in diffs:
            after = patches.apply(after, diff, shell("patch"), notes)
        piped = reader.piped
        paths = [_kept(piped[it]) if it in piped else it.absolute() for it in self.patches]
        before = tree if self.patches else None
        if self.base is not None:
            before = branch.at_base(tree, self.base, shell("base"))
        racy = [word for field in self.racy_fields for word in ("--racy", field)]
        arguments = ("--postgres", *map(str, [self.source.absolute(), *paths]), *racy)
        trees = Trees(before, after, arguments, tuple(dict.fromkeys(notes)))
        if before and not trees.touched:
            what = "the patches are" if self.patches else f"the difference from {self.base} is"
            raise InputError(" ".join([f"{what} empty: no file changes.", *trees.notes]))
        return trees


def _kept(data: bytes) -> Path:
    """What came through a pipe, saved so that a replay can have it again."""
    path = cache_folder("schedules") / f"{cache.digest([data.hex()])[:12]}.patch"
    path.write_bytes(data)
    return path

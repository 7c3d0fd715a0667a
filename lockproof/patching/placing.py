"""Works out which files of the tree a diff's names mean."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from lockproof.core.errors import InputError
from lockproof.patching import tools
from lockproof.patching.diffs import Section
from lockproof.patching.notes import listed
from lockproof.patching.tree import Tree
from lockproof.system.process import Shell

_LEVELS = (1, 0, *range(2, 12))
_DATE = re.compile(r"\t.*| +(?:\d{4}-\d\d-\d\d|\w{3} \w{3} +\d+|\d+ \w{3} \d{4}) .*")

Names = list[set[str]]  # for each file of a diff: one name, or an old and a new


@dataclass(frozen=True)
class Place:
    levels: int  # to strip from each name
    folder: str  # to apply it in
    names: Names  # from the top of the tree


def _leaves(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/")


def _context_names(section: Section, levels: int) -> Names:
    """git does not read this format."""
    given = [
        {_DATE.sub("", os.fsdecode(name)).strip('"') for name in file.names} - {"/dev/null"}
        for file in section.files
    ]
    return [{"/".join(re.split("/+", it)[levels:]) for it in own} - {""} for own in given]


def _git_names(section: Section, path: Path, levels: int, shell: Shell) -> Names:
    """git lists a renamed file by its new name, and so by its old one in reverse."""
    sides = []
    for options in ((), ("--reverse",)):
        done = tools.git_apply(shell, path, f"-p{levels}", "--numstat", "-z", *options)
        if done.status != 0:
            raise InputError(tools.causes(done))
        sides.append([it.split("\t", 2)[2] for it in done.output.split("\0")[:-1]])
    if len(sides[0]) != len(section.files):
        raise InputError(
            f"it has {len(section.files)} files' headings, and git reads {len(sides[0])}"
        )
    return [set(pair) for pair in zip(sides[0], reversed(sides[1]), strict=True)]


def place(
    section: Section, path: Path, tree: Tree, shell: Shell, levels: int | None, reverse: bool
) -> Place:
    """The section's text is in the file `path`. The levels are guessed unless given."""
    failures: list[InputError] = []
    is_old = [not (it.is_deleted if reverse else it.is_new) for it in section.files]

    @cache
    def names(levels: int) -> Names:
        try:
            if section.is_context:
                return _context_names(section, levels)
            return _git_names(section, path, levels, shell)
        except InputError as error:
            failures.append(error)
            return []

    def at(levels: int, folder: str = "") -> Place:
        inside = [{str(PurePosixPath(folder, it)) for it in own} for own in names(levels)]
        return Place(levels, folder, inside)

    def found(place: Place) -> int:
        old = (own for own, wanted in zip(place.names, is_old, strict=False) if wanted)
        return sum(any(not _leaves(it) and tree.has(it) for it in own) for own in old)

    tried: Sequence[int] = _LEVELS if levels is None else (levels,)
    if any(is_old):
        best = next((it for it in map(at, tried) if found(it) == sum(is_old)), None)
        best = best or max(map(at, tried), key=found)
    else:  # only the folder of a new file can tell
        fitting = (it for it in map(at, tried[:3]) if _starts_in_a_folder(it, tree))
        best = next(fitting, at(tried[0]))
    if any(is_old) and not found(best):
        folders = sorted(tree.folders())
        for level in sorted(tried):
            places = [it for folder in folders if found(it := at(level, folder)) == sum(is_old)]
            if places[1:]:
                raise InputError(
                    f"its files are in each of {listed([it.folder for it in places])}: "
                    "make it again from the top of the tree"
                )
            if places:
                best = places[0]
                break
    if not best.names:
        best = next((it for it in map(at, tried) if it.names), best)
    if not best.names:
        raise failures[0]
    _require_inside(best, names(0), tree)
    return best


def _starts_in_a_folder(place: Place, tree: Tree) -> bool:
    tops = {name.partition("/")[0] for own in place.names for name in own}
    return bool(tops) and all(
        top not in ("", "..") and (tree.source / top).is_dir() for top in tops
    )


def _require_inside(place: Place, unstripped: Names, tree: Tree) -> None:
    outside = [name for own in place.names for name in own if _leaves(name)]
    for own, given in zip(place.names, unstripped, strict=False):
        # A name such as ../old/src/x.c or /home/me/pg/src/x.c will do, if it ends in the tree's.
        if outside or place.folder or not any(it.count("/") > 1 and tree.has(it) for it in own):
            outside += filter(_leaves, given)
    if outside:
        raise InputError(f"it names {outside[0]}, which is outside the tree")

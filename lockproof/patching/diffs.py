"""Reads as much of a diff's text as is needed to hand it safely to git or patch."""

import re
from pathlib import PurePosixPath

from lockproof.core.errors import InputError
from lockproof.patching.tree import Tree

_LINE_STARTS = (b" ", b"\t", b"+", b"-", b"\\", b"@@ ", b"diff ", b"Index: ", b"Only in ")
_HUNK = re.compile(rb"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_PAIR = re.compile(
    r"^(?:--- (.*)\n\+\+\+ (.*)\n@@ |\*\*\* (.*)\n--- (.*)\n\*{15}|diff --git (\S+) (\S+)$)",
    re.MULTILINE,
)
_DATE = re.compile(r"\t.*| +(?:\d{4}-\d\d-\d\d|\w{3} \w{3} +\d+|\d+ \w{3} \d{4}) .*")


def is_context(diff: bytes) -> bool:
    return re.search(rb"(?m)^\*{15}.*\n(?:.*\n)?\*\*\* \d", diff) is not None


def unwrap(diff: bytes) -> bytes:
    """Rejoins the lines of a diff that an archive wrapped, leaving a space at each break.

    The rest of a line is known by not starting as a diff's line must. So a sound patch is left
    as it is, and a break that this misses leaves a hunk of the wrong length, which is refused.
    """
    starts = (*_LINE_STARTS, b"! ", b"***") if is_context(diff) else _LINE_STARTS
    lines: list[bytes] = []
    in_diff = False
    for line in diff.split(b"\n"):
        broken = in_diff and lines[-1].endswith(b" ") and lines[-1] != b" "
        if broken and line and not line.startswith(starts):
            lines[-1] += line
        else:
            lines.append(line)
            in_diff = line.startswith((b"diff ", b"@@ ", b"*** ")) or (in_diff and line != b"-- ")
    return b"\n".join(lines)


def require_whole_hunks(diff: bytes) -> None:
    """git drops in silence what follows a last hunk that is longer than its heading says."""
    old = new = 0
    just_ended = False
    for line in diff.split(b"\n"):
        if old > 0 or new > 0:
            old -= line[:1] not in (b"+", b"\\")
            new -= line[:1] not in (b"-", b"\\")
            just_ended = True
        elif heading := _HUNK.match(line):
            old, new = (int(count or 1) for count in heading.groups())
        elif just_ended and re.match(rb"\+|-(?!-+( |$))", line):
            raise InputError(f"a hunk runs on past its length, at {line.decode(errors='replace')}")
        else:
            just_ended &= line.startswith((b" ", b"\\"))


def _stripped(name: str, levels: int, folder: str) -> str:
    return str(PurePosixPath(folder, *re.split("/+", name)[levels:]))


def _leaves(name: str) -> bool:
    return name.startswith("/") or ".." in name.split("/")


def place(diff: str, tree: Tree) -> tuple[int, str, set[str]]:
    """The levels to strip from its names, the folder to apply it in, and the files it names."""
    pairs = [
        [_DATE.sub("", name).strip('"') for name in match.groups() if name is not None]
        for match in _PAIR.finditer(diff)
    ]
    pairs = [[name for name in pair if name != "/dev/null"] for pair in pairs]
    moved = re.findall(r"(?m)^(?:rename|copy) (?:from|to) (.*)", diff)

    def exists(name: str) -> bool:
        return tree.read(name) is not None

    def fits(way: tuple[int, str]) -> int:
        inside = ([_stripped(name, *way) for name in pair] for pair in pairs)
        return sum(any(not _leaves(it) and exists(it) for it in pair) for pair in inside)

    way = max(((levels, "") for levels in (1, 0, *range(2, 10))), key=fits)
    if not fits(way):  # it may have been made inside a folder of the tree
        ways = [(levels, folder) for folder in sorted(tree.folders()) for levels in (0, 1)]
        fitting = {it[1]: it for it in ways if pairs and fits(it) == len(pairs)}
        if len(fitting) > 1:
            raise InputError(f"its files are in several folders: {', '.join(list(fitting)[:3])}")
        way = next(iter(fitting.values()), way)
    names = set(moved)
    for pair in pairs:
        own = [_stripped(name, *way) for name in pair]
        # A name such as ../old/src/x.c or /home/me/pg/src/x.c will do, if it ends in the tree's.
        known = any(it.count("/") > 1 and not _leaves(it) and exists(it) for it in own)
        if (outside := next(filter(_leaves, pair), None)) and (not known or way[1]):
            raise InputError(f"it names {outside}, which is outside the tree")
        names.update(own)
    if outside := next(filter(_leaves, sorted(names)), None):
        raise InputError(f"it names {outside}, which is outside the tree")
    return *way, names

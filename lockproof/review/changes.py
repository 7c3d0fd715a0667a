"""Which lines of code a patch changed."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import PurePosixPath

from lockproof.core.model import matches
from lockproof.source import c_source, c_syntax
from lockproof.suite.targets import tree_facts
from lockproof.suite.vocabulary import vocabulary

BUILDS = 2  # with assertions, and without
Absences = Mapping[int, int]  # by line, from how many of the builds an #if leaves it out


@dataclass(frozen=True, order=True)
class Line:
    file: str
    number: int  # in the patched file; for a removed line, of the one that now follows
    text: str
    old_number: int | None = None  # if it was removed
    function: str = ""
    left_out: bool = False  # of both builds
    replaced: bool = False  # removed, and new lines stand in its place

    @property
    def removed(self) -> bool:
        return self.old_number is not None

    @property
    def where(self) -> str:
        return f"{PurePosixPath(self.file).name}:{self.number}"


def spans(lines: Sequence[Line]) -> list[str]:
    """Such as `file.c:10-12,20 function`."""
    rows = []
    for (file, function), group in groupby(sorted(lines), lambda line: (line.file, line.function)):
        runs = groupby(enumerate(sorted({it.number for it in group})), lambda it: it[1] - it[0])
        numbers = [[number for _, number in run] for _, run in runs]
        parts = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in numbers)
        rows.append(f"{PurePosixPath(file).name}:{','.join(parts)} {function}".rstrip())
    return rows


def _words_by_line(text: str) -> dict[int, list[str]]:
    """White space counts only where it ends a directive, or follows a macro's name."""
    found = [(it.start(), it[0]) for it in c_source.tokens(text) if it[0] != "\\"]
    for directive in c_source.directives(text):
        define = c_source.DEFINE.match(directive[0])
        takes_arguments = define is not None and define["parameters"] is not None
        found.append((directive.start() + len(directive[0].rstrip()), f"\n{takes_arguments}"))
    lines: dict[int, list[str]] = {}
    number, last = 1, 0
    for offset, word in sorted(found):
        number, last = number + text.count("\n", last, offset), offset
        lines.setdefault(number, []).append(word)
    return lines


def changes_code(file: str, old: str | None, new: str | None) -> bool:
    """Of a file that differs. None is no file."""
    if matches(file, tree_facts().not_code):
        return False
    if old is None or new is None:
        return True
    if not file.endswith((".c", ".h")):
        return old.split() != new.split()
    was, now = ([*chain(*_words_by_line(text).values())] for text in (old, new))
    return was != now


def _function_of(text: str) -> dict[int, str]:
    functions = c_syntax.functions(c_syntax.parse(text, vocabulary().attributes))
    return {n: it.name for it in functions for n in c_source.lines_of(text, *it.node.byte_range)}


def changed_lines(file: str, old: str, new: str, was_out: Absences, is_out: Absences) -> list[Line]:
    """Comments and white space are no change. Being left out by an #if, or let in, is one."""

    def code(text: str, out: Absences) -> dict[int, tuple[tuple[str, int], ...]]:
        lines = _words_by_line(text).items()
        return {n: tuple((word, out.get(n, 0)) for word in words) for n, words in lines}

    was, now = code(old, was_out), code(new, is_out)
    old_numbers, numbers = list(was), [*now, new.count("\n") + 1]
    old_lines, new_lines = old.split("\n"), new.split("\n")
    old_functions, functions = _function_of(old), _function_of(new)

    def hunk(gone: Sequence[int], come: Sequence[int], following: int) -> Iterator[Line]:
        for n in gone:
            text, out = old_lines[n - 1].strip(), was_out.get(n) == BUILDS
            yield Line(file, following, text, n, old_functions.get(n, ""), out, bool(come))
        for n in come:
            out = is_out.get(n) == BUILDS
            yield Line(file, n, new_lines[n - 1].strip(), None, functions.get(n, ""), out)

    found: list[Line] = []
    matcher = difflib.SequenceMatcher(None, [*was.values()], [*now.values()], autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        gone, come = old_numbers[old_start:old_end], numbers[start:end]
        if [word for n in gone for word in was[n]] != [word for n in come for word in now[n]]:
            found += hunk(gone, come, numbers[start])
    return found

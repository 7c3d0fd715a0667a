"""Which lines a patch changed, and which of those the scenarios ran."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from lockproof.core.model import Files
from lockproof.review.conditionals import CONDITIONAL
from lockproof.source import c_source


@dataclass(frozen=True, order=True)
class Line:
    file: str
    number: int  # in the patched file; for a removed line, of the one that now follows
    text: str
    removed: bool = False
    function: str = ""
    left_out: bool = False  # by an #if

    @property
    def only_encloses(self) -> bool:
        """A brace or an #if, which stands beside code that runs whatever the patch put in it."""
        words = {token[0] for token in c_source.tokens(self.text)}
        return words <= {"{", "}"} or CONDITIONAL.match(self.text) is not None

    @property
    def where(self) -> str:
        return f"{PurePosixPath(self.file).name}:{self.number}"


@dataclass(frozen=True)
class Site:
    """A statement of the patched code."""

    file: str
    statement: c_source.Statement
    lines: range
    function: str
    names: frozenset[str]


@dataclass(frozen=True)
class Reach:
    ran: Sequence[Line] = ()
    unrun: Sequence[Line] = ()
    declarations: Sequence[Line] = ()  # and other lines that do nothing by themselves


def _function_of(text: str) -> dict[int, str]:
    """By line, from a function's name to its closing brace."""
    return {
        number: function.name
        for function in c_source.functions(text)
        for number in range(
            c_source.line_at(text, function.heading), c_source.line_at(text, function.end) + 1
        )
    }


def changed_lines(
    file: str, old: str, new: str, was_out: Collection[int] = (), is_out: Collection[int] = ()
) -> list[Line]:
    """Comments and white space are no change. Being left out by an #if, or let in, is one."""

    def code(text: str, out: Collection[int]) -> list[tuple[int, tuple[str, bool]]]:
        lines = enumerate(c_source.code_of(text).split("\n"), 1)
        return [(n, ("".join(line.split()), n in out)) for n, line in lines if line.strip()]

    was, now = code(old, was_out), [*code(new, is_out), (new.count("\n") + 1, ("", False))]
    matcher = difflib.SequenceMatcher(
        None, [it for _, it in was], [it for _, it in now[:-1]], False
    )
    old_lines, new_lines = old.split("\n"), new.split("\n")
    old_functions, functions = _function_of(old), _function_of(new)
    found = []
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        if kind == "equal":
            continue
        added = [
            Line(file, n, new_lines[n - 1].strip(), False, functions.get(n, ""), out)
            for n, (_, out) in now[start:end]
        ]
        # A new line stands for those that it replaces, if it is compiled just as they were.
        replaced = {line.left_out for line in added if not line.only_encloses}
        found += [
            Line(file, now[start][0], old_lines[n - 1].strip(), True, old_functions.get(n, ""), out)
            for n, (_, out) in was[old_start:old_end]
            if out not in replaced
        ]
        found += added
    return found


def sites_in(files: Files) -> list[Site]:
    return [
        Site(
            file,
            it,
            range(c_source.line_at(text, it.start), c_source.line_at(text, it.end) + 1),
            function.name,
            frozenset(c_source.identifiers(text[it.start : it.end])),
        )
        for file, text in sorted(files.items())
        for function in c_source.functions(text)
        for it in c_source.statements(text, function)
    ]


def marked(files: Files, sites: Sequence[Site]) -> dict[str, str]:
    """Each site reports its place in the list when it is reached. Lines keep their numbers."""
    texts = dict(files)
    for number, site in reversed(list(enumerate(sites))):
        mark, at = f"stepper_branch({number}, 0)", site.statement.start
        mark = f"{mark}; " if site.statement.in_block else f"if ({mark}) {{}} else "
        texts[site.file] = texts[site.file][:at] + mark + texts[site.file][at:]
    return texts


def site_of(line: Line, sites: Sequence[Site]) -> int | None:
    """The statement that has the line, or else the one before it in the function, or the first."""
    own = [n for n, it in enumerate(sites) if (it.file, it.function) == (line.file, line.function)]
    last = line.number - line.removed
    return max((n for n in own if sites[n].lines.start <= last), default=min(own, default=None))


def _macros(text: str) -> Iterator[tuple[str, set[str], range]]:
    code = c_source.code_of(text)
    for directive in c_source.DIRECTIVE.finditer(code):
        if name := re.match(r"\s*#\s*define\s+(\w+)", directive[0]):
            first, last = (c_source.line_at(code, at) for at in directive.span())
            yield name[1], c_source.identifiers(directive[0]), range(first, last + 1)


def _lines_of_live_macros(files: Files, used: set[str]) -> set[tuple[str, int]]:
    macros = [(file, *it) for file, text in files.items() for it in _macros(text)]
    while more := {n for _, name, names, _ in macros if name in used for n in names} - used:
        used |= more
    return {(file, number) for file, name, _, lines in macros if name in used for number in lines}


def reach(
    lines: Sequence[Line], files: Files, sites: Sequence[Site], reached: Collection[int]
) -> Reach:
    live = _lines_of_live_macros(files, {name for n in reached for name in sites[n].names})
    ran: list[Line] = []
    unrun: list[Line] = []
    declarations: list[Line] = []
    for line in lines:
        if line.left_out:
            unrun.append(line)
        elif (site := site_of(line, sites)) in reached or (line.file, line.number) in live:
            (declarations if line.only_encloses else ran).append(line)
        elif site is not None and not CONDITIONAL.match(line.text):
            unrun.append(line)
        else:
            declarations.append(line)
    return Reach(ran, unrun, declarations)

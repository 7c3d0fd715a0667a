"""What the checks must have reached for a changed line to count as run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from lockproof.patching.tree import Tree
from lockproof.review import marks
from lockproof.review.changes import Line
from lockproof.review.conditionals import CONDITIONAL
from lockproof.review.gaps import Lack, Shortfall
from lockproof.review.layout import Declaration, Layout, Site
from lockproof.review.marks import Point
from lockproof.review.side import Side
from lockproof.source import c_source, c_syntax
from lockproof.suite.targets import tree_facts
from lockproof.suite.vocabulary import vocabulary

_ASSEMBLY = {"asm", "__asm", "__asm__"}
_WRITES = ("assignment_expression", "update_expression")


class Under(Enum):
    """The kind of check that must do the reaching."""

    ANY = auto()
    WEAK_MEMORY = auto()
    REAL_SIZES = auto()
    NO_ASSERTS = auto()


@dataclass(frozen=True)
class Need:
    point: Point
    under: Under
    site: Site


@dataclass(frozen=True)
class Demand:
    line: Line
    need: Need
    of_user: bool = False  # the line is a declaration, and this is code that uses it


Found = Iterator[Demand | Shortfall]


def of_site(side: Side, file: str, site: Site) -> list[Need]:
    under = Under.ANY if side.runs_alone(file, site.function) else Under.WEAK_MEMORY
    return [Need(point, under, site) for mark in site.marks for point in marks.points(mark)]


def _starts_with(pattern: str, code: str) -> bool:
    return re.match(rf"\s*(?:{pattern})\s*\(", code) is not None


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


class Needs:
    """Of the changed lines that are on one side of the patch."""

    def __init__(self, side: Side, changed: Sequence[Line], old: Tree) -> None:
        self._side, self._old = side, old
        asserts = vocabulary().assertions
        self._only_asserts = all(_starts_with(asserts, it.text) for it in changed)

    def of(self, line: Line) -> Found:
        layout = self._side.layout(line.file)
        span = layout.span_of(line.old_number or line.number)
        directive = next(
            (it for it in layout.directives if _overlap(range(*it.span()), span)), None
        )
        if CONDITIONAL.match(directive[0] if directive else line.text):
            if not self._is_built_both_ways(layout, span):
                yield Shortfall(line, Lack.CONDITIONAL)
        elif line.left_out:
            yield Shortfall(line, Lack.CONDITIONAL)
        elif _ASSEMBLY & c_source.identifiers(line.text) and not line.removed:
            yield Shortfall(line, Lack.ASSEMBLY)
        elif directive:
            yield from self._of_directive(line, layout, directive, span)
        else:
            yield from self._of_code(line, layout, span)

    def _is_built_both_ways(self, layout: Layout, span: range) -> bool:
        """Or is a header's guard against being read twice."""
        opened: list[re.Match[str]] = []
        found = list(c_source.directives(layout.text))
        for it in found:
            keyword = c_source.words(it[0])[1:2]
            opened += [it] if keyword in (["if"], ["ifdef"], ["ifndef"]) else []
            if _overlap(range(*it.span()), span) and opened:
                tested = set(c_source.words(opened[-1][0])[2:] + c_source.words(it[0])[2:])
                guards = opened[-1] is found[0] and self._is_guard(layout, found[0])
                return guards or tested - {*"!()", "defined"} == {tree_facts().assertions.macro}
            opened = opened[:-1] if keyword == ["endif"] else opened
        return False

    @staticmethod
    def _is_guard(layout: Layout, directive: re.Match[str]) -> bool:
        words = c_source.words(layout.text)[:6]
        shaped = words[1::3] == ["ifndef", "define"] and words[2] == words[5]
        return shaped and c_source.words(directive[0])[2:] == words[2:3]

    def _of_directive(self, line: Line, layout: Layout, it: re.Match[str], span: range) -> Found:
        if re.match(r"\s*#\s*include", it[0]) or self._is_guard(layout, it):
            return
        sites = layout.in_macro(it)
        if sites is None:
            yield Shortfall(line, Lack.NOT_READ)
        for site in (site for site in sites or () if _overlap(site.span, span)):
            yield from (Demand(line, need) for need in of_site(self._side, layout.file, site))
        yield from self._of_declarations(line, layout, span)

    def _of_code(self, line: Line, layout: Layout, span: range) -> Found:
        bodies = [range(*it.node.byte_range) for it in layout.functions]
        sites = [it for it in layout.sites if _overlap(it.span, span)]
        declared = False
        for token in c_source.tokens(c_source.code_of(layout.text)[span.start : span.stop]):
            at = span.start + token.start()
            if any(at in it.span for it in sites):
                continue
            if not any(at in it for it in bodies):
                declared |= not (sites and re.match(vocabulary().attributes, token[0]))
            elif governing := layout.governing(at):
                sites += [it for it in governing if it not in sites]
            else:
                yield Shortfall(line, Lack.NOT_READ)
        for site in sites:
            yield from self._of_statement(line, layout, site)
        if declared:
            yield from self._of_declarations(line, layout, span)

    def _of_statement(self, line: Line, layout: Layout, site: Site) -> Found:
        needs = of_site(self._side, layout.file, site)
        yield from (Demand(line, need) for need in needs)
        if not site.understood:
            yield Shortfall(line, Lack.NOT_READ)
        if not line.removed:
            yield from self._unseen(line, site, needs[0])
        if site.node.type == "declaration":
            names = set(map(c_syntax.declared_name, site.node.children_by_field_name("declarator")))
            for it in layout.sites:
                if it.function == site.function and names & c_source.identifiers(it.text):
                    yield from self._of_user(line, layout.file, it)

    def _unseen(self, line: Line, site: Site, reached: Need) -> Found:
        """What the checks cannot judge in a statement, even if they run it."""
        nodes = [it for it in c_syntax.walk(site.node) if it.start_byte < site.span.stop]
        calls = {it: name for it in nodes if (name := marks.callee(it))}

        def has_effect(call: Node, or_calls: bool) -> bool:
            inner = (it for it in c_syntax.walk(call) if it != call)
            return any(it.type in _WRITES or (or_calls and it in calls) for it in inner)

        for call, name in calls.items():
            if re.fullmatch(vocabulary().assertions, name):
                if has_effect(call, or_calls=False):
                    yield Shortfall(line, Lack.IN_ASSERT)
                elif has_effect(call, or_calls=True) and not self._only_asserts:
                    yield Demand(line, Need(reached.point, Under.NO_ASSERTS, site))
            elif has_effect(call, or_calls=True) and name in self._side.dropping_macros:
                yield Shortfall(line, Lack.CONDITIONAL, f"{name} drops an argument in this build.")

    def _of_user(self, line: Line, file: str, site: Site, real_sizes: bool = False) -> Found:
        if self._side.reason_unreached(file, site.function, site.text) is None:
            reached = of_site(self._side, file, site)[0]
            yield Demand(line, reached, of_user=True)
            if real_sizes:
                yield Demand(line, Need(reached.point, Under.REAL_SIZES, site), of_user=True)

    def _of_declarations(self, line: Line, layout: Layout, span: range) -> Found:
        own = [it for it in layout.declarations if _overlap(it.span, span)]
        inner = [a for a in own if not any(b is not a and b.span.start in a.span for b in own)]
        if not own:
            yield Shortfall(line, Lack.NOT_READ)
        for it in (it for it in inner or own if not _is_static_assertion(layout, it)):
            if hidden := it.names & self._side.stood_in_for:
                yield Shortfall(line, Lack.HIDDEN, min(hidden))
            elif not it.names:
                yield Shortfall(line, Lack.NOT_READ)
            elif found := list(self._of_users(line, layout, it)):
                yield from found
            elif not line.removed:
                yield Shortfall(line, Lack.UNUSED)

    def _known_outside(self, layout: Layout, it: Declaration) -> list[str]:
        """A file that the patch leaves alone has no use of a new name, unless it is a macro."""
        if not it.visible:
            return []
        is_macro = layout.text[it.span.start : it.span.stop].lstrip().startswith("#")
        was = self._old.read(layout.file)
        return sorted(it.names if is_macro or was is None else it.names & c_source.identifiers(was))

    def _of_users(self, line: Line, start: Layout, declaration: Declaration) -> Found:
        """Those that use it through another declaration count too."""
        side, todo, seen = self._side, [(start, declaration)], {declaration}
        real_sizes = any(map(side.is_shrunk, declaration.names))
        for home, it in todo:
            for name in self._known_outside(home, it):
                if user := side.user_elsewhere(name):
                    yield Shortfall(line, Lack.ELSEWHERE, f"{user} uses {name}.")
                    return
            files = side.compiled if it.visible else [home.file]
            for file in (f for f in files if any(name in side.compiled[f] for name in it.names)):
                layout = side.layout(file)
                for site in (s for s in layout.sites if it.names & c_source.identifiers(s.text)):
                    yield from self._of_user(line, file, site, real_sizes)
                tests = (d[0] for d in c_source.directives(layout.text) if CONDITIONAL.match(d[0]))
                if any(it.names & c_source.identifiers(test) for test in tests):
                    yield Shortfall(line, Lack.CONDITIONAL)
                for other in (
                    d for d in layout.declarations if d.uses & it.names and d not in seen
                ):
                    seen.add(other)
                    todo.append((layout, other))
                    if not other.names and not _is_static_assertion(layout, other):
                        yield Shortfall(line, Lack.NOT_READ)


def _is_static_assertion(layout: Layout, it: Declaration) -> bool:
    """The compiler has run it."""
    return _starts_with(vocabulary().static_assertions, layout.text[it.span.start : it.span.stop])

"""One compiled file, as the sites that can run and the declarations that they use."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from lockproof.review import marks
from lockproof.review.marks import Kind, Mark
from lockproof.source import c_source, c_syntax
from lockproof.source.c_syntax import text_of
from lockproof.suite.vocabulary import vocabulary

_MEMBERS = ("field_declaration", "enumerator")
_TAGGED = ("struct_specifier", "union_specifier", "enum_specifier")
_BRANCHING = {"if", "for", "while", "switch", "?", "&&", "||", "==", "!=", "<", "<=", ">", ">="}


@dataclass(frozen=True)
class Site:
    """A statement, a loop's or a branch's head, a case label, or a function's heading."""

    function: str
    span: range
    text: str
    marks: tuple[Mark, ...]  # the first shows that it was reached
    node: Node
    understood: bool = True


@dataclass(frozen=True)
class Declaration:
    """A macro, or at file scope a variable, a prototype, a type, a field or an enum's constant."""

    span: range
    names: frozenset[str]  # whose meaning it decides; none if it was not understood
    uses: frozenset[str]
    visible: bool  # to other files


def _understood(node: Node, start: int, end: int) -> bool:
    """A macro may take a type, which is no C. That matters only if it could hide a branch."""
    errors = (it for it in c_syntax.walk(node) if it.is_error and start <= it.start_byte < end)
    return not any(_BRANCHING.intersection(c_source.words(text_of(it))) for it in errors)


def _names(node: Node) -> set[str]:
    if node.type == "enumerator":  # it decides the values of those after it too
        assert node.parent is not None
        later = (it for it in node.parent.named_children if it.start_byte >= node.start_byte)
        return {text_of(it.child_by_field_name("name")) for it in later}
    names = set(map(c_syntax.declared_name, node.children_by_field_name("declarator")))
    kind = node.child_by_field_name("type") or node
    if kind.type in _TAGGED and (kind is node or kind.child_by_field_name("body")):
        names.add(text_of(kind.child_by_field_name("name")))
    return names - {""}


class Layout:
    def __init__(self, file: str, text: str, left_out: Collection[int] = ()) -> None:
        self.file, self.text = file, text
        self.directives = [
            it for it in c_source.directives(text) if self.line_at(it.start()) not in left_out
        ]
        lines = enumerate(c_source.without_directives(text).split("\n"), 1)
        code = "\n".join(c_source.blank(line) if n in left_out else line for n, line in lines)
        self._root = c_syntax.parse(code, vocabulary().attributes)
        self.functions = c_syntax.functions(self._root)

    def line_at(self, offset: int) -> int:
        return c_source.line_at(self.text, offset)

    def span_of(self, line: int) -> range:
        start = sum(len(it) + 1 for it in self.text.split("\n")[: line - 1])
        return range(start, (self.text + "\n").index("\n", start) + 1)

    def _site(self, function: str, node: Node, span: range, found: list[Mark]) -> Site:
        text = c_source.code_of(self.text)[span.start : span.stop]
        understood = _understood(node, span.start, span.stop)
        return Site(function, span, text, tuple(found), node, understood)

    def _in_block(self, function: str, block: Node) -> Iterator[Site]:
        for it in c_syntax.statements(block):
            if it.node.type == "do_statement":
                test = it.node.child_by_field_name("condition")
                assert test is not None
                found = [Mark(self.file, test.start_byte + 1, test.end_byte - 1, Kind.EVALUATED)]
                found += marks.expressions(self.file, test, it.end, tested=True)
            else:
                kind = Kind.IN_BLOCK if it.in_block else Kind.ALONE
                found = [Mark(self.file, it.start, it.start, kind)]
                found += marks.expressions(self.file, it.node, it.end)
            yield self._site(function, it.node, range(it.start, it.end), found)
        for node in (it for it in c_syntax.walk(block) if it.type == "case_statement"):
            span = range(node.start_byte, next(c for c in node.children if c.type == ":").end_byte)
            yield self._site(
                function, node, span, [Mark(self.file, span.start, span.stop, Kind.CASE)]
            )

    @cached_property
    def sites(self) -> list[Site]:
        found = []
        for it in self.functions:
            inside = it.body.start_byte + 1
            entry = Mark(self.file, inside, inside, Kind.IN_BLOCK)
            found.append(self._site(it.name, it.node, range(it.node.start_byte, inside), [entry]))
            found += self._in_block(it.name, it.body)
        return found

    def governing(self, offset: int) -> list[Site]:
        """For a brace, an `else` or a label: the head of what it belongs to, or leads to."""
        node = self._root.descendant_for_byte_range(offset, offset + 1)
        while node:
            if node.is_error:
                return []
            own = node.named_children[-1] if node.type == "labeled_statement" else node
            if found := [it for it in self.sites if it.node == own]:
                return found
            node = node.parent
        return []

    def in_macro(self, directive: re.Match[str]) -> list[Site] | None:
        """The branches in a #define, or None if it has some that cannot be read."""
        define = c_source.DEFINE.match(directive[0])
        if not define or not _BRANCHING.intersection(c_source.words(define["body"])):
            return []
        start = directive.start() + define.start("body")
        code = "void f(){".ljust(start) + define["body"].replace("\\", " ") + ";}"
        root = c_syntax.parse_code(code)
        if root.has_error or not (functions := c_syntax.functions(root)):
            return None
        # The outermost may be an expression, so nothing can go before it.
        body, found = functions[0].body, []
        for it in self._in_block(define["name"], functions[0].body):
            own = it.marks[1:] if it.node.parent == body else it.marks
            found.append(Site(it.function, it.span, it.text, own, it.node))
        return found

    @cached_property
    def declarations(self) -> list[Declaration]:
        """A member comes before the type that it is in."""
        found, in_header = [], not self.file.endswith(".c")
        for directive in self.directives:
            if name := re.match(r"\s*#\s*(?:define|undef)\s+(\w+)", directive[0]):
                uses = frozenset(c_source.identifiers(directive[0][name.end() :]))
                span = range(*directive.span())
                found.append(Declaration(span, frozenset([name[1]]), uses, in_header))
        for item in self._root.named_children:
            if item.type == "function_definition" or text_of(item) == ";":
                continue
            linked = item.type == "declaration" and not re.match(r"static|extern", text_of(item))
            members = [it for it in c_syntax.walk(item) if it.type in _MEMBERS]
            for node in (*reversed(members), item):
                names = set() if node.has_error and not members else _names(node)
                own = text_of(node).partition("{")[0] if members and node is item else text_of(node)
                uses = frozenset(c_source.identifiers(own) - names)
                span = range(*node.byte_range)
                found.append(Declaration(span, frozenset(names), uses, in_header or linked))
        return found

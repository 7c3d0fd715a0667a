"""The places in C code that a check must reach, and the marks that show whether it did.

harness/postgres/marks.h has the macros.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from tree_sitter import Node

from lockproof.core.model import Files
from lockproof.source.c_syntax import text_of
from lockproof.suite.vocabulary import vocabulary

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_CONSTANTS = ("true", "false", "number_literal", "string_literal")
_NOT_EVALUATED = ("sizeof_expression", "alignof_expression", "array_declarator", "enum_specifier")


class Kind(IntEnum):
    """Where two start at one place, the earlier kind goes outside."""

    CASE = auto()
    IN_BLOCK = auto()  # a statement, or the way into a function
    ALONE = auto()  # a statement that is the whole body of another
    EVALUATED = auto()  # an expression
    TEST = auto()  # an expression that must be seen true, and false


# What goes before and after the marked text. The jump to a case is marked, not the fall into it.
_FORMS = {
    Kind.CASE: ("if (0) { ", " MARK(%d); }"),
    Kind.IN_BLOCK: ("MARK(%d); ", ""),
    Kind.ALONE: ("if (MARK(%d)) {} else ", ""),
    Kind.EVALUATED: ("(MARK(%d), ", ")"),
    Kind.TEST: ("MARK_TEST(%d, (", "))"),
}


@dataclass(frozen=True, order=True)
class Mark:
    file: str
    start: int
    end: int
    kind: Kind


@dataclass(frozen=True, order=True)
class Point:
    """One thing that a mark can show."""

    mark: Mark
    taken: bool = False


def points(mark: Mark) -> list[Point]:
    return [Point(mark), Point(mark, True)] if mark.kind is Kind.TEST else [Point(mark)]


def callee(node: Node) -> str:
    return text_of(node.child_by_field_name("function")) if node.type == "call_expression" else ""


def _operator(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def expressions(file: str, node: Node, end: int, tested: bool = False) -> Iterator[Mark]:
    """Each simple condition and comparison before `end`. An assertion's need only be evaluated."""

    def inside(node: Node, tested: bool, kind: Kind) -> Iterator[Mark]:
        name, operator = callee(node), _operator(node)
        is_static = node.type == "declaration" and "static" in map(text_of, node.children)
        if node.start_byte >= end or is_static or node.type in (*_CONSTANTS, *_NOT_EVALUATED):
            return
        if re.fullmatch(vocabulary().static_assertions, name):
            return
        joins = operator in ("&&", "||", "!")
        passes_on = node.type == "parenthesized_expression"
        if (tested or operator in _COMPARISONS) and not joins and not passes_on:
            yield Mark(file, *node.byte_range, kind)
        kind = Kind.EVALUATED if re.fullmatch(vocabulary().assertions, name) else kind
        condition = (
            node.child_by_field_name("condition") if node.type != "switch_statement" else None
        )
        for child in node.named_children:
            if child == node.child_by_field_name("update"):
                yield Mark(file, *child.byte_range, Kind.EVALUATED)
            is_test = (joins or (passes_on and tested)) and child.type != "compound_statement"
            yield from inside(child, is_test or child == condition, kind)

    return inside(node, tested, Kind.TEST)


def marked(files: Files, marks: Sequence[Mark]) -> dict[str, str]:
    """The files that have marks. A point's number is twice its mark's place, plus `taken`."""
    edits: dict[str, list[tuple[int, int, int, int, str]]] = {}
    for place, it in enumerate(marks):
        before, after = (form.replace("%d", str(2 * place)) for form in _FORMS[it.kind])
        leads = it.kind < Kind.EVALUATED
        edits.setdefault(it.file, []).append((it.start, 2 - leads, -it.end, it.kind, before))
        edits[it.file].append((it.end, 0, -it.start, -it.kind, after))
    texts = {file: files[file] for file in edits}
    for file, own in edits.items():
        for at, *_, words in sorted(own, reverse=True):
            texts[file] = texts[file][:at] + words + texts[file][at:]
    return texts

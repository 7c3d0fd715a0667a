"""The functions, statements and conditions of C that has not been preprocessed, by tree-sitter.

A node's byte offsets are offsets in the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from lockproof.source import c_source

LOOPS = ("for_statement", "while_statement", "do_statement")
_HEADED = ("if_statement", "switch_statement", "for_statement", "while_statement")
_SIMPLE = (
    *("declaration", "expression_statement", "return_statement", "type_definition"),
    *("break_statement", "continue_statement", "goto_statement"),
)
_BLOCKS = ("compound_statement", "case_statement", "labeled_statement")
_C = Language(tree_sitter_c.language())


@dataclass(frozen=True)
class Function:
    name: str
    node: Node
    body: Node


@dataclass(frozen=True)
class Statement:
    """A simple statement, the head of an if, a loop or a switch, or the `while (...)` of a do."""

    node: Node  # with its body, if it has one
    start: int
    end: int
    in_block: bool  # if not, it is the whole body of another, and nothing can go between


@lru_cache(maxsize=256)
def parse(text: str, attributes: str = "") -> Node:
    """Directives are passed over, and so are the macros that the pattern `attributes` matches."""
    code, pattern = c_source.without_directives(text), rf"\b(?:{attributes or '(?!)'})(?!\w)"
    return parse_code(re.sub(pattern, lambda match: c_source.blank(match[0]), code))


def parse_code(code: str) -> Node:
    return Parser(_C).parse(code.encode("ascii", "replace")).root_node


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def walk(node: Node) -> Iterator[Node]:
    """The node and all the named ones in it, in the text's order."""
    todo = [node]
    while todo:
        yield (node := todo.pop())
        todo += reversed(node.named_children)


def declared_name(declarator: Node | None) -> str:
    while declarator and not declarator.type.endswith(("identifier", "primitive_type")):
        inner = declarator.child_by_field_name("declarator")
        declarator = inner or next(iter(declarator.named_children), None)
    return text_of(declarator)


def functions(root: Node) -> list[Function]:
    found, todo = [], [root]
    while todo:
        node = todo.pop()
        if node.type == "function_definition" and (body := node.child_by_field_name("body")):
            name = declared_name(node.child_by_field_name("declarator"))
            found.append(Function(name, node, body))
        elif node is root or node.has_error:
            todo += reversed(node.named_children)
    return found


def function_at(text: str, line: int, attributes: str = "") -> str | None:
    for function in functions(parse(text, attributes)):
        if line in c_source.lines_of(text, *function.node.byte_range):
            return function.name
    return None


def structs(root: Node) -> Iterator[tuple[str, slice]]:
    """The tag of each struct or union defined at file scope, and its body with the braces."""
    for item in root.named_children:
        node = item.child_by_field_name("type") or item
        tag, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if node.type in ("struct_specifier", "union_specifier") and tag and body:
            yield text_of(tag), slice(*body.byte_range)


def heads_a_loop(node: Node | None) -> bool:
    """A call with no semicolon after it is a macro that stands for `for (...)`."""
    return node is not None and node.type == "expression_statement" and node.children[-1].is_missing


def statements(block: Node) -> Iterator[Statement]:
    for node in walk(block):
        if (parent := node.parent) is None:  # the whole file
            continue
        if parent.type == "for_statement" and node != parent.child_by_field_name("body"):
            continue
        in_block = parent.type in _BLOCKS and not heads_a_loop(node.prev_named_sibling)
        if node.type in _SIMPLE and text_of(node) != ";":
            yield Statement(node, *node.byte_range, in_block)
        elif node.type in _HEADED:
            head = node.child_by_field_name("condition") if node.type != "for_statement" else None
            head = head or next(it for it in node.children if it.type == ")")
            yield Statement(node, node.start_byte, head.end_byte, in_block)
        if parent.type == "do_statement" and node == parent.child_by_field_name("condition"):
            assert node.prev_sibling is not None
            yield Statement(parent, node.prev_sibling.start_byte, node.end_byte, False)


def conditions(block: Node) -> Iterator[tuple[str, int, int]]:
    """The keyword of each if, while and for, and where its condition starts and ends."""
    for statement in statements(block):
        node = statement.node
        if node.type in ("if_statement", *LOOPS) and (it := node.child_by_field_name("condition")):
            keyword = node.type.removesuffix("_statement").replace("do", "while")
            brackets = keyword != "for"
            yield keyword, it.start_byte + brackets, it.end_byte - brackets

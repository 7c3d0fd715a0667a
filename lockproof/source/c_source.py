"""C text as tokens, comments and directives. c_syntax.py has its structure."""

import re
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = re.compile(
    r"""/\*.*?\*/ | //(?:\\\r?\n|[^\n])*
      | (?P<token> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
          | \w+ | -> | \+\+ | -- | && | \|\| | \#\# | <<=? | >>=? | [-+*/%&|^=!<>]= | \S )""",
    re.VERBOSE | re.DOTALL,
)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\r?\n)*.*", re.MULTILINE)
DEFINE = re.compile(r"\s*#\s*define\s+(?P<name>\w+)(?:\((?P<parameters>[^)]*)\))?(?P<body>(?s:.*))")


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Everything but comments and white space."""
    return (match for match in _TOKEN.finditer(text) if match["token"])


def words(text: str) -> list[str]:
    return [token[0] for token in tokens(text) if token[0] != "\\"]


def identifiers(text: str) -> set[str]:
    return {token[0] for token in tokens(text) if token[0].isidentifier()}


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


@lru_cache(maxsize=256)
def code_of(text: str) -> str:
    """The text with its comments blanked. All else stays where it was."""
    return _TOKEN.sub(lambda match: match[0] if match["token"] else blank(match[0]), text)


def directives(text: str) -> Iterator[re.Match[str]]:
    """Each in a copy of the text that has no comments. A comment does not end a directive."""

    def gone(match: re.Match[str]) -> str:
        return match[0] if match["token"] else " " * len(match[0])

    return DIRECTIVE.finditer(_TOKEN.sub(gone, text))


def without_directives(text: str) -> str:
    """Comments are blanked too. All else stays where it was."""
    code = list(code_of(text))
    for it in directives(text):
        code[it.start() : it.end()] = blank(text[it.start() : it.end()])
    return "".join(code)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def lines_of(text: str, start: int, end: int) -> range:
    first = line_at(text, start)
    return range(first, first + text.count("\n", start, end) + 1)

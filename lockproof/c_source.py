"""The little that the runner reads of C text: its tokens, and where its functions are."""

import re
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]*
      | (?P<token> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
          | \w+ | -> | \+\+ | -- | && | \|\| | <<= | >>= | [-+*/%&|^=!<>]= | \S )""",
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Everything but comments and white space."""
    return (match for match in _TOKEN.finditer(text) if match["token"])


def identifiers(text: str) -> set[str]:
    return {token[0] for token in tokens(text) if token[0].isidentifier()}


@lru_cache(maxsize=32)
def _functions(text: str) -> list[tuple[int, int, str]]:
    """Finds bodies by their braces in the first column, as PostgreSQL and c_ref write them."""
    found = []
    name, start = "", 0
    for number, line in enumerate(text.splitlines(), 1):
        if heading := re.match(r"(?:[A-Za-z_][\w *]*[ *])?([A-Za-z_]\w*)\(", line):
            name = heading[1]
        elif line.startswith("{"):
            start = number
        elif line.startswith("}") and start:
            found.append((start, number, name))
            start = 0
    return found


def function_at(text: str, line: int) -> str | None:
    return next((name for start, end, name in _functions(text) if start <= line <= end), None)

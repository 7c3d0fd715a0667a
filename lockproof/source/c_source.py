"""The little that the runner reads of C text: its tokens, functions, statements and conditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]*
      | (?P<token> "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
          | \w+ | -> | \+\+ | -- | && | \|\| | <<= | >>= | [-+*/%&|^=!<>]= | \S )""",
    re.VERBOSE | re.DOTALL,
)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_DO = ["do", "{"]


@dataclass(frozen=True)
class Function:
    name: str
    heading: int  # offsets in the text: of its name,
    start: int  # of its opening brace,
    end: int  # and past its closing one


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the head of an if, a loop or a switch."""

    start: int
    end: int
    in_block: bool  # if not, it is the whole body of the one before, and nothing can go between


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Everything but comments and white space."""
    return (match for match in _TOKEN.finditer(text) if match["token"])


def identifiers(text: str) -> set[str]:
    return {token[0] for token in tokens(text) if token[0].isidentifier()}


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


@lru_cache(maxsize=32)
def code_of(text: str) -> str:
    """The text with its comments blanked. All else stays where it was."""
    return _TOKEN.sub(lambda match: match[0] if match["token"] else blank(match[0]), text)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


@lru_cache(maxsize=32)
def _code_tokens(text: str) -> list[re.Match[str]]:
    return list(tokens(DIRECTIVE.sub(lambda match: blank(match[0]), code_of(text))))


def _partner(words: list[str], at: int) -> int:
    """The bracket that matches this one, or else the text's end in that direction."""
    step = depth = _NESTING[words[at]]
    while depth and 0 <= at + step < len(words):
        at += step
        depth += _NESTING.get(words[at], 0)
    return at


@lru_cache(maxsize=32)
def functions(text: str) -> list[Function]:
    found, all_tokens = [], _code_tokens(text)
    words, at = [token[0] for token in all_tokens], 1
    while at < len(words):
        if words[at] == "{" and words[at - 1] == ")":
            name, end = all_tokens[_partner(words, at - 1) - 1], _partner(words, at)
            start = all_tokens[at].start()
            found.append(Function(name[0], name.start(), start, all_tokens[end].end()))
            at = end
        at += 1
    return found


def structs(text: str) -> Iterator[tuple[str, slice]]:
    """The tag of each struct or union defined at file scope, and its body with the braces."""
    all_tokens = _code_tokens(text)
    words, at = [token[0] for token in all_tokens], 2
    while at < len(words):
        if words[at] == "{":
            end = _partner(words, at)
            if words[at - 2] in ("struct", "union"):
                yield words[at - 1], slice(all_tokens[at].start(), all_tokens[end].end())
            at = end
        at += 1


def function_at(text: str, line: int) -> str | None:
    """The function whose body has this line."""
    for function in functions(text):
        if line_at(text, function.start) <= line <= line_at(text, function.end):
            return function.name
    return None


def _statement_end(words: list[str], at: int) -> int:
    """Its last token. A call that no operator follows is a macro that heads a loop."""
    if words[at].isidentifier() and words[at + 1] == "(" and words[at] != "return":
        close = _partner(words, at + 1)
        after = words[close + 1]
        if words[at] in ("if", "for", "while", "switch") or after == "{" or after.isidentifier():
            return close
    while words[at] not in (";", "}"):
        at = (_partner(words, at) if _NESTING.get(words[at]) == 1 else at) + 1
    return at


def _body(text: str, function: Function) -> list[re.Match[str]]:
    return [it for it in _code_tokens(text) if function.start <= it.start() < function.end]


def statements(text: str, function: Function, loop_tails: bool = False) -> Iterator[Statement]:
    """A loop's tail is the `while (...)` that ends a do."""
    body = _body(text, function)
    words, at, in_block = [*(token[0] for token in body), "}", "}"], 0, True
    do_ends = {_partner(words, i + 1) + 1 for i in range(len(body)) if words[i : i + 2] == _DO}
    while at < len(body):
        last = at
        if words[at] in ("case", "default") or words[at + 1] == ":":
            last, in_block = words.index(":", at), True
        elif words[at] in ("{", "}", ";", "else", "do"):
            in_block = words[at] not in ("else", "do")
        else:
            last = min(_statement_end(words, at), len(body) - 1)
            if loop_tails or at not in do_ends:
                yield Statement(body[at].start(), body[last].end(), in_block)
            in_block = words[last] != ")"
        at = last + 1


def loops(text: str, function: Function) -> Iterator[tuple[str, range]]:
    """Each loop's test, and the offsets of its body. An inner loop comes after its outer one."""
    body = _body(text, function)
    words = [*(token[0] for token in body), "}", "}"]
    for at, word in enumerate(words):
        if word in ("for", "while", "do"):
            start = at + 1 if word == "do" else _partner(words, at + 1) + 1
            end = _partner(words, start) if words[start] == "{" else _statement_end(words, start)
            test = end + 2 if word == "do" else at + 1
            if end < len(body) and words[test] == "(":
                inside = range(body[start].start(), body[end].end())
                yield " ".join(words[test : _partner(words, test)]), inside


def conditions(code: str) -> Iterator[tuple[str, int, int]]:
    """The keyword of each if, while and for, and where its condition starts and ends."""
    for keyword in re.finditer(r"(?<!#)\b(if|while|for) \(", code):
        depth, marks = 1, [keyword.end() - 1]
        for mark in re.compile(r"[();]").finditer(code, keyword.end()):
            depth += (mark[0] == "(") - (mark[0] == ")")
            if depth == 0 or (depth == 1 and mark[0] == ";"):
                marks.append(mark.start())
            if depth == 0:
                break
        start, end = marks[1:3] if keyword[1] == "for" else marks
        if code[start + 1 : end].strip():
            yield keyword[1], start + 1, end

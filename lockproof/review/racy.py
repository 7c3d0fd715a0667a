"""Makes the accesses to a field that is raced on purpose into relaxed atomics, for GenMC.

Declaring the field _Atomic would make them seq_cst, and hide missing barriers. An access that is
not understood here stays plain, so GenMC may report a race on it, and cannot miss one. Every line
keeps its number.
"""

import re
from collections.abc import Collection, Iterator, Mapping

from lockproof.source import c_source

_OPENER = {")": "(", "]": "["}
_KEYWORDS = {"if", "while", "for", "switch", "return", "else", "do", "case", "sizeof"}
_LEFT_ALONE = {"++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}
_DEFINE = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)]*\))?((?:.*\\\n)*.*)")


def aliases(text: str, fields: Collection[str]) -> dict[str, bool]:
    """The macros that stand for one of the fields, and whether each takes arguments."""
    found = {}
    for name, parameters, body in _DEFINE.findall(c_source.code_of(text)):
        words = [token[0] for token in c_source.tokens(body.replace("\\\n", " "))]
        while words[:1] == ["("] and words[-1] == ")":
            words = words[1:-1]
        is_member = len(words) > 2 and words[-1] in fields and words[-2] in ("->", ".")
        if is_member and _operand_start([*words, ""], len(words) - 3) == 0:
            found[name] = bool(parameters)
    return found


def _accesses(
    words: list[str], fields: Collection[str], macros: Mapping[str, bool]
) -> Iterator[tuple[int | None, int]]:
    """The first and last token of each."""
    for at, word in enumerate(words):
        if word in fields and words[at - 1] in ("->", "."):
            yield _operand_start(words, at - 2), at
        elif word in macros and not macros[word]:
            yield at, at
        elif word in macros and words[at + 1] == "(":
            end = at
            while words[end + 1] in ("(", ","):
                end = _expression_end(words, end + 2)
            yield at, end + 1


def relax(text: str, fields: Collection[str], macros: Mapping[str, bool] | None = None) -> str:
    """`macros` are the fields' aliases. They may be assigned to, so each use is wrapped."""
    macros = macros or {}
    unwrapped = [it.span() for it in _DEFINE.finditer(text) if it[1] in macros]
    unwrapped += [it.span() for it in re.finditer(r"(?m)^[ \t]*#[ \t]*(?:if|elif|undef).*", text)]
    tokens = list(c_source.tokens(text))
    words = [*(token[0] for token in tokens), ""]  # so that words[-1] is nothing
    edits: list[tuple[int, int, str]] = []
    for start, at in _accesses(words, fields, macros):
        if not words[at] or any(begin <= tokens[at].start() < end for begin, end in unwrapped):
            continue
        if start is None or words[at + 1] in _LEFT_ALONE or words[start - 1] in ("++", "--"):
            continue
        if words[start - 1] == "&" and not _ends_a_value(words[start - 2]):
            continue
        opening = tokens[start].start()
        if words[at + 1] == "=":
            closing = tokens[_expression_end(words, at + 2)].end()
            edits += [(opening, opening, "RACY_STORE("), (*tokens[at + 1].span(), ",")]
        else:
            closing = tokens[at].end()
            edits.append((opening, opening, "RACY_LOAD("))
        edits.append((closing, closing, ")"))
    for begin, end, new in sorted(edits, key=lambda edit: edit[0], reverse=True):
        text = text[:begin] + new + text[end:]
    return text


def _ends_a_value(word: str) -> bool:
    return word == "]" or (word[:1].isalnum() and word not in _KEYWORDS)


def _is_name(word: str) -> bool:
    return word.isidentifier() and word not in _KEYWORDS


def _operand_start(words: list[str], at: int) -> int | None:
    """Where the postfix expression that ends at `at` begins: a->b[i], f(x) or (p)."""
    while at >= 0:
        if words[at] in _OPENER:
            closer, depth = words[at], 1
            while depth and at > 0:
                at -= 1
                depth += (words[at] == closer) - (words[at] == _OPENER[closer])
            if closer == ")" and not _is_name(words[at - 1]):
                return at
            at -= 1
        elif not _is_name(words[at]):
            return None
        elif words[at - 1] in ("->", "."):
            at -= 2
        else:
            return at
    return None


def _expression_end(words: list[str], at: int) -> int:
    """The last token of the assignment's right side, which begins at `at`."""
    depth = 0
    while words[at] and (depth or words[at] not in (";", ",", ")", "]", "}")):
        depth += (words[at] in ("(", "[", "{")) - (words[at] in (")", "]", "}"))
        at += 1
    return at - 1

"""The little that the runner reads of TLA+ text without SANY."""

import re
from collections.abc import Iterator

_OUTSIDE = re.compile(r'"(?:[^"\\\n]|\\.)*"|\\\*[^\n]*|\(\*')
_INSIDE = re.compile(r"\(\*|\*\)")
_BORDER = re.compile(r"-{4,}\s*MODULE\s+(\w+)|={4,}")
_IMPORT = re.compile(r"\b(?:EXTENDS\s+(\w+(?:\s*,\s*\w+)*)|INSTANCE\s+(\w+))")
_DECLARED = r"\w+(?:\s*\([\s_,]*\))?"


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _comments(text: str) -> Iterator[tuple[int, int]]:
    """Comments nest. One that is never closed is left as code, for its reader to refuse."""
    at = 0
    while opening := _OUTSIDE.search(text, at):
        at, depth = opening.end(), int(opening[0] == "(*")
        while depth and (mark := _INSIDE.search(text, at)):
            at, depth = mark.end(), depth + (1 if mark[0] == "(*" else -1)
        if depth:
            return
        if not opening[0].startswith('"'):
            yield opening.start(), at


def code_of(text: str) -> str:
    """The text with its comments blanked. All else stays where it was."""
    parts, at = [], 0
    for start, end in _comments(text):
        parts += [text[at:start], _blank(text[start:end])]
        at = end
    return "".join([*parts, text[at:]])


def module_code(text: str) -> str:
    """Also blanks what is in strings, and the prose before and after the module."""
    header = re.search(r"-{4,}\s*MODULE\b", text)
    start = header.start() if header else len(text)
    code = _blank(text[:start]) + code_of(text[start:])
    code = re.sub(r'"((?:[^"\\\n]|\\.)*)"', lambda it: f'"{_blank(it[1])}"', code)
    depth = 0
    for border in _BORDER.finditer(code):
        depth += 1 if border[1] else -1
        if not depth:
            return code[: border.end()] + _blank(code[border.end() :])
    return code


def headers(code: str) -> list[tuple[int, str]]:
    """The place and name of the module, and then of each one that is nested in it."""
    return [(it.start(1), it[1]) for it in _BORDER.finditer(code) if it[1]]


def imports(code: str) -> list[tuple[int, str, bool]]:
    """The place and name of each other file's module, and whether it is extended."""
    nested = {name for _, name in headers(code)[1:]}
    return [
        (found.start(1 if found[1] else 2) + name.start(), name[0], bool(found[1]))
        for found in _IMPORT.finditer(code)
        for name in re.finditer(r"\w+", found[1] or found[2])
        if name[0] not in nested
    ]


def declared(code: str, kind: str) -> set[str]:
    """The names after CONSTANT, or after VARIABLE."""
    lists = re.findall(rf"\b{kind}S?\s+({_DECLARED}(?:\s*,\s*{_DECLARED})*)", code)
    return set(re.findall(r"\w+", " ".join(lists))) - {"_"}


def bodies(code: str, name: str) -> list[str]:
    """What follows each `name ==`, up to the next definition, statement or rule."""
    heading = r"(?:\s*\([^()]*\))?\s*==(?!=)"
    ending = rf"^[ \t]*\w+{heading}|^[A-Z]{{4,}}\b|-{{4}}|={{4}}|\Z"
    pattern = rf"\b{re.escape(name)}{heading}(.*?)(?={ending})"
    return [" ".join(it.split()) for it in re.findall(pattern, code, re.DOTALL | re.MULTILINE)]


def definition_at(code: str, offset: int) -> str | None:
    """The definition, if the last line that starts in the first column starts one."""
    starts = re.findall(r"^\S.*", code[: code.index("\n", offset)], re.MULTILINE)
    heading = re.match(r"(\w+)(\(.*?\))? ==", starts[-1])
    return heading[1] if heading else None

"""Parses the states that TLC prints."""

import re
from collections import deque

# An atom keeps its text, less any quotes. Records and functions are dicts, sequences are lists,
# and sets are tuples.
Value = str | dict[str, "Value"] | list["Value"] | tuple["Value", ...]

_OPENING, _CLOSING = ("<<", "{", "[", "("), (">>", "}", "]", ")")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|<<|>>|\|->|:>|@@|/\\|-?\d+\.\.-?\d+|-?\w+|\S')


def parse_state(text: str) -> dict[str, Value]:
    tokens = deque(_TOKEN.findall(text))
    state = {}
    try:
        while tokens:
            if tokens[0] == "/\\":
                tokens.popleft()
            name = tokens.popleft()
            _expect(tokens, "=")
            state[name] = _value(tokens)
    except IndexError:
        raise ValueError("a TLC state ends early") from None
    return state


def variables_in(state: str) -> dict[str, str]:
    """Each one's value as it is printed, on one line."""
    found = re.findall(r"(?ms)^(?:/\\ )?(\w+) = (.*?)(?=^/\\ \w+ = |\Z)", state)
    return {name: re.sub(r"\s*\n\s*", " ", value).strip() for name, value in found}


def parts_of(value: str) -> dict[str, str]:
    """What a record, function or sequence has at each `.field` or `[key]`, as it is printed."""
    tokens = list(_TOKEN.finditer(value))
    if len(tokens) < 3 or tokens[0][0] not in _OPENING or tokens[0][0] == "{":
        return {}
    parts: dict[str, str] = {}
    depth, start, key = 0, tokens[0].end(), ""
    for token in tokens:
        depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
        if depth == 0 and token is not tokens[-1]:
            return {}
        if depth == 0 or (depth == 1 and token[0] in ("|->", ":>", ",", "@@")):
            text, start = value[start : token.start()].strip(), token.end()
            if token[0] in ("|->", ":>"):
                key = f".{text}" if token[0] == "|->" else f"[{text}]"
            elif key or tokens[0][0] == "<<":
                parts[key or f"[{len(parts) + 1}]"] = text
            else:
                return {}
    return parts


def _expect(tokens: deque[str], wanted: str) -> None:
    found = tokens.popleft()
    if found != wanted:
        raise ValueError(f"expected {wanted} in a TLC state, and found {found}")


def _value(tokens: deque[str]) -> Value:
    token = tokens.popleft()
    if token == "<<":
        return _items(tokens, ">>")
    if token == "{":
        return tuple(_items(tokens, "}"))
    if token == "[":
        return _pairs(tokens, "|->", ",", "]")
    if token == "(":
        return _pairs(tokens, ":>", "@@", ")")
    if token.startswith('"') and len(token) > 1:
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    if not re.match(r"-?\w", token):
        raise ValueError(f"unexpected {token} in a TLC state")
    return token


def _items(tokens: deque[str], end: str) -> list[Value]:
    items: list[Value] = []
    while tokens[0] != end:
        if items:
            _expect(tokens, ",")
        items.append(_value(tokens))
    tokens.popleft()
    return items


def _pairs(tokens: deque[str], arrow: str, separator: str, end: str) -> dict[str, Value]:
    pairs: dict[str, Value] = {}
    while tokens[0] != end:
        if pairs:
            _expect(tokens, separator)
        key = show(_value(tokens))
        _expect(tokens, arrow)
        pairs[key] = _value(tokens)
    tokens.popleft()
    return pairs


def show(value: Value) -> str:
    """As a C programmer would write it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {show(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + " ".join(map(show, value)) + "]"
    if isinstance(value, tuple):
        return "{" + " ".join(map(show, value)) + "}"
    return {"TRUE": "1", "FALSE": "0"}.get(value, value)

"""Parses the states that TLC prints."""

import re
from collections import deque

# An atom keeps its text, less any quotes. Records and functions are dicts, sequences are lists,
# and sets are tuples.
Value = str | dict[str, "Value"] | list["Value"] | tuple["Value", ...]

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

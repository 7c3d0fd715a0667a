"""Decodes a lock word in a C trace, by the #defines of the code that the trace is of."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lockproof.core.model import Files
from lockproof.source import c_source
from lockproof.suite.vocabulary import vocabulary

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitOr: operator.or_,
    ast.LShift: lambda value, by: value << min(by, 64),
}


def _value(node: ast.expr, macros: Mapping[str, str]) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_value(left, macros), _value(right, macros))
        case ast.Name(name):
            bare = re.sub(rf"{vocabulary().word.casts}|(?<=\d)[UL]+\b", "", macros[name])
            return _value(ast.parse(bare.strip(), mode="eval").body, macros)
    raise KeyError(node)


@dataclass(frozen=True)
class Layout:
    flags: Mapping[str, int]
    ends: Mapping[str, int]  # a lockless queue's, by their shifts

    def decode(self, name: str, value: str) -> str:
        if not (
            self.flags and re.search(vocabulary().word.variable, name) and value[:1].isdecimal()
        ):
            return value
        word = int(value, 0)
        parts = [f"count {word % min(self.flags.values())}"]
        parts += [flag for flag, bit in self.flags.items() if word & bit]
        for end, shift in self.ends.items():
            number = (word >> shift) % vocabulary().word.least_flag
            parts += [f"{end} b{number - 1}"] if number else []
        return f"{value} ({', '.join(parts)})"


def layout(files: Files) -> Layout:
    how = vocabulary().word
    macros: dict[str, str] = {}
    for name in sorted(files, key=lambda name: name.startswith(how.read_last)):
        code = c_source.code_of(files[name]) if re.search(how.files, name) else ""
        for macro, body in re.findall(r"(?m)^#define\s+(\w+)\s+(.+)", code):
            macros.setdefault(macro, body)
    values = {}
    for macro in (it for it in macros if not re.search(how.not_flags, it)):
        try:
            values[macro] = _value(ast.Name(macro), macros)
        except (KeyError, SyntaxError, RecursionError, ValueError):
            continue
    flags = {n: it for n, it in values.items() if it >= how.least_flag and it.bit_count() == 1}
    ends = {end: values[macro] for end, macro in how.ends.items() if macro in values}
    return Layout({re.sub(how.flag_prefix, "", name): bit for name, bit in flags.items()}, ends)

"""Decodes a lock word in a C trace, by the #defines of the code that the trace is of."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lockproof.core.model import Files
from lockproof.source import c_source

LEAST_FLAG = 2**18  # below this lies the count of shared holders, at its narrowest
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
            bare = re.sub(
                r"\(u?int\d+(?:_t)?\)|UINT\d+(?:_C|CONST)|(?<=\d)[UL]+\b", "", macros[name]
            )
            return _value(ast.parse(bare.strip(), mode="eval").body, macros)
    raise KeyError(node)


@dataclass(frozen=True)
class Layout:
    flags: Mapping[str, int]
    ends: Mapping[str, int]  # a lockless queue's, by their shifts

    def decode(self, name: str, value: str) -> str:
        if not (self.flags and re.search(r"\bstate(64)?\b", name) and value[:1].isdecimal()):
            return value
        word = int(value, 0)
        parts = [f"count {word % min(self.flags.values())}"]
        parts += [flag for flag, bit in self.flags.items() if word & bit]
        for end, shift in self.ends.items():
            number = (word >> shift) % LEAST_FLAG
            parts += [f"{end} b{number - 1}"] if number else []
        return f"{value} ({', '.join(parts)})"


def layout(files: Files) -> Layout:
    macros: dict[str, str] = {}
    own = []
    # A variant defines its own before it includes the base, which keeps to #ifndef.
    for name in sorted(files, key=lambda name: name.startswith("c_ref/lwlock/")):
        if re.search(r"^c_ref/(?!port)|/lwlock\.[ch]$|/procnumber\.h$|/postmaster\.h$", name):
            for macro, body in re.findall(
                r"(?m)^#define\s+(\w+)\s+(.+)", c_source.code_of(files[name])
            ):
                own += [macro] * (
                    macro not in macros and "MAX" not in macro and "WRAP" not in macro
                )
                macros.setdefault(macro, body)
    values = {}
    for macro in own:
        try:
            values[macro] = _value(ast.Name(macro), macros)
        except (KeyError, SyntaxError, RecursionError, ValueError):
            continue
    flags = {n: it for n, it in values.items() if it >= LEAST_FLAG and it.bit_count() == 1}
    ends = {
        n: values[f"{n.upper()}_SHIFT"] for n in ("head", "tail") if f"{n.upper()}_SHIFT" in values
    }
    return Layout({re.sub("^LW_(FLAG|VAL)_", "", name): bit for name, bit in flags.items()}, ends)

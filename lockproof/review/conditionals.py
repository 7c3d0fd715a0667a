"""Asks the preprocessor which lines an #if leaves out, as code for another platform or build."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise

from lockproof.core.model import Files
from lockproof.source import c_source

LeftOut = Mapping[str, frozenset[int]]  # line numbers, by file
CONDITIONAL = re.compile(r"\s*#\s*(?:if|el|endif)")
_PROBE = "LOCKPROOF_KEPT_"


def left_out(files: Files, macros_after: Callable[[Files], str]) -> LeftOut:
    """`macros_after` preprocesses with these texts in place, and lists the macros at the end.

    Each conditional directive gets a #define after it, and goes with the lines that follow it.
    """
    probed: dict[str, str] = {}
    groups: list[tuple[str, range]] = []
    for name, text in files.items():
        found = [it for it in c_source.directives(text) if CONDITIONAL.match(it[0])]
        probed[name] = text
        for opens, closes in reversed(list(pairwise(found))):
            probe = f"\n#define {_PROBE}{len(groups)}"
            probed[name] = probed[name][: opens.end()] + probe + probed[name][opens.end() :]
            lines = range(*(c_source.line_at(text, it.start()) for it in (opens, closes)))
            groups.append((name, lines))
    kept = set(map(int, re.findall(rf"{_PROBE}(\d+)", macros_after(probed)))) if groups else set()
    gone = [group for number, group in enumerate(groups) if number not in kept]
    return {
        name: frozenset(line for file, lines in gone if file == name for line in lines)
        for name in files
    }

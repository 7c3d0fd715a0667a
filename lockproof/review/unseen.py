"""Refuses the atomic operations that have no stand-in, which an engine would run and not see."""

import re

from lockproof.core.errors import ToolError
from lockproof.core.model import Files
from lockproof.source import c_source

# A builtin that has a stand-in is a macro, so the preprocessor leaves none of those.
_BUILTIN = re.compile(r"__(?:atomic|sync|c11_atomic)_\w+")


def refuse(sources: Files, preprocessed: Files) -> None:
    """`sources` are the tree's files that are compiled. `preprocessed` has every file, by path."""
    if any(path.endswith("/stdatomic.h") for path in preprocessed):
        raise ToolError("the code includes <stdatomic.h>, for which there is no stand-in")
    for name, text in sources.items():
        expanded = preprocessed[f"tree/{name}"]
        found = {"_Atomic"} & c_source.identifiers(text) if "_Atomic" in text else set()
        if _BUILTIN.search(expanded):
            found |= set(filter(_BUILTIN.fullmatch, c_source.identifiers(expanded)))
        if found:
            raise ToolError(f"{name} uses {min(found)}, for which there is no stand-in")

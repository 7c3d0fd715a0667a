"""Asks the C compiler which files some C includes."""

import functools
import json
import posixpath
import re
from collections.abc import Sequence

from lockproof.core.errors import ToolMissingError
from lockproof.core.model import Files
from lockproof.source import c_source
from lockproof.system import cache
from lockproof.system.build import Build
from lockproof.system.paths import scratch_folder
from lockproof.system.process import Shell
from lockproof.system.toolchain import Tool, Toolchain

SECONDS = 120


@functools.cache
def _compiler() -> Tool | None:
    try:
        return Toolchain(fetch=False, say=print).find("stepper")
    except ToolMissingError:
        return None


def _ask(compiler: Tool, offered: Build, units: Sequence[str], flags: Sequence[str]) -> set[str]:
    with scratch_folder() as folder:
        offered.place(folder, as_links=True)
        # -MG passes over a checker's own headers, which the compiler does not have.
        done = Shell(folder, SECONDS).run([*compiler.command, "-M", "-MG", "-w", *flags, *units])
    if done.status != 0:  # the check itself will say what is wrong
        return set(offered)
    words = re.findall(r"(?:\\ |[^\s\\])+", done.output)
    return {posixpath.normpath(word.replace("\\ ", " ")) for word in words}.intersection(offered)


@functools.lru_cache(maxsize=8192)
def _outline(text: str) -> str:
    """What decides a file's includes: its directives, and the comments that might hide one."""
    return cache.digest([repr(re.findall(rf"(?m){c_source.DIRECTIVE.pattern}|/\*|\*/", text))])


def of(files: Files, units: Sequence[str], flags: Sequence[str]) -> set[str]:
    """The units, and those of the files that they include. With no answer, that is all the C."""
    offered = sorted(name for name in files if name.endswith((".c", ".h")))
    if (compiler := _compiler()) is None:
        return set(offered)
    outlines = "".join(_outline(files[name]) for name in offered)
    key = cache.digest([compiler.identity, outlines, repr((offered, units, flags))])
    if (kept := cache.get("includes", key)) is None:
        kept = json.dumps(sorted(_ask(compiler, Build.of(files, offered), units, flags)))
        cache.put("includes", key, kept)
    return set(json.loads(kept))

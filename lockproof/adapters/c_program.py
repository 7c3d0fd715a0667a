"""Lays out a C check in its own folder, for GenMC, CBMC and the stepper alike.

Every path is relative and every bound is in a header. So a tool can run in a container, and no
text of the user's reaches the shell to which GenMC hands its compiler flags.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof.adapters.job import Job, Sources
from lockproof.core.model import Check, Files, Mirror, Program
from lockproof.system.paths import write_files

BOUNDS_HEADER = "bounds.h"
UNIT = "unit.c"
VIEWED = "viewed.c"

_RACE_RULE = re.compile(r"^RACE_VIOLATES\(\s*(\w+),\s*(\w+)\s*\)", re.MULTILINE)


@dataclass(frozen=True)
class Staged:
    program: Program
    sources: Sources
    scenario: str
    flags: tuple[str, ...]


def include_flags(engine: str, harness: str) -> tuple[str, ...]:
    ports = ("port/checked", "include", "port", f"port/{engine}")
    folders = [f"c_ref/{name}" for name in ports]
    folders += ["harness", f"harness/engines/{engine}", f"harness/{harness}"]
    return tuple(f"-I{folder}" for folder in folders)


def own_sources(check: Check) -> Sources | None:
    """The library in c_ref that the check is of."""
    program = check.target.program if isinstance(check.target, Mirror) else check.target
    if not isinstance(program, Program):
        return None
    glue = f"harness/{program.scenario.harness}/c_ref_subject.c"
    return Sources(program.library.as_posix(), glue)


def plan(program: Program, engine: str, sources: Sources, as_one: bool) -> tuple[Staged, Files]:
    """With the files that are written for it. A tool that takes a single file is given UNIT."""
    scenario = program.scenario
    bounds = "".join(f"#define {name} {value}\n" for name, value in scenario.defines.items())
    written = {BOUNDS_HEADER: bounds}
    if program.view:
        written[VIEWED] = including([sources.library, sources.view or program.view])
        sources = replace(sources, library=VIEWED)
    if as_one:
        parts = (sources.library, sources.glue, scenario.path, f"harness/engines/{engine}/main.c")
        written[UNIT] = including([BOUNDS_HEADER, *parts])
    flags = (*include_flags(engine, scenario.harness), *sources.flags)
    return Staged(program, sources, scenario.path, flags), written


def including(paths: Iterable[str]) -> str:
    return "".join(f'#include "{path}"\n' for path in paths)


def stage(job: Job, as_one: bool = False) -> Staged:
    assert isinstance(job.check.target, Program) and job.sources
    staged, written = plan(job.check.target, job.check.tool, job.sources, as_one)
    write_files(job.root, written)
    return staged


def race_violates(variable: str, root: Path) -> str:
    """The property, as the check's files in this folder declare it. The longest prefix counts."""
    texts = (path.read_text(errors="replace") for path in root.rglob("*.[ch]"))
    rules = {prefix: name for text in texts for name, prefix in _RACE_RULE.findall(text)}
    fitting = [prefix for prefix in rules if variable.startswith(prefix)]
    return rules[max(fitting, key=len)] if fitting else "NoDataRace"


def function_label(name: str) -> str:
    """PostgreSQL's name for a c_ref function: with no prefix lp_, and no variant's suffix."""
    match = re.fullmatch(r"(?:lp_)?([A-Z]{2}[A-Za-z]+)(?:_[a-z]+)?", name)
    return match[1] if match else name


def location(file: str, line: int | str) -> str:
    return f"{Path(file).name}:{line}" if file else ""

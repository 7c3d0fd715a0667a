"""Lays out a C check in its own folder, for GenMC, CBMC and the stepper alike.

Every path is relative and every bound is in a header. So a tool can run in a container, and no
text of the user's reaches the shell to which GenMC hands its compiler flags.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof.adapters.job import Job, Sources
from lockproof.core.model import Check, Mirror, Program

BOUNDS_HEADER = "bounds.h"
UNIT = "unit.c"
VIEWED = "viewed.c"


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


def stage(job: Job) -> Staged:
    program, sources = job.check.target, job.sources
    assert isinstance(program, Program) and sources
    scenario = program.scenario
    (job.root / BOUNDS_HEADER).write_text(
        "".join(f"#define {name} {value}\n" for name, value in scenario.defines.items())
    )
    if program.view:
        view = sources.view or program.view
        (job.root / VIEWED).write_text(f'#include "{sources.library}"\n#include "{view}"\n')
        sources = replace(sources, library=VIEWED)
    flags = (*include_flags(job.check.tool, scenario.harness), *sources.flags)
    return Staged(program, sources, scenario.path, flags)


def stage_as_one_unit(job: Job) -> Staged:
    """For the tools that take a single file, which is UNIT."""
    staged = stage(job)
    main = f"harness/engines/{job.check.tool}/main.c"
    parts = (BOUNDS_HEADER, staged.sources.library, staged.sources.glue, staged.scenario, main)
    (job.shell.folder / UNIT).write_text("".join(f'#include "{part}"\n' for part in parts))
    return staged


def function_label(name: str) -> str:
    """PostgreSQL's name for a c_ref function: lp_LWLockRelease and LWLockRelease_stock alike."""
    match = re.fullmatch(r"(?:lp_)?([A-Z]{2}[A-Za-z]+)(?:_[a-z]+)?", name)
    return match[1] if match else name


def location(file: str, line: int | str) -> str:
    return f"{Path(file).name}:{line}" if file else ""

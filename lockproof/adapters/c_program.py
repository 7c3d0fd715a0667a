"""Lays out a C check in its own folder, for GenMC, CBMC and the stepper alike.

Every path is relative and every bound is in a header. So a tool can run in a container, and no
text of the user's reaches the shell to which GenMC hands its compiler flags.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof.adapters.job import Job, Sources
from lockproof.model import Program
from lockproof.paths import copy_suite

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
    folders += ["harness", f"harness/{engine}", f"harness/{harness}"]
    return tuple(f"-I{folder}" for folder in folders)


def stage(job: Job, copy_per_backend: bool = False) -> Staged:
    program = job.check.target
    assert isinstance(program, Program)
    folder, scenario = job.shell.folder, program.scenario
    copy_suite(job.root, folder, ("c_ref", "harness"))
    (folder / BOUNDS_HEADER).write_text(
        "".join(f"#define {name} {value}\n" for name, value in scenario.defines.items())
    )
    if job.subject:
        copies = int(scenario.defines["BACKENDS"]) if copy_per_backend else None
        sources = job.subject.stage(folder, scenario.harness, copies)
    else:
        sources = Sources(
            library=program.library.as_posix(),
            glue=f"harness/{scenario.harness}/c_ref_subject.c",
        )
    if program.view:
        view = sources.view or program.view
        (folder / VIEWED).write_text(f'#include "{sources.library}"\n#include "{view}"\n')
        sources = replace(sources, library=VIEWED)
    return Staged(
        program,
        sources,
        f"harness/{scenario.harness}/scenarios/{scenario.file}",
        (*include_flags(job.check.tool, scenario.harness), *sources.flags),
    )


def stage_as_one_unit(job: Job) -> Staged:
    """For the tools that take a single file, which is UNIT."""
    staged = stage(job, copy_per_backend=True)
    main = f"harness/{job.check.tool}/main.c"
    parts = (BOUNDS_HEADER, staged.sources.library, staged.sources.glue, staged.scenario, main)
    (job.shell.folder / UNIT).write_text("".join(f'#include "{part}"\n' for part in parts))
    return staged


def function_label(name: str) -> str:
    """PostgreSQL's name for a c_ref function: lp_LWLockRelease and LWLockRelease_stock alike."""
    match = re.fullmatch(r"(?:lp_)?([A-Z]{2}[A-Za-z]+)(?:_[a-z]+)?", name)
    return match[1] if match else name


def location(file: str, line: int | str) -> str:
    return f"{Path(file).name}:{line}" if file else ""

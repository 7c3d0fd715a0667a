"""Compiles the stepper round a scenario, into the program ./stepper in the check's folder."""

import base64
import re
from collections.abc import Callable

from lockproof.adapters import c_program
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.stepper import sites
from lockproof.core.model import Program
from lockproof.system import cache
from lockproof.system.paths import read_text

# PostgreSQL is built with these, so the code under test is too.
DIALECT = ("-std=gnu11", "-fno-strict-aliasing", "-fwrapv", "-fno-common")
COMPILE = (*DIALECT, "-O2")
# Functions that no scenario reaches are dropped, and with them their need of the rest of a server.
SECTIONS = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")

# The hooks go in before any optimisation, so each access in the source has its own. The code is
# optimised afterwards. That cannot move an access past a hook, and keeps dead values off the stack.
INSTRUMENT = (
    *("-O0", "-Xclang", "-disable-O0-optnone", "-fsanitize=thread", "-fno-builtin", "-fPIE"),
    *("-mllvm", "-tsan-instrument-read-before-write=1", "-mllvm", "-tsan-distinguish-volatile=1"),
    *("-gline-tables-only", "-fno-discard-value-names", "-w"),
)
OPTIMISE = ("-O1", "-fno-builtin", "-fPIE", "-w", *SECTIONS[:2])


def build(job: Job) -> Program:
    """A directed run may take billions of steps and looks for no race, so it gets no hooks."""
    staged = c_program.stage(job)
    flags = [*staged.flags, "-include", c_program.BOUNDS_HEADER]
    # One translation unit, as starting the compiler costs more than this code does.
    parts = sorted(path.name for path in (job.root / "harness/engines/stepper").glob("*.c"))
    engine = c_program.including(f"harness/engines/stepper/{part}" for part in parts)
    (job.root / c_program.UNIT).write_text(engine)
    _plainly(job, [*flags, "-U_FORTIFY_SOURCE", "-U_GNU_SOURCE", c_program.UNIT], "engine.o")
    objects = {
        "private.o": staged.sources.library,
        "shared-glue.o": staged.sources.glue,
        "shared-scenario.o": staged.scenario,
    }
    for name, source in objects.items():
        (_plainly if staged.program.directed else _with_hooks)(job, [*flags, source], name)
    link = ["-Wl,-T,harness/engines/stepper/stepper.ld", "-Wl,-z,now", "-o", "stepper"]
    job.shell.must_run([*job.tool.command, *SECTIONS, "engine.o", *objects, *link])
    return staged.program


def _once(job: Job, command: list[str], name: str, make: Callable[[], object]) -> None:
    """Most checks compile the same engine and library, so the first does it for all."""
    job.shell.must_run([*command, "-E", "-o", "unit.i"], memory=CHECK_MEMORY)
    how = [it for it in command if not it.startswith("-I")]
    text = re.sub(r'(?m)^# \d+ "(?:/|\./bounds\.h).*\n', "", read_text(job.root / "unit.i"))
    key = cache.digest([job.tool.identity, read_text(sites.SOURCE), *how, *OPTIMISE, text])
    if kept := cache.get("objects", key):
        (job.root / name).write_bytes(base64.b64decode(kept))
    else:
        make()
        cache.put("objects", key, base64.b64encode((job.root / name).read_bytes()).decode())


def _plainly(job: Job, arguments: list[str], name: str) -> None:
    command = [*job.tool.command, *COMPILE, *SECTIONS[:2], *arguments]
    run = job.shell.must_run
    _once(
        job, [*command, "-P"], name, lambda: run([*command, "-c", "-o", name], memory=CHECK_MEMORY)
    )


def _with_hooks(job: Job, arguments: list[str], name: str) -> None:
    assert job.tool.companion
    clang, code, sited = job.tool.companion.command, job.root / "unit.ll", f"{name}.ll"
    command = [*clang, *DIALECT, *INSTRUMENT, *arguments]

    def make() -> None:
        job.shell.must_run([*command, "-S", "-emit-llvm", "-o", code.name], memory=CHECK_MEMORY)
        words = set(re.findall(r"[A-Za-z_]\w*", read_text(job.root / "unit.i")))
        marked = sites.with_sites(read_text(code), words)
        (job.root / sited).write_text(re.sub(r"(?m)^attributes .*", _optimisable, marked))
        job.shell.must_run([*clang, *OPTIMISE, "-c", sited, "-o", name], memory=CHECK_MEMORY)

    _once(job, command, name, make)


def _optimisable(attributes: re.Match[str]) -> str:
    return re.sub(r' (?:noinline|"frame-pointer"="\S+")(?= )', "", attributes[0])

"""Builds the stepper around a scenario, and runs it. The engine's report.c has its output."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lockproof.adapters import c_program
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.core.errors import ToolError
from lockproof.core.model import Program, Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Change, Step, Trace, backend_name, word_text
from lockproof.system import cache
from lockproof.system.paths import read_text
from lockproof.system.process import Completed

# PostgreSQL is built with these, so the code under test is too.
COMPILE = ("-std=gnu11", "-O2", "-fno-strict-aliasing", "-fwrapv", "-fno-common")
# Functions that no scenario reaches are dropped, and with them their need of the rest of a server.
SECTIONS = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")

LIMITS = {
    "states": "the search outgrew its table of states",
    "steps": "a schedule grew past the longest that is followed, as when a loop counts its spins",
    "asserts": "too many different assertions fail",
    "memory": "out of memory",
    "busy-wait": "a loop waits without a spin delay, which a bounded search cannot follow",
    "diverged": "the schedule does not fit this code",
}


@dataclass(frozen=True)
class Report:
    violations: tuple[tuple[Violation, tuple[int, ...]], ...]  # each with its schedule
    ending: str
    steps: int
    states: int
    measures: Mapping[str, int]


def run(job: Job) -> Outcome:
    program = build(job)
    searching = job.schedule is None and not program.directed
    if searching:
        limit = [] if program.preemptions is None else [program.preemptions]
        report = _run(job, "search", limit)
    else:
        report = _run(job, "replay", job.schedule or ())

    violations = []
    for violation, schedule in report.violations:
        if violation.property == "Unsupported":
            raise ToolError(f"the stepper cannot check this code: {violation.message}")
        if searching:
            violation = _replayed(job, violation, schedule)
        violations.append(replace(violation, steps=schedule))
    if report.ending == "violation":
        return replace(Outcome.stopped_by(*violations), explored=report.measures)
    if report.ending in LIMITS:
        return Outcome(Verdict.UNKNOWN, tuple(violations), detail=LIMITS[report.ending])
    if report.ending not in ("complete", "cut"):
        raise ToolError(f"the stepper ended with {report.ending!r}")
    if not searching:
        strength, explored = Strength.SAMPLED, {"steps": report.steps, **report.measures}
    else:
        whole = program.preemptions is None and report.ending == "complete"
        strength = Strength.EXHAUSTIVE if whole else Strength.BOUNDED
        explored = {"states": report.states}
    return Outcome(Verdict.HOLDS, tuple(violations), strength, explored=explored)


def build(job: Job) -> Program:
    staged = c_program.stage(job)
    cc = [
        *job.tool.command,
        *COMPILE,
        *SECTIONS,
        *staged.flags,
        "-include",
        c_program.BOUNDS_HEADER,
    ]
    # One translation unit, as starting the compiler costs more than this code does.
    parts = sorted(path.name for path in (job.root / "harness/engines/stepper").glob("*.c"))
    (job.root / c_program.UNIT).write_text(
        "".join(f'#include "harness/engines/stepper/{part}"\n' for part in parts)
    )
    objects = {
        "engine.o": ["-U_FORTIFY_SOURCE", c_program.UNIT],
        "private.o": [staged.sources.library],
        "shared-glue.o": [staged.sources.glue],
        "shared-scenario.o": [staged.scenario],
    }
    for name, arguments in objects.items():
        _compile(job, [*cc, *arguments], name)
    link = ["-Wl,-T,harness/engines/stepper/stepper.ld", "-Wl,-z,now", "-o", "stepper"]
    job.shell.must_run([*job.tool.command, *SECTIONS, *objects, *link])
    return staged.program


def _compile(job: Job, command: list[str], name: str) -> None:
    """Most checks compile the same engine and library, so the first does it for all."""
    job.shell.must_run([*command, "-E", "-P", "-o", "unit.i"], memory=CHECK_MEMORY)
    key = cache.digest([job.tool.identity, *command, read_text(job.root / "unit.i")])
    if kept := cache.get("objects", key):
        (job.root / name).write_bytes(base64.b64decode(kept))
    else:
        job.shell.must_run([*command, "-c", "-o", name], memory=CHECK_MEMORY)
        cache.put("objects", key, base64.b64encode((job.root / name).read_bytes()).decode())


def _run(job: Job, command: str, numbers: Sequence[int]) -> Report:
    return parse(job.shell.run(["./stepper", command, *map(str, numbers)], memory=CHECK_MEMORY))


def _replayed(job: Job, found: Violation, schedule: Sequence[int]) -> Violation:
    """A search keeps no events. Running its schedule again gives them, and confirms the fault."""
    for violation, _ in _run(job, "replay", schedule).violations:
        # An Assert does not end a run, so others may fail on the way to this one.
        same_site = (violation.where, violation.message) == (found.where, found.message)
        if violation.property == found.property and (same_site or found.property != "Assert"):
            return violation
    name = found.property
    raise ToolError(f"the search found a violation of {name} that its schedule does not repeat")


def parse(done: Completed) -> Report:
    steps: list[Step] = []
    found: list[Violation] = []
    found_schedules = []
    measures = {}
    omitted = 0
    for line in done.output.splitlines():
        match line.split("\t"):
            case ["gap", count]:
                omitted = int(count)
            case ["event", *fields]:
                steps.append(replace(_step(*fields), omitted_before=omitted))
                omitted = 0
            case ["violation", name, _, _, file, number, *text]:
                where = c_program.location(file, number)
                found.append(Violation(name, " ".join(text), Trace(tuple(steps)), where))
            case ["schedule", *numbers]:
                found_schedules.append(tuple(map(int, numbers)))
            case ["measure", name, value]:
                measures[name] = int(value)
            case ["end", how, step_count, state_count] if done.status == 0:
                pairs = tuple(zip(found, found_schedules, strict=True))
                return Report(pairs, how, int(step_count), int(state_count), measures)
    raise ToolError(f"the stepper exited with {done.status} and no verdict:\n{done.tail(3)}")


def _step(*fields: str) -> Step:
    backend, function, file, line, operation, name, before, after, target = fields
    changes: tuple[Change, ...] = ()
    remark = ""
    if not name:
        remark = operation if target == "-1" else f"{operation} {backend_name(int(target))}"
    elif before != after:
        # The name is the macro's argument, such as ((_Atomic uint32 *)(&lock->state)).
        field = re.findall(r"[A-Za-z_]\w*", name)[-1]
        changes = (Change(field, word_text(int(before)), word_text(int(after))),)
    if file.startswith("harness/"):
        return Step(backend_name(int(backend)), "(its caller)", changes, remark)
    label = c_program.function_label(function)
    return Step(backend_name(int(backend)), label, changes, remark, c_program.location(file, line))

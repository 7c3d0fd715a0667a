"""Runs a scenario under the stepper. The engine's main.c has its commands."""

import time
from collections.abc import Sequence
from dataclasses import replace

from lockproof.adapters import c_program
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.stepper.building import COMPILE, SECTIONS, build
from lockproof.adapters.stepper.output import Report, parse
from lockproof.core.errors import ToolError
from lockproof.core.model import RACE_FREE, Program, Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Schedule

__all__ = ["COMPILE", "LIMITS", "SECTIONS", "build", "parse", "run", "settings"]

# A search gives up this long before its time is up, so that what it found can still be replayed.
SPARE_SECONDS = 3

LIMITS = {
    "states": "the search outgrew its table of states",
    "steps": "a schedule grew past the longest that is followed",
    "asserts": "too many different assertions fail",
    "races": "there are too many different data races",
    "memory": "out of memory",
    "others": "it found only violations of other properties",
    "time": "out of time",
    "diverged": "the schedule does not fit this code",
    "widths": "memory that backends race on is accessed in pieces of different sizes",
    "locations": "the backends use too many different atomic words",
    "facts": "the backends share too many different plain fields",
}
SPIN_BOUNDS = {
    "spins": "a wait counts its spins, so only its first 2 laps and one long spin were searched",
    "long-spins": "with three backends or more, a long spin was tried only up to 3 preemptions",
}
BOUNDS = {
    **SPIN_BOUNDS,
    "history": "no read was more than 8 writes stale",
    "busy-wait": "a loop that waits with no spin delay was run on in one order",
    "symmetry": "backends with the same program started in the order of their numbers",
}


def settings(job: Job) -> list[str]:
    assert job.sources
    declared = [f"declared={name}" for name in job.sources.racy]
    return [*declared, *(f"own-step={name}" for name in job.sources.own_steps)]


def run(job: Job) -> Outcome:
    program = build(job)
    searching = job.schedule is None and not program.directed
    report = _search(job, program) if searching else _replay(job, program, job.schedule)
    violations: list[Violation] = []
    for it in report.violations:
        if it.property == "Unsupported":
            where = f" at {it.where}" * bool(it.where)
            raise ToolError(f"the stepper cannot check this code: {it.message}{where}")
        if not searching:
            violations.append(replace(it, steps=Schedule(())))
        else:
            violations.append(_confirmed(job, program, it))
    if report.ending == "violation":
        return replace(Outcome.stopped_by(*violations), explored=report.measures)
    if report.ending in LIMITS:
        return Outcome(Verdict.UNKNOWN, tuple(violations), detail=LIMITS[report.ending])
    if report.ending != "complete":
        raise ToolError(f"the stepper ended with {report.ending!r}")
    if not searching:
        explored = {"steps": report.steps, **report.measures}
        return Outcome(Verdict.HOLDS, tuple(violations), Strength.SAMPLED, explored=explored)
    whole = program.preemptions is None and not report.bounds
    return Outcome(
        Verdict.HOLDS,
        tuple(violations),
        Strength.EXHAUSTIVE if whole else Strength.BOUNDED,
        "; ".join(BOUNDS[name] for name in report.bounds),
        {"states": report.states},
    )


def _execute(job: Job, program: Program, command: str, words: Sequence[str]) -> Report:
    memory = ["memory=sc"] * (program.memory == "sc")
    done = job.shell.run(
        ["./stepper", command, *settings(job), *memory, *words], memory=CHECK_MEMORY
    )
    return parse(done, lambda field: c_program.race_violates(field, job.root))


def _search(job: Job, program: Program) -> Report:
    left = job.shell.started + job.shell.seconds - time.monotonic() - SPARE_SECONDS
    words = [f"seconds={min(int(left), 2**30)}"] * (left >= 1)
    words += [f"preemptions={program.preemptions}"] * (program.preemptions is not None)
    # A race or a failed Assert ends no execution, and what follows one need not be searched.
    words += [f"only={job.only}"] * (job.only not in (None, RACE_FREE, "Assert"))
    return _execute(job, program, "search", words)


def _replay(job: Job, program: Program, schedule: Schedule | None) -> Report:
    if schedule is None or schedule.choices is None:
        return _execute(job, program, "direct", [*map(str, schedule.steps if schedule else ())])
    moves = (f"{b}:{choice}" for b, choice in zip(schedule.steps, schedule.choices, strict=True))
    return _execute(job, program, "replay", [*schedule.learned, *moves])


def _confirmed(job: Job, program: Program, found: Violation) -> Violation:
    """A search keeps no events. Running its schedule again gives them, and confirms the fault."""
    again = list(_replay(job, program, found.steps).violations)
    same = [it for it in again if (it.where, it.message) == (found.where, found.message)]
    # An Assert or a race does not end a run, so others may come on the way to this one.
    ends_a_run = found.property != "Assert" and not found.details
    for it in same + again * ends_a_run:
        if it.property == found.property:
            return replace(it, steps=found.steps)
    name = found.property
    raise ToolError(f"the search found a violation of {name} that its schedule does not repeat")

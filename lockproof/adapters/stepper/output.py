"""Reads what the stepper prints. The engine's report.c has the format."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from lockproof.adapters import c_program
from lockproof.core.errors import ToolError
from lockproof.core.results import Violation
from lockproof.core.trace import Change, Schedule, Step, Trace, backend_name, word_text
from lockproof.system.process import Completed

MOST_FRAMES = 8
_CALLERS = ("subject_", "scenario_")  # where a stack leaves the code under test


@dataclass(frozen=True)
class Report:
    violations: tuple[Violation, ...]
    ending: str
    steps: int
    states: int
    measures: Mapping[str, int]
    bounds: tuple[str, ...]


def parse(done: Completed, race_violates: Callable[[str], str] = lambda _: "NoDataRace") -> Report:
    steps: list[Step] = []
    found: list[Violation] = []
    accesses: list[list[str]] = []
    settings: list[str] = []
    bounds, measures, omitted = [], {}, 0
    for line in done.output.splitlines():
        match line.split("\t"):
            case ["restart"]:
                steps, omitted = [], 0
            case ["gap", count]:
                omitted = int(count)
            case ["event", *fields]:
                steps.append(replace(_step(*fields), omitted_before=omitted))
                omitted = 0
            case ["access", *fields]:
                accesses.append(fields)
            case ["violation", *_] if accesses:
                found.append(_race(accesses, steps, race_violates))
                accesses = []
            case ["violation", name, _, _, file, number, *text]:
                where = c_program.location(file, number)
                found.append(Violation(name, " ".join(text), Trace(tuple(steps)), where))
            case ["schedule", *moves]:
                found[-1] = replace(found[-1], steps=_schedule(moves, settings))
            case ["setting", kind, name]:
                settings.append(f"{kind}={name}")
            case ["bound", name]:
                bounds.append(name)
            case ["measure", name, value]:
                measures[name] = int(value)
            case ["end", how, step_count, states] if done.status == 0:
                return Report(tuple(found), how, int(step_count), int(states), measures, (*bounds,))
    raise ToolError(f"the stepper exited with {done.status} and no verdict:\n{done.tail(3)}")


def _schedule(moves: Sequence[str], settings: Sequence[str]) -> Schedule:
    pairs = [move.partition(":") for move in moves]
    choices = tuple(int(choice or 0) for _, _, choice in pairs)
    return Schedule(tuple(int(backend) for backend, _, _ in pairs), choices, tuple(settings))


def _field(name: str) -> str:
    """An atomic's name is a macro's argument, such as ((_Atomic uint32 *)(&lock->state))."""
    if re.fullmatch(r"\**[\w.]+", name):
        return name
    return str(re.findall(r"[A-Za-z_]\w*", re.sub(r"\[[^][]*\]", "", name))[-1])


def _race(
    accesses: Sequence[Sequence[str]], steps: Sequence[Step], violates: Callable[[str], str]
) -> Violation:
    field = min(
        (_field(it[2]) for it in accesses), key=lambda name: ("*" in name, -len(name), name)
    )
    functions = sorted({c_program.function_label(it[3]) for it in accesses})
    details = []
    for backend, how, _, _, file, line, stack in accesses:
        own = [*takewhile(lambda name: not name.startswith(_CALLERS), stack.split())]
        frames = " < ".join(map(c_program.function_label, (own or stack.split())[:MOST_FRAMES]))
        who, where = backend_name(int(backend)), c_program.location(file, line)
        details.append(f"{who} {how} it at {where}" + f", in {frames}" * bool(frames))
    backend, how, _, function, file, line, _ = accesses[-1]
    last = _at(backend, function, file, line, remark=f"{how} {field}, which is a race")
    message = f"nothing orders the accesses to {field} in {' and '.join(functions)}"
    return Violation(violates(field), message, Trace((*steps, last)), details=tuple(details))


def _at(
    backend: str, function: str, file: str, line: str, remark: str, changes: tuple[Change, ...] = ()
) -> Step:
    who = backend_name(int(backend))
    if file.startswith("harness/"):
        return Step(who, "(its caller)", changes, remark)
    label = c_program.function_label(function)
    return Step(who, label, changes, remark, c_program.location(file, line))


def _weakness(field: str, value: str, remark: Sequence[str]) -> str:
    if remark[0] == "hoisted":
        return f"keeps {field} = {value} from its last lap, as a compiler may"
    kind, writer, file, line, cure = remark
    missed = f"{backend_name(int(writer))}'s write at {c_program.location(file, line)}"
    if kind == "stale":
        return f"STALE: reads {field} = {value} and misses {missed}; {cure} would stop that"
    return f"LATE: its write to {field} is overwritten by {missed}; {cure} would stop that"


def _step(*fields: str) -> Step:
    backend, function, file, line, operation, name, before, after, target, *weak = fields
    if not name:
        remark = operation if target == "-1" else f"{operation} {backend_name(int(target))}"
        return _at(backend, function, file, line, remark)
    change = Change(_field(name), word_text(int(before)), word_text(int(after)))
    remark = _weakness(change.name, change.before, weak) if weak else ""
    return _at(backend, function, file, line, remark, (change,) * (before != after))

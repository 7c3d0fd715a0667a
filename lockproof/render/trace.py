"""A counterexample as a table: a column per backend, and beside it only what changed."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from lockproof.core.trace import Step, Trace

# A trace with more rows than this gets one row per turn of a backend, not per function.
MOST_ROWS = 32
# With more backends than this, each row names its backend instead.
MOST_COLUMNS = 8
CHANGES_WIDTH = 44
LONGEST_WHOLE = 64
MARK = "*"  # ends the place of a step that is on a patch's own line


@dataclass(frozen=True)
class _Row:
    backend: str
    functions: list[str]
    effects: list[str]
    heading: str


def _effects(steps: Sequence[Step]) -> list[str]:
    """The net changes, so that a flag which was set and cleared again is not mentioned."""
    net: dict[str, tuple[str, str]] = {}
    for change in (change for step in steps for change in step.changes):
        net[change.name] = (net.get(change.name, (change.before,))[0], change.after)
    changes = [f"{name} {old} -> {new}" for name, (old, new) in net.items() if old != new]
    return changes + list(dict.fromkeys(step.remark for step in steps if step.remark))


def _apart(group: Sequence[Step], step: Step) -> bool:
    """What a patch's own line does is not netted against what another line does."""
    places = {it.where for it in (*group, step) if it.changes or it.remark}
    return len(places) > 1 and any(where.endswith(MARK) for where in places)


def _rows(trace: Trace, by_function: bool) -> list[_Row]:
    groups: list[tuple[str, list[Step]]] = []
    for index, step in enumerate(trace.steps):
        if step.access and not (step.changes or step.remark):
            continue
        heading = f"... {step.omitted_before:,} operations left out" if step.omitted_before else ""
        if index == trace.loop_start:
            heading = "... from here on, for ever:"
        last = groups[-1][1][-1] if groups else None
        joins = last and last.backend == step.backend and not heading
        joins = joins and last and not (by_function and _apart(groups[-1][1], step))
        if last and joins and (last.function == step.function or not by_function):
            groups[-1][1].append(step)
        else:
            groups.append((heading, [step]))

    rows = []
    for (heading, steps), following in zip_longest(groups, groups[1:]):
        telling = [step for step in steps if step.changes or step.remark] or steps[-1:]
        functions = list(dict.fromkeys(step.function for step in telling))
        if re.search(r"\.[ch]:", telling[-1].where):
            functions[functions.index(telling[-1].function)] += f" {telling[-1].where}"
        effects = _effects(steps)
        last = steps[-1]
        if last.paused_at and not (following and following[1][0].backend == last.backend):
            effects.append(f"stops at {last.paused_at}")
        rows.append(_Row(last.backend, functions, effects, heading))
    return rows


def _states(trace: Trace) -> list[str]:
    """The first state whole, and then what each step changed."""
    rows = [("start", [f"{name} = {value}" for name, value in trace.start])]
    for step in trace.steps:
        changes = [f"{it.name}: {it.before} -> {it.after}" for it in step.changes]
        rows.append((f"{step.function} {step.where}", changes or ["nothing"]))
    left = max(len(action) for action, _ in rows) + 2
    lines = ["state  " + "action".ljust(left) + "what changed"]
    for number, (action, changes) in enumerate(rows, 1):
        if number - 2 == trace.loop_start:
            lines.append("... from here on, for ever:")
        starts = [f"{number:>5}  {action}"]
        lines += [a.ljust(left + 7) + b for a, b in zip_longest(starts, changes, fillvalue="")]
    return lines


def table(trace: Trace, width: int, detailed: bool = False) -> list[str]:
    if trace.plain:
        return _states(trace)
    rows = _rows(trace, by_function=True)
    if len(rows) > MOST_ROWS * (3 if detailed else 1):
        rows = _rows(trace, by_function=False)
    if not rows:
        return []
    backends = sorted({row.backend for row in rows}, key=lambda name: (len(name), name))
    longest = max(len(function) for row in rows for function in row.functions)
    named = len(backends) > MOST_COLUMNS
    # Where the page is narrow, the columns overlap: a row only ever uses one of them.
    room = (width - CHANGES_WIDTH - longest) // max(1, len(backends) - 1)
    lane = max(max(map(len, backends)) + 2, min(longest + 2, room))
    columns = ["who", "function"] if named else backends
    left = lane * (len(columns) - 1) + longest + 2

    lines = ["".join(name.ljust(lane) for name in columns).rstrip().ljust(left) + "what changed"]
    for row in rows:
        if row.heading:
            lines.append(row.heading)
        start = lane if named else lane * backends.index(row.backend)
        rails = row.backend.ljust(lane) if named else "|".ljust(lane) * len(backends)
        # No effect is split across lines, unless it is a whole sentence.
        joined = ", ".join(
            it if len(it) > LONGEST_WHOLE else it.replace(" ", "\0") for it in row.effects
        )
        effects = textwrap.wrap(
            joined, max(24, width - left), break_long_words=False, break_on_hyphens=False
        )
        for function, effect in zip_longest(row.functions, effects, fillvalue=""):
            cell = f"{function} " if function else ""
            lanes = (rails[:start] + cell + rails[start + len(cell) :]).rstrip()
            lines.append((lanes.ljust(left) + effect.replace("\0", " ")).rstrip())
    return lines

"""A counterexample as swimlanes. report.js steps through it, and works out each step's state."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from lockproof.core.model import Files
from lockproof.core.trace import Step, Trace
from lockproof.render import words
from lockproof.render.trace import MARK, MOST_COLUMNS

# A trace with more steps than this shows only its two ends, until it is opened or stepped into.
FOLD_ABOVE, KEPT = 40, 12


@dataclass(frozen=True)
class Row:
    step: Step
    lane: str
    title: str
    kinds: Sequence[str]
    effects: Sequence[str]
    data: str  # JSON, for the script


@dataclass(frozen=True)
class Swimlanes:
    lanes: Sequence[str]
    rows: Sequence[Row]
    hidden: range
    loop_start: int | None
    start: Mapping[str, str]


def _source_line(where: str, files: Files) -> str:
    name, _, number = where.removesuffix(MARK).partition(":")
    paths = sorted((it for it in files if PurePosixPath(it).name == name), key=len)
    lines = files[paths[-1]].split("\n") if paths and number.isdecimal() else []
    return "".join(lines[int(number) - 1 : int(number)]).strip() if lines else ""


def _effects(trace: Trace, step: Step, layout: words.Layout) -> Iterator[str]:
    for it in step.changes:
        yield f"{it.name}: {it.before} → {layout.decode(it.name, it.after)}"
    if step.access and not step.access.writes:
        saw = step.access.saw
        origin = "the start" if saw is None else f"{trace.steps[saw].backend} in step {saw + 1}"
        yield f"reads {step.access.name} = {step.access.value}, from {origin}"
    elif step.access and not step.changes:
        yield f"writes {step.access.name} = {step.access.value}"
    yield from [step.remark] if step.remark else []


def _data(trace: Trace, step: Step, layout: words.Layout, files: Files) -> str:
    # A spec's trace gives its shared state at the start. Whatever else changes is a backend's own.
    shared = dict(trace.start)
    sets = {
        it.name if it.name in shared or not shared else f"{step.backend}.{it.name}": layout.decode(
            it.name, it.after
        )
        for it in step.changes
        # The stepper names a field and not its owner, so only the lock word is known for one thing.
        if shared or step.access or it.name.startswith("state")
    }
    if step.remark in ("sleeps", "waits", "takes a post"):
        sets[step.backend] = "running" if step.remark == "takes a post" else step.remark
    saw = step.access.saw if step.access else None
    return json.dumps({"sets": sets, "saw": saw, "source": _source_line(step.where, files)})


def swimlanes(trace: Trace, files: Files) -> Swimlanes:
    layout, count = words.layout(files), len(trace.steps)
    backends = sorted({step.backend for step in trace.steps}, key=lambda name: (len(name), name))
    lanes = backends if len(backends) <= MOST_COLUMNS else ["backend"]
    hidden = range(KEPT, count - KEPT) if count > FOLD_ABOVE else range(0)

    def row(index: int, step: Step) -> Row:
        looping = trace.loop_start is not None and index >= trace.loop_start
        kinds = {"folded": index in hidden, "loop": looping, "patched": step.where.endswith(MARK)}
        own_lane = step.backend in lanes
        return Row(
            step,
            step.backend if own_lane else lanes[0],
            step.function if own_lane else f"{step.backend} {step.function}",
            [kind for kind, on in kinds.items() if on],
            list(_effects(trace, step, layout)),
            _data(trace, step, layout, files),
        )

    rows = [row(index, step) for index, step in enumerate(trace.steps)]
    return Swimlanes(lanes, rows, hidden, trace.loop_start, dict(trace.start))

"""A benchmark's points, as a table and as a plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from lockproof.bench.measure import READ_PERCENTS, Point
from lockproof.render import text
from lockproof.render.templating import render

MEASURES = {
    "nanoseconds": "ns per acquire and release",
    "atomic_operations": "atomic updates per pair",
    "longest_writer_wait_us": "writer's longest wait, µs",
}
_WIDTH, _HEIGHT = 190, 130


@dataclass(frozen=True)
class Panel:
    title: str
    rules: Sequence[tuple[int, str]]
    ticks: Sequence[tuple[int, int]]
    lines: Sequence[Sequence[tuple[int, int]]]  # one for each lock


def caveat(cores: int) -> str:
    few = " So few cannot reproduce the threads' results, which need dozens." * (cores < 16)
    return f"This machine has {cores} cores.{few}"


def table(points: Sequence[Point], cores: int) -> list[str]:
    rows = [("lock", "backends", "reads", *MEASURES.values())]
    for it in points:
        values = (getattr(it, name) for name in MEASURES)
        cells = [it.failure or ("-" if value is None else f"{value:,.1f}") for value in values]
        rows.append((it.lock, str(it.backends), f"{it.read_percent}%", *cells))
    return [*text.columns(rows), "", caveat(cores)]


def _panel(points: Sequence[Point], locks: Sequence[str], measure: str, percent: int) -> Panel:
    """A row of panels shares one logarithmic scale."""
    counts = sorted({it.backends for it in points})
    values = [math.log10(value) for it in points if (value := getattr(it, measure))] or [0.0]
    low, high = math.floor(min(values)), math.floor(max(values)) + 1

    def x(backends: int) -> int:
        return round(_WIDTH * (counts.index(backends) + 0.5) / len(counts))

    def y(power: float) -> int:
        return round(_HEIGHT * (high - power) / (high - low))

    def line(lock: str) -> list[tuple[int, int]]:
        own = [it for it in points if (it.lock, it.read_percent) == (lock, percent)]
        return [(x(it.backends), y(math.log10(v))) for it in own if (v := getattr(it, measure))]

    return Panel(
        f"{MEASURES[measure]}, {percent}% reads",
        [(y(power), f"{10.0**power:,g}") for power in range(low, high + 1)],
        [(x(count), count) for count in counts],
        list(map(line, locks)),
    )


def plot(points: Sequence[Point], cores: int) -> str:
    locks = list(dict.fromkeys(it.lock for it in points))
    rows = [[_panel(points, locks, name, it) for it in READ_PERCENTS] for name in MEASURES]
    sizes = {"width": _WIDTH, "height": _HEIGHT}
    return render("plot.svg", rows=rows, locks=locks, caveat=caveat(cores), **sizes)

"""A benchmark's points, as a table and as a plot."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from lockproof.bench.measure import READ_PERCENTS, Point
from lockproof.render import text

MEASURES = {
    "nanoseconds": "ns per acquire and release",
    "atomic_operations": "atomic updates per pair",
    "longest_writer_wait_us": "writer's longest wait, µs",
}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_WIDTH, _HEIGHT, _GAP, _TOP = 190, 130, 60, 60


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


def _label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _stroke(number: int) -> str:
    dashes = ("none", "6 3", "2 2")[number // len(_COLOURS) % 3]
    colour = _COLOURS[number % len(_COLOURS)]
    return f'stroke="{colour}" stroke-dasharray="{dashes}" stroke-width="2" fill="none"'


def _panel(points: Sequence[Point], measure: str, percent: int) -> Iterator[str]:
    """A row of panels shares one logarithmic scale."""
    counts, locks = sorted({it.backends for it in points}), list({it.lock: 0 for it in points})
    values = [math.log10(value) for it in points if (value := getattr(it, measure))] or [0.0]
    low, high = math.floor(min(values)), math.floor(max(values)) + 1

    def x(backends: int) -> float:
        return _WIDTH * (counts.index(backends) + 0.5) / len(counts)

    def y(power: float) -> float:
        return _HEIGHT * (high - power) / (high - low)

    for power in range(low, high + 1):
        yield f'<path d="M0 {y(power):.0f}h{_WIDTH}" stroke="#ddd"/>'
        yield _label(-4, y(power) + 4, f"{10.0**power:,g}", "end")
    yield from (_label(x(count), _HEIGHT + 14, str(count)) for count in counts)
    for number, lock in enumerate(locks):
        own = [it for it in points if (it.lock, it.read_percent) == (lock, percent)]
        spots = [(x(it.backends), y(math.log10(v))) for it in own if (v := getattr(it, measure))]
        line = " ".join(f"{across:.0f},{down:.0f}" for across, down in spots)
        yield f'<g {_stroke(number)}><polyline points="{line}"/>'
        yield from (f'<circle cx="{across:.0f}" cy="{down:.0f}" r="2"/>' for across, down in spots)
        yield "</g>"


def plot(points: Sequence[Point], cores: int) -> str:
    locks = list({it.lock: 0 for it in points})
    across, down = _WIDTH + _GAP, _HEIGHT + _GAP
    parts = [_label(_GAP, 20, f"By number of backends. {caveat(cores)}", "start")]
    for row, (measure, title) in enumerate(MEASURES.items()):
        for column, percent in enumerate(READ_PERCENTS):
            parts.append(f'<g transform="translate({_GAP + column * across} {_TOP + row * down})">')
            parts.append(_label(_WIDTH / 2, -10, f"{title}, {percent}% reads"))
            parts += [*_panel(points, measure, percent), "</g>"]
    legend = _GAP // 2 + len(READ_PERCENTS) * across
    for number, lock in enumerate(locks):
        parts.append(f'<path d="M{legend} {_TOP + 20 * number}h24" {_stroke(number)}/>')
        parts.append(_label(legend + 30, _TOP + 20 * number + 4, lock, "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="11"'
        f' viewBox="0 0 {legend + 190} {_TOP + len(MEASURES) * down - 30}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )

"""A counterexample as swimlanes. report.js steps through it, and works out each step's state."""

import json
from collections.abc import Iterator
from html import escape
from pathlib import PurePosixPath

from lockproof.core.model import Files
from lockproof.core.trace import Step, Trace
from lockproof.render import words
from lockproof.render.trace import MARK, MOST_COLUMNS

# A trace with more steps than this shows only its two ends, until it is opened or stepped into.
FOLD_ABOVE, KEPT = 40, 12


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


def swimlanes(trace: Trace, files: Files) -> str:
    if not trace.steps:
        return ""
    layout = words.layout(files)
    backends = sorted({step.backend for step in trace.steps}, key=lambda name: (len(name), name))
    lanes = backends if len(backends) <= MOST_COLUMNS else ["backend"]
    count, wide = len(trace.steps), f'colspan="{len(lanes) + 2}"'
    hidden = range(KEPT, count - KEPT) if count > FOLD_ABOVE else range(0)
    rows = []
    for index, step in enumerate(trace.steps):
        if hidden and index == hidden.start:
            button = f'<button type="button">Show {len(hidden)} more steps</button>'
            rows.append(f'<tr class="fold"><td {wide}>{button}</td></tr>')
        if step.omitted_before:
            rows.append(f'<tr class="note"><td {wide}>{step.omitted_before:,} left out</td></tr>')
        if index == trace.loop_start:
            rows.append(f'<tr class="note loop"><td {wide}>From here on, for ever</td></tr>')
        looping = trace.loop_start is not None and index >= trace.loop_start
        kinds = {"folded": index in hidden, "loop": looping, "patched": step.where.endswith(MARK)}
        who = "" if step.backend in lanes else f"{step.backend} "
        box = f"<b>{escape(who + step.function)}</b> <small>{escape(step.where)}</small>"
        cells = (
            f'<td class="lane"><div>{box}</div></td>' if who or lane == step.backend
            else '<td class="lane"></td>'
            for lane in lanes
        )  # fmt: skip
        effects = "<br>".join(map(escape, _effects(trace, step, layout)))
        rows.append(
            f'<tr class="step {" ".join(kind for kind, on in kinds.items() if on)}"'
            f' data-step="{escape(_data(trace, step, layout, files))}"><td>{index + 1}</td>'
            f"{''.join(cells)}<td>{effects}</td></tr>"
        )
    loop = "" if trace.loop_start is None else f' data-loop="{trace.loop_start}"'
    return (
        f'<div class="trace" tabindex="0" role="group" aria-label="Counterexample"{loop}'
        f' data-start="{escape(json.dumps(dict(trace.start)))}">'
        '<div class="lanes"><table><thead><tr>'
        f"<th>#</th>{''.join(f'<th>{escape(lane)}</th>' for lane in lanes)}<th>What happens</th>"
        f"</tr></thead><tbody>{''.join(rows)}</tbody></table></div>"
        '<aside aria-live="polite"><p class="hint">Click here, then ↑ ↓ Home End.</p>'
        '<h4></h4><pre class="source"></pre><dl></dl></aside></div>'
    )

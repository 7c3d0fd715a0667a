"""Turns a series of TLC states into a trace.

A spec keeps each backend's private state in `local[b]`, with `pc` naming its next step as
"function" or "function: operation", and `call` and `mode` naming the public call under way.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from lockproof.core.model import matches
from lockproof.core.trace import Change, Step, Trace
from lockproof.source.tla_values import Value, show

State = Mapping[str, Value]


def has_backends(printed: str) -> bool:
    """Whether a state, as TLC prints it, is of such a spec."""
    local = re.search(r"(?ms)^(?:/\\ )?local = (\(.*?)(?=^/\\ |\Z)", printed)
    return bool(local and re.search(r'\bpc \|-> "', local[1]))


def build(
    states: Sequence[State],
    shown: Sequence[str],
    back_to: int | None,
    line_of: Callable[[str], str] = lambda pc: "",
) -> Trace:
    """`shown` has globs such as `word.*`. A lasso returns to the state at index `back_to`."""
    if back_to is not None:
        states = [*states, states[back_to]]
    start = tuple(
        (name.removeprefix("word."), value)
        for name, value in leaves("", dict(states[0]) if states else {})
        if matches(name, shown or ["*"]) and not name.startswith("local.")
    )
    steps = (_step(old, new, shown, line_of) for old, new in pairwise(states))
    return Trace(tuple(steps), back_to, start)


def leaves(prefix: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(f"{prefix}.{key}" if prefix else key, item)
    else:
        yield prefix, show(value)


def _step(old: State, new: State, shown: Sequence[str], line_of: Callable[[str], str]) -> Step:
    before, after = dict(leaves("", dict(old))), dict(leaves("", dict(new)))
    changed = [name for name in after if after[name] != before.get(name)]
    backend = next((name.split(".")[1] for name in changed if name.startswith("local.")), None)
    own = f"local.{backend}."
    if backend and shown:
        changed_and_shown = [n for glob in shown for n in sorted(changed) if matches(n, [glob])]
    else:
        changed_and_shown = sorted(changed)
    changes = tuple(
        Change(name.removeprefix(own).removeprefix("word."), before.get(name, ""), after[name])
        for name in changed_and_shown
    )

    function = before.get(own + "pc", "").partition(":")[0]
    if own + "call" in changed and after[own + "call"] != "none":
        mode = after.get(own + "mode", "none")
        function = after[own + "call"] + ("" if mode == "none" else f"({mode})")
    in_call = after.get(own + "call", "none") != "none"
    paused_at = after[own + "pc"].partition(":")[0] if in_call else ""
    calls = after.get(own + "call", "none") not in ("none", before.get(own + "call"))
    where = line_of(before[own + "pc"]) if own + "pc" in before and not calls else ""
    return Step(backend or "others", function, changes, where=where, paused_at=paused_at)

"""Turns the states of a spec with no `local[b]` into a trace, in TLA+'s own notation."""

import re
from collections.abc import Iterator, Sequence

from lockproof.core.trace import Change, Step, Trace
from lockproof.source import tla_values

LANE = "action"  # in place of a backend's name
_ACTION = re.compile(r"<(.*?) ?line (\d+), col .* of module (\w+)>")


def build(states: Sequence[str], headings: Sequence[str], back_to: int | None) -> Trace:
    """A heading names the step after each state. A lasso returns to the one at `back_to`."""
    if back_to is not None:
        states = [*states, states[back_to]]
    parsed = list(map(tla_values.variables_in, states))
    histories = [
        history
        for name in sorted(parsed[0] if parsed else ())
        for history in _histories(name, [state[name] for state in parsed])
    ]
    steps = []
    for at, heading in enumerate(headings[: len(states) - 1]):
        changes = (Change(name, *it[at : at + 2]) for name, it in histories if it[at] != it[at + 1])
        found = _ACTION.search(heading)
        action, where = (found[1], f"{found[3]}.tla:{found[2]}") if found else ("", "")
        steps.append(Step(LANE, action or "Action", tuple(changes), where=where))
    return Trace(tuple(steps), back_to, tuple((name, it[0]) for name, it in histories), plain=True)


def _histories(name: str, values: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A value that changes is shown by its parts, if it has the same parts in every state."""
    parts = list(map(tla_values.parts_of, values)) if len(set(values)) > 1 else [{}]
    if parts[0] and all(it.keys() == parts[0].keys() for it in parts):
        for key in parts[0]:
            yield from _histories(name + key, [it[key] for it in parts])
    else:
        yield name, values

"""Finds the first step at which the C left a tour, and puts that into words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lockproof.adapters import c_program
from lockproof.adapters.mirror.graph import Move
from lockproof.adapters.mirror.tour import Tour
from lockproof.core.model import MIRRORS
from lockproof.core.results import Violation
from lockproof.core.trace import Change, Step, Trace, backend_name


class Seen(NamedTuple):
    """A step of either side."""

    backend: str
    function: str
    where: str
    label: str


@dataclass(frozen=True)
class Followed:
    """What the C did with a tour."""

    view: str  # at the start
    took: dict[int, Seen]  # by the node that it led to
    extra: dict[int, Seen]  # by the node that it left


def read(lines: Iterable[str], tour: Tour) -> Followed:
    view = ""
    found: dict[str, dict[int, Seen]] = {"took": {}, "extra": {}}
    for line in lines:
        kind, _, rest = line.partition("\t")
        if kind == "start":
            view = rest
        else:
            node, backend, function, file, number, *label = rest.split("\t", 5)
            found[kind][int(node)] = Seen(
                backend_name(int(backend)),
                c_program.function_label(function) or "(its caller)",
                c_program.location(file, number),
                label[0] if label else tour.nodes[int(node)].move.label,
            )
    return Followed(view, found["took"], found["extra"])


def _changes(before: str, after: str) -> tuple[Change, ...]:
    old, new = (dict(i.split("=", 1) for i in view.split("\t")) for view in (before, after))
    return tuple(
        Change(name.removeprefix("word."), old.get(name, "absent"), new.get(name, "absent"))
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    )


def _step(seen: Seen, view: str) -> Step:
    event, _, after = seen.label.partition("\t")
    remark = "" if event == seen.backend else event.removeprefix(f"{seen.backend} ")
    return Step(seen.backend, seen.function, _changes(view, after), remark, seen.where)


def _listed(changes: Iterable[Change]) -> list[str]:
    return [f"{change.name} {change.before} -> {change.after}" for change in changes]


def _told(seen: Seen | None, view: str) -> str:
    if seen is None:
        return "that backend has no step that shows"
    step = _step(seen, view)
    place = f" at {step.function} ({step.where})" if step.where else ""
    return f"{step.backend}{place}: " + ", ".join(
        filter(None, [step.remark, *_listed(step.changes)])
    )


def run_to(node: int, tour: Tour, c: Followed) -> Trace:
    steps = []
    view = c.view
    for number in tour.path_to(node):
        steps.append(_step(c.took[number], view))
        view = c.took[number].label.partition("\t")[2]
    return Trace(tuple(steps))


def first_difference(
    view: str, tour: Tour, c: Followed, in_spec: Callable[[Move], Seen]
) -> Violation | None:
    if view != c.view:
        changes = ", ".join(_listed(_changes(view, c.view)))
        return Violation(MIRRORS, f"they start apart. From spec to C: {changes}", Trace(()))
    missed = {node.parent for number, node in tour.nodes.items() if number not in c.took}
    if not missed and not c.extra:
        return None
    here = min(missed | c.extra.keys(), key=lambda number: (len(tour.path_to(number)), number))
    steps = run_to(here, tour, c).steps
    view = c.took[here].label.partition("\t")[2] if here else view

    # On each side, a step that the other lacks comes first.
    children = sorted(
        (n for n in tour.nodes if tour.nodes[n].parent == here), key=c.took.__contains__
    )
    spec_steps = [in_spec(tour.nodes[number].move) for number in children]
    c_steps = [seen for seen in (c.extra.get(here), *map(c.took.get, children)) if seen]
    sides = [("C", c_steps), ("spec", spec_steps)]
    (one, [odd, *_]), (other, others) = sides if here in c.extra else reversed(sides)
    instead = next((seen for seen in others if seen.backend == odd.backend), None)
    message = (
        f"step {len(steps) + 1} differs. Only in the {one}, {_told(odd, view)}. "
        f"In the {other}, {_told(instead, view)}."
    )
    return Violation(MIRRORS, message, Trace(steps))

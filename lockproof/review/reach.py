"""Runs checks again on marked code, to learn what they reach."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lockproof.core.model import Check
from lockproof.core.results import Outcome
from lockproof.review import marks
from lockproof.review.blame import passed
from lockproof.review.marks import Point
from lockproof.review.needs import Need, Under
from lockproof.review.side import Side
from lockproof.review.subject import NO_ASSERTS, is_weak, program_of, shrinks
from lockproof.run.pool import Pool, Task
from lockproof.suite.targets import Target

Hints = Mapping[str, Sequence[str]]  # by a target's function, the checks that last covered it


def _kinds(target: Target, check: Check) -> set[Under]:
    found = {
        Under.ANY: True,
        Under.WEAK_MEMORY: is_weak(check),
        Under.REAL_SIZES: not shrinks(target, check),
        Under.NO_ASSERTS: program_of(check).variant == NO_ASSERTS,
    }
    return {kind for kind, counts in found.items() if counts}


def _cost(check: Check) -> tuple[bool, int]:
    """GenMC comes last, as its twins reach what it does."""
    return check.tool == "genmc", check.seconds


@dataclass
class Reach:
    first_by: dict[tuple[Point, Under], Check] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)  # marked runs that did not pass

    def meets(self, need: Need, under: Under | None = None) -> bool:
        return (need.point, under or need.under) in self.first_by


def measure(
    side: Side,
    needs: Collection[Need],
    checks: Sequence[Check],
    hints: Hints,
    pool: Pool,
    must_pass: bool = True,
) -> Reach:
    """Likely and cheap checks go first, and one that could meet no further need is left out.

    What weak memory did not reach is then tried under the other checks, to tell the two apart.
    """
    all_marks = sorted({need.point.mark for need in needs})
    texts, reach = marks.marked(side.compiled, all_marks), Reach()
    owner = {check.id: it for check in checks for it in side.subjects if it.owns(check.id)}
    places = {f"{it.name}/{need.site.function}" for need in needs for it in side.subjects}
    likely = {name for place in places for name in hints.get(place, ())}

    def task(check: Check) -> Task:
        return replace(
            side.task(check, texts, True), name=f"{check.id}, for the lines that it runs"
        )

    def then(task: Task, outcome: Outcome) -> Iterator[Task]:
        if must_pass and not passed(outcome):
            reach.troubles.append(f"{task.name}: {outcome.others}: {outcome.detail}")
            return iter(())
        for number in outcome.reached:
            point = Point(all_marks[number // 2], bool(number % 2))
            for kind in _kinds(owner[task.check.id], task.check):
                reach.first_by.setdefault((point, kind), task.check)
        return iter(())

    def useless(task: Task) -> bool:
        target = owner[task.check.id]
        kinds, files = _kinds(target, task.check), side.subjects[target].compiled
        own = (need for need in needs if need.point.mark.file in files)
        return all(reach.meets(it, it.under if it.under in kinds else Under.ANY) for it in own)

    wants_weak = any(need.under is Under.WEAK_MEMORY for need in needs)
    ordered = sorted(
        (check for check in checks if check.id in owner),
        key=lambda it: (is_weak(it) != wants_weak, it.id not in likely, _cost(it)),
    )
    pool.run(map(task, ordered if needs else []), then, useless)
    return reach

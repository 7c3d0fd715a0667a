"""Tells the faults that a patch brings from those that the tree had, check by check."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from lockproof.core.model import RACE_FREE, Files, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.source import c_syntax
from lockproof.suite.vocabulary import vocabulary

_PLACE = re.compile(r"([\w.-]+\.[ch]):(\d+)")


class Blame(StrEnum):
    PATCH = "patch"  # the same check ran on the old code, and did not find this violation
    UNSURE = "unsure"  # it gave no verdict on the old code
    TREE = "tree"
    KNOWN = "known"  # a race that the tree had. Its stale values are searched, so it hides nothing.


@dataclass(frozen=True)
class Fault:
    check: str
    violation: Violation
    blame: Blame

    @property
    def is_new(self) -> bool:
        return self.blame in (Blame.PATCH, Blame.UNSURE)


def passed(outcome: Outcome) -> bool:
    """Whether a check got to its end with no fault. Its races are judged apart."""
    only_races = all(it.property == RACE_FREE for it in outcome.violations)
    return outcome.others is Verdict.HOLDS and only_races


def _identity(violation: Violation, files: Files) -> tuple[str, str]:
    """Each line becomes its function, which stays the same when lines move."""

    def function(place: re.Match[str]) -> str:
        text = next((t for name, t in files.items() if name.endswith(f"/{place[1]}")), None)
        name = text and c_syntax.function_at(text, int(place[2]), vocabulary().attributes)
        return name or place[0]

    return violation.property, _PLACE.sub(function, f"{violation.message} {violation.where}")


def faults(
    after: Mapping[str, Outcome], new: Files, before: Mapping[str, Outcome] | None, old: Files
) -> Iterator[Fault]:
    """With no `before` there is no patch, so every fault is the tree's."""
    had = {
        check: {_identity(it, old) for it in outcome.violations}
        for check, outcome in (before or {}).items()
    }
    old_races = {it for own in had.values() for it in own if it[0] == RACE_FREE}
    for check, outcome in sorted(after.items()):
        earlier = (before or {}).get(check, Outcome(Verdict.NOT_RUN))
        stopped = any(it[0] != RACE_FREE for it in had.get(check, ()))
        for violation in outcome.violations:
            identity = _identity(violation, new)
            if identity in old_races:
                yield Fault(check, violation, Blame.KNOWN)
            elif before is None or identity in had.get(check, ()):
                yield Fault(check, violation, Blame.TREE)
            elif stopped or earlier.others is Verdict.HOLDS:
                yield Fault(check, violation, Blame.PATCH)
            else:
                yield Fault(check, violation, Blame.UNSURE)

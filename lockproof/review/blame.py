"""Tells the faults that a patch brings from those that the tree had, check by check."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from lockproof.core.model import Files, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.source import c_syntax
from lockproof.suite.vocabulary import vocabulary

_PLACE = re.compile(r"([\w.-]+\.[ch]):(\d+)")


class Blame(StrEnum):
    PATCH = "patch"  # the same check ran on the old code, and did not find this violation
    UNSURE = "unsure"  # it gave no verdict on the old code
    TREE = "tree"


@dataclass(frozen=True)
class Fault:
    check: str
    violation: Violation
    blame: Blame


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
    for check, outcome in sorted(after.items()):
        earlier = (before or {}).get(check, Outcome(Verdict.NOT_RUN))
        known = {_identity(it, old) for it in earlier.violations}
        for violation in outcome.violations:
            if before is None or _identity(violation, new) in known:
                yield Fault(check, violation, Blame.TREE)
            elif known or earlier.others is Verdict.HOLDS:
                yield Fault(check, violation, Blame.PATCH)
            else:
                yield Fault(check, violation, Blame.UNSURE)

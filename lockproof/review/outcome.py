"""Decides a review's one outcome. The exit code, the last line and every report come from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED
from lockproof.review.blame import Blame
from lockproof.review.findings import Review
from lockproof.review.gaps import Gap

MOST_NAMED = 3


class Kind(StrEnum):
    PASS = "pass"
    INCOMPLETE = "incomplete"
    BROKEN = "broken"  # by the patch
    BROKEN_BEFORE = "broken-before"
    FAILED = "failed"  # the review itself


# Each kind's exit code, and its code under --gate.
_STATUS = {
    Kind.PASS: (EXIT_OK, EXIT_OK),
    Kind.INCOMPLETE: (EXIT_UNDECIDED, EXIT_OK),
    Kind.BROKEN: (EXIT_DIFFERS, EXIT_DIFFERS),
    Kind.BROKEN_BEFORE: (EXIT_DIFFERS, EXIT_OK),
    Kind.FAILED: (EXIT_UNDECIDED, EXIT_UNDECIDED),
}


@dataclass(frozen=True)
class Conclusion:
    kind: Kind
    status: int
    sentence: str


def _few(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more


def _left(gap: Gap) -> str:
    instances = f" ({_few(gap.instances)})" if gap.instances else ""
    return f"Left unchecked: {gap.lack.what}{instances}. That needs {gap.lack.remedy}."


def _faults(review: Review) -> Iterator[str]:
    """A claim is named once, under the worst blame that any of its violations has."""
    patched = review.trees.before is not None
    openings = {
        Blame.PATCH: "The patch breaks",
        Blame.UNSURE: "Refuted, and not decided before the patch:",
        Blame.TREE: "Broken before the patch too, so not its doing:" if patched else "Refuted:",
    }
    claimed = {
        id(it): result.claim.id for result in review.after for it in review.faults_of(result)
    }
    said: set[str] = set()
    for blame, opening in openings.items():
        own = (it for it in review.faults if it.blame is blame)
        if names := {claimed.get(id(it), it.violation.property) for it in own} - said:
            said |= names
            yield f"{opening} {', '.join(sorted(names))}."


def _known_races(review: Review) -> list[str]:
    known = [it.violation for it in review.faults if it.blame is Blame.KNOWN]
    known = [it for it in known if it.details] or known  # GenMC tells the same in other words
    races = sorted({it.message.partition(" accesses to ")[2] for it in known})
    return [f"The tree had these races before, and they are searched: {_few(races)}."] * bool(races)


def _kind_and_words(review: Review, gate: bool) -> tuple[Kind, list[str]]:
    faults, left = list(_faults(review)), list(map(_left, review.gaps))
    if any(it.is_new for it in review.faults):
        return Kind.BROKEN, faults
    if review.failures and (gate or not faults):
        failed = f"The review failed, which is not a pass: no verdict from {_few(review.failures)}."
        return Kind.FAILED, [failed, *faults]
    if faults and review.trees.before:
        hides = "A check that stops at such a fault cannot show another, so this is not a pass."
        return Kind.BROKEN_BEFORE, [*faults, hides]
    if faults:
        return Kind.BROKEN_BEFORE, [*faults, *["No patch was given to blame."] * gate]
    if left:
        return Kind.INCOMPLETE, ["The review is incomplete, which is not a pass.", *left]
    if review.trees.before and not review.changed:
        return Kind.PASS, ["The patch changes no code."]
    ran = ["Every changed line was run, under weak memory too."] * bool(review.changed)
    known = _known_races(review)
    found = f"No {'new ' * bool(known)}violation was found, within the bounds of these checks."
    return Kind.PASS, [found, *ran, *known, *review.caveats]


def decide(review: Review, gate: bool = False) -> Conclusion:
    kind, words = _kind_and_words(review, gate)
    return Conclusion(kind, _STATUS[kind][gate], " ".join(words))

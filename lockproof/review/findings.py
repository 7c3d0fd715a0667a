"""All that a review found, before anything is concluded from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lockproof.core.results import ClaimResult, Outcome
from lockproof.patching.request import Trees
from lockproof.review.blame import Fault
from lockproof.review.changes import Line
from lockproof.review.gaps import Gap
from lockproof.suite.targets import Target


@dataclass(frozen=True)
class Comparison:
    """Whether a file follows its spec."""

    target: Target
    after: Outcome
    before: Outcome | None


@dataclass(frozen=True)
class Review:
    version: str
    trees: Trees
    after: Sequence[ClaimResult] = ()
    before: Mapping[str, ClaimResult] = field(default_factory=dict)
    faults: Sequence[Fault] = ()
    gaps: Sequence[Gap] = ()
    failures: Sequence[str] = ()  # checks that gave no verdict, with or without the patch
    caveats: Sequence[str] = ()  # sentences that go with a pass
    checked: Sequence[Target] = ()
    unaffected: Sequence[Target] = ()
    unchecked_files: Sequence[str] = ()
    hidden_files: Sequence[str] = ()  # those of them that have stand-ins
    changed: Sequence[Line] = ()  # in the files that are compiled
    unrun: Sequence[Line] | None = None  # None if it was not measured
    comparisons: Sequence[Comparison] = ()

    def faults_of(self, result: ClaimResult) -> list[Fault]:
        checks, broken = {it.check.id for it in result.checks}, result.claim.property
        return [it for it in self.faults if it.check in checks and it.violation.property == broken]

"""What checks found, and the verdicts and exit status that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lockproof.core.model import Check, Claim, Strength, Verdict
from lockproof.core.trace import Schedule, Trace

EXIT_OK, EXIT_DIFFERS, EXIT_INPUT, EXIT_UNDECIDED = range(4)


@dataclass(frozen=True)
class Violation:
    property: str
    message: str
    trace: Trace
    where: str = ""
    steps: Schedule | None = None
    schedule: Path | None = None  # where that is saved, for `lockproof replay`
    details: tuple[str, ...] = ()  # of a data race that the stepper found, each of its accesses


@dataclass(frozen=True)
class Outcome:
    """One run of one check.

    `others` is the verdict on every property that has no violation here, and no verdict `apart`.
    It is `holds` only if the tool got to the end of its search.
    """

    others: Verdict
    violations: tuple[Violation, ...] = ()
    strength: Strength | None = None
    detail: str = ""
    explored: Mapping[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    tool_missing: bool = False
    run: Trace | None = None  # of the C, if it retraced a counterexample
    reached: frozenset[int] = frozenset()  # in code that was marked, the marks
    cached: bool = False
    apart: Mapping[str, Verdict] = field(default_factory=dict)  # from searches of their own

    @staticmethod
    def stopped_by(*violations: Violation) -> "Outcome":
        detail = f"stopped at a violation of {violations[-1].property}"
        return Outcome(Verdict.UNKNOWN, violations, detail=detail)

    def violation_of(self, property_name: str) -> Violation | None:
        return next((v for v in self.violations if v.property == property_name), None)

    def verdict_on(self, property_name: str) -> Verdict:
        if self.violation_of(property_name):
            return Verdict.REFUTED
        return self.apart.get(property_name, self.others)

    @property
    def unfinished(self) -> set[str]:
        """The properties whose own searches met a limit or an error."""
        return {name for name, verdict in self.apart.items() if verdict is not Verdict.HOLDS}


NOT_SELECTED = Outcome(Verdict.NOT_RUN, detail="not selected")


@dataclass(frozen=True)
class CheckResult:
    check: Check
    outcome: Outcome
    verdict: Verdict

    @property
    def unaccounted(self) -> bool:
        """Whether the check went on past a failure that no claim is about."""
        failed = {it.property for it in self.outcome.violations} | self.outcome.unfinished
        return bool(self.check.claimed and failed - self.check.claimed)


@dataclass(frozen=True)
class ClaimResult:
    claim: Claim
    checks: tuple[CheckResult, ...]
    verdict: Verdict

    @property
    def differs(self) -> bool:
        verdict = Verdict.HOLDS if self.verdict is Verdict.PARTIAL else self.verdict
        return verdict in (Verdict.HOLDS, Verdict.REFUTED) and verdict != self.claim.expected

    @property
    def missed(self) -> list[CheckResult]:
        """The checks that were asked for, and did not run."""
        unrun = (it for it in self.checks if it.verdict is Verdict.NOT_RUN)
        return [it for it in unrun if it.outcome != NOT_SELECTED]


def judge(claim: Claim, outcomes: Mapping[str, Outcome]) -> ClaimResult:
    results = []
    for check in claim.checks:
        outcome = outcomes.get(check.id, NOT_SELECTED)
        results.append(CheckResult(check, outcome, outcome.verdict_on(claim.property)))
    verdicts = {result.verdict for result in results}
    left_out = any(r.verdict is Verdict.NOT_RUN and r.check.id in claim.refuted_by for r in results)
    order = [Verdict.REFUTED, Verdict.ERROR, Verdict.UNKNOWN]
    order += [Verdict.NOT_RUN] if left_out else [Verdict.HOLDS, Verdict.NOT_RUN]
    found = ClaimResult(claim, tuple(results), next(v for v in order if v in verdicts))
    partial = found.verdict is Verdict.HOLDS and found.missed
    return replace(found, verdict=Verdict.PARTIAL) if partial else found


def exit_status(differs: bool, checks: Sequence[CheckResult], strict: bool) -> int:
    if differs:
        return EXIT_DIFFERS
    undecided = any(check.verdict in (Verdict.UNKNOWN, Verdict.ERROR) for check in checks)
    undecided |= any(check.unaccounted for check in checks)
    nothing_ran = all(check.verdict is Verdict.NOT_RUN for check in checks)
    if undecided or nothing_ran or (strict and any(c.outcome.tool_missing for c in checks)):
        return EXIT_UNDECIDED
    return EXIT_OK


def claims_exit_status(results: Sequence[ClaimResult], strict: bool) -> int:
    checks = [check for result in results for check in result.checks]
    return exit_status(any(result.differs for result in results), checks, strict)

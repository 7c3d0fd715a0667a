"""Results for a program to read. docs/commands.md describes the fields."""

from collections.abc import Sequence
from dataclasses import asdict

from lockproof.core.model import MIRRORS, Verdict
from lockproof.core.results import CheckResult, ClaimResult
from lockproof.mutation.results import Mutant
from lockproof.review.changes import Line
from lockproof.review.findings import Review
from lockproof.review.outcome import Conclusion

FORMAT = 1


def _check(result: CheckResult, property_name: str) -> dict[str, object]:
    outcome = result.outcome
    violation = outcome.violation_of(property_name)
    trace = violation.trace if violation else outcome.run
    return {
        "id": result.check.id,
        "tool": result.check.tool,
        "tier": result.check.tier,
        "verdict": result.verdict,
        "strength": outcome.strength if result.verdict is Verdict.HOLDS else None,
        "bounds": dict(result.check.bounds),
        "seconds": round(outcome.seconds, 2),
        "cached": outcome.cached,
        "explored": dict(outcome.explored),
        "detail": violation.message if violation else outcome.detail,
        "accesses": violation.details if violation else (),
        "trace": asdict(trace) if trace else None,
        "schedule": str(violation.schedule) if violation and violation.schedule else None,
    }


def claims(results: Sequence[ClaimResult]) -> dict[str, object]:
    return {
        "format": FORMAT,
        "claims": [
            {
                "id": result.claim.id,
                "statement": result.claim.statement,
                "source": result.claim.source,
                "property": result.claim.property,
                "expected": result.claim.expected,
                "verdict": result.verdict,
                "checks": [_check(check, result.claim.property) for check in result.checks],
            }
            for result in results
        ],
    }


def review(found: Review, conclusion: Conclusion) -> dict[str, object]:
    def lines(some: Sequence[Line]) -> list[dict[str, object]]:
        return [{"file": it.file, "line": it.number, "removed": it.removed} for it in some]

    return claims(found.after) | {
        "postgresql": found.version,
        "outcome": conclusion.kind,
        "exit_status": conclusion.status,
        "conclusion": conclusion.sentence,
        "notes": found.trees.notes,
        "faults": [
            {"check": it.check, "property": it.violation.property, "blame": it.blame}
            for it in found.faults
        ],
        "gaps": [
            {"what": it.lack.what, "where": it.instances, "needs": it.lack.remedy}
            for it in found.gaps
        ],
        "before": {name: result.verdict for name, result in found.before.items()},
        "unaffected_files": [target.facts.file for target in found.unaffected],
        "unchecked_files": found.unchecked_files,
        "hidden_files": found.hidden_files,
        "changed_lines": lines([it for it in found.changed if not it.replaced]),
        "unrun_lines": None if found.unrun is None else lines(found.unrun),
        "follows_spec": {
            it.target.facts.file: it.after.verdict_on(MIRRORS) for it in found.comparisons
        },
    }


def mutants(results: Sequence[Mutant]) -> dict[str, object]:
    return {
        "format": FORMAT,
        "mutants": [
            {
                "id": mutant.id,
                "property": mutant.property,
                "killed_by": mutant.checks_with(Verdict.REFUTED),
                "missed_by": mutant.checks_with(Verdict.HOLDS),
                "undecided_by": mutant.checks_with(Verdict.UNKNOWN, Verdict.ERROR),
                "harmless_because": mutant.harmless,
            }
            for mutant in results
        ],
    }

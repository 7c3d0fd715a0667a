"""Results for a program to read. docs/commands.md describes the fields."""

from collections.abc import Sequence
from dataclasses import asdict

from lockproof.adapters.mirror.verdict import PROPERTY
from lockproof.core.model import Verdict
from lockproof.core.results import CheckResult, ClaimResult
from lockproof.mutation.results import Mutant
from lockproof.review.changes import Line
from lockproof.review.review import Review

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


def review(found: Review, conclusion: str) -> dict[str, object]:
    def lines(some: Sequence[Line]) -> list[dict[str, object]]:
        return [{"file": it.file, "line": it.number, "removed": it.removed} for it in some]

    return claims(found.after) | {
        "postgresql": found.version,
        "conclusion": conclusion,
        "before": {name: result.verdict for name, result in found.before.items()},
        "unaffected_files": [component.file for component in found.unaffected],
        "unchecked_files": found.unchecked_files,
        "hidden_files": found.hidden_files,
        "changed_lines": lines(found.changed),
        "unrun_lines": lines(found.reach.unrun) if found.reach else None,
        "follows_spec": {
            it.component.file: it.after.verdict_on(PROPERTY) for it in found.comparisons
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

"""Results for a program to read. docs/commands.md describes the fields."""

from collections.abc import Sequence
from dataclasses import asdict

from lockproof.model import Verdict
from lockproof.mutate import Mutant
from lockproof.results import CheckResult, ClaimResult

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


def mutants(results: Sequence[Mutant]) -> dict[str, object]:
    return {
        "format": FORMAT,
        "mutants": [
            {
                "id": mutant.bug.id,
                "property": mutant.bug.property,
                "killed_by": mutant.checks_with(Verdict.REFUTED),
                "missed_by": mutant.checks_with(Verdict.HOLDS),
                "undecided_by": mutant.checks_with(Verdict.UNKNOWN, Verdict.ERROR),
                "harmless_because": None,
            }
            for mutant in results
        ],
    }

"""The results of `mutate`, for a person to read."""

from collections.abc import Sequence

from lockproof.model import Verdict
from lockproof.mutate import Mutant
from lockproof.render import text


def report(mutants: Sequence[Mutant]) -> list[str]:
    rows = [("seeded bug", "property", "result")]
    problems = []
    killed = 0
    for mutant in mutants:
        killers = mutant.checks_with(Verdict.REFUTED)
        killed += bool(killers)
        result = (
            f"killed by {len(killers)} of {len(mutant.checks)} checks" if killers else "not-run"
        )
        for check in mutant.checks:
            if check.verdict not in (Verdict.REFUTED, Verdict.NOT_RUN):
                missed = check.verdict is Verdict.HOLDS
                result = "MISSED" if missed or result == "MISSED" else "UNDECIDED"
                why = "does not catch it" if missed else f"{check.verdict}: {check.outcome.detail}"
                problems.append(f"{mutant.bug.id}: {check.check.id} {why}")
        rows.append((mutant.bug.id, mutant.bug.property, result))
    ran = [(check.check, check.outcome) for mutant in mutants for check in mutant.checks]
    return [
        *text.columns(rows),
        "",
        *problems,
        f"{killed} of {len(mutants)} seeded bugs were killed.",
        *text.missing_tools(ran),
    ]

"""What became of a mutant, and the exit status that follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from lockproof.core import results
from lockproof.core.model import Verdict
from lockproof.core.results import CheckResult, Violation


@dataclass(frozen=True)
class Mutant:
    id: str
    property: str | None  # that a seeded bug must break, or that killed a generated one
    checks: tuple[CheckResult, ...]
    survives: bool = False  # every check that could kill this generated mutant was tried
    harmless: str | None = None  # why it should

    def checks_with(self, *verdicts: Verdict) -> list[str]:
        return [result.check.id for result in self.checks if result.verdict in verdicts]

    def violation(self) -> Violation | None:
        """What its first check found, if that killed it."""
        return self.checks[0].outcome.violation_of(self.property) if self.property else None

    def is_wrong(self) -> bool:
        if self.harmless:
            return bool(self.checks_with(Verdict.REFUTED))
        return self.survives or bool(self.checks_with(Verdict.HOLDS))


def exit_status(mutants: Sequence[Mutant], strict: bool) -> int:
    checks = [check for mutant in mutants for check in mutant.checks]
    return results.exit_status(any(mutant.is_wrong() for mutant in mutants), checks, strict)

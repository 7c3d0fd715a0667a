"""Shows that the checks can fail: each must catch its seeded bugs, by the property's name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lockproof import results
from lockproof.errors import InputError
from lockproof.model import Bug, Suite, Verdict, matches, require_matches
from lockproof.paths import copy_suite
from lockproof.pool import Options, Task, Watcher, run_tasks
from lockproof.results import NOT_SELECTED, CheckResult


@dataclass(frozen=True)
class Mutant:
    bug: Bug
    checks: tuple[CheckResult, ...]

    def checks_with(self, *verdicts: Verdict) -> list[str]:
        return [result.check.id for result in self.checks if result.verdict in verdicts]


def select(suite: Suite, patterns: tuple[str, ...]) -> list[Bug]:
    """A pattern names bugs by their own ids, or by the claims whose checks must catch them."""
    names = {
        bug.id: [
            bug.id,
            *(
                claim.id
                for claim in suite.claims
                if claim.property == bug.property and any(c in claim.checks for c in bug.checks)
            ),
        ]
        for bug in suite.bugs
    }
    require_matches(patterns, [name for own in names.values() for name in own], "seeded bug")
    return [
        bug for bug in suite.bugs if any(matches(name, patterns or ["*"]) for name in names[bug.id])
    ]


def under_cheapest(bug: Bug, options: Options) -> Bug:
    check = min(bug.checks, key=lambda check: (not options.selects(check), check.seconds))
    return replace(bug, checks=(check,))


def plant(bug: Bug, root: Path, copy: Path) -> None:
    copy_suite(root, copy)
    for edit in bug.edits:
        path = (copy / edit.file).resolve()
        if not path.is_relative_to(copy.resolve()) or not path.is_file():
            raise InputError(f"seeded bug {bug.id}: {edit.file} is no file of the suite")
        text = path.read_text()
        if (count := text.count(edit.find)) != 1:
            raise InputError(f"seeded bug {bug.id}: {edit.file} has {edit.find!r} {count} times")
        path.write_text(text.replace(edit.find, edit.replace))


def run(
    root: Path, bugs: Sequence[Bug], options: Options, scratch: Path, watcher: Watcher
) -> list[Mutant]:
    tasks = []
    for bug in bugs:
        copy = scratch / "mutants" / bug.id
        plant(bug, root, copy)
        tasks += [
            Task(f"{bug.id} under {check.id}", check, copy, only=bug.property)
            for check in bug.checks
            if options.selects(check)
        ]
    outcomes = run_tasks(tasks, options, scratch, watcher)
    mutants = []
    for bug in bugs:
        own = [(c, outcomes.get(f"{bug.id} under {c.id}", NOT_SELECTED)) for c in bug.checks]
        checks = tuple(
            CheckResult(c, outcome, outcome.verdict_on(bug.property)) for c, outcome in own
        )
        mutants.append(Mutant(bug, checks))
    return mutants


def exit_status(mutants: Sequence[Mutant], strict: bool) -> int:
    checks = [check for mutant in mutants for check in mutant.checks]
    return results.exit_status(any(c.verdict is Verdict.HOLDS for c in checks), checks, strict)

"""The seeded bugs: each of a bug's checks must catch it, by the property's name."""

from collections.abc import Sequence
from dataclasses import replace

from lockproof.core.errors import InputError
from lockproof.core.model import Bug, Files, Suite, Verdict
from lockproof.core.results import NOT_SELECTED, CheckResult
from lockproof.mutation.results import Mutant
from lockproof.run.pool import Options, Pool, Task, longest_first


def names_of(suite: Suite, bug: Bug) -> list[str]:
    """Its own id, and those of the claims whose checks must catch it."""
    own = (claim for claim in suite.claims if claim.property == bug.property)
    return [bug.id, *(claim.id for claim in own if any(c in claim.checks for c in bug.checks))]


def under_cheapest(bug: Bug, options: Options) -> Bug:
    check = min(bug.checks, key=lambda check: (not options.selects(check), check.seconds))
    return replace(bug, checks=(check,))


def edited(bug: Bug, files: Files) -> dict[str, str]:
    texts: dict[str, str] = {}
    for edit in bug.edits:
        if edit.file not in files:
            raise InputError(f"seeded bug {bug.id}: {edit.file} is no file of the suite")
        text = texts.get(edit.file, files[edit.file])
        if (count := text.count(edit.find)) != 1:
            raise InputError(f"seeded bug {bug.id}: {edit.file} has {edit.find!r} {count} times")
        texts[edit.file] = text.replace(edit.find, edit.replace)
    return texts


def run(files: Files, bugs: Sequence[Bug], pool: Pool) -> list[Mutant]:
    tasks = []
    for bug in bugs:
        planted = {**files, **edited(bug, files)}
        only = None if bug.harmless else bug.property
        checks = filter(pool.options.selects, bug.checks)
        tasks += [Task(f"{bug.id} under {c.id}", c, planted, only=only) for c in checks]
    outcomes = pool.run(longest_first(tasks))
    mutants = []
    for bug in bugs:
        own = [(c, outcomes.get(f"{bug.id} under {c.id}", NOT_SELECTED)) for c in bug.checks]
        found = tuple(CheckResult(c, it, it.verdict_on(bug.property)) for c, it in own)
        passed = bool(bug.harmless) and any(it.verdict is Verdict.HOLDS for it in found)
        mutants.append(Mutant(bug.id, bug.property, found, passed, bug.harmless))
    return mutants

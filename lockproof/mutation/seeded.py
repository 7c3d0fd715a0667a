"""The seeded bugs: each of a bug's checks must catch it, by the property's name."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lockproof.core.errors import InputError
from lockproof.core.model import Bug, Check, Edit, Files, Suite, Verdict
from lockproof.core.results import NOT_SELECTED, CheckResult
from lockproof.mutation.results import Mutant
from lockproof.run.pool import Options, Pool, Task
from lockproof.source import c_syntax
from lockproof.suite.vocabulary import vocabulary

# What makes a task of a check, given the files that differ.
Planter = Callable[[Check, Files], Task]


def planter(files: Files) -> Planter:
    return lambda check, changed: Task(check.id, check, {**files, **changed})


def names_of(suite: Suite, bug: Bug) -> list[str]:
    """Its own id, and those of the claims whose checks must catch it."""
    own = (claim for claim in suite.claims if claim.property == bug.property)
    return [bug.id, *(claim.id for claim in own if any(c in claim.checks for c in bug.checks))]


def under_cheapest(bug: Bug, options: Options) -> Bug:
    check = min(bug.checks, key=lambda check: (not options.selects(check), check.seconds))
    return replace(bug, checks=(check,))


def _scope(edit: Edit, text: str) -> slice:
    if edit.within is None:
        return slice(0, len(text))
    functions = c_syntax.functions(c_syntax.parse(text, vocabulary().attributes))
    spans = (slice(*it.node.byte_range) for it in functions if it.name == edit.within)
    return next(spans, slice(0, 0))


def edited(bug: Bug, files: Files) -> dict[str, str]:
    texts: dict[str, str] = {}
    for edit in bug.edits:
        if edit.file not in files:
            raise InputError(f"seeded bug {bug.id}: {edit.file} is no file of the suite")
        text = texts.get(edit.file, files[edit.file])
        scope = _scope(edit, text)
        if (count := text[scope].count(edit.find)) != 1:
            where = f"{edit.within} in {edit.file}" if edit.within else edit.file
            raise InputError(f"seeded bug {bug.id}: {where} has {edit.find!r} {count} times")
        inside = text[scope].replace(edit.find, edit.replace)
        texts[edit.file] = text[: scope.start] + inside + text[scope.stop :]
    return texts


def run(files: Files, bugs: Sequence[Bug], plant: Planter, pool: Pool) -> list[Mutant]:
    tasks = {}
    for bug in bugs:
        changed, only = edited(bug, files), None if bug.harmless else bug.property
        for check in filter(pool.options.selects, bug.checks):
            name = f"{bug.id} under {check.id}"
            tasks[bug.id, check.id] = replace(plant(check, changed), name=name, only=only)
    outcomes = pool.run_keyed(dict(sorted(tasks.items(), key=lambda it: -it[1].check.seconds)))
    mutants = []
    for bug in bugs:
        own = [(c, outcomes.get((bug.id, c.id), NOT_SELECTED)) for c in bug.checks]
        found = tuple(CheckResult(c, it, it.verdict_on(bug.property)) for c, it in own)
        passed = bool(bug.harmless) and any(it.verdict is Verdict.HOLDS for it in found)
        mutants.append(Mutant(bug.id, bug.property, found, passed, bug.harmless))
    return mutants

"""Tries each generated mutant under one check after another, until a named property kills it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lockproof.core.model import Check, Suite, Verdict
from lockproof.core.results import NOT_SELECTED, CheckResult, Outcome, Violation
from lockproof.mutation.generated import Generated
from lockproof.mutation.operators import ORDERING
from lockproof.mutation.results import Mutant
from lockproof.run.pool import Options, Pool, Task
from lockproof.suite import records, schema

# A mutant can make a search endless. Except under its recorded killer, it gets this long, and this
# many times the check's own cost.
LEAST_SECONDS, SLOWDOWN = 40, 8

# These say only that two models differ.
KILL_NOTHING = ("RefinesCoarse", "CMirrorsSpec")


def _named(suite: Suite) -> set[str]:
    return {"NoDeadlock", *(claim.property for claim in suite.claims)}.difference(KILL_NOTHING)


def _kills(violation: Violation, named: set[str], of_a_tree: bool) -> bool:
    """A crash kills only a mutant of a tree, where a review would report it as a fault."""
    return violation.property in named and (of_a_tree or violation.property != "NoCrash")


def _is_killer(mutant: Generated, check: Check) -> bool:
    return any(it and it.check == check.id for it in (mutant.killer, mutant.reference))


def _candidates(mutant: Generated, options: Options) -> tuple[list[Check], list[Check]]:
    """The checks to try, and those that are left out but would have to be tried too."""
    killer = [check for check in mutant.checks if _is_killer(mutant, check)]
    if killer and not options.selects(killer[0]):
        return [], killer
    in_tier = [check for check in mutant.checks if options.tier.includes(check.tier)]
    return [*filter(options.selects, in_tier)], [c for c in in_tier if not options.selects(c)]


def _hunts(mutant: Generated) -> list[Generated]:
    """A lost ordering is tried under GenMC apart from the other tools, to have both answers."""
    genmc = tuple(check for check in mutant.checks if check.tool == "genmc")
    others = tuple(check for check in mutant.checks if check.tool != "genmc")
    if mutant.change.kind not in ORDERING or not genmc or not others:
        return [mutant]
    return [replace(mutant, checks=others), replace(mutant, checks=genmc)]


def _joined(results: Sequence[Mutant]) -> Mutant:
    kills = [it for it in results if it.property]
    unrun = [it for it in results if not it.survives]
    deciding = kills or unrun or results
    return replace(deciding[0], checks=tuple(check for it in deciding for check in it.checks))


def run(mutants: Sequence[Generated], suite: Suite, pool: Pool) -> list[Mutant]:
    hunts = [_hunts(it) for it in mutants]
    results = iter(_run([it for own in hunts for it in own], suite, pool))
    return [_joined([next(results) for _ in own]) for own in hunts]


def _run(mutants: Sequence[Generated], suite: Suite, pool: Pool) -> list[Mutant]:
    named = _named(suite)
    todo = {it: _candidates(it, pool.options)[0] for it in mutants}
    tried: dict[Generated, list[CheckResult]] = {it: [] for it in mutants}
    killed: dict[Generated, Mutant] = {}
    kills = Counter(it.killer.check for it in mutants if it.killer)
    hunting: dict[str, Generated] = {}

    def next_task(it: Generated) -> Iterator[Task]:
        if todo[it]:
            check = min(todo[it], key=lambda c: (not _is_killer(it, c), c.seconds, -kills[c.id]))
            todo[it].remove(check)
            limit = None if _is_killer(it, check) else LEAST_SECONDS + SLOWDOWN * check.seconds
            task = replace(it.task(check), seconds=limit)
            hunting[task.name] = it
            yield task

    def then(task: Task, outcome: Outcome) -> Iterator[Task]:
        it, check = hunting[task.name], task.check
        of_a_tree = it.file not in suite.files
        broken = next((v.property for v in outcome.violations if _kills(v, named, of_a_tree)), None)
        tried[it].append(CheckResult(check, outcome, outcome.verdict_on(broken or "")))
        if broken:
            killed[it] = Mutant(it.id, broken, (tried[it][-1],), harmless=it.harmless)
            kills[check.id] += 1
        elif not (outcome.tool_missing and _is_killer(it, check)):
            yield from next_task(it)

    pool.run([task for it in mutants for task in next_task(it)], then)
    return [killed.get(it) or _alive(it, tried[it], pool.options) for it in mutants]


def _alive(mutant: Generated, tried: list[CheckResult], options: Options) -> Mutant:
    left_out = [
        CheckResult(c, NOT_SELECTED, Verdict.NOT_RUN) for c in _candidates(mutant, options)[1]
    ]
    if unrun := left_out + [result for result in tried if result.outcome.tool_missing]:
        return Mutant(mutant.id, None, tuple(unrun), harmless=mutant.harmless)
    return Mutant(mutant.id, None, tuple(tried), survives=True, harmless=mutant.harmless)


def _killer(result: CheckResult, named: set[str]) -> schema.Killer:
    violation = next(it for it in result.outcome.violations if it.property in named)
    # Without its places, which any edit would move.
    finding = re.sub(r" at \S+:\d+.*", "", violation.message)
    return schema.Killer(check=result.check.id, property=violation.property, finding=finding)


def record(mutants: Sequence[Mutant], suite: Suite) -> None:
    """Notes what killed each, and forgets that of a survivor."""
    first: dict[str, schema.Killer | None] = {it.id: None for it in mutants if it.survives}
    second = dict(first)
    for it in mutants:
        if it.property:
            first[it.id] = _killer(it.checks[0], {it.property})
        if it.property and len(it.checks) > 1:
            second[it.id] = _killer(it.checks[1], _named(suite))
    records.update(suite.folders, "killers", first)
    records.update(suite.folders, "references", second)

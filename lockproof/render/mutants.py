"""The results of `mutate`, for a person to read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lockproof.core.model import Verdict
from lockproof.mutation.results import Mutant
from lockproof.render import text


def _fate(mutant: Mutant) -> str:
    if mutant.is_wrong():
        return "NOT HARMLESS" if mutant.harmless else "SURVIVES" if mutant.survives else "MISSED"
    if mutant.checks_with(Verdict.UNKNOWN, Verdict.ERROR):
        return "UNDECIDED"
    if mutant.harmless:
        return "harmless" if mutant.survives else "harmless, as written"
    return "killed" if mutant.checks_with(Verdict.REFUTED) else "not-run"


def _killers(mutant: Mutant) -> str:
    killers = mutant.checks_with(Verdict.REFUTED)
    if len(killers) > 1:
        return f"{len(killers)} of {len(mutant.checks)} checks"
    return "".join(killers)


def _problems(mutant: Mutant, change: str) -> Iterator[str]:
    if mutant.survives and not mutant.harmless:
        yield f"{mutant.id}: {change}"
        yield "  Add a scenario that kills it, or say in mutants.toml why none can."
    for it in mutant.checks:
        if it.verdict in (Verdict.UNKNOWN, Verdict.ERROR):
            yield f"{mutant.id}: {it.check.id} {it.verdict}: {it.outcome.detail}"
        elif it.verdict is Verdict.HOLDS and not mutant.survives:
            yield f"{mutant.id}: {it.check.id} does not catch it"


def report(mutants: Sequence[Mutant], changes: Mapping[str, str]) -> list[str]:
    rows = [(it.id, it.property or "", _fate(it), _killers(it)) for it in mutants]
    fates = sorted(Counter(map(_fate, mutants)).items())
    ran = [(check.check, check.outcome) for mutant in mutants for check in mutant.checks]
    shown = []
    if len(mutants) == 1 and (violation := mutants[0].violation()):
        shown = [changes.get(mutants[0].id, ""), ""]
        check, unsaved = mutants[0].checks[0].check, replace(violation, schedule=None)
        shown += [*text.counterexample(check, unsaved, ()), ""]
    return [
        *text.columns([("mutant", "property", "result", "by"), *rows]),
        "",
        *shown,
        *(problem for it in mutants for problem in _problems(it, changes.get(it.id, ""))),
        f"Mutants: {'; '.join(f'{count} {fate}' for fate, count in fates)}.",
        *text.missing_tools(ran),
    ]

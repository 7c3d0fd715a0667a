"""Finds the specs' steps and the C's branches that no check reaches, by marking them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lockproof.core.model import Claim, Files, Verdict, checks_of
from lockproof.core.results import Outcome
from lockproof.run.pool import Pool, Task
from lockproof.source import c_syntax, tla_source

MARKS = "specs/marks/Marks.tla"
MARKS_TEXT = r"""---- MODULE Marks ----
LOCAL INSTANCE TLC
ASSUME TLCSet(1, {})
Mark(n) ==
    IF n \in TLCGet(1) THEN TRUE ELSE TLCSet(1, TLCGet(1) \cup {n}) /\ PrintT(<<"reached", n>>)
====
"""
_ARM = re.compile(r"(?:CASE|\[\]) (?P<guard>[^\n]*?\bpc\b[^\n]*?) ->")


@dataclass(frozen=True, order=True)
class Site:
    file: str
    line: int
    what: str


@dataclass(frozen=True)
class Coverage:
    sites: Sequence[Site]
    unreached: Sequence[Site]
    undecided: Sequence[str]  # checks that did not get to their end, with the cause


def _marked(file: str, text: str, sites: list[Site]) -> str:
    """Adds the file's sites. A site's number is its place in the list."""
    if file.endswith(".tla"):
        spans = [arm.span("guard") for arm in _ARM.finditer(tla_source.code_of(text))]
        form, outcomes = "({test}) /\\ Mark({number})", ["chosen"]
    else:
        spans = [it[1:] for it in c_syntax.conditions(c_syntax.parse(text))]
        form, outcomes = "stepper_branch({number}, !!({test}))", ["false", "true"]
    for start, end in sorted(spans, reverse=True):
        line, test = text.count("\n", 0, start) + 1, text[start:end]
        text = text[:start] + form.format(test=test, number=len(sites)) + text[end:]
        sites += [Site(file, line, f"`{' '.join(test.split())}` is never {it}") for it in outcomes]
    return re.sub(r"(?m)^EXTENDS ", "EXTENDS Marks, ", text) if spans else text


def measure(texts: Files, claims: Sequence[Claim], pool: Pool) -> Coverage:
    """Of the files that these claims' checks read.

    Cheap checks go first, and one that could reach nothing new is left out.
    """
    reads = {check.id: Task(check.id, check, texts).order().build for check in checks_of(claims)}
    sites: list[Site] = []
    files = {**texts, MARKS: MARKS_TEXT}
    for name in sorted({name for own in reads.values() for name in own}):
        if re.fullmatch(r"specs/.*\.tla|c_ref/(?!port/|include/).*", name):
            files[name] = _marked(name, files[name], sites)
    unreached = dict(enumerate(sites))
    undecided: list[str] = []

    def then(task: Task, outcome: Outcome) -> Iterator[Task]:
        for number in outcome.reached:
            unreached.pop(number, None)
        if outcome.others is not Verdict.HOLDS and not outcome.violations:
            undecided.append(f"{task.name}: {outcome.others}: {outcome.detail}")
        return iter(())

    def nothing_new(task: Task) -> bool:
        return not any(site.file in reads[task.name] for site in unreached.values())

    checks = [c for c in checks_of(claims) if c.tool in ("tlc", "stepper", "mirror")]
    chosen = sorted(filter(pool.options.selects, checks), key=lambda check: check.seconds)
    pool.run([Task(check.id, check, files) for check in chosen], then, nothing_new)
    return Coverage(sites, sorted(unreached.values()), undecided)

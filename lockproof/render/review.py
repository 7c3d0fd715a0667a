"""A review, for a person to read: on a terminal, or as Markdown to paste in a mail."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from lockproof.core.model import Verdict
from lockproof.core.results import ClaimResult, Outcome
from lockproof.core.trace import Trace
from lockproof.render import text, trace
from lockproof.review.changes import Line
from lockproof.review.review import CUT_SHORT, Comparison, Review

MAIL_WIDTH = 72
MOST_LINES = 16


@dataclass(frozen=True)
class Section:
    heading: str
    prose: str = ""  # lockproof's own words
    block: Sequence[str] = ()  # shown as it is, so this is where a user's text goes


def _names(results: Iterable[ClaimResult]) -> str:
    return ", ".join(result.claim.id for result in results)


def _was(review: Review, result: ClaimResult) -> Verdict | None:
    return review.before[result.claim.id].verdict if review.before else None


def conclusion(review: Review, undecided: bool) -> str:
    refuted = [result for result in review.after if result.verdict is Verdict.REFUTED]
    old = [result for result in refuted if _was(review, result) is Verdict.REFUTED]
    new = [result for result in refuted if _was(review, result) is Verdict.HOLDS]
    unsure = [result for result in refuted if result not in old + new]
    said = [
        f"{words} {_names(results)}."
        for words, results in (
            ("The patch breaks", new),
            ("Refuted, and not decided before the patch:" if review.before else "Refuted:", unsure),
            ("Broken before the patch too, so not its doing:", old),
        )
        if results
    ]
    if review.violated:
        return " ".join(said) or "A check found a violation."
    if review.checks_nothing:
        return "The patch touches nothing that is checked. This is not a pass."
    if undecided:
        return "Some checks gave no verdict. This is not a pass."
    partly = " Some changed lines did not run." if review.reach and review.reach.unrun else ""
    return f"No violation was found, within the bounds of these checks.{partly}"


def verdict_word(result: ClaimResult) -> str:
    if result.verdict is Verdict.HOLDS and any(it.outcome is CUT_SHORT for it in result.checks):
        return "holds so far"
    return result.verdict.upper() if result.differs else result.verdict


def _table(review: Review) -> Iterator[Section]:
    rows: list[Sequence[str]] = [
        ("invariant", "before", "after") if review.before else ("invariant", "verdict")
    ]
    for result in review.after:
        before = [verdict_word(review.before[result.claim.id])] if review.before else []
        rows.append((result.claim.id, *before, verdict_word(result)))
    stopped = review.violated and any(it.verdict is Verdict.UNKNOWN for it in review.after)
    prose = "A check ends at its first violation, which leaves its other invariants unknown."
    if review.after:
        yield Section("Invariants", prose * stopped, text.columns(rows))


def with_marks(found: Trace, changed: Iterable[Line]) -> Trace:
    own = {line.where for line in changed if not line.removed}
    steps = (replace(it, where=it.where + trace.MARK * (it.where in own)) for it in found.steps)
    return replace(found, steps=tuple(steps))


def _listed(lines: Sequence[Line]) -> list[str]:
    rows = [(it.where, f"{'-' if it.removed else '+'} {it.text.expandtabs(1)}") for it in lines]
    more = [f"... and {len(rows) - MOST_LINES} more"] if len(rows) > MOST_LINES else []
    return [*text.columns(rows[:MOST_LINES]), *more]


def _findings(review: Review, width: int, replay: bool) -> Iterator[Section]:
    for result in (it for it in review.after if it.verdict is Verdict.REFUTED):
        shown = text.clearest(result)
        violation = shown.outcome.violation_of(result.claim.property)
        assert violation is not None
        marked = with_marks(violation.trace, review.changed)
        block = [*trace.table(marked, width, detailed=True), ""]
        ending = text.ending(
            violation if replay else replace(violation, schedule=None), review.trees.arguments
        )
        block += [line.strip() for line in ending]
        functions = {step.function for step in marked.steps}
        near = [line for line in review.changed if line.function in functions] or review.changed
        if len(near) > MOST_LINES:
            places = {step.where for step in violation.trace.steps}
            near = [line for line in near if line.where in places and not line.removed] or near
        if near:
            block += ["", f"The patch's lines here ({trace.MARK} in the trace):", *_listed(near)]
        prose = f"{result.claim.statement} {text.provenance(shown.check)}"
        if _was(review, result) is Verdict.REFUTED:
            prose += " It is refuted without the patch too."
        if result.claim.property == "NoDataRace":
            prose += " If the race is deliberate, declare its field with `--racy FIELD`."
        yield Section(f"{result.claim.id} is refuted", prose, block)
    if troubles := [line.removeprefix("  ") for line in text.troubles(review.after, ())]:
        yield Section("Checks with no verdict", block=troubles[troubles[0] == "" :])


def _spans(lines: Sequence[Line]) -> list[str]:
    rows = []
    for (file, function), group in groupby(lines, lambda line: (line.file, line.function)):
        runs = groupby(enumerate(sorted({it.number for it in group})), lambda it: it[1] - it[0])
        numbers = [[number for _, number in run] for _, run in runs]
        spans = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in numbers)
        rows.append(f"{file.rpartition('/')[2]}:{','.join(spans)} {function}".rstrip())
    return rows


def gaps(review: Review) -> Iterator[tuple[str, Sequence[str]]]:
    """Each kind of thing that was not checked, and its instances."""
    hidden = review.hidden_files
    if files := [name for name in review.unchecked_files if name not in hidden]:
        yield "Patched files that no check compiles:", files
    if hidden:
        yield "Patched files that the harness replaces with its own:", hidden
    if left_out := [line for line in review.changed if line.left_out]:
        yield "Changed lines that an #if leaves out of this build:", _spans(left_out)
    if review.reach and (unrun := [line for line in review.reach.unrun if not line.left_out]):
        yield "Changed lines that no scenario ran:", _spans(unrun)
    if review.assembly:
        yield "Inline assembly, which no checker understands:", _spans(review.assembly)
    if review.cut_short:
        yield "The longer checks, and which lines ran; --keep-going runs them after a fault.", ()
    genmc = [it for result in review.after for it in result.checks if it.check.tool == "genmc"]
    if genmc and all(it.verdict is Verdict.NOT_RUN for it in genmc):
        missing = [it.outcome.detail for it in genmc if it.outcome.tool_missing]
        yield "Weak memory and data races, as GenMC did not run.", missing[:1]
    for component in review.unaffected:
        yield f"{component.name}, which the patch cannot affect.", ()
    yield "The real atomics, spinlocks and semaphores, which have stand-ins.", ()


def _difference(outcome: Outcome) -> str:
    return outcome.violations[0].message if outcome.violations else outcome.detail


def _comparison(it: Comparison) -> Section:
    heading, spec = f"{it.component.name} and its spec", f"specs/{it.component.follows}"
    if it.after.others is Verdict.HOLDS:
        return Section(heading, f"It takes the same steps as {spec}, at two backends.")
    if it.after.others is Verdict.NOT_RUN:
        return Section(heading, "They were not compared.", [it.after.detail])
    prose = "It stops following" if it.after.violations else "It cannot be compared with"
    prose += f" {spec}. That is no fault, but the spec's proofs do not speak for this code."
    if it.before and it.before.others is not Verdict.HOLDS:
        prose += " It did not follow the spec before the patch either."
    lines = _difference(it.after).splitlines()
    detail = next((line for line in lines if "error" in line), " ".join(lines))
    return Section(heading, prose, textwrap.wrap(detail, MAIL_WIDTH - 4))


def _cost(results: Iterable[ClaimResult]) -> int | None:
    explored = (check.outcome.explored for result in results for check in result.checks)
    return next((it["atomic_operations"] for it in explored if "atomic_operations" in it), None)


def notes(review: Review) -> Iterator[Section]:
    block = [
        line
        for what, instances in gaps(review)
        for line in (*textwrap.wrap(what, MAIL_WIDTH - 4), *(f"  {it}" for it in instances))
    ]
    yield Section("Not checked", block=block)
    yield from map(_comparison, review.comparisons)
    before, after = _cost(review.before.values()), _cost(review.after)
    if before and after and before != after:
        prose = f"Waking 100 readers takes {after} atomic updates, and took {before}."
        yield Section("The cost of a release", prose)


def report(review: Review, undecided: bool) -> Iterator[str]:
    width = text.page_width() - 2
    for section in (*_table(review), *_findings(review, width, replay=True), *notes(review)):
        yield from (section.heading, *text.paragraph(section.prose))
        yield from [""] * bool(section.prose and section.block)
        yield from (*(f"  {line}".rstrip() for line in section.block), "")
    yield from text.summary(review.after)[2:] if review.after else ()
    yield from text.paragraph(f"PostgreSQL {review.version}. {conclusion(review, undecided)}", "")


def markdown(review: Review, undecided: bool) -> str:
    """It names no path of this machine, and has no markup but headings and indented blocks."""

    def wrapped(prose: str) -> str:
        return textwrap.fill(prose, MAIL_WIDTH, break_on_hyphens=False, break_long_words=False)

    parts = ["# lockproof review", wrapped(conclusion(review, undecided))]
    patched = ["", "Patched:", *(f"  {name}" for name in review.trees.touched[:MOST_LINES])]
    tree = Section("Tree", block=[f"PostgreSQL {review.version}", *(patched * bool(patched[2:]))])
    findings = _findings(review, MAIL_WIDTH, replay=False)
    for section in (tree, *_table(review), *findings, *notes(review)):
        lines = text.printable("\n".join(section.block)).splitlines()
        block = "\n".join(f"    {line}".rstrip() for line in lines)
        parts += [f"## {section.heading}", wrapped(section.prose), block]
    return "\n\n".join(filter(None, parts)) + "\n"

"""A review, for a person to read: on a terminal, or as Markdown to paste in a mail."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lockproof.core.model import RACE_FREE, Verdict
from lockproof.core.results import CheckResult, ClaimResult, Outcome
from lockproof.core.trace import Trace
from lockproof.render import text, trace
from lockproof.review.changes import Line
from lockproof.review.findings import Comparison, Review
from lockproof.review.outcome import Conclusion

MAIL_WIDTH = 72
MOST_LINES = 16
_MARKUP = re.compile(r"[<>\[\]*\\]")


@dataclass(frozen=True)
class Section:
    heading: str
    prose: str = ""  # lockproof's own words
    block: Sequence[str] = ()  # shown as it is, so this is where a user's text goes


def last_line(review: Review, conclusion: Conclusion) -> str:
    return " ".join([f"PostgreSQL {review.version}.", *review.trees.notes, conclusion.sentence])


def verdict_word(result: ClaimResult) -> str:
    return result.verdict.upper() if result.differs else result.verdict


def blamed(review: Review, result: ClaimResult) -> tuple[CheckResult, str]:
    """The refuting check to show, which is one that blames the patch if any does, and a remark."""
    faults = review.faults_of(result)
    new = [it.check for it in faults if it.is_new]
    remark = ""
    if review.trees.before and len(new) < len(faults):
        old = "Other checks refute it" if new else "It is refuted"
        remark = f"{old} without the patch too."
    shown = text.clearest(result, new)
    own = tuple(it.violation for it in faults if it.is_new and it.check == shown.check.id)
    outcome = replace(shown.outcome, violations=own or shown.outcome.violations)
    return replace(shown, outcome=outcome), remark


def _table(review: Review) -> Iterator[Section]:
    rows: list[Sequence[str]] = [
        ("invariant", "before", "after") if review.before else ("invariant", "verdict")
    ]
    for result in review.after:
        before = [verdict_word(review.before[result.claim.id])] if review.before else []
        rows.append((result.claim.id, *before, verdict_word(result)))
    stopped = bool(review.faults) and any(it.verdict is Verdict.UNKNOWN for it in review.after)
    prose = "A check ends at its first violation, which leaves its other invariants unknown."
    partial = any(it.verdict is Verdict.PARTIAL for it in (*review.after, *review.before.values()))
    if review.after:
        yield Section(
            "Invariants",
            f"{prose * stopped} {text.PARTIAL_KEY * partial}".strip(),
            text.columns(rows),
        )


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
        shown, remark = blamed(review, result)
        violation = shown.outcome.violation_of(result.claim.property)
        assert violation is not None
        marked = with_marks(violation.trace, review.changed)
        violation = violation if replay else replace(violation, schedule=None)
        table = trace.table(marked, width, detailed=True)
        block = [it[2:] for it in text.with_ending(table, violation, review.trees.arguments)]
        functions = {step.function for step in marked.steps}
        changed = [line for line in review.changed if not line.replaced]
        near = [line for line in changed if line.function in functions] or changed
        if len(near) > MOST_LINES:
            places = {step.where for step in violation.trace.steps}
            near = [line for line in near if line.where in places and not line.removed] or near
        if near:
            block += ["", f"The patch's lines here ({trace.MARK} in the trace):", *_listed(near)]
        prose = f"{result.claim.statement} {text.provenance(shown.check)} {remark}".rstrip()
        if result.claim.property == RACE_FREE:
            prose += " If the race is deliberate, declare its field with `--racy FIELD`."
        yield Section(f"{result.claim.id} is refuted", prose, block)
    if troubles := [line.removeprefix("  ") for line in text.troubles(review.after, ())]:
        yield Section("Checks with no verdict", block=troubles[troubles[0] == "" :])


def _not_checked(review: Review) -> Iterator[str]:
    def wrapped(words: str, indent: str = "") -> list[str]:
        room = MAIL_WIDTH - 4
        return textwrap.wrap(
            words,
            room,
            initial_indent=indent,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

    for gap in review.gaps:
        what = gap.lack.what
        yield from wrapped(f"{what[0].upper()}{what[1:]}. That needs {gap.lack.remedy}.")
        for words in (*gap.instances, *gap.details[:MOST_LINES]):
            yield from wrapped(words, "  ")
    for target in review.unaffected:
        yield f"{target.file_name}, which the patch cannot affect."
    yield "The real atomics, spinlocks and semaphores, which have stand-ins."


def _difference(outcome: Outcome) -> str:
    return outcome.violations[0].message if outcome.violations else outcome.detail


def _comparison(it: Comparison) -> Section:
    heading, spec = f"{it.target.file_name} and its spec", f"specs/{it.target.facts.follows}"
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


def _measure(name: str, results: Iterable[ClaimResult]) -> int | None:
    explored = (check.outcome.explored for result in results for check in result.checks)
    return next((it[name] for it in explored if name in it), None)


def notes(review: Review) -> Iterator[Section]:
    if review.trees.notes:
        yield Section("The input", block=review.trees.notes)
    yield Section("Not checked", block=list(_not_checked(review)))
    yield from map(_comparison, review.comparisons)
    for name, form in (it for target in review.checked for it in target.facts.measures.items()):
        before, after = _measure(name, review.before.values()), _measure(name, review.after)
        if before and after and before != after:
            yield Section("A cost that changed", form.format(before=before, after=after))


def report(review: Review, conclusion: Conclusion) -> Iterator[str]:
    width = text.page_width() - 2
    for section in (*_table(review), *_findings(review, width, replay=True), *notes(review)):
        yield from (section.heading, *text.paragraph(section.prose))
        yield from [""] * bool(section.prose and section.block)
        yield from (*(f"  {line}".rstrip() for line in section.block), "")
    yield from text.summary(review.after)[2:] if review.after else ()
    yield last_line(review, conclusion)


def markdown(review: Review, conclusion: Conclusion) -> str:
    """It names no path of this machine, and has no markup but headings and indented blocks."""

    def wrapped(prose: str) -> str:
        return textwrap.fill(prose, MAIL_WIDTH, break_on_hyphens=False, break_long_words=False)

    sentence = text.printable(conclusion.sentence)  # which names the patch's files
    parts = ["# lockproof review", wrapped(_MARKUP.sub(r"\\\g<0>", sentence))]
    patched = ["", "Patched:", *(f"  {name}" for name in review.trees.touched[:MOST_LINES])]
    tree = Section("Tree", block=[f"PostgreSQL {review.version}", *(patched * bool(patched[2:]))])
    findings = _findings(review, MAIL_WIDTH, replay=False)
    for section in (tree, *_table(review), *findings, *notes(review)):
        lines = text.printable("\n".join(section.block)).splitlines()
        block = "\n".join(f"    {line}".rstrip() for line in lines)
        parts += [f"## {section.heading}", wrapped(section.prose), block]
    return "\n\n".join(filter(None, parts)) + "\n"

"""Results as one page that needs no network: findings first, then claims against tools."""

import base64
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from lockproof.core.model import Check, Files, Verdict, checks_of
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED, CheckResult, ClaimResult
from lockproof.render import html_trace, text
from lockproof.render import review as review_text
from lockproof.render.templating import render
from lockproof.review.findings import Review
from lockproof.review.outcome import Conclusion

_CONCLUSIONS = {
    EXIT_OK: "Every verdict is the expected one.",
    EXIT_DIFFERS: "A verdict differs from the expected one.",
    EXIT_UNDECIDED: "Some checks gave no verdict. This is not a pass.",
}
_WORST_FIRST = (Verdict.REFUTED, Verdict.ERROR, Verdict.UNKNOWN, Verdict.NOT_RUN, Verdict.HOLDS)
FilesOf = Callable[[Check], Files]


@dataclass(frozen=True)
class Finding:
    result: ClaimResult
    prose: Sequence[str]
    lanes: html_trace.Swimlanes
    ending: str


@dataclass(frozen=True)
class Cell:
    """One tool's checks of one claim."""

    worst: Verdict
    summary: str
    checks: Sequence[tuple[CheckResult, str, str]]  # each with its word and its bounds


def _finding(result: ClaimResult, files: FilesOf, review: Review | None) -> Finding:
    shown, remark = review_text.blamed(review, result) if review else (text.clearest(result), "")
    violation = shown.outcome.violation_of(result.claim.property)
    assert violation is not None
    trace = review_text.with_marks(violation.trace, review.changed if review else ())
    prose = [result.claim.finding * (not result.differs), text.provenance(shown.check), remark]
    ending = text.ending(violation, review.trees.arguments if review else ())
    lanes = html_trace.swimlanes(trace, files(shown.check))
    return Finding(result, [*filter(None, prose)], lanes, "\n".join(map(str.strip, ending)))


def _cell(result: ClaimResult, tool: str) -> Cell | None:
    own = (it for it in result.checks if it.check.tool == tool)
    shown = [it for it in own if it.verdict is not Verdict.NOT_RUN or it in result.missed]
    if not shown:
        return None
    words = [
        str(it.outcome.strength if it.verdict is Verdict.HOLDS else it.verdict) for it in shown
    ]
    bounds = (text.bounds_text(it.check.bounds) for it in shown)
    worst = min((it.verdict for it in shown), key=_WORST_FIRST.index)
    return Cell(worst, text.tally(words), list(zip(shown, words, bounds, strict=True)))


def _page(
    results: Sequence[ClaimResult],
    files: FilesOf,
    review: Review | None,
    head: Mapping[str, object],
) -> str:
    refuted = [result for result in results if result.verdict is Verdict.REFUTED]
    refuted.sort(key=lambda result: (not result.differs, not result.claim.headline))
    tools = list(dict.fromkeys(it.tool for it in checks_of(result.claim for result in results)))
    return render(
        "report.html",
        **head,
        script_digest=base64.b64encode(
            hashlib.sha256(render("report.js").encode()).digest()
        ).decode(),
        findings=[_finding(it, files, review) for it in refuted],
        troubles="\n".join(text.troubles(results, ())),
        tools=tools,
        rows=[(result, [_cell(result, tool) for tool in tools]) for result in results],
        review=review,
        notes=list(review_text.notes(review)) if review else [],
        summary=text.summary(results)[1:] if results else [],
    )


def of_claims(results: Sequence[ClaimResult], status: int, files: FilesOf) -> str:
    sentence = _CONCLUSIONS[status]
    if status == EXIT_OK and any(it.verdict is Verdict.PARTIAL for it in results):
        sentence = f"No verdict differs from the expected one. {text.PARTIAL_KEY}"
    head = {"title": "lockproof check", "sentence": sentence, "kind": f"exit-{status}"}
    return _page(results, files, None, head)


def of_review(review: Review, conclusion: Conclusion, files: FilesOf) -> str:
    title = f"lockproof review of PostgreSQL {review.version}"
    head = {"title": title, "sentence": conclusion.sentence, "kind": conclusion.kind}
    return _page(review.after, files, review, head)

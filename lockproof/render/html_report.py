"""Results as one page that needs no network: findings first, then claims against tools."""

import base64
import hashlib
from collections.abc import Callable, Iterator, Sequence
from html import escape
from importlib import resources

from lockproof.core.model import Check, Files, Verdict, checks_of
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED, CheckResult, ClaimResult
from lockproof.render import html_trace, text
from lockproof.render import review as review_text
from lockproof.review.review import Review

_CONCLUSIONS = {
    EXIT_OK: "Every verdict is the expected one.",
    EXIT_DIFFERS: "A verdict differs from the expected one.",
    EXIT_UNDECIDED: "Some checks gave no verdict. This is not a pass.",
}


def _badge(verdict: Verdict, words: str = "") -> str:
    return f'<span class="badge {verdict}">{escape(words or verdict)}</span>'


def _finding(result: ClaimResult, files: Callable[[Check], Files], review: Review | None) -> str:
    claim, shown = result.claim, text.clearest(result)
    violation = shown.outcome.violation_of(claim.property)
    assert violation is not None
    trace = review_text.with_marks(violation.trace, review.changed if review else ())
    prose = [claim.finding * (not result.differs), text.provenance(shown.check)]
    ending = "\n".join(
        map(str.strip, text.ending(violation, review.trees.arguments if review else ()))
    )
    return (
        f'<details class="finding" id="{claim.id}"{" open" * (result.differs or claim.headline)}>'
        f"<summary>{_badge(result.verdict, 'refuted' + ', as expected' * (not result.differs))}"
        f" <b>{claim.id}</b> {escape(claim.statement)}</summary>"
        f"{''.join(f'<p>{escape(it)}</p>' for it in prose if it)}"
        f"{html_trace.swimlanes(trace, files(shown.check))}<pre>{escape(ending)}</pre></details>"
    )


def _cell(checks: Sequence[CheckResult]) -> str:
    ran = [it for it in checks if it.verdict is not Verdict.NOT_RUN or it.outcome.tool_missing]
    if not ran:
        return "<td></td>"
    order = (Verdict.REFUTED, Verdict.ERROR, Verdict.UNKNOWN, Verdict.NOT_RUN, Verdict.HOLDS)
    worst = min((it.verdict for it in ran), key=order.index)

    def word(it: CheckResult) -> str:
        return str(it.outcome.strength if it.verdict is Verdict.HOLDS else it.verdict)

    items = (
        f"<li><b>{escape(it.check.id.partition('/')[2])}</b>: {word(it)}"
        f"{', cached' * it.outcome.cached}<br>{escape(text.bounds_text(it.check.bounds))}"
        f"<br>{escape(it.outcome.detail)}</li>"
        for it in ran
    )
    summary = _badge(worst, text.tally(map(word, ran)))
    return f"<td><details><summary>{summary}</summary><ul>{''.join(items)}</ul></details></td>"


def _claims(results: Sequence[ClaimResult], review: Review | None) -> Iterator[str]:
    tools = list(dict.fromkeys(it.tool for it in checks_of(result.claim for result in results)))
    before = review.before if review else {}
    headings = ["Claim", *(["Before", "After"] if before else ["Verdict"]), *tools]
    yield f'<table class="claims"><tr>{"".join(f"<th>{it}</th>" for it in headings)}</tr>'
    for result in results:
        claim = result.claim
        name = (
            f'<a href="#{claim.id}">{claim.id}</a>'
            if result.verdict is Verdict.REFUTED
            else claim.id
        )
        yield f"<tr><td><b>{name}</b><br>{escape(claim.statement)}</td>"
        for it in ([before[claim.id]] if before else []) + [result]:
            expected = f"<br>expected: {claim.expected}" * (it.differs and not review)
            yield f"<td>{_badge(it.verdict, review_text.verdict_word(it).lower())}{expected}</td>"
        yield from (_cell([it for it in result.checks if it.check.tool == tool]) for tool in tools)
        yield "</tr>"
    yield "</table>"


def page(
    results: Sequence[ClaimResult],
    files: Callable[[Check], Files],
    status: int,
    review: Review | None = None,
) -> str:
    style, script = (
        resources.files(__package__).joinpath(name).read_text("utf-8")
        for name in ("report.css", "report.js")
    )
    title, conclusion = "lockproof check", _CONCLUSIONS[status]
    if review:
        title = f"lockproof review of PostgreSQL {review.version}"
        conclusion = review_text.conclusion(review, status == EXIT_UNDECIDED)
    refuted = [result for result in results if result.verdict is Verdict.REFUTED]
    refuted.sort(key=lambda result: (not result.differs, not result.claim.headline))
    body = [f"<h1>{escape(title)}</h1><p class='conclusion exit-{status}'>{escape(conclusion)}</p>"]
    body += ["<h2>Findings</h2>"] * bool(refuted) + [_finding(it, files, review) for it in refuted]
    if troubles := "\n".join(text.troubles(results, ())):
        body.append(f"<h2>Checks with no verdict</h2><pre>{escape(troubles)}</pre>")
    body += ["<h2>Claims</h2>", *_claims(results, review)] if results else []
    for section in review_text.notes(review) if review else ():
        block = escape("\n".join(section.block))
        body.append(f"<h2>{section.heading}</h2><p>{escape(section.prose)}</p><pre>{block}</pre>")
    body += [f"<p>{escape(line)}</p>" for line in text.summary(results)[1:]]
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{allowed}'"
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{style}</style>{text.printable(''.join(body))}<script>{script}</script></html>\n"
    )

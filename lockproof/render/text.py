"""Results for a person to read."""

import re
import shlex
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lockproof.core.model import Bounds, Check, Claim, Program, Strength, Verdict
from lockproof.core.results import NOT_SELECTED, CheckResult, ClaimResult, Outcome, Violation
from lockproof.render import trace

PARTIAL_KEY = "A claim is partial if it holds in the checks that ran, and others did not run."


def page_width() -> int:
    return min(140, shutil.get_terminal_size((100, 24)).columns)


def printable(text: str) -> str:
    """A patch's text may not steer a terminal, or have bytes that no page can hold."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", text)


def paragraph(text: str, indent: str = "  ") -> list[str]:
    return textwrap.wrap(
        text,
        min(100, page_width()),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]


def bounds_text(bounds: Bounds) -> str:
    return ", ".join(
        f"{name}={'+'.join(value) if isinstance(value, list) else value}"
        for name, value in bounds.items()
    )


def check_rows(checks: Iterable[Check], indent: str) -> list[str]:
    return columns([(check.id, check.tier, bounds_text(check.bounds)) for check in checks], indent)


def listing(claims: Iterable[Claim]) -> Iterator[str]:
    for claim in claims:
        yield f"{claim.id}  (expected: {claim.expected})"
        yield from paragraph(claim.statement)
        yield from check_rows(claim.checks, "    ")
        yield ""


def missed(result: ClaimResult) -> str:
    return f"{tally(it.check.tool for it in result.missed)} not run"


def _evidence(result: ClaimResult) -> str:
    """What the verdict rests on: for each tool, how many checks, and how strong."""
    if result.verdict is Verdict.PARTIAL:
        return f"{_evidence(replace(result, verdict=Verdict.HOLDS))}; {missed(result)}"
    deciding = [check for check in result.checks if check.verdict is result.verdict]
    if result.verdict is Verdict.NOT_RUN:
        missing = any(check.outcome.tool_missing for check in deciding)
        return "a tool is missing" if missing else "left out by --tier or --tool"
    parts = []
    for tool in dict.fromkeys(check.check.tool for check in deciding):
        own = [check for check in deciding if check.check.tool == tool]
        part = f"{tool} {len(own)}"
        if result.verdict is Verdict.HOLDS:
            strengths = Counter(check.outcome.strength for check in own)
            part = f"{tool} " + "+".join(
                f"{strengths[strength]}{strength[0]}"
                for strength in Strength
                if strengths[strength]
            )
        parts.append(part)
    return ", ".join(parts)


def verdict_table(results: Sequence[ClaimResult]) -> list[str]:
    rows = [("claim", "verdict", "checks")]
    for result in results:
        verdict = str(result.verdict)
        if result.differs:
            verdict = f"{verdict.upper()} (expected: {result.claim.expected})"
        elif result.verdict is Verdict.REFUTED:
            verdict += ", as expected"
        rows.append((result.claim.id, verdict, _evidence(result)))
    key = "Checks that hold are p: proved, e: exhaustive at their bounds, b: bounded, s: sampled."
    partial = any(result.verdict is Verdict.PARTIAL for result in results)
    return [*columns(rows), "", key, *[PARTIAL_KEY] * partial]


def provenance(check: Check) -> str:
    about = check.target.scenario.about if isinstance(check.target, Program) else ""
    return f"Found by {check.id} ({bounds_text(check.bounds)}). {about}".strip()


def counterexample(
    check: Check, violation: Violation, replay_arguments: Sequence[str]
) -> list[str]:
    table = trace.table(violation.trace, page_width() - 2)
    return [*paragraph(provenance(check)), "", *with_ending(table, violation, replay_arguments)]


def with_ending(
    table: Sequence[str], violation: Violation, replay_arguments: Sequence[str]
) -> list[str]:
    """A race is told before its trace, which only shows how the two accesses came to meet."""
    steps, lines = [f"  {line}" for line in table], ending(violation, replay_arguments)
    told = 1 + len(violation.details) if violation.details else 0
    before = [*lines[:told], ""] if told else []
    return [*before, *steps, *[""] * bool(lines[told:]), *lines[told:]]


def _own_command() -> list[str]:
    """How to start this lockproof again, from any folder."""
    script = shutil.which(sys.argv[0])
    if script is None:
        return [sys.executable, "-m", "lockproof"]
    return ["lockproof" if shutil.which("lockproof") == script else str(Path(script).absolute())]


def ending(violation: Violation, replay_arguments: Sequence[str]) -> list[str]:
    where = f" ({violation.where})" if violation.where else ""
    lines = [f"  {violation.property} fails: {violation.message}{where}"]
    lines += [f"    {it}" for it in violation.details]
    if violation.schedule:
        command = [*_own_command(), "replay", str(violation.schedule), *replay_arguments]
        lines.append(f"  To replay: {shlex.join(command)}")
    return lines


def clearest(result: ClaimResult, among: Collection[str] = ()) -> CheckResult:
    """The refuting check to show: one that can be replayed, unless the claim ranks its checks."""
    refuting = [check for check in result.checks if check.verdict is Verdict.REFUTED]
    refuting = [check for check in refuting if check.check.id in among] or refuting
    if result.claim.refuted_by:
        return refuting[0]

    def obscurity(check: CheckResult) -> tuple[bool, int]:
        violation = check.outcome.violation_of(result.claim.property)
        steps = violation.trace.steps if violation else ()
        return check.check.tool != "stepper", sum(1 + step.omitted_before for step in steps)

    return min(refuting, key=obscurity)


def refutations(results: Iterable[ClaimResult], replay_arguments: Sequence[str] = ()) -> list[str]:
    lines = []
    schedules_shown = set()
    for result in results:
        shown = clearest(result)
        violation = shown.outcome.violation_of(result.claim.property)
        assert violation is not None
        lines += [
            "",
            f"{result.claim.id} is refuted",
            *paragraph(f"Claim: {result.claim.statement}"),
        ]
        if result.claim.finding and not result.differs:
            lines += paragraph(result.claim.finding)
        if violation.schedule and violation.schedule in schedules_shown:
            lines += [f"  Found on the way, in the schedule of {shown.check.id} above."]
            lines += ending(violation, replay_arguments)
        else:
            lines += counterexample(shown.check, violation, replay_arguments)
        schedules_shown.add(violation.schedule)
    return lines


def _outcomes(results: Iterable[ClaimResult]) -> dict[str, CheckResult]:
    return {check.check.id: check for result in results for check in result.checks}


def troubles(results: Sequence[ClaimResult], replay_arguments: Sequence[str]) -> Iterator[str]:
    """Checks that gave no verdict, for a reason that no refuted claim accounts for."""
    claimed = {
        (check.check.id, result.claim.property) for result in results for check in result.checks
    }
    for name, result in _outcomes(results).items():
        outcome = result.outcome
        unclaimed = [v for v in outcome.violations if (name, v.property) not in claimed]
        stopped_short = outcome.others in (Verdict.UNKNOWN, Verdict.ERROR)
        if stopped_short and (unclaimed or outcome.unfinished or not outcome.violations):
            yield from ("", f"{name}: {outcome.others}", textwrap.indent(outcome.detail, "  "))
        for violation in unclaimed:
            if not stopped_short:
                yield from (
                    "",
                    f"{name} violates {violation.property}, which is not among these claims",
                )
            yield from counterexample(result.check, violation, replay_arguments)


def missing_tools(ran: Iterable[tuple[Check, Outcome]]) -> list[str]:
    counts = Counter((check.tool, outcome.detail) for check, outcome in ran if outcome.tool_missing)
    return [f"{count} {tool} checks were not run: {why}" for (tool, why), count in counts.items()]


def changed_counts(changes: Mapping[str, Mapping[str, object]]) -> Iterator[str]:
    for name, counts in changes.items():
        yield f"{name} has {counts['found']:,} states, and had {counts['recorded']:,}."
    if changes:
        yield "If the models were meant to change, run `lockproof check --record`."


def tally(words: Iterable[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in sorted(Counter(words).items()))


def _check_word(outcome: Outcome) -> str:
    if outcome == NOT_SELECTED:
        return "not selected"
    return Verdict.REFUTED if outcome.violations else outcome.others


def summary(results: Sequence[ClaimResult]) -> list[str]:
    checks = _outcomes(results).values()
    lines = [
        "",
        f"Claims: {tally(result.verdict for result in results)}.",
        f"Checks: {tally(_check_word(check.outcome) for check in checks)}.",
        *missing_tools((check.check, check.outcome) for check in checks),
    ]
    if cached := sum(check.outcome.cached for check in checks):
        lines.append(f"{cached} results are cached from earlier runs; --no-cache runs them again.")
    if all(check.outcome.others is Verdict.NOT_RUN for check in checks):
        lines.append("Nothing was checked. `lockproof list` gives each check's tool and tier.")
    return lines


def report(results: Sequence[ClaimResult], replay_arguments: Sequence[str] = ()) -> list[str]:
    lines = verdict_table(results)
    refuted = [result for result in results if result.verdict is Verdict.REFUTED]
    shown = [r for r in refuted if r.differs or r.claim.headline or len(refuted) == 1]
    lines += refutations(shown, replay_arguments)
    lines += troubles(results, replay_arguments)
    lines += summary(results)
    if len(shown) < len(refuted):
        lines.append("`lockproof explain CLAIM` shows the counterexample to any refuted claim.")
    return lines

"""A claim in full: its sentence, its formula, its bounds, and what shows that it can fail."""

import re
import textwrap
from collections.abc import Iterator

from lockproof.adapters import inputs
from lockproof.core.errors import InputError
from lockproof.core.model import Check, Claim, Files, Mirror, Model, Suite, checks_of
from lockproof.core.results import Outcome
from lockproof.render import text, trace


def formula(files: Files, claim: Claim) -> tuple[str, str] | None:
    """The property's definition, with its comment, from the modules that a check reads."""
    name = claim.property
    pattern = re.compile(rf"^(?:\\\*.*\n)*{name} ==.*\n(?:[ ]+\S.*\n)*", re.MULTILINE)
    for model in [c.target for c in claim.checks if isinstance(c.target, Model)][:1]:
        for path in inputs.modules_of(files, model):
            if definition := pattern.search(files[path]):
                return path, definition[0].rstrip()
    return None


def describe(suite: Suite, claim: Claim) -> Iterator[str]:
    yield f"{claim.id}  (expected: {claim.expected})"
    yield from text.paragraph(claim.statement)
    yield from text.paragraph(f"Source: {claim.source}")
    if defined := formula(suite.files, claim):
        yield from ("", f"Formula, in {defined[0]}", textwrap.indent(defined[1], "  "))
    else:
        yield from ("", f"{claim.property} has no formula: it is an oracle of the C checks.")
    yield from ("", "Checks", *text.check_rows(claim.checks, "  "))
    bugs = [
        bug
        for bug in suite.bugs
        if not bug.harmless
        and bug.property == claim.property
        and any(check.id == own.id for check in bug.checks for own in claim.checks)
    ]
    if bugs:
        yield from ("", "Seeded bugs that these checks must catch (`lockproof mutate`)")
        yield from text.columns([(bug.id, bug.about) for bug in bugs], "  ")


def retrace_of(suite: Suite, claim: Claim) -> Check:
    refuting = [check.target for check in claim.checks if check.id in claim.refuted_by]
    for check in checks_of(suite.claims):
        if isinstance(check.target, Mirror) and check.target.refuted in refuting:
            return check
    raise InputError(f"{claim.id} has no TLC counterexample to safety, so none to run on the C")


def retraced(check: Check, outcome: Outcome) -> list[str]:
    if outcome.run:
        rows = trace.table(outcome.run, text.page_width() - 2)
        return ["", f"The C library makes the same run ({check.id})", "", *(f"  {r}" for r in rows)]
    why = outcome.violations[0].message if outcome.violations else outcome.detail
    return ["", f"The C library did not make that run ({check.id})", *text.paragraph(why)]

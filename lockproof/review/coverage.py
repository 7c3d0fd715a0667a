"""Finds the statements and branches of the targets' files that their checks do not reach."""

from collections.abc import Sequence
from dataclasses import dataclass

from lockproof.core.model import Check
from lockproof.review import needs, reach
from lockproof.review.lines_run import describe
from lockproof.review.needs import Under
from lockproof.review.side import Side
from lockproof.run.pool import Pool


@dataclass(frozen=True)
class Coverage:
    sites: int
    unreached: Sequence[str]
    listed: Sequence[str]  # unreached too, each with its reason
    undecided: Sequence[str]
    hints: reach.Hints


def measure(side: Side, checks: Sequence[Check], pool: Pool) -> Coverage:
    wanted = {
        need: target
        for target in side.subjects
        for site in side.layout(target.facts.file).sites
        for need in needs.of_site(side, target.facts.file, site)
    }
    found = reach.measure(side, wanted, checks, {}, pool)
    unreached, listed = [], []
    hints: dict[str, set[str]] = {}
    for need, target in wanted.items():
        if check := found.first_by.get((need.point, need.under)):
            hints.setdefault(f"{target.name}/{need.site.function}", set()).add(check.id)
            continue
        where = " under weak memory" * found.meets(need, Under.ANY)
        words = f"{describe(side, need)}{where}, in {need.site.function}"
        if reason := side.reason_unreached(target.facts.file, need.site.function, need.site.text):
            listed.append(f"{words}. {reason}")
        else:
            unreached.append(words)
    by_function = {name: sorted(own) for name, own in hints.items()}
    return Coverage(len(wanted), unreached, listed, found.troubles, by_function)

"""Holds each changed line against what the passing checks reached."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from lockproof.core.model import Check
from lockproof.review import reach
from lockproof.review.changes import Line
from lockproof.review.gaps import Lack, Shortfall
from lockproof.review.marks import Kind, points
from lockproof.review.needs import Demand, Need, Needs, Under
from lockproof.review.reach import Hints, Reach
from lockproof.review.side import Side
from lockproof.review.subject import is_weak
from lockproof.run.pool import Pool
from lockproof.source import c_source


@dataclass(frozen=True)
class Evidence:
    """One side of the patch, and the checks that may vouch for its lines."""

    side: Side
    checks: Sequence[Check]
    faulty: bool = False  # old code with a fault: a fix cannot be asked to show it passing


def describe(side: Side, need: Need) -> str:
    """Where a need is, and what did not happen there."""
    mark = need.point.mark
    layout, name = side.layout(mark.file), mark.file.rpartition("/")[2]
    code = need.site.text if mark.kind < Kind.EVALUATED else layout.text[mark.start : mark.end]
    never = str(need.point.taken).lower() if mark.kind is Kind.TEST else "reached"
    code = " ".join(code.split())
    short = code if len(code) <= 60 else f"{code[:57]}..."
    return f"{name}:{layout.line_at(mark.start)} `{short}` is never {never}"


def _shortfall(side: Side, demand: Demand, found: Reach, weak_ran: bool) -> Iterator[Shortfall]:
    need = demand.need
    if found.meets(need):
        return
    detail = describe(side, need)
    if not found.meets(need, Under.ANY):
        if not any((it, Under.ANY) in found.first_by for it in points(need.site.marks[0])):
            lack, detail = Lack.UNRUN, detail * demand.of_user
        else:
            lack = Lack.ONE_WAY
    elif need.under is Under.WEAK_MEMORY:
        lack, detail = Lack.ONLY_IN_ORDER, f"{detail} in a search"
        if not weak_ran:  # which is said once, of the whole review
            return
    elif need.under is Under.NO_ASSERTS:
        lack, detail = Lack.IN_ASSERT, f"{detail} in a build without assertions"
    else:
        lack, detail = Lack.USERS, f"{detail} at the file's own sizes"
    if demand.of_user and lack in (Lack.UNRUN, Lack.ONE_WAY):
        lack = Lack.USERS
    detail = f"{detail}{' in the old code' * demand.line.removed}." if detail else ""
    reason = side.reason_unreached(need.point.mark.file, need.site.function, need.site.text)
    yield Shortfall(demand.line, lack, " ".join(filter(None, [detail, reason])))


def _tests_in(side: Side, file: str, function: str) -> Iterator[list[str]]:
    layout = side.layout(file)
    for site in (it for it in layout.sites if it.function == function):
        tests = (it for it in site.marks if it.kind is Kind.TEST)
        yield from (c_source.words(layout.text[it.start : it.end]) for it in tests)


def _is_kept_guard(side: Side, other: Side, need: Need) -> bool:
    """A test that is listed as going only one way, and that the patch keeps word for word."""
    mark, function = need.point.mark, need.site.function
    if mark.kind is not Kind.TEST or mark.file not in other.compiled:
        return False
    code = side.layout(mark.file).text[mark.start : mark.end]
    listed = side.reason_unreached(mark.file, function, code) is not None
    return listed and c_source.words(code) in _tests_in(other, mark.file, function)


def _of_side(
    evidence: Evidence, other: Side, needs: Needs, lines: Iterable[Line], hints: Hints, pool: Pool
) -> Iterator[Shortfall]:
    found = [it for line in lines for it in needs.of(line)]
    yield from (it for it in found if isinstance(it, Shortfall))
    demands = [it for it in found if isinstance(it, Demand)]
    demands = [it for it in demands if not _is_kept_guard(evidence.side, other, it.need)]
    if evidence.faulty:
        demands = [it for it in demands if it.need.point.mark.kind is not Kind.TEST]
        demands = [it for it in demands if not it.line.replaced]
    wanted: Collection[Need] = {it.need for it in demands}
    reached = reach.measure(
        evidence.side, wanted, evidence.checks, hints, pool, not evidence.faulty
    )
    weak_ran = any(map(is_weak, evidence.checks))
    missed = [s for it in demands for s in _shortfall(evidence.side, it, reached, weak_ran)]
    yield from missed
    if missed and reached.troubles:
        yield Shortfall(missed[0].line, missed[0].lack, reached.troubles[0].splitlines()[0])


def shortfalls(
    changed: Sequence[Line], after: Evidence, before: Evidence, hints: Hints, pool: Pool
) -> list[Shortfall]:
    """A removed line is judged in the old code: only a check that ran it there can miss it now."""
    added = [it for it in changed if not it.removed]
    new, old = (Needs(it.side, changed, before.side.tree) for it in (after, before))
    found = list(_of_side(after, before.side, new, added, hints, pool))
    short = {(it.line.file, it.line.number) for it in found}
    removed = [it for it in changed if it.removed]
    removed = [it for it in removed if not (it.replaced and (it.file, it.number) in short)]
    built = [it for it in removed if it.file in before.side.compiled]
    found += [Shortfall(it, Lack.UNRUN) for it in removed if it not in built and not it.replaced]
    return [*found, *_of_side(before, after.side, old, built, hints, pool)]

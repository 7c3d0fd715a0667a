"""Writes the docs' tables from what `check --record` and `mutate --record` last found.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`, and NAME is a function here.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lockproof.core.model import Check, Strength, Tier, Verdict, checks_of, matches
from lockproof.core.results import NOT_SELECTED, CheckResult, ClaimResult, judge
from lockproof.mutation import generated, operators
from lockproof.suite import records
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review
from lockproof.system.paths import suite_root

SUITE = load_suite(suite_root())
CHECKS = checks_of(SUITE.claims)
OUTCOMES = records.outcomes(SUITE.folders, CHECKS)
MUTANTS = generated.in_suite(SUITE)
TOOLS = {"tlc": "TLC", "genmc": "GenMC", "cbmc": "CBMC", "z3": "Z3"}
LOCKS = ("lwlock", "lockless-v1", "lockless")
SCALE = (
    *("lwlock/tlc-coarse-5", "lwlock/tlc-progress-coarse-4"),
    *("lockless/tlc-coarse-5-plain", "lockless/tlc-progress-coarse-4"),
    "lwlock/genmc-rc11-?-?-?",
)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"| {' | '.join(heads)} |"
    yield "|---" * len(heads) + "|"
    yield from (f"| {' | '.join(map(str, row))} |" for row in rows)


def _protocol(whole_id: str) -> str:
    return whole_id.partition("/")[0]


def _name(whole_id: str) -> str:
    return f"`{whole_id.partition('/')[2]}`"


def _size(check: Check) -> list[int]:
    """Its backends, or else its writers and its readers."""
    names = ("backends",) if "backends" in check.bounds else ("writers", "readers")
    return [size for name in names if isinstance(size := check.bounds.get(name), int)]


def _rank(result: CheckResult) -> tuple[int, int, bool]:
    """The least is the strongest and largest pass, or the smallest refutation."""
    size, strength = sum(_size(result.check)), result.outcome.strength
    if result.verdict is Verdict.REFUTED or strength is None:
        return 0, size, False
    return list(Strength).index(strength), -size, "reduced" in result.check.bounds


def _evidence(result: ClaimResult) -> Iterator[str]:
    deciding = [it for it in result.checks if it.verdict is result.verdict]
    for tool in dict.fromkeys(it.check.tool for it in deciding):
        best = min((it for it in deciding if it.check.tool == tool), key=_rank)
        words = [TOOLS.get(tool, tool), "+".join(map(str, _size(best.check)))]
        if best.verdict is Verdict.HOLDS and best.outcome.strength is not Strength.EXHAUSTIVE:
            words.append(str(best.outcome.strength))
        if "reduced" in best.check.bounds:
            words.append("[reduced](reductions.md)")
        elif "swap_retries" in best.check.bounds and best.verdict is Verdict.HOLDS:
            words.append("[with no retries](reductions.md#swap-loops-in-the-other-long-checks)")
        yield " ".join(filter(None, words))


def claims() -> Iterator[str]:
    stated: dict[str, str] = {}

    def row(result: ClaimResult) -> Sequence[str]:
        claim = result.claim
        first = stated.setdefault(claim.statement, claim.id)
        statement = claim.statement if first == claim.id else f"As `{first}`"
        if result.verdict is Verdict.NOT_RUN:
            return _name(claim.id), f"not recorded; expected: {claim.expected}", "", statement
        return _name(claim.id), result.verdict, ", ".join(_evidence(result)), statement

    stock_first = sorted(SUITE.claims, key=lambda claim: _protocol(claim.id) != "lwlock")
    for protocol, own in groupby(stock_first, lambda claim: _protocol(claim.id)):
        yield from (f"## {protocol}", "")
        rows = (row(judge(claim, OUTCOMES)) for claim in own)
        yield from (*_table(("Claim", "Verdict", "By", "Statement"), rows), "")


def barriers() -> Iterator[str]:
    def kill(mutant: generated.Generated, tool: str) -> str:
        own = (it for it in (mutant.killer, mutant.reference) if it and f"/{tool}-" in it.check)
        if killer := next(own, None):
            check = killer.check.removeprefix(f"{_protocol(mutant.id)}/")
            return f"**{killer.property}** in `{check}`"
        return "None found" if mutant.killer or mutant.harmless else "Not yet tried"

    def row(mutant: generated.Generated) -> Sequence[str]:
        words = mutant.killer.finding if mutant.killer else mutant.harmless or ""
        tools = (kill(mutant, "stepper"), kill(mutant, "genmc"))
        return _name(mutant.id), *tools, words[:1].upper() + words[1:]

    heads = ("Mutant", "The stepper", "GenMC", "What goes wrong, or why nothing does")
    ordering = (it for it in MUTANTS if it.change.kind in operators.ORDERING)
    for protocol, own in groupby(ordering, lambda it: _protocol(it.id)):
        yield from (f"## {protocol}", "", *_table(heads, map(row, own)), "")


def mutants() -> Iterator[str]:
    review = load_review(suite_root())
    tiers = {check.id: check.tier for check in (*CHECKS, *checks_of(review.claims))}

    def row(title: str, folders: Iterable[Path]) -> Sequence[object]:
        own = [folder for folder in folders if (folder / generated.NAME).exists()]
        killers = [tiers[it.check] for at in own for it in records.read(at).killers.values()]
        quick, spared = killers.count(Tier.QUICK), sum(map(generated.count_harmless, own))
        return title, len(killers) + spared, quick, len(killers) - quick, spared

    heads = ("Of", "Mutants", "Killed in the quick tier", "In a longer one", "With a reason")
    suite = row("The C library and the specs", SUITE.folders.values())
    return _table(heads, (suite, row("PostgreSQL 18's two files", review.folders.values())))


def release_costs() -> Iterator[str]:
    def row(asleep: int, arriving: str = "") -> Sequence[object]:
        name = f"stepper-cost-{asleep}" + f"-with-{arriving}" * bool(arriving)
        costs = (OUTCOMES[f"{lock}/{name}"].explored["atomic_operations"] for lock in LOCKS)
        return asleep, arriving.replace("-", " ") or "nobody", *costs

    heads = ("Readers asleep", "Arriving during the release", *(f"`{it}`" for it in LOCKS))
    arrivals = (f"{count}-{kind}" for kind in ("writers", "readers") for count in (10, 100))
    return _table(heads, (row(1), row(100), *(row(1, it) for it in arrivals)))


def tiers() -> Iterator[str]:
    def row(tier: Tier) -> Sequence[object]:
        own = [check.id for check in CHECKS if check.tier is tier]
        times = [OUTCOMES[name].seconds for name in own if name in OUTCOMES]
        return f"`{tier}`", len(own), len(times), f"{sum(times):,.0f} s"

    return _table(("Tier", "Checks that it adds", "Recorded", "Their own times"), map(row, Tier))


def scale() -> Iterator[str]:
    def row(check: Check) -> Sequence[object]:
        outcome = OUTCOMES.get(check.id, NOT_SELECTED)
        explored = ", ".join(f"{count:,} {what}" for what, count in outcome.explored.items())
        return f"`{check.id}`", check.tier, outcome.others, explored, f"{outcome.seconds:.0f} s"

    chosen = (check for glob in SCALE for check in CHECKS if matches(check.id, [glob]))
    return _table(("Check", "Tier", "Verdict", "Explored", "Time"), map(row, chosen))


TABLES: dict[str, Callable[[], Iterator[str]]] = {
    it.__name__: it for it in (claims, barriers, mutants, release_costs, tiers, scale)
}


def current(page: str) -> str:
    def fill(match: re.Match[str]) -> str:
        table = "\n".join(TABLES[match[1]]()).strip()
        return f"<!-- table: {match[1]} -->\n{table}\n<!-- end -->"

    return re.sub(r"(?s)<!-- table: (\w+) -->\n.*?<!-- end -->", fill, page)


if __name__ == "__main__":
    for path in suite_root().glob("docs/*.md"):
        path.write_text(current(path.read_text()))

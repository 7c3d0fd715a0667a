"""Prints docs/barriers.md, from what `lockproof mutate --record` last found."""

from collections.abc import Iterator
from itertools import groupby

from lockproof.claims import load_suite
from lockproof.mutation import generated, operators
from lockproof.paths import suite_root

INTRODUCTION = """# Every barrier

Each row takes the ordering off one atomic operation of the C library, or drops one fence.
`lockproof mutate PROTOCOL/MUTANT --tier full` prints the counterexample. "None found" is true of
the checks in that protocol's `mutants.toml`, and is no licence to remove a barrier: see
[mutants](mutants.md). `ci/barriers.py` writes this page."""


def _row(mutant: generated.Generated) -> str:
    killer = mutant.killer
    if killer:
        result = f"**{killer.property}** in `{killer.check.partition('/')[2]}`"
        result += f": {killer.finding}" if killer.finding else ""
    else:
        result = f"None found. {mutant.harmless}" if mutant.harmless else "Not yet tried"
    return f"| `{mutant.id.partition('/')[2]}` | {result} |"


def lines() -> Iterator[str]:
    yield INTRODUCTION
    mutants = generated.in_suite(load_suite(suite_root()))
    barriers = (it for it in mutants if it.change.kind in operators.ORDERING)
    for protocol, own in groupby(barriers, lambda it: it.id.partition("/")[0]):
        yield from ("", f"## {protocol}", "", "| Mutant | Without it |", "|---|---|")
        yield from map(_row, own)


if __name__ == "__main__":
    print("\n".join(lines()))

"""Splits a run's checks between machines, and puts their outcomes together again."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from pydantic import BaseModel, ValidationError

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Claim, Files, Verdict, checks_of
from lockproof.core.results import Outcome
from lockproof.suite import schema
from lockproof.system import cache

IN_ANOTHER = Outcome(Verdict.NOT_RUN, detail="in another shard")


class Shard(BaseModel):
    """The field `shard` of a run's JSON."""

    number: int
    of: int
    run: str  # a digest of the suite, the claims and the checks that all the shards share
    claims: list[str]
    checks: list[str]
    outcomes: dict[str, Outcome]


class _Document(BaseModel):
    shard: Shard


def share(checks: Iterable[Check], number: int, of: int) -> list[Check]:
    """Each check goes, the longest first, to the shard that has the least so far."""
    loads, own = [0] * of, []
    for check in sorted(checks, key=lambda check: (-check.seconds, check.id)):
        lightest = loads.index(min(loads))
        loads[lightest] += check.seconds
        own += [check] * (lightest == number - 1)
    return own


def digest(files: Files, claims: Sequence[Claim], checks: Iterable[str]) -> str:
    asked = [repr((c.id, c.property, c.expected, [it.id for it in c.checks])) for c in claims]
    targets = [repr(check.target) for check in checks_of(claims)]
    return cache.digest(chain(asked, targets, sorted(checks), *sorted(files.items())))


def read(paths: Sequence[Path]) -> list[Shard]:
    """Every shard of one run, each once."""
    shards = []
    for path in paths:
        try:
            shards.append(_Document.model_validate_json(path.read_bytes()).shard)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        except ValidationError as error:
            raise InputError(f"{path} is no shard's JSON: {schema.describe(error)}") from error
        if (shards[-1].run, shards[-1].of) != (shards[0].run, shards[0].of):
            raise InputError(f"{path} and {paths[0]} are shards of different runs")
    numbers = [shard.number for shard in shards]
    for number in range(1, shards[0].of + 1):
        if (count := numbers.count(number)) != 1:
            raise InputError(f"shard {number}/{shards[0].of} is given {count} times")
    return shards


def outcomes(shards: Sequence[Shard]) -> Mapping[str, Outcome]:
    found = {name: outcome for shard in shards for name, outcome in shard.outcomes.items()}
    if lost := set(shards[0].checks) - set(found):
        raise InputError(f"no shard has a result for {min(lost)}")
    return found

"""Claims, the checks that decide them, and the seeded bugs that those checks must catch."""

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from lockproof.core.errors import InputError

MIRRORS = "CMirrorsSpec"  # the property that a Mirror has
RACE_FREE = "NoDataRace"

Bounds = Mapping[str, int | str | list[str]]
Files = Mapping[str, str]  # texts, by relative path


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTIAL = "partial"  # of a claim: some of its checks held, and others that were due did not run
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    NOT_RUN = "not-run"
    ERROR = "error"


class Strength(StrEnum):
    PROVED = "proved"
    EXHAUSTIVE = "exhaustive"
    BOUNDED = "bounded"
    SAMPLED = "sampled"


class Tier(StrEnum):
    QUICK = "quick"
    FULL = "full"
    DEEP = "deep"

    def includes(self, other: "Tier") -> bool:
        return list(Tier).index(other) <= list(Tier).index(self)


@dataclass(frozen=True)
class Model:
    """What TLC checks. The paths are relative to the suite's root."""

    module: Path
    config: Path
    show: tuple[str, ...]


@dataclass(frozen=True)
class Proof:
    """What Z3 proves: this model's invariants, whatever its constants."""

    instance: Model


@dataclass(frozen=True)
class StepProof:
    """What CBMC proves of one call: a function of a file in proofs/, over a library."""

    library: Path
    file: Path
    function: str
    defines: Mapping[str, int | str]
    unwind: int
    loops: Mapping[str, int]
    solver: str
    pointer_checks: bool


@dataclass(frozen=True)
class Scenario:
    name: str
    harness: str
    path: str  # of its C file, relative to the suite's root
    defines: Mapping[str, int | str]
    about: str = ""
    cut_retries: bool = False  # whether GenMC may drop the runs that go round a swap loop again

    @property
    def file(self) -> str:
        return Path(self.path).name


@dataclass(frozen=True)
class Program:
    """What a C checker runs: a scenario over a protocol's library, or over the tree in review."""

    protocol: str
    scenario: Scenario
    memory: str = "sc"
    preemptions: int | None = None
    unwind: int = 1
    directed: bool = False
    view: str | None = None  # a file to compile after the library, relative to the suite's root
    variant: str | None = None

    @property
    def library(self) -> Path:
        name = f"{self.protocol}-{self.variant}" if self.variant else self.protocol
        return Path("c_ref", name, f"{name}.c")


@dataclass(frozen=True)
class Mirror:
    """A model and a program that should be able to take just the same steps."""

    model: Model
    program: Program
    samples: int | None = None  # how many steps to follow, if not all
    refuted: Model | None = None  # if the steps to follow are this model's counterexample


@dataclass(frozen=True)
class Check:
    id: str
    tool: str
    tier: Tier
    target: Model | Program | Mirror | Proof | StepProof
    properties: frozenset[str]
    bounds: Bounds
    seconds: int  # a rough guess at its cost, so that long checks start first
    # Properties that each want a verdict, even if that takes more searches after a violation.
    claimed: frozenset[str] = frozenset()
    twin_of: str | None = None  # the GenMC check that this one repeats under the stepper

    def is_named_by(self, patterns: Sequence[str]) -> bool:
        return any(matches(name, patterns) for name in (self.id, self.twin_of) if name)


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str
    source: str
    expected: Verdict
    property: str
    checks: tuple[Check, ...]
    refuted_by: frozenset[str] = frozenset()
    finding: str = ""
    headline: bool = False


@dataclass(frozen=True)
class Edit:
    file: str
    find: str
    replace: str
    within: str | None = None  # the C function to look in


@dataclass(frozen=True)
class Bug:
    id: str
    about: str
    property: str
    edits: tuple[Edit, ...]
    checks: tuple[Check, ...]
    harmless: str | None = None  # why its checks must pass it instead


@dataclass(frozen=True)
class Suite:
    folders: Mapping[str, Path]  # by protocol, where its claims.toml is
    files: Files  # the specs, models and C
    claims: tuple[Claim, ...]
    bugs: tuple[Bug, ...] = ()


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


def matches(name: str, patterns: Iterable[str]) -> bool:
    return _any_of(tuple(patterns)).match(name) is not None


def require_matches(patterns: Iterable[str], names: list[str], what: str) -> None:
    for pattern in patterns:
        if not any(map(_any_of((pattern,)).match, names)):
            raise InputError(f"{pattern!r} matches no {what}")


def select_claims(suite: Suite, patterns: tuple[str, ...]) -> tuple[Claim, ...]:
    require_matches(patterns, [claim.id for claim in suite.claims], "claim; see `lockproof list`")
    return tuple(claim for claim in suite.claims if matches(claim.id, patterns or ["*"]))


def checks_of(claims: Iterable[Claim]) -> list[Check]:
    """Each check once, however many of the claims it serves."""
    return list({check.id: check for claim in claims for check in claim.checks}.values())

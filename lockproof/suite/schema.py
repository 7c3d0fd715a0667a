"""The formats of the suite's TOML files, which docs/suite.md describes."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from lockproof.core.errors import InputError

NAME = r"^[a-z0-9]+(-[a-z0-9]+)*$"
Name = Annotated[str, StringConstraints(pattern=NAME)]
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[list[Name], Field(min_length=1)]
Globs = Annotated[list[Text], Field(min_length=1)]
Defines = dict[Identifier, int | Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_ ]*$")]]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Family(Table):
    tier: Literal["quick", "full", "deep"] = "quick"
    seconds: int = Field(default=1, ge=1)


class TlcFamily(Family):
    tool: Literal["tlc"]
    module: Identifier
    models: Names


class MirrorFamily(Family):
    tool: Literal["mirror"]
    models: Names
    samples: int | None = Field(default=None, ge=1)


class RetraceFamily(Family):
    tool: Literal["retrace"]
    models: Names


class Z3Family(Family):
    tool: Literal["z3"]
    module: Identifier


class StepFamily(Family):
    tool: Literal["cbmc-step"]
    file: Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+/\w+\.c$")]
    steps: Names
    property: Identifier
    defines: Defines = {}
    unwind: int = Field(default=3, ge=1)
    loops: dict[
        Annotated[str, StringConstraints(pattern=r"^\w+\.\d+$")], Annotated[int, Field(ge=1)]
    ] = {}
    solver: Literal["sat", "z3"] = "sat"
    pointer_checks: bool = True


ProofFamily = Z3Family | StepFamily


class ScenarioFamily(Family):
    scenarios: Names
    defines: Defines = {}
    variant: Name | None = None
    oracles: list[Identifier] = []


class GenmcFamily(ScenarioFamily):
    tool: Literal["genmc"]
    memory: list[Literal["rc11", "imm", "sc"]] = Field(min_length=1)
    preemptions: int | None = Field(default=None, ge=0)


class CbmcFamily(ScenarioFamily):
    tool: Literal["cbmc"]
    memory: list[Literal["tso", "pso", "sc"]] = Field(min_length=1)
    unwind: int = Field(default=1, ge=1)


class StepperFamily(ScenarioFamily):
    tool: Literal["stepper"]
    preemptions: int | None = Field(default=None, ge=0)


ProgramFamily = GenmcFamily | CbmcFamily | StepperFamily


class ClaimEntry(Table):
    id: Name
    statement: Text
    source: Text
    property: Identifier
    expected: Literal["holds", "refuted"]
    checks: Globs = ["*"]
    refuted_by: list[Text] = []
    finding: str = ""
    headline: bool = False


class MirrorEntry(Table):
    module: Identifier
    view: Identifier | None = None
    library: Name | None = None
    defines: Defines = {}


class ClaimsFile(Table):
    format: Literal[1]
    harness: Name | None = None
    show: list[Text] = []
    mirror: MirrorEntry | None = None
    claims: list[ClaimEntry] = Field(min_length=1)
    checks: list[
        Annotated[
            TlcFamily | MirrorFamily | RetraceFamily | ProofFamily | ProgramFamily,
            Field(discriminator="tool"),
        ]
    ]


class ScenarioEntry(Table):
    file: Annotated[str, StringConstraints(pattern=r"^\w+\.c$")]
    backends: int = Field(default=2, ge=1, le=10_000)
    defines: Defines = {}
    oracles: list[Identifier] | None = None
    directed: bool = False
    cut_retries: bool = False
    about: str = ""


class ScenariosFile(Table):
    format: Literal[1]
    oracles: list[Identifier]
    scenarios: dict[Name, ScenarioEntry]


class EditEntry(Table):
    file: Text
    find: Annotated[str, StringConstraints(min_length=1)]
    replace: str


class BugEntry(Table):
    id: Name
    about: Text
    property: Identifier
    checks: Globs
    edits: list[EditEntry] = Field(min_length=1)
    harmless: Text | None = None


class BugsFile(Table):
    format: Literal[1]
    bugs: list[BugEntry]


class HarmlessEntry(Table):
    mutants: Globs
    because: Text


class MutantsFile(Table):
    format: Literal[1]
    files: Globs
    under: Globs
    skip: list[Text] = []
    harmless: list[HarmlessEntry] = []


class Killer(Table):
    check: Text
    property: Identifier
    finding: str = ""


class Run(Table):
    asked: Text  # a digest of the check's bounds and properties
    seconds: float
    strength: Literal["proved", "exhaustive", "bounded", "sampled"] | None = None  # if it ended
    refutes: list[Identifier] = []
    explored: dict[Text, int] = {}


class Record(Table):
    format: Literal[1] = 1
    runs: dict[Text, Run] = {}  # by check
    states: dict[Text, int] = {}  # by check
    killers: dict[Text, Killer] = {}  # by mutant


T = TypeVar("T", bound=BaseModel)


def describe(error: ValidationError) -> str:
    """The first problem, as `claims[2].expected: ...`."""
    first = error.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
    return f"{place.lstrip('.')}: {first['msg']}" if place else first["msg"]


def parse_toml(name: str, text: str, schema: type[T]) -> T:
    try:
        return schema.model_validate(tomllib.loads(text))
    except ValidationError as error:
        raise InputError(f"{name}: {describe(error)}") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: {error}") from error


def read_toml(path: Path, schema: type[T]) -> T:
    try:
        return parse_toml(str(path), path.read_text(encoding="utf-8-sig"), schema)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from error

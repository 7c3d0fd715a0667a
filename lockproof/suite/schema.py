"""The formats of the suite's TOML files, which docs/suite.md describes."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    ValidationError,
)

from lockproof.core.errors import InputError

NAME = r"^[a-z0-9]+(-[a-z0-9]+)*$"
Name = Annotated[str, StringConstraints(pattern=NAME)]
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Names = Annotated[list[Name], Field(min_length=1)]
Globs = Annotated[list[Text], Field(min_length=1)]
Defines = dict[Identifier, int | Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_ ]*$")]]

# In TLC's own syntax: a number, a name, a quoted string, or a set of these.
_ELEMENT = r'(-?[0-9]+|[A-Za-z_][A-Za-z0-9_]*|"[A-Za-z0-9_ .:/-]*")'
_VALUE = re.compile(rf"{_ELEMENT}|\{{ *({_ELEMENT}( *, *{_ELEMENT})*)? *\}}")


def _bound(value: object) -> str:
    """The value as a .cfg has it. Nothing that it lets through can end the constant's line."""
    match value:
        case bool():
            return str(value).upper()
        case int():
            return str(value)
        case list() if all(isinstance(it, str) and '"' not in it for it in value):
            text = "{" + ", ".join(f'"{it}"' for it in value) + "}"
        case _:
            text = value if isinstance(value, str) else ""
    if not _VALUE.fullmatch(text):
        raise ValueError(
            f'{value!r} is no bound: give a number, true or false, a name such as "b0", a set such '
            'as "{b0, b1}", or a list of plain strings'
        )
    return text


Constants = dict[Identifier, Annotated[str, PlainValidator(_bound)]]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Family(Table):
    tier: Literal["quick", "full", "deep"] = "quick"
    seconds: int = Field(default=1, ge=1)


class ModelFamily(Family):
    """Either `models`, each with its .cfg, or one check with a `name`, whose .cfg is generated."""

    models: Names = []
    name: Name | None = None
    specification: Identifier | None = None
    bounds: Constants = {}
    substitute: dict[Identifier, Identifier] = {}


class TlcFamily(ModelFamily):
    tool: Literal["tlc"]
    module: Identifier | None = None
    symmetry: Identifier | None = None
    view: Identifier | None = None
    action_constraints: list[Identifier] = []
    constraints: list[Identifier] = []
    invariants: list[Identifier] = []
    properties: list[Identifier] = []
    check_deadlock: bool = True


class MirrorFamily(ModelFamily):
    tool: Literal["mirror"]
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
    memory: list[Literal["rc11", "sc"]] = Field(default=["rc11"], min_length=1)
    preemptions: int | None = Field(default=None, ge=0)


ProgramFamily = GenmcFamily | CbmcFamily | StepperFamily
AnyFamily = TlcFamily | MirrorFamily | RetraceFamily | ProofFamily | ProgramFamily


class ClaimEntry(Table):
    """A variant's change may leave out any key but the id, and the file may give the source."""

    id: Name
    statement: Text = ""
    source: Text = ""
    property: Identifier = ""
    expected: Literal["holds", "refuted"] = "holds"
    checks: Globs = ["*"]
    refuted_by: list[Text] = []
    finding: str = ""
    headline: bool = False


class MirrorEntry(Table):
    module: Identifier | None = None  # only a variant may leave it out
    specification: Identifier | None = None
    bounds: Constants = {}
    view: Identifier | None = None
    library: Name | None = None
    defines: Defines = {}


class Selection(Table):
    claims: list[Text] | None = None
    checks: list[Text] | None = None


class ClaimsFile(Table):
    format: Literal[1]
    extends: Name | None = None
    keep: Selection = Selection()
    drop: Selection = Selection()
    rename: dict[Identifier, Identifier] = {}
    harness: Name | None = None
    source: Text = ""
    show: list[Text] = []
    module: Identifier | None = None  # for the tlc checks that name none
    bounds: Constants = {}
    mirror: MirrorEntry | None = None
    claims: list[ClaimEntry] = []
    checks: list[Annotated[AnyFamily, Field(discriminator="tool")]] = []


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
    within: Identifier | None = None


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
    references: dict[Text, Killer] = {}  # by mutant, GenMC's kill of what the stepper killed too
    covered_by: dict[Text, list[Text]] = {}  # checks, by a target's function


T = TypeVar("T", bound=BaseModel)


def describe(error: ValidationError) -> str:
    """The first problem, as `claims[2].expected: ...`."""
    first = error.errors()[0]
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
    message = first["msg"].removeprefix("Value error, ")
    return f"{place.lstrip('.')}: {message}" if place else message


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

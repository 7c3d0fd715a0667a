"""Saved schedules: the steps that led the stepper to a violation, for `lockproof replay`."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from lockproof.core.errors import InputError
from lockproof.core.trace import Schedule
from lockproof.suite import schema
from lockproof.system import cache
from lockproof.system.paths import cache_folder

_Learned = Annotated[str, Field(pattern=r"^(racy|counts-spins|counts-loads)=[ -~]{1,200}$")]


class _File(schema.Table):
    """A search's schedule is in format 2, which has `choices` and `learned`."""

    format: Literal[1, 2]
    check: str
    steps: list[Annotated[int, Field(ge=0, lt=2**16)]] = Field(max_length=100_000)
    choices: list[Annotated[int, Field(ge=0, lt=32)]] | None = None
    learned: list[_Learned] = Field(default=[], max_length=1000)

    @model_validator(mode="after")
    def _fits_its_format(self) -> Self:
        if self.format == 1 and (self.choices is not None or self.learned):
            raise ValueError("format 1 has only steps")
        if self.format == 2 and (self.choices is None or len(self.choices) != len(self.steps)):
            raise ValueError("format 2 has a choice for each step")
        return self


def save(check_id: str, schedule: Schedule) -> Path:
    choices = None if schedule.choices is None else list(schedule.choices)
    file = _File(
        format=1 if choices is None else 2,
        check=check_id,
        steps=list(schedule.steps),
        choices=choices,
        learned=list(schedule.learned),
    )
    text = file.model_dump_json(exclude_defaults=True) + "\n"
    name = f"{cache.digest([text])[:12]}.json"
    return cache.write_whole(cache_folder("schedules") / name, text.encode())


def load(path: Path) -> tuple[str, Schedule]:
    """With the id of its check."""
    try:
        file = _File.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        raise InputError(f"{path} is not a saved schedule: {schema.describe(error)}") from error
    choices = None if file.choices is None else tuple(file.choices)
    return file.check, Schedule(tuple(file.steps), choices, tuple(file.learned))

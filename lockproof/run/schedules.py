"""Saved schedules: the steps that led the stepper to a violation, for `lockproof replay`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from lockproof.core.errors import InputError
from lockproof.suite import schema
from lockproof.system import cache
from lockproof.system.paths import cache_folder


class Schedule(schema.Table):
    """`steps` names a backend for each step. After them, the scenario directs the rest."""

    format: Literal[1]
    check: str
    steps: list[Annotated[int, Field(ge=0, lt=2**16)]] = Field(max_length=100_000)


def save(check_id: str, steps: Sequence[int]) -> Path:
    text = Schedule(format=1, check=check_id, steps=list(steps)).model_dump_json() + "\n"
    name = f"{cache.digest([text])[:12]}.json"
    return cache.write_whole(cache_folder("schedules") / name, text.encode())


def load(path: Path) -> Schedule:
    try:
        return Schedule.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        raise InputError(f"{path} is not a saved schedule: {schema.describe(error)}") from error

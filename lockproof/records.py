"""A protocol's recorded.json: what earlier runs found. No verdict is ever taken from it."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from lockproof import schema
from lockproof.errors import InputError
from lockproof.model import Verdict
from lockproof.results import ClaimResult

NAME = "recorded.json"


def read(folder: Path) -> schema.Record:
    path = folder / NAME
    try:
        return schema.Record.model_validate_json(path.read_bytes() if path.exists() else "{}")
    except ValidationError as error:
        raise InputError(f"{path}: {schema.describe(error)}") from error


def _by_protocol(entries: Mapping[str, object]) -> dict[str, dict[str, object]]:
    grouped: dict[str, dict[str, object]] = {}
    for whole_id, value in entries.items():
        protocol, _, name = whole_id.partition("/")
        grouped.setdefault(protocol, {})[name] = value
    return grouped


def update(folders: Mapping[str, Path], section: str, entries: Mapping[str, object]) -> None:
    """Each entry goes to its protocol's folder. None removes one."""
    for protocol, own in _by_protocol(entries).items():
        record = read(folders[protocol]).model_dump()
        record[section] = {name: it for name, it in (record[section] | own).items() if it}
        text = json.dumps(record, indent=1, sort_keys=True, default=dict)
        (folders[protocol] / NAME).write_text(text + "\n")


def state_counts(results: Iterable[ClaimResult]) -> dict[str, int]:
    """Of the models that TLC searched to the end."""
    return {
        it.check.id: it.outcome.explored["states"]
        for result in results
        for it in result.checks
        if it.check.tool == "tlc" and it.outcome.others is Verdict.HOLDS
    }


def changed_counts(
    folders: Mapping[str, Path], counts: Mapping[str, int]
) -> dict[str, dict[str, object]]:
    return {
        f"{protocol}/{name}": {"recorded": recorded, "found": own[name]}
        for protocol, own in _by_protocol(counts).items()
        for name, recorded in read(folders[protocol]).states.items()
        if own.get(name, recorded) != recorded
    }

"""A protocol's recorded.json: what earlier runs found. No command takes a verdict from it."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import ValidationError

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Strength, Verdict
from lockproof.core.results import ClaimResult, Outcome, Violation
from lockproof.core.trace import Trace
from lockproof.suite import schema
from lockproof.system import cache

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


def _text(record: schema.Record) -> str:
    """JSON with a line for each entry."""

    def section(name: str, entries: Mapping[str, object]) -> str:
        lines = (f"\n  {json.dumps({key: entries[key]})[1:-1]}" for key in sorted(entries))
        return f',\n "{name}": {{{",".join(lines)}\n }}'

    sections = sorted(record.model_dump(exclude_defaults=True).items())
    return f'{{\n "format": {record.format}{"".join(section(*it) for it in sections)}\n}}\n'


def update(folders: Mapping[str, Path], section: str, entries: Mapping[str, object]) -> None:
    """Each entry goes to its protocol's folder. None removes one."""
    for protocol, own in _by_protocol(entries).items():
        record = read(folders[protocol]).model_dump()
        record[section] = {name: it for name, it in (record[section] | own).items() if it}
        (folders[protocol] / NAME).write_text(_text(schema.Record.model_validate(record)))


def hints(folders: Mapping[str, Path]) -> dict[str, list[str]]:
    """Which checks to try first, to see a line of a target's function run."""
    own = ((name, read(folder).covered_by) for name, folder in folders.items())
    return {f"{name}/{function}": checks for name, it in own for function, checks in it.items()}


def _asked(check: Check) -> str:
    return cache.digest([repr(sorted(check.bounds.items())), *sorted(check.properties)])[:8]


def runs(results: Iterable[ClaimResult]) -> dict[str, object]:
    """Of the checks that came to a verdict."""
    return {
        it.check.id: {
            "asked": _asked(it.check),
            "seconds": round(it.outcome.seconds, 1),
            "strength": it.outcome.strength and it.outcome.strength.value,
            "refutes": sorted({violation.property for violation in it.outcome.violations}),
            "explored": {k: n for k, n in it.outcome.explored.items() if k != "states"},
        }
        for result in results
        for it in result.checks
        if it.verdict in (Verdict.HOLDS, Verdict.REFUTED)
    }


def outcomes(folders: Mapping[str, Path], checks: Iterable[Check]) -> dict[str, Outcome]:
    """For the docs: each check's last run, without traces, unless its bounds have changed since."""
    kept = {protocol: read(folder) for protocol, folder in folders.items()}
    found = {}
    for check in checks:
        protocol, _, name = check.id.partition("/")
        run, states = kept[protocol].runs.get(name), kept[protocol].states.get(name)
        if run and run.asked == _asked(check):
            found[check.id] = Outcome(
                Verdict.HOLDS if run.strength else Verdict.UNKNOWN,
                tuple(Violation(broken, "", Trace(())) for broken in run.refutes),
                Strength(run.strength) if run.strength else None,
                explored=({"states": states} if states else {}) | run.explored,
                seconds=run.seconds,
            )
    return found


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

"""`--set NAME=VALUE`: other bounds for a run, with no file edited."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Claim, Model, Program, Suite, checks_of
from lockproof.source import tlc_config

_VALUE = re.compile(r'\w+|"[\w ]*"|\{[\w", ]*\}')


def parse(settings: Sequence[str]) -> dict[str, str]:
    parsed = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        if not name.isidentifier() or not _VALUE.fullmatch(value):
            raise InputError(f"--set {setting}: give NAME=VALUE, with a number, a word or a set")
        parsed[name] = value
    return parsed


def _by_bound(check: Check, settings: Mapping[str, str]) -> dict[str, str]:
    """By each name as `lockproof list` shows it. A constant's own name will do for that."""
    return {
        name if name in check.bounds else tlc_config.bound_name(name): value
        for name, value in settings.items()
    }


def _constant(name: str, old: str, new: str) -> str:
    """A number in place of a set of backends or of numbers is its size."""
    if (first := re.fullmatch(r"\{ (\d+)[\d, ]*\}", old)) and new.isdecimal():
        return "{" + ", ".join(str(int(first[1]) + number) for number in range(int(new))) + "}"
    if old.startswith("{") and '"' not in old and new.isdecimal():
        letter = re.sub(r"[^A-Za-z]", "", old)[:1] or name[0].lower()
        return "{" + ", ".join(f"{letter}{number}" for number in range(int(new))) + "}"
    return f'"{new}"' if old.startswith('"') and new.isidentifier() else new


def _in_model(check: Check, text: str, settings: Mapping[str, str]) -> tuple[Check, str]:
    config = tlc_config.parse(text)
    words, keys = [], config.bound_names()
    for name, value, substitute in config.assignments():
        if (new := settings.get(keys[name])) is not None:
            module, bracket, _ = (value or substitute).rpartition("] ")
            scope = module + bracket if module.startswith("[") else ""
            value, substitute = scope + _constant(name, value.removeprefix(scope), new), ""
        words.append(f"{name} <- {substitute}" if substitute else f"{name} = {value}")
    text = tlc_config.Config({**config.sections, "CONSTANT": tuple(words)}).text()
    return replace(check, bounds=tlc_config.parse(text).bounds()), text


def _in_program(check: Check, program: Program, settings: Mapping[str, str]) -> Check:
    values: dict[str, int | str] = {
        name: int(value) if value.isdecimal() else value.strip('"')
        for name, value in settings.items()
        if name in check.bounds
    }
    defines = {name: values.get(name.lower(), it) for name, it in program.scenario.defines.items()}
    program = replace(program, scenario=replace(program.scenario, defines=defines))
    for name in values.keys() - {it.lower() for it in defines}:
        if not isinstance(number := values[name], int) or name not in ("preemptions", "unwind"):
            raise InputError(f"--set {name}: a check's {name} cannot be set to {values[name]}")
        program = replace(program, **{name: number})  # type: ignore[arg-type]
    return replace(check, target=program, bounds={**check.bounds, **values})


def _takes(check: Check, name: str) -> bool:
    """A C scenario is written for its own number of backends."""
    fixed = isinstance(check.target, Program) and name == "backends"
    fixed |= isinstance(check.target, Model) and name in tlc_config.NOT_CONSTANTS
    return isinstance(check.target, Model | Program) and name in check.bounds and not fixed


def apply(suite: Suite, claims: Sequence[Claim], settings: Mapping[str, str]) -> Suite:
    """A suite of these claims, each with just its checks that have all the bounds that are set."""
    files, changed = dict(suite.files), {}
    for check in checks_of(claims):
        own = _by_bound(check, settings)
        if all(_takes(check, name) for name in own):
            if isinstance(check.target, Model):
                config = check.target.config.as_posix()
                changed[check.id], files[config] = _in_model(check, suite.files[config], own)
            elif isinstance(check.target, Program):
                changed[check.id] = _in_program(check, check.target, own)
    if not changed:
        raise InputError(f"--set: no check of these claims can be given {', '.join(settings)}")
    narrowed = (
        replace(claim, checks=tuple(changed[it.id] for it in claim.checks if it.id in changed))
        for claim in claims
    )
    return replace(suite, files=files, claims=tuple(claim for claim in narrowed if claim.checks))

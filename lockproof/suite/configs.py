"""Writes the .cfg of a check that gives its bounds and properties in its claims file."""

import re
from collections.abc import Mapping, Sequence

from lockproof.core.errors import InputError
from lockproof.source.tlc_config import KEYWORDS
from lockproof.suite import schema

_MEMBERS_PER_LINE = 3


def path_of(protocol: str, name: str) -> str:
    """Where a tlc or mirror check's .cfg is, or would be if it were written out."""
    return f"models/{protocol}/{name.removeprefix('tlc-')}.cfg"


def text(file: schema.ClaimsFile, check: schema.ModelFamily) -> str:
    mirror = file.mirror if isinstance(check, schema.MirrorFamily) else None
    specification = check.specification or (mirror and mirror.specification)
    if not specification:
        raise InputError("it needs a `specification`")
    if both := check.bounds.keys() & check.substitute.keys():
        raise InputError(f"{min(both)} is both in its `bounds` and in its `substitute`")
    bounds = {**file.bounds, **(mirror.bounds if mirror else {}), **check.bounds}
    lines = _section("SPECIFICATION", [specification]) + _constants(bounds, check.substitute)
    if isinstance(check, schema.TlcFamily):
        lines += _section("SYMMETRY", [check.symmetry] if check.symmetry else [])
        lines += _section("VIEW", [check.view] if check.view else [])
        lines += _section("ACTION_CONSTRAINT", check.action_constraints, "ACTION_CONSTRAINTS")
        lines += _section("CONSTRAINT", check.constraints, "CONSTRAINTS")
        lines += _section("INVARIANT", check.invariants, "INVARIANTS")
        lines += _section("PROPERTY", check.properties, "PROPERTIES")
        lines += _section("CHECK_DEADLOCK", [] if check.check_deadlock else ["FALSE"])
    return "".join(f"{line}\n" for line in lines)


def refuse_keywords(text: str) -> str:
    """TLC would take one for the start of a section."""
    for word in re.findall(r'"[^"]*"|\w+', text):
        if word in KEYWORDS:
            raise InputError(f"{word} is a keyword of TLC's configs, so it can name nothing")
    return text


def _section(keyword: str, names: Sequence[str], plural: str = "") -> list[str]:
    heading = plural if len(names) > 1 else keyword
    return [f"{heading} {refuse_keywords(' '.join(names))}"] if names else []


def _constants(bounds: Mapping[str, str], substitute: Mapping[str, str]) -> list[str]:
    lines = [_assignment(name, value) for name, value in bounds.items() if name not in substitute]
    lines += [f"    {name} <- {definition}" for name, definition in substitute.items()]
    return ["CONSTANTS", *map(refuse_keywords, lines)] if lines else []


def _assignment(name: str, value: str) -> str:
    """A long set of strings goes on several lines."""
    start = f"    {name} = "
    members = value.split(", ") if '"' in value else [value]
    rows = [
        members[at : at + _MEMBERS_PER_LINE] for at in range(0, len(members), _MEMBERS_PER_LINE)
    ]
    return start + f",\n {' ' * len(start)}".join(", ".join(row) for row in rows)

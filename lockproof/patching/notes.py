"""Wording that the notes and the refusals share."""

from collections.abc import Sequence

_MOST_NAMED = 12


def listed(names: Sequence[str], joint: str = "and") -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if names[1:] else "".join(names)

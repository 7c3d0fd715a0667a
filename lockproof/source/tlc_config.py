"""Reads a TLC configuration, and refuses those with which TLC could pass wrongly."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Bounds, Files
from lockproof.core.trace import backend_name

_SINGULAR = (
    "SPECIFICATION INIT NEXT CONSTANT INVARIANT PROPERTY SYMMETRY VIEW CONSTRAINT "
    "ACTION_CONSTRAINT CHECK_DEADLOCK ALIAS POSTCONDITION"
)
KEYWORDS = {word + ending: word for word in _SINGULAR.split() for ending in ("", "S")}
KEYWORDS["PROPERTIES"] = "PROPERTY"

_TOKEN = re.compile(r'\\\*.*|\(\*(?s:.*?)\*\)|("[^"]*"|<-|-?\w+|\S)')
_ASSIGNMENT = re.compile(r"(\w+) (?:= (\{.*?\}|\S+)|<- (\S+))")


def bound_name(constant: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", constant).lower()


@dataclass(frozen=True)
class Config:
    sections: Mapping[str, tuple[str, ...]]

    @property
    def invariants(self) -> tuple[str, ...]:
        return self.sections.get("INVARIANT", ())

    @property
    def properties(self) -> tuple[str, ...]:
        return self.sections.get("PROPERTY", ())

    @property
    def constrained(self) -> bool:
        return "CONSTRAINT" in self.sections or "ACTION_CONSTRAINT" in self.sections

    @property
    def reduced(self) -> bool:
        return self.constrained or "SYMMETRY" in self.sections or "VIEW" in self.sections

    def assignments(self) -> list[tuple[str, str, str]]:
        """Each constant's name, and then its value or else the definition that replaces it."""
        return _ASSIGNMENT.findall(" ".join(self.sections.get("CONSTANT", ())))

    def model_values(self) -> list[str]:
        """The names in the constants' sets, which are the backends, in order."""
        sets = " ".join(value for _, value, _ in self.assignments() if value.startswith("{"))
        return list(dict.fromkeys(word for word in sets.split() if word.isidentifier()))

    def with_numbered_backends(self) -> "Config":
        names = {name: backend_name(at) for at, name in enumerate(self.model_values())}
        words = tuple(names.get(word, word) for word in self.sections.get("CONSTANT", ()))
        return Config({**self.sections, "CONSTANT": words})

    def constants(self) -> dict[str, int | str | list[str]]:
        found: dict[str, int | str | list[str]] = {}
        for name, value, substitute in self.assignments():
            key = bound_name(name)
            if value.startswith("{"):
                found[key] = re.findall(r'"([^"]*)"', value) or re.findall(r"\w+", value)
            else:
                found[key] = int(value) if value.isdecimal() else value.strip('"') or substitute
        return found

    def bounds(self) -> Bounds:
        """The constants. A set that is not of strings counts as its size."""
        bounds = self.constants()
        for (key, members), (_, text, _) in zip(
            dict(bounds).items(), self.assignments(), strict=True
        ):
            if isinstance(members, list) and '"' not in text:
                bounds[key] = len(members)
        for name in ("SPECIFICATION", "CONSTRAINT", "ACTION_CONSTRAINT"):
            if name in self.sections:
                bounds[name.lower()] = " ".join(self.sections[name])
        return bounds

    def narrowed_to(self, name: str) -> "Config":
        sections = {k: v for k, v in self.sections.items() if k not in ("INVARIANT", "PROPERTY")}
        return Config({**sections, "PROPERTY" if name in self.properties else "INVARIANT": (name,)})

    def text(self) -> str:
        return "".join(f"{name} {' '.join(words)}\n" for name, words in self.sections.items())


def parse(text: str) -> Config:
    sections: dict[str, tuple[str, ...]] = {}
    current = None
    for token in filter(None, _TOKEN.findall(text)):
        if token in KEYWORDS:
            current = KEYWORDS[token]
            sections.setdefault(current, ())
        elif current is None:
            raise InputError(f"{token!r} comes before any keyword")
        else:
            sections[current] += (token,)
    config = Config(sections)
    if sections.get("CHECK_DEADLOCK", ("TRUE",)) != ("TRUE",):
        raise InputError("deadlock checking may not be turned off")
    if len(config.properties) > 1:
        raise InputError("one PROPERTY at most, since TLC does not say which one failed")
    return config


def of(files: Files, path: Path) -> Config:
    try:
        return parse(files[path.as_posix()])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read(path: Path) -> Config:
    return parse(path.read_text(encoding="utf-8"))

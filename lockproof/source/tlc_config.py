"""Reads a TLC configuration as far as its sections and constants. TLC judges the rest."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Bounds, Files
from lockproof.core.trace import backend_name
from lockproof.source import tla_source

_SINGLE = "SPECIFICATION INIT NEXT SYMMETRY VIEW CHECK_DEADLOCK ALIAS POSTCONDITION PROPERTY"
_PLURAL = "CONSTANT INVARIANT CONSTRAINT ACTION_CONSTRAINT"
KEYWORDS = {word: word for word in f"{_SINGLE} {_PLURAL}".split()}
KEYWORDS |= {f"{word}S": word for word in _PLURAL.split()} | {"PROPERTIES": "PROPERTY"}
BEHAVIOR = ("SPECIFICATION", "INIT", "NEXT")
# The property that a config with no behavior is about.
ASSUMPTIONS = "Assumptions"

_SHOWN = ("SPECIFICATION", "CONSTRAINT", "ACTION_CONSTRAINT")
NOT_CONSTANTS = (*map(str.lower, _SHOWN), "check_deadlock")  # among the bounds
_TOKEN = re.compile(r'("(?:[^"\\\n]|\\.)*"|<-|-?\w+|\((?!\*)|[][{}),=!])|(\S+)', re.ASCII)
_BEFORE_A_VALUE = ("=", "<-", "{", "(", "[", "]", ",")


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

    @property
    def has_behavior(self) -> bool:
        return any(name in self.sections for name in BEHAVIOR)

    @property
    def checks_deadlock(self) -> bool:
        return self.has_behavior and self.sections.get("CHECK_DEADLOCK") != ("FALSE",)

    @property
    def deadlock(self) -> str:
        """The property that a deadlock violates."""
        name = "NoDeadlock"
        while name in self.invariants + self.properties:
            name += "_"
        return name

    def assignments(self) -> list[tuple[str, str, str]]:
        """Each constant's name, and then its value or else the definition that replaces it."""
        return list(_assignments(deque(self.sections.get("CONSTANT", ()))))

    def bound_names(self) -> dict[str, str]:
        """By constant. Where two would have one name, as N and n would, each keeps its own."""
        own = {name: "".join(name.split()) for name, _, _ in self.assignments()}
        taken = [*map(bound_name, own.values()), *NOT_CONSTANTS]
        return {
            name: bound_name(it) if taken.count(bound_name(it)) == 1 else it
            for name, it in own.items()
        }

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
        keys = self.bound_names()
        for name, value, substitute in self.assignments():
            if value.startswith("{"):
                found[keys[name]] = re.findall(r'"([^"]*)"', value) or re.findall(r"\w+", value)
            else:
                plain = value.strip('"') or substitute.replace(" ", "")
                found[keys[name]] = int(value) if value.isdecimal() else plain
        return found

    def bounds(self) -> Bounds:
        """The constants. A set of numbers or of model values counts as its size."""
        bounds, keys = self.constants(), self.bound_names()
        for name, value, _ in self.assignments():
            if value.startswith("{ {"):
                bounds[keys[name]] = value.replace(" ", "")
            elif isinstance(members := bounds[keys[name]], list) and '"' not in value:
                bounds[keys[name]] = len(members)
        for name in _SHOWN:
            if name in self.sections:
                bounds[name.lower()] = " ".join(self.sections[name])
        if self.has_behavior and not self.checks_deadlock:
            bounds["check_deadlock"] = "FALSE"
        return bounds

    def with_only(self, names: Collection[str]) -> "Config":
        """Of its invariants and properties."""
        sections = dict(self.sections)
        for keyword in ("INVARIANT", "PROPERTY"):
            if kept := tuple(it for it in sections.pop(keyword, ()) if it in names):
                sections[keyword] = kept
        return Config(sections)

    def narrowed_to(self, name: str) -> "Config":
        sections = {k: v for k, v in self.sections.items() if k not in ("INVARIANT", "PROPERTY")}
        return Config({**sections, "PROPERTY" if name in self.properties else "INVARIANT": (name,)})

    def text(self) -> str:
        return "".join(f"{name} {' '.join(words)}\n" for name, words in self.sections.items())


def _term(words: deque[str]) -> str:
    """A word, or a bracket and all up to its match."""
    taken = [words.popleft()]
    depth = int(taken[0] in ("{", "(", "["))
    while depth:
        taken.append(words.popleft())
        depth += (taken[-1] in ("{", "(", "[")) - (taken[-1] in ("}", ")", "]"))
    return " ".join(taken)


def _assignments(words: deque[str]) -> Iterator[tuple[str, str, str]]:
    """`Op(1) = 2`, `I!C = 2` and `C <- [Module] D` are assignments too."""
    while words:
        name = words.popleft()
        try:
            while words[0] in ("!", "("):
                name += (
                    f" {words.popleft()} {_term(words)}" if words[0] == "!" else f" {_term(words)}"
                )
            sign, value = words.popleft(), _term(words)
            value += f" {_term(words)}" if value.startswith("[") else ""
        except IndexError:
            sign = ""
        if sign not in ("=", "<-"):
            raise InputError(f"{name} is no keyword, and has no whole `= VALUE` or `<- NAME`")
        yield (name, value, "") if sign == "=" else (name, "", value)


def parse(text: str) -> Config:
    sections: dict[str, tuple[str, ...]] = {}
    current = last = ""
    for token, other in _TOKEN.findall(tla_source.code_of(text.removeprefix("\ufeff"))):
        if other.startswith("(*"):
            raise InputError("a comment is not closed; comments nest, so each (* needs its own *)")
        if other:
            raise InputError(f"{other!r} has no place in a config")
        if token in KEYWORDS and last not in _BEFORE_A_VALUE:
            current = KEYWORDS[token]
            sections.setdefault(current, ())
        elif not current:
            raise InputError(f"{token!r} comes before any keyword")
        else:
            sections[current] += (token,)
        last = token
    if sections.get("CHECK_DEADLOCK", ("TRUE",)) not in (("TRUE",), ("FALSE",)):
        raise InputError("CHECK_DEADLOCK takes one TRUE or FALSE")
    # A keyword with nothing after it, as the Toolbox writes them, says nothing.
    config = Config({keyword: words for keyword, words in sections.items() if words})
    config.assignments()
    return config


def of(files: Files, path: Path) -> Config:
    try:
        return parse(files[path.as_posix()])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read(path: Path) -> Config:
    return parse(path.read_text(encoding="utf-8", errors="replace"))

"""Reads harness/vocabulary.toml, which explains each field."""

import functools
from typing import Literal

from lockproof.suite.schema import Table, read_toml
from lockproof.system.paths import suite_root


class Mutation(Table):
    spared_statements: str
    spared_blocks: str
    read: str
    read_into: str
    swap: str
    unordered_update: str
    weakened: list[list[str]]
    dropped: dict[str, list[str]]


class Word(Table):
    variable: str
    files: str
    read_last: str
    not_flags: str
    flag_prefix: str
    casts: str
    least_flag: int
    ends: dict[str, str]


class Vocabulary(Table):
    format: Literal[1]
    attributes: str
    assertions: str
    static_assertions: str
    delays: str
    update: str
    mutation: Mutation
    word: Word


@functools.cache
def vocabulary() -> Vocabulary:
    return read_toml(suite_root() / "harness/vocabulary.toml", Vocabulary)

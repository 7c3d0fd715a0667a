"""The formats of a target's target.toml, and of harness/postgres/tree.toml."""

from typing import Literal

from lockproof.suite.schema import Globs, Identifier, Name, Table, Text

Engine = Literal["genmc", "stepper"]
ByTool = dict[Engine, list[Identifier]]


class Shrink(Table):
    """In a scenario that defines `when`, each macro X of these files is defined as SHRUNK_X."""

    when: Identifier
    files: Text
    macros: list[Identifier]  # the file must have the first


class Unreached(Table):
    """Code that no quick check runs under weak memory. A patch to it ends incomplete."""

    functions: Globs = ["*"]
    code: list[Text] = []  # only the statements that hold one of these, if any are given
    because: Text


class TargetFile(Table):
    format: Literal[1]
    file: Text  # in the tree
    follows: Name  # the protocol whose spec it should follow, and whose scenarios it may run
    first: list[Text]  # globs of the short checks, after which a new fault ends a review
    alone: list[Identifier] = []  # functions that run before a second process exists
    racy: list[Identifier] = []  # fields that are raced on purpose, which become relaxed atomics
    own_steps: list[Identifier] = []  # those of them whose accesses are steps of the spec
    defines: ByTool = {}
    shrink: Shrink | None = None
    measures: dict[Identifier, Text] = {}  # what to say if a patch changes a scenario's figure
    unreached: list[Unreached] = []


class Assertions(Table):
    header: Text
    macro: Identifier


class Setup(Table):
    file: Text
    functions: list[Identifier]
    macro: Text
    field: Text
    value: Text
    forms: list[list[Text]]


class Generated(Table):
    configure: list[Text]
    make: list[Text]
    top: list[Text]
    inputs: dict[Text, Globs]
    spared_headers: Text
    spared_files: Text
    placeholders: list[Text]
    sources: list[Text]


class TreeFile(Table):
    format: Literal[1]
    include: Text
    own_code: Text
    not_code: Globs
    replaced: Globs
    signalled: list[Text]
    assertions: Assertions
    setup: Setup
    generated: Generated

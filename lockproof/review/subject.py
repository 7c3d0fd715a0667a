"""Stages a target's file, with the headers that it includes, as the code under test."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from lockproof.adapters.job import Sources
from lockproof.core.errors import ToolError
from lockproof.core.model import Check, Files, Mirror, Program, Tier, matches
from lockproof.review import copies, racy
from lockproof.review.backoff import without_bounded_delays
from lockproof.review.copies import Names
from lockproof.run.pool import Task
from lockproof.suite.target_schema import Engine
from lockproof.suite.targets import Target, tree_facts

LIBRARY = "library.c"
NO_ASSERTS = "no-asserts"  # as a check's variant
QUICK_SECONDS = 120  # for each check of the quick tier


def sources_of(target: Target) -> Sources:
    own, include = target.folder, f"tree/{tree_facts().include}"
    folders = ("harness/postgres/shadow", own, "harness/postgres", ".", include)
    flags = ("-D_GNU_SOURCE", *(f"-I{folder}" for folder in folders))
    return Sources(LIBRARY, f"{own}/subject.c", flags, f"{own}/view.c")


def library_of(target: Target) -> str:
    parts = ("prelude.h", f"tree/{target.facts.file}", "postlude.h")
    return "".join(f'#include "{part}"\n' for part in parts)


def program_of(check: Check) -> Program:
    program = check.target.program if isinstance(check.target, Mirror) else check.target
    assert isinstance(program, Program)
    return program


def is_weak(check: Check) -> bool:
    return program_of(check).memory != "sc"


def shrinks(target: Target, check: Check) -> bool:
    shrink = target.facts.shrink
    return shrink is not None and shrink.when in program_of(check).scenario.defines


@dataclass(frozen=True)
class Subject:
    target: Target
    harness: Files  # the suite's files, and tree_facts.h
    compiled: Files  # the tree's files that go into the checks
    names: Names
    racy_fields: tuple[str, ...] = ()  # that the user declared
    marked: bool = False

    def changed(self, texts: Files) -> "Subject":
        return replace(self, compiled={**self.compiled, **texts})

    def task(self, check: Check) -> Task:
        program, facts = program_of(check), self.target.facts
        texts, library = dict(self.compiled), library_of(self.target)
        if program.variant == NO_ASSERTS:
            texts = without_assertions(texts)
        if shrinks(self.target, check):
            texts = _shrunk(self.target, texts)
        engine: Engine = "genmc" if check.tool == "genmc" else "stepper"
        raced = (*self.racy_fields, *facts.racy)
        if engine == "genmc":
            texts = _relaxed(texts, raced)
            text = without_bounded_delays(texts[facts.file])
            texts[facts.file] = copies.with_shared_types_marked(text, self.names)
            count = int(program.scenario.defines["BACKENDS"])
            library = copies.library(facts.file, self.names, count)
        library = '#include "marks.h"\n' * self.marked + library
        sources = sources_of(self.target)
        flags = (*sources.flags, *(f"-D{name}" for name in facts.defines.get(engine, [])))
        files = {**self.harness, **{f"tree/{name}": text for name, text in texts.items()}}
        seconds = QUICK_SECONDS if check.tier is Tier.QUICK else None
        files[LIBRARY] = library
        own_steps = (*self.racy_fields, *facts.own_steps)
        declared = (*raced, *tree_facts().signalled)
        sources = replace(sources, flags=flags, racy=declared, own_steps=own_steps)
        return Task(check.id, check, files, sources, seconds=seconds)


def without_assertions(texts: Files) -> dict[str, str]:
    """As a production build has them."""
    it = tree_facts().assertions
    return {**texts, it.header: re.sub(f"#define {it.macro}.*", "", texts[it.header])}


def own_code(texts: Files) -> Files:
    return {name: text for name, text in texts.items() if matches(name, [tree_facts().own_code])}


def _relaxed(texts: Files, fields: tuple[str, ...]) -> dict[str, str]:
    def mentioning(words: Collection[str]) -> Files:
        own = own_code(texts).items()
        return {name: text for name, text in own if any(word in text for word in words)}

    macros = tuple(it for text in mentioning(fields).values() for it in _aliases(text, fields))
    using = mentioning([*fields, *dict(macros)])
    return {**texts, **{name: _relax(text, fields, macros) for name, text in using.items()}}


# Every check of a review asks for the same rewriting.
@lru_cache(maxsize=64)
def _aliases(text: str, fields: tuple[str, ...]) -> tuple[tuple[str, bool], ...]:
    return tuple(racy.aliases(text, fields).items())


@lru_cache(maxsize=64)
def _relax(text: str, fields: tuple[str, ...], macros: tuple[tuple[str, bool], ...]) -> str:
    return racy.relax(text, fields, dict(macros))


def _shrunk(target: Target, texts: Files) -> dict[str, str]:
    """Every line keeps its number."""
    how = target.facts.shrink
    assert how is not None

    def shrink(match: re.Match[str]) -> str:
        return f"#define {match[1]} SHRUNK_{match[1]}" + "\n" * match[0].count("\n")

    pattern = re.compile(rf"(?m)^#define[ \t]+({'|'.join(how.macros)})\b(?:.*\\\n)*(?:(?!/\*).)*")
    shrunk = {n: pattern.sub(shrink, t) if matches(n, [how.files]) else t for n, t in texts.items()}
    if not any(f"SHRUNK_{how.macros[0]}" in text for text in shrunk.values()):
        raise ToolError(
            f"{target.file_name} has no #define {how.macros[0]}, so it cannot be shrunk"
        )
    return shrunk

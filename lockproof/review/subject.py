"""Stages one of a tree's files, with the headers that it includes, as the code under test."""

import re
from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from lockproof.adapters.job import Sources
from lockproof.core.errors import ToolError
from lockproof.core.model import Check, Files, Mirror, Program
from lockproof.review import racy
from lockproof.review.backoff import without_bounded_delays
from lockproof.run.pool import Task
from lockproof.source import c_source

LWLOCK_C = "src/backend/storage/lmgr/lwlock.c"
SINVALADT_C = "src/backend/storage/ipc/sinvaladt.c"
LIBRARY = "library.c"
NO_ASSERTS = "no-asserts"  # as a check's variant
_RING = "MAXNUMMESSAGES"
_SIZES = f"{_RING}|MSGNUMWRAPAROUND|CLEANUP_MIN|CLEANUP_QUANTUM|SIG_THRESHOLD|WRITE_QUANTUM"


@dataclass(frozen=True)
class Component:
    protocol: str  # of review's claims about it, and its folder in harness/
    follows: str  # the protocol whose spec it should follow, and whose scenarios it runs
    file: str
    racy_field: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.file).name

    @property
    def sources(self) -> Sources:
        own = f"harness/targets/{self.protocol}"
        folders = ("harness/postgres/shadow", own, "harness/postgres", ".", "tree/src/include")
        flags = ("-D_GNU_SOURCE", *(f"-I{folder}" for folder in folders))
        return Sources(LIBRARY, f"{own}/subject.c", flags, f"{own}/view.c")

    def library(self) -> str:
        return f'#include "prelude.h"\n#include "tree/{self.file}"\n#include "postlude.h"\n'


LWLOCK = Component("postgres", "lwlock", LWLOCK_C, "lwWaiting")
SINVAL = Component("postgres-sinval", "sinval", SINVALADT_C, "hasMessages")
COMPONENTS = (LWLOCK, SINVAL)


@dataclass(frozen=True)
class Names:
    own: frozenset[str]  # what must be renamed for copies of the file to stand side by side
    exported: frozenset[str]  # those of them that a header declares
    imported: frozenset[str]  # what the file takes from the rest of the server


@dataclass(frozen=True)
class Subject:
    component: Component
    harness: Files  # the suite's files, and tree_facts.h
    compiled: Files  # the tree's files that go into the checks
    names: Names
    racy_fields: tuple[str, ...] = ()  # that the user declared

    def changed(self, texts: Files) -> "Subject":
        return replace(self, compiled={**self.compiled, **texts})

    def task(self, check: Check) -> Task:
        program = check.target.program if isinstance(check.target, Mirror) else check.target
        assert isinstance(program, Program)
        defines, sources = program.scenario.defines, self.component.sources
        texts, library = dict(self.compiled), self.component.library()
        if program.variant == NO_ASSERTS:
            texts = without_assertions(texts)
        if "LP_SINVAL_RING" in defines:
            texts = _shrunk(texts)
        # The stepper switches backends only round an operation. lwWaiting is always next to one.
        fields = [*self.racy_fields]
        if check.tool == "genmc" or self.component is SINVAL:
            fields.append(self.component.racy_field)
        texts = _relaxed(texts, fields)
        if check.tool == "genmc":
            file = self.component.file
            texts[file] = self._with_shared_types_marked(without_bounded_delays(texts[file]))
            library = self._copies(int(defines["BACKENDS"]))
            sources = replace(sources, flags=(*sources.flags, "-DMESSAGES_ARE_WORDS"))
        files = {f"tree/{name}": text for name, text in texts.items()}
        return Task(check.id, check, {**self.harness, **files, LIBRARY: library}, sources)

    def _with_shared_types_marked(self, text: str) -> str:
        """A struct that a header declares cannot be renamed, so only one copy may define it."""
        for tag, body in reversed(list(c_source.structs(text))):
            if tag not in self.names.own:
                text = f"{text[: body.start]} IN_FIRST_COPY({text[body]}){text[body.stop :]}"
        return text

    def _copies(self, count: int) -> str:
        """GenMC has one address space, so each backend gets the file under names of its own."""
        own, exported = sorted(self.names.own), sorted(self.names.exported)
        lines = ['#include "prelude.h"']
        for copy in range(count):
            lines += [f"extern __typeof__({name}) {name}_copy{copy};" for name in exported]
            lines += [f"#define {name} {name}_copy{copy}" for name in own]
            lines.append(f"#define IN_FIRST_COPY(...) {'' if copy else '__VA_ARGS__'}")
            lines.append(f'#include "tree/{self.component.file}"')
            lines += [f"#undef {name}" for name in (*own, "IN_FIRST_COPY")]
        lines.append('#include "postlude.h"')
        # GenMC wants every variable defined. The stepper's link shows that none of these is used.
        lines += [f"__typeof__({name}) {name};" for name in sorted(self.names.imported)]
        choices = [f"(me) == {copy} ? name##_copy{copy} __VA_ARGS__ : " for copy in range(1, count)]
        lines.append(
            f"#define AS_BACKEND(me, name, ...) ({''.join(choices)}name##_copy0 __VA_ARGS__)"
        )
        return "\n".join(lines) + "\n"


def without_assertions(texts: Files) -> dict[str, str]:
    """As a production build has them."""
    config = "src/include/pg_config.h"
    return {**texts, config: re.sub("#define USE_ASSERT_CHECKING.*", "", texts[config])}


def _relaxed(texts: Files, fields: Collection[str]) -> dict[str, str]:
    def mentioning(words: Collection[str]) -> Files:
        own = (it for it in texts.items() if "/storage/" in it[0])
        return {name: text for name, text in own if any(word in text for word in words)}

    macros = ChainMap(*(racy.aliases(text, fields) for text in mentioning(fields).values()))
    using = mentioning([*fields, *macros])
    return {**texts, **{name: racy.relax(text, fields, macros) for name, text in using.items()}}


def _shrunk(texts: Files) -> dict[str, str]:
    """Every line keeps its number."""

    def shrink(match: re.Match[str]) -> str:
        name = match[1]
        return f"#define {name} SHRUNK_{name}" + "\n" * match[0].count("\n")

    pattern = re.compile(rf"(?m)^#define[ \t]+({_SIZES})\b(?:.*\\\n)*(?:(?!/\*).)*")
    shrunk = {n: pattern.sub(shrink, text) if "sinval" in n else text for n, text in texts.items()}
    if not any(f"SHRUNK_{_RING}" in text for text in shrunk.values()):
        raise ToolError(f"{SINVALADT_C} has no #define {_RING}, so its ring cannot be shrunk")
    return shrunk

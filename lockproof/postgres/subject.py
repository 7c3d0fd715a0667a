"""Stages a tree's lwlock.c as the code under test."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lockproof import c_source
from lockproof.adapters import c_program
from lockproof.adapters.job import Sources
from lockproof.errors import InputError
from lockproof.paths import copy_suite
from lockproof.postgres import racy
from lockproof.postgres.tree import LWLOCK_C, Tree
from lockproof.process import Shell
from lockproof.tools.toolchain import Tool

RACY_FIELDS = ("lwWaiting",)

_GLUE = "harness/postgres/lwlock_subject.c"
LIBRARY = "library.c"
FLAGS = (
    *("-D_GNU_SOURCE", "-Iharness/postgres/shadow", "-Iharness/postgres"),
    *("-Itree/src/include", f"-Itree/{Path(LWLOCK_C).parent}"),
)
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "auto break case char const continue default do double else enum extern float for goto if "
        "inline int long register restrict return short signed sizeof static struct switch typedef "
        "typeof union unsigned void volatile while asm",
    )
)


@dataclass(frozen=True)
class PostgresSubject:
    tree: Tree
    compiled: frozenset[str]  # the tree's files that go into the checks
    own_names: frozenset[str]  # what must be renamed for copies of the file to stand side by side
    exported: frozenset[str]  # those of them that a header declares
    imported: frozenset[str]  # what the file takes from the rest of the server

    def stage(self, folder: Path, harness: str, copies: int | None) -> Sources:
        if copies is None:
            _stage_unchanged(self.tree, folder)
        else:
            # Real files, as a link would dangle inside a container.
            for name in self.compiled:
                (folder / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.tree.folder / name, folder / "tree" / name)
            text = (self.tree.folder / LWLOCK_C).read_text(errors="surrogateescape")
            (folder / "copies").mkdir()
            relaxed = racy.relax(text, RACY_FIELDS)
            (folder / "copies/lwlock.c").write_text(relaxed, errors="surrogateescape")
            (folder / LIBRARY).write_text(self._copies(copies))
        return Sources(LIBRARY, _GLUE, FLAGS, "harness/postgres/wait_list_view.c")

    def _copies(self, count: int) -> str:
        """GenMC has one address space, so each backend gets the file under names of its own."""
        lines = ['#include "process.h"']
        for copy in range(count):
            lines += [f"extern __typeof__({n}) {n}_copy{copy};" for n in sorted(self.exported)]
            lines += [f"#define {name} {name}_copy{copy}" for name in sorted(self.own_names)]
            lines.append('#include "copies/lwlock.c"')
            lines += [f"#undef {name}" for name in sorted(self.own_names)]
        # GenMC wants every variable defined. The stepper's link shows that none of these is used.
        lines += [f"__typeof__({name}) {name};" for name in sorted(self.imported)]
        calls = [f"(me) == {copy} ? f##_copy{copy}(__VA_ARGS__) : " for copy in range(1, count)]
        lines.append(f"#define AS_BACKEND(me, f, ...) ({''.join(calls)}f##_copy0(__VA_ARGS__))")
        return "\n".join(lines) + "\n"


def _stage_unchanged(tree: Tree, folder: Path) -> None:
    (folder / "tree").symlink_to(tree.folder)
    (folder / LIBRARY).write_text(f'#include "process.h"\n#include "tree/{LWLOCK_C}"\n')


def inspect(tree: Tree, root: Path, compiler: Tool, shell: Shell) -> PostgresSubject:
    """Compiles the file, and learns its names from the compiler, whatever a patch called them."""
    strict = ("-Werror=implicit-function-declaration", "-Werror=implicit-int")
    real = [f"-I{tree.folder}/src/include", "-fsyntax-only", str(tree.folder / LWLOCK_C)]
    done = shell.run([*compiler.command, "-D_GNU_SOURCE", *strict, *real])
    if done.status != 0:
        errors = [line for line in done.errors.splitlines() if "error" in line][:5]
        causes = "\n".join(errors).replace(f"{tree.folder}/", "") or done.tail()
        raise InputError(f"{LWLOCK_C} does not compile:\n{causes}")

    copy_suite(root, shell.folder, ("c_ref", "harness"))
    _stage_unchanged(tree, shell.folder)
    cc = [*compiler.command, *strict, *c_program.include_flags("stepper", "lwlock"), *FLAGS]
    shell.must_run([*cc, "-fno-common", "-c", LIBRARY, "-o", "library.o"])
    symbols = {
        name: kind
        for name, kind, *_ in map(str.split, shell.must_run(["nm", "-P", "library.o"]).splitlines())
        if name.isidentifier() and not name.startswith(("_", "stepper_"))
    }
    by_file = _text_by_file(shell.must_run([*cc, "-E", LIBRARY]))
    in_file = c_source.identifiers(by_file.pop(f"tree/{LWLOCK_C}"))
    in_headers = c_source.identifiers("\n".join(by_file.values()))
    declared = c_source.identifiers(shell.must_run([*cc, "-E", "-P", "harness/postgres/process.h"]))

    # A static function that is in the object may be a header's. A variable is the file's own.
    defined = {name for name, kind in symbols.items() if kind in "TBDRbd"}
    own = {name for name in in_file - in_headers - _KEYWORDS if not name.startswith("_")}
    imported = {name for name, kind in symbols.items() if kind == "U"}
    return PostgresSubject(
        tree,
        compiled=frozenset(
            {
                LWLOCK_C,
                *(name.removeprefix("tree/") for name in by_file if name.startswith("tree/")),
            }
        ),
        own_names=frozenset((own - imported) | defined),
        exported=frozenset(name for name in defined & declared if symbols[name].isupper()),
        imported=frozenset(imported & _from_tree(by_file) - _from_system(by_file)),
    )


def _text_by_file(preprocessed: str) -> dict[str, str]:
    parts = re.split(r'^# \d+ "(.*)".*$', preprocessed, flags=re.MULTILINE)
    by_file: dict[str, str] = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        by_file[os.path.normpath(name)] = by_file.get(os.path.normpath(name), "") + text
    return by_file


def _from_tree(by_file: dict[str, str]) -> set[str]:
    return c_source.identifiers("\n".join(t for n, t in by_file.items() if n.startswith("tree/")))


def _from_system(by_file: dict[str, str]) -> set[str]:
    return c_source.identifiers("\n".join(t for n, t in by_file.items() if n.startswith("/")))

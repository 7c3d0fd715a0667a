"""Compiles a tree's file, and learns its names from the compiler, whatever a patch called them."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from lockproof.adapters import c_program, includes, stepper
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Check, Files
from lockproof.review import facts, unseen
from lockproof.review.copies import Names
from lockproof.review.subject import LIBRARY, Subject, library_of, sources_of
from lockproof.run.pool import Pool
from lockproof.source import c_source, c_syntax
from lockproof.suite.targets import Target, tree_facts
from lockproof.suite.vocabulary import vocabulary
from lockproof.system.paths import write_files
from lockproof.system.process import Shell

SECONDS = 120
_STRICT = ("-Werror=implicit-function-declaration", "-Werror=implicit-int")
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "auto break case char const continue default do double else enum extern float for goto if "
        "inline int long register restrict return short signed sizeof static struct switch typedef "
        "typeof union unsigned void volatile while asm",
    )
)


def could_differ(target: Target, one: Files, other: Files, suite: Files) -> bool:
    """Whether two trees differ in the file or in what it might include, with no need to compile."""
    file, flags = target.facts.file, ["-D_GNU_SOURCE", f"-I{tree_facts().include}"]
    if file not in one or one[file] != other.get(file):
        return True
    names = includes.of(one, [file], flags) | (one.keys() ^ other.keys())
    if any(one.get(name) != other.get(name) for name in names):
        return True
    return len({facts.header(tree, target.facts.file, suite) for tree in (one, other)}) > 1


def _flags(target: Target) -> list[str]:
    return [*c_program.include_flags("stepper", target.facts.follows), *sources_of(target).flags]


def _stage(target: Target, tree: Files, harness: Files, pool: Pool) -> Shell:
    files = {**harness, **{f"tree/{n}": text for n, text in tree.items()}}
    files[LIBRARY] = library_of(target)
    shell = Shell(pool.folder("inspect"), SECONDS, pool.options.echo)
    needed = includes.of(files, [LIBRARY], _flags(target))
    # The file is compiled with the headers that have stand-ins too.
    real = ["-D_GNU_SOURCE", f"-Itree/{tree_facts().include}"]
    needed |= includes.of(files, [f"tree/{target.facts.file}"], real)
    write_files(shell.folder, {name: files[name] for name in needed})
    return shell


def macros(subject: Subject, texts: Files, pool: Pool) -> str:
    """The #defines in force at the end of the file, with these texts in place."""
    shell = _stage(subject.target, subject.changed(texts).compiled, subject.harness, pool)
    command = [*pool.worker.tool("stepper").command, *_flags(subject.target)]
    return shell.must_run([*command, "-E", "-dM", LIBRARY], memory=CHECK_MEMORY)


def inspect(target: Target, tree: Files, suite: Files, pool: Pool) -> Subject:
    if target.facts.file not in tree:
        raise InputError(f"the tree has no {target.facts.file}")
    harness = {**suite, facts.NAME: facts.header(tree, target.facts.file, suite)}
    shell, flags = _stage(target, tree, harness, pool), _flags(target)
    compiler = [*pool.worker.tool("stepper").command, *_STRICT]

    def compiled(*arguments: str) -> str:
        return shell.must_run([*compiler, *flags, *arguments], memory=CHECK_MEMORY)

    real = [
        "-D_GNU_SOURCE",
        f"-Itree/{tree_facts().include}",
        "-fsyntax-only",
        f"tree/{target.facts.file}",
    ]
    done = shell.run([*compiler, *real], memory=CHECK_MEMORY)
    if done.status != 0:
        errors = [
            line.removeprefix("tree/") for line in done.errors.splitlines() if "error" in line
        ]
        causes = "\n".join(errors[:5]) or done.tail()
        raise InputError(f"{target.facts.file} does not compile:\n{causes}")

    try:
        compiled("-fno-common", "-fno-builtin", "-c", LIBRARY, "-o", "library.o")
    except ToolError as error:
        cause = "needs more than the stand-ins for atomics, spinlocks and a process have"
        raise ToolError(f"{target.file_name} compiles, but {cause}. {error}") from error
    symbols = {
        name: kind
        for name, kind, *_ in map(str.split, shell.must_run(["nm", "-P", "library.o"]).splitlines())
        if name.isidentifier() and not name.startswith(("_", "stepper_"))
    }
    before, marker, after = compiled("-E", LIBRARY).partition(f'# 1 "tree/{target.facts.file}" 1\n')
    by_file = _text_by_file(before + marker + after)
    own = [name.removeprefix("tree/") for name in by_file if name.startswith("tree/")]
    unseen.refuse({name: tree[name] for name in own}, by_file)
    names = _names(symbols, by_file.pop(f"tree/{target.facts.file}"), by_file, declared=before)
    return Subject(target, harness, {name: tree[name] for name in own}, names)


def _words(texts: Iterable[str]) -> set[str]:
    """Of text that has been preprocessed, and so has no comments."""
    return set(re.findall(r"\b[A-Za-z_]\w*", re.sub(r'"(?:[^"\\\n]|\\.)*"', "", "\n".join(texts))))


def _names(symbols: dict[str, str], file: str, headers: dict[str, str], declared: str) -> Names:
    # A static function that is in the object may be a header's. A variable is the file's own.
    defined = {name for name, kind in symbols.items() if kind in "TBDRbd"}
    unshared = c_source.identifiers(file) - _words(headers.values()) - _KEYWORDS
    for tag, body in c_syntax.structs(c_syntax.parse(file, vocabulary().attributes)):
        if tag not in unshared:  # a header names it, so all copies have the one type
            unshared -= set(re.findall(r"(\w+)\s*[;,:[]", file[body]))
    imported = {name for name, kind in symbols.items() if kind == "U"}
    in_tree = _words([file, *(text for name, text in headers.items() if name.startswith("tree/"))])
    in_system = _words(text for name, text in headers.items() if name.startswith("/"))
    return Names(
        own=frozenset(({name for name in unshared if name[0] != "_"} - imported) | defined),
        exported=frozenset(
            name for name in defined & _words([declared]) if symbols[name].isupper()
        ),
        imported=frozenset(imported & in_tree - in_system),
    )


def _text_by_file(preprocessed: str) -> dict[str, str]:
    parts = re.split(r'^# \d+ "(.*)".*$', preprocessed, flags=re.MULTILINE)
    by_file: dict[str, list[str]] = {}
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        by_file.setdefault(os.path.normpath(name), []).append(text)
    return {name: "".join(texts) for name, texts in by_file.items()}


def unlinked(subject: Subject, check: Check, pool: Pool) -> str | None:
    """Why a check's scenario needs more of a server, if it does."""
    try:
        require_link(subject, replace(check, tool="stepper"), pool)
    except ToolError as error:
        return str(error) if re.search("undefined (reference|symbol)", str(error)) else None
    return None


def require_link(subject: Subject, check: Check, pool: Pool) -> None:
    """GenMC would take a variable from elsewhere in the server for zero. A linker will not."""
    order = subject.task(check).order()
    shell = Shell(pool.folder("link"), SECONDS, pool.options.echo)
    order.build.place(shell.folder)
    try:
        stepper.build(Job(check, pool.worker.tool("stepper"), shell, 1, order.sources))
    except ToolError as error:
        name = subject.target.file_name
        causes = "Either its public calls changed, or it needs more of a server"
        raise ToolError(f"the harness cannot call {name}. {causes}. {error}") from error

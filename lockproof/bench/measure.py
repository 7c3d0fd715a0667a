"""Builds each lock twice, to time it and to count, and runs harness/bench/main.c on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lockproof.adapters import includes, stepper
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Files, Program, Suite, checks_of
from lockproof.run.pool import Pool
from lockproof.suite.targets import Target, tree_facts
from lockproof.suite.vocabulary import vocabulary
from lockproof.system.paths import write_files
from lockproof.system.process import Shell

PTHREAD = "pthread_rwlock"
READ_PERCENTS = (0, 50, 95, 100)
REPEATS = 3  # of each timing, of which the fastest counts
HARNESS = "lwlock"  # whose locks are timed
_BENCH = "harness/bench"


@dataclass(frozen=True)
class Lock:
    name: str
    files: Files
    sources: tuple[str, ...]
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Point:
    lock: str
    backends: int
    read_percent: int
    nanoseconds: float | None = None  # per acquire and release, as one backend sees it
    atomic_operations: float | None = None  # the same
    longest_writer_wait_us: float | None = None
    failure: str | None = None


def own_locks(suite: Suite) -> list[Lock]:
    programs = [it.target for it in checks_of(suite.claims) if isinstance(it.target, Program)]
    libraries = {it.protocol: it.library for it in programs if it.scenario.harness == HARNESS}
    flags = ("-Ic_ref/include", "-Ic_ref/port", "-Ic_ref/port/native")
    return [
        *(
            Lock(n, suite.files, (f"{_BENCH}/c_ref.c", str(it)), flags)
            for n, it in libraries.items()
        ),
        Lock(PTHREAD, suite.files, (f"{_BENCH}/pthread.c",)),
    ]


def real_lock(suite: Suite, tree: Files, target: Target, facts: Files) -> Lock:
    """`tree` has the target's file and its headers, and `facts` what the harness knows of them."""
    file = target.facts.file
    own = {**tree, file: re.sub(vocabulary().update, r"COUNTED(\g<0>)", tree[file])}
    files = {**suite.files, **facts, **{f"tree/{name}": text for name, text in own.items()}}
    sources = (f"{_BENCH}/postgres.c", f"{_BENCH}/postgres_library.c")
    return Lock(target.file_name, files, sources, ("-I.", f"-Itree/{tree_facts().include}"))


def _build(lock: Lock, pool: Pool) -> Shell:
    shell = Shell(pool.folder("bench"), 300, pool.options.echo)
    sources = (f"{_BENCH}/main.c", *lock.sources)
    counting = (f"-I{_BENCH}/counting", *lock.flags)
    needed = (includes.of(lock.files, sources, flags) for flags in (lock.flags, counting))
    write_files(shell.folder, {name: lock.files[name] for names in needed for name in names})
    cc = [
        *pool.worker.tool("stepper").command,
        *stepper.COMPILE,
        *stepper.SECTIONS,
        "-D_GNU_SOURCE",
    ]
    shell.must_run([*cc, "-DCOUNTING=0", *lock.flags, *sources, "-pthread", "-o", "timing"])
    shell.must_run([*cc, "-DCOUNTING=1", *counting, *sources, "-pthread", "-o", "counting"])
    return shell


def _point(name: str, built: Shell, backends: int, percent: int, seconds: float) -> Point:
    def run(program: str) -> list[int]:
        shell = Shell(built.folder, seconds + 10, built.echo)
        arguments = map(str, (backends, percent, round(seconds * 1000)))
        return [int(word) for word in shell.must_run([f"./{program}", *arguments]).split()]

    try:
        fastest = min(time / acquires for acquires, time, _, _ in map(run, ["timing"] * REPEATS))
        acquires, _, updates, wait = run("counting")
    except LimitError:
        return Point(name, backends, percent, failure="it hung")
    except ToolError as error:
        return Point(name, backends, percent, failure=str(error).splitlines()[-1])
    return Point(name, backends, percent, fastest, updates / acquires or None, wait / 1000 or None)


def points(
    locks: Sequence[Lock], counts: Sequence[int], seconds: float, pool: Pool
) -> Iterator[Point]:
    """The locks take turns at each setting, so a change in load hits all alike."""
    built = {lock.name: _build(lock, pool) for lock in locks}
    for backends in counts:
        pool.watcher.say(f"Running {len(locks)} locks with {backends} backends")
        for percent in READ_PERCENTS:
            yield from (_point(name, it, backends, percent, seconds) for name, it in built.items())

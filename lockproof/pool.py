"""Runs checks side by side, within the machine's cores and memory."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import psutil

from lockproof import process
from lockproof.adapters import ADAPTERS
from lockproof.adapters.job import CHECK_MEMORY, Job, Subject
from lockproof.errors import LimitError, ToolError, ToolMissingError
from lockproof.model import Check, Tier, Verdict
from lockproof.results import Outcome
from lockproof.tools.toolchain import Tool, Toolchain

DEFAULT_SECONDS = {Tier.QUICK: 300, Tier.FULL: 1800, Tier.DEEP: 4 * 3600}


@dataclass(frozen=True)
class Options:
    tier: Tier = Tier.QUICK
    tools: tuple[str, ...] = ()
    jobs: int | None = None
    timeout: float | None = None
    echo: Callable[[str], None] | None = None

    def selects(self, check: Check) -> bool:
        return self.tier.includes(check.tier) and (not self.tools or check.tool in self.tools)


@dataclass(frozen=True)
class Task:
    name: str
    check: Check
    root: Path
    subject: Subject | None = None  # if not the protocol's own library
    only: str | None = None  # the one property that matters
    schedule: tuple[int, ...] | None = None  # to replay, instead of searching


class Watcher(Protocol):
    def say(self, message: str) -> None: ...
    def expect(self, count: int) -> None: ...
    def started(self, task: Task) -> None: ...
    def finished(self, task: Task, outcome: Outcome) -> None: ...


def run_tasks(
    tasks: Sequence[Task], options: Options, scratch: Path, watcher: Watcher
) -> dict[str, Outcome]:
    toolchain = Toolchain(fetch=True, say=watcher.say)
    tools: dict[str, Tool | ToolMissingError] = {}
    for name in sorted({task.check.tool for task in tasks}):
        try:
            tools[name] = toolchain.find(name)
        except ToolMissingError as error:
            tools[name] = error

    watcher.expect(len(tasks))
    cores = options.jobs or len(os.sched_getaffinity(0))
    slots = max(1, min(cores, len(tasks), psutil.virtual_memory().available // CHECK_MEMORY))

    def run(number: int, task: Task) -> Outcome:
        watcher.started(task)
        folder = scratch / f"{number}-{task.check.id.replace('/', '-')}"
        outcome = _run_one(task, tools[task.check.tool], folder, max(1, cores // slots), options)
        if not options.echo:  # an echoed command needs its folder to be run again
            shutil.rmtree(folder, ignore_errors=True)
        watcher.finished(task, outcome)
        return outcome

    longest_first = sorted(tasks, key=lambda task: -task.check.seconds)
    with ThreadPoolExecutor(slots) as pool:
        try:
            futures = {pool.submit(run, n, task): task for n, task in enumerate(longest_first)}
            return {futures[future].name: future.result() for future in as_completed(futures)}
        except BaseException:
            process.stop_all()
            pool.shutdown(cancel_futures=True)
            raise


def _run_one(
    task: Task, tool: Tool | ToolMissingError, folder: Path, cores: int, options: Options
) -> Outcome:
    folder.mkdir()
    shell = process.Shell(folder, options.timeout or DEFAULT_SECONDS[task.check.tier], options.echo)
    try:
        if isinstance(tool, ToolMissingError):
            raise tool
        job = Job(task.check, task.root, tool, shell, cores, task.subject, task.only, task.schedule)
        outcome = ADAPTERS[task.check.tool](job)
    except ToolMissingError as error:
        outcome = Outcome(Verdict.NOT_RUN, detail=str(error), tool_missing=True)
    except LimitError as error:
        outcome = Outcome(Verdict.UNKNOWN, detail=str(error))
    except ToolError as error:
        outcome = Outcome(Verdict.ERROR, detail=str(error))
    except (ValueError, LookupError) as error:
        outcome = Outcome(Verdict.ERROR, detail=f"output not understood: {error!r}")
    return replace(outcome, seconds=time.monotonic() - shell.started)

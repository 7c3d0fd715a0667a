"""Runs checks side by side, within the machine's cores and memory."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol, TypeVar

import psutil

from lockproof.adapters import c_program, inputs
from lockproof.adapters.job import CHECK_MEMORY, Order, Sources
from lockproof.core.model import Check, Files, Tier
from lockproof.core.results import Outcome
from lockproof.core.trace import Schedule
from lockproof.run import schedules
from lockproof.run.worker import Worker
from lockproof.system import process
from lockproof.system.build import Build

Key = TypeVar("Key")
DEFAULT_SECONDS = {Tier.QUICK: 300, Tier.FULL: 1800, Tier.DEEP: 4 * 3600}


@dataclass(frozen=True)
class Options:
    tier: Tier = Tier.QUICK
    tools: tuple[str, ...] = ()
    jobs: int | None = None
    timeout: float | None = None
    echo: Callable[[str], None] | None = None
    use_cache: bool = True

    def selects(self, check: Check) -> bool:
        return self.tier.includes(check.tier) and (not self.tools or check.tool in self.tools)


@dataclass(frozen=True)
class Task:
    name: str
    check: Check
    files: Files
    sources: Sources | None = None  # if not the protocol's own library
    only: str | None = None  # the one property that matters
    schedule: Schedule | None = None  # to replay, instead of searching
    seconds: float | None = None  # its limit, if not its tier's

    def order(self) -> Order:
        sources = self.sources or c_program.own_sources(self.check)
        build = Build.of(self.files, inputs.of_check(self.files, self.check, sources))
        return Order(self.check, build, sources, self.only, self.schedule)


class Watcher(Protocol):
    def say(self, message: str) -> None: ...
    def expect(self, count: int) -> None: ...
    def started(self, task: Task) -> None: ...
    def finished(self, task: Task, outcome: Outcome) -> None: ...


class Cluster(Protocol):
    def slots(self) -> int: ...
    def perform(self, order: Order, seconds: float, use_cache: bool) -> Outcome: ...


def longest_first(tasks: Iterable[Task]) -> list[Task]:
    return sorted(tasks, key=lambda task: -task.check.seconds)


class Pool:
    def __init__(
        self, options: Options, scratch: Path, watcher: Watcher, cluster: Cluster | None = None
    ) -> None:
        self.options, self.scratch, self.watcher = options, scratch, watcher
        self.worker = Worker(scratch, watcher.say, options.echo, options.use_cache)
        self._cluster = cluster

    def folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch, prefix=f"{purpose}-"))

    def run(
        self,
        tasks: Iterable[Task],
        then: Callable[[Task, Outcome], Iterable[Task]] = lambda task, outcome: (),
        unless: Callable[[Task], bool] = lambda task: False,
    ) -> dict[str, Outcome]:
        """Starts the tasks in order. `then` hears of each outcome, and may give more to do next."""
        todo = deque(tasks)
        self.watcher.expect(len(todo))
        cores = self.options.jobs or len(os.sched_getaffinity(0))
        room = min(cores, psutil.virtual_memory().available // CHECK_MEMORY)
        slots = max(1, min(len(todo), self._cluster.slots() if self._cluster else room))
        running: dict[Future[Outcome], Task] = {}
        outcomes = {}
        with ThreadPoolExecutor(slots) as threads:
            try:
                while todo or running:
                    while todo and len(running) < slots:
                        if unless(task := todo.popleft()):
                            self.watcher.expect(-1)
                        else:
                            self.watcher.started(task)
                            running[threads.submit(self._one, task, cores // slots or 1)] = task
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        task = running.pop(future)
                        outcomes[task.name] = future.result()
                        self.watcher.finished(task, outcomes[task.name])
                        more = list(then(task, outcomes[task.name]))
                        self.watcher.expect(len(more))
                        todo.extendleft(reversed(more))
            except BaseException:
                process.stop_all()
                raise
        return outcomes

    def run_keyed(self, tasks: Mapping[Key, Task]) -> dict[Key, Outcome]:
        """For a caller that runs one check on several inputs."""
        keys, outcomes = {id(task): key for key, task in tasks.items()}, {}

        def then(task: Task, outcome: Outcome) -> Iterable[Task]:
            outcomes[keys[id(task)]] = outcome
            return ()

        self.run(tasks.values(), then)
        return outcomes

    def _one(self, task: Task, cores: int) -> Outcome:
        seconds = self.options.timeout or task.seconds or DEFAULT_SECONDS[task.check.tier]
        if self._cluster:
            outcome = self._cluster.perform(task.order(), seconds, self.options.use_cache)
        else:
            outcome = self.worker.perform(task.order(), seconds, cores)
        if task.only or task.schedule is not None:
            return outcome
        saved = (
            it
            if it.steps is None
            else replace(it, schedule=schedules.save(task.check.id, it.steps))
            for it in outcome.violations
        )
        return replace(outcome, violations=tuple(saved))

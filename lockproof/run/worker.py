"""Carries out one check on this machine, unless its outcome is cached."""

import functools
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from lockproof.adapters import ADAPTERS
from lockproof.adapters.job import Job, Order
from lockproof.core.errors import LimitError, ToolError, ToolMissingError
from lockproof.core.model import Verdict
from lockproof.core.results import Outcome
from lockproof.system import cache
from lockproof.system.process import Completed, Shell
from lockproof.system.toolchain import Tool, Toolchain

# The runner's own code that an outcome depends on. A test holds this to what the adapters import.
DECIDING_CODE = (
    "adapters/**/*.py",
    "core/*.py",
    "source/*.py",
    "system/process.py",
    "run/worker.py",
)

_OUTCOME = TypeAdapter(Outcome)
_REACHED = re.compile(r'^(?:<<"reached", |reached\t)(\d+)', re.MULTILINE)


@functools.cache
def code_digest() -> str:
    paths = sorted(chain.from_iterable(map(Path(__file__).parents[1].glob, DECIDING_CODE)))
    return cache.digest(path.read_text() for path in paths)


def key_of(order: Order, tool: Tool) -> str:
    check = order.check
    asked = (check.id, check.tool, check.target, sorted(check.properties), order.sources)
    wanted = (sorted(check.claimed), order.only, order.schedule)
    return cache.digest([code_digest(), tool.identity, repr((*asked, *wanted)), order.build.digest])


class Worker:
    def __init__(
        self,
        scratch: Path,
        say: Callable[[str], None],
        echo: Callable[[str], None] | None = None,
        use_cache: bool = True,
    ) -> None:
        self._scratch, self._echo, self._use_cache = scratch, echo, use_cache
        self._toolchain = Toolchain(fetch=True, say=say)
        self._tools: dict[str, Tool | ToolMissingError] = {}
        self._finding = threading.Lock()

    def tool(self, name: str) -> Tool:
        with self._finding:
            if name not in self._tools:
                try:
                    self._tools[name] = self._toolchain.find(name)
                except ToolMissingError as error:
                    self._tools[name] = error
        if isinstance(found := self._tools[name], ToolMissingError):
            raise found
        return found

    def perform(self, order: Order, seconds: float, cores: int) -> Outcome:
        try:
            tool = self.tool(order.check.tool)
        except ToolMissingError as error:
            return Outcome(Verdict.NOT_RUN, detail=str(error), tool_missing=True)
        key = key_of(order, tool)
        if self._use_cache and (kept := cache.get("results", key)):
            return replace(_OUTCOME.validate_json(kept), cached=True)

        name = order.check.id.replace("/", "-")
        folder = Path(tempfile.mkdtemp(dir=self._scratch, prefix=f"{name}-"))
        reached: set[int] = set()

        def overhear(done: Completed) -> None:
            reached.update(map(int, _REACHED.findall(done.output + done.errors)))

        shell = Shell(folder, seconds, self._echo, overhear)
        order.build.place(folder)
        asked = (order.sources, order.only, order.schedule)
        outcome = _run(Job(order.check, tool, shell, cores, *asked))
        outcome = replace(
            outcome, seconds=time.monotonic() - shell.started, reached=frozenset(reached)
        )
        if not self._echo:  # an echoed command needs its folder to be run again
            shutil.rmtree(folder, ignore_errors=True)
        # A limit or a failure may be the machine's doing, and so may a hang or a crash.
        found = {violation.property for violation in outcome.violations}
        decided = (outcome.others is Verdict.HOLDS or found) and not outcome.unfinished
        if decided and "NoCrash" not in found:
            cache.put("results", key, _OUTCOME.dump_json(outcome).decode())
        return outcome


def _run(job: Job) -> Outcome:
    try:
        return ADAPTERS[job.check.tool](job)
    except ToolMissingError as error:
        return Outcome(Verdict.NOT_RUN, detail=str(error), tool_missing=True)
    except LimitError as error:
        return Outcome(Verdict.UNKNOWN, detail=str(error))
    except ToolError as error:
        return Outcome(Verdict.ERROR, detail=str(error))
    except (ValueError, LookupError) as error:
        return Outcome(Verdict.ERROR, detail=f"output not understood: {error!r}")

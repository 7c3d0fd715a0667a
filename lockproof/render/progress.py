"""Live progress on standard error: a line as each check ends, and on a terminal, those running."""

from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from lockproof.core.model import Verdict
from lockproof.core.results import Outcome
from lockproof.run.pool import Task


class TerminalProgress:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._running: dict[str, TaskID] = {}
        self._done: list[str] = []
        self._total = 0

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._console.is_terminal:
            self._live.stop()

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True)

    def expect(self, count: int) -> None:
        self._total += count

    def started(self, task: Task) -> None:
        self._running[task.name] = self._live.add_task(task.name)

    def finished(self, task: Task, outcome: Outcome) -> None:
        self._live.remove_task(self._running.pop(task.name))
        self._done.append(task.name)
        if outcome.others is not Verdict.NOT_RUN:
            found = ", ".join(violation.property for violation in outcome.violations)
            word = f"refutes {found}" if found else outcome.others
            cost = "cached" if outcome.cached else f"{outcome.seconds:.1f} s"
            self.say(f"[{len(self._done)}/{self._total}] {task.name}: {word}, {cost}")

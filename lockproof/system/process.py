"""Runs child processes under limits, each in a process group that can be ended whole."""

import contextlib
import os
import resource
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lockproof.core.errors import LimitError, ToolError

GIGABYTE = 2**30
MOST_OUTPUT = GIGABYTE // 2  # to a file, from a child whose memory is limited

_lock = threading.Lock()
_running: set[int] = set()
_stopping = threading.Event()


@dataclass(frozen=True)
class Completed:
    status: int
    output: str
    errors: str

    def tail(self, lines: int = 12) -> str:
        return "\n".join((self.output + self.errors).strip().splitlines()[-lines:])


def stop_all() -> None:
    """Kills every child, and refuses to start more."""
    with _lock:
        _stopping.set()
        for group in _running:
            _kill(group)


def _inherited() -> dict[str, str]:
    """Less what would translate a tool's messages despite LC_ALL, or change how it acts.

    A git hook, for one, is given GIT_DIR and GIT_INDEX_FILE, which outrank `git -C`.
    """
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") and name not in ("LANGUAGE", "POSIXLY_CORRECT")
    }


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


@dataclass(frozen=True)
class Shell:
    """Runs commands in one folder, all within one time limit."""

    folder: Path
    seconds: float
    echo: Callable[[str], None] | None = None
    overhear: Callable[[Completed], None] | None = None
    started: float = field(default_factory=time.monotonic)

    def run(
        self,
        command: Sequence[str | Path],
        *,
        memory: int | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Completed:
        argv = [str(word) for word in command]
        # Temporary files go where they are cleaned up even if the tool is killed.
        env = {"LC_ALL": "C.UTF-8", "TMPDIR": str(self.folder), **(env or {})}
        if self.echo:
            self.echo(f"(cd {shlex.quote(str(self.folder))} && {shlex.join(argv)})")
        with (
            tempfile.TemporaryFile("w+", errors="replace", dir=self.folder) as output,
            tempfile.TemporaryFile("w+", errors="replace", dir=self.folder) as errors,
        ):
            with _lock:
                if _stopping.is_set():
                    raise LimitError("interrupted")
                try:
                    child = subprocess.Popen(
                        argv,
                        cwd=self.folder,
                        env={**_inherited(), **env},
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=errors,
                        start_new_session=True,
                    )
                except OSError as error:
                    raise ToolError(f"cannot run {argv[0]}: {error.strerror}") from error
                _running.add(child.pid)
            status = self._wait(child, memory)
            output.seek(0)
            errors.seek(0)
            done = Completed(status, output.read(), errors.read())
        if self.overhear:
            self.overhear(done)
        return done

    def _wait(self, child: subprocess.Popen[bytes], memory: int | None) -> int:
        try:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
                if memory:
                    resource.prlimit(child.pid, resource.RLIMIT_AS, (memory, memory))
                    resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (MOST_OUTPUT, MOST_OUTPUT))
            return child.wait(self.started + self.seconds - time.monotonic())
        except subprocess.TimeoutExpired:
            raise LimitError(f"out of time after {self.seconds:g} s") from None
        finally:
            with _lock:
                _kill(child.pid)
                _running.discard(child.pid)
            child.wait()

    def check_time(self) -> None:
        """For long work in Python, which has to keep to the same limits."""
        if _stopping.is_set():
            raise LimitError("interrupted")
        if time.monotonic() > self.started + self.seconds:
            raise LimitError(f"out of time after {self.seconds:g} s")

    def must_run(
        self,
        command: Sequence[str | Path],
        *,
        memory: int | None = None,
        env: Mapping[str, str] | None = None,
    ) -> str:
        done = self.run(command, memory=memory, env=env)
        if done.status != 0:
            raise ToolError(f"{Path(command[0]).name} failed:\n{done.tail()}")
        return done.output

"""What an adapter is given."""

from dataclasses import dataclass
from pathlib import Path

from lockproof.core.model import Check
from lockproof.core.trace import Schedule
from lockproof.system.build import Build
from lockproof.system.process import GIGABYTE, Shell
from lockproof.system.toolchain import Tool

CHECK_MEMORY = 3 * GIGABYTE


@dataclass(frozen=True)
class Sources:
    """The code under test, by paths relative to a check's folder."""

    library: str  # its variables are private to each backend
    glue: str  # implements the harness's subject.h; its variables are shared
    flags: tuple[str, ...] = ()
    view: str | None = None  # in place of the view of c_ref, beside a spec
    racy: tuple[str, ...] = ()  # fields that are raced on purpose
    own_steps: tuple[str, ...] = ()  # those of them whose accesses are steps of the spec


@dataclass(frozen=True)
class Order:
    """All that decides a check's outcome, but for the tool. It names no path of this machine."""

    check: Check
    build: Build  # the tool sees these and no others
    sources: Sources | None = None  # if it has C
    only: str | None = None  # the one property that matters
    schedule: Schedule | None = None  # to replay, instead of searching


@dataclass(frozen=True)
class Job:
    check: Check
    tool: Tool
    shell: Shell  # its folder has the order's build
    cores: int = 1
    sources: Sources | None = None
    only: str | None = None
    schedule: Schedule | None = None

    @property
    def root(self) -> Path:
        return self.shell.folder

"""What an adapter is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lockproof.model import Check
from lockproof.process import GIGABYTE, Shell
from lockproof.tools.toolchain import Tool

CHECK_MEMORY = 3 * GIGABYTE


@dataclass(frozen=True)
class Sources:
    """The code under test, by paths relative to a check's folder."""

    library: str  # its variables are private to each backend
    glue: str  # implements the harness's subject.h; its variables are shared
    flags: tuple[str, ...] = ()
    view: str | None = None  # in place of the view of c_ref, beside a spec


class Subject(Protocol):
    def stage(self, folder: Path, harness: str, copies: int | None) -> Sources:
        """Puts the code in the folder.

        A tool that cannot give each backend its own variables asks for that many copies.
        """
        ...


@dataclass(frozen=True)
class Job:
    check: Check
    root: Path
    tool: Tool
    shell: Shell
    cores: int = 1
    subject: Subject | None = None
    only: str | None = None
    schedule: tuple[int, ...] | None = None

"""A counterexample, in the one form into which every tool's is turned."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    name: str
    before: str
    after: str


@dataclass(frozen=True)
class Access:
    """A read or a write under weak memory, where a read need not see the latest write."""

    writes: bool
    name: str
    value: str
    saw: int | None = None  # for a read, the step that wrote it; None for the value at the start


@dataclass(frozen=True)
class Step:
    backend: str
    function: str
    changes: tuple[Change, ...] = ()
    remark: str = ""  # what happened that is no change, such as going to sleep
    where: str = ""  # file:line
    paused_at: str = ""  # where that leaves the backend, if it is in the middle of a call
    omitted_before: int = 0  # how many steps were left out just before this one
    access: Access | None = None


@dataclass(frozen=True)
class Trace:
    steps: tuple[Step, ...]
    loop_start: int | None = None  # the steps from this index on repeat for ever
    start: tuple[tuple[str, str], ...] = ()  # of a spec: its shared state before the first step
    plain: bool = False  # of a spec with no backends: each step is one of its actions


@dataclass(frozen=True)
class Schedule:
    """The stepper's steps, each named by its backend. After them, the scenario directs the rest."""

    steps: tuple[int, ...]
    # For a search's steps, which old store each took. Without these, memory is sequentially
    # consistent and the steps are the shorter ones of a directed run.
    choices: tuple[int, ...] | None = None
    learned: tuple[str, ...] = ()  # by the search, of the code: it decides where a step ends


def backend_name(number: int) -> str:
    return f"b{number}"


def word_text(value: int) -> str:
    """A C value of unknown type: a link or a count in decimal, a lock word in hex."""
    if value == 2**32 - 1:
        return "-1"
    return str(value) if value < 2**16 else f"{value:#010x}"

"""What a review can leave unchecked, and what would cover it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from lockproof.review.changes import Line, spans


class Lack(Enum):
    """Each is what was left, and then what would cover it."""

    FILE = ("patched code that no check compiles", "a target for that file")
    HIDDEN = ("patched code that a stand-in hides", "a check of the real thing, which review lacks")
    CANNOT_RUN = ("a file that the harness cannot run", "a change to its target's glue")
    CONDITIONAL = ("changed code behind an #if", "a build for each way that the #if can go")
    ASSEMBLY = ("inline assembly", "writing it with PostgreSQL's atomics")
    NOT_READ = ("changed lines that lockproof could not read", "writing them as plain C")
    UNRUN = ("changed lines that no passing check ran", "a scenario that reaches them")
    ONE_WAY = ("changed conditions that went only one way", "a scenario that takes the other")
    UNUSED = ("changed declarations that no code that ran uses", "a scenario that uses them")
    USERS = ("changed declarations whose users did not all run", "a scenario that reaches those")
    ELSEWHERE = ("changed declarations that unchecked files use", "a target for those files")
    IN_ASSERT = ("an assertion that may have a side effect", "moving that out of the assertion")
    ONLY_IN_ORDER = ("changed lines that ran, but not under weak memory", "a search that runs them")
    NOT_SELECTED = ("the checks that --tool left out", "a review without --tool")
    NO_TOOL = ("checks whose tool is missing", "installing it, as `lockproof doctor` says")
    NO_VERDICT = ("checks that gave no verdict", "a longer --timeout, or mending what each names")
    CUT_SHORT = ("the longer checks, and which lines ran", "--keep-going")

    @property
    def what(self) -> str:
        return self.value[0]

    @property
    def remedy(self) -> str:
        return self.value[1]


@dataclass(frozen=True)
class Shortfall:
    """Why one changed line does not count as run."""

    line: Line
    lack: Lack
    detail: str = ""


@dataclass(frozen=True)
class Gap:
    lack: Lack
    instances: Sequence[str] = ()  # files, lines or checks
    details: Sequence[str] = ()


def of_lines(shortfalls: Iterable[Shortfall]) -> list[Gap]:
    by_lack: dict[Lack, list[Shortfall]] = {}
    for it in shortfalls:
        by_lack.setdefault(it.lack, []).append(it)
    return [
        Gap(lack, spans([it.line for it in own]), [*{it.detail: 0 for it in own if it.detail}])
        for lack, own in by_lack.items()
    ]

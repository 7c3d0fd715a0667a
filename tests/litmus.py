"""A language of small concurrent programs, and what the stepper finds of one.

A program is threads between bars, such as `Wa1 Wx1.rel | Rx.acq 1?Ra`. Every word starts at 0.

    Rx  Wx1  Ax1  Xx1  Cx01    read x; write 1; add 1; exchange for 1; swap 0 for 1
    .acq .rel .ar .sc          the operation's own order; a swap's second is for failure
    .facq .frel .far .full     a relaxed update with those fences round it
    .na                        a plain access to x, y or z
    F.acq F.rel F.ar F.full    a fence
    F.read F.write             PostgreSQL's read and write barriers
    P  T                       post the one semaphore; take a post from it
    Ux                         spin until x is not 0
    1?                         only if this thread's last read gave 1

x, y and z are atomic, a and b are plain, and d is plain and declared to be raced on purpose.
An outcome is every value read, in the order of the text and with - for a read that was skipped;
then a slash, and the last value of each word that the program uses, in the order xyzabd. It
starts with ! if some thread never ends.
"""

import re
from dataclasses import dataclass

from stepping import Built, job_for, last_outcomes

PLACES = "xyzabd"
MODELS = {"": 0, "acq": 2, "rel": 3, "ar": 4, "sc": 5, "na": 9}
FENCES = {"facq": 1, "frel": 2, "full": 3, "far": 7}

_INSTRUCTION = re.compile(r"(?:(\d)\?)?([RWAXCFPTU])([xyzabd]?)(\d??)(\d?)(?:\.(\w+))?(?:\.(\w+))?")


@dataclass(frozen=True)
class Instruction:
    guard: str
    kind: str
    place: str
    expected: str
    value: str
    order: str
    failure: str

    @property
    def reads(self):
        return self.kind in "RAXC"

    @property
    def plain(self):
        return self.order == "na" or self.place in ("a", "b", "d")

    def encoded(self):
        kind, fences, model = self.kind, FENCES.get(self.order, 0), MODELS.get(self.order, 0)
        if self.order in ("read", "write"):
            kind = self.order[0]
        elif kind == "F":
            fences, model = fences or FENCES[f"f{self.order}"], 0
        numbers = (PLACES.index(self.place), self.value or 0, self.expected or 0, fences)
        numbers += (MODELS["na"] if self.plain else model, MODELS[self.failure])
        return (self.guard or "*") + kind + "".join(map(str, numbers))


def threads_of(program):
    return [
        [Instruction(*_INSTRUCTION.fullmatch(word).groups("")) for word in thread.split()]
        for thread in program.split("|")
    ]


def places_of(program):
    used = {it.place for thread in threads_of(program) for it in thread}
    return [place for place in PLACES if place in used]


@dataclass(frozen=True)
class Found:
    outcomes: frozenset[str]
    races: frozenset[str]
    steps: int


class Interpreter:
    def __init__(self, folder):
        self.folder, self.built = folder, {}

    def _for(self, backends):
        if backends not in self.built:
            folder = self.folder / str(backends)
            self.built[backends] = Built(
                job_for(folder, "interpreter.c", racy=("d",), BACKENDS=backends)
            )
        return self.built[backends]

    def search(self, program, *settings):
        threads = threads_of(program)
        case = "".join("".join(it.encoded() for it in thread) + "|" for thread in threads)
        report = self._for(len(threads)).search(case, *settings)
        assert (report.ending, report.bounds) == ("complete", ()), (program, report)
        assert {it.property for it in report.violations} <= {"NoDataRace"}, (program, report)
        places = places_of(program)
        found = [it.split("/") for it in last_outcomes(report)]
        outcomes = (
            f"{reads}/" + "".join(end[PLACES.index(it)] for it in places) for reads, end in found
        )
        races = (re.search(r"accesses to (\w+)", it.message)[1] for it in report.violations)
        return Found(frozenset(outcomes), frozenset(races), report.steps)

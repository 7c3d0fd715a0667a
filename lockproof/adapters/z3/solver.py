"""Puts obligations to Z3."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lockproof.adapters.z3 import smtlib
from lockproof.adapters.z3.induction import Obligation, Stage
from lockproof.adapters.z3.terms import TRUE, Term, not_
from lockproof.core.errors import LimitError, ToolError
from lockproof.system.process import Shell

# In Z3's own count of its work. Unlike a time limit, it gives one answer however busy the machine.
GOAL_EFFORT = 1_000_000
CONTRADICTION_EFFORT = 20_000

# Quantifiers are instantiated by matching alone, so a failing proof gives up and does not search.
OPTIONS = "(set-option :smt.mbqi false)"

Question = tuple[Term, int]  # a formula, and the effort to spend on it

IMPOSSIBLE = "unsat"
ANSWERS = (IMPOSSIBLE, "sat", "unknown")


@dataclass(frozen=True)
class Answer:
    consistent: bool  # no contradiction was found in the background
    possible: bool  # nor with the condition added
    unproved: tuple[str, ...]


@dataclass(frozen=True)
class Attempt:
    steps: int  # the cases of the spec's action that can happen
    goals: int
    gap: str = ""  # the first thing that was not proved


@dataclass(frozen=True)
class Solver:
    shell: Shell
    command: Sequence[str]
    memory: int

    def impossible(
        self,
        name: str,
        known: Sequence[Term],
        questions: Sequence[Question],
        arithmetic: bool = False,
    ) -> list[bool]:
        """Whether each formula was shown to contradict what is known."""
        declarations, written = smtlib.declare([*known, *(q for q, _ in questions)], arithmetic)
        lines = [OPTIONS, declarations, *(f"(assert {written[term]})" for term in known)]
        for formula, effort in questions:
            lines += [
                f"(push) (assert {written[formula]})",
                f"(set-option :rlimit {effort}) (check-sat) (set-option :rlimit 0) (pop)",
            ]
        (self.shell.folder / f"{name}.smt2").write_text("\n".join(lines) + "\n")
        done = self.shell.run([*self.command, "-smt2", f"{name}.smt2"], memory=self.memory)
        if "out of memory" in done.output + done.errors:
            raise LimitError("out of memory")
        answers = done.output.splitlines()
        if done.status != 0 or len(answers) != len(questions) or set(answers) - {*ANSWERS}:
            raise ToolError(f"Z3 exited with {done.status}:\n{done.tail()}")
        return [answer == IMPOSSIBLE for answer in answers]

    def answer(self, name: str, obligation: Obligation) -> Answer:
        known, arithmetic = obligation.background, obligation.stage is Stage.LEMMA
        contradiction = (TRUE, CONTRADICTION_EFFORT)
        denials = [(not_(goal), GOAL_EFFORT) for _, goal in obligation.goals]
        cannot_happen, *proved = self.impossible(
            name, [*known, obligation.condition], [contradiction, *denials], arithmetic
        )
        void = (
            cannot_happen and self.impossible(f"{name}-void", known, [contradiction], arithmetic)[0]
        )
        unproved = (goal for (goal, _), ok in zip(obligation.goals, proved, strict=True) if not ok)
        return Answer(not void, not cannot_happen, tuple(unproved))


def attempt(solver: Solver, obligations: Iterable[Obligation]) -> Attempt:
    possible = dict.fromkeys(Stage, 0)
    goals = 0
    for number, obligation in enumerate(obligations):
        answer = solver.answer(str(number), obligation)
        if obligation.stage in (Stage.STEP, Stage.CONCLUSION) and not possible[Stage.START]:
            raise ToolError("no state is initial, so anything would follow")
        if not answer.consistent:
            raise ToolError(f"what is assumed {obligation.title} is contradictory")
        if answer.unproved:
            gap = f"not proved {obligation.title}: {', '.join(answer.unproved)}"
            return Attempt(possible[Stage.STEP], goals, gap)
        possible[obligation.stage] += answer.possible
        goals += len(obligation.goals)
    if not possible[Stage.STEP]:
        raise ToolError("no step can change the state, so nothing was proved")
    return Attempt(possible[Stage.STEP], goals)

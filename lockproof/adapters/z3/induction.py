"""What has to be shown for a spec's invariants to hold at every size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from lockproof.adapters.z3 import sets
from lockproof.adapters.z3.actions import Actions, Case
from lockproof.adapters.z3.expressions import Context, Expressions, State
from lockproof.adapters.z3.syntax import Kind, Module, Node, RefusedError
from lockproof.adapters.z3.terms import TRUE, Form, Sort, Term, and_, conjuncts
from lockproof.adapters.z3.values import Value, as_set
from lockproof.core.errors import ToolError

# What a proof's module defines. The last is optional.
SHAPE, INDUCTIVE, LEMMAS = "Shape", "Inductive", "Lemmas"


class Stage(Enum):
    LEMMA = auto()
    START = auto()
    STEP = auto()
    CONCLUSION = auto()


@dataclass(frozen=True)
class Obligation:
    """The background and the condition together imply each goal."""

    stage: Stage
    title: str
    background: tuple[Term, ...]
    condition: Term
    goals: tuple[tuple[str, Term], ...]


def obligations(module: Module, spec: str, invariants: Sequence[str]) -> Iterator[Obligation]:
    e = Expressions(module)
    initial, actions = _parts_of_spec(e, spec)
    state = _any_state(e)

    def formulas(names: Sequence[str], at: State) -> list[tuple[str, Term]]:
        return [
            (f"{inner} ({node.where})", e.truth(node, Context(at)))
            for name in names
            for inner, node in e.conjuncts(module.named(name))
        ]

    def obligation(
        stage: Stage, title: str, known: list[Term], given: Term, goals: list[tuple[str, Term]]
    ) -> Obligation:
        axioms = e.axioms.about([*known, given, *(goal for _, goal in goals)])
        left = tuple((name, goal) for name, goal in goals if goal not in (TRUE, *known))
        return Obligation(stage, title, (*known, *axioms), given, left)

    def after(stage: Stage, title: str, known: list[Term], case: Case) -> Obligation:
        goals = formulas([SHAPE, INDUCTIVE], case.state)
        return obligation(stage, title, known, and_(*case.conditions), goals)

    assumed = [e.truth(node, e.stateless) for node in module.assumptions]
    shaped = assumed + [term for _, term in formulas([SHAPE], state)]
    lemmas = formulas([LEMMAS], state) if module.defines(LEMMAS) else []
    for lemma in lemmas:
        yield obligation(Stage.LEMMA, "by arithmetic alone", assumed, TRUE, [lemma])
    assumed += [term for _, term in lemmas]
    shaped += [term for _, term in lemmas]

    for case in Actions(e, None).cases(initial):
        yield after(Stage.START, "in an initial state", assumed, case)
    known = shaped + [term for _, term in formulas([INDUCTIVE], state)]
    for case in Actions(e, state).cases(actions):
        if not case.changes_nothing(state):
            yield after(Stage.STEP, f"after {_describe(case)}", known, case)
    yield obligation(
        Stage.CONCLUSION, f"from {INDUCTIVE}", known, TRUE, formulas(invariants, state)
    )


def _parts_of_spec(e: Expressions, spec: str) -> tuple[list[Node], list[Node]]:
    conjuncts = [node for _, node in e.conjuncts(e.module.named(spec))]
    initial = [node for node in conjuncts if not node.is_builtin("[]")]
    actions = [node.operands[0] for node in conjuncts if node.is_builtin("[]")]
    if not initial or len(actions) != 1 or not actions[0].is_builtin("$SquareAct"):
        raise ToolError(f"{spec} is not of the form Init /\\ [][Next]_vars")
    return initial, actions


def _any_state(e: Expressions) -> State:
    """New symbols that can stand for every state of the declared shape."""
    variables: dict[str, Value] = {}
    for _, node in e.conjuncts(e.module.named(SHAPE)):
        if not node.is_builtin("\\in") or node.operands[0].kind is not Kind.VARIABLE:
            raise RefusedError(f"a conjunct of {SHAPE} that is not `variable \\in set`", node.where)
        name, values = node.operands[0].name, e.value(node.operands[1], e.stateless)
        try:
            variables[name] = sets.mould_of(as_set(values))(e.v.name(name), ())
        except RefusedError as error:
            raise RefusedError(error.what, node.where) from None
    if missing := [name for name in e.module.variables if name not in variables]:
        raise ToolError(f"{SHAPE} says nothing of {', '.join(missing)}")
    return State(variables)


def _describe(case: Case) -> str:
    """Its name, and the strings that it requires something to equal, such as a pc."""
    found = ", ".join(
        {
            f'"{side.head}"': None
            for test in conjuncts(and_(*case.conditions))
            if test.is_operation("=")
            for side in test.arguments
            if (side.form, side.sort) == (Form.LITERAL, Sort.TEXT)
        }
    )
    return f"{case.name or 'a step'} at {found}" if found else case.name or "a step"

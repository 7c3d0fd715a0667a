"""Splits an initial predicate or an action into cases, each of which gives every variable a value.

It reads as TLC does, left to right: the first x' = e or x' \\in S sets x', and all else is a test.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lockproof.adapters.z3 import terms
from lockproof.adapters.z3.expressions import Context, Expressions, State
from lockproof.adapters.z3.syntax import Kind, Node, RefusedError
from lockproof.adapters.z3.terms import FALSE, TRUE, Term
from lockproof.adapters.z3.values import OPAQUE, Blank, Value, as_set, parts_of


@dataclass(frozen=True)
class Case:
    state: State
    conditions: tuple[Term, ...] = ()
    name: str = ""  # of the first definition that it entered after it last branched off
    named: bool = False
    kept: frozenset[str] = frozenset()  # the variables that got their values from UNCHANGED

    def given(self, condition: Term) -> Iterator["Case"]:
        if condition is not FALSE:
            yield replace(self, conditions=(*self.conditions, condition))

    def setting(self, variable: str, value: Value) -> "Case":
        return replace(self, state=State({**self.state.variables, variable: value}))

    def changes_nothing(self, before: State) -> bool:
        """Whether that is certain. All unknown values are one object, though they may differ."""
        return all(
            name in self.kept or (value is before.variables[name] and not isinstance(value, Blank))
            for name, value in self.state.variables.items()
        )


class Actions:
    def __init__(self, expressions: Expressions, before: State | None) -> None:
        """With no state before, it is an initial predicate that is split."""
        self._e = expressions
        self._before = before

    def cases(self, conjuncts: Sequence[Node]) -> Iterator[Case]:
        for case in self._all(conjuncts, self._e.stateless, Case(State())):
            for variable in self._e.module.variables:
                if variable not in case.state.variables:
                    what = f"{case.name or 'a step'}, which gives {variable} no value"
                    raise RefusedError(what, conjuncts[0].where)
            yield case

    def _all(self, nodes: Sequence[Node], context: Context, case: Case) -> Iterator[Case]:
        if not nodes:
            yield case
            return
        for first in self._split(nodes[0], context, case):
            yield from self._all(nodes[1:], context, first)

    def _split(self, node: Node, context: Context, case: Case) -> Iterator[Case]:
        e = self._e
        if self._before is None:
            context = Context(case.state, names=context.names)
        else:
            context = Context(self._before, case.state, context.names)

        with e.v.supposing(*case.conditions):
            unfolded = e.unfold(node, context)

        if unfolded:
            if not case.named and (closure := e.closure(node, context)):
                case = replace(case, name=closure.definition.name, named=True)
            yield from self._split(*unfolded, case)
        elif node.is_builtin("\\land"):
            yield from self._all(node.operands, context, case)
        elif node.is_builtin("\\lor"):
            for operand in node.operands:
                yield from self._split(operand, context, replace(case, named=False))
        elif node.is_builtin("$SquareAct"):
            yield from self._split(node.operands[0], context, replace(case, named=False))
            yield from self._unchanged(node.operands[1], context, replace(case, name="stuttering"))
        elif node.is_builtin("$IfThenElse", "$Case"):
            yield from self._arms(node, context, case)
        elif node.is_builtin("$BoundedExists"):
            yield from self._exists(node, 0, context, case)
        elif node.is_builtin("UNCHANGED"):
            yield from self._unchanged(node.operands[0], context, case)
        elif variable := self._assigned(node, case):
            with e.v.supposing(*case.conditions):
                right = e.value(node.operands[1], context)
                choices = [(TRUE, right)] if node.name == "=" else self._elements(right, node)
            for condition, value in choices:
                yield from case.setting(variable, value).given(condition)
        else:
            with e.v.supposing(*case.conditions):
                test = e.truth(node, context)
            yield from case.given(test)

    def _assigned(self, node: Node, case: Case) -> str | None:
        if not node.is_builtin("=", "\\in"):
            return None
        left = node.operands[0]
        if self._before is not None:
            if not left.is_builtin("'"):
                return None
            left = left.operands[0]
        unset = left.kind is Kind.VARIABLE and left.name not in case.state.variables
        return left.name if unset else None

    def _elements(self, values: Value, node: Node) -> list[tuple[Term, Value]]:
        if isinstance(values, Blank):
            return [(TRUE, OPAQUE)]
        try:
            return [part(self._e.v.unknown) for part in parts_of(as_set(values))]
        except RefusedError as error:
            raise RefusedError(error.what, error.where or node.where) from None

    def _exists(self, node: Node, depth: int, context: Context, case: Case) -> Iterator[Case]:
        if depth == len(node.bounds):
            yield from self._split(node.operands[0], context, case)
            return
        key, over = node.bounds[depth]
        with self._e.v.supposing(*case.conditions):
            choices = self._elements(self._e.value(over, context), node)
        for condition, element in choices:
            for narrowed in case.given(condition):
                yield from self._exists(node, depth + 1, context.binding({key: element}), narrowed)

    def _arms(self, node: Node, context: Context, case: Case) -> Iterator[Case]:
        case = replace(case, named=case.named and node.name != "$Case")
        with self._e.v.supposing(*case.conditions):
            arms = list(self._e.arms(node, context))
        for taken, arm in arms:
            if arm:
                for narrowed in case.given(taken):
                    yield from self._split(arm, context, narrowed)
            else:
                # Then anything may happen, so a proof has to rule this out.
                unknown = State(dict.fromkeys(self._e.module.variables, OPAQUE))
                name = f"the CASE at {node.where} with no arm that applies"
                yield from Case(unknown, case.conditions, name, named=True).given(taken)

    def _unchanged(self, node: Node, context: Context, case: Case) -> Iterator[Case]:
        if self._before is None:
            raise RefusedError("an action in an initial predicate", node.where)
        conditions = []
        for variable in self._variables(node, context):
            old = self._before.variables[variable]
            if variable in case.state.variables:
                conditions.append(self._e.v.equal(case.state.variables[variable], old))
            else:
                case = replace(case.setting(variable, old), kept=case.kept | {variable})
        yield from case.given(terms.and_(*conditions))

    def _variables(self, node: Node, context: Context) -> Iterator[str]:
        if node.kind is Kind.VARIABLE:
            yield node.name
        elif node.is_builtin("$Tuple"):
            for operand in node.operands:
                yield from self._variables(operand, context)
        elif unfolded := self._e.unfold(node, context):
            yield from self._variables(*unfolded)
        else:
            raise RefusedError("UNCHANGED of anything but variables", node.where)

"""First-order terms. Equal terms are one object, so a formula is a graph and not a tree."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Sort(StrEnum):
    BOOL = "Bool"
    INT = "Int"
    TEXT = "Text"
    NAME = "Name"  # of a backend: only ever compared for equality


class Form(Enum):
    LITERAL = auto()
    VARIABLE = auto()
    SYMBOL = auto()  # uninterpreted
    OPERATION = auto()
    EXISTS = auto()  # its arguments are the variables, and then the body


@dataclass(frozen=True, eq=False, slots=True)
class Term:
    form: Form
    head: str
    sort: Sort
    arguments: tuple["Term", ...]
    free: frozenset["Term"]  # the variables inside it that it does not bind

    @property
    def variables(self) -> frozenset["Term"]:
        return frozenset([self]) if self.form is Form.VARIABLE else self.free

    def is_operation(self, head: str) -> bool:
        return self.form is Form.OPERATION and self.head == head


_known: dict[tuple[Form, str, Sort, tuple[Term, ...]], Term] = {}


def make(form: Form, head: str, sort: Sort, *arguments: Term) -> Term:
    key = (form, head, sort, arguments)
    if known := _known.get(key):
        return known
    free = frozenset[Term]().union(*(argument.variables for argument in arguments))
    if form is Form.EXISTS:
        free -= set(arguments[:-1])
    return _known.setdefault(key, Term(*key, free))


TRUE = make(Form.LITERAL, "true", Sort.BOOL)
FALSE = make(Form.LITERAL, "false", Sort.BOOL)


def number(value: int) -> Term:
    return make(Form.LITERAL, str(value), Sort.INT)


def text(value: str) -> Term:
    return make(Form.LITERAL, value, Sort.TEXT)


ZERO, ONE = number(0), number(1)


def not_(term: Term) -> Term:
    if term.form is Form.LITERAL:
        return FALSE if term is TRUE else TRUE
    if term.is_operation("not"):
        return term.arguments[0]
    return make(Form.OPERATION, "not", Sort.BOOL, term)


def _connect(head: str, neutral: Term, terms: Iterable[Term]) -> Term:
    kept = dict.fromkeys(term for term in terms if term is not neutral)
    if not_(neutral) in kept or any(t.is_operation("not") and not_(t) in kept for t in kept):
        return not_(neutral)
    if len(kept) < 2:
        return next(iter(kept), neutral)
    return make(Form.OPERATION, head, Sort.BOOL, *kept)


def and_(*terms: Term) -> Term:
    return _connect("and", TRUE, terms)


def or_(*terms: Term) -> Term:
    return _connect("or", FALSE, terms)


def conjuncts(term: Term) -> Iterator[Term]:
    if term.is_operation("and"):
        for argument in term.arguments:
            yield from conjuncts(argument)
    else:
        yield term


def implies(premise: Term, conclusion: Term) -> Term:
    return or_(not_(premise), conclusion)


def ite(condition: Term, then: Term, otherwise: Term) -> Term:
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    return make(Form.OPERATION, "ite", then.sort, condition, then, otherwise)


def same(left: Term, right: Term) -> Term:
    if left is right:
        return TRUE
    if left.form is right.form is Form.LITERAL:
        return FALSE
    return make(Form.OPERATION, "=", Sort.BOOL, left, right)


def at_most(left: Term, right: Term) -> Term:
    if left.form is right.form is Form.LITERAL:
        return TRUE if int(left.head) <= int(right.head) else FALSE
    return make(Form.OPERATION, "<=", Sort.BOOL, left, right)


def below(left: Term, right: Term) -> Term:
    return not_(at_most(right, left))


def plus(left: Term, right: Term) -> Term:
    if left.form is right.form is Form.LITERAL:
        return number(int(left.head) + int(right.head))
    return make(Form.OPERATION, "+", Sort.INT, left, right)


def minus(left: Term, right: Term) -> Term:
    if left.form is right.form is Form.LITERAL:
        return number(int(left.head) - int(right.head))
    return make(Form.OPERATION, "-", Sort.INT, left, right)


def not_negative(term: Term) -> Term:
    return ite(at_most(ZERO, term), term, ZERO)


# smtlib.py says what the three nonlinear operations mean.
def times(left: Term, right: Term) -> Term:
    linear = Form.LITERAL in (left.form, right.form)
    return make(Form.OPERATION, "*" if linear else "product", Sort.INT, left, right)


def _is_positive_literal(term: Term) -> bool:
    return term.form is Form.LITERAL and int(term.head) > 0


def quotient(left: Term, right: Term) -> Term:
    head = "div" if _is_positive_literal(right) else "quotient"
    return make(Form.OPERATION, head, Sort.INT, left, right)


def remainder(left: Term, right: Term) -> Term:
    head = "mod" if _is_positive_literal(right) else "remainder"
    return make(Form.OPERATION, head, Sort.INT, left, right)


def in_order(variables: Iterable[Term]) -> list[Term]:
    return sorted(variables, key=lambda variable: variable.head)


def variable_not_in(taken: Collection[Term], sort: Sort) -> Term:
    """The first name that is free, so that one formula always comes out as one term."""
    names = (make(Form.VARIABLE, f"{sort}-{n}", sort) for n in itertools.count())
    return next(name for name in names if name not in taken)


def exists(variables: Sequence[Term], body: Term) -> Term:
    used = [variable for variable in variables if variable in body.variables]
    return make(Form.EXISTS, "exists", Sort.BOOL, *used, body) if used else body


def substituted(formula: Term, variable: Term, value: Term) -> Term:
    """Puts a value for a variable. A quantifier that would capture the value's own is renamed."""

    @functools.cache
    def visit(term: Term) -> Term:
        if term is variable:
            return value
        if variable not in term.free:
            return term
        if term.form is not Form.EXISTS:
            return make(term.form, term.head, term.sort, *map(visit, term.arguments))
        *bound, body = term.arguments
        for place, old in enumerate(bound):
            if old in value.variables:
                bound[place] = variable_not_in({*bound, *term.free, *value.variables}, old.sort)
                body = substituted(body, old, bound[place])
        return exists(bound, visit(body))

    return visit(formula)


def walk(roots: Iterable[Term], seen: set[Term]) -> Iterator[Term]:
    """Each term that is not yet in seen, after its arguments."""
    todo = [(root, False) for root in reversed(list(roots))]
    while todo:
        term, ready = todo.pop()
        if ready:
            yield term
        elif term not in seen:
            seen.add(term)
            todo.append((term, True))
            todo += [(argument, False) for argument in reversed(term.arguments)]

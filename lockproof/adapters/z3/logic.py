"""Makes new symbols and variables.

Whatever is not translated becomes a new symbol, about which nothing is assumed. A proof then holds
for every value of it, and so for the true one. That takes care in one place: under a quantifier
the true value may depend on the quantifier's variable, so the symbol must be a function of it.

What is built under premises is simplified by them, and is wrong where they are false. So it may be
used only beside them, and an axiom may see it only through `predicate`.
"""

import itertools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from lockproof.adapters.z3 import terms
from lockproof.adapters.z3.terms import Form, Sort, Term

T = TypeVar("T")
New = Callable[[Sort], Term]
Predicate = Callable[[Term], Term]


class Logic:
    def __init__(self) -> None:
        self.scope: tuple[Term, ...] = ()  # the variables of the quantifiers that are open
        self.premises: frozenset[Term] = frozenset()  # what is being built matters only if these do
        self._numbers = itertools.count()

    def name(self, hint: str) -> str:
        return f"{hint}!{next(self._numbers)}"

    def unknown(self, sort: Sort, hint: str = "unknown") -> Term:
        return terms.make(Form.SYMBOL, self.name(hint), sort, *self.scope)

    @contextmanager
    def within(
        self, scope: tuple[Term, ...] = (), premises: frozenset[Term] = frozenset()
    ) -> Iterator[None]:
        outer = self.scope, self.premises
        self.scope, self.premises = scope, premises
        try:
            yield
        finally:
            self.scope, self.premises = outer

    def supposing(self, *conditions: Term) -> AbstractContextManager[None]:
        more = (part for condition in conditions for part in terms.conjuncts(condition))
        return self.within(self.scope, self.premises.union(more))

    def is_supposed(self, condition: Term) -> bool:
        alternatives = condition.arguments if condition.is_operation("or") else ()
        return self.premises.issuperset(terms.conjuncts(condition)) or any(
            map(self.is_supposed, alternatives)
        )

    def same(self, left: Term, right: Term) -> Term:
        """An equation, unless the premises settle it. This spares Z3 most impossible arms."""
        equation = terms.same(left, right)
        if equation in self.premises:
            return terms.TRUE
        if terms.not_(equation) in self.premises:
            return terms.FALSE
        known = (p.arguments for p in self.premises if p.is_operation("="))
        if any(a is left and terms.same(b, right) is terms.FALSE for a, b in known):
            return terms.FALSE
        return equation

    def and_then(self, condition: Term, rest: Callable[[], Term]) -> Term:
        if condition is terms.FALSE:
            return condition
        with self.supposing(condition):
            return terms.and_(condition, rest())

    def _new(self, sort: Sort) -> Term:
        self.scope += (terms.variable_not_in(self.scope, sort),)
        return self.scope[-1]

    def exists(self, body: Callable[[New], Term]) -> Term:
        """Binds each variable that body asks for."""
        depth = len(self.scope)
        with self.within(self.scope, self.premises):
            formula = body(self._new)
            return terms.exists(self.scope[depth:], formula)

    def predicate(self, sort: Sort, test: Predicate) -> Predicate:
        """Builds a test once, so that each use of it is an instance of one formula."""
        with self.within(self.scope, self.premises):
            variable = self._new(sort)
            formula = test(variable)
        return lambda value: terms.substituted(formula, variable, value)

    def remembered(self, compute: Callable[..., T]) -> Callable[..., T]:
        """Caches a function of terms. Its result has no variables but this scope's and theirs."""
        scope, premises = self.scope, self.premises
        results: dict[tuple[Term, ...], T] = {}

        def recall(*keys: Term) -> T:
            if keys not in results:
                more = terms.in_order({v for key in keys for v in key.variables} - set(scope))
                with self.within((*scope, *more), premises):
                    results[keys] = compute(*keys)
            return results[keys]

        return recall

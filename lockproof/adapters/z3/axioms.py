"""All that a proof assumes of Cardinality and CHOOSE. docs/proofs.md lists the same.

An axiom is asserted everywhere, so it must hold even where the premises that it was built under do
not. Each is therefore about one formula, from `Logic.predicate`, and is true whatever that formula
says: it only gives a meaning to a new symbol. There are finitely many names, so any formula about
one can be counted.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

from lockproof.adapters.z3 import terms
from lockproof.adapters.z3.logic import Predicate
from lockproof.adapters.z3.terms import (
    FALSE,
    ONE,
    ZERO,
    Form,
    Sort,
    Term,
    and_,
    at_most,
    implies,
    not_,
    or_,
    same,
)
from lockproof.adapters.z3.values import OPAQUE, Set, Value, Values, filtered, scalar

Test = Callable[[Value], Term]

_ELEMENT = terms.make(Form.VARIABLE, "element", Sort.NAME)


class Axioms:
    def __init__(self, values: Values) -> None:
        self._v = values
        self._facts: dict[str, list[Term]] = {}  # by the symbol that they are about
        self._sizes: dict[Term, Term] = {}  # by the formula for being an element
        self._tests: dict[Term, Predicate] = {}  # by size
        self._by_origin: dict[Hashable, dict[Term, None]] = {}
        self._compared = functools.cache(self._compare)

    def _assume(self, symbol: Term, fact: Term) -> None:
        closed = not_(terms.exists(terms.in_order(fact.variables), not_(fact)))
        self._facts.setdefault(symbol.head, []).append(closed)

    def about(self, formulas: Sequence[Term]) -> list[Term]:
        """The axioms on the symbols of these formulas, and on the symbols of those axioms."""
        found: list[Term] = []
        seen: set[Term] = set()
        heads: dict[str, None] = {}
        todo = list(formulas)
        while todo:
            new = []
            for term in terms.walk(todo, seen):
                if term.form is Form.SYMBOL and term.head not in heads:
                    heads[term.head] = None
                    new += self._facts.get(term.head, [])
            found += new
            todo = new
        for sizes in self._by_origin.values():
            present = [size for size in sizes if size in seen]
            found += itertools.starmap(self._compared, itertools.combinations(present, 2))
        return found

    def size(self, values: Set, origin: Hashable) -> Value:
        """Counts a finite set of names that depends on no quantifier's variable.

        Only sets of one origin are compared: the same expression, before and after a step.
        """
        v = self._v
        if values.sort is not Sort.NAME or not values.finite:
            return OPAQUE
        test = v.predicate(Sort.NAME, values.test)
        formula = test(_ELEMENT)
        if formula.variables - {_ELEMENT}:
            return OPAQUE
        if formula not in self._sizes:
            size = self._sizes[formula] = terms.make(Form.SYMBOL, v.name("size"), Sort.INT)
            self._tests[size] = test
            # It is not negative, and is 0 just if there is no element.
            self._assume(size, at_most(ZERO, size))
            self._assume(size, implies(formula, at_most(ONE, size)))
            self._assume(size, or_(at_most(size, ZERO), test(self._element())))
            # A part is no larger than the whole.
            if values.whole and isinstance(limit := self.size(values.whole, object()), Term):
                outside = self._element()
                is_no_part = and_(test(outside), not_(self._tests[limit](outside)))
                self._assume(size, or_(at_most(size, limit), is_no_part))
        self._by_origin.setdefault(origin, {})[self._sizes[formula]] = None
        return self._sizes[formula]

    def _element(self) -> Term:
        return terms.make(Form.SYMBOL, self._v.name("element"), Sort.NAME)

    def _compare(self, left: Term, right: Term) -> Term:
        """Equal sets have one size, and one more element makes it one more."""
        s, t = self._tests[left], self._tests[right]
        first, second = self._element(), self._element()

        def differ_at(element: Term) -> Term:
            return not_(same(s(element), t(element)))

        by_one = same(terms.minus(left, right), terms.ite(s(first), ONE, terms.number(-1)))
        in_two_places = and_(differ_at(second), not_(same(first, second)))
        alike = and_(not_(terms.exists([_ELEMENT], differ_at(_ELEMENT))), same(left, right))
        return terms.ite(differ_at(first), or_(by_one, in_two_places), alike)

    def choose(self, values: Set, tests: Sequence[Test]) -> Value:
        """CHOOSE gives an element that passes the tests, if there is one."""
        v = self._v
        sort = self._sort_of(values)
        if sort is None:
            return OPAQUE

        def passing(some_tests: Sequence[Test]) -> Predicate:
            kept = filtered(v, values, lambda x: and_(*(test(x) for test in some_tests)))
            return v.predicate(sort, kept.test)

        chosen, suitable = v.unknown(sort, "chosen"), passing(tests)
        possible = [v.some(values, lambda x: suitable(scalar(x, sort)))]
        if sort is Sort.INT and values.finite:
            possible += map(suitable, self._extremes(chosen, values, passing(tests[:-1])))
        self._assume(chosen, implies(or_(*possible), suitable(chosen)))
        return chosen

    def _extremes(self, chosen: Term, values: Set, within: Predicate) -> Iterator[Term]:
        """Of a finite set of numbers, a part that is not empty has a least and a greatest.

        That takes induction, which Z3 does not do. An interval's ends and the neighbour add nothing
        to it: they are instances that Z3 would not think of.
        """
        v = self._v

        def some(test: Predicate) -> Term:
            return v.some(values, lambda x: and_(within(n := scalar(x, Sort.INT)), test(n)))

        inhabited = or_(some(lambda _: terms.TRUE), *map(within, values.ends or ()))

        def extreme(step: Term, ordered: Callable[[Term, Term], Term]) -> Term:
            end = v.unknown(Sort.INT, "extreme")
            beyond = or_(some(lambda x: not_(ordered(end, x))), within(terms.plus(end, step)))
            self._assume(chosen, implies(inhabited, and_(within(end), not_(beyond))))
            return end

        yield extreme(terms.number(-1), at_most)
        yield extreme(ONE, lambda end, x: at_most(x, end))

    def _sort_of(self, values: Set) -> Sort | None:
        sorts: set[Sort | None] = set()

        def note(element: Value) -> Term:
            sorts.add(element.sort if isinstance(element, Term) else None)
            return FALSE

        self._v.some(values, note)
        return sorts.pop() if len(sorts) == 1 else None

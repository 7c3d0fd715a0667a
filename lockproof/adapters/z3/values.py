"""TLA+ values, made of terms. A set or a function is Python code that builds terms on demand."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from lockproof.adapters.z3 import terms
from lockproof.adapters.z3.logic import Logic, New
from lockproof.adapters.z3.syntax import RefusedError
from lockproof.adapters.z3.terms import FALSE, ONE, TRUE, Form, Sort, Term, and_, not_, or_


class Blank(Enum):
    OPAQUE = auto()  # any value at all, of any kind
    ABSENT = auto()  # what the empty sequence has inside, which nothing can read


OPAQUE, ABSENT = Blank.OPAQUE, Blank.ABSENT

# One way to be in a set: given new variables, a condition on them and the element that they make.
Part = Callable[[New], tuple[Term, "Value"]]

# Given a name and a function's arguments, a value of new symbols that can stand for any element.
Mould = Callable[[str, tuple[Term, ...]], "Value"]


@dataclass(frozen=True, eq=False)
class Set:
    test: Callable[["Value"], Term]  # never given a Blank
    parts: tuple[Part, ...] | None = None  # None if nothing can range over it
    finite: bool = False  # known to be
    sort: Sort | None = None  # if it is just the terms of this sort that pass the test
    ends: tuple[Term, Term] | None = None  # if it is an interval
    mould: Mould | None = None
    whole: "Set | None" = None  # a set that it was filtered from


@dataclass(frozen=True, eq=False)
class Record:
    fields: Mapping[str, "Value"]


@dataclass(frozen=True, eq=False)
class Function:
    domain: Set
    inside: Callable[[Term], "Value"]  # means nothing outside the domain
    at: Callable[[Term], "Value"]  # is unknown there
    length: Term | None = None  # if it is a sequence


Value = Term | Record | Function | Set | Blank

# Sequences up to this long are compared place by place, with no quantifier.
SPELT_OUT = 8

ANY = Set(lambda _: TRUE, mould=lambda *_: OPAQUE)


def kind_of(value: Value) -> str:
    if isinstance(value, Term):
        names = {Sort.BOOL: "a Boolean", Sort.INT: "a number", Sort.TEXT: "a string"}
        return names.get(value.sort, "a name")
    return "an unknown" if isinstance(value, Blank) else f"a {type(value).__name__.lower()}"


def scalar(value: Value, sort: Sort | None = None) -> Term:
    if not isinstance(value, Term) or sort not in (None, value.sort):
        raise RefusedError(f"{kind_of(value)} in place of {sort or 'a simple value'}")
    return value


def as_set(value: Value) -> Set:
    if not isinstance(value, Set):
        raise RefusedError(f"{kind_of(value)} in place of a set")
    return value


def as_function(value: Value) -> Function:
    if not isinstance(value, Function):
        raise RefusedError(f"{kind_of(value)} in place of a function")
    return value


def parts_of(values: Set) -> tuple[Part, ...]:
    if values.parts is None:
        raise RefusedError("a variable that ranges over sets, sequences, functions or Any")
    return values.parts


def described(
    sort: Sort,
    test: Callable[[Term], Term],
    finite: bool = False,
    ends: tuple[Term, Term] | None = None,
) -> Set:
    """The terms of a sort that pass a test."""

    def part(new: New) -> tuple[Term, Value]:
        element = new(sort)
        return test(element), element

    def mould(name: str, arguments: tuple[Term, ...]) -> Value:
        return terms.make(Form.SYMBOL, name, sort, *arguments)

    return Set(lambda value: test(scalar(value, sort)), (part,), finite, sort, ends, mould)


def interval(low: Term, high: Term) -> Set:
    def test(x: Term) -> Term:
        return and_(terms.at_most(low, x), terms.at_most(x, high))

    return described(Sort.INT, test, finite=True, ends=(low, high))


class Values(Logic):
    """What can be done with values of every kind."""

    def truth(self, value: Value) -> Term:
        return self.unknown(Sort.BOOL) if isinstance(value, Blank) else scalar(value, Sort.BOOL)

    def member(self, value: Value, values: Value) -> Term:
        if values is ANY:
            return TRUE
        if isinstance(value, Blank) or isinstance(values, Blank):
            return self.unknown(Sort.BOOL)
        return as_set(values).test(value)

    def some(self, values: Value, test: Callable[[Value], Term]) -> Term:
        if isinstance(values, Blank):
            return self.unknown(Sort.BOOL)

        def within(part: Part) -> Term:
            def body(new: New) -> Term:
                condition, element = part(new)
                return self.and_then(condition, lambda: test(element))

            return self.exists(body)

        return or_(*map(within, parts_of(as_set(values))))

    def every(self, values: Value, test: Callable[[Value], Term]) -> Term:
        return not_(self.some(values, lambda element: not_(test(element))))

    def subset(self, left: Value, right: Value) -> Term:
        return self.every(left, lambda element: self.member(element, right))

    def equal(self, left: Value, right: Value) -> Term:
        match left, right:
            case (Blank(), _) | (_, Blank()):
                return self.unknown(Sort.BOOL)
            case _ if left is right:
                return TRUE
            case Term() as a, Term() as b if a.sort is b.sort:
                return self.same(a, b)
            case Record(ours), Record(theirs):
                if ours.keys() != theirs.keys():
                    return FALSE
                return and_(*(self.equal(ours[name], theirs[name]) for name in ours))
            case Set(), Set():
                return and_(self.subset(left, right), self.subset(right, left))
            case Function() as f, Function() as g:
                return self._equal_functions(f, g)
        raise RefusedError(f"a comparison of {kind_of(left)} with {kind_of(right)}")

    def _equal_functions(self, f: Function, g: Function) -> Term:
        if f.length and g.length:
            domains = terms.same(f.length, g.length)
            for length in (f.length, g.length):
                if length.form is Form.LITERAL and int(length.head) <= SPELT_OUT:
                    places = map(terms.number, range(1, int(length.head) + 1))
                    return and_(domains, *(self.equal(f.inside(i), g.inside(i)) for i in places))
        else:
            domains = self.equal(f.domain, g.domain)
        agree = self.every(f.domain, lambda x: self.equal(inside(f, x), inside(g, x)))
        return and_(domains, agree)

    def function(
        self, domain: Set, body: Callable[[Term], Value], length: Term | None = None
    ) -> Function:
        if length is None and domain.ends and domain.ends[0] is ONE:
            length = terms.not_negative(domain.ends[1])
        defined = self.remembered(domain.test)

        @self.remembered
        def within_domain(key: Term) -> Value:
            with self.supposing(defined(key)):
                return body(key)

        @self.remembered
        def anywhere(key: Term) -> Value:
            return self.only_if(defined(key), within_domain(key))

        def at(key: Term) -> Value:
            if within_domain(key) is ABSENT:
                return OPAQUE
            return within_domain(key) if self.is_supposed(defined(key)) else anywhere(key)

        return Function(domain, within_domain, at, length)

    def sequence(self, length: Term, body: Callable[[Term], Value]) -> Function:
        return self.function(interval(ONE, length), body, length)

    def only_if(self, defined: Term, value: Value) -> Value:
        return value if defined is TRUE else self.either(defined, value, self.unknown_like(value))

    def unknown_like(self, value: Value) -> Value:
        """What stands for an expression that TLA+ leaves undefined."""
        match value:
            case Term():
                return self.unknown(value.sort)
            case Record(fields):
                return Record({name: self.unknown_like(field) for name, field in fields.items()})
            case Set(sort=Sort() as sort):
                return described(sort, self.remembered(lambda _: self.unknown(Sort.BOOL)))
            case Set():
                part: Part = lambda _: (self.unknown(Sort.BOOL), OPAQUE)  # noqa: E731
                return Set(lambda _: self.unknown(Sort.BOOL), (part,))
            case Function() as f:

                def body(key: Term) -> Value:
                    return self.unknown_like(f.inside(key))

                if f.length:
                    return self.sequence(terms.not_negative(self.unknown(Sort.INT)), body)
                return self.function(as_set(self.unknown_like(f.domain)), body)
        return OPAQUE

    def either(self, condition: Term, then: Value, otherwise: Value) -> Value:
        if condition is TRUE or then is otherwise or otherwise is ABSENT:
            return then
        if condition is FALSE or then is ABSENT:
            return otherwise
        match then, otherwise:
            case (Blank(), _) | (_, Blank()):
                return OPAQUE
            case Term() as a, Term() as b if a.sort is b.sort:
                return terms.ite(condition, a, b)
            case Record(ours), Record(theirs) if ours.keys() == theirs.keys():
                return Record({n: self.either(condition, ours[n], theirs[n]) for n in ours})
            case Set() as s, Set() as t:
                first = filtered(self, s, lambda _: condition)
                return union(first, filtered(self, t, lambda _: not_(condition)))
            case Function() as f, Function() as g:

                def body(key: Term) -> Value:
                    return self.either(condition, f.inside(key), g.inside(key))

                if f.length and g.length:
                    return self.sequence(terms.ite(condition, f.length, g.length), body)
                return self.function(as_set(self.either(condition, f.domain, g.domain)), body)
        raise RefusedError(f"a choice between {kind_of(then)} and {kind_of(otherwise)} unlike it")


def inside(function: Function, key: Value) -> Value:
    return OPAQUE if isinstance(key, Blank) else function.inside(scalar(key))


def filtered(v: Logic, values: Set, test: Callable[[Value], Term]) -> Set:
    def both(element: Value) -> Term:
        return v.and_then(values.test(element), lambda: test(element))

    def narrowed(part: Part) -> Part:
        def narrow(new: New) -> tuple[Term, Value]:
            condition, element = part(new)
            return v.and_then(condition, lambda: test(element)), element

        return narrow

    if values.sort:
        return replace(described(values.sort, both, values.finite), whole=values)
    parts = None if values.parts is None else tuple(map(narrowed, values.parts))
    return Set(both, parts, values.finite)


def union(left: Set, right: Set) -> Set:
    def test(element: Value) -> Term:
        return or_(left.test(element), right.test(element))

    finite = left.finite and right.finite
    if left.parts == () or right.parts == ():
        return right if left.parts == () else left
    if left.sort and left.sort is right.sort:
        return described(left.sort, test, finite)
    if left.parts is None or right.parts is None:
        return Set(test)
    return Set(test, left.parts + right.parts, finite)

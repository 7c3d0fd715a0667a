"""The ways to build a set."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from lockproof.adapters.z3 import terms
from lockproof.adapters.z3.logic import New
from lockproof.adapters.z3.syntax import RefusedError
from lockproof.adapters.z3.terms import FALSE, TRUE, Form, Sort, Term, and_, or_
from lockproof.adapters.z3.values import (
    Function,
    Mould,
    Part,
    Record,
    Set,
    Value,
    Values,
    as_function,
    described,
    inside,
    kind_of,
    parts_of,
)


def mould_of(values: Set) -> Mould:
    if values.mould is None:
        raise RefusedError("this set as a shape: its elements are not all of one kind")
    return values.mould


def listed(v: Values, elements: Sequence[Value]) -> Set:
    def part(element: Value) -> Part:
        return lambda _: (TRUE, element)

    sorts = [element.sort for element in elements if isinstance(element, Term)]
    alike = len(sorts) == len(elements) and len(set(sorts)) == 1
    return Set(
        lambda value: or_(*(v.equal(value, element) for element in elements)),
        tuple(map(part, elements)),
        finite=True,
        mould=described(sorts[0], lambda _: TRUE).mould if alike else None,
    )


def image(v: Values, sources: Sequence[Set], build: Callable[[Sequence[Value]], Value]) -> Set:
    """What build makes of each choice of one element from every source."""

    def combined(parts: Sequence[Part]) -> Part:
        def part(new: New) -> tuple[Term, Value]:
            chosen = [one(new) for one in parts]
            condition = and_(*(condition for condition, _ in chosen))
            with v.supposing(condition):
                return condition, build([element for _, element in chosen])

        return part

    def test(value: Value) -> Term:
        return v.some(result, lambda element: v.equal(value, element))

    parts = tuple(map(combined, itertools.product(*map(parts_of, sources))))
    result = Set(test, parts, all(source.finite for source in sources))
    return result


def records(v: Values, fields: Mapping[str, Set]) -> Set:
    def test(value: Value) -> Term:
        if not isinstance(value, Record):
            raise RefusedError(f"{kind_of(value)} in place of a record")
        if value.fields.keys() != fields.keys():
            return FALSE
        return and_(*(v.member(value.fields[name], fields[name]) for name in fields))

    def mould(name: str, arguments: tuple[Term, ...]) -> Value:
        return Record({f: mould_of(fields[f])(f"{name}.{f}", arguments) for f in fields})

    if any(field.parts is None for field in fields.values()):
        return Set(test, mould=mould)
    each = image(v, list(fields.values()), lambda xs: Record(dict(zip(fields, xs, strict=True))))
    return replace(each, test=test, mould=mould)


def _maps_into(v: Values, function: Function, results: Set) -> Term:
    return v.every(function.domain, lambda key: v.member(inside(function, key), results))


def functions(v: Values, domain: Set, results: Set) -> Set:
    def test(value: Value) -> Term:
        function = as_function(value)
        return and_(v.equal(function.domain, domain), _maps_into(v, function, results))

    def mould(name: str, arguments: tuple[Term, ...]) -> Value:
        return v.function(domain, lambda key: mould_of(results)(f"{name}.at", (*arguments, key)))

    return Set(test, mould=mould)


def sequences(v: Values, elements: Set) -> Set:
    def test(value: Value) -> Term:
        function = as_function(value)
        if function.length is None:
            raise RefusedError("a function in place of a sequence")
        return _maps_into(v, function, elements)

    def mould(name: str, arguments: tuple[Term, ...]) -> Value:
        length = terms.not_negative(terms.make(Form.SYMBOL, f"{name}.length", Sort.INT, *arguments))
        return v.sequence(length, lambda i: mould_of(elements)(f"{name}.at", (*arguments, i)))

    return Set(test, mould=mould)


def any_set(name: str, arguments: tuple[Term, ...], sort: Sort, finite: bool) -> Set:
    return described(
        sort, lambda x: terms.make(Form.SYMBOL, name, Sort.BOOL, *arguments, x), finite
    )


def subsets(v: Values, whole: Set) -> Set:
    def mould(name: str, arguments: tuple[Term, ...]) -> Value:
        element = mould_of(whole)(name, ())
        if not isinstance(element, Term):
            raise RefusedError(f"a shape with sets whose elements are each {kind_of(element)}")
        return any_set(name, arguments, element.sort, whole.finite)

    return Set(lambda value: v.subset(value, whole), mould=mould)

"""The operators that need only their operands' values: most of TLA+ and its standard modules."""

from collections.abc import Callable

from lockproof.adapters.z3 import sets, terms
from lockproof.adapters.z3.syntax import RefusedError
from lockproof.adapters.z3.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Form,
    Sort,
    Term,
    at_most,
    below,
    not_,
)
from lockproof.adapters.z3.values import (
    ABSENT,
    ANY,
    OPAQUE,
    Blank,
    Function,
    Record,
    Value,
    Values,
    as_function,
    as_set,
    described,
    filtered,
    interval,
    kind_of,
    scalar,
    union,
)

Operator = Callable[..., Value]

# These give an unknown, whatever their operands.
UNTRANSLATED = ("^", "SelectSeq")

_ON_NUMBERS: dict[str, Operator] = {
    "+": terms.plus,
    "-": terms.minus,
    "-.": lambda x: terms.minus(ZERO, x),
    "*": terms.times,
    "\\div": terms.quotient,
    "%": terms.remainder,
    "<": below,
    ">": lambda x, y: below(y, x),
    "\\leq": at_most,
    "\\geq": lambda x, y: at_most(y, x),
    "..": interval,
}


def _on_numbers(operator: Operator) -> Operator:
    return lambda *operands: operator(*(scalar(operand, Sort.INT) for operand in operands))


def _strict(operator: Operator) -> Operator:
    return lambda *xs: OPAQUE if any(isinstance(x, Blank) for x in xs) else operator(*xs)


def table(v: Values) -> dict[str, Operator]:
    strict: dict[str, Operator] = {
        **{name: _on_numbers(operator) for name, operator in _ON_NUMBERS.items()},
        "\\union": lambda s, t: union(as_set(s), as_set(t)),
        "\\intersect": lambda s, t: filtered(v, as_set(s), lambda x: v.member(x, t)),
        "\\": lambda s, t: filtered(v, as_set(s), lambda x: not_(v.member(x, t))),
        "SUBSET": lambda s: sets.subsets(v, as_set(s)),
        "Seq": lambda s: sets.sequences(v, as_set(s)),
        "$SetOfFcns": lambda s, t: sets.functions(v, as_set(s), as_set(t)),
        "IsFiniteSet": lambda s: TRUE if as_set(s).finite else OPAQUE,
        "DOMAIN": lambda f: _domain(v, f),
        "$FcnApply": _apply,
        "$RcdSelect": _apply,
        "@@": lambda f, g: _overlaid(v, f, g),
        "Len": lambda s: _sequence(s)[1],
        "Head": lambda s: _sequence(s)[0].at(ONE),
        "Tail": lambda s: _tail(v, s),
        "\\o": lambda s, t: _joined(v, s, t),
        "SubSeq": lambda s, m, n: _slice(v, s, scalar(m, Sort.INT), scalar(n, Sort.INT)),
    }
    return {
        **{name: _strict(operator) for name, operator in strict.items()},
        "TRUE": lambda: TRUE,
        "FALSE": lambda: FALSE,
        "BOOLEAN": lambda: sets.listed(v, [FALSE, TRUE]),
        "STRING": lambda: described(Sort.TEXT, lambda _: TRUE),
        "Int": lambda: described(Sort.INT, lambda _: TRUE),
        "Nat": lambda: described(Sort.INT, lambda x: at_most(ZERO, x)),
        "Any": lambda: ANY,
        "TLCEval": lambda x: x,
        "\\lnot": lambda p: not_(v.truth(p)),
        "\\land": lambda *ps: terms.and_(*map(v.truth, ps)),
        "\\lor": lambda *ps: terms.or_(*map(v.truth, ps)),
        "=>": lambda p, q: terms.implies(v.truth(p), v.truth(q)),
        "\\equiv": lambda p, q: terms.same(v.truth(p), v.truth(q)),
        "=": v.equal,
        "/=": lambda x, y: not_(v.equal(x, y)),
        "\\in": v.member,
        "\\notin": lambda x, s: not_(v.member(x, s)),
        "\\subseteq": v.subset,
        "$SetEnumerate": lambda *xs: sets.listed(v, xs),
        "$Tuple": lambda *xs: _tuple(v, *xs),
        "Append": lambda s, x: OPAQUE if isinstance(s, Blank) else _joined(v, s, _tuple(v, x)),
    }


def field_name(record: Record, key: Value) -> str:
    name = scalar(key, Sort.TEXT)
    if name.form is not Form.LITERAL or name.head not in record.fields:
        raise RefusedError(f"a field that is not one of {', '.join(record.fields)}")
    return name.head


def _apply(function: Value, key: Value) -> Value:
    if isinstance(function, Record):
        return function.fields[field_name(function, key)]
    return as_function(function).at(scalar(key))


def _domain(v: Values, function: Value) -> Value:
    if isinstance(function, Record):
        return sets.listed(v, [terms.text(name) for name in function.fields])
    return as_function(function).domain


def _overlaid(v: Values, top: Value, bottom: Value) -> Value:
    if isinstance(top, Record) and isinstance(bottom, Record):
        return Record({**bottom.fields, **top.fields})
    f, g = as_function(top), as_function(bottom)
    return v.function(
        union(f.domain, g.domain), lambda x: v.either(f.domain.test(x), f.inside(x), g.inside(x))
    )


def _sequence(value: Value) -> tuple[Function, Term]:
    if not isinstance(value, Function) or value.length is None:
        raise RefusedError(f"{kind_of(value)} in place of a sequence")
    return value, value.length


def _tuple(v: Values, *items: Value) -> Value:
    def item(index: Term) -> Value:
        value: Value = ABSENT
        for place, candidate in enumerate(items, 1):
            here = terms.same(scalar(index, Sort.INT), terms.number(place))
            value = v.either(here, candidate, value)
        return value

    return v.sequence(terms.number(len(items)), item)


def _joined(v: Values, left: Value, right: Value) -> Value:
    (s, m), (t, n) = _sequence(left), _sequence(right)
    return v.sequence(
        terms.plus(m, n),
        lambda i: v.either(at_most(i, m), s.inside(i), t.inside(terms.minus(i, m))),
    )


def _slice(v: Values, value: Value, first: Term, last: Term) -> Value:
    s, _ = _sequence(value)
    skipped = terms.minus(first, ONE)
    return v.sequence(
        terms.not_negative(terms.minus(last, skipped)), lambda i: s.at(terms.plus(i, skipped))
    )


def _tail(v: Values, value: Value) -> Value:
    _, length = _sequence(value)
    return v.only_if(at_most(ONE, length), _slice(v, value, terms.number(2), length))

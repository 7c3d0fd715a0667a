"""Writes terms as SMT-LIB."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from lockproof.adapters.z3.terms import Form, Sort, Term, in_order, walk

NONLINEAR = ("product", "quotient", "remainder")
PREAMBLE = """\
(declare-sort Text 0)
(declare-sort Name 0)
(declare-fun product (Int Int) Int)
(declare-fun quotient (Int Int) Int)
(declare-fun remainder (Int Int) Int)
"""

# Z3's own nonlinear arithmetic is erratic, so it gets these axioms in its place. They make many
# instances, so only a lemma's own proof has them.
ARITHMETIC = """\
(assert (forall ((a Int) (m Int)) (!
  (=> (> m 0) (and (= a (+ (product (quotient a m) m) (remainder a m)))
                   (<= 0 (remainder a m)) (< (remainder a m) m)))
  :pattern ((quotient a m)) :pattern ((remainder a m)))))
(assert (forall ((p Int) (m Int)) (!
  (and (= (product 0 m) 0) (= (product 1 m) m) (= (product (- 1) m) (- m)))
  :pattern ((product p m)))))
(assert (forall ((p Int) (q Int) (r Int) (m Int)) (!
  (let ((k (- (+ p q) r)) (km (- (+ (product p m) (product q m)) (product r m))))
    (=> (> m 0) (and (=> (= k 0) (= km 0)) (=> (> k 0) (>= km m)) (=> (< k 0) (<= km (- m))))))
  :pattern ((product p m) (product q m) (product r m)))))
"""


def _call(head: str, arguments: Iterable[str]) -> str:
    listed = " ".join(arguments)
    return f"({head} {listed})" if listed else head


def _typed(variables: Iterable[Term]) -> str:
    return "(" + " ".join(f"({variable.head} {variable.sort})" for variable in variables) + ")"


def _triggers(quantifier: Term) -> Iterator[Term]:
    """The terms like f(x), each of which makes Z3 try the quantifier on every f(t) that it meets.

    Left to itself it also picks terms like f(x + 1), and can then go on for ever.
    """
    own = frozenset(quantifier.arguments[:-1])
    for term in walk(quantifier.arguments[-1:], set()):
        uninterpreted = term.form is Form.SYMBOL or term.head in NONLINEAR
        plain = not any(argument.arguments for argument in term.arguments)
        if uninterpreted and plain and own <= term.free <= own | quantifier.free:
            yield term


def declare(roots: Sequence[Term], arithmetic: bool) -> tuple[str, dict[Term, str]]:
    """The declarations that these terms need, and how each term is written after them."""
    ordered = list(walk(roots, set()))
    uses = Counter(argument for term in ordered for argument in term.arguments)
    lines: dict[str, None] = {}
    written: dict[Term, str] = {}
    texts = []
    for index, term in enumerate(ordered):
        arguments = [written[argument] for argument in term.arguments]
        if term.form is Form.EXISTS:
            patterns = " ".join(f":pattern ({written[trigger]})" for trigger in _triggers(term))
            body = f"(! {arguments[-1]} {patterns})" if patterns else arguments[-1]
            arguments = [_typed(term.arguments[:-1]), body]
        spelt = _call(term.head, arguments)
        if term.form is Form.SYMBOL:
            sorts = " ".join(argument.sort for argument in term.arguments)
            lines[f"(declare-fun {term.head} ({sorts}) {term.sort})"] = None
        elif term.form is Form.LITERAL and term.sort is Sort.TEXT:
            spelt = f"text{index}"
            texts.append(spelt)
            lines[f"(declare-const {spelt} Text) ; {term.head!a}"] = None
        elif term.form is Form.LITERAL and term.head.startswith("-"):
            spelt = f"(- {term.head[1:]})"
        if uses[term] > 1 and len(spelt) > 60:
            free = in_order(term.free)
            lines[f"(define-fun term{index} {_typed(free)} {term.sort} {spelt})"] = None
            spelt = _call(f"term{index}", (variable.head for variable in free))
        written[term] = spelt
    if len(texts) > 1:
        lines[f"(assert {_call('distinct', texts)})"] = None
    preamble = PREAMBLE + ARITHMETIC if arithmetic else PREAMBLE
    return preamble + "".join(f"{line}\n" for line in lines), written

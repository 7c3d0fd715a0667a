"""The translator from TLA+ to Z3, against TLC and against what TLA+ leaves open."""

import itertools
import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from proof_bench import Bench

from lockproof.adapters.z3 import induction, smtlib, solver, terms
from lockproof.adapters.z3.syntax import RefusedError
from lockproof.core.errors import ToolError

# Expressions by kind, each defined wherever it may stand. V is a new variable.
GRAMMAR = {
    "bool": [
        *("~bool", "bool /\\ bool", "bool \\/ bool", "bool => bool", "bool <=> bool"),
        *("int = int", "int # int", "int < int", "int <= int", "int > int", "int >= int"),
        *("int \\in set", "int \\notin set", "set \\subseteq set", "set = set", "seq = seq"),
        *("\\A V \\in set : V > int", "\\E V \\in set : V = int", "rec = rec", "fun = fun"),
        *("set \\in SUBSET set", "seq \\in Seq(set)", "fun \\in [0..2 -> set]", "int \\in Nat"),
        *("rec \\in [a : set, b : BOOLEAN]", "rec.b", "names = names", "names \\subseteq names"),
        "\\E V \\in [a : set, b : {TRUE}] : V = rec",
        *("\\E V \\in recs : V.a > int", "\\E V \\in sets : int \\in V"),
    ],
    "int": [
        *("int + int", "int - int", "-int", "int * 2", "int % 3", "int \\div 2", "Len(seq)"),
        *("IF bool THEN int ELSE int", "CASE bool -> int [] bool -> int [] OTHER -> int"),
        *("fun[int % 3]", "rec.a", "Head(Append(seq, int))", "(seq \\o <<int, int>>)[2]"),
        *("LET V == int IN V + V", "Twice(LAMBDA V : V - int, int)", "Cardinality(names)"),
        *("Least(set \\cup {int})", "TLCEval(int)"),
    ],
    "set": [
        *("{int, int}", "int..int", "set \\cup set", "set \\cap set", "set \\ set", "DOMAIN seq"),
        *("{V \\in set : V < int}", "{V + int : V \\in set}", "IF bool THEN set ELSE set"),
    ],
    # The shapes in which a spec gives the states that can follow a step.
    "recs": [
        *("{rec}", "{[rec EXCEPT !.a = V] : V \\in set}", "IF bool THEN recs ELSE {}"),
        "CASE bool -> recs [] bool -> {} [] TRUE -> recs",
    ],
    "sets": ["{{V} : V \\in set}", "IF bool THEN {{}} ELSE sets", "{V \\cup set : V \\in sets}"],
    "names": ["names \\cup names", "names \\ names", "{V \\in names : bool \\/ V \\in Few}"],
    "seq": [
        *("<<int, int>>", "Append(seq, int)", "seq \\o seq", "Tail(Append(seq, int))"),
        "SubSeq(seq \\o <<1, 2, 3>>, 1 + (int % 3), int % 4)",
        "[V \\in 1..(int % 4) |-> V + int]",  # TLC's Append fails if the end is below 0
        *("[seq EXCEPT ![int] = @ + int]", "IF bool THEN seq ELSE seq"),
    ],
    "fun": [
        *("[V \\in 0..2 |-> V - int]", "[fun EXCEPT ![int] = @ + 1, ![int] = int - @]"),
        *("[V \\in {int % 3} |-> int] @@ fun", "IF bool THEN fun ELSE fun"),
        "[[c |-> fun] EXCEPT !.c = [V \\in DOMAIN @ |-> IF V < int THEN int ELSE @[V]]].c",
        "[[c |-> fun] EXCEPT !.c = Each(LAMBDA V : @[V] + int), !.c[int] = @ - 1].c",
    ],
    "rec": [
        *("[a |-> int, b |-> bool]", "[rec EXCEPT !.a = @ + int]", "[b |-> bool] @@ rec"),
        *("[<<rec, rec>> EXCEPT ![1 + (int % 2)].a = int][1]", "IF bool THEN rec ELSE rec"),
    ],
}
LEAVES = {
    "bool": ["TRUE", "FALSE", "Two > 0", 'Word = "a"', 'Word = "b"'],
    "int": ["0", "1", "3", "Two", "-Two"],
    "set": ["{}", "{Two}", "0..Two", "{1, 3}"],
    "recs": ["{}", "{[a |-> Two, b |-> TRUE], [a |-> 0, b |-> TRUE]}"],
    "sets": ["{{}}", "{{1}, {Two, 3}}"],
    "names": ["All", "Few"],
    "seq": ["<<>>", "<<Two>>", "<<1, Two>>"],
    "fun": ["[k \\in 0..2 |-> k]", "[k \\in 0..2 |-> Two]"],
    "rec": ["[a |-> Two, b |-> TRUE]", "[a |-> 1, b |-> FALSE]"],
}
PRELUDE = r"""
CONSTANTS Two, Word, All, Few
ASSUME Two \in Int /\ Two = 2 /\ Word \in STRING /\ Word = "a"
ASSUME IsFiniteSet(All) /\ Few \subseteq All /\ Cardinality(All) = 3 /\ Cardinality(Few) = 1
Twice(f(_), x) == f(f(x))
Each(f(_)) == [k \in 0..2 |-> f(k)]
Least(s) == CHOOSE x \in s : \A y \in s : x <= y
"""
CONSTANTS = 'CONSTANTS Two = 2 Word = "a" All = {n1, n2, n3} Few = {n1}'
KIND = re.compile(rf"\b({'|'.join(GRAMMAR)})\b")

# How a value of each kind is put to the test.
OBSERVATIONS = {
    "bool": "{}",
    "int": "{} > int",
    "set": "int \\in {}",
    "recs": "\\E V \\in {} : V.a > int",
    "sets": "\\E V \\in {} : int \\in V",
    "names": "{} = names",
    "seq": "Append({}, 0)[1] + Len({}) > int",
    "fun": "{}[int % 3] > int",
    "rec": "{}.a > int",
}


def formulas(random, rounds):
    """Every rule of the grammar, that many times, over random operands."""
    numbers = itertools.count()

    def fill(rule, depth):
        def operand(kind):
            rules = (GRAMMAR if depth else LEAVES)[kind[0]]
            return f"({fill(random.choice(rules), max(0, depth - 1))})"

        return KIND.sub(operand, re.sub(r"\b[Vk]\b", f"v{next(numbers)}", rule))

    for _, (kind, rules) in itertools.product(range(rounds), GRAMMAR.items()):
        for rule in rules:
            value = f"({fill(rule, random.choice([0, 0, 1]))})"
            yield fill(OBSERVATIONS[kind], 0).replace("{}", value, OBSERVATIONS[kind].count("{}"))


@settings(max_examples=2, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_z3_proves_what_tlc_computes_and_never_the_opposite(tmp_path_factory, random):
    texts = {f"F{n}": text for n, text in enumerate(formulas(random, 3))}
    module = PRELUDE + "".join(f"{name} == {text}\n" for name, text in texts.items())
    printing = ", ".join(f'PrintT(<<"{name}", {name}>>)' for name in texts)
    module += f"VARIABLE x\nInit == x = 0 /\\ Len(<<{printing}>>) > 0\nNext == x' = x\n"
    bench = Bench(tmp_path_factory.mktemp("random"), module)
    output = bench.printed_by_tlc(f"{CONSTANTS} INIT Init NEXT Next")
    truth = {name: value == "TRUE" for name, value in re.findall(r'<<"(F\d+)", (\w+)>>', output)}
    assert truth.keys() == texts.keys()
    assert 0.25 < sum(truth.values()) / len(truth) < 0.75

    proved = bench.proves(list(texts))
    assert [texts[name] for name in texts if proved[name][truth[name]]] == []
    assert sum(any(answers) for answers in proved.values()) > 0.8 * len(texts)


# TLA+ does not say that these are true, and each is a way in which a translation might.
OPEN = [
    "[i \\in 1..N |-> 0][N + 1] = 0",
    "Head(<<>>) = Head(<<1>>)",
    "Len(Tail([i \\in 1..N |-> 0])) = 0 \\/ N > 1",
    "SubSeq(<<1>>, 1, 2)[2] = 1",
    "(CHOOSE i \\in 1..N : i > N) \\in 1..N",
    "(CHOOSE i \\in Nat : \\A j \\in Nat : j <= i) \\in Nat",
    "(CHOOSE i \\in 1..3 : i > 1) = 2",
    "(CASE N = 1 -> 1 [] N = 2 -> 1) = 1",
    "N % 0 >= 0",
    "Cardinality({x \\in All : TRUE}) > 0",
    "Cardinality(Nat) >= 0",
    "Cardinality({x \\in All : x \\in Few}) = Cardinality(All)",
    "IsFiniteSet(Nat)",
    # What is left unknown may differ for each value of a bound variable.
    "(\\E i \\in {j \\in Int : Odd(j)} : TRUE) => \\A i \\in Int : Odd(i)",
    "LET f == [i \\in Int |-> Odd(i)] IN f[1] => \\A i \\in Int : f[i]",
    "LET f == [i \\in Int |-> Odd(i)] IN \\A i, j \\in Int : f[i] = f[j]",
    "LET f == [i \\in Int |-> CHOOSE j \\in Int : j = i] IN \\A i, j \\in Int : f[i] = f[j]",
    "\\A x, y \\in All : Cardinality({z \\in Few : z = x}) = Cardinality({z \\in Few : z = y})",
    "LET f == [i \\in Int |-> \\E j \\in Nat : j < i] IN \\A i, j \\in Int : f[j] = f[i]",
    "SelectSeq(<<1>>, LAMBDA i : TRUE) = SelectSeq(<<1>>, LAMBDA i : FALSE)",
    # What is supposed around a CHOOSE is not so elsewhere, even if a function carries it there.
    "(\\E i \\in {j \\in {0} : N = 5} : (CHOOSE k \\in {5, 6} : N = k) # 5) \\/ N > 3",
    "LET f == [i \\in {j \\in {0} : N = 5} |->"
    " LET g == [k \\in {5, 6} |-> N = k] IN {m \\in Nat : m = CHOOSE k \\in {5, 6} : g[k]}]"
    " IN (N = 5 /\\ 7 \\in f[0]) \\/ N > 3",
    # The elements of one count are not those of a count inside it.
    "Cardinality({x \\in All : Cardinality({y \\in All : y = x}) > 1}) > 0"
    " \\/ Cardinality(All) <= 1",
]
TRUE_AT_EVERY_SIZE = [
    "Cardinality({x \\in All : x \\in Few}) <= Cardinality(All)",
    "Cardinality(All) = 0 <=> All = {}",
    "(CHOOSE i \\in 0..N : \\A j \\in 0..N : j <= i) \\in 0..N",
    "[i \\in 1..N |-> 0] \\in Seq(Nat)",
]
REFUSED = {
    'N = "a"': "a comparison of a number with a string",
    "UNION {{N}} = {}": "UNION",
    "\\E i : i = N": "unbounded",
    "\\E <<i, j>> \\in {<<1, 2>>} : i = j": "in a tuple",
    "\\A s \\in SUBSET All : s = {}": "ranges over sets",
    "[i, j \\in 1..2 |-> i] = <<>>": "several arguments",
    "[a |-> 1].b = 1": "a field that is not one of a",
    "Undeclared = 1": "no ASSUME",
    "~N": "a number in place of Bool",
    "(IF N = 1 THEN {} ELSE 1) = 1": "a choice between a set and a number",
    "LET f[i \\in Nat] == i IN f[1] = 1": "FcnSpec",
}
SPECS = r"""
VARIABLES x, y
Shape == x \in Int /\ y \in Any
Inductive == x >= 0
Small == x < 5
Start == x = 0 /\ y = 0
Up == x' = x + 1 /\ y' = y
Counts == Start /\ [][Up]_<<x, y>>
Picks == Start /\ [][x' \in x..(x + N) /\ UNCHANGED y]_<<x, y>>
TestsLater == Start /\ [][x' \in Int /\ y' = x' /\ x' > x]_<<x, y>>
FirstArm == Start /\ [][CASE x >= 0 -> Up [] x >= 0 -> x' = -1 /\ y' = y]_<<x, y>>
OneOf == Start /\ [][\E s \in IF x < N THEN {[x |-> x + i] : i \in 1..N} ELSE {} :
                         x' = s.x /\ y' = y]_<<x, y>>
OneOfNoArm == Start /\ [][\E s \in CASE x < 9 -> {[x |-> x + 1]} : x' = s.x /\ y' = y]_<<x, y>>
StartsLow == x \in {0, -1} /\ y = 0 /\ [][Up]_<<x, y>>
Falls == Start /\ [][Up \/ (x = 1000 /\ x' = -1 /\ y' = y)]_<<x, y>>
CopiesUnknown == Start /\ [][x' = y /\ y' = y]_<<x, y>>
TrustsUnknown == Start /\ [][x' = (IF y = 0 THEN 1 ELSE -1) /\ y' = y]_<<x, y>>
HasNoArm == Start /\ [][CASE x < 9 -> Up]_<<x, y>>
NeverStarts == x \in {i \in 1..N : i > N} /\ y = 0 /\ [][Up]_<<x, y>>
NeverMoves == Start /\ [][x < 0 /\ Up]_<<x, y>>
ForgetsOne == Start /\ [][y' = 1]_<<x, y>>
StuttersOnOne == Start /\ [][Up]_y
ReadsAhead == Start /\ [][x' > x /\ Up]_<<x, y>>
ChangesKind == Start /\ [][x' = "a" /\ y' = y]_<<x, y>>
IsFair == Counts /\ WF_x(Up)
NoAction == Start
"""
LISTED = [*OPEN, *TRUE_AT_EVERY_SIZE, *REFUSED]


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    text = r"""
CONSTANTS N, All, Few, Undeclared
ASSUME N \in Nat /\ IsFiniteSet(All) /\ Few \subseteq All
RECURSIVE Odd(_)
Odd(n) == n # 0 /\ ~Odd(n - 1)
"""
    text += "".join(f"F{n} == {formula}\n" for n, formula in enumerate(LISTED))
    return Bench(tmp_path_factory.mktemp("listed"), text + SPECS)


def test_what_tla_leaves_open_is_not_proved(bench):
    proved = bench.proves([f"F{LISTED.index(formula)}" for formula in OPEN + TRUE_AT_EVERY_SIZE])
    assert [LISTED[int(name[1:])] for name in proved if proved[name][0]] == TRUE_AT_EVERY_SIZE
    assert not any(all(answers) for answers in proved.values())


@pytest.mark.parametrize(("formula", "cause"), REFUSED.items())
def test_what_is_not_understood_is_refused_with_its_line(bench, formula, cause):
    with pytest.raises(RefusedError, match=rf"It.tla:\d+: cannot translate .*{cause}"):
        bench.proves([f"F{LISTED.index(formula)}"])


def attempt(bench, spec, invariant="Inductive"):
    return solver.attempt(bench.solver, induction.obligations(bench.module, spec, [invariant]))


@pytest.mark.parametrize("spec", ["Counts", "Picks", "TestsLater", "FirstArm", "OneOf"])
def test_an_invariant_is_proved(bench, spec):
    result = attempt(bench, spec)
    assert (result.gap, result.steps) == ("", 1)


@pytest.mark.parametrize(
    ("spec", "invariant", "gap"),
    [
        ("Counts", "Small", "from Inductive: Small"),
        ("StartsLow", "Inductive", "in an initial state: Inductive"),
        ("Falls", "Inductive", "after .*: Inductive"),
        ("CopiesUnknown", "Inductive", "after .*: Shape"),
        ("TrustsUnknown", "Inductive", "after .*: Inductive"),
        ("OneOfNoArm", "Inductive", "after .*: Shape"),
        ("HasNoArm", "Inductive", "no arm that applies"),
    ],
)
def test_a_gap_is_named(bench, spec, invariant, gap):
    assert re.search(gap, attempt(bench, spec, invariant).gap)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("NeverStarts", "no state is initial"),
        ("NeverMoves", "no step can change the state"),
        ("ForgetsOne", "gives x no value"),
        ("StuttersOnOne", "gives x no value"),
        ("ReadsAhead", "x' where it has no value yet"),
        ("ChangesKind", "a string in place of Int"),
        ("IsFair", "WF"),
        ("NoAction", "not of the form"),
        ("Misspelt", "does not define Misspelt"),
    ],
)
def test_a_spec_that_would_pass_vacuously_is_an_error(bench, spec, cause):
    with pytest.raises(ToolError, match=cause):
        attempt(bench, spec)


def test_contradictory_assumptions_are_an_error(bench):
    background = (terms.FALSE,)
    void = induction.Obligation(induction.Stage.START, "at first", background, terms.TRUE, ())
    with pytest.raises(ToolError, match="contradictory"):
        solver.attempt(bench.solver, [void])


def test_the_arithmetic_axioms_are_true_of_the_integers(bench):
    meanings = """
(define-fun product ((a Int) (b Int)) Int (* a b))
(define-fun quotient ((a Int) (b Int)) Int (div a b))
(define-fun remainder ((a Int) (b Int)) Int (mod a b))
"""
    axioms = smtlib.ARITHMETIC.split("(assert ")[1:]
    script = meanings + "".join(f"(push) (assert (not {a}) (check-sat) (pop)" for a in axioms)
    (bench.shell.folder / "axioms.smt2").write_text(script)
    assert bench.shell.must_run([*bench.z3.command, "axioms.smt2"]).split() == ["unsat"] * 3


HIDDEN = r"""
VARIABLES n, stopped
Shape == n \in Any /\ stopped \in BOOLEAN
Inductive == stopped \/ n < 7
With(step) == (step /\ UNCHANGED stopped) \/ (stopped' = TRUE /\ UNCHANGED n)
Start == n = 0 /\ stopped = FALSE
Keeps == Start /\ [][With(UNCHANGED n)]_<<n, stopped>>
Doubles == Start /\ [][With(n' = 2 * n + 1)]_<<n, stopped>>
Picks == Start /\ [][With(n' \in {n, n + 1})]_<<n, stopped>>
KeepsTooLate == Start /\ [][With(n' = n + 1 /\ (UNCHANGED n \/ n' > n))]_<<n, stopped>>
"""


def test_a_step_is_skipped_only_if_it_surely_changes_nothing(tmp_path):
    bench = Bench(tmp_path, HIDDEN)
    assert attempt(bench, "Keeps", "Shape").gap == ""
    for spec in ("Doubles", "Picks", "KeepsTooLate"):
        assert re.search("after .*: Inductive", attempt(bench, spec, "Shape").gap)


def test_a_substitution_captures_no_variable():
    x, y = (terms.make(terms.Form.VARIABLE, f"Int-{n}", terms.Sort.INT) for n in range(2))
    above_y = terms.substituted(terms.exists([y], terms.below(x, y)), x, y)
    bound, body = above_y.arguments
    assert (above_y.free, body) == ({y}, terms.below(y, bound))

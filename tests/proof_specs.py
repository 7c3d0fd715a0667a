"""Makes small specs from a seed, each with claims that a proof must get right at every size.

Every expression is defined wherever it can stand, since one error would end TLC's whole run.
"""

import itertools
import re
from dataclasses import dataclass

# In a rule, a kind stands for an expression of that kind. I and J are new numbers, P and Q new
# backends, R a new record and F a new operator. `bool_I` may use I, and each E is the same number.
GRAMMAR = {
    "bool": r"""
        ~bool ; bool /\ bool ; bool \/ bool ; bool => bool ; bool <=> bool ; rec.b
        int = int ; int # int ; int < int ; int >= int ; int \in set ; int \notin set ; int \in Nat
        set = set ; set \subseteq set ; seq = seq ; rec = rec ; fun = fun ; row = row ; text = text
        names = names ; names \subseteq names ; name \in names ; name = name ; IsFiniteSet(set)
        \A I \in set : bool_I ; \E I \in set : bool_I ; \A I, J \in set : bool_IJ
        \A P \in names : bool_P ; \E P \in names, I \in set : bool_PI ; \E R \in recs : bool_R
        set \in SUBSET set ; seq \in Seq(set) ; fun \in [0..2 -> set] ; row \in [names -> set]
        rec \in [a : set, b : BOOLEAN] ; text \in DOMAIN rec ; IF bool THEN bool ELSE bool
        \A I \in {J \in set : E = 1} : (CHOOSE J \in {0, 1, 2} : E = J) > int_I
        \E I \in {J \in {0} : E = 0} : (CHOOSE J \in {0, 1} : E = J) = int_I
        \E I \in DOMAIN seq : bool_I ; LET F(I) == bool_I IN F(int) /\ ~F(int)""",
    "int": r"""
        int + int ; int - int ; -int ; int * 2 ; int * int ; int % 3 ; int \div 2 ; int % N
        int \div N ; (1 + (int % 2)) ^ 2 ; Len(seq) ; Cardinality(names) ; Cardinality(set)
        IF bool THEN int ELSE int ; CASE bool -> int [] bool -> int [] OTHER -> int
        CASE E > 1 -> int [] E > 0 -> int [] E < 1 -> int ; IF E \in 0..2 THEN fun[E] ELSE int
        fun[int % 3] ; row[name] ; rec.a ; rec["a"] ; Head(Append(seq, int)) ; Sum(int % 3)
        LET I == int IN int_I + I ; Twice(LAMBDA I : int_I, int) ; LET F(I) == int_I IN F(F(int))
        Least(set \cup {int}) ; CHOOSE I \in set \cup {E} : I >= E ; TLCEval(int) ; Seen(int)
        CHOOSE I \in 0..N : bool_I \/ I = N ; [I \in {E} \cup set |-> int_I][E]
        Cardinality({P \in names : Cardinality({Q \in B : Q = P}) = int})""",
    "set": r"""
        {int, int} ; (int % 3)..(int % 4) ; set \cup set ; set \cap set ; set \ set ; DOMAIN seq
        {I \in set : bool_I} ; {int_I : I \in set} ; {int_P : P \in names} ; {R.a : R \in recs}
        {int_IJ : I \in set, J \in set} ; IF bool THEN set ELSE set
        [I \in 0..2 |-> set_I][int % 3]""",
    "names": r"""
        names \cup names ; names \cap names ; names \ names ; {P \in names : bool_P} ; {name}
        {P \in B : bool_P} ; IF bool THEN names ELSE names ; DOMAIN row""",
    "name": r"""
        CHOOSE P \in names \cup {name} : TRUE ; IF bool THEN name ELSE name
        CHOOSE P \in B : \A Q \in B : n[P] <= n[Q]""",
    "text": r"""IF bool THEN text ELSE text ; <<text, text>>[1 + (int % 2)]""",
    "seq": r"""
        <<int, int>> ; Append(seq, int) ; seq \o seq ; Tail(Append(seq, int))
        SubSeq(seq \o <<1, 2, 3>>, 1 + (int % 3), int % 4) ; TLCEval([I \in 1..(int % 4) |-> int_I])
        [seq EXCEPT ![int] = @ + int] ; IF bool THEN seq ELSE seq
        SelectSeq(seq, LAMBDA I : bool_I)""",
    "fun": r"""
        TLCEval([I \in 0..2 |-> int_I]) ; [fun EXCEPT ![int] = @ + 1, ![int] = int - @]
        [I \in {int % 3} |-> int_I] @@ fun ; IF bool THEN fun ELSE fun
        [[c |-> fun] EXCEPT !.c[int] = LET I == @ IN int_I].c""",
    "row": r"""
        TLCEval([P \in B |-> int_P]) ; [row EXCEPT ![name] = LET I == @ IN int_I]
        [P \in names |-> int_P] @@ row ; IF bool THEN row ELSE row""",
    "rec": r"""
        [a |-> int, b |-> bool] ; [rec EXCEPT !.a = @ + int] ; [b |-> bool] @@ rec
        [<<rec, rec>> EXCEPT ![int].a = int][1] ; IF bool THEN rec ELSE rec""",
    "recs": r"""
        {rec, rec} ; {rec_I : I \in set} ; [a : set, b : {bool}] ; IF bool THEN recs ELSE {}""",
    "step": r"""
        bool /\ step ; step /\ bool ; step \/ step ; Either(step, step) ; LET I == int IN step_I
        \E I \in set : step_I ; \E P \in names : step_P ; \E R \in recs : step_R
        \E P \in B : bool_P /\ step_P ; IF bool THEN step ELSE step ; E = 1 /\ step
        CASE bool -> step [] bool -> step [] OTHER -> step ; CASE E > 1 -> step [] E < 2 -> step
        LET F(I) == step_I IN F(int)""",
}
RULES = {kind: re.split(r" ; |\n +", text.strip()) for kind, text in GRAMMAR.items()}
BINDERS = {"I": "int", "J": "int", "P": "name", "Q": "name", "R": "rec", "F": "operator"}
TOKEN = re.compile(rf"\b({'|'.join(RULES)})(?:_(\w+))?\b|\b([{''.join(BINDERS)}E])\b")

LEAVES = {
    "bool": ["TRUE", "FALSE", "N > 2", "x = N"],
    "int": ["0", "1", "2", "-1", "N", "x", "x"],
    "set": ["{}", "{1, 3}", "0..N", "{x}"],
    "names": ["B", "B \\ B"],
    "name": ["Somebody"],
    "text": ['"a"', '"b"', '"c"'],
    "seq": ["<<>>", "<<x>>", "<<1, N>>"],
    "fun": ["Counting"],
    "row": ["Zeros"],
    "rec": ["[a |-> x, b |-> TRUE]"],
    "recs": ["{[a |-> N, b |-> FALSE]}"],
}


@dataclass(frozen=True)
class Variable:
    kind: str
    shape: str
    start: str
    seen: str  # a number that depends on it


# Besides these, x counts up to N, and done says that another step was taken.
VARIABLES = {
    "y": Variable("int", "Int", "1", "y"),
    "t": Variable("set", "SUBSET Int", "{0, 2}", "IF int \\in t THEN 3 ELSE 0"),
    "s": Variable("names", "SUBSET B", "B \\ B", "Cardinality(s)"),
    "pc": Variable("text", "STRING", '"a"', "IF pc = text THEN 3 ELSE 0"),
    "q": Variable("seq", "Seq(Int)", "<<2>>", "Len(q) + Append(q, 0)[1]"),
    "f": Variable("fun", "[0..2 -> Int]", "Counting", "f[int % 3]"),
    "n": Variable("row", "[B -> Int]", "Zeros", "n[Somebody]"),
    "r": Variable("rec", "[a : Int, b : BOOLEAN]", "[a |-> 0, b |-> TRUE]", "r.a"),
}
TICKS = ["x < N /\\ x' = x + 1", "x' = N", "x' \\in x..N", "x' = (x + 2) % 3 /\\ x' <= N"]
SMALL = ["x < 3", "~(x >= 3)", "x \\in 0..2", "N < 3", "Cardinality(B) <= 2", "x # 4"]

FOR_EVERY_SIZE = r"""
CONSTANTS N, B
ASSUME N \in Nat /\ N > 0 /\ IsFiniteSet(B) /\ Cardinality(B) = N
"""
FRESH = " /\\ ".join(f"{name} = {variable.start}" for name, variable in VARIABLES.items())
SHARED = rf"""
VARIABLES x, done, {", ".join(VARIABLES)}
vars == <<x, done, {", ".join(VARIABLES)}>>
Somebody == CHOOSE p \in B : TRUE
Counting == TLCEval([i \in 0..2 |-> i])
Zeros == TLCEval([p \in B |-> 0])
Twice(op(_), i) == op(op(i))
Either(one, other) == one \/ other
Least(set) == CHOOSE i \in set : \A j \in set : i <= j
Seen(i) == i + x
RECURSIVE Sum(_)
Sum(i) == IF i = 0 THEN x ELSE i + Sum(i - 1)
Fresh == {FRESH}
Init == x = 0 /\ done = FALSE /\ Fresh
"""


@dataclass(frozen=True)
class Claim:
    inductive: str
    invariant: str = "TRUE"


@dataclass(frozen=True)
class Spec:
    next: str
    shape: str
    claims: list[Claim]


class Generator:
    def __init__(self, random):
        self.random = random
        self.numbers = itertools.count()
        self.changing = []

    def fill(self, rule, depth=0, bound=()):
        """A rule's text, with an expression of at most that depth for each kind in it."""
        names = {letter: f"v{next(self.numbers)}" for letter in BINDERS}
        if re.search(r"\bE\b", rule.replace("\\E", "")):
            names["E"] = self.expression("int", 0, bound)

        def token(match):
            kind, letters, letter = match.groups()
            if letter:
                return letter if rule[match.start() - 1] == "\\" else names[letter]
            more = [(BINDERS[each], names[each]) for each in letters or ""]
            return self.expression(kind, self.random.randint(0, depth), (*bound, *more))

        return TOKEN.sub(token, rule)

    def expression(self, kind, depth, bound=()):
        choice = self.random.choice
        if depth:
            return f"({self.fill(choice(RULES[kind]), depth - 1, bound)})"
        if kind == "step":
            return self.assignment(bound)
        near = [text for name, its in ((n, k) for k, n in bound) for text in uses(name, its, kind)]
        state = [text for name, v in VARIABLES.items() for text in uses(name, v.kind, kind)]
        return f"({choice(choice([each for each in (near, near, state, LEAVES[kind]) if each]))})"

    def assignment(self, bound):
        name = self.random.choice(self.changing)
        kind = VARIABLES[name].kind
        value, other = (self.expression(kind, depth, bound) for depth in (1, 0))
        forms = [f"= {value}", f"= {value}", f"\\in {{{value}, {other}}}"]
        forms.append(f"= {value} /\\ {name}' # {other}")
        rest = ", ".join(each for each in VARIABLES if each != name)
        return f"({name}' {self.random.choice(forms)} /\\ UNCHANGED <<{rest}>>)"

    def spec(self):
        random = self.random
        self.changing = random.sample(list(VARIABLES), random.choice([1, 1, 2]))
        hidden = random.choice([[], [], [], ["x"], ["x"], [random.choice(list(VARIABLES))]])
        shapes = {"x": "0..N", "done": "BOOLEAN"} | {k: v.shape for k, v in VARIABLES.items()}
        shapes |= dict.fromkeys(hidden, "Any")

        once = random.random() < 0.7
        tick = f"~done /\\ {random.choice(TICKS)} /\\ UNCHANGED <<done, {', '.join(VARIABLES)}>>"
        work = self.fill("step", 0 if hidden else 2)
        work = f"{'~done' if once else 'TRUE'} /\\ done' = TRUE /\\ x' = x /\\ {work}"
        return Spec(
            f"({tick}) \\/ ({work})",
            " /\\ ".join(f"{name} \\in {shape}" for name, shape in shapes.items()),
            list(self.claims(once, few=bool(hidden))),
        )

    def claims(self, once, few):
        """Most come in pairs, of which one is false if the state that they are about is reached."""
        choice = self.random.choice

        def at():
            size = choice([1, 2, 3, 3, 4])
            return f"N = {size} /\\ x = {choice([0, size, size])}"

        # Whatever a formula is, it says nothing of the size.
        for _ in range(1 if few else 4):
            formula, small = self.expression("bool", choice([1, 2])), choice(SMALL)
            yield Claim("TRUE", f"({formula} => {small}) /\\ (~{formula} => {small})")
        yield Claim(f"done \\/ {choice(SMALL[:3])}")
        for _ in range(1 if few else 3):
            state, formula = f"{at()} /\\ Fresh", self.expression("bool", choice([1, 2, 3]))
            yield from (Claim("TRUE", f"{state} => {sign}{formula}") for sign in ("", "~"))

        seen = self.fill(VARIABLES[choice(self.changing)].seen)
        state, formula = at(), f"(({seen}) > {choice([0, 1, 2])})"
        before = "~done => Fresh" if once else "TRUE"
        for sign in ("", "~"):
            yield Claim(f"({before}) /\\ (done /\\ {state} => {sign}{formula})")


def uses(name, its_kind, kind):
    """The simplest expressions of a kind that depend on this name."""
    if its_kind == kind:
        return [name]
    return {
        ("int", "bool"): [f"{name} > 1", f"{name} = x"],
        ("int", "set"): [f"{{{name}}}"],
        ("name", "int"): [f"n[{name}]"],
        ("name", "bool"): [f"{name} \\in s", f"n[{name}] = 0", f"{name} = Somebody"],
        ("rec", "int"): [f"{name}.a"],
        ("rec", "bool"): [f"{name}.b"],
    }.get((its_kind, kind), [])


def definitions(specs):
    lines = [SHARED]
    for i, spec in enumerate(specs):
        lines += [f"Next{i} == {spec.next}", f"Shape{i} == {spec.shape}"]
        lines.append(f"Spec{i} == Init /\\ [][Next{i}]_vars")
        for j, claim in enumerate(spec.claims):
            lines += [
                f"Inductive{i}_{j} == {claim.inductive}",
                f"Claim{i}_{j} == {claim.invariant}",
            ]
    return "\n".join(lines) + "\n"


def for_z3(specs):
    return FOR_EVERY_SIZE + definitions(specs)


SEARCH = "CONSTANTS b1 = b1 b2 = b2 b3 = b3 b4 = b4 INIT Start NEXT Move INVARIANT Report"


def for_tlc(specs):
    """One search, three steps deep, of every spec at sizes 1 to 4. It prints what is false."""

    def report(i, j):
        holds = f"Shape{i} /\\ Inductive{i}_{j} /\\ Claim{i}_{j}"
        return f'(IF {holds} THEN TRUE ELSE PrintT(<<"false", {i}, {j}, N>>))'

    moves = " [] ".join(f"which = {i} -> Next{i}" for i in range(len(specs)))
    reports = "\n [] ".join(
        f"which = {i} -> " + " /\\ ".join(report(i, j) for j in range(len(spec.claims)))
        for i, spec in enumerate(specs)
    )
    return rf"""
CONSTANTS b1, b2, b3, b4
VARIABLES N, B, which, steps
{definitions(specs)}
Start == /\ N \in 1..4 /\ B = {{<<b1, b2, b3, b4>>[i] : i \in 1..N}}
         /\ which \in 0..{len(specs) - 1} /\ steps = 0 /\ Init
Move == /\ UNCHANGED <<N, B, which>>
        /\ \/ steps < 3 /\ steps' = steps + 1 /\ (CASE {moves})
           \/ UNCHANGED <<vars, steps>>
Report == CASE {reports}
"""

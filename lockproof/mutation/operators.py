"""The small changes that make a file's mutants. docs/mutants.md describes each kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lockproof.source import c_source, tla_source

ORDERING = ("barrier", "order")

Edit = tuple[int, int, str, str]  # start, end, new text, kind

_SHIFTED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
# A loop's bound is shifted inward, as outward it would only crash or never end.
_INWARD = {"<": "+ 1 <", "<=": "<", ">": "- 1 >", ">=": ">"}
_COMPARISON = re.compile(r"(?<= )[<>]=?(?=\s)")
_CONSTANT = r"(?:true|false|[A-Z_]+)"

# Statements that are dropped, in c_ref's words and in PostgreSQL's.
_DROPPED = {
    "barrier": r"port_fence\(.*|pg_(?:read|write|memory)_barrier\(.*|SpinLockAcquire\(&segP.*",
    "flag": (
        rf"(?:port|pg_atomic)_fetch_(?:or|and).*|port_(?:store|set_field)\(.*, {_CONSTANT}\);"
        rf"|\w+->\S+ = (?:true|false|LW_WS_\w+);|\w+ [|&]= .*|(?:new_release_ok|wokeup\w+) = .*"
    ),
    "post": r"(?:port_sem_post|PGSemaphoreUnlock|SendProcSignal)\(.*",
}
_WEAKENED = (
    (r",\s+(?P<it>ORDER_(?:FULL|ACQUIRE|RELEASE))\)", "ORDER_NONE"),
    (r"port_(?:load|store)(?P<it>_acquire|_release)", ""),
)
POSTGRES_UPDATE = re.compile(
    r"pg_atomic_(?:fetch|add|sub|compare|exchange)\w+\((?:[^()]|\(.*?\))*\)"
)
_READ = re.compile(
    r"(?:port_load\w*|lp_Get\w+|lp_Catchup\w+|LWLock(?:Attempt|Conflicts)\w+|\w+_due"
    r"|pg_atomic_read\w+)\(|->(?:lwWaiting|resetState)\b"
)
_NOT_BUILT = re.compile(
    r"^#ifdef (?:LOCK_DEBUG|LWLOCK_STATS)$.*?^#(?:else|endif)", re.M | re.DOTALL
)

_TLA = (
    ("flag", r"![\w.\[\]]+ = (?P<it>TRUE|FALSE)", "@"),
    ("flag", r'waiting EXCEPT !\[[\w.()]+\] = (?P<it>"\w+")', "@"),
    ("post", r"(?:sem EXCEPT !\[\w+\]|\.sem) = @(?P<it> \+ 1)", ""),
)


@dataclass(frozen=True, order=True)
class Change:
    start: int
    end: int
    new: str
    kind: str
    within: str  # a function, or a definition

    def applied_to(self, text: str) -> str:
        """Every line keeps its number."""
        breaks = text.count("\n", self.start, self.end) - self.new.count("\n")
        return text[: self.start] + self.new + "\n" * breaks + text[self.end :]


def _in_statement(code: str, start: int, end: int, earlier: list[str]) -> Iterator[Edit]:
    text = code[start:end]
    for kind, pattern in _DROPPED.items():
        if re.fullmatch(pattern, " ".join(text.split())):
            yield start, end, "(void)0;", kind
    if re.match(r"\w+ = ", text) and _READ.search(text) and text.split() in map(str.split, earlier):
        yield start, end, "(void)0;", "recheck"
    for pattern, new in _WEAKENED:
        for match in re.compile(pattern).finditer(code, start, end):
            yield *match.span("it"), new, "order"
    for match in POSTGRES_UPDATE.finditer(code, start, end):
        yield *match.span(), f"({{ enum {{ SHADOW_ORDER = 0 }}; {match[0]}; }})", "order"
    in_loop = text.startswith(("for", "while"))
    for match in _COMPARISON.finditer(code, start, end):
        yield *match.span(), (_INWARD if in_loop else _SHIFTED)[match[0]], "bound"


def _rechecks(code: str, function: c_source.Function) -> Iterator[Edit]:
    """A test of shared memory, or of what was just read from it, is given one answer."""
    body = code[function.start : function.end]
    for keyword, start, end in c_source.conditions(body):
        fresh = re.findall(r"(\w+) =\s+(?=port_load|lp_|LWLock)([^;]*)", body[:start])
        names = {name for name, value in fresh if _READ.match(value) and name != "mustwait"}
        test = body[start:end]
        retries = "port_cas" in test  # to drop that would drop the swap
        reads = _READ.search(test) or c_source.identifiers(test) & names
        if reads and keyword != "for" and not retries:
            leaves = keyword == "if" and re.match(r"\)\s+break;", body[end:])
            new = "true" if leaves else "false"
            yield function.start + start, function.start + end, new, "recheck"


def in_c(text: str) -> list[Change]:
    code = _NOT_BUILT.sub(lambda match: c_source.blank(match[0]), c_source.code_of(text))
    found = []
    for function in c_source.functions(code):
        edits = list(_rechecks(code, function))
        earlier: list[str] = []
        for it in c_source.statements(code, function, loop_tails=True):
            if not code.startswith(("Assert", "elog", "ereport"), it.start):
                edits += _in_statement(code, it.start, it.end, earlier)
                earlier.append(code[it.start : it.end])
        found += [Change(*edit, function.name) for edit in edits]
    return sorted(found)


def in_tla(text: str) -> list[Change]:
    code = tla_source.code_of(text)
    found = [
        (*match.span("it"), new, kind)
        for kind, pattern, new in _TLA
        for match in re.finditer(pattern, code)
    ]
    # Shifted, a CHOOSE of the least or the greatest would have nothing to choose.
    tests = _COMPARISON.finditer(re.sub(r"CHOOSE.*", lambda match: " " * len(match[0]), code))
    found += [(*match.span(), _SHIFTED[match[0]], "bound") for match in tests]
    places = ((it, tla_source.definition_at(code, it[0])) for it in found)
    return sorted(Change(*it, definition) for it, definition in places if definition)

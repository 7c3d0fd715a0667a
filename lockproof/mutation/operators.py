"""The small changes that make a file's mutants. docs/mutants.md describes each kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lockproof.source import c_source, c_syntax, tla_source
from lockproof.suite.vocabulary import vocabulary

ORDERING = ("barrier", "order")

Edit = tuple[int, int, str, str]  # start, end, new text, kind

_SHIFTED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
# A loop's bound is shifted inward, as outward it would only crash or never end.
_INWARD = {"<": "+ 1 <", "<=": "<", ">": "- 1 >", ">=": ">"}
_COMPARISON = re.compile(r"(?<= )[<>]=?(?=\s)")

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
    text, how = code[start:end], vocabulary().mutation
    for kind, patterns in how.dropped.items():
        if re.fullmatch("|".join(patterns), " ".join(text.split())):
            yield start, end, "(void)0;", kind
    reads = re.match(r"\w+ = ", text) and re.search(how.read, text)
    if reads and text.split() in map(str.split, earlier):
        yield start, end, "(void)0;", "recheck"
    for pattern, new in how.weakened:
        for match in re.compile(pattern).finditer(code, start, end):
            yield *match.span("it"), new, "order"
    for match in re.compile(vocabulary().update).finditer(code, start, end):
        yield *match.span(), match.expand(how.unordered_update), "order"
    in_loop = text.startswith(("for", "while"))
    for match in _COMPARISON.finditer(code, start, end):
        yield *match.span(), (_INWARD if in_loop else _SHIFTED)[match[0]], "bound"


def _rechecks(code: str, function: c_syntax.Function) -> Iterator[Edit]:
    """A test of shared memory, or of what was just read from it, is given one answer."""
    how = vocabulary().mutation
    for keyword, start, end in c_syntax.conditions(function.body):
        fresh = re.findall(how.read_into, code[function.body.start_byte : start])
        names = {name for name, value in fresh if re.match(how.read, value)}
        test = code[start:end]
        reads = re.search(how.read, test) or c_source.identifiers(test) & names
        if reads and keyword != "for" and not re.search(how.swap, test):
            leaves = keyword == "if" and re.match(r"\)\s+break;", code[end:])
            yield start, end, "true" if leaves else "false", "recheck"


def in_c(text: str) -> list[Change]:
    how = vocabulary().mutation
    code = re.sub(how.spared_blocks, lambda it: c_source.blank(it[0]), c_source.code_of(text))
    found = []
    for function in c_syntax.functions(c_syntax.parse(code, vocabulary().attributes)):
        edits = list(_rechecks(code, function))
        earlier: list[str] = []
        for it in c_syntax.statements(function.body):
            if not re.match(how.spared_statements, code[it.start : it.end]):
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

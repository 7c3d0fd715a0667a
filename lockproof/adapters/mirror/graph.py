"""A spec's states and steps as an onlooker sees them, read from TLC's `-dump dot`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lockproof.adapters.tlc import tlc_trace
from lockproof.source import tla_values

_NODE = re.compile(r'(-?\d+) \[label="(.*)"(,style = filled)?\]')
_EDGE = re.compile(r"(-?\d+) -> (-?\d+)")
_BACKEND = re.compile(r"\b(b\d+):>")
_PC = re.compile(r"\bpc\|->[^,\]]*")


class Move(NamedTuple):
    """A step that shows. The label is its event or else its backend, then the view after it."""

    label: str  # with tabs between its parts
    source: int
    target: int
    backend: str


@dataclass(frozen=True)
class Graph:
    start: int
    view: str  # at the start: each NAME=VALUE, in order and with tabs between
    hidden: defaultdict[int, list[int]]
    moves: defaultdict[int, list[Move]]
    local: dict[int, str]

    def transitions(self, states: Iterable[int]) -> int:
        return sum(len(self.hidden[state]) + len(self.moves[state]) for state in states)

    def closure(self, states: Iterable[int]) -> list[int]:
        """These states, and those that hidden steps lead to."""
        found = sorted(set(states))
        known = set(found)
        for state in found:
            for target in self.hidden[state]:
                if target not in known:
                    known.add(target)
                    found.append(target)
        return found

    def pc(self, move: Move) -> str:
        return _leaves(self.local[move.source]).get(f"{move.backend}.pc", "")


def _leaves(text: str) -> dict[str, str]:
    plain = text.replace("\\n", " ").replace('\\"', '"')
    return dict(tlc_trace.leaves("", tla_values.parse_state(f"it = {plain}")["it"]))


@lru_cache(4096)
def _view(text: str) -> str:
    return "\t".join(sorted(f"{name}={value}" for name, value in _leaves(text).items()))


def _mover(old: str, new: str) -> str:
    """A step can change another backend's locals too, by a signal, but never its pc."""
    before, after = (_BACKEND.split(t.replace("\\n", "").replace(" ", "")) for t in (old, new))
    changed = [at for at in range(2, len(after), 2) if after[at] != before[at]]
    changed.sort(key=lambda at: _PC.findall(after[at]) == _PC.findall(before[at]))
    return after[changed[0] - 1] if changed else "others"


def read(dot: Iterable[str]) -> Graph:
    """The model has one initial state, and the variables `visible`, `event` and `local`."""
    numbers: dict[str, int] = {}  # in the order found, as TLC's own differ from run to run
    view, event, local = {}, {}, {}
    edges = []
    starts = []
    for line in dot:
        if edge := _EDGE.match(line):
            edges.append((edge[1], edge[2]))
        elif node := _NODE.match(line):
            state = numbers.setdefault(node[1], len(numbers))
            variables = f"\\n{node[2]}".split("\\n/\\\\ ")[1:]
            values = dict(variable.split(" = ", 1) for variable in variables)
            view[state], local[state] = _view(values["visible"]), values["local"]
            event[state] = values["event"].strip('\\"')
            starts += [state] if node[3] else []
    if len(starts) != 1:
        raise ValueError(f"the model has {len(starts)} initial states, not one")

    graph = Graph(starts[0], view[starts[0]], defaultdict(list), defaultdict(list), local)
    for source, target in sorted({(numbers[a], numbers[b]) for a, b in edges}):
        if event[target] or view[target] != view[source]:
            backend = _mover(local[source], local[target])
            label = f"{event[target] or backend}\t{view[target]}"
            graph.moves[source].append(Move(label, source, target, backend))
        else:
            graph.hidden[source].append(target)
    return graph

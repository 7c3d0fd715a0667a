"""Turns the execution graph that GenMC prints into a trace.

A graph has no one order. The order here respects each thread's own, and which write each read
saw. A read that did not see the latest write in that order is marked as stale.
"""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from lockproof.adapters.c_program import function_label
from lockproof.core.trace import Access, Change, Step, Trace, backend_name, word_text
from lockproof.source import c_syntax

Position = tuple[int, int]
MAIN = 0

_POSITION = r"\((\d+), (\d+)\)"
_EVENT = re.compile(rf"^\t{_POSITION}: (.*?)(?: ([\w.-]+\.[ch]:\d+))?$", re.MULTILINE)
_ACCESS = re.compile(rf"[A-Z]*?([RW])[a-z]+ \((.*?), (\w+)\)(?: \[(?:{_POSITION}|\w+)\])?")


@dataclass(frozen=True)
class Event:
    position: Position
    where: str
    kind: str = ""  # R, W, JOIN, or nothing
    variable: str = ""
    value: str = ""
    source: Position | None = None


@dataclass(frozen=True)
class Graph:
    events: tuple[Event, ...]
    culprits: tuple[Event, ...]
    overwrites: dict[Position, Position]  # the write that each write comes right after


class Functions:
    """Names the function at a file:line, which GenMC does not."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._paths = [path for folder in folders for path in sorted(folder.rglob("*.[ch]"))]

    def at(self, where: str) -> str:
        name, _, line = where.partition(":")
        for path in (path for path in self._paths if path.name == name):
            if function := c_syntax.function_at(path.read_text(errors="replace"), int(line)):
                return function_label(function)
        return ""


def _positions(text: str) -> list[Position]:
    return [(int(thread), int(index)) for thread, index in re.findall(_POSITION, text)]


def parse(text: str) -> Graph:
    events: list[Event] = []
    for thread, index, label, where in _EVENT.findall(text):
        position = (int(thread), int(index))
        if access := _ACCESS.match(label):
            kind, variable, value, source_thread, source_index = access.groups()
            source = (int(source_thread), int(source_index)) if source_thread else None
            value = word_text(int(value)) if value.isdecimal() else value
            # The write of a read-modify-write has its place printed on the read.
            where = where or (events[-1].where if events else "")
            events.append(Event(position, where, kind, variable, value, source))
        else:
            events.append(Event(position, where, "JOIN" if "JOIN" in label.upper() else ""))
    if not events:
        raise ValueError("GenMC reported an error and no execution")

    blamed = _positions(text[: text.index("in graph")])
    overwrites = {}
    for line in text.partition("\nCoherence:")[2].splitlines():
        writes = _positions(" ".join(re.findall(r"(\(\d+, \d+\)): ", line)))
        overwrites.update({later: earlier for earlier, later in pairwise(writes)})
    events = _with_heap_named(events, overwrites)
    culprits = tuple(event for at in blamed for event in events if event.position == at)
    return Graph(tuple(events), culprits, overwrites)


def _with_heap_named(events: list[Event], overwrites: dict[Position, Position]) -> list[Event]:
    """GenMC gives allocated memory no name, so a word is named for the line that first wrote it."""
    firsts: dict[str, list[Position]] = defaultdict(list)
    for event in events:
        if event.kind == "W" and not event.variable and event.position not in overwrites:
            firsts[event.where].append(event.position)
    names = {
        position: f"shmem@{where}" + (f"[{index}]" if len(positions) > 1 else "")
        for where, positions in firsts.items()
        for index, position in enumerate(positions)
    }

    def named(event: Event) -> Event:
        write = event.position if event.kind == "W" else event.source
        while write in overwrites:
            write = overwrites[write]
        return replace(event, variable=names[write]) if write in names else event

    return [event if event.variable else named(event) for event in events]


def _in_order(graph: Graph) -> list[Event]:
    threads: dict[int, deque[Event]] = defaultdict(deque)
    for event in graph.events:
        threads[event.position[0]].append(event)
    main = threads.pop(MAIN, deque())
    order = []
    while main and main[0].kind != "JOIN":
        order.append(main.popleft())

    left = {event.position: event for thread in threads.values() for event in thread}

    def reluctance(event: Event) -> int:
        overwritten = graph.overwrites.get(event.position)
        if event.source in left or overwritten in left:
            return 2
        return int(any(overwritten and other.source == overwritten for other in left.values()))

    current = None
    while left:
        heads = [number for number in threads if threads[number]]
        current = min(heads, key=lambda n: (reluctance(threads[n][0]), n != current))
        order.append(left.pop(threads[current].popleft().position))
    if any(event.position[0] == MAIN for event in graph.culprits):
        order += main
    return order


def build(graph: Graph, functions: Functions) -> Trace:
    users = defaultdict(set)
    for event in graph.events:
        users[event.variable].add(event.position[0])
    shared = {name for name, threads in users.items() if name and len(threads - {MAIN}) > 1}

    values: dict[str, str] = {}
    last_read: dict[int, str] = {}
    steps: list[Step] = []
    step_of: dict[Position | None, int] = {}
    for event in _in_order(graph):
        thread, name, where = event.position[0], event.variable, event.where
        before = values.get(name, "0")
        changes: tuple[Change, ...] = ()
        remark = ""
        if event.kind == "W":
            values[name] = event.value
            if name in shared and event.value != before:
                changes = (Change(name, before, event.value),)
            if name.startswith("parked_word"):
                remark, where = "waits", last_read.get(thread, where)
        elif event.kind == "R":
            last_read[thread] = where
            if name in shared and name in values and event.value != before:
                remark = f"reads a stale {name} = {event.value}"
        if event in graph.culprits and event.kind in ("R", "W"):
            remark = remark or f"{'reads' if event.kind == 'R' else 'writes'} {name}"
        access = None
        if name in shared:
            access = Access(event.kind == "W", name, event.value, step_of.get(event.source))
        if thread != MAIN and (access or remark):
            step_of[event.position] = len(steps)
            step = Step(backend_name(thread - 1), functions.at(where), changes, remark, where)
            steps.append(replace(step, access=access))
    return Trace(tuple(steps))

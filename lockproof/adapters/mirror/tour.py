"""Plans a tree of a spec's behaviours for the C to follow."""

import random
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass

from lockproof.adapters.mirror.graph import Graph, Move

# How often a sample goes on from where it is, and does not start again elsewhere.
PERSISTENCE = 0.97


@dataclass
class Node:
    parent: int
    move: Move  # one of those with this label
    expanded: bool = False  # whether all that can come next are its children


@dataclass(frozen=True)
class Tour:
    nodes: dict[int, Node]  # from 1, parents first. The root is 0.
    covered: int  # the spec's transitions that it takes

    def text(self) -> str:
        """For harness/engines/stepper/tour.c."""
        return "".join(f"{n.parent} {n.expanded:d} {n.move.label}\n" for n in self.nodes.values())

    def path_to(self, number: int) -> list[int]:
        return [*self.path_to(self.nodes[number].parent), number] if number else []


def plan(graph: Graph, samples: int | None, check_time: Callable[[], None]) -> Tour:
    """Takes every transition, and looks at what can follow it; or that many, chosen by a seed.

    A node stands for all the states that the spec can be in after showing the labels on its path.
    """
    nodes: dict[int, Node] = {}
    taken: set[Move] = set()
    reached: set[int] = set()
    dice = random.Random(0)
    todo: deque[tuple[int, list[Move]]] = deque()

    def expand(number: int, states: list[int]) -> None:
        by_label = defaultdict(list)
        for state in graph.closure(states):
            reached.add(state)
            for move in graph.moves[state]:
                by_label[move.label].append(move)
        groups = list(by_label.values())
        for moves in groups if samples is None else dice.sample(groups, len(groups)):
            nodes[len(nodes) + 1] = Node(number, moves[0])
            todo.append((len(nodes), moves))

    expand(0, [graph.start])
    left = -1 if samples is None else samples
    while todo and left:
        check_time()
        if samples is not None and dice.random() > PERSISTENCE:
            todo.rotate(dice.randrange(len(todo)))
        number, moves = todo.popleft() if samples is None else todo.pop()
        if not taken.issuperset(moves):
            taken.update(moves)
            nodes[number].expanded = True
            expand(number, [move.target for move in moves])
            left -= 1
    return Tour(nodes, graph.transitions(reached))

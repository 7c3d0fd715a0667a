"""Takes the spin delay out of loops that give up by themselves, for GenMC.

Under GenMC a delay means "wait until the word changes". In a loop with a count it does not, and
nobody would ever get past it to the queue. A loop that is misjudged here is still run as it is
written by the stepper.
"""

import re

from tree_sitter import Node

from lockproof.source import c_source, c_syntax
from lockproof.suite.vocabulary import vocabulary

_COUNTS = {"<", ">", "<=", ">=", "++", "--"}


def _counts(statement: Node) -> bool:
    """A delay in no loop of its function is called from one, for all that is known."""
    loop = statement.parent
    while loop and loop.type not in c_syntax.LOOPS:
        loop = loop.parent
    head = [it for it in loop.children if it != loop.child_by_field_name("body")] if loop else []
    return any(_COUNTS.intersection(c_source.words(c_syntax.text_of(it))) for it in head)


def without_bounded_delays(text: str) -> str:
    """Every line keeps its number."""
    delay = re.compile(rf"(?:{vocabulary().delays})\(")
    for function in c_syntax.functions(c_syntax.parse(text, vocabulary().attributes)):
        for it in c_syntax.statements(function.body):
            if delay.match(text, it.start) and _counts(it.node):
                gone = c_source.blank(text[it.start : it.end - 1])
                text = text[: it.start] + gone + text[it.end - 1 :]
    return text

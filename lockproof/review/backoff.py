"""Takes the spin delay out of loops that give up by themselves, for GenMC.

Under GenMC a delay means "wait until the word changes". In a loop with a count it does not, and
nobody would ever get past it to the queue. A loop that is misjudged here is still run as it is
written by the stepper.
"""

import re

from lockproof.source import c_source

_DELAY = re.compile(r"(?:perform_spin_delay|pg_spin_delay|SPIN_DELAY|pg_usleep|sched_yield)\(")
_COUNTS = {"<", ">", "<=", ">=", "++", "--"}


def without_bounded_delays(text: str) -> str:
    """Every line keeps its number."""
    for function in reversed(c_source.functions(text) if _DELAY.search(text) else []):
        found = list(c_source.statements(text, function))
        loops = list(c_source.loops(text, function))
        for it in reversed([it for it in found if _DELAY.match(text, it.start)]):
            tests = [test for test, body in loops if it.start in body]
            # A delay in no loop of its function is called from one, for all that is known.
            if tests and _COUNTS.intersection(token[0] for token in c_source.tokens(tests[-1])):
                gone = c_source.blank(text[it.start : it.end - 1])
                text = text[: it.start] + gone + text[it.end - 1 :]
    return text

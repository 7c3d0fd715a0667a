"""Makes a model whose one behaviour is a counterexample, with the bookkeeping of a mirror."""

import re
from collections.abc import Sequence

from lockproof.source.tlc_config import Config

MODULE = "Retraced"


def module(extends: Sequence[str], backends: Sequence[str], states: Sequence[str]) -> str:
    """A backend reports its call's end as soon as it can."""
    first = " ".join(states[0].split())
    primed = [re.sub(r"(?m)^/\\ (\w+) =", r"/\\ \1' =", state) for state in states]
    arms = "\n      [] ".join(f"n = {n} -> {' '.join(s.split())}" for n, s in enumerate(primed))
    return f"""---- MODULE {MODULE} ----
EXTENDS Integers, {", ".join(extends)}
CONSTANTS {", ".join(backends)}
VARIABLE position
MoveTo(n) ==
    CASE {arms}
RetraceInit == position = 0 /\\ ({first}) /\\ MirrorInit(View)
RetraceNext ==
    IF ENABLED Reports THEN MoveTo(position) /\\ Reports /\\ UNCHANGED position
    ELSE /\\ position < {len(states) - 1} /\\ position' = position + 1
         /\\ MoveTo(position + 1) /\\ Record /\\ visible' = View'
====
"""


def config(refuted: Config) -> Config:
    own = [word for name in refuted.model_values() for word in (name, "=", name)]
    constants = (*own, *refuted.sections["CONSTANT"], "Rounds", "=", "0")
    return Config({"INIT": ("RetraceInit",), "NEXT": ("RetraceNext",), "CONSTANT": constants})

"""Reads what one run of TLC printed."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lockproof.adapters.tlc import plain_trace, tlc_trace
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Trace
from lockproof.source import tla_values, tlc_config
from lockproof.system.process import Completed

# Codes of the messages that TLC prints under -tool.
OUT_OF_MEMORY = {1001, 1002, 1003}
ASSUMPTION_FALSE = 2104
VIOLATED_AT_START = {2107, 2108}
INVARIANT_VIOLATED = {2107, 2110}
PROPERTY_VIOLATED = {2108, 2112, 2116}
DEADLOCK = 2114
TRACE_FOLLOWS = 2121
BACK_TO_STATE = 2122
SUCCESS = 2193
STATISTICS = 2199
LIVENESS_ON = 2212
STATE = {2216, 2217}
STUTTERING = 2218
PARSING_STARTS = 2220

ERROR_SEVERITY = 1
# 1 is for a liveness violation that a long search finds before its end.
VIOLATION_EXITS = (1, 10, 11, 12, 13)
PARSE_EXIT = 150
MOST_LINES = 24  # of a cause
STUCK = "no step can follow"

_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d) @!@!@\n(.*?)\n?@!@!@ENDMSG \1 @!@!@", re.DOTALL)
_STATISTICS = re.compile(r"([\d,]+) distinct states found, ([\d,]+) states left")


class ParseError(ToolError):
    """No config can be checked on this module."""


class Message(NamedTuple):
    code: int
    severity: int
    text: str


def _messages(done: Completed) -> list[Message]:
    """One may quote another."""
    return [
        Message(int(code), int(severity), re.sub(r"(?m)@!@!@\w+MSG.*?@!@!@\n?", "", text))
        for code, severity, text in _MESSAGE.findall(done.output)
    ]


def looked_for_cycles(done: Completed) -> bool:
    return f"STARTMSG {LIVENESS_ON}:" in done.output


def states_in(done: Completed) -> list[str]:
    """A counterexample's states, as TLA+."""
    return [it.text.partition("\n")[2] for it in _messages(done) if it.code in STATE]


def interpret(
    done: Completed,
    config: tlc_config.Config,
    shown: tuple[str, ...],
    lines: Callable[[str], str] = lambda pc: "",
) -> Outcome:
    messages = _messages(done)
    codes = {it.code for it in messages}
    if codes & OUT_OF_MEMORY or "OutOfMemoryError" in done.output + done.errors:
        raise LimitError("out of memory")
    if LIVENESS_ON in codes and config.reduced:
        raise ToolError("liveness is unsound under SYMMETRY, VIEW or a constraint")

    if done.status == PARSE_EXIT:
        printed = done.output.rpartition(f"ENDMSG {PARSING_STARTS} @!@!@")[2] + done.errors
        raise ParseError(f"TLC exited with {done.status}: {parsing_cause(printed)}")

    only_assumptions = not (config.has_behavior or config.invariants or config.properties)
    if done.status in VIOLATION_EXITS:
        if violated := _violated(messages, config):
            return Outcome.stopped_by(_violation(violated, messages, shown, lines))
        for it in messages:
            if it.code == ASSUMPTION_FALSE and only_assumptions:
                return Outcome.stopped_by(Violation(tlc_config.ASSUMPTIONS, it.text, Trace(())))

    failed = any(it.severity == ERROR_SEVERITY for it in messages)
    totals = [_STATISTICS.search(it.text) for it in messages if it.code == STATISTICS]
    if failed or done.status != 0 or SUCCESS not in codes or not totals or not totals[-1]:
        raise ToolError(f"TLC exited with {done.status}: {_cause(done, messages)}")
    states, left = (int(number.replace(",", "")) for number in totals[-1].groups())
    if left != 0:
        raise ToolError(f"TLC found {states} states and left {left} unexplored")
    if states == 0 and not only_assumptions:
        why = (
            "no state satisfies Init" if config.has_behavior else "the config has no SPECIFICATION"
        )
        raise ToolError(f"TLC found 0 states: {why}")
    strength = Strength.BOUNDED if config.constrained else Strength.EXHAUSTIVE
    return Outcome(Verdict.HOLDS, strength=strength, explored={"states": states})


def parsing_cause(printed: str) -> str:
    """SANY's complaints, without its progress."""
    if missing := re.search(
        r"Cannot find source file for module (\w+)(?: imported in module (\w+))?", printed
    ):
        beside = f"{missing[2]}.tla" if missing[2] else "the module that uses it"
        return (
            f"{missing[0]}. Put {missing[1]}.tla beside {beside}. lockproof has neither the"
            " community modules nor those of TLAPS; docs/models.md says where they are."
        )
    progress = r"(?m)^(@!@!@|Parsing file|Semantic processing|Starting|SANY finished|\s+at \w).*"
    return _shortened(re.sub(progress, "", printed))


def _shortened(text: str) -> str:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return "\n".join(lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES))


def _cause(done: Completed, messages: list[Message]) -> str:
    errors = [
        it.text for it in messages if it.severity == ERROR_SEVERITY and it.code != TRACE_FOLLOWS
    ]
    states = [f"The last state was:\n{it}" for it in states_in(done)[-1:]]
    return "\n".join(map(_shortened, ["\n".join(errors), *states])) if errors else done.tail()


def _violated(messages: list[Message], config: tlc_config.Config) -> str | None:
    for code, _, text in messages:
        if code in INVARIANT_VIOLATED and (name := re.match(r"Invariant (\S+) is", text)):
            # TLC checks the P of a property []P as an invariant, and names it as it likes.
            return name[1] if name[1] in config.invariants else " or ".join(config.properties)
        if code in PROPERTY_VIOLATED:
            return " or ".join(config.properties)
        if code == DEADLOCK:
            return config.deadlock
    return None


def _violation(
    name: str, messages: list[Message], shown: tuple[str, ...], lines: Callable[[str], str]
) -> Violation:
    printed = []
    back_to, closing = None, ""
    message = "see the last step"
    for code, _, text in messages:
        if code in STATE | VIOLATED_AT_START:
            printed.append(text)
        elif code == BACK_TO_STATE:
            back_to, closing = int(re.findall(r"\d+", text)[0]) - 1, text
            message = "the loop can repeat for ever"
        elif code == STUTTERING:
            message = "after the last step, nothing has to happen"
        elif code == DEADLOCK:
            message = STUCK
    if len(printed) == 1 and message == "see the last step":
        message = "it is false at the start"
    bodies = [text.partition("\n")[2] for text in printed]
    if bodies and tlc_trace.has_backends(bodies[0]):
        states = list(map(tla_values.parse_state, bodies))
        return Violation(name, message, tlc_trace.build(states, shown, back_to, lines))
    if message == STUCK:
        message += "; if the spec is meant to end, add CHECK_DEADLOCK FALSE to its config"
    headings = [text.partition("\n")[0] for text in (*printed[1:], closing)]
    return Violation(name, message, plain_trace.build(bodies, headings, back_to))

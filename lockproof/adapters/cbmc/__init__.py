"""Runs CBMC on a scenario of two backends."""

import json
from typing import Any

from lockproof.adapters import c_program
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Change, Step, Trace, backend_name, word_text
from lockproof.system.process import Completed

SAFE_EXIT, VIOLATED_EXIT = 0, 10

FLAGS = (
    # CBMC's pointer checks do not work with threads. The oracles are assertions, and stay on.
    "--no-standard-checks",
    "--unwinding-assertions",
    # Otherwise an empty spin loop becomes an assumption, and a hang passes.
    "--no-self-loops-to-assumptions",
    # Otherwise a race on a shared array of more than 64 elements goes unseen.
    *("--max-field-sensitivity-array-size", "65536"),
)

# The harness's own loops run over backends and locks, and end by themselves before this.
HARNESS_UNWIND = 16


def run(job: Job) -> Outcome:
    staged = c_program.stage(job, as_one=True)
    command = [*job.tool.command, "--json-ui", *staged.flags, c_program.UNIT]
    loops = section(job.shell.run([*command, "--show-loops"]), "loops")
    harness_loops = [
        f"{loop['name']}:{HARNESS_UNWIND}"
        for loop in loops
        if loop["sourceLocation"].get("file", "").startswith("harness/")
    ]
    bounds = ["--unwind", str(staged.program.unwind), "--unwindset", ",".join(harness_loops)]
    command += [*FLAGS, *bounds, "--mm", staged.program.memory, "--trace"]
    if job.only:
        command += _only(job, command, job.only)
    return interpret(job.shell.run(command, memory=CHECK_MEMORY))


def _only(job: Job, command: list[str], name: str) -> list[str]:
    """Flags that check one oracle, and the witness, to save proving all the others."""
    listed = section(job.shell.run([*command, "--show-properties"]), "properties")
    wanted = [entry["name"] for entry in listed if _oracle(entry) in (name, "Witness")]
    return [word for assertion in wanted for word in ("--property", assertion)]


def section(done: Completed, name: str) -> list[Any]:
    if "bad_alloc" in done.errors or "out of memory" in (done.output + done.errors).lower():
        raise LimitError("out of memory")
    try:
        messages = json.loads(done.output)
    except json.JSONDecodeError as error:
        raise ToolError(f"CBMC exited with {done.status}:\n{done.tail()}") from error
    for message in messages:
        if name in message and done.status in (SAFE_EXIT, VIOLATED_EXIT):
            return list(message[name])
    errors = [m["messageText"] for m in messages if m.get("messageType") == "ERROR"]
    raise ToolError(f"CBMC exited with {done.status}: {'; '.join(errors)}")


def _oracle(entry: dict[str, Any]) -> str:
    return str(entry["description"]).partition(": ")[0]


def interpret(done: Completed) -> Outcome:
    results = section(done, "result")
    if odd := {result["status"] for result in results} - {"SUCCESS", "FAILURE"}:
        raise ToolError(f"CBMC left assertions as {', '.join(sorted(odd))}")
    failed = [result for result in results if result["status"] == "FAILURE"]
    cut = [r for r in failed if ".unwind." in r["property"] or ".recursion" in r["property"]]
    witnesses = [result for result in failed if _oracle(result) == "Witness"]
    violations = [_violation(result) for result in failed if result not in cut + witnesses]
    if violations:
        return Outcome.stopped_by(*violations)
    if cut:
        raise LimitError(f"a loop runs past its bound: {cut[0]['property']}")
    if not witnesses:
        raise ToolError("no run reaches the harness's end, so nothing was checked")
    return Outcome(Verdict.HOLDS, strength=Strength.BOUNDED)


def _where(entry: dict[str, Any]) -> str:
    place = entry.get("sourceLocation", {})
    return c_program.location(place.get("file", ""), place.get("line", ""))


def _violation(result: dict[str, Any]) -> Violation:
    values: dict[str, str] = {}
    steps = []
    for step in result["trace"]:
        name = step.get("lhs", "").replace("l]", "]")
        bits = step.get("value", {}).get("binary")
        # Of what is assigned, only the arrays of locks, backends and data are of interest.
        if step["stepType"] != "assignment" or not bits or "[" not in name or "progress" in name:
            continue
        before, values[name] = values.get(name, "0"), word_text(int(bits, 2))
        if step["thread"] > 0 and values[name] != before:
            function = c_program.function_label(step["sourceLocation"].get("function", ""))
            change = Change(name, before, values[name])
            steps.append(
                Step(backend_name(step["thread"] - 1), function, (change,), "", _where(step))
            )
    name, _, message = result["description"].partition(": ")
    return Violation(name, message, Trace(tuple(steps)), _where(result))

"""Runs CBMC on one call of the library, from any valid state."""

import os
from pathlib import Path
from typing import Any

from lockproof.adapters import c_program, cbmc
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.core.errors import LimitError, ToolError, ToolMissingError
from lockproof.core.model import StepProof, Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Change, Step, Trace, backend_name, word_text
from lockproof.system import toolchain

INCLUDES = tuple(
    f"-I{folder}" for folder in ("c_ref/port/checked", "c_ref/include", "c_ref/port", "proofs/port")
)

FLAGS = (
    *("--bounds-check", "--signed-overflow-check", "--undefined-shift-check"),
    *("--div-by-zero-check", "--unwinding-assertions", "--no-self-loops-to-assumptions"),
    # Otherwise the file's other proofs are listed, and their witnesses pass unreached.
    "--drop-unused-functions",
)


def unit(proof: StepProof) -> str:
    defines = "".join(f"#define {name} {value}\n" for name, value in proof.defines.items())
    return f'{defines}#include "{proof.library}"\n#include "{proof.file}"\n'


def run(job: Job) -> Outcome:
    proof = job.check.target
    assert isinstance(proof, StepProof)
    (job.shell.folder / c_program.UNIT).write_text(unit(proof))
    command = [*job.tool.command, "--json-ui", *INCLUDES, c_program.UNIT, *FLAGS]
    command += ["--function", proof.function, "--unwind", str(proof.unwind)]
    command.append("--pointer-check" if proof.pointer_checks else "--no-pointer-check")
    for loop, rounds in proof.loops.items():
        command += ["--unwindset", f"{loop}:{rounds}"]
    if proof.solver == "z3":
        command = ["env", f"PATH={_z3_folder()}{os.pathsep}{os.environ.get('PATH', '')}", *command]
        command.append("--z3")

    def results(*flags: str) -> list[Any]:
        return cbmc.section(job.shell.run([*command, *flags], memory=CHECK_MEMORY), "result")

    # Traces are dear and every witness would get one, so only a violation is run again for its own.
    # Slicing drops the assignments that nothing checked depends on, which a trace should show.
    found = results("--slice-formula")
    if failure := _first_failure(found):
        name = failure["property"]
        traced = [r for r in results("--trace", "--property", name) if r["property"] == name]
        return Outcome.stopped_by(_violation(traced[0], *job.check.properties))
    return _passed(found)


def _z3_folder() -> Path:
    try:
        return Path(toolchain.z3().command[0]).parent
    except ToolError as error:
        raise ToolMissingError(f"{error} Install the z3-solver package.") from error


def _is_witness(result: dict[str, Any]) -> bool:
    return bool(result["description"].startswith("Witness: "))


def _first_failure(results: list[Any]) -> dict[str, Any] | None:
    failed = [r for r in results if r["status"] == "FAILURE" and not _is_witness(r)]
    if missing := [result for result in failed if ".no-body." in result["property"]]:
        raise ToolError(missing[0]["description"])
    cut = [r for r in failed if ".unwind." in r["property"] or ".recursion" in r["property"]]
    if cut and cut == failed:
        raise LimitError(f"a loop runs past its bound: {cut[0]['property']}")
    return next((result for result in failed if result not in cut), None)


def _passed(results: list[Any]) -> Outcome:
    witnesses = list(filter(_is_witness, results))
    if odd := {result["status"] for result in results} - {"SUCCESS", "FAILURE"}:
        raise ToolError(f"CBMC left assertions as {', '.join(sorted(odd))}")
    if not witnesses:
        raise ToolError("the proof has no WITNESS, so it may have checked nothing")
    for witness in witnesses:
        if witness["status"] != "FAILURE":
            raise ToolError(f"no run gets to {witness['description']}")
    explored = {"assertions": len(results) - len(witnesses), "witnesses": len(witnesses)}
    return Outcome(Verdict.HOLDS, strength=Strength.EXHAUSTIVE, explored=explored)


def _where(entry: dict[str, Any]) -> str:
    place = entry.get("sourceLocation", {})
    return c_program.location(place.get("file", ""), place.get("line", ""))


def _violation(result: dict[str, Any], property_name: str) -> Violation:
    values: dict[str, str] = {}
    steps = []
    for step in result.get("trace", ()):
        name, bits = step.get("lhs", ""), step.get("value", {}).get("binary")
        function = step.get("sourceLocation", {}).get("function")
        if step.get("assignmentType") != "variable" or step["hidden"] or not (bits and function):
            continue
        if "return_value" in name or name.startswith(("tmp_", "step_", "__")):
            continue
        before, values[name] = values.get(name, "?"), word_text(int(bits, 2))
        if values[name] != before:
            change = Change(name, before, values[name])
            label = c_program.function_label(function)
            steps.append(Step(backend_name(0), label, (change,), "", _where(step)))
    return Violation(property_name, result["description"], Trace(tuple(steps)), _where(result))

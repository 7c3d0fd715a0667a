"""Runs GenMC on a scenario."""

import re
from collections.abc import Sequence
from pathlib import Path

from lockproof.adapters import c_program
from lockproof.adapters.genmc import genmc_trace
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.core.errors import LimitError, ToolError, ToolMissingError
from lockproof.core.model import Program, Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.system.process import Completed

FINDING_EXIT = 42

# A release that lacks one of these cannot be trusted to do without it.
NEEDED = {
    "disable-mm-detector": "it may switch to sequential consistency by itself",
    "disable-instruction-caching": "it may give two locals one address",
}
# It blocks a backend that goes round a loop with no write in it, unless it is told not to. That
# hides a retry that goes by a stale value, and a spinning backend has yet to park.
EVERY_RETRY = {"disable-spin-assume": "it may drop the runs that go round a loop again"}
# Without these a check takes longer, or ends in an error.
HELPFUL = (
    "disable-function-inliner",  # 0.11 crashes on large files with it
    "disable-warn-on-unfreed-memory",  # a parked backend leaves its locals behind
    "disable-estimation",
    "disable-load-annotation",
)

# Each of these cuts executions, or a check, and still prints the line for success.
_UNSOUND_FLAG = re.compile(r"--?(unroll|mode|bound|sample\S*|disable-race-detection)(=.*)?")
_MEMORY_FAULT = re.compile(r"non-allocated|uninitialized|freed|invalid (free|access)", re.I)


def command(job: Job, staged: c_program.Staged, *defines: str) -> list[str]:
    for word in job.tool.command[1:]:
        if _UNSOUND_FLAG.fullmatch(word):
            raise ToolError(f"GENMC has {word}, with which a pass would mean less than it says")
    program = staged.program
    flags = [f"-{program.memory}"]
    if program.preemptions is not None:
        flags += [f"-bound={program.preemptions}", "-bound-type=context"]
    for flag in flags:
        if not _offers(job, flag.strip("-").partition("=")[0]):
            raise ToolMissingError(f"GenMC {job.tool.version} has no {flag}; release 0.11 has.")
    needed = NEEDED if _cuts_retries(program) else NEEDED | EVERY_RETRY
    for name, danger in needed.items():
        if not _offers(job, name):
            lacks = f"GenMC {job.tool.version} has no -{name}"
            raise ToolMissingError(f"{lacks}, without which {danger}; release 0.11 has.")
    flags += [f"-{name}" for name in (*needed, *HELPFUL) if _offers(job, name)]
    return [*job.tool.command, *flags, "--", "-w", *defines, *staged.flags, c_program.UNIT]


def _cuts_retries(program: Program) -> bool:
    scenario = program.scenario
    return scenario.cut_retries and not {"SPINS", "REDUCED"} & scenario.defines.keys()


def run(job: Job) -> Outcome:
    staged = c_program.stage(job, as_one=True)
    sources = [job.root / name for name in ("tree", "c_ref", "harness")]

    def explore(*defines: str) -> Outcome:
        done = job.shell.run(
            command(job, staged, *defines),
            # A wrapper, such as a container's client, may reserve far more than it uses.
            memory=CHECK_MEMORY if len(job.tool.command) == 1 else None,
        )
        return interpret(done, staged.program, sources)

    outcome = explore()
    if outcome.others is Verdict.HOLDS and not explore("-DWITNESS").violation_of("Witness"):
        raise LimitError("in no execution was a backend woken: a spin or a bound cut them all")
    return outcome


def _offers(job: Job, flag: str) -> bool:
    return re.search(rf"-{flag}(?![\w-])", job.tool.help) is not None


def interpret(done: Completed, program: Program, sources: Sequence[Path]) -> Outcome:
    text = done.errors + done.output
    if re.search(r"bad_alloc|out of memory", text):
        raise LimitError("out of memory")
    if re.search(r"WARNING.*inline assembly", text, re.I):
        raise ToolError("GenMC skipped inline assembly, so it did not check this code")
    if done.status == FINDING_EXIT:
        return Outcome.stopped_by(_violation(text, done, sources))
    complete = re.search(r"complete executions explored: (\d+)", text)
    if done.status != 0 or "No errors were detected" not in text or not complete:
        raise ToolError(f"GenMC exited with {done.status}:\n{done.tail()}")
    if int(complete[1]) == 0:
        raise ToolError("no execution ran to its end, so nothing was checked")
    # The reduced port drops the runs in which a swap fails, too.
    reduced = "REDUCED" in program.scenario.defines
    cut = program.preemptions is not None or _cuts_retries(program) or reduced
    strength = Strength.BOUNDED if cut else Strength.EXHAUSTIVE
    return Outcome(Verdict.HOLDS, strength=strength, explored={"executions": int(complete[1])})


def _violation(text: str, done: Completed, sources: Sequence[Path]) -> Violation:
    kind = re.findall(r"^Error(?: detected)?: (.*)!$", text, re.MULTILINE)[-1]
    graph = genmc_trace.parse(text[text.rindex(kind + "!") :])
    where = graph.culprits[0].where if graph.culprits else ""
    if failed := re.search(r"^Assertion violation: (\w+): (.*)$", text, re.MULTILINE):
        name, message = failed.groups()
        if name == "Unsupported":
            raise ToolError(f"GenMC cannot check this code: {message} at {where}")
    elif kind == "Non-atomic race":
        variable = max(event.variable for event in graph.culprits)  # a read may have no name
        name = c_program.race_violates(variable, sources[0].parent)
        places = " and ".join(event.where for event in graph.culprits)
        message, where = f"nothing orders the accesses to {variable} at {places}", ""
    elif _MEMORY_FAULT.search(kind):
        name, message = "NoCrash", kind.lower()
    else:
        raise ToolError(f"GenMC cannot check this code: {kind}\n{done.tail(7)}")
    trace = genmc_trace.build(graph, genmc_trace.Functions(sources))
    return Violation(name, message, trace, where)

"""Proves a spec's invariants at every size, by induction, with Z3.

A gap in an induction is no counterexample: the state before it may be unreachable. So TLC searches
a small instance too. After a gap it may find a real counterexample. After a proof it must find
none, which also shows that something satisfies the assumptions and the initial predicate.
"""

import re
from dataclasses import replace
from pathlib import Path

from lockproof.adapters import tlc
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.z3 import induction, solver
from lockproof.adapters.z3.syntax import Module, RefusedError
from lockproof.core.errors import ToolError
from lockproof.core.model import Proof, Strength, Verdict
from lockproof.core.results import Outcome
from lockproof.source import tla_source, tlc_config
from lockproof.system.paths import read_text


def run(job: Job) -> Outcome:
    proof = job.check.target
    assert isinstance(proof, Proof) and job.tool.companion
    model = proof.instance
    small = replace(job, check=replace(job.check, target=model), tool=job.tool.companion)
    config = tlc_config.read(job.root / model.config)
    if job.only:
        config = config.narrowed_to(job.only)

    module = Module(tlc.parse(small, model))
    _refuse_overrides(module, config)
    _refuse_axioms(module, job.shell.folder)
    wanted = induction.obligations(module, config.sections["SPECIFICATION"][0], config.invariants)
    try:
        attempt = solver.attempt(solver.Solver(job.shell, job.tool.command, CHECK_MEMORY), wanted)
    except RecursionError:
        raise ToolError(f"{model.module} is nested too deeply to translate") from None

    if attempt.gap:
        found = tlc.search(small, model, config)
        if found.violations:
            return replace(found, detail=f"{attempt.gap}; {found.detail}")
        return Outcome(
            Verdict.UNKNOWN, detail=f"{attempt.gap}; {model.config.name} has no violation"
        )

    invariants = (*config.invariants, induction.SHAPE, induction.INDUCTIVE)
    found = tlc.search(
        small, model, tlc_config.Config({**config.sections, "INVARIANT": invariants})
    )
    if found.others is not Verdict.HOLDS:
        raise ToolError(f"Z3 found a proof, but TLC {found.detail}")
    explored = {"steps": attempt.steps, "goals": attempt.goals, **found.explored}
    return Outcome(Verdict.HOLDS, strength=Strength.PROVED, explored=explored)


def _refuse_overrides(module: Module, config: tlc_config.Config) -> None:
    """TLC lets `Name = value` replace a definition, which the proof would read as it is written."""
    for name, _, _ in config.assignments():
        if module.defines(name):
            raise ToolError(
                f"a proof is of the spec as written, so its config cannot replace {name}, which is"
                " a definition; make it a CONSTANT, or leave it out of the config"
            )


def _refuse_axioms(module: Module, folder: Path) -> None:
    """TLC does not check an AXIOM, so nothing would show that it can be met.

    SANY exports one just as it does an ASSUME.
    """
    for file in sorted({node.where.partition(":")[0] for node in module.assumptions}):
        code = tla_source.module_code(read_text(folder / file))
        for number, line in enumerate(code.split("\n"), 1):
            if re.search(r"\bAXIOM\b", line):
                raise RefusedError("AXIOM; write ASSUME, which TLC checks", f"{file}:{number}")

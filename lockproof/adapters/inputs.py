"""Finds the files that a check reads.

Its tool is given those alone. So a file that is missed here fails the check, and cannot be left out
of a cached result's key.
"""

from lockproof.adapters import c_program, includes
from lockproof.adapters.cbmc import cbmc_step
from lockproof.adapters.job import Sources
from lockproof.core.model import Check, Files, Mirror, Model, Program, Proof, StepProof
from lockproof.source.tla_modules import Modules


def modules_of(files: Files, model: Model) -> list[str]:
    """Its own, and those that it extends or instantiates, nearest first."""
    return Modules(files, [model.module]).paths


def _of_model(files: Files, model: Model) -> set[str]:
    return {*Modules(files, [model.module]).read(), model.config.as_posix()}


def _of_program(files: Files, program: Program, engine: str, sources: Sources) -> set[str]:
    staged, written = c_program.plan(program, engine, sources, as_one=engine != "stepper")
    driver = [name for name in files if name.startswith(f"harness/engines/{engine}/")]
    units, flags = [c_program.UNIT], [*staged.flags]
    if engine == "stepper":
        units = [staged.sources.library, sources.glue, staged.scenario]
        units.append("harness/engines/stepper/main.c")
        flags += ["-include", c_program.BOUNDS_HEADER]
    return includes.of({**files, **written}, units, flags).union(driver).difference(written)


def of_check(files: Files, check: Check, sources: Sources | None) -> set[str]:
    match check.target:
        case (Model() as model) | Proof(model):
            return _of_model(files, model)
        case StepProof() as proof:
            written = {c_program.UNIT: cbmc_step.unit(proof)}
            return includes.of({**files, **written}, [*written], cbmc_step.INCLUDES) - {*written}
        case Program() as program:
            assert sources
            return _of_program(files, program, check.tool, sources)
        case Mirror(model, program, _, refuted):
            assert sources
            in_c = _of_program(files, program, "stepper", sources)
            return in_c | _of_model(files, model) | _of_model(files, refuted or model)

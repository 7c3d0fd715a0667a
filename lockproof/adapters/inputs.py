"""Finds the files that a check reads.

Its tool is given those alone. So a file that is missed here fails the check, and cannot be left out
of a cached result's key.
"""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lockproof.adapters import c_program
from lockproof.adapters.cbmc import cbmc_step
from lockproof.adapters.job import Sources
from lockproof.core.model import Check, Files, Mirror, Model, Program, Proof, StepProof
from lockproof.source.tla_modules import Modules

_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)')


def of_c(files: Files, starts: Iterable[str], flags: Sequence[str]) -> set[str]:
    """These, and all that they could include under any #if."""
    folders = [flag.removeprefix("-I") for flag in flags if flag.startswith("-I")]
    todo = [name for name in starts if name in files]
    found = set(todo)
    for name in todo:
        for path in _candidates(name, files[name], tuple(folders)):
            if path not in found and path in files:
                found.add(path)
                todo.append(path)
    return found


@lru_cache(maxsize=4096)
def _candidates(name: str, text: str, folders: tuple[str, ...]) -> list[str]:
    places, included = (posixpath.dirname(name), *folders), _INCLUDE.findall(text)
    return [posixpath.normpath(posixpath.join(p, it)) for it in included for p in places]


def modules_of(files: Files, model: Model) -> list[str]:
    """Its own, and those that it extends or instantiates, nearest first."""
    return Modules(files, [model.module]).paths


def _of_model(files: Files, model: Model) -> set[str]:
    return {*Modules(files, [model.module]).read(), model.config.as_posix()}


def _of_program(files: Files, program: Program, engine: str, sources: Sources) -> set[str]:
    own = (sources.library, sources.glue, sources.view or program.view or "")
    driver = [name for name in files if name.startswith(f"harness/engines/{engine}/")]
    flags = (*c_program.include_flags(engine, program.scenario.harness), *sources.flags)
    return of_c(files, [*own, program.scenario.path, *driver], flags)


def of_check(files: Files, check: Check, sources: Sources | None) -> set[str]:
    match check.target:
        case (Model() as model) | Proof(model):
            return _of_model(files, model)
        case StepProof(library, file):
            return of_c(files, [library.as_posix(), file.as_posix()], cbmc_step.INCLUDES)
        case Program() as program:
            assert sources
            return _of_program(files, program, check.tool, sources)
        case Mirror(model, program, _, refuted):
            assert sources
            in_c = _of_program(files, program, "stepper", sources)
            return in_c | _of_model(files, model) | _of_model(files, refuted or model)

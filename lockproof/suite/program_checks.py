"""The checks that a claims file makes of C code: a scenario, under one tool."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import (
    RACE_FREE,
    Check,
    Files,
    Program,
    Scenario,
    Tier,
)
from lockproof.suite import schema
from lockproof.system.paths import existing

OF_ANY_SEARCH = frozenset({RACE_FREE, "WaitsReread"})  # by the stepper


@functools.cache
def _catalogue(name: str, text: str) -> schema.ScenariosFile:
    return schema.parse_toml(name, text, schema.ScenariosFile)


def _catalogue_with(scenario: str, files: Files, folders: list[str]) -> schema.ScenariosFile:
    listings = [f"{folder}/scenarios.toml" for folder in folders]
    if not any(listing in files for listing in listings):
        existing(files, Path(listings[-1]))
    for listing in filter(files.__contains__, listings):
        if scenario in (catalogue := _catalogue(listing, files[listing])).scenarios:
            return catalogue
    raise InputError(f"{listings[-1]} has no scenario {scenario}")


def program_checks(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.ProgramFamily
) -> Iterator[Check]:
    if file.harness is None:
        raise InputError(f"{family.tool} checks need a `harness`")
    shared, own = f"harness/{file.harness}", f"harness/targets/{protocol}"
    is_target = f"{own}/subject.c" in files
    for name in family.scenarios:
        catalogue = _catalogue_with(name, files, [own, shared] if is_target else [shared])
        entry = catalogue.scenarios[name]
        path = Path(own, "scenarios", entry.file)
        if not (is_target and path.as_posix() in files):
            path = existing(files, Path(shared, "scenarios", entry.file))
        defines = {"BACKENDS": entry.backends, **entry.defines, **family.defines}
        scenario = Scenario(
            name, file.harness, path.as_posix(), defines, entry.about, entry.cut_retries
        )
        base = Program(protocol, scenario, directed=entry.directed, variant=family.variant)
        if not is_target:
            existing(files, base.library)
        for program in _programs(base, family):
            oracles = {*(entry.oracles or catalogue.oracles), *family.oracles, "Assert", "NoCrash"}
            if program.memory == "rc11":
                oracles.add(RACE_FREE)
            if family.tool == "stepper" and not program.directed:
                oracles |= OF_ANY_SEARCH
            yield Check(
                id=_program_id(family.tool, program),
                tool=family.tool,
                tier=Tier(family.tier),
                target=program,
                properties=frozenset(oracles),
                bounds=_program_bounds(family.tool, program),
                seconds=family.seconds,
            )


def _programs(base: Program, family: schema.ProgramFamily) -> list[Program]:
    if isinstance(family, schema.StepperFamily):
        memories = ["sc"] if base.directed else family.memory
        return [replace(base, memory=it, preemptions=family.preemptions) for it in memories]
    if base.directed:
        raise InputError(f"only the stepper runs the directed scenario {base.scenario.name}")
    if isinstance(family, schema.CbmcFamily):
        return [replace(base, memory=name, unwind=family.unwind) for name in family.memory]
    if family.preemptions is not None and family.memory != ["sc"]:
        raise InputError('GenMC bounds preemptions only with memory = ["sc"]')
    return [replace(base, memory=name, preemptions=family.preemptions) for name in family.memory]


def _program_id(tool: str, program: Program) -> str:
    is_usual = tool == "stepper" and (program.directed or program.memory == "rc11")
    parts = [tool] if is_usual else [tool, program.memory]
    if program.variant:
        parts.insert(0, program.variant)
    parts.append(program.scenario.name)
    if program.preemptions is not None:
        parts.append(f"p{program.preemptions}")
    return f"{program.protocol}/{'-'.join(parts)}"


def _program_bounds(tool: str, program: Program) -> dict[str, int | str]:
    bounds = {name.lower(): value for name, value in program.scenario.defines.items()}
    bounds["memory"] = program.memory
    if program.preemptions is not None:
        bounds["preemptions"] = program.preemptions
    if program.directed:
        bounds["schedules"] = 1
    if tool == "genmc" and program.scenario.cut_retries:
        bounds["swap_retries"] = 0
    if tool == "cbmc":
        bounds["unwind"] = program.unwind
    return bounds

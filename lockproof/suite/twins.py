"""Gives each of GenMC's RC11 checks a twin: the same scenario and memory model, under the stepper.

A pattern that names the GenMC check names its twin too. So the twin serves the same claims, and
has to catch the same seeded bugs, and nobody needs GenMC for a verdict on weak memory.
"""

from collections.abc import Sequence
from dataclasses import replace

from lockproof.core.model import Check, Files, Program
from lockproof.suite import schema
from lockproof.suite.program_checks import program_checks

_FOR_GENMC_ALONE = ("REDUCED",)
_SPEEDUP = 10  # a rough guess


def _family(genmc: schema.GenmcFamily) -> schema.StepperFamily:
    return schema.StepperFamily(
        tool="stepper",
        tier="full" if genmc.tier == "deep" else genmc.tier,
        seconds=max(1, genmc.seconds // _SPEEDUP),
        scenarios=genmc.scenarios,
        variant=genmc.variant,
        oracles=genmc.oracles,
        defines={name: it for name, it in genmc.defines.items() if name not in _FOR_GENMC_ALONE},
    )


def _does_as_much(check: Check, twin: Check) -> bool:
    assert isinstance(check.target, Program) and isinstance(twin.target, Program)
    defines = twin.target.scenario.defines.items() <= check.target.scenario.defines.items()
    return defines and twin.properties <= check.properties


def with_twins(
    checks: Sequence[Check], files: Files, protocol: str, file: schema.ClaimsFile
) -> list[Check]:
    """A stepper check that the file has of its own is the twin, if it does as much."""
    own = {check.id: check for check in checks}
    added: dict[str, list[Check]] = {}  # each after its GenMC check
    for family in file.checks:
        if isinstance(family, schema.GenmcFamily) and "rc11" in family.memory:
            rc11 = family.model_copy(update={"memory": ["rc11"]})
            pairs = (program_checks(files, protocol, file, it) for it in (rc11, _family(rc11)))
            for genmc, twin in zip(*pairs, strict=True):
                if twin.id not in own:
                    added[genmc.id] = [replace(twin, twin_of=genmc.id)]
                elif _does_as_much(own[twin.id], twin):
                    own[twin.id] = replace(own[twin.id], twin_of=genmc.id)
    return [it for check in own.values() for it in (check, *added.get(check.id, ()))]

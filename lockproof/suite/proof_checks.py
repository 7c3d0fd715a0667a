"""The checks that a claims file makes of what is in proofs/."""

from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Files, Model, Proof, StepProof, Tier
from lockproof.source import tlc_config
from lockproof.suite import schema
from lockproof.system.paths import existing

SECTIONS = {"SPECIFICATION", "CONSTANT", "INVARIANT", "SYMMETRY"}


def proof_checks(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.ProofFamily
) -> list[Check]:
    if isinstance(family, schema.Z3Family):
        return [_induction(files, protocol, file, family)]
    return [_step(files, protocol, name, family) for name in family.steps]


def _induction(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.Z3Family
) -> Check:
    module = existing(files, Path("proofs", protocol, f"{family.module}.tla"))
    path = existing(files, Path("proofs", protocol, f"{family.module}.cfg"))
    config = tlc_config.of(files, path)
    if others := sorted(set(config.sections) - SECTIONS):
        raise InputError(f"{path}: a proof can have no {others[0]}")
    if len(config.sections.get("SPECIFICATION", ())) != 1:
        raise InputError(f"{path}: a proof needs one SPECIFICATION")
    if "<-" in config.sections.get("CONSTANT", ()):
        raise InputError(f"{path}: a proof is of the spec as written, so `<-` has no place")
    return Check(
        id=f"{protocol}/z3-induction",
        tool="z3",
        tier=Tier(family.tier),
        target=Proof(Model(module, path, tuple(file.show))),
        properties=frozenset(config.invariants),
        bounds={
            **dict.fromkeys(config.bounds(), "any"),
            "specification": config.bounds()["specification"],
        },
        seconds=family.seconds,
    )


def _step(files: Files, protocol: str, name: str, family: schema.StepFamily) -> Check:
    proof = StepProof(
        library=existing(files, Path("c_ref", protocol, f"{protocol}.c")),
        file=existing(files, Path("proofs", family.file)),
        function=f"{name.replace('-', '_')}_step",
        defines=family.defines,
        unwind=family.unwind,
        loops=family.loops,
        solver=family.solver,
        pointer_checks=family.pointer_checks,
    )
    return Check(
        id=f"{protocol}/step-{name}",
        tool="cbmc",
        tier=Tier(family.tier),
        target=proof,
        properties=frozenset([family.property]),
        bounds={"calls": 1, **{key.lower(): value for key, value in family.defines.items()}},
        seconds=family.seconds,
    )

"""The checks that a claims file makes of what is in proofs/."""

from pathlib import Path

from lockproof import schema
from lockproof.adapters import tlc_config
from lockproof.errors import InputError
from lockproof.model import Check, Model, Proof, StepProof, Tier

SECTIONS = {"SPECIFICATION", "CONSTANT", "INVARIANT", "SYMMETRY"}


def proof_checks(
    root: Path, protocol: str, file: schema.ClaimsFile, family: schema.ProofFamily
) -> list[Check]:
    if isinstance(family, schema.Z3Family):
        return [_induction(root, protocol, file, family)]
    return [_step(root, protocol, name, family) for name in family.steps]


def _existing(root: Path, *parts: str) -> Path:
    path = Path(*parts)
    if not (root / path).is_file():
        raise InputError(f"{path} does not exist")
    return path


def _induction(
    root: Path, protocol: str, file: schema.ClaimsFile, family: schema.Z3Family
) -> Check:
    module = _existing(root, "proofs", protocol, f"{family.module}.tla")
    path = _existing(root, "proofs", protocol, f"{family.module}.cfg")
    config = tlc_config.read(root / path)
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


def _step(root: Path, protocol: str, name: str, family: schema.StepFamily) -> Check:
    proof = StepProof(
        library=_existing(root, "c_ref", protocol, f"{protocol}.c"),
        file=_existing(root, "proofs", family.file),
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

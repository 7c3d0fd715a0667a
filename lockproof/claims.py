"""Reads claims.toml and bugs.toml into a suite, and refuses any that could pass by mistake."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lockproof import schema
from lockproof.adapters import tlc_config
from lockproof.errors import InputError
from lockproof.mirror.checks import mirror_checks
from lockproof.model import (
    Bug,
    Check,
    Claim,
    Edit,
    Files,
    Model,
    Program,
    Scenario,
    Suite,
    Tier,
    Verdict,
    checks_of,
    matches,
    require_matches,
)
from lockproof.paths import existing, read_suite
from lockproof.proofs.checks import proof_checks

REVIEW_PROTOCOLS = ("postgres", "postgres-sinval")


def load_suite(root: Path, own: Path | None = None) -> Suite:
    """`own` is a user's folder, laid out like the root. Its protocols may build on the root's."""
    roots = [root, own] if own else [root]
    files = {name: text for it in roots for name, text in read_suite(it).items()}
    folders = {path.parent.name: path.parent for path in root.glob("specs/*/claims.toml")}
    if own:
        folders |= _own_folders(root, own)
    folders = dict(sorted(folders.items()))
    claims = tuple(claim for folder in folders.values() for claim in _claims_in(files, folder))
    paths = [path for it in roots for path in sorted(it.glob("specs/*/bugs.toml"))]
    return Suite(folders, files, claims, tuple(b for path in paths for b in _bugs_in(path, claims)))


def _own_folders(root: Path, own: Path) -> dict[str, Path]:
    folders = {path.parent.name: path.parent for path in own.glob("specs/*/claims.toml")}
    if not folders:
        raise InputError(f"--suite {own} has no specs/PROTOCOL/claims.toml")
    if odd := [name for name in folders if not re.fullmatch(schema.NAME, name)]:
        raise InputError(f"--suite {own}: name {odd[0]!r} with a to z, digits and hyphens")

    # TLC finds a module by its name alone.
    def names(folder: Path) -> set[str]:
        found = {Path(it).name if it.endswith(".tla") else it for it in read_suite(folder)}
        return found | {f"specs/{it.parent.name}" for it in folder.glob("specs/*/claims.toml")}

    if taken := names(own) & names(root):
        raise InputError(f"--suite {own} has {min(taken)}, as lockproof does; rename it")
    return folders


def load_review(root: Path) -> Suite:
    """The claims that `review` makes of a tree."""
    files, folders = read_suite(root), {it: root / "harness" / it for it in REVIEW_PROTOCOLS}
    return Suite(folders, files, tuple(c for it in folders.values() for c in _claims_in(files, it)))


def _claims_in(files: Files, folder: Path) -> tuple[Claim, ...]:
    path = folder / "claims.toml"
    file = schema.read_toml(path, schema.ClaimsFile)
    protocol = path.parent.name
    try:
        checks: list[Check] = []
        for family in file.checks:
            if isinstance(family, schema.TlcFamily):
                checks += _model_checks(files, protocol, file, family)
            elif isinstance(family, schema.MirrorFamily | schema.RetraceFamily):
                checks += mirror_checks(files, protocol, file, family, tuple(checks))
            elif isinstance(family, schema.ProofFamily):
                checks += proof_checks(files, protocol, file, family)
            else:
                checks += _program_checks(files, protocol, file, family)
        _require_unique("check", (check.id for check in checks))
        _require_unique("claim", (entry.id for entry in file.claims))
        claims = tuple(_claim(protocol, entry, checks) for entry in file.claims)
        used = {check.id for check in checks_of(claims)}
        for check in checks:
            if check.id not in used:
                raise InputError(f"the check {check.id} serves no claim")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return claims


def _require_unique(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"the {what} {name} is defined {count} times")


def _model_checks(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.TlcFamily
) -> Iterator[Check]:
    folder = Path("models", protocol)
    module = existing(files, folder / f"{family.module}.tla")
    for name in family.models:
        path = existing(files, folder / f"{name}.cfg")
        config = tlc_config.of(files, path)
        yield Check(
            id=f"{protocol}/tlc-{name}",
            tool="tlc",
            tier=Tier(family.tier),
            target=Model(module, path, tuple(file.show)),
            properties=frozenset(config.invariants + config.properties),
            bounds=config.bounds(),
            seconds=family.seconds,
        )


@functools.cache
def _catalogue(name: str, text: str) -> schema.ScenariosFile:
    return schema.parse_toml(name, text, schema.ScenariosFile)


def _program_checks(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.ProgramFamily
) -> Iterator[Check]:
    if file.harness is None:
        raise InputError(f"{family.tool} checks need a `harness`")
    listing = existing(files, Path("harness", file.harness, "scenarios.toml")).as_posix()
    catalogue = _catalogue(listing, files[listing])
    for name in family.scenarios:
        entry = catalogue.scenarios.get(name)
        if entry is None:
            raise InputError(f"harness/{file.harness}/scenarios.toml has no scenario {name}")
        existing(files, Path("harness", file.harness, "scenarios", entry.file))
        defines = {"BACKENDS": entry.backends, **entry.defines, **family.defines}
        scenario = Scenario(name, file.harness, entry.file, defines, entry.about, entry.cut_retries)
        base = Program(protocol, scenario, directed=entry.directed, variant=family.variant)
        if protocol not in REVIEW_PROTOCOLS:
            existing(files, base.library)
        for program in _programs(base, family):
            oracles = {*(entry.oracles or catalogue.oracles), *family.oracles, "Assert", "NoCrash"}
            if program.memory == "rc11":
                oracles.add("NoDataRace")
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
        return [replace(base, preemptions=family.preemptions)]
    if base.directed:
        raise InputError(f"only the stepper runs the directed scenario {base.scenario.name}")
    if isinstance(family, schema.CbmcFamily):
        return [replace(base, memory=name, unwind=family.unwind) for name in family.memory]
    if family.preemptions is not None and family.memory != ["sc"]:
        raise InputError('GenMC bounds preemptions only with memory = ["sc"]')
    return [replace(base, memory=name, preemptions=family.preemptions) for name in family.memory]


def _program_id(tool: str, program: Program) -> str:
    parts = [tool] if tool == "stepper" else [tool, program.memory]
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


def _deciding(property_name: str, patterns: list[str], checks: Iterable[Check]) -> list[Check]:
    """A check counts for a property only if it does look for a violation of it."""
    able = [check for check in checks if property_name in check.properties]
    require_matches(patterns, [check.id for check in able], f"check of {property_name}")
    return [check for check in able if matches(check.id, patterns)]


def _claim(protocol: str, entry: schema.ClaimEntry, checks: list[Check]) -> Claim:
    if bool(entry.refuted_by) != (entry.expected == "refuted"):
        raise InputError(f'claim {entry.id}: `refuted_by` and expected = "refuted" go together')
    own = _deciding(entry.property, [f"{protocol}/{glob}" for glob in entry.checks], checks)
    refuting = _deciding(entry.property, [f"{protocol}/{glob}" for glob in entry.refuted_by], own)
    return Claim(
        id=f"{protocol}/{entry.id}",
        statement=" ".join(entry.statement.split()),
        source=entry.source,
        expected=Verdict(entry.expected),
        property=entry.property,
        checks=tuple(own),
        refuted_by=frozenset(check.id for check in refuting),
        finding=" ".join(entry.finding.split()),
        headline=entry.headline,
    )


def _passing(property_name: str, claims: Iterable[Claim]) -> list[Check]:
    """The checks that are expected to pass a claim of this property."""
    return list(
        {
            check.id: check
            for claim in claims
            for check in claim.checks
            if claim.property == property_name and check.id not in claim.refuted_by
        }.values()
    )


def _bugs_in(path: Path, claims: tuple[Claim, ...]) -> list[Bug]:
    entries = schema.read_toml(path, schema.BugsFile).bugs
    try:
        _require_unique("bug", (entry.id for entry in entries))
        return [
            Bug(
                id=f"{path.parent.name}/{entry.id}",
                about=entry.about,
                harmless=entry.harmless,
                property=entry.property,
                edits=tuple(Edit(e.file, e.find, e.replace) for e in entry.edits),
                checks=tuple(
                    _deciding(entry.property, entry.checks, _passing(entry.property, claims))
                ),
            )
            for entry in entries
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

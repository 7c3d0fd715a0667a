"""Reads claims.toml and bugs.toml, and refuses any that could pass by mistake."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import (
    Bug,
    Check,
    Claim,
    Edit,
    Files,
    Verdict,
    checks_of,
    require_matches,
)
from lockproof.suite import schema, variants
from lockproof.suite.entries import require_unique
from lockproof.suite.mirror_checks import mirror_checks
from lockproof.suite.model_checks import model_checks
from lockproof.suite.program_checks import OF_ANY_SEARCH, program_checks
from lockproof.suite.proof_checks import proof_checks
from lockproof.suite.twins import with_twins


def protocols_in(files: Files, folders: Mapping[str, Path]) -> tuple[Files, tuple[Claim, ...]]:
    """The files with the generated configs among them, and every folder's claims."""
    protocols = variants.resolve(files, folders)
    files = {**files, **{path: text for it in protocols for path, text in it.configs.items()}}
    return files, tuple(claim for it in protocols for claim in _claims(files, it.path, it.file))


def claims_in(files: Files, folder: Path) -> tuple[Claim, ...]:
    """Of a folder that stands alone, and has only C to check."""
    return protocols_in(files, {folder.name: folder})[1]


def _claims(files: Files, path: Path, file: schema.ClaimsFile) -> tuple[Claim, ...]:
    protocol = path.parent.name
    try:
        checks: list[Check] = []
        for family in file.checks:
            if isinstance(family, schema.TlcFamily):
                checks += model_checks(files, protocol, file, family)
            elif isinstance(family, schema.MirrorFamily | schema.RetraceFamily):
                checks += mirror_checks(files, protocol, file, family, tuple(checks))
            elif isinstance(family, schema.ProofFamily):
                checks += proof_checks(files, protocol, file, family)
            else:
                checks += program_checks(files, protocol, file, family)
        require_unique("check", (check.id for check in checks))
        checks = with_twins(checks, files, protocol, file)
        claims = tuple(_claim(protocol, file.source, entry, checks) for entry in file.claims)
        claims = tuple(_without_stopped_searches(claim, claims) for claim in claims)
        used = {check.id for check in checks_of(claims)}
        for check in checks:
            if check.id not in used:
                raise InputError(f"the check {check.id} serves no claim")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return claims


def _deciding(property_name: str, patterns: list[str], checks: Iterable[Check]) -> list[Check]:
    """A check counts for a property only if it does look for a violation of it."""
    able = [check for check in checks if property_name in check.properties]
    require_matches(patterns, [check.id for check in able], f"check of {property_name}")
    return [check for check in able if check.is_named_by(patterns)]


def _claim(protocol: str, source: str, entry: schema.ClaimEntry, checks: list[Check]) -> Claim:
    if bool(entry.refuted_by) != (entry.expected == "refuted"):
        raise InputError(f'claim {entry.id}: `refuted_by` and expected = "refuted" go together')
    own = _deciding(entry.property, [f"{protocol}/{glob}" for glob in entry.checks], checks)
    refuting = _deciding(entry.property, [f"{protocol}/{glob}" for glob in entry.refuted_by], own)
    return Claim(
        id=f"{protocol}/{entry.id}",
        statement=" ".join(entry.statement.split()),
        source=entry.source or source,
        expected=Verdict(entry.expected),
        property=entry.property,
        checks=tuple(own),
        refuted_by=frozenset(check.id for check in refuting),
        finding=" ".join(entry.finding.split()),
        headline=entry.headline,
    )


def _without_stopped_searches(claim: Claim, claims: Iterable[Claim]) -> Claim:
    """Every search looks for races. One that is meant to stop at a fault cannot rule them out."""
    stopped = {name for it in claims if it.property not in OF_ANY_SEARCH for name in it.refuted_by}
    if claim.property not in OF_ANY_SEARCH or claim.refuted_by:
        return claim
    kept = tuple(it for it in claim.checks if it.tool != "stepper" or it.id not in stopped)
    return replace(claim, checks=kept or claim.checks)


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


def bugs_in(path: Path, claims: tuple[Claim, ...]) -> list[Bug]:
    entries = schema.read_toml(path, schema.BugsFile).bugs
    try:
        require_unique("bug", (entry.id for entry in entries))
        return [
            Bug(
                id=f"{path.parent.name}/{entry.id}",
                about=entry.about,
                harmless=entry.harmless,
                property=entry.property,
                edits=tuple(Edit(e.file, e.find, e.replace, e.within) for e in entry.edits),
                checks=tuple(
                    _deciding(entry.property, entry.checks, _passing(entry.property, claims))
                ),
            )
            for entry in entries
        ]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

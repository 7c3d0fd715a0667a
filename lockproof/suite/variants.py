"""Fills in what a claims file leaves to the protocol that it `extends`, and makes its configs.

An inherited check must run the variant, or its pass would be the base's. Modules, proofs and C are
looked for under the variant's name alone. That leaves the specification, for `_require_own`.
"""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from lockproof.core.errors import InputError
from lockproof.core.model import Files, matches, require_matches
from lockproof.source import tlc_config
from lockproof.source.tla_modules import Modules
from lockproof.suite import configs, entries, schema
from lockproof.system.paths import existing

T = TypeVar("T", bound=schema.Table)


@dataclass(frozen=True)
class Protocol:
    path: Path  # of its claims.toml
    file: schema.ClaimsFile  # with nothing left to a base
    configs: Files  # those that are not on disk


def resolve(files: Files, folders: Mapping[str, Path]) -> list[Protocol]:
    done: dict[str, Protocol] = {}

    def protocol(name: str, variants: tuple[str, ...]) -> Protocol:
        if name not in done:
            path, chain = folders[name] / "claims.toml", (*variants, name)
            file = schema.read_toml(path, schema.ClaimsFile)
            if file.extends in chain:
                circle = " extends ".join((*chain[chain.index(file.extends) :], file.extends))
                raise InputError(f"{path}: `extends` goes in a circle: {circle}")
            if file.extends and file.extends not in folders:
                raise InputError(f"{path}: it extends {file.extends}, which is no protocol")
            base = protocol(file.extends, chain) if file.extends else None
            try:
                done[name] = _complete(files, path, file, base)
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
        return done[name]

    return [protocol(name, ()) for name in folders]


def _complete(files: Files, path: Path, file: schema.ClaimsFile, base: Protocol | None) -> Protocol:
    protocol = path.parent.name
    texts: dict[str, str] = {}
    if base:
        file, texts = _extended(files, protocol, file, base)
    elif stray := file.model_fields_set & {"keep", "drop", "rename"}:
        raise InputError(f"`{min(stray)}` needs `extends`")
    if not entries.claims_by_name(file):
        raise InputError("it has no claims")
    for entry in file.claims:
        given = entry.model_fields_set | ({"source"} if file.source else set())
        if missing := {"statement", "source", "property", "expected"} - given:
            new = f"is not inherited from {file.extends}, so it " if base else ""
            raise InputError(f"the claim {entry.id} {new}needs its `{min(missing)}`")
    for name, check in entries.checks_by_name(file).items():
        if isinstance(check, schema.ModelFamily) and check.name:
            config = configs.path_of(protocol, name)
            if config in files or config in texts:
                raise InputError(f"{name} is given inline, and by {config} too; keep one of them")
            try:
                texts[config] = configs.text(file, check)
            except InputError as error:
                raise InputError(f"the check {name}: {error}") from error
    return Protocol(path, file, texts)


def _extended(
    files: Files, protocol: str, file: schema.ClaimsFile, base: Protocol
) -> tuple[schema.ClaimsFile, dict[str, str]]:
    """The whole file, and the hand-written configs that it takes from its base."""
    claims = entries.claims_by_name(base.file)
    claims = _chosen(claims, file.keep.claims, file.drop.claims, f"claim of {file.extends}")
    checks = entries.checks_by_name(base.file)
    checks = _chosen(checks, file.keep.checks, file.drop.checks, f"check of {file.extends}")
    own, mirror = entries.checks_by_name(file), base.file.mirror
    used = {name for entry in (base.file, mirror, *checks.values()) for name in _renamable(entry)}
    texts: dict[str, str] = {}
    specifications: dict[str, list[str]] = {}  # by check, those that the base alone has chosen
    for name, check in checks.items():
        config = configs.path_of(protocol, name)
        if not isinstance(check, schema.ModelFamily):
            continue
        if check.name:
            specifications[name] = _inherited_specification(file, mirror, check, own.get(name))
        elif name not in own and config not in files:
            theirs = configs.path_of(str(file.extends), name)
            text = _taken_over(file, name, theirs, {**files, **base.configs})
            sections = tlc_config.parse(text).sections
            specifications[name] = [*sections.get("SPECIFICATION", ()), *sections.get("NEXT", ())]
            used.update(re.findall(r"\w+", text))
            texts[config] = re.sub(r'"[^"]*"|\w+', lambda m: file.rename.get(m[0], m[0]), text)
    configs.refuse_keywords(" ".join(file.rename.values()))
    if unused := file.rename.keys() - used:
        raise InputError(f"`rename` has {min(unused)}, which no inherited check names")

    if mirror:
        # A `library` is not inherited, as it would put other C in the place of the variant's.
        mirror = _renamed(mirror, file.rename).model_copy(update={"library": None})
        mirror = _changed(mirror, file.mirror) if file.mirror else mirror
    checks = {name: _renamed(check, file.rename) for name, check in checks.items()}
    merged = {
        "mirror": mirror or file.mirror,
        "claims": _merged(claims, entries.claims_by_name(file), _changed_claim),
        "checks": _merged(checks, own, _changed_check),
    }
    whole = _changed(_renamed(base.file, file.rename), file).model_copy(update=merged)
    _require_own(files, protocol, whole, specifications, file.rename)
    return whole, texts


def _chosen(
    inherited: dict[str, T], keep: list[str] | None, drop: list[str] | None, what: str
) -> dict[str, T]:
    if keep is not None:
        require_matches(keep, list(inherited), f"{what} to keep")
        inherited = {name: it for name, it in inherited.items() if matches(name, keep)}
    require_matches(drop or [], list(inherited), f"{what} to drop")
    return {name: it for name, it in inherited.items() if not matches(name, drop or [])}


def _merged(inherited: dict[str, T], own: dict[str, T], changed: Callable[[T, T], T]) -> list[T]:
    """The file's entries keep their order. Any other stays before the one that it was before."""
    order = list(own)
    at = len(order)
    for name in reversed(inherited):
        if name in own:
            at = order.index(name)
        else:
            order.insert(at, name)
    whole = inherited | own
    whole |= {name: changed(inherited[name], own[name]) for name in own.keys() & inherited.keys()}
    return [whole[name] for name in order]


def _changed(old: T, change: T) -> T:
    """Each key that the change gives replaces the old one, but bounds go constant by constant."""
    keys = {key: getattr(change, key) for key in change.model_fields_set}
    if "bounds" in keys:
        keys["bounds"] = dict(old)["bounds"] | keys["bounds"]
    return old.model_copy(update=keys)


def _changed_claim(old: schema.ClaimEntry, change: schema.ClaimEntry) -> schema.ClaimEntry:
    if "expected" in change.model_fields_set and change.expected != old.expected:
        old = old.model_copy(update={"refuted_by": [], "finding": "", "headline": False})
    return _changed(old, change)


def _changed_check(old: schema.AnyFamily, change: schema.AnyFamily) -> schema.AnyFamily:
    """Only one inline check amends another. Otherwise the new check takes the old one's place."""
    inline = all(isinstance(it, schema.ModelFamily) and it.name for it in (old, change))
    return _changed(old, change) if inline else change


def _inherited_specification(
    file: schema.ClaimsFile,
    mirror: schema.MirrorEntry | None,
    check: schema.ModelFamily,
    change: schema.AnyFamily | None,
) -> list[str]:
    if isinstance(change, schema.ModelFamily) and (change.specification or change.models):
        return []
    if check.specification:
        return [check.specification]
    restated = file.mirror and file.mirror.specification
    return [mirror.specification] if mirror and mirror.specification and not restated else []


def _renamable(entry: schema.Table | None) -> list[str]:
    return [it for key in ("module", "specification") if (it := getattr(entry, key, None))]


def _renamed(entry: T, names: Mapping[str, str]) -> T:
    old = {key: getattr(entry, key, "") for key in ("module", "specification")}
    return entry.model_copy(update={key: names[it] for key, it in old.items() if it in names})


def _taken_over(file: schema.ClaimsFile, name: str, path: str, files: Files) -> str:
    if path not in files:
        raise InputError(f"{path} does not exist")
    if file.bounds or (name.startswith("mirror-") and file.mirror and file.mirror.bounds):
        raise InputError(
            f"{name} would run {path}, which this file's `bounds` do not reach; "
            "copy that into this protocol's folder in models/ and edit it, or drop the check"
        )
    return files[path]


def _require_own(
    files: Files,
    protocol: str,
    file: schema.ClaimsFile,
    specifications: Mapping[str, list[str]],
    renamed: Container[str],
) -> None:
    @cache
    def own_code(module: Path) -> str:
        modules, folders = Modules(files, [module]), (f"specs/{protocol}/", f"models/{protocol}/")
        own = (it for it in modules.extended_by(module) if it.startswith(folders))
        return "\n".join(map(modules.code, own))

    checks = entries.checks_by_name(file)
    for check, names in specifications.items():
        family = checks[check]
        if isinstance(family, schema.TlcFamily):
            stem = family.module or file.module
        else:
            stem = file.mirror.module if file.mirror else None
        module = existing(files, Path("models", protocol, f"{stem}.tla"))
        for name in names:
            if name not in renamed and not re.search(rf"\b{name}\s*==", own_code(module)):
                raise InputError(
                    f"{check} would check {name}, which {stem} does not have from {protocol}'s "
                    f"own modules, so a pass would be one of {file.extends}; "
                    f"say in `rename` what takes the place of {name}"
                )

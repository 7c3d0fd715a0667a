"""Finds the protocols of lockproof's own suite, and of a user's."""

import re
from dataclasses import replace
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Files, Suite, checks_of
from lockproof.source.tla_modules import with_users
from lockproof.suite import schema
from lockproof.suite.claims import bugs_in, protocols_in
from lockproof.system.paths import read_suite

# Every C check has these folders on its include path, but only its own harness's.
_HEADER = re.compile(
    r"(c_ref/include|c_ref/port(/\w+)??|harness(/engines/\w+|/(?P<harness>[\w-]+))??)"
    r"/(?P<name>(lockproof/)?[^/]+\.h)"
)


def load_suite(root: Path, own: Path | None = None) -> Suite:
    """`own` is a user's folder, laid out like the root. Its protocols may build on the root's."""
    roots = [root, own] if own else [root]
    files: Files = with_users(read_suite(root), read_suite(own)) if own else read_suite(root)
    folders = {path.parent.name: path.parent for path in root.glob("specs/*/claims.toml")}
    if own:
        folders |= _own_folders(root, own)
    folders = dict(sorted(folders.items()))
    files, claims = protocols_in(files, folders)
    paths = [path for it in roots for path in sorted(it.glob("specs/*/bugs.toml"))]
    return Suite(folders, files, claims, tuple(b for path in paths for b in bugs_in(path, claims)))


def with_claimed(suite: Suite) -> Suite:
    """Tells each TLC check which of its properties the claims are about."""
    claimed: dict[str, set[str]] = {}
    for claim in suite.claims:
        for check in claim.checks:
            claimed.setdefault(check.id, set()).add(claim.property)
    checks = {
        it.id: replace(it, claimed=frozenset(claimed[it.id])) if it.tool == "tlc" else it
        for it in checks_of(suite.claims)
    }
    claims = (replace(it, checks=tuple(checks[c.id] for c in it.checks)) for it in suite.claims)
    return replace(suite, claims=tuple(claims))


def _own_folders(root: Path, own: Path) -> dict[str, Path]:
    folders = {path.parent.name: path.parent for path in own.glob("specs/*/claims.toml")}
    if not folders:
        raise InputError(f"--suite {own} has no specs/PROTOCOL/claims.toml")
    if odd := [name for name in folders if not re.fullmatch(schema.NAME, name)]:
        raise InputError(f"--suite {own}: name {odd[0]!r} with a to z, digits and hyphens")

    def names(folder: Path) -> set[str]:
        protocols = (f"specs/{it.parent.name}" for it in folder.glob("specs/*/claims.toml"))
        return {*read_suite(folder), *protocols}

    if taken := names(own) & names(root):
        raise InputError(f"--suite {own} has {min(taken)}, as lockproof does; rename it")
    _refuse_hidden_headers(read_suite(root), read_suite(own))
    return folders


def _refuse_hidden_headers(ours: Files, theirs: Files) -> None:
    """The compiler takes the first of two headers with one name, whoever's it is."""
    headers = [found for path in ours if (found := _HEADER.fullmatch(path))]
    for mine in filter(None, map(_HEADER.fullmatch, theirs)):
        for it in headers:
            if it["name"] == mine["name"] and not (it["harness"] and mine["harness"]):
                raise InputError(f"an #include could mean {mine[0]} or {it[0]}; rename yours")

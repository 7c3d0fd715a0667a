"""Loads the targets: the pieces of PostgreSQL that `review` checks, each a folder of data."""

import functools
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lockproof.core.model import Check, Claim, Suite, checks_of, matches, require_matches
from lockproof.suite import schema
from lockproof.suite.claims import bugs_in, claims_in
from lockproof.suite.loading import load_suite
from lockproof.suite.target_schema import TargetFile, TreeFile
from lockproof.system.paths import suite_root

TARGETS = "harness/targets"


@dataclass(frozen=True)
class Target:
    name: str  # of its folder, and the first part of its claims' ids
    facts: TargetFile = field(compare=False)

    @property
    def folder(self) -> str:
        return f"{TARGETS}/{self.name}"

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.facts.file).name

    def owns(self, whole_id: str) -> bool:
        return whole_id.startswith(f"{self.name}/")

    def runs(self, check: Check) -> bool:
        """One of its own, or a comparison with its spec."""
        return check.id.partition("/")[0] in (self.name, self.facts.follows)

    def claims(self, suite: Suite) -> list[Claim]:
        return [claim for claim in suite.claims if self.owns(claim.id)]

    def runs_first(self, check: Check) -> bool:
        return matches(check.id, (f"{self.name}/{glob}" for glob in self.facts.first))


@functools.cache
def tree_facts() -> TreeFile:
    return schema.read_toml(suite_root() / "harness/postgres/tree.toml", TreeFile)


def load_review(root: Path, specs: Suite | None = None) -> Suite:
    """The claims that `review` makes of a tree, and the seeded bugs that are edits to one."""
    files = (specs or load_suite(root)).files  # with the configs of the comparisons
    paths = root.glob(f"{TARGETS}/*/target.toml")
    folders = dict(sorted((path.parent.name, path.parent) for path in paths))
    claims = tuple(claim for folder in folders.values() for claim in claims_in(files, folder))
    listings = (folder / "bugs.toml" for folder in folders.values())
    bugs = tuple(bug for path in listings if path.exists() for bug in bugs_in(path, claims))
    return Suite(folders, files, claims, bugs)


def targets_of(suite: Suite) -> list[Target]:
    found = [
        Target(name, schema.read_toml(folder / "target.toml", TargetFile))
        for name, folder in suite.folders.items()
    ]
    for it in found:
        names = [check.id.partition("/")[2] for check in checks_of(it.claims(suite))]
        require_matches(it.facts.first, names, f"check of {it.name}")
    return found

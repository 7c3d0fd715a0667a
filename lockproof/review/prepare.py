"""Makes the subjects of a review: each target's file in a tree, compiled and ready to check."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Files, Suite, checks_of
from lockproof.patching.request import Request, Trees
from lockproof.review import headers, inspection
from lockproof.review.side import Side
from lockproof.review.subject import Subject, own_code
from lockproof.run.pool import Pool
from lockproof.suite.targets import Target, targets_of


@dataclass
class Prepared:
    after: dict[Target, Subject] = field(default_factory=dict)
    before: dict[Target, Subject] = field(default_factory=dict)
    unaffected: list[Target] = field(default_factory=list)
    cannot_run: dict[Target, str] = field(default_factory=dict)  # with the patch, and why


def _subject(suite: Suite, target: Target, files: Files, request: Request, pool: Pool) -> Subject:
    subject = inspection.inspect(target, files, suite.files, pool)
    return replace(subject, racy_fields=request.racy_fields)


def as_patched(suite: Suite, request: Request, targets: Sequence[Target], pool: Pool) -> Side:
    """For a command that does not compare the tree with the one before."""
    tree = request.trees(pool.scratch, pool.options.echo).after
    files = headers.with_generated(tree, pool)
    return Side(tree, {it: _subject(suite, it, files, request, pool) for it in targets}, (), pool)


def _require_fields(names: Sequence[str], files: Files) -> None:
    code = "".join(own_code(files).values())
    for name in names:
        if not name.isidentifier() or not re.search(rf"(?:->|\.)\s*{name}\b", code):
            raise InputError(f"--racy {name}: the code uses no field of that name")


def both_sides(suite: Suite, request: Request, trees: Trees, pool: Pool) -> Prepared:
    """Leaves out each target whose checks would be given just what they had before the patch."""
    after = headers.with_generated(trees.after, pool)
    before = headers.with_generated(trees.before, pool) if trees.before else {}
    _require_fields(request.racy_fields, after)
    found = Prepared()
    for target in targets_of(suite):
        if before and not inspection.could_differ(target, before, after, suite.files):
            found.unaffected.append(target)
            continue
        first, old = checks_of(target.claims(suite))[0], None
        try:
            old = _subject(suite, target, before, request, pool) if before else None
        except (InputError, ToolError) as error:
            pool.watcher.say(f"Before the patch, {error}")
        try:
            new = _subject(suite, target, after, request, pool)
            if old and (old.compiled, old.harness) == (new.compiled, new.harness):
                found.unaffected.append(target)
                continue
            inspection.require_link(new, first, pool)
        except ToolError as error:
            # If the old code cannot be run either, it is the review that has failed.
            if old is None:
                raise
            inspection.require_link(old, first, pool)
            pool.watcher.say(str(error))
            found.cannot_run[target] = str(error)
            continue
        found.after[target] = new
        found.before |= {target: old} if old else {}
    return found

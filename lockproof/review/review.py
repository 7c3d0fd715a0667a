"""Checks a tree before and after a patch, and notes what that leaves unchecked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Check, Claim, Files, Program, Suite, Tier, Verdict, checks_of
from lockproof.core.results import ClaimResult, Outcome, judge
from lockproof.patching.request import Request, Trees
from lockproof.review import changes, headers, inspection
from lockproof.review.conditionals import LeftOut
from lockproof.review.subject import COMPONENTS, Component, Subject
from lockproof.run.pool import Pool, Task, longest_first
from lockproof.source import c_source

QUICK_SECONDS = 120  # for each check of the quick tier
CUT_SHORT = Outcome(Verdict.NOT_RUN, detail="an earlier check had already found a fault")
_PORT_LAYER = re.compile(r".*/(?:atomics\b.*|s_lock\.[ch]|spin\.c|\w+_sema\.c|tas/.*)")


@dataclass(frozen=True)
class Comparison:
    """Whether a file follows its spec."""

    component: Component
    after: Outcome
    before: Outcome | None


@dataclass(frozen=True)
class Review:
    version: str
    trees: Trees
    after: Sequence[ClaimResult] = ()
    before: Mapping[str, ClaimResult] = field(default_factory=dict)
    unaffected: Sequence[Component] = ()
    unchecked_files: Sequence[str] = ()
    changed: Sequence[changes.Line] = ()
    reach: changes.Reach | None = None  # None if it was not measured
    comparisons: Sequence[Comparison] = ()
    cut_short: bool = False

    @property
    def violated(self) -> bool:
        return any(it.outcome.violations for result in self.after for it in result.checks)

    @property
    def hidden_files(self) -> list[str]:
        return [name for name in self.unchecked_files if _PORT_LAYER.fullmatch(name)]

    @property
    def assembly(self) -> list[changes.Line]:
        words = {"asm", "__asm", "__asm__"}
        return [
            it for it in self.changed if not it.removed and words & c_source.identifiers(it.text)
        ]

    @property
    def checks_nothing(self) -> bool:
        """A patch counts as checked if some of its code ran, or it has none that could have."""
        if self.trees.before is None or (self.reach and self.reach.ran):
            return False
        if not self.after or self.hidden_files or (self.reach and self.reach.unrun):
            return True
        own = any("/storage/" in line.file for line in self.changed)
        return not own and bool(self.changed or self.unchecked_files)


def claims_of(suite: Suite, component: Component) -> list[Claim]:
    return [claim for claim in suite.claims if claim.id.startswith(f"{component.protocol}/")]


def _prepare(
    suite: Suite, component: Component, files: Files, racy_fields: tuple[str, ...], pool: Pool
) -> Subject:
    subject = inspection.inspect(component, files, suite.files, pool)
    return replace(subject, racy_fields=racy_fields)


def subjects(
    suite: Suite, request: Request, components: Sequence[Component], pool: Pool
) -> list[Subject]:
    """The patched tree's files, for a command that does not compare it with the tree before."""
    files = headers.with_generated(request.trees(pool.scratch, pool.options.echo).after, pool)
    return [_prepare(suite, it, files, request.racy_fields, pool) for it in components]


def _judge(claim: Claim, checks: Sequence[Check], outcomes: Mapping[str, Outcome]) -> ClaimResult:
    """A violation counts against its claim even if its scenario was written for another."""
    protocol = claim.id.partition("/")[0]
    others = [
        check
        for check in checks
        if check.id.startswith(f"{protocol}/") and check not in claim.checks
        if check.id in outcomes and outcomes[check.id].violation_of(claim.property)
    ]
    return judge(replace(claim, checks=(*claim.checks, *others)), outcomes)


def _require_fields(names: Sequence[str], files: Files) -> None:
    code = "".join(text for name, text in files.items() if "/storage/" in name)
    for name in names:
        if not name.isidentifier() or not re.search(rf"(?:->|\.)\s*{name}\b", code):
            raise InputError(f"--racy {name}: the code uses no field of that name")


class Reviewer:
    def __init__(self, suite: Suite, specs: Suite, request: Request, pool: Pool) -> None:
        self._suite, self._specs, self._request, self._pool = suite, specs, request, pool
        self._trees = request.trees(pool.scratch, pool.options.echo)
        self._after: dict[Component, Subject] = {}
        self._before: dict[Component, Subject] = {}
        self._outcomes: dict[str, Outcome] = {}

    def run(self, keep_going: bool) -> Review:
        trees = self._trees
        self._prepare()
        compiled = {n: text for it in self._after.values() for n, text in it.compiled.items()}
        patched = {name: compiled[name] for name in trees.touched if name in compiled}
        changed = list(self._changed(patched))
        claims = [claim for it in self._after for claim in claims_of(self._suite, it)]
        checks = list(filter(self._pool.options.selects, checks_of(claims)))
        cut_short = self._check(checks, keep_going)
        earlier = {n.removesuffix(" before"): it for n, it in self._outcomes.items() if " " in n}
        return Review(
            trees.after.version(),
            trees,
            after=[_judge(claim, checks, self._outcomes) for claim in claims],
            before={claim.id: _judge(claim, checks, earlier) for claim in claims if trees.before},
            unaffected=[it for it in COMPONENTS if it not in self._after],
            unchecked_files=[name for name in trees.touched if name not in compiled],
            changed=changed,
            reach=None if cut_short else self._reach(changed, patched),
            comparisons=[] if cut_short else list(self._comparisons()),
            cut_short=cut_short,
        )

    def _prepare(self) -> None:
        """Leaves out each file whose checks would be given just what they had before the patch."""
        trees, racy, pool = self._trees, self._request.racy_fields, self._pool
        after = headers.with_generated(trees.after, pool)
        before = headers.with_generated(trees.before, pool) if trees.before else {}
        _require_fields(racy, after)
        for component in COMPONENTS:
            if before and not inspection.could_differ(component, before, after):
                continue
            new = _prepare(self._suite, component, after, racy, pool)
            try:
                if before:
                    self._before[component] = _prepare(self._suite, component, before, racy, pool)
            except (InputError, ToolError) as error:
                pool.watcher.say(f"Before the patch, {error}")
            old = self._before.get(component)
            if not old or (old.compiled, old.harness) != (new.compiled, new.harness):
                first = checks_of(claims_of(self._suite, component))[0]
                inspection.require_link(new, first, pool)
                self._after[component] = new

    def _changed(self, patched: Files) -> Iterator[changes.Line]:
        if before := self._trees.before:
            was, now = self._left_out(self._before, patched), self._left_out(self._after, patched)
            for name, text in patched.items():
                old = before.read(name) or ""
                yield from changes.changed_lines(name, old, text, was.get(name, ()), now[name])

    def _left_out(self, subjects: Mapping[Component, Subject], files: Files) -> LeftOut:
        """A header's line is left out only if neither file has it."""
        found: dict[str, frozenset[int]] = {}
        for subject in subjects.values():
            for name, lines in inspection.left_out(subject, files, self._pool).items():
                found[name] = found.get(name, lines) & lines
        return found

    def task(self, check: Check) -> Task:
        return self._tasks([check], before=False)[0]

    def _tasks(self, checks: Sequence[Check], before: bool) -> list[Task]:
        subjects = self._before if before else self._after
        return [
            replace(
                subject.task(check),
                name=f"{check.id} before" if before else check.id,
                seconds=QUICK_SECONDS if check.tier is Tier.QUICK else None,
            )
            for check in checks
            for component, subject in subjects.items()
            if check.id.partition("/")[0] in (component.protocol, component.follows)
        ]

    def _check(self, checks: Sequence[Check], keep_going: bool) -> bool:
        """Returns whether it left checks out, because the first few had found a new fault."""
        first = [check for check in checks if check.seconds == 1]
        rest = [check for check in checks if check.seconds > 1]
        found = self._outcomes
        found |= self._pool.run(self._tasks(first, before=False))
        found |= self._pool.run(self._tasks(first, before=True))

        def broken(suffix: str) -> set[str]:
            outcomes = (found.get(check.id + suffix) for check in first)
            return {violation.property for it in outcomes if it for violation in it.violations}

        # Code that loops or crashes would only take each later check to its limit.
        new = broken("") - broken(" before")
        if rest and ("NoCrash" in broken("") or (new and self._trees.before and not keep_going)):
            found |= dict.fromkeys((check.id for check in rest), CUT_SHORT)
            return True
        tasks = [*self._tasks(rest, before=False), *self._tasks(rest, before=True)]
        found |= self._pool.run(longest_first(tasks))
        return False

    def _reach(self, lines: Sequence[changes.Line], patched: Files) -> changes.Reach:
        """Runs the stepper's checks again, on marked code, until every changed line has run."""
        files = {**{it.file: s.compiled[it.file] for it, s in self._after.items()}, **patched}
        sites = changes.sites_in(files)
        marked = changes.marked(files, sites)
        reached: set[int] = set()

        def then(task: Task, outcome: Outcome) -> Iterator[Task]:
            reached.update(outcome.reached)
            return iter(())

        def enough(task: Task) -> bool:
            found = changes.reach(lines, files, sites, reached)
            wanted = [*found.unrun, *([] if found.ran or reached else found.declarations)]
            return not any(f"tree/{it.file}" in task.files for it in wanted if not it.left_out)

        tasks = [
            replace(
                subject.changed({n: t for n, t in marked.items() if n in subject.compiled}).task(c),
                name=f"{c.id}, for the lines that it runs",
                seconds=QUICK_SECONDS,
            )
            for component, subject in self._after.items()
            for c in checks_of(claims_of(self._suite, component))
            if c.tool == "stepper" and c.seconds == 1 and isinstance(c.target, Program)
        ]
        self._pool.run(tasks if lines else [], then, enough)
        return changes.reach(lines, files, sites, reached)

    def _comparisons(self) -> Iterator[Comparison]:
        """One check for each file. The tree before is compared only to explain a difference."""
        for component in self._after:
            own = f"{component.follows}/mirror-"
            check = next(c for c in checks_of(self._specs.claims) if c.id.startswith(own))
            if self._pool.options.selects(check):
                [after] = self._pool.run(self._tasks([check], before=False)).values()
                earlier = [] if after.others is Verdict.HOLDS else self._tasks([check], before=True)
                yield Comparison(
                    component, after, next(iter(self._pool.run(earlier).values()), None)
                )

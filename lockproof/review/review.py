"""Checks a tree before and after a patch, and notes what that leaves unchecked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto

from lockproof.adapters import stepper
from lockproof.core.model import RACE_FREE, Check, Claim, Suite, Verdict, checks_of, matches
from lockproof.core.results import ClaimResult, Outcome, judge
from lockproof.patching.request import Request
from lockproof.review import blame, changes, gaps, inspection, lines_run, prepare
from lockproof.review.blame import Fault
from lockproof.review.changes import Line
from lockproof.review.findings import Comparison, Review
from lockproof.review.gaps import Gap, Lack, Shortfall
from lockproof.review.lines_run import Evidence
from lockproof.review.side import Side
from lockproof.run.pool import Pool, Task
from lockproof.suite import records
from lockproof.suite.targets import tree_facts

CUT_SHORT = Outcome(Verdict.NOT_RUN, detail="an earlier check had already found a fault")
OTHER_TOOL = Outcome(Verdict.NOT_RUN, detail="left out by --tool")


class When(Enum):
    BEFORE = auto()
    AFTER = auto()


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


def _undecided(outcome: Outcome) -> bool:
    return outcome.others in (Verdict.UNKNOWN, Verdict.ERROR) and not outcome.violations


class Reviewer:
    def __init__(self, suite: Suite, specs: Suite, request: Request, pool: Pool) -> None:
        self._suite, self._specs, self._pool = suite, specs, pool
        self._trees = trees = request.trees(pool.scratch, pool.options.echo)
        self._prepared = ready = prepare.both_sides(suite, request, trees, pool)
        self._sides = {
            When.BEFORE: Side(trees.before or trees.after, ready.before, trees.touched, pool),
            When.AFTER: Side(trees.after, ready.after, trees.touched, pool),
        }
        self._claims = [claim for target in ready.after for claim in target.claims(suite)]
        self._checks = [c for c in checks_of(self._claims) if pool.options.tier.includes(c.tier)]
        self._outcomes: dict[When, dict[str, Outcome]] = {when: {} for when in When}

    def run(self, keep_going: bool, strict: bool) -> Review:
        trees, found, compiled = self._trees, self._outcomes, self._sides[When.AFTER].compiled
        changed, cut_short = list(self._changed()), self._check(keep_going)
        faults = self._faults()
        # Which lines ran matters only to a patch that might pass.
        measured = not cut_short and not any(it.is_new for it in faults)
        short = self._shortfalls(changed) if measured else []
        unchecked = [name for name in trees.touched if name not in compiled]
        left = [*self._file_gaps(unchecked), *gaps.of_lines(short)]
        # A patch with no code needs no tool, and no check.
        left += self._check_gaps() if changed or not trees.before else []
        return Review(
            trees.after.version(),
            trees,
            after=[_judge(claim, self._checks, found[When.AFTER]) for claim in self._claims],
            before={
                claim.id: _judge(claim, self._checks, found[When.BEFORE])
                for claim in (self._claims if trees.before else ())
            },
            faults=faults,
            gaps=left,
            failures=self._failures(strict),
            caveats=list(self._caveats()) if self._checks else [],
            checked=list(self._prepared.after),
            unaffected=self._prepared.unaffected,
            unchecked_files=unchecked,
            hidden_files=[it for it in unchecked if matches(it, tree_facts().replaced)],
            changed=changed,
            unrun=sorted({it.line for it in short}, key=changed.index) if measured else None,
            comparisons=[] if cut_short else list(self._comparisons()),
        )

    def task(self, check: Check) -> Task:
        return self._sides[When.AFTER].task(check, {})

    def _tasks(self, checks: Sequence[Check], when: When) -> dict[tuple[When, str], Task]:
        note = ", before the patch" if when is When.BEFORE else ""
        side = self._sides[when]
        own = (check for check in checks if any(it.runs(check) for it in side.subjects))
        return {(when, it.id): replace(side.task(it, {}), name=it.id + note) for it in own}

    def _run(self, checks: Sequence[Check]) -> None:
        ordered = sorted(checks, key=lambda check: -check.seconds)
        tasks = self._tasks(ordered, When.AFTER) | self._tasks(ordered, When.BEFORE)
        for (when, name), outcome in self._pool.run_keyed(tasks).items():
            self._outcomes[when][name] = self._confirmed(tasks[when, name].check, when, outcome)

    def _confirmed(self, check: Check, when: When, outcome: Outcome) -> Outcome:
        """GenMC takes the rest of the server's variables for zero, which can look like a fault."""
        if check.tool != "genmc" or not outcome.violations:
            return outcome
        why = inspection.unlinked(self._sides[when].subject_of(check), check, self._pool)
        return Outcome(Verdict.ERROR, detail=why) if why else outcome

    def _leave_out(self, checks: Sequence[Check], why: Outcome) -> None:
        for outcomes in self._outcomes.values():
            outcomes |= dict.fromkeys((check.id for check in checks), why)

    def _check(self, keep_going: bool) -> bool:
        """Returns whether it left checks out, because the first few had found a fault."""
        chosen = list(filter(self._pool.options.selects, self._checks))
        self._leave_out([check for check in self._checks if check not in chosen], OTHER_TOOL)
        first = [c for c in chosen if any(it.runs_first(c) for it in self._prepared.after)]
        rest = [check for check in chosen if check not in first]
        self._run(first)
        if self._trees.before:
            stop = any(it.is_new for it in self._faults())
        else:  # code that loops or crashes would only take each later check to its limit
            stop = any(it.violation.property == "NoCrash" for it in self._faults())
        if stop and rest and not keep_going:
            self._leave_out(rest, CUT_SHORT)
            return True
        self._run(rest)
        return False

    def _faults(self) -> list[Fault]:
        new, old = (self._sides[when].compiled for when in (When.AFTER, When.BEFORE))
        before = self._outcomes[When.BEFORE] if self._trees.before else None
        return list(blame.faults(self._outcomes[When.AFTER], new, before, old))

    def _changed(self) -> Iterator[Line]:
        was, now = self._sides[When.BEFORE], self._sides[When.AFTER]
        for name in (it for it in self._trees.touched if it in now.compiled):
            old, is_out = was.tree.read(name) or "", now.absences[name]
            was_out = was.absences.get(name, {})
            yield from changes.changed_lines(name, old, now.compiled[name], was_out, is_out)

    def _shortfalls(self, changed: Sequence[Line]) -> list[Shortfall]:
        """A line counts only in a check that passes the patched code."""
        after, before = self._outcomes[When.AFTER], self._outcomes[When.BEFORE]
        passed = [check for check in self._checks if blame.passed(after[check.id])]
        faulty = any(v.property != RACE_FREE for it in before.values() for v in it.violations)
        new = Evidence(self._sides[When.AFTER], passed)
        old = Evidence(self._sides[When.BEFORE], passed, faulty)
        return lines_run.shortfalls(
            changed, new, old, records.hints(self._suite.folders), self._pool
        )

    def _file_gaps(self, unchecked: Sequence[str]) -> Iterator[Gap]:
        old, new, stuck = (
            self._sides[When.BEFORE].tree,
            self._trees.after,
            self._prepared.cannot_run,
        )
        if stuck:
            lines = [line for why in stuck.values() for line in why.splitlines()]
            yield Gap(Lack.CANNOT_RUN, [it.file_name for it in stuck], lines[:1])
        code = [it for it in unchecked if changes.changes_code(it, old.read(it), new.read(it))]
        code = [name for name in code if name not in (it.facts.file for it in stuck)]
        hidden = [name for name in code if matches(name, tree_facts().replaced)]
        if others := [name for name in code if name not in hidden]:
            yield Gap(Lack.FILE, others)
        if hidden:
            yield Gap(Lack.HIDDEN, hidden)

    def _check_gaps(self) -> Iterator[Gap]:
        """GenMC is a second opinion, so a review is whole without it."""
        checks = (check for check in self._checks if check.tool != "genmc")
        found = [(check, self._outcomes[When.AFTER][check.id]) for check in checks]
        if missing := {check.tool for check, it in found if it.tool_missing}:
            yield Gap(Lack.NO_TOOL, sorted(missing))
        if skipped := [check for check, it in found if it == OTHER_TOOL]:
            yield Gap(Lack.NOT_SELECTED, sorted({check.tool for check in skipped}))
        if undecided := [check.id for check, it in found if _undecided(it)]:
            yield Gap(Lack.NO_VERDICT, undecided)
        if CUT_SHORT in self._outcomes[When.AFTER].values():
            yield Gap(Lack.CUT_SHORT)

    def _caveats(self) -> Iterator[str]:
        found = self._outcomes[When.AFTER]
        details = " ".join(it.detail for it in found.values())
        if bounds := [it for it in stepper.SPIN_BOUNDS.values() if it in details]:
            yield f"The verdict is bounded: {'; '.join(bounds)}."
        genmc = [found[check.id] for check in self._checks if check.tool == "genmc"]
        if count := sum(it.others is not Verdict.HOLDS for it in genmc):
            some = "GenMC did not run"
            if any(it.others is not Verdict.NOT_RUN for it in genmc):
                some = f"{count} of GenMC's checks gave no verdict"
            yield f"{some}, so the stepper stands alone, and it leaves out load buffering."

    def _failures(self, strict: bool) -> list[str]:
        """A check that only the patched code defeats is a gap. These are the review's own."""
        before = self._outcomes[When.BEFORE]
        return [
            name
            for name, it in sorted(self._outcomes[When.AFTER].items())
            if (strict and it.tool_missing) or (_undecided(it) and _undecided(before.get(name, it)))
        ]

    def _comparisons(self) -> Iterator[Comparison]:
        """One check for each file. The tree before is compared only to explain a difference."""
        for target in self._prepared.after:
            own = f"{target.facts.follows}/mirror-"
            check = next((c for c in checks_of(self._specs.claims) if c.id.startswith(own)), None)
            if check and self._pool.options.selects(check):
                [after] = self._pool.run_keyed(self._tasks([check], When.AFTER)).values()
                earlier = {} if after.others is Verdict.HOLDS else self._tasks([check], When.BEFORE)
                before = next(iter(self._pool.run_keyed(earlier).values()), None)
                yield Comparison(target, after, before)

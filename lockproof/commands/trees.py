"""The commands that take a PostgreSQL tree, or a schedule that may be for one."""

from dataclasses import replace
from pathlib import Path

import click

from lockproof.commands.outputs import output_option
from lockproof.commands.reports import Reports, reporting
from lockproof.commands.run import (
    PATH,
    Run,
    checking,
    running,
    show,
    timeout_option,
    verbose_option,
)
from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Verdict, checks_of, select_claims
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, claims_exit_status
from lockproof.patching.request import Request
from lockproof.render import json_report, review, text
from lockproof.review import outcome, prepare
from lockproof.review.review import Reviewer
from lockproof.run import schedules
from lockproof.run.pool import Task
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review, targets_of
from lockproof.system.paths import suite_root

tree_option = click.option(
    "--postgres", "tree", type=PATH, required=True, metavar="TREE", help="The source."
)
patches_argument = click.argument("patches", nargs=-1, type=PATH, metavar="[PATCH]...")
racy_option = click.option(
    "--racy", multiple=True, metavar="FIELD", help="A field that is raced on purpose."
)


@click.command("review")
@tree_option
@patches_argument
@click.option("--base", metavar="REV", help="The patch is what the tree's branch adds to this.")
@racy_option
@click.option("--keep-going", is_flag=True, help="Run the longer checks even after a fault.")
@click.option("--gate", is_flag=True, help="For hooks: exit with 1 only if the patch is to blame.")
@output_option("--markdown", purpose="Write a summary for a reply to the list.")
@checking
@reporting
def review_command(
    run: Run,
    reports: Reports,
    tree: Path,
    patches: tuple[Path, ...],
    base: str | None,
    racy: tuple[str, ...],
    keep_going: bool,
    gate: bool,
    markdown: str | None,
) -> int:
    """Check a tree's own LWLocks and invalidation queue, before and after these patches.

    A patch is a diff, a mail, an mbox, a folder of those, or - for standard input. The patched code
    is compiled and run. The tree is only read.
    """
    root, request = suite_root(), Request(tree, patches, base, racy)
    specs = load_suite(root)
    reviewer = Reviewer(load_review(root, specs), specs, request, run.pool)
    found = reviewer.run(keep_going, run.strict)
    conclusion = outcome.decide(found, gate)
    quiet = gate and conclusion.status == EXIT_OK
    lines = [review.last_line(found, conclusion)] if quiet else review.report(found, conclusion)
    run.output(lines, lambda: json_report.review(found, conclusion))
    if markdown:
        Path(markdown).write_text(review.markdown(found, conclusion), encoding="utf-8")
    reports.write_review(found, conclusion, reviewer.task)
    return conclusion.status


@click.command("mirror")
@tree_option
@patches_argument
@checking
def mirror_command(run: Run, tree: Path, patches: tuple[Path, ...]) -> int:
    """Compare a PostgreSQL tree's own LWLocks and invalidation queue with their specs."""
    suite = load_suite(suite_root())
    targets = targets_of(load_review(suite_root(), suite))
    side = prepare.as_patched(suite, Request(tree, patches), targets, run.pool)
    claims = select_claims(suite, tuple(f"{it.facts.follows}/c-mirrors-spec" for it in targets))
    results = run.decide(claims, lambda check: side.task(check, {}))
    run.output(text.report(results), lambda: json_report.claims(results))
    return claims_exit_status(results, run.strict)


@click.command("replay")
@click.argument("schedule_file", type=PATH, metavar="SCHEDULE")
@click.option("--postgres", "tree", type=PATH, metavar="TREE", help="For a schedule from review.")
@patches_argument
@racy_option
@timeout_option
@verbose_option
def replay_command(
    schedule_file: Path,
    tree: Path | None,
    patches: tuple[Path, ...],
    racy: tuple[str, ...],
    timeout: float | None,
    verbose: bool,
) -> int:
    """Run a schedule that the stepper saved."""
    name, schedule = schedules.load(schedule_file)
    suite = load_review(suite_root())
    targets = [it for it in targets_of(suite) if it.owns(name)]
    if bool(targets) != bool(tree) or (patches and not tree):
        raise InputError("--postgres and patches go with a schedule from review, and no other")
    suite = suite if tree else load_suite(suite_root())
    check = next((c for c in checks_of(suite.claims) if c.id == name), None)
    if check is None or check.tool != "stepper":
        raise InputError(f"{schedule_file} is for {name}, which is no check of the stepper")
    with running(verbose, timeout=timeout, use_cache=False) as pool:
        task = Task(check.id, check, suite.files)
        if tree:
            request = Request(tree, patches, None, racy)
            task = prepare.as_patched(suite, request, targets, pool).task(check, {})
        found = pool.run([replace(task, schedule=schedule)])[check.id]
    for violation in found.violations:
        show(["", *text.counterexample(check, violation, ())])
    if found.violations:
        return EXIT_DIFFERS
    if found.others is not Verdict.HOLDS:
        raise ToolError(found.detail)
    show(["No violation on this schedule."])
    return EXIT_OK

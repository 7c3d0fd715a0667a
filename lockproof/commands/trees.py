"""The commands that take a PostgreSQL tree, or a schedule that may be for one."""

from dataclasses import replace
from pathlib import Path

import click

from lockproof.commands.reports import Reports, reporting
from lockproof.commands.run import (
    PATH,
    Run,
    checking,
    output_option,
    running,
    show,
    timeout_option,
    verbose_option,
)
from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Verdict, checks_of, select_claims
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED, claims_exit_status
from lockproof.patching.request import Request
from lockproof.render import json_report, review, text
from lockproof.review.review import Reviewer, subjects
from lockproof.review.subject import COMPONENTS
from lockproof.run import schedules
from lockproof.run.pool import Task
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review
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
    markdown: str | None,
) -> int:
    """Check a tree's own lwlock.c and sinvaladt.c, before and after these patches.

    A patch is a diff, a mail, an mbox, a folder of those, or - for standard input. The patched code
    is compiled and run. The tree is only read.
    """
    root, request = suite_root(), Request(tree, patches, base, racy)
    reviewer = Reviewer(load_review(root), load_suite(root), request, run.pool)
    found = reviewer.run(keep_going)
    status = claims_exit_status(found.after, run.strict)
    if found.violated or found.checks_nothing:
        status = EXIT_DIFFERS if found.violated else EXIT_UNDECIDED
    undecided = status == EXIT_UNDECIDED
    conclusion = review.conclusion(found, undecided)
    run.output(review.report(found, undecided), lambda: json_report.review(found, conclusion))
    if markdown:
        Path(markdown).write_text(review.markdown(found, undecided), encoding="utf-8")
    reports.write(found.after, reviewer.task, status, found)
    return status


@click.command("mirror")
@tree_option
@patches_argument
@checking
def mirror_command(run: Run, tree: Path, patches: tuple[Path, ...]) -> int:
    """Compare a PostgreSQL tree's own lwlock.c and sinvaladt.c with their specs."""
    suite = load_suite(suite_root())
    results = []
    for subject in subjects(suite, Request(tree, patches), COMPONENTS, run.pool):
        claims = select_claims(suite, (f"{subject.component.follows}/c-mirrors-spec",))
        results += run.decide(claims, subject.task)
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
    saved = schedules.load(schedule_file)
    components = [it for it in COMPONENTS if saved.check.startswith(f"{it.protocol}/")]
    if bool(components) != bool(tree) or (patches and not tree):
        raise InputError("--postgres and patches go with a schedule from review, and no other")
    suite = (load_review if tree else load_suite)(suite_root())
    check = next((c for c in checks_of(suite.claims) if c.id == saved.check), None)
    if check is None or check.tool != "stepper":
        raise InputError(f"{schedule_file} is for {saved.check}, which is no check of the stepper")
    with running(verbose, timeout=timeout, use_cache=False) as pool:
        task = Task(check.id, check, suite.files)
        if tree:
            [subject] = subjects(suite, Request(tree, patches, None, racy), components, pool)
            task = subject.task(check)
        outcome = pool.run([replace(task, schedule=tuple(saved.steps))])[check.id]
    for violation in outcome.violations:
        show(["", *text.counterexample(check, violation, ())])
    if outcome.violations:
        return EXIT_DIFFERS
    if outcome.others is not Verdict.HOLDS:
        raise ToolError(outcome.detail)
    show(["No violation on this schedule."])
    return EXIT_OK

"""The command line. docs/commands.md is its manual."""

import functools
import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from lockproof import mutate, review, schedules
from lockproof.adapters.job import Subject
from lockproof.claims import REVIEW_PROTOCOL, load_review, load_suite
from lockproof.errors import InputError, LimitError, ToolError, ToolMissingError
from lockproof.model import Claim, Tier, Verdict, checks_of, select_claims
from lockproof.paths import scratch_folder, suite_root
from lockproof.pool import Options, Task, run_tasks
from lockproof.postgres.sinval import SinvalSubject
from lockproof.render import doctor, explain, json_report, mutants, text
from lockproof.render.progress import TerminalProgress
from lockproof.results import (
    EXIT_DIFFERS,
    EXIT_INPUT,
    EXIT_OK,
    EXIT_UNDECIDED,
    ClaimResult,
    Outcome,
    claims_exit_status,
    judge,
)
from lockproof.tools.toolchain import CHECK_TOOLS, Toolchain

EXIT_INTERRUPTED = 130
PATH = click.Path(path_type=Path)


@dataclass(frozen=True)
class Run:
    """One command's options, scratch folder and progress display."""

    options: Options
    scratch: Path
    progress: TerminalProgress
    strict: bool = False
    json_file: str | None = None

    def decide(
        self, claims: Sequence[Claim], root: Path, subject: Subject | None = None
    ) -> list[ClaimResult]:
        checks = filter(self.options.selects, checks_of(claims))
        tasks = [Task(check.id, check, root, subject) for check in checks]
        outcomes = run_tasks(tasks, self.options, self.scratch, self.progress)
        return [judge(claim, outcomes) for claim in claims]

    def output(self, lines: Iterable[str], document: dict[str, object]) -> None:
        encoded = json.dumps(document, indent=1) + "\n"
        if self.json_file == "-":
            click.echo(encoded, nl=False)
            return
        show(lines)
        if self.json_file:
            Path(self.json_file).write_text(encoded)


@contextmanager
def running(
    verbose: bool, strict: bool = False, json_file: str | None = None, **options: Any
) -> Iterator[Run]:
    if json_file not in (None, "-") and not Path(json_file).parent.is_dir():
        raise InputError(f"cannot write {json_file}: its folder does not exist")
    with scratch_folder(keep=verbose) as scratch, TerminalProgress() as progress:
        echo = progress.say if verbose else None
        yield Run(Options(echo=echo, **options), scratch, progress, strict, json_file)


def show(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))


verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="Print each tool's command, and keep its folder."
)
timeout_option = click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="S", help="Limit per check."
)


def checking(command: Callable[..., int]) -> Callable[..., int]:
    """Gives a command check's options, as a Run."""

    @click.option(
        "--tool", "tools", type=click.Choice(CHECK_TOOLS), multiple=True, help="Only this tool."
    )
    @click.option("--tier", type=click.Choice([tier.value for tier in Tier]), default="quick")
    @click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.")
    @timeout_option
    @click.option("--strict", is_flag=True, help="Exit with 3 if a tool is missing.")
    @click.option(
        "--json",
        "json_file",
        type=click.Path(dir_okay=False, writable=True, allow_dash=True),
        help="Write the results here too; - for only JSON on standard output.",
    )
    @verbose_option
    @functools.wraps(command)
    def with_run(tier: str, **arguments: Any) -> int:
        names = ("tools", "jobs", "timeout", "strict", "json_file", "verbose")
        with running(tier=Tier(tier), **{name: arguments.pop(name) for name in names}) as run:
            return command(run, **arguments)

    return with_run


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lockproof")
def lockproof() -> None:
    """Gives each claim about PostgreSQL's lock protocols a verdict."""


@lockproof.command("list")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
def list_command(patterns: tuple[str, ...]) -> int:
    """List the claims whose ids match, and their checks."""
    show(text.listing(select_claims(load_suite(suite_root()), patterns)))
    return EXIT_OK


@lockproof.command("check")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@checking
def check_command(run: Run, patterns: tuple[str, ...]) -> int:
    """Decide the claims whose ids match."""
    suite = load_suite(suite_root())
    results = run.decide(select_claims(suite, patterns), suite.root)
    run.output(text.report(results), json_report.claims(results))
    return claims_exit_status(results, run.strict)


@lockproof.command("explain")
@click.argument("claim_id", metavar="CLAIM")
@click.option("--in-c", is_flag=True, help="Also run TLC's counterexample on the C library.")
@timeout_option
@verbose_option
def explain_command(claim_id: str, in_c: bool, timeout: float | None, verbose: bool) -> int:
    """Show a claim's statement, formula, bounds and counterexample."""
    suite = load_suite(suite_root())
    claim, *others = select_claims(suite, (claim_id,))
    if others:
        raise InputError(f"{claim_id!r} matches {len(others) + 1} claims; name one")
    retrace = explain.retrace_of(suite, claim) if in_c else None
    show(explain.describe(suite, claim))
    if claim.expected is Verdict.HOLDS:
        return EXIT_OK
    outcomes: dict[str, Outcome] = {}
    with running(verbose, timeout=timeout) as run:
        for check in (check for check in claim.checks if check.id in claim.refuted_by):
            task = Task(check.id, check, suite.root)
            outcomes |= run_tasks([task], run.options, run.scratch, run.progress)
            if not outcomes[check.id].tool_missing:
                break
        if retrace:
            task = Task(retrace.id, retrace, suite.root)
            outcomes |= run_tasks([task], run.options, run.scratch, run.progress)
    result = judge(claim, outcomes)
    refuted = result.verdict is Verdict.REFUTED
    show(text.refutations([result]) if refuted else ["", *text.report([result])])
    if retrace:
        show(explain.retraced(retrace, outcomes[retrace.id]))
        if not outcomes[retrace.id].run:
            return EXIT_DIFFERS if outcomes[retrace.id].violations else EXIT_UNDECIDED
    return EXIT_OK if refuted else claims_exit_status([result], strict=True) or EXIT_DIFFERS


def _tree_arguments(tree: Path, patches: Sequence[Path]) -> list[str]:
    return ["--postgres", *(str(path.absolute()) for path in (tree, *patches))]


@lockproof.command("review")
@click.option("--postgres", "tree", type=PATH, required=True, metavar="TREE", help="The source.")
@click.argument("patches", nargs=-1, type=PATH, metavar="[PATCH]...")
@checking
def review_command(run: Run, tree: Path, patches: tuple[Path, ...]) -> int:
    """Check a PostgreSQL tree's own lwlock.c, with these patches applied to a private copy."""
    suite = load_review(suite_root())
    subject = review.prepare(suite, tree, patches, run.options, run.scratch, run.progress)
    unchecked = review.unchecked(subject)
    if patches and len(unchecked) == len(subject.tree.touched):
        raise ToolError(f"review checks none of the files that are patched: {', '.join(unchecked)}")
    results = run.decide(suite.claims, suite.root, subject)
    lines = text.report(results, _tree_arguments(tree, patches))
    if unchecked:
        lines.append(f"Patched, and not checked: {', '.join(unchecked)}")
    run.output(lines, json_report.claims(results) | {"unchecked_files": unchecked})
    violated = any(check.outcome.violations for result in results for check in result.checks)
    return EXIT_DIFFERS if violated else claims_exit_status(results, run.strict)


@lockproof.command("mirror")
@click.option("--postgres", "tree", type=PATH, required=True, metavar="TREE", help="The source.")
@click.argument("patches", nargs=-1, type=PATH, metavar="[PATCH]...")
@checking
def mirror_command(run: Run, tree: Path, patches: tuple[Path, ...]) -> int:
    """Compare a PostgreSQL tree's own lwlock.c and sinvaladt.c with their specs."""
    suite = load_suite(suite_root())
    arguments = (tree, patches, run.options, run.scratch, run.progress)
    lwlock = review.prepare(load_review(suite.root), *arguments)
    results = []
    for protocol, subject in (("lwlock", lwlock), ("sinval", SinvalSubject(lwlock.tree))):
        claims = select_claims(suite, (f"{protocol}/c-mirrors-spec",))
        results += run.decide(claims, suite.root, subject)
    run.output(text.report(results), json_report.claims(results))
    return claims_exit_status(results, run.strict)


@lockproof.command("replay")
@click.argument("schedule_file", type=PATH, metavar="SCHEDULE")
@click.option("--postgres", "tree", type=PATH, metavar="TREE", help="For a schedule from review.")
@click.argument("patches", nargs=-1, type=PATH, metavar="[PATCH]...")
@timeout_option
@verbose_option
def replay_command(
    schedule_file: Path,
    tree: Path | None,
    patches: tuple[Path, ...],
    timeout: float | None,
    verbose: bool,
) -> int:
    """Run a schedule that the stepper saved."""
    saved = schedules.load(schedule_file)
    from_review = saved.check.startswith(f"{REVIEW_PROTOCOL}/")
    if from_review != bool(tree) or (patches and not tree):
        raise InputError("--postgres and patches go with a schedule from review, and no other")
    suite = (load_review if from_review else load_suite)(suite_root())
    check = next((c for c in checks_of(suite.claims) if c.id == saved.check), None)
    if check is None or check.tool != "stepper":
        raise InputError(f"{schedule_file} is for {saved.check}, which is no check of the stepper")
    with running(verbose, timeout=timeout) as run:
        arguments = (run.options, run.scratch, run.progress)
        subject = review.prepare(suite, tree, patches, *arguments) if tree else None
        task = Task(check.id, check, suite.root, subject, schedule=tuple(saved.steps))
        outcome = run_tasks([task], *arguments)[check.id]
    for violation in outcome.violations:
        show(["", *text.counterexample(check, violation, ())])
    if outcome.violations:
        return EXIT_DIFFERS
    if outcome.others is not Verdict.HOLDS:
        raise ToolError(outcome.detail)
    show(["No violation on this schedule."])
    return EXIT_OK


@lockproof.command("mutate")
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option("--once", is_flag=True, help="Try each seeded bug under its cheapest check alone.")
@checking
def mutate_command(run: Run, patterns: tuple[str, ...], once: bool) -> int:
    """Plant each seeded bug in a scratch copy, and see that its checks catch it."""
    suite = load_suite(suite_root())
    bugs = mutate.select(suite, patterns)
    if once:
        bugs = [mutate.under_cheapest(bug, run.options) for bug in bugs]
    results = mutate.run(suite.root, bugs, run.options, run.scratch, run.progress)
    run.output(mutants.report(results), json_report.mutants(results))
    return mutate.exit_status(results, run.strict)


@lockproof.command("doctor")
@click.option("--fetch", is_flag=True, help="Fetch now what would be fetched on first use.")
def doctor_command(fetch: bool) -> int:
    """Say which tools were found, and how to get the rest."""
    toolchain = Toolchain(fetch, say=functools.partial(click.echo, err=True))
    show(doctor.report(toolchain))
    return EXIT_OK


def main() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(lockproof.main(prog_name="lockproof", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(EXIT_INPUT)
    except (click.Abort, KeyboardInterrupt):
        click.echo("lockproof: interrupted", err=True)
        sys.exit(EXIT_INTERRUPTED)
    except (InputError, ToolError, ToolMissingError, LimitError, OSError) as error:
        click.echo(f"lockproof: {error}", err=True)
        sys.exit(EXIT_INPUT if isinstance(error, InputError) else EXIT_UNDECIDED)

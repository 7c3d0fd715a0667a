"""The commands about the suite's own claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from lockproof.commands.reports import Reports, reporting
from lockproof.commands.run import (
    PATH,
    Run,
    checking,
    json_option,
    output,
    running,
    show,
    timeout_option,
    verbose_option,
)
from lockproof.core.errors import InputError
from lockproof.core.model import Check, Suite, Verdict, checks_of, select_claims
from lockproof.core.results import (
    EXIT_DIFFERS,
    EXIT_OK,
    EXIT_UNDECIDED,
    Outcome,
    claims_exit_status,
    judge,
)
from lockproof.render import explain, json_report, text
from lockproof.run import shards
from lockproof.run.pool import Task, longest_first
from lockproof.suite import records, settings
from lockproof.suite.loading import load_suite, with_claimed
from lockproof.suite.single_module import load_module
from lockproof.system.paths import suite_root

patterns_argument = click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
suite_option = click.option(
    "--suite", "own", type=PATH, metavar="DIR", help="Add the claims in DIR/specs/*/claims.toml."
)
set_option = click.option(
    "--set", "bounds", multiple=True, metavar="NAME=VALUE", help="Try another bound."
)


def _loaded(own: Path | None) -> Suite:
    return with_claimed(load_suite(suite_root(), own))


def _chosen(
    own: Path | None,
    patterns: tuple[str, ...],
    bounds: Sequence[str] = (),
    config: Path | None = None,
) -> Suite:
    """A pattern that ends in .tla is a module, whose config has the claims."""
    modules = [Path(it) for it in patterns if it.endswith(".tla")]
    patterns = tuple(it for it in patterns if not it.endswith(".tla"))
    if len(modules) + bool(own) > 1:
        raise InputError("give one .tla file or one --suite")
    if config and not modules:
        raise InputError("--config is for a module: lockproof check Spec.tla --config FILE")
    suite = with_claimed(load_module(suite_root(), modules[0], config)) if modules else _loaded(own)
    claims = select_claims(suite, patterns)
    if bounds:
        return settings.apply(suite, claims, settings.parse(bounds))
    return replace(suite, claims=claims)


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise InputError(f"--shard {text}: give K/N, with K from 1 to N")
    return int(parts[1]), int(parts[2])


@click.command("list")
@patterns_argument
@suite_option
def list_command(patterns: tuple[str, ...], own: Path | None) -> int:
    """List the claims whose ids match, and their checks."""
    show(text.listing(_chosen(own, patterns).claims))
    return EXIT_OK


@click.command("check")
@click.argument("patterns", nargs=-1, metavar="[SPEC.tla] [PATTERN]...")
@click.option("--config", type=PATH, metavar="FILE", help="SPEC.tla's config, if not SPEC.cfg.")
@suite_option
@set_option
@click.option("--shard", metavar="K/N", help="Run one part of N, for `lockproof merge`.")
@click.option("--record", is_flag=True, help="Note what each check found, in recorded.json.")
@checking
@reporting
def check_command(
    run: Run,
    reports: Reports,
    patterns: tuple[str, ...],
    config: Path | None,
    own: Path | None,
    bounds: tuple[str, ...],
    shard: str | None,
    record: bool,
) -> int:
    """Decide the claims whose ids match, or those in the config of SPEC.tla."""
    if record and bounds:
        raise InputError("--record is for the models as they are written, so not with --set")
    suite = _chosen(own, patterns, bounds, config)
    if not suite.folders and (record or shard):
        raise InputError("--record and --shard are for a suite, so not with a .tla file")
    checks = list(filter(run.pool.options.selects, checks_of(suite.claims)))
    number, of = _shard(shard or "1/1")

    def task(check: Check) -> Task:
        return Task(check.id, check, suite.files)

    outcomes = run.pool.run(longest_first(map(task, shards.share(checks, number, of))))
    elsewhere = dict.fromkeys((check.id for check in checks), shards.IN_ANOTHER)
    results = [judge(claim, elsewhere | outcomes) for claim in suite.claims]
    counts = {} if bounds or not suite.folders else records.state_counts(results)
    changes = records.changed_counts(suite.folders, counts)

    def document() -> dict[str, object]:
        found = json_report.claims(results) | {"changed_state_counts": changes}
        if shard:
            names, ids = [it.id for it in checks], [claim.id for claim in suite.claims]
            digest = shards.digest(suite.files, suite.claims, names)
            part = shards.Shard(
                number=number, of=of, run=digest, claims=ids, checks=names, outcomes=outcomes
            )
            found["shard"] = part.model_dump(mode="json")
        return found

    lines = [*text.report(results), *text.changed_counts(changes)]
    partial = [f"This is shard {shard}. Only `lockproof merge` has the verdicts."] * bool(shard)
    run.output(lines + partial, document)
    if record:
        records.update(suite.folders, "states", counts)
        records.update(suite.folders, "runs", records.runs(results))
    # A shard may have nothing to do.
    status = claims_exit_status(results, run.strict) if outcomes or not checks else EXIT_OK
    reports.write(results, task, status)
    return status


@click.command("merge")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="JSON...")
@suite_option
@set_option
@click.option("--strict", is_flag=True, help="Exit with 3 if a tool was missing.")
@json_option
@reporting
def merge_command(
    reports: Reports,
    files: tuple[Path, ...],
    own: Path | None,
    bounds: tuple[str, ...],
    strict: bool,
    json_file: str | None,
) -> int:
    """Give the verdicts of a run from the JSON of all its shards."""
    parts = shards.read(files)
    suite = _chosen(own, tuple(parts[0].claims), bounds)
    if shards.digest(suite.files, suite.claims, parts[0].checks) != parts[0].run:
        raise InputError(f"{files[0]} is from another suite, or had another --suite or --set")
    outcomes = shards.outcomes(parts)
    results = [judge(claim, outcomes) for claim in suite.claims]
    output(json_file, text.report(results), lambda: json_report.claims(results))
    status = claims_exit_status(results, strict)
    reports.write(results, lambda check: Task(check.id, check, suite.files), status)
    return status


@click.command("explain")
@click.argument("claim_id", metavar="CLAIM")
@suite_option
@click.option("--in-c", is_flag=True, help="Also run TLC's counterexample on the C library.")
@timeout_option
@verbose_option
def explain_command(
    claim_id: str, own: Path | None, in_c: bool, timeout: float | None, verbose: bool
) -> int:
    """Show a claim's statement, formula, bounds and counterexample."""
    suite = _loaded(own)
    claim, *others = select_claims(suite, (claim_id,))
    if others:
        raise InputError(f"{claim_id!r} matches {len(others) + 1} claims; name one")
    retrace = explain.retrace_of(suite, claim) if in_c else None
    show(explain.describe(suite, claim))
    if claim.expected is Verdict.HOLDS:
        return EXIT_OK
    outcomes: dict[str, Outcome] = {}
    with running(verbose, timeout=timeout) as pool:
        for check in (check for check in claim.checks if check.id in claim.refuted_by):
            outcomes |= pool.run([Task(check.id, check, suite.files)])
            if not outcomes[check.id].tool_missing:
                break
        if retrace:
            outcomes |= pool.run([Task(retrace.id, retrace, suite.files)])
    result = judge(claim, outcomes)
    refuted = result.verdict is Verdict.REFUTED
    show(text.refutations([result]) if refuted else ["", *text.report([result])])
    if retrace:
        show(explain.retraced(retrace, outcomes[retrace.id]))
        if not outcomes[retrace.id].run:
            return EXIT_DIFFERS if outcomes[retrace.id].violations else EXIT_UNDECIDED
    return EXIT_OK if refuted else claims_exit_status([result], strict=True) or EXIT_DIFFERS

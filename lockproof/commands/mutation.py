"""The commands that test the checks themselves."""

from itertools import chain
from pathlib import Path

import click

from lockproof.commands.claims import patterns_argument, suite_option
from lockproof.commands.run import PATH, Run, checking
from lockproof.core.errors import InputError
from lockproof.core.model import (
    Suite,
    checks_of,
    matches,
    require_matches,
    select_claims,
)
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED
from lockproof.mutation import coverage, generated, hunt, seeded
from lockproof.mutation.results import Mutant, exit_status
from lockproof.patching.request import Request
from lockproof.render import json_report, mutants
from lockproof.review import coverage as tree_coverage
from lockproof.review import prepare
from lockproof.review.side import Side
from lockproof.suite import records
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review, targets_of
from lockproof.system.paths import suite_root


def _tree_side(suite: Suite, tree: Path, patterns: tuple[str, ...], run: Run) -> Side:
    """With only the targets that the patterns could be about."""
    heads = [pattern.partition("/")[0] for pattern in patterns]
    targets = [it for it in targets_of(suite) if matches(it.name, heads)] or targets_of(suite)
    return prepare.as_patched(suite, Request(tree), targets, run.pool)


@click.command("mutate")
@patterns_argument
@suite_option
@click.option("--postgres", "tree", type=PATH, metavar="TREE", help="Mutate this tree's files.")
@click.option("--once", is_flag=True, help="Only the seeded bugs, each under its cheapest check.")
@click.option("--survivors", is_flag=True, help="Also try the mutants that are called harmless.")
@click.option("--record", is_flag=True, help="Note which check killed each generated mutant.")
@checking
def mutate_command(
    run: Run,
    patterns: tuple[str, ...],
    own: Path | None,
    tree: Path | None,
    once: bool,
    survivors: bool,
    record: bool,
) -> int:
    """Plant each seeded bug and generated mutant in a scratch copy, and see that it is caught."""
    if tree:
        suite = load_review(suite_root())
        side = _tree_side(suite, tree, patterns, run)
        files, protocols = side.compiled, [target.name for target in side.subjects]
        plant: seeded.Planter = side.task
    else:
        suite = load_suite(suite_root(), own)
        files, protocols, plant = suite.files, list(suite.folders), seeded.planter(suite.files)
    made = [] if once else generated.in_code(suite, protocols, files, plant)
    names = {bug.id: seeded.names_of(suite, bug) for bug in suite.bugs}
    require_matches(patterns, [*chain(*names.values()), *(it.id for it in made)], "mutant")
    globs = patterns or ("*",)
    bugs = [bug for bug in suite.bugs if any(matches(name, globs) for name in names[bug.id])]
    bugs = [seeded.under_cheapest(bug, run.pool.options) if once else bug for bug in bugs]
    made = [it for it in made if matches(it.id, globs)]
    spared = [it for it in made if it.harmless and not survivors]

    results = seeded.run(files, bugs, plant, run.pool)
    hunted = hunt.run([it for it in made if it not in spared], suite, run.pool)
    if record:
        hunt.record(hunted, suite)
    results += hunted + [Mutant(it.id, None, (), harmless=it.harmless) for it in spared]
    places = {it.id: it.description() for it in made}
    run.output(mutants.report(results, places), lambda: json_report.mutants(results))
    return exit_status(results, run.strict)


def _of_tree(
    run: Run, patterns: tuple[str, ...], tree: Path, record: bool
) -> tree_coverage.Coverage:
    suite = load_review(suite_root())
    checks = list(filter(run.pool.options.selects, checks_of(select_claims(suite, patterns))))
    found = tree_coverage.measure(_tree_side(suite, tree, patterns, run), checks, run.pool)
    if record:
        records.update(suite.folders, "covered_by", found.hints)
    return found


@click.command("coverage")
@patterns_argument
@click.option("--postgres", "tree", type=PATH, metavar="TREE", help="Of review's checks on this.")
@click.option("--record", is_flag=True, help="With --postgres, note which checks reach what.")
@checking
def coverage_command(run: Run, patterns: tuple[str, ...], tree: Path | None, record: bool) -> int:
    """List the steps of the specs and the branches of the C that no check reaches."""
    if tree:
        found = _of_tree(run, patterns, tree, record)
        sites, unreached, undecided = found.sites, found.unreached, found.undecided
        listed = found.listed
    elif record:
        raise InputError("--record goes with --postgres")
    else:
        suite = load_suite(suite_root())
        own = coverage.measure(suite.files, select_claims(suite, patterns), run.pool)
        sites, undecided, listed = len(own.sites), own.undecided, []
        unreached = [f"{site.file}:{site.line}: {site.what}" for site in own.unreached]
    total = f"Of {sites} steps and branches, {len(unreached)} were not reached."
    total += f" {len(listed)} more are listed, with their reasons." * bool(listed)
    document = {"format": json_report.FORMAT, "sites": sites, "unreached": unreached}
    run.output([*listed, *undecided, *unreached, total], lambda: document | {"listed": listed})
    if undecided or not sites:
        return EXIT_UNDECIDED
    return EXIT_DIFFERS if unreached else EXIT_OK

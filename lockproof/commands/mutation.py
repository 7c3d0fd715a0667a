"""The commands that test the checks themselves."""

from itertools import chain
from pathlib import Path

import click

from lockproof.commands.claims import patterns_argument, suite_option
from lockproof.commands.run import PATH, Run, checking
from lockproof.core.model import matches, require_matches, select_claims
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, EXIT_UNDECIDED
from lockproof.mutation import coverage, generated, hunt, seeded
from lockproof.mutation.results import Mutant, exit_status
from lockproof.patching.request import Request
from lockproof.render import json_report, mutants
from lockproof.review.review import subjects
from lockproof.review.subject import COMPONENTS
from lockproof.suite import records
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review
from lockproof.system.paths import suite_root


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
        made = generated.in_tree(suite, subjects(suite, Request(tree), COMPONENTS, run.pool))
    else:
        suite = load_suite(suite_root(), own)
        made = [] if once else generated.in_suite(suite)
    names = {bug.id: seeded.names_of(suite, bug) for bug in suite.bugs}
    require_matches(patterns, [*chain(*names.values()), *(it.id for it in made)], "mutant")
    globs = patterns or ("*",)
    bugs = [bug for bug in suite.bugs if any(matches(name, globs) for name in names[bug.id])]
    bugs = [seeded.under_cheapest(bug, run.pool.options) if once else bug for bug in bugs]
    made = [it for it in made if matches(it.id, globs)]
    spared = [it for it in made if it.harmless and not survivors]

    results = seeded.run(suite.files, bugs, run.pool)
    hunted = hunt.run([it for it in made if it not in spared], suite, run.pool)
    if record:
        records.update(suite.folders, "killers", hunt.killers(hunted))
    results += hunted + [Mutant(it.id, None, (), harmless=it.harmless) for it in spared]
    places = {it.id: it.description() for it in made}
    run.output(mutants.report(results, places), lambda: json_report.mutants(results))
    return exit_status(results, run.strict)


@click.command("coverage")
@patterns_argument
@checking
def coverage_command(run: Run, patterns: tuple[str, ...]) -> int:
    """List the steps of the specs and the branches of the C that no check reaches."""
    suite = load_suite(suite_root())
    found = coverage.measure(suite.files, select_claims(suite, patterns), run.pool)
    unreached = [f"{site.file}:{site.line}: {site.what}" for site in found.unreached]
    total = f"Of {len(found.sites)} steps and branches, {len(unreached)} were not reached."
    document = {"format": json_report.FORMAT, "sites": len(found.sites), "unreached": unreached}
    run.output([*found.undecided, *unreached, total], lambda: document)
    if found.undecided or not found.sites:
        return EXIT_UNDECIDED
    return EXIT_DIFFERS if unreached else EXIT_OK

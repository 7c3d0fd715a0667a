"""The command that times the locks."""

import os
from dataclasses import asdict
from pathlib import Path

import click

from lockproof.bench import measure
from lockproof.commands.outputs import output_option
from lockproof.commands.run import PATH, json_option, output, running, verbose_option
from lockproof.core.model import Suite, matches, require_matches
from lockproof.core.results import EXIT_OK, EXIT_UNDECIDED
from lockproof.patching.tree import open_tree
from lockproof.render import bench as report
from lockproof.render.json_report import FORMAT
from lockproof.review import facts, headers
from lockproof.review.subject import without_assertions
from lockproof.run.pool import Pool
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review, targets_of
from lockproof.system.paths import suite_root

# One of each design, and none that is known to hang.
USUAL = ("lwlock", "*-repaired", "fair-limit", "fair-handoff", measure.PTHREAD)


def _real_lock(suite: Suite, tree: Path, pool: Pool) -> measure.Lock:
    targets = targets_of(load_review(suite_root()))
    target = next(it for it in targets if it.facts.follows == measure.HARNESS)
    files = without_assertions(headers.with_generated(open_tree(tree), pool))
    known = {facts.NAME: facts.header(files, target.facts.file, suite.files)}
    return measure.real_lock(suite, files, target, known)


@click.command("bench")
@click.argument("patterns", nargs=-1, metavar="[LOCK]...")
@click.option("--postgres", "tree", type=PATH, metavar="TREE", help="Time its LWLocks too.")
@click.option(
    "--backends",
    type=click.IntRange(1, 4096),
    multiple=True,
    metavar="N",
    help="By default the powers of two, the number of cores, and twice that.",
)
@click.option("--seconds", type=click.FloatRange(0.001, 600), default=0.1, help="For each run.")
@output_option("--plot", purpose="Write an SVG plot here.")
@json_option
@verbose_option
def bench_command(
    patterns: tuple[str, ...],
    tree: Path | None,
    backends: tuple[int, ...],
    seconds: float,
    plot: str | None,
    json_file: str | None,
    verbose: bool,
) -> int:
    """Compare the speed of c_ref's locks, pthread_rwlock and a tree's LWLocks on this machine."""
    suite, cores = load_suite(suite_root()), len(os.sched_getaffinity(0))
    locks = measure.own_locks(suite)
    require_matches(patterns, [lock.name for lock in locks], "lock")
    locks = [lock for lock in locks if matches(lock.name, patterns or USUAL)]
    counts = set(backends) or {cores, 2 * cores, *(2**n for n in range(cores.bit_length()))}
    with running(verbose) as pool:
        locks += [_real_lock(suite, tree, pool)] if tree else []
        points = list(measure.points(locks, sorted(counts), seconds, pool))
    document = {"format": FORMAT, "cores": cores, "points": list(map(asdict, points))}
    output(json_file, report.table(points, cores), lambda: document)
    if plot:
        Path(plot).write_text(report.plot(points, cores), encoding="utf-8")
    return EXIT_UNDECIDED if any(point.failure for point in points) else EXIT_OK

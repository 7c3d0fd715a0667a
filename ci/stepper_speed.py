"""Times the stepper on a tree's lwlock.c, beside GenMC on the same scenarios.

    python ci/stepper_speed.py TREE [GLOB...]

One check runs at a time, with no cached result. Its time includes compiling the scenario.
"""

import resource
import sys
from pathlib import Path

from lockproof.commands.run import running
from lockproof.core.model import checks_of, matches
from lockproof.patching.request import Request
from lockproof.review import prepare
from lockproof.suite.targets import load_review, targets_of
from lockproof.system.paths import suite_root

THREE_AND_FOUR = ("*/stepper-x-[xs]-[xs]", "*/stepper-*-p4", "*/genmc-rc11-x-[xs]-[xs]")
SECONDS = 1800


def main(tree: Path, globs: list[str]) -> None:
    suite = load_review(suite_root())
    checks = [it for it in checks_of(suite.claims) if matches(it.id, globs or THREE_AND_FOUR)]
    with running(False, timeout=SECONDS, use_cache=False, jobs=1) as pool:
        side = prepare.as_patched(suite, Request(tree), targets_of(suite), pool)
        for check in sorted(checks, key=lambda it: (it.tool != "stepper", it.seconds)):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            found = pool.run([side.task(check, {})])[check.id]
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            work = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            explored = ", ".join(f"{count:,} {what}" for what, count in found.explored.items())
            print(
                f"{check.id}: {found.strength or found.others}, {explored}, {found.seconds:.1f} s, "
                f"{work:.1f} s of a core, {after.ru_maxrss >> 10} MB at most so far",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

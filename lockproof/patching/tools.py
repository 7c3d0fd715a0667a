"""Runs `git apply` and `patch`, so that no setting of the user's changes what they do."""

import os
import re
from pathlib import Path

from lockproof.system.process import Completed, Shell

# Inside a repository git skips paths in silence, so it is kept from finding one.
_GIT = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


# White space is ignored, as an archive turns tabs into spaces. Neither tool may guess at context.
def git_apply(shell: Shell, diff: Path, *options: str) -> Completed:
    command = ("git", "apply", "--verbose", "--ignore-whitespace", "--whitespace=nowarn")
    return shell.run([*command, *options, diff], env=_GIT)


def patch(shell: Shell, diff: Path, *options: str) -> Completed:
    command = ("patch", "--force", "--fuzz=0", "--ignore-whitespace", "--no-backup-if-mismatch")
    return shell.run([*command, "--get=0", *options, "-i", diff])


def moved_hunks(done: Completed) -> set[tuple[int, int]]:
    """Those that were found away from their lines: the file's number from 0, the hunk's from 1."""
    files = re.split(
        r"(?m)^(?:Checking patch|patching file|checking file) ", done.output + done.errors
    )
    return {
        (number, int(hunk))
        for number, said in enumerate(files[1:])
        for hunk in re.findall(r"(?m)^Hunk #(\d+) succeeded .*\(offset ", said)
    }


def causes(done: Completed) -> str:
    lines = (done.output + done.errors).splitlines()
    telling = r"^error: (?!while searching)|FAILED|\*\*\*\* |can't find|garbage"
    found = [line.removeprefix("error: ") for line in lines if re.search(telling, line)]
    return "; ".join(found[:6]).partition(" (allow with")[0] or done.tail(3)

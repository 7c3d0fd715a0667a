"""Applies a patch whole or not at all, as it comes from git or from an archive's page."""

import os
from pathlib import Path

from lockproof.errors import InputError
from lockproof.process import Shell

_LINE_STARTS = (b" ", b"+", b"-", b"\\", b"@@ ", b"diff ")


def unwrap(patch: bytes) -> bytes:
    """Rejoins the lines of a diff that an archive wrapped, leaving a space at each break.

    The rest of a line is known by not starting as a diff's line must. So a sound patch is left
    as it is, and a break that this misses leaves a hunk of the wrong length, which git refuses.
    """
    lines: list[bytes] = []
    in_diff = False
    for line in patch.split(b"\n"):
        broken = in_diff and lines[-1].endswith(b" ") and lines[-1] != b" "
        if broken and line and not line.startswith(_LINE_STARTS):
            lines[-1] += line
        else:
            lines.append(line)
            in_diff = line.startswith((b"diff ", b"@@ ")) or (in_diff and line != b"-- ")
    return b"\n".join(lines)


def apply(shell: Shell, patch: Path) -> list[str]:
    """Patches the tree in the shell's folder, and returns the files that were touched."""
    try:
        text = patch.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {patch}: {error.strerror}") from error
    clean = shell.folder.parent / "patch.diff"
    clean.write_bytes(unwrap(b"".join(line + b"\n" for line in text.splitlines())))
    # Inside a repository git skips paths in silence, so it is kept from finding one.
    env = {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    # An archive also turns tabs into spaces.
    options = ["--ignore-whitespace", "--whitespace=nowarn", "--numstat", "-z", "--apply"]
    done = shell.run(["git", "apply", *options, clean], env=env)
    if done.status != 0:
        causes = "; ".join(line.removeprefix("error: ") for line in done.errors.splitlines())
        raise InputError(f"{patch} does not apply: {causes.partition(' (allow with')[0]}")
    return [entry.split("\t")[-1] for entry in done.output.split("\0") if entry]

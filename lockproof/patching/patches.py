"""Applies a diff whole or not at all, to copies of just the files that it names."""

import os
import re

from lockproof.core.errors import InputError
from lockproof.patching import diffs
from lockproof.patching.mail import Diff
from lockproof.patching.tree import Tree
from lockproof.system.paths import read_text, write_files
from lockproof.system.process import Completed, Shell

# Inside a repository git skips paths in silence, so it is kept from finding one.
_ENVIRONMENT = {
    **{"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"},
    "PATCH_GET": "0",
}
# White space is ignored, as an archive turns tabs into spaces. Neither tool may guess at context.
_GIT = ("git", "apply", "--verbose", "--ignore-whitespace", "--whitespace=nowarn")
_PATCH = ("patch", "--force", "--fuzz=0", "--ignore-whitespace", "--no-backup-if-mismatch")


def apply(tree: Tree, diff: Diff, shell: Shell) -> Tree:
    """The shell's folder is empty."""
    try:
        return tree.changed(_changes(tree, diffs.unwrap(diff.text), shell))
    except InputError as error:
        raise InputError(f"{diff.name} does not apply: {error}") from error


def _changes(tree: Tree, text: bytes, shell: Shell) -> dict[str, str | None]:
    diffs.require_whole_hunks(text)
    readable = text.decode(errors="surrogateescape")
    levels, folder, names = diffs.place(readable, tree)
    before = {name: old for name in names if (old := tree.read(name)) is not None}
    copy = shell.folder / "tree"
    (copy / folder).mkdir(parents=True)
    write_files(copy, before)
    (file := shell.folder / "diff").write_bytes(text)
    inside = Shell(copy / folder, shell.seconds, shell.echo)
    context = diffs.is_context(text)
    command = [*(_PATCH if context else _GIT), f"-p{levels}", *["-i"] * context, str(file)]

    def run(*options: str) -> Completed:
        return inside.run([*command, *options], env=_ENVIRONMENT)

    backward = run("--reverse", "--dry-run" if context else "--check")
    forward = run()
    # A patch that is already in may apply again, further on, to code that looks the same.
    if backward.status == 0 and (forward.status != 0 or _offsets(backward) < _offsets(forward)):
        raise InputError("it is already applied")
    if forward.status != 0 or "garbage" in forward.output:
        raise InputError(_causes(forward))

    after: dict[str, str | None] = dict.fromkeys(before)
    for path in copy.rglob("*"):
        name = path.relative_to(copy).as_posix()
        if path.is_symlink():
            raise InputError(f"it makes {name} a symbolic link")
        if path.is_file():
            if name not in before and tree.read(name) is not None:
                raise InputError(f"it creates {name}, which exists")
            after[name] = read_text(path)
    return after


def _offsets(done: Completed) -> int:
    return (done.output + done.errors).count("(offset ")


def _causes(done: Completed) -> str:
    lines = (done.output + done.errors).splitlines()
    telling = r"^error: (?!while searching)|FAILED|\*\*\*\* |can't find|garbage"
    causes = [line.removeprefix("error: ") for line in lines if re.search(telling, line)]
    return "; ".join(causes[:6]).partition(" (allow with")[0] or done.tail(3)

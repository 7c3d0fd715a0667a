"""A git tree as it was where its branch left a base. It uses no command that writes the index."""

import os
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching.tree import Tree
from lockproof.system.paths import read_text
from lockproof.system.process import Shell

_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def at_base(tree: Tree, revision: str, shell: Shell) -> Tree:
    git = ["git", "-c", "core.fsmonitor=false", "-C", str(tree.source.absolute())]

    def ask(*arguments: str, env: dict[str, str] | None = None) -> str:
        done = shell.run([*git, *arguments], env=_ENVIRONMENT | (env or {}))
        if done.status != 0:
            raise InputError(
                f"--base {revision}: {done.tail(2) or 'it shares no commit with HEAD'}"
            )
        return done.output

    base = ask("merge-base", "--end-of-options", revision, "HEAD").strip()
    listed = ask("diff-index", "--relative", "--no-renames", "--name-status", "-z", base, "--")
    words = listed.split("\0")[:-1]
    statuses = dict(zip(words[1::2], words[::2], strict=True))
    untracked = ask("ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
    changes: dict[str, str | None] = dict.fromkeys([*statuses, *untracked])

    # A private index, so that one command can write out all the old files.
    old, private = shell.folder / "old", {"GIT_INDEX_FILE": str(shell.folder / "index")}
    names = [name for name, status in statuses.items() if status != "A"]
    prefix = ask("rev-parse", "--show-prefix").removesuffix("\n")
    ask("-c", "core.splitIndex=false", "read-tree", base, env=private)
    for start in range(0, len(names), 1000):
        some = names[start : start + 1000]
        ask("checkout-index", f"--prefix={old}{os.sep}", "--", *some, env=private)
    paths = {name: Path(old, prefix, name) for name in names}
    return tree.changed(changes | {n: read_text(it) for n, it in paths.items() if it.is_file()})

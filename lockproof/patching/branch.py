"""A git tree as it was where its branch left a base. It writes only to an index of its own."""

import os
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.patching.tree import Tree
from lockproof.system.paths import read_text
from lockproof.system.process import Shell

_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
_SETTINGS = {
    "core.hooksPath": os.devnull,
    **dict.fromkeys(("core.fsmonitor", "core.ignoreStat", "core.splitIndex"), "false"),
    **dict.fromkeys(("core.sparseCheckout", "index.sparse", "submodule.recurse"), "false"),
}


class _Git:
    """Runs none of the programs that the repository's settings name."""

    def __init__(self, tree: Tree, revision: str, shell: Shell) -> None:
        self._source, self._revision, self._shell = tree.source.absolute(), revision, shell
        self._settings = dict(_SETTINGS)
        keys = self.names("config", "--list", "--name-only")
        self._settings |= {key: "" for key in keys if key.startswith("filter.")}

    def ask(self, *arguments: str, private: bool = False) -> str:
        env = _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(self._settings))}
        for number, (key, value) in enumerate(self._settings.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        if private:
            env["GIT_INDEX_FILE"] = str(self._shell.folder / "index")
        done = self._shell.run(["git", "-C", self._source, *arguments], env=env)
        if done.status != 0:
            cause = done.tail(2) or "it shares no commit with HEAD"
            raise InputError(f"--base {self._revision}: {cause}")
        return done.output

    def names(self, command: str, *arguments: str, private: bool = False) -> set[str]:
        return set(self.ask(command, "-z", *arguments, private=private).split("\0")[:-1])


def at_base(tree: Tree, revision: str, shell: Shell) -> Tree:
    git = _Git(tree, revision, shell)
    base = git.ask("merge-base", "--end-of-options", revision, "HEAD").strip()
    listing = ("--relative", "--no-renames", "--name-only", "--ignore-submodules")

    # A fresh index has no times and no marks such as assume-unchanged, so git reads every file.
    git.ask("read-tree", base, private=True)
    git.ask("update-index", "-q", "--ignore-submodules", "--refresh", private=True)
    changed = git.names("diff-files", *listing, private=True)
    present = git.names("ls-files", "--cached", "--others", "--exclude-standard")
    added = present - git.names("ls-files", private=True)

    # What a sparse checkout leaves out is not deleted.
    sparse = {it[2:] for it in git.names("ls-files", "-t") if it[0] == "S" and not tree.has(it[2:])}
    if unseen := sparse & git.names("diff-index", "--cached", *listing, base, "--"):
        raise InputError(f"--base {revision}: {min(unseen)} is changed, but not checked out")
    names = sorted(changed - sparse)

    old, prefix = shell.folder / "old", git.ask("rev-parse", "--show-prefix").removesuffix("\n")
    for start in range(0, len(names), 1000):
        some = names[start : start + 1000]
        git.ask("checkout-index", f"--prefix={old}{os.sep}", "--", *some, private=True)
    paths = {name: Path(old, prefix, name) for name in names}
    texts = {name: read_text(it) for name, it in paths.items() if it.is_file()}
    return tree.changed(dict.fromkeys([*names, *added]) | texts)

"""Gives a tree the headers that configure and make would, in a private folder and once only."""

import json
import re
import shlex
from itertools import chain

from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Files, matches
from lockproof.patching.tree import Tree
from lockproof.run.pool import Pool
from lockproof.suite.targets import tree_facts
from lockproof.system import cache
from lockproof.system.paths import write_files
from lockproof.system.process import Shell

SECONDS = 900

# Nothing of the user's build settings may change what is checked, or spoil the kept answers.
_UNSET = (
    *("CFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "CXXFLAGS", "CXX", "CPP", "PKG_CONFIG_PATH"),
    *("MAKEFLAGS", "MAKELEVEL", "PROFILE", "COPT"),
)


def with_generated(tree: Tree, pool: Pool) -> Files:
    """All that the checked files might include."""
    how, headers = tree_facts().generated, tree.select(tree_facts().include, "*.h")
    inputs = _inputs(tree, headers)
    compiler = pool.worker.tool("stepper")
    key = cache.digest(chain([compiler.identity, *how.configure], *sorted(inputs.items())))
    if (kept := cache.get("headers", key)) is None:
        pool.watcher.say(f"Configuring a private copy of PostgreSQL {tree.version()}")
        shell = Shell(pool.folder("configure"), SECONDS, pool.options.echo)
        kept = json.dumps(_generate(inputs, shlex.join(compiler.command), shell))
        cache.put("headers", key, kept)
    beside = (tree.select(folder, "*.[ch]") for folder in how.sources)
    return dict(chain(headers.items(), *(it.items() for it in beside), json.loads(kept).items()))


def _inputs(tree: Tree, headers: Files) -> dict[str, str]:
    """What generation is given."""
    how = tree_facts().generated
    found = {name: text for name in how.top if (text := tree.read(name)) is not None}
    for folder, patterns in how.inputs.items():
        found |= tree.select(folder, *patterns)
    found |= {
        name: text for name, text in headers.items() if not re.search(how.spared_headers, name)
    }
    found |= dict.fromkeys(how.placeholders, "")
    return {name: text for name, text in found.items() if not matches(name, [how.spared_files])}


def _generate(inputs: Files, compiler: str, shell: Shell) -> dict[str, str]:
    how = tree_facts().generated
    write_files(shell.folder, inputs)
    for script in (shell.folder / "config").iterdir():
        script.chmod(0o700)
    env = {**dict.fromkeys(_UNSET, ""), "CC": compiler}

    # configure's answers outlive a patch to a catalog or to the list of locks.
    key, answers = cache.digest([inputs["configure"], compiler]), shell.folder / "config.cache"
    answers.write_text(cache.get("configure-answers", key) or "")
    try:
        shell.must_run(["sh", "configure", "--quiet", "--config-cache", *how.configure], env=env)
    except ToolError:
        cache.put("configure-answers", key, "")
        raise
    cache.put("configure-answers", key, answers.read_text())

    done = shell.run(["make", "-s", *how.make], env=env)
    if done.status != 0:
        raise InputError(f"the tree's generated headers cannot be made:\n{done.tail()}")
    built = Tree(shell.folder)
    made = built.select(tree_facts().include, "*.h")
    for folder in how.sources:
        made |= built.select(folder, "*.[ch]")
    return {name: text for name, text in made.items() if inputs.get(name) != text}

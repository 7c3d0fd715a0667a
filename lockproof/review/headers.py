"""Gives a tree the headers that configure and make would, in a private folder and once only."""

import json
import re
import shlex
from itertools import chain

from lockproof.core.errors import InputError, ToolError
from lockproof.core.model import Files
from lockproof.patching.tree import Tree
from lockproof.run.pool import Pool
from lockproof.system import cache
from lockproof.system.paths import write_files
from lockproof.system.process import Shell

SECONDS = 900

# Only headers are made, so the optional libraries and the parser generators are not needed.
# configure reads the fourth word of bison's answer as its version.
_CONFIGURE = (
    *("--enable-cassert", "--without-icu", "--without-readline", "--without-zlib"),
    *("BISON=echo no bison needed 99", "FLEX=echo"),
)
_MAKE = ("make", "-s", "-C", "src/backend", "-o", "parser/gram.h", "generated-headers")
# configure and make want these to exist.
_PLACEHOLDERS = (
    *("backend/access/common/heaptuple.c", "backend/port/tas/dummy.s"),
    *("backend/port/posix_sema.c", "backend/port/sysv_sema.c", "backend/port/sysv_shmem.c"),
    "interfaces/ecpg/include/ecpg_config.h.in",
    "backend/utils/adt/jsonpath_gram.y",
)
_NO_PART = re.compile(r"/storage/(?!lwlocklist)|/port/atomics")
# Nothing of the user's build settings may change what is checked, or spoil the kept answers.
_UNSET = (
    *("CFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "CXXFLAGS", "CXX", "CPP", "PKG_CONFIG_PATH"),
    *("MAKEFLAGS", "MAKELEVEL", "PROFILE", "COPT"),
)


def with_generated(tree: Tree, pool: Pool) -> Files:
    """All that the checked files might include."""
    headers = tree.select("src/include", "*.h")
    inputs = _inputs(tree, headers)
    compiler = pool.worker.tool("stepper")
    key = cache.digest(chain([compiler.identity, *_CONFIGURE], *sorted(inputs.items())))
    if (kept := cache.get("headers", key)) is None:
        pool.watcher.say(f"Configuring a private copy of PostgreSQL {tree.version()}")
        shell = Shell(pool.folder("configure"), SECONDS, pool.options.echo)
        kept = json.dumps(_generate(inputs, shlex.join(compiler.command), shell))
        cache.put("headers", key, kept)
    beside = (tree.select(f"src/backend/storage/{it}", "*.[ch]") for it in ("lmgr", "ipc"))
    return dict(chain(headers.items(), *(it.items() for it in beside), json.loads(kept).items()))


def _inputs(tree: Tree, headers: Files) -> dict[str, str]:
    """What generation is given. The storage headers, which most patches edit, play no part."""
    recipes = ("Makefile*", "*.mk", "*.in", "*.pl", "*.pm", "*.txt", "*.dat", "*.sed", "probes.d")
    found = {
        **tree.select("", "configure", "configure.ac", "GNUmakefile.in", deep=False),
        **tree.select("src", "Makefile.global.in", "*.mk", deep=False),
        **tree.select("config", "config.guess", "config.sub", "install-sh", "missing"),
        **tree.select("src/template", "*"),
        **tree.select("src/makefiles", "Makefile.*"),
        **tree.select("src/include", *recipes),
        **tree.select("src/backend", *recipes),
        **{n: t for n, t in headers.items() if not _NO_PART.search(n)},
        **{f"src/{name}": "" for name in _PLACEHOLDERS},
    }
    return {name: text for name, text in found.items() if not name.endswith("objfiles.txt")}


def _generate(inputs: Files, compiler: str, shell: Shell) -> dict[str, str]:
    write_files(shell.folder, inputs)
    (shell.folder / "src/include/storage").mkdir(exist_ok=True)
    for script in (shell.folder / "config").iterdir():
        script.chmod(0o700)
    env = {**dict.fromkeys(_UNSET, ""), "CC": compiler}

    # configure's answers outlive a patch to a catalog or to the list of locks.
    key, answers = cache.digest([inputs["configure"], compiler]), shell.folder / "config.cache"
    answers.write_text(cache.get("configure-answers", key) or "")
    try:
        shell.must_run(["sh", "configure", "--quiet", "--config-cache", *_CONFIGURE], env=env)
    except ToolError:
        cache.put("configure-answers", key, "")
        raise
    cache.put("configure-answers", key, answers.read_text())

    done = shell.run(_MAKE, env=env)
    if done.status != 0:
        raise InputError(f"the tree's generated headers cannot be made:\n{done.tail()}")
    built = Tree(shell.folder)
    made = built.select("src/include", "*.h") | built.select("src/backend/storage", "*.[ch]")
    return {name: text for name, text in made.items() if inputs.get(name) != text}

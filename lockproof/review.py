"""Gets a user's tree, with their patches, ready to be checked."""

from collections.abc import Sequence
from pathlib import Path

from lockproof.adapters import stepper
from lockproof.adapters.job import Job
from lockproof.errors import ToolError
from lockproof.model import Suite, checks_of
from lockproof.pool import Options, Watcher
from lockproof.postgres import subject, tree
from lockproof.postgres.subject import PostgresSubject
from lockproof.process import Shell
from lockproof.tools.toolchain import Toolchain

PREPARATION_SECONDS = 900


def prepare(
    suite: Suite,
    source: Path,
    patches: Sequence[Path],
    options: Options,
    scratch: Path,
    watcher: Watcher,
) -> PostgresSubject:
    def shell(name: str) -> Shell:
        return Shell(scratch / name, PREPARATION_SECONDS, options.echo)

    copy = tree.copy_and_patch(source, patches, shell("tree"))
    watcher.say(f"Configuring a private copy of PostgreSQL {copy.version}")
    compiler = Toolchain(fetch=False, say=watcher.say).find("stepper")
    tree.configure(copy, compiler, shell("tree"))
    for name in ("inspect", "link"):
        (scratch / name).mkdir()
    prepared = subject.inspect(copy, suite.root, compiler, shell("inspect"))

    # GenMC would take a variable from elsewhere in the server for zero. A linker will not.
    check = next(check for check in checks_of(suite.claims) if check.tool == "stepper")
    try:
        stepper.build(Job(check, suite.root, compiler, shell("link"), subject=prepared))
    except ToolError as error:
        raise ToolError(f"lwlock.c needs more of a server than the harness has. {error}") from error
    return prepared


def unchecked(prepared: PostgresSubject) -> list[str]:
    """The files that the patches touched and that no check compiles."""
    return [name for name in prepared.tree.touched if name not in prepared.compiled]

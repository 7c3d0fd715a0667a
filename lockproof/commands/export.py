"""The command that lays a check out for its tool alone."""

import shlex
from pathlib import Path

import click

from lockproof.adapters import c_program, genmc
from lockproof.adapters.job import Job
from lockproof.commands.claims import suite_option
from lockproof.commands.run import PATH, running, show
from lockproof.core.errors import InputError
from lockproof.core.model import Model, checks_of
from lockproof.core.results import EXIT_OK
from lockproof.run.pool import Task
from lockproof.source.tla_modules import Modules
from lockproof.suite.loading import load_suite
from lockproof.system.paths import suite_root, write_files
from lockproof.system.process import Shell


@click.command("export")
@click.argument("check_id", metavar="CHECK")
@click.argument("folder", type=PATH, metavar="DIR")
@suite_option
def export_command(check_id: str, folder: Path, own: Path | None) -> int:
    """Put a TLC or GenMC check's files in a new folder, and print the command that runs it."""
    suite = load_suite(suite_root(), own)
    check = next((it for it in checks_of(suite.claims) if it.id == check_id), None)
    if check is None or check.tool not in ("tlc", "genmc"):
        raise InputError(f"{check_id} is no check of TLC or GenMC; see `lockproof list`")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is not an empty folder")
    order = Task(check.id, check, suite.files).order()
    with running(verbose=False) as pool:
        tool = pool.worker.tool(check.tool)
        if isinstance(check.target, Model):
            # The editors look for the modules, and a config of the same name, side by side.
            stem = check.target.module.stem
            modules = Modules(order.build, [check.target.module]).side_by_side()
            config = order.build[check.target.config.as_posix()]
            write_files(folder, {**modules, f"{stem}.cfg": config})
            command = [*tool.command, "tlc2.TLC", stem]
        else:
            write_files(folder, order.build)
            job = Job(check, tool, Shell(folder, 0), sources=order.sources)
            command = genmc.command(job, c_program.stage(job, as_one=True))
    show([f"cd {shlex.quote(str(folder.absolute()))} && {shlex.join(command)}"])
    return EXIT_OK

"""The command line's entry point."""

import functools
import signal
import sys
import traceback

import click

from lockproof.commands import bench, claims, export, mutation, trees
from lockproof.commands.outputs import ClearingGroup
from lockproof.commands.run import show
from lockproof.core.errors import InputError, LimitError, ToolError, ToolMissingError
from lockproof.core.results import EXIT_INPUT, EXIT_OK, EXIT_UNDECIDED
from lockproof.render import doctor, text
from lockproof.system.toolchain import Toolchain

EXIT_INTERRUPTED = 130


@click.group(cls=ClearingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lockproof")
def lockproof() -> None:
    """Gives each claim about PostgreSQL's lock protocols a verdict."""


for command in (
    *(claims.list_command, claims.check_command, claims.merge_command, claims.explain_command),
    *(trees.review_command, trees.mirror_command, trees.replay_command),
    *(mutation.mutate_command, mutation.coverage_command),
    *(bench.bench_command, export.export_command),
):
    lockproof.add_command(command)


@lockproof.command("doctor")
@click.option("--fetch", is_flag=True, help="Fetch now what would be fetched on first use.")
def doctor_command(fetch: bool) -> int:
    """Say which tools were found, and how to get the rest."""
    toolchain = Toolchain(fetch, say=functools.partial(click.echo, err=True))
    show(doctor.report(toolchain))
    return EXIT_OK


def main() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(lockproof.main(prog_name="lockproof", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(EXIT_INPUT)
    except (click.Abort, KeyboardInterrupt):
        click.echo("lockproof: interrupted", err=True)
        sys.exit(EXIT_INTERRUPTED)
    except (InputError, ToolError, ToolMissingError, LimitError, OSError) as error:
        click.echo(text.printable(f"lockproof: {error}"), err=True)
        sys.exit(EXIT_INPUT if isinstance(error, InputError) else EXIT_UNDECIDED)
    except Exception:  # Python would exit with 1, which says that a check found a fault
        traceback.print_exc()
        sys.exit(EXIT_UNDECIDED)

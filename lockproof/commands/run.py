"""The options that the commands share, and one command's run."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from lockproof.commands.outputs import output_option
from lockproof.core.model import Check, Claim, Tier, checks_of
from lockproof.core.results import ClaimResult, judge
from lockproof.render import text
from lockproof.render.progress import TerminalProgress
from lockproof.run.pool import Options, Pool, Task, longest_first
from lockproof.system.paths import scratch_folder
from lockproof.system.toolchain import CHECK_TOOLS

Command = Callable[..., int]
PATH = click.Path(path_type=Path)


@dataclass(frozen=True)
class Run:
    pool: Pool
    strict: bool = False
    json_file: str | None = None

    def decide(self, claims: Sequence[Claim], task: Callable[[Check], Task]) -> list[ClaimResult]:
        checks = filter(self.pool.options.selects, checks_of(claims))
        outcomes = self.pool.run(longest_first(map(task, checks)))
        return [judge(claim, outcomes) for claim in claims]

    def output(self, lines: Iterable[str], document: Callable[[], dict[str, object]]) -> None:
        output(self.json_file, lines, document)


def output(
    json_file: str | None, lines: Iterable[str], document: Callable[[], dict[str, object]]
) -> None:
    if json_file != "-":
        show(lines)
    if json_file:
        with click.open_file(json_file, "w") as file:
            file.write(json.dumps(document(), indent=1) + "\n")


@contextmanager
def running(verbose: bool, cluster: str | None = None, **options: Any) -> Iterator[Pool]:
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder(keep=verbose))
        progress = stack.enter_context(TerminalProgress())
        remote = None
        if cluster:
            from lockproof.run.cluster import connect  # slow to import, and an optional extra

            remote = stack.enter_context(connect(cluster))
        echo = progress.say if verbose else None
        # A command cannot be shown unless it is run.
        options["use_cache"] = options.get("use_cache", True) and not verbose
        yield Pool(Options(echo=echo, **options), scratch, progress, remote)


def show(lines: Iterable[str]) -> None:
    click.echo(text.printable("\n".join(lines)))


verbose_option = click.option(
    "-v", "--verbose", is_flag=True, help="Run and print each tool's command, and keep its folder."
)
timeout_option = click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="S", help="Limit per check."
)
json_option = output_option(
    "--json", "json_file", dash=True, purpose="Write the results here too; - for JSON alone."
)
_POOL_OPTIONS = ("tools", "jobs", "timeout", "verbose", "use_cache", "cluster")


def checking(command: Command) -> Command:
    """Gives a command check's options, as a Run."""

    @click.option(
        "--tool", "tools", type=click.Choice(CHECK_TOOLS), multiple=True, help="Only this tool."
    )
    @click.option("--tier", type=click.Choice([tier.value for tier in Tier]), default="quick")
    @click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.")
    @timeout_option
    @click.option("--strict", is_flag=True, help="Exit with 3 if a tool is missing.")
    @click.option("--no-cache", "use_cache", flag_value=False, default=True, help="Rerun all.")
    @click.option("--cluster", metavar="ADDRESS", help="Run the checks on this Dask cluster.")
    @json_option
    @verbose_option
    @functools.wraps(command)
    def with_run(tier: str, strict: bool, json_file: str | None, **arguments: Any) -> int:
        options = {name: arguments.pop(name) for name in _POOL_OPTIONS}
        with running(tier=Tier(tier), **options) as pool:
            return command(Run(pool, strict, json_file), **arguments)

    return with_run

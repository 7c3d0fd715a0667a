"""The options that name a report to write. An earlier run's report never outlives a later run."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lockproof.core.errors import InputError

PAGE = "index.html"  # in the folder of --html


class _Output(click.Option):
    def report(self, value: str) -> Path:
        return Path(value, PAGE) if self.metavar == "DIR" else Path(value)


def _in_a_folder(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not Path(name).parent.is_dir():
        raise InputError(f"cannot write {name}: its folder does not exist")
    return name


def output_option(
    *names: str, purpose: str, folder: bool = False, dash: bool = False
) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """A place that cannot be written is refused before anything runs."""
    kind = click.Path(file_okay=not folder, dir_okay=folder, writable=True, allow_dash=dash)
    metavar = "DIR" if folder else "FILE"
    return click.option(
        *names, cls=_Output, type=kind, metavar=metavar, callback=_in_a_folder, help=purpose
    )


def _clear(command: click.Command, arguments: list[str]) -> None:
    """It reads the arguments leniently, so that bad usage leaves no old report either."""
    lenient = click.Context(command, resilient_parsing=True, ignore_unknown_options=True)
    values, _, _ = command.make_parser(lenient).parse_args(list(arguments))
    if {"-h", "--help"} & set(arguments):
        return
    given = [word.partition("=")[2] if word.startswith("--") else word for word in arguments]
    for option in (it for it in command.params if isinstance(it, _Output)):
        value = values.get(option.name or "")
        if not isinstance(value, str) or value == "-" or not option.report(value).is_file():
            continue
        if sum(os.path.exists(it) and Path(it).samefile(value) for it in given) > 1:  # noqa: PTH110
            raise InputError(f"{value} is named twice, and {option.opts[0]} would write over it")
        if (old := option.report(value)).is_symlink():
            old.write_bytes(b"")
        else:
            old.unlink()


class ClearingGroup(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _clear(command, arguments)
        return name, command, arguments

"""Makes a suite of one module and its config, for `lockproof check Spec.tla`."""

import re
from collections.abc import Iterator
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import Check, Claim, Model, Suite, Tier, Verdict
from lockproof.source import tlc_config
from lockproof.source.tla_modules import Modules, with_users
from lockproof.system.paths import read_suite, read_text

FOLDER = Path("models", "Yours")  # no protocol's name has a capital
SECONDS = 10  # long enough for Java's optimising compiler to be used


def load_module(root: Path, module: Path, config: Path | None) -> Suite:
    """The module may use those beside it, and the root's."""
    if not module.is_file():
        raise InputError(f"{module} is not a file")
    if config is None and not module.with_suffix(".cfg").is_file():
        near = ", ".join(sorted(it.name for it in module.parent.glob("*.cfg")))
        hint = f"; that folder has {near}" if near else ""
        raise InputError(
            f"{module} has no {module.stem}.cfg beside it, so give --config FILE{hint}"
        )
    config = config or module.with_suffix(".cfg")
    model = Model(FOLDER / module.name, FOLDER / f"{config.stem}.cfg", ())
    try:
        beside = filter(Path.is_file, module.parent.glob("*.tla"))
        theirs = {(FOLDER / it.name).as_posix(): read_text(it) for it in beside}
        theirs[model.config.as_posix()] = text = read_text(config)
        parsed = tlc_config.parse(text)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{config}: {error}") from error
    files = with_users(read_suite(root), theirs)
    modules = Modules(files, [model.module])
    code = "\n".join(map(modules.code, modules.extended_by(model.module)))
    if not parsed.has_behavior and not re.search(r"\bASSUM(E|PTION)\b", code):
        raise InputError(f"{config} has no SPECIFICATION, INIT or NEXT, and {module} no ASSUME")

    statements = dict(_statements(parsed))
    statements = statements or {"NoError": "Every step can be evaluated, and no Assert fails."}
    name = f"{module.stem}/tlc-{config.stem}"
    check = Check(name, "tlc", Tier.QUICK, model, frozenset(statements), parsed.bounds(), SECONDS)
    claims = (
        Claim(f"{module.stem}/{it}", says, config.name, Verdict.HOLDS, it, (check,), headline=True)
        for it, says in statements.items()
    )
    return Suite({}, files, tuple(claims))


def _statements(config: tlc_config.Config) -> Iterator[tuple[str, str]]:
    if not config.has_behavior:
        yield tlc_config.ASSUMPTIONS, "Every ASSUME is true."
    for name in config.invariants:
        yield name, f"{name} is true in every state that can be reached."
    for name in config.properties:
        yield name, f"{name} is true of every behavior."
    if config.checks_deadlock:
        yield config.deadlock, "Some step can follow every state that can be reached."
    for name in config.sections.get("POSTCONDITION", ()):
        yield name, f"{name} is true when the search ends."

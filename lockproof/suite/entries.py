"""A claims file's entries by name, so that a variant can speak of them one at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lockproof.core.errors import InputError
from lockproof.suite import schema

_BESIDE_MODELS = {"tool", "tier", "seconds", "module", "samples", "models"}


def require_unique(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"the {what} {name} is defined {count} times")


def claims_by_name(file: schema.ClaimsFile) -> dict[str, schema.ClaimEntry]:
    require_unique("claim", (entry.id for entry in file.claims))
    return {entry.id: entry for entry in file.claims}


def checks_by_name(file: schema.ClaimsFile) -> dict[str, schema.AnyFamily]:
    """Each check as a family of one, by its id without the protocol."""
    checks = [check for family in file.checks for check in _split(family)]
    require_unique("check", (name for name, _ in checks))
    return dict(checks)


def models_of(family: schema.ModelFamily | schema.RetraceFamily) -> list[str]:
    return (
        [family.name] if isinstance(family, schema.ModelFamily) and family.name else family.models
    )


def _split(family: schema.AnyFamily) -> Iterator[tuple[str, schema.AnyFamily]]:
    match family:
        case schema.ModelFamily(name=str(name), models=[]):
            yield f"{family.tool}-{name}", family
        case schema.ModelFamily(models=[]):
            raise InputError(f"a {family.tool} check needs `models`, or else a `name`")
        case schema.ModelFamily() if inline := sorted(family.model_fields_set - _BESIDE_MODELS):
            raise InputError(
                f"{family.tool}-{family.models[0]} is in `models`, so its .cfg says it all, "
                f"and it can have no `{inline[0]}`"
            )
        case schema.TlcFamily() | schema.MirrorFamily() | schema.RetraceFamily():
            for name in family.models:
                yield f"{family.tool}-{name}", family.model_copy(update={"models": [name]})
        case schema.Z3Family():
            yield "z3-induction", family
        case schema.StepFamily():
            for name in family.steps:
                yield f"step-{name}", family.model_copy(update={"steps": [name]})
        case _:
            yield from _programs(family)


def _programs(family: schema.ProgramFamily) -> Iterator[tuple[str, schema.AnyFamily]]:
    tool = f"{family.variant}-{family.tool}" if family.variant else family.tool
    preemptions = None if isinstance(family, schema.CbmcFamily) else family.preemptions
    ending = "" if preemptions is None else f"-p{preemptions}"
    for name in family.scenarios:
        for memory in family.memory:
            one = family.model_copy(update={"scenarios": [name], "memory": [memory]})
            is_usual = family.tool == "stepper" and memory == "rc11"
            yield f"{tool}{f'-{memory}' * (not is_usual)}-{name}{ending}", one

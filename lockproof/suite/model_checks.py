"""The checks that a claims file makes of a spec, with TLC."""

from collections.abc import Iterator
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import (
    Check,
    Files,
    Model,
    Tier,
)
from lockproof.source import tlc_config
from lockproof.suite import entries, schema
from lockproof.system.paths import existing


def model_checks(
    files: Files, protocol: str, file: schema.ClaimsFile, family: schema.TlcFamily
) -> Iterator[Check]:
    if (stem := family.module or file.module) is None:
        raise InputError(f"the check tlc-{entries.models_of(family)[0]} needs a `module`")
    folder = Path("models", protocol)
    module = existing(files, folder / f"{stem}.tla")
    for name in entries.models_of(family):
        path = existing(files, folder / f"{name}.cfg")
        config = tlc_config.of(files, path)
        yield Check(
            id=f"{protocol}/tlc-{name}",
            tool="tlc",
            tier=Tier(family.tier),
            target=Model(module, path, tuple(file.show)),
            properties=frozenset(config.invariants + config.properties),
            bounds=config.bounds(),
            seconds=family.seconds,
        )

"""The checks that a claims file makes to compare a spec with its C."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lockproof.core.errors import InputError
from lockproof.core.model import MIRRORS, Check, Files, Mirror, Model, Program, Scenario, Tier
from lockproof.source import tlc_config
from lockproof.suite import entries, schema
from lockproof.system.paths import existing


def mirror_checks(
    files: Files,
    protocol: str,
    file: schema.ClaimsFile,
    family: schema.MirrorFamily | schema.RetraceFamily,
    earlier: Sequence[Check],
) -> Iterator[Check]:
    if file.harness is None or file.mirror is None or file.mirror.module is None:
        raise InputError(f"{family.tool} checks need a `harness` and a `mirror` with a `module`")
    folder = Path("models", protocol)
    module = existing(files, folder / f"{file.mirror.module}.tla")
    for name in entries.models_of(family):
        if isinstance(family, schema.MirrorFamily):
            refuted, samples = None, family.samples
            path = existing(files, folder / f"mirror-{name}.cfg")
        else:
            refuted, samples = _model_of(f"{protocol}/tlc-{name}", earlier), None
            path = refuted.config
        config = tlc_config.of(files, path)
        if not refuted and (config.reduced or config.invariants or config.properties):
            raise InputError(f"{path} must have only constants and a specification")
        program = _program(files, protocol, file.harness, file.mirror, config)
        yield Check(
            id=f"{protocol}/{family.tool}-{name}",
            tool="mirror",
            tier=Tier(family.tier),
            target=Mirror(Model(module, path, ()), program, samples, refuted),
            properties=frozenset([MIRRORS]),
            bounds={**config.bounds(), "samples": samples} if samples else config.bounds(),
            seconds=family.seconds,
        )


def _model_of(check_id: str, checks: Sequence[Check]) -> Model:
    for check in checks:
        if check.id == check_id and isinstance(check.target, Model):
            return check.target
    raise InputError(f"{check_id} must come before the check that retraces it")


def _program(
    files: Files, protocol: str, harness: str, entry: schema.MirrorEntry, config: tlc_config.Config
) -> Program:
    """Each constant becomes a define. A set is a string of its members."""
    config = config.with_numbered_backends()
    backends = len(config.model_values())
    defines: dict[str, int | str] = {"MODEL_ROUNDS": 0}
    for name, value in config.constants().items():
        if not isinstance(value, str):
            text = value if isinstance(value, int) else f'"{" ".join(value)}"'
            defines[f"MODEL_{name.upper()}"] = text
    defines |= {"MODEL_BACKENDS": backends, "BACKENDS": backends + 1, **entry.defines}
    view = entry.view and existing(files, Path("harness", harness, "views", f"{entry.view}.c"))
    scenario = Scenario("mirror", harness, f"harness/{harness}/scenarios/mirror.c", defines)
    program = Program(entry.library or protocol, scenario, view=str(view) if view else None)
    existing(files, program.library)
    return program

"""Runs TLC on a model."""

import functools
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.tlc import cuts, output, properties
from lockproof.adapters.tlc.output import interpret as interpret
from lockproof.adapters.tlc.output import states_in as states_in
from lockproof.core.errors import ToolError
from lockproof.core.model import Mirror, Model, Strength, Verdict
from lockproof.core.results import Outcome
from lockproof.source import tlc_config
from lockproof.source.tla_modules import USERS, Modules
from lockproof.system import class_archive
from lockproof.system.paths import read_suite, read_text, write_files
from lockproof.system.process import Completed

CONFIG = "checked.cfg"
TEMPORAL_LEVEL = "3"


def run(job: Job) -> Outcome:
    model = job.check.target
    assert isinstance(model, Model)
    config = tlc_config.read(job.root / model.config)
    if job.only:
        return search(job, model, config.narrowed_to(job.only))
    return properties.decide(config, job.check.claimed, functools.partial(search, job, model))


def search(job: Job, model: Model, config: tlc_config.Config, *flags: str) -> Outcome:
    lines = functools.cache(functools.partial(line_of, job, model))
    done = execute(job, model, config, *flags)
    outcome = interpret(done, config, model.show, lines)
    # TLC looks for cycles only if the property is temporal, and asking SANY takes a second more.
    if not output.looked_for_cycles(done):
        for name in config.properties:
            if outcome.others is Verdict.HOLDS or outcome.violation_of(name):
                _require_temporal(job, model, name)
    if outcome.others is not Verdict.HOLDS or model.module.is_absolute():
        return outcome
    if found := "; ".join(dict.fromkeys(cuts.of(_modules(job, model), model.module, config))):
        return replace(outcome, strength=Strength.BOUNDED, detail=f"bounded, as {found}")
    return outcome


def execute(job: Job, model: Model, config: tlc_config.Config, *flags: str) -> Completed:
    write_files(job.root, {**_modules(job, model).side_by_side(), CONFIG: _text_for_tlc(config)})

    # With several workers this TLC can miss a liveness violation (tlaplus issue 971).
    workers = 1 if config.properties else job.cores
    java, *classpath = job.tool.command
    return job.shell.run(
        [
            java,
            *class_archive.flags(job.tool),
            f"-Xmx{CHECK_MEMORY * 2 // 3 >> 20}m",
            "-XX:+UseParallelGC",
            f"-XX:ParallelGCThreads={workers}",
            "-XX:+UseTransparentHugePages",
            # The optimising compiler and a large nursery cost a short run more than they save.
            *(["-XX:TieredStopAtLevel=1", "-Xmn64m"] if job.check.seconds < 10 else []),
            "-XX:-UsePerfData",
            "-Duser.language=en",
            f"-Djava.io.tmpdir={job.shell.folder}",
            *classpath,
            *("tlc2.TLC", "-tool", "-workers", str(workers), "-checkpoint", "0"),
            *(*flags, "-config", CONFIG, model.module.name),
        ]
    )


def _text_for_tlc(config: tlc_config.Config) -> str:
    """TLC stops reading a config, in silence, at a string that it cannot take. The behavior comes
    last, so that it then finds no states. An ALIAS only changes how states are printed."""
    kept = [it for it in config.sections.items() if it[0] not in ("ALIAS", "POSTCONDITION")]
    return tlc_config.Config(dict(sorted(kept, key=lambda it: it[0] in tlc_config.BEHAVIOR))).text()


def _modules(job: Job, model: Model) -> Modules:
    """Of the job's files. A module that an adapter wrote has an absolute path, and is in place."""
    target = job.check.target
    models = [target.refuted, target.model] if isinstance(target, Mirror) else [model]
    files = read_suite(job.root)
    if (job.root / USERS).exists():
        files[USERS] = read_text(job.root / USERS)
    return Modules(files, [it.module for it in models if it and not it.module.is_absolute()])


def line_of(job: Job, model: Model, pc: str) -> str:
    """Where the step for this pc is chosen, in the module nearest to the model's own."""
    arm = re.compile(rf'pc = "{re.escape(pc)}".*->')
    for path in _modules(job, model).extended_by(model.module):
        for number, line in enumerate(read_text(job.root / path).splitlines(), 1):
            if arm.search(line):
                return f"{Path(path).name}:{number}"
    return ""


def parse(job: Job, model: Model) -> ElementTree.Element:
    """SANY's syntax tree of the model's module."""
    write_files(job.root, _modules(job, model).side_by_side())
    java, *classpath = job.tool.command
    done = job.shell.run(
        [
            *(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
            *class_archive.flags(job.tool),
            f"-Djava.io.tmpdir={job.shell.folder}",
            *(*classpath, "tla2sany.xml.XMLExporter", "-o", model.module.name),
        ]
    )
    try:
        return ElementTree.fromstring(done.output)
    except ElementTree.ParseError as error:
        cause = output.parsing_cause(done.output + done.errors)
        raise ToolError(f"{model.module} does not parse:\n{cause}") from error


def _require_temporal(job: Job, model: Model, name: str) -> None:
    """TLC checks a state predicate under PROPERTY in the initial states alone."""
    definitions = parse(job, model).iter("UserDefinedOpKind")
    levels = {d.findtext("level") for d in definitions if d.findtext("uniquename") == name}
    if levels != {TEMPORAL_LEVEL}:
        raise ToolError(f"PROPERTY {name} is not a temporal formula; list it under INVARIANT")

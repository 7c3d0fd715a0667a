"""Runs TLC on a model."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.tlc import cuts, tlc_trace
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Mirror, Model, Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.source import tla_values, tlc_config
from lockproof.source.tla_modules import USERS, Modules
from lockproof.system import class_archive
from lockproof.system.paths import read_suite, read_text, write_files
from lockproof.system.process import Completed

# Codes of the messages that TLC prints under -tool.
OUT_OF_MEMORY = {1001, 1002, 1003}
INVARIANT_VIOLATED = {2107, 2110}
PROPERTY_VIOLATED = {2108, 2112, 2116}
DEADLOCK = 2114
BACK_TO_STATE = 2122
SUCCESS = 2193
STATISTICS = 2199
LIVENESS_ON = 2212
STATE = {2216, 2217}
STUTTERING = 2218

ERROR_SEVERITY = 1
# 1 is for a liveness violation that a long search finds before its end.
VIOLATION_EXITS = (1, 11, 12, 13)
TEMPORAL_LEVEL = "3"

_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d) @!@!@\n(.*?)\n?@!@!@ENDMSG \1 @!@!@", re.DOTALL)
_STATISTICS = re.compile(r"([\d,]+) distinct states found, ([\d,]+) states left")


def run(job: Job) -> Outcome:
    model = job.check.target
    assert isinstance(model, Model)
    config = tlc_config.read(job.root / model.config)
    return search(job, model, config.narrowed_to(job.only) if job.only else config)


def search(job: Job, model: Model, config: tlc_config.Config, *flags: str) -> Outcome:
    lines = functools.cache(functools.partial(line_of, job, model))
    outcome = interpret(execute(job, model, config, *flags), config, model.show, lines)
    if outcome.others is not Verdict.HOLDS or model.module.is_absolute():
        return outcome
    if found := "; ".join(cuts.of(_modules(job, model), model.module, config)):
        return replace(outcome, strength=Strength.BOUNDED, detail=f"bounded, as {found}")
    return outcome


def execute(job: Job, model: Model, config: tlc_config.Config, *flags: str) -> Completed:
    write_files(job.root, {**_modules(job, model).side_by_side(), model.config.name: config.text()})

    # With several workers this TLC can miss a liveness violation (tlaplus issue 971).
    workers = 1 if config.properties else job.cores
    java, *classpath = job.tool.command
    done = job.shell.run(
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
            *(*flags, "-config", model.config.name, model.module.name),
        ]
    )
    # TLC looks for cycles only if the property is temporal, and asking SANY takes a second more.
    if f"STARTMSG {LIVENESS_ON}:" not in done.output:
        for name in config.properties:
            _require_temporal(job, model, name)
    return done


def states_in(done: Completed) -> list[str]:
    """A counterexample's states, as TLA+."""
    found = _MESSAGE.findall(done.output)
    return [text.partition("\n")[2] for code, _, text in found if int(code) in STATE]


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
        raise ToolError(f"{model.module} does not parse:\n{done.tail(30)}") from error


def _require_temporal(job: Job, model: Model, name: str) -> None:
    """TLC checks a state predicate under PROPERTY in the initial states alone."""
    definitions = parse(job, model).iter("UserDefinedOpKind")
    levels = {d.findtext("level") for d in definitions if d.findtext("uniquename") == name}
    if levels != {TEMPORAL_LEVEL}:
        raise ToolError(f"PROPERTY {name} is not a temporal formula; list it under INVARIANT")


def interpret(
    done: Completed,
    config: tlc_config.Config,
    shown: tuple[str, ...],
    lines: Callable[[str], str] = lambda pc: "",
) -> Outcome:
    found = [(int(code), int(level), text) for code, level, text in _MESSAGE.findall(done.output)]
    messages = [(code, text) for code, _, text in found]
    codes = {code for code, _ in messages}
    if codes & OUT_OF_MEMORY or "OutOfMemoryError" in done.output + done.errors:
        raise LimitError("out of memory")
    if LIVENESS_ON in codes and config.reduced:
        raise ToolError("liveness is unsound under SYMMETRY, VIEW or a constraint")

    violated = _violated(messages, config)
    if violated and done.status in VIOLATION_EXITS:
        return Outcome.stopped_by(_violation(violated, messages, shown, lines))

    errors = [text for _, level, text in found if level == ERROR_SEVERITY]
    totals = [_STATISTICS.search(text) for code, text in messages if code == STATISTICS]
    if errors or done.status != 0 or SUCCESS not in codes or not totals or not totals[-1]:
        raise ToolError(f"TLC exited with {done.status}: {errors[0] if errors else done.tail()}")
    states, left = (int(number.replace(",", "")) for number in totals[-1].groups())
    if states == 0 or left != 0:
        raise ToolError(f"TLC found {states} states and left {left} unexplored")
    strength = Strength.BOUNDED if config.constrained else Strength.EXHAUSTIVE
    return Outcome(Verdict.HOLDS, strength=strength, explored={"states": states})


def _violated(messages: list[tuple[int, str]], config: tlc_config.Config) -> str | None:
    for code, text in messages:
        if code in INVARIANT_VIOLATED and (name := re.match(r"Invariant (\w+) is", text)):
            return name[1]
        if code in PROPERTY_VIOLATED:
            return config.properties[0]
        if code == DEADLOCK:
            return "NoDeadlock"
    return None


def _violation(
    name: str, messages: list[tuple[int, str]], shown: tuple[str, ...], lines: Callable[[str], str]
) -> Violation:
    states = []
    back_to = None
    message = "see the last step"
    for code, text in messages:
        if code in STATE:
            states.append(tla_values.parse_state(text.partition("\n")[2]))
        elif code == BACK_TO_STATE:
            back_to = int(re.findall(r"\d+", text)[0]) - 1
            message = "the loop can repeat for ever"
        elif code == STUTTERING:
            message = "after the last step, nothing has to happen"
    return Violation(name, message, tlc_trace.build(states, shown, back_to, lines))

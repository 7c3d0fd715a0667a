"""Has TLC list the steps of a model or a counterexample, and the stepper follow those on the C."""

from dataclasses import replace

from lockproof.adapters import stepper, tlc
from lockproof.adapters.job import CHECK_MEMORY, Job
from lockproof.adapters.mirror import graph, retrace, tour, verdict
from lockproof.core.errors import LimitError, ToolError
from lockproof.core.model import Mirror, Model, Program, Strength, Verdict
from lockproof.core.results import Outcome
from lockproof.source import tlc_config

DUMP = "graph.dot"
TOUR = "tour.txt"


def run(job: Job) -> Outcome:
    target = job.check.target
    assert isinstance(target, Mirror)
    if target.refuted:
        spec = _spec_graph(job, *_counterexample(job, target.refuted, target.model))
    else:
        spec = _spec_graph(job, target.model, tlc_config.read(job.root / target.model.config))
    planned = tour.plan(spec, target.samples, job.shell.check_time)
    if not planned.nodes:
        raise ToolError("no step of the model shows anything to compare")
    followed = _follow(job, target.program, planned, "retrace" if target.refuted else "tour")

    def in_spec(move: graph.Move) -> verdict.Seen:
        pc = spec.pc(move)
        return verdict.Seen(move.backend, pc, tlc.line_of(job, target.model, pc), move.label)

    if violation := verdict.first_difference(spec.view, planned, followed, in_spec):
        return Outcome.stopped_by(violation)
    if target.refuted:
        run = verdict.run_to(len(planned.nodes), planned, followed)
        explored = {"steps": len(run.steps)}
        return Outcome(Verdict.HOLDS, strength=Strength.SAMPLED, explored=explored, run=run)
    total = spec.transitions(spec.local)
    return Outcome(
        Verdict.HOLDS,
        strength=Strength.BOUNDED if planned.covered == total else Strength.SAMPLED,
        explored={"states": len(spec.local), "transitions": total, "covered": planned.covered},
    )


def _counterexample(job: Job, refuted: Model, mirror: Model) -> tuple[Model, tlc_config.Config]:
    config = tlc_config.read(job.root / refuted.config).with_numbered_backends()
    done = tlc.execute(replace(job, cores=1), refuted, config)
    if not tlc.interpret(done, config, ()).violations:
        raise ToolError(f"{refuted.config} has no counterexample to retrace")
    extends = [refuted.module.stem, mirror.module.stem]
    path = job.shell.folder / f"{retrace.MODULE}.tla"
    path.write_text(retrace.module(extends, config.model_values(), tlc.states_in(done)))
    return replace(mirror, module=path), retrace.config(config)


def _spec_graph(job: Job, model: Model, config: tlc_config.Config) -> graph.Graph:
    # One worker finds the states in the same order each time. A model may come to a stop.
    outcome = tlc.search(replace(job, cores=1), model, config, "-deadlock", "-dump", "dot", DUMP)
    with (job.shell.folder / DUMP).open() as dot:
        spec = graph.read(dot)
    if len(spec.local) != outcome.explored.get("states"):
        raise ToolError(f"TLC's dump has {len(spec.local)} states, which is not its own count")
    return spec


def _follow(job: Job, program: Program, planned: tour.Tour, how: str) -> verdict.Followed:
    assert job.tool.companion
    check = replace(job.check, target=program, tool="stepper")
    stepper.build(replace(job, check=check, tool=job.tool.companion))
    (job.shell.folder / TOUR).write_text(planned.text())
    done = job.shell.run(
        ["./stepper", how, TOUR, str(len(planned.nodes)), *stepper.settings(job)],
        memory=CHECK_MEMORY,
    )
    *lines, last = done.output.splitlines() or [""]
    match last.split("\t"):
        case ["end", "complete", _, _] if "\nviolation\t" not in done.output:
            return verdict.read(lines, planned)
        case ["end", limit, _, _] if limit in stepper.LIMITS:
            raise LimitError(stepper.LIMITS[limit])
    raise ToolError(f"the stepper did not get through the model's steps:\n{done.tail(4)}")

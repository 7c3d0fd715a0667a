"""One adapter per tool. Only an adapter knows its tool's flags and output."""

from collections.abc import Callable

from lockproof.adapters import cbmc, genmc, mirror, stepper, tlc, z3
from lockproof.adapters.cbmc import cbmc_step
from lockproof.adapters.job import Job
from lockproof.core.model import StepProof
from lockproof.core.results import Outcome


def _cbmc(job: Job) -> Outcome:
    return cbmc_step.run(job) if isinstance(job.check.target, StepProof) else cbmc.run(job)


ADAPTERS: dict[str, Callable[[Job], Outcome]] = {
    "tlc": tlc.run,
    "genmc": genmc.run,
    "cbmc": _cbmc,
    "stepper": stepper.run,
    "mirror": mirror.run,
    "z3": z3.run,
}

"""One adapter per tool. Only an adapter knows its tool's flags and output."""

from collections.abc import Callable

from lockproof.adapters import cbmc, genmc, mirror, stepper, tlc
from lockproof.adapters.job import Job
from lockproof.results import Outcome

ADAPTERS: dict[str, Callable[[Job], Outcome]] = {
    "tlc": tlc.run,
    "genmc": genmc.run,
    "cbmc": cbmc.run,
    "stepper": stepper.run,
    "mirror": mirror.run,
}

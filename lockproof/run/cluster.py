"""Sends checks to a Dask cluster. Each worker has lockproof and the tools, and shares no files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lockproof.adapters.job import Order
from lockproof.core.errors import InputError, ToolError, ToolMissingError
from lockproof.core.model import Verdict
from lockproof.core.results import Outcome
from lockproof.run.worker import Worker, code_digest
from lockproof.system import build
from lockproof.system.paths import scratch_folder

CONNECT_SECONDS = 10


def _perform(
    order: Order, contents: list[bytes], seconds: float, use_cache: bool, code: str
) -> Outcome:
    if code != code_digest():
        return Outcome(Verdict.ERROR, detail="a worker has another release of lockproof")
    build.receive(contents)
    with scratch_folder() as scratch:
        return Worker(scratch, print, use_cache=use_cache).perform(order, seconds, cores=1)


@dataclass(frozen=True)
class DaskCluster:
    client: Any

    def slots(self) -> int:
        return sum(self.client.nthreads().values())

    def perform(self, order: Order, seconds: float, use_cache: bool) -> Outcome:
        """Dask gives a check to another worker if its own dies."""
        arguments = (order, order.build.contents(), seconds, use_cache, code_digest())
        future = self.client.submit(_perform, *arguments, pure=False)
        try:
            # Long enough to be run again, and no longer, in case the last worker is gone.
            outcome: Outcome = future.result(timeout=3 * seconds + 60)
        except Exception as error:
            return Outcome(Verdict.ERROR, detail=f"the cluster did not run it: {error!r}")
        return outcome


@contextmanager
def connect(address: str) -> Iterator[DaskCluster]:
    try:
        import distributed
    except ImportError as error:
        raise ToolMissingError("--cluster needs Dask: pip install 'lockproof[cluster]'") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: {error}") from error
    with client:
        cluster = DaskCluster(client)
        if cluster.slots() == 0:
            raise ToolError(f"the cluster at {address} has no workers")
        yield cluster

"""Loops that wait: those that a compiler may break, and those that count their laps."""

import pytest
from stepping import Built, job_for

from lockproof.core.model import Strength, Verdict


@pytest.fixture(scope="module", params=[("plain", "shaky"), ()], ids=["declared", "undeclared"])
def built(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("waits")
    return Built(job_for(folder, "waits.c", racy=request.param, BACKENDS=2))


def faults(outcome):
    return {it.property for it in outcome.violations} - {"NoDataRace"}


@pytest.mark.parametrize("case", ["plain", "plain-with-a-pause", "plain-with-a-relaxed-load"])
def test_a_wait_on_a_plain_field_needs_a_compiler_barrier(built, case):
    found = built.outcome(case).violation_of("WaitsReread")
    assert "plain field plain" in found.message
    assert any("keeps plain = 0 from its last lap" in it.remark for it in found.trace.steps)


@pytest.mark.parametrize(
    "case",
    ["compiler-barrier", "empty-assembly", "read-barrier", "spin-delay", "volatile", "atomic"],
)
def test_a_wait_that_reads_again_ends(built, case):
    outcome = built.outcome(case)
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.EXHAUSTIVE)
    assert faults(outcome) == set()
    assert bool(outcome.violations) == (case != "atomic" and not built.job.sources.racy)


@pytest.mark.parametrize("case", ["counts-spins", "counts-loads"])
def test_a_wait_that_counts_is_bounded_and_says_so(built, case):
    outcome = built.outcome(case)
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.BOUNDED)
    assert outcome.violations == ()
    assert "counts its spins" in outcome.detail


@pytest.mark.parametrize(
    "case", ["fails-at-lap-1000", "fails-at-load-1000", "fails-after-1000-laps"]
)
def test_the_code_after_a_long_spin_is_reached(built, case):
    assert faults(built.outcome(case)) == {"Patient"}


def test_with_three_backends_long_spins_are_tried_under_a_limit_that_is_named(tmp_path):
    built = Built(job_for(tmp_path, "waits.c", BACKENDS=3))
    assert "up to 3 preemptions" in built.outcome("counts-spins").detail
    assert built.outcome("atomic").strength is Strength.EXHAUSTIVE
    assert faults(built.outcome("fails-after-1000-laps")) == {"Patient"}
    assert faults(built.outcome("counts-and-is-never-freed")) == {"NoHang"}
    # Only the pass for long spins can show the first, and only the one with no limit the second.
    assert faults(built.outcome("long-spin-after-3-preemptions")) == {"Patient"}
    assert faults(built.outcome("short-spin-after-5-preemptions")) == {"Patient"}


@pytest.mark.parametrize("case", ["never-freed", "counts-and-is-never-freed"])
def test_a_wait_that_nobody_ends_is_a_hang(built, case):
    assert faults(built.outcome(case)) == {"NoHang"}

"""A trace explains each stale read, and its schedule replays."""

from dataclasses import replace

import pytest
from stepping import Built, job_for, line_of

from lockproof.core.model import Verdict
from lockproof.run import schedules

WRITE, READ = (line_of("stale.c", it) for it in ("the write", "the read"))
FAULTY = ["no-read-barrier", "no-write-barrier", "no-full-barrier", "late-write", "seq-cst"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(job_for(tmp_path_factory.mktemp("stale"), "stale.c", BACKENDS=2))


def marked(built, case):
    steps = built.outcome(case).violation_of("Delivered").trace.steps
    return [step for step in steps if step.remark.startswith(("STALE", "LATE"))]


def test_both_barriers_leave_nothing_to_find(built):
    outcome = built.outcome("both-barriers")
    assert (outcome.others, outcome.violations) == (Verdict.HOLDS, ())


@pytest.mark.parametrize(
    ("case", "cure"),
    [
        ("no-read-barrier", "a read barrier before this read"),
        (
            "no-write-barrier",
            "a write barrier after that write, with a read barrier before this read,",
        ),
    ],
)
def test_a_stale_read_names_the_write_that_it_missed_and_the_cure(built, case, cure):
    [step] = marked(built, case)
    assert (step.backend, step.function, step.where) == ("b1", "receive", READ)
    assert step.remark == (
        f"STALE: reads payload = 0 and misses b0's write at {WRITE}; {cure} would stop that"
    )


def test_a_read_that_passes_a_write_needs_full_barriers(built):
    [step] = marked(built, "no-full-barrier")
    assert "a full barrier after that write and another before this read" in step.remark


def test_a_late_write_names_the_write_that_overtook_it(built):
    [step] = marked(built, "late-write")
    assert step.remark.startswith(
        f"LATE: its write to payload is overwritten by b0's write at {WRITE}"
    )


@pytest.mark.parametrize("case", FAULTY)
def test_a_saved_schedule_with_a_stale_read_replays(built, case, tmp_path, monkeypatch):
    [found] = built.outcome(case).violations
    monkeypatch.setattr(schedules, "cache_folder", lambda _: tmp_path)
    _, schedule = schedules.load(schedules.save("test/stepper", found.steps))
    assert any(schedule.choices)
    [again] = built.outcome(case, schedule).violations
    assert (again.property, again.trace) == (found.property, found.trace)
    fresh = replace(schedule, choices=(0,) * len(schedule.steps))
    assert built.outcome(case, fresh).violations == ()


def test_a_stale_read_that_a_barrier_now_stops_does_not_replay(built):
    [found] = built.outcome("no-read-barrier").violations
    outcome = built.outcome("both-barriers", found.steps)
    assert (outcome.others, outcome.violations) == (Verdict.UNKNOWN, ())
    assert "does not fit" in outcome.detail

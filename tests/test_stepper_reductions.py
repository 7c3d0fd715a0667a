"""The stepper's reduced search, and one with few preemptions, against the plain search."""

from dataclasses import replace

import pytest
from litmus import Interpreter
from litmus_random import cycle, program
from stepping import SECONDS, TOOLS, Built, job_for, last_outcomes
from support import ROOT

from lockproof.adapters.job import Job
from lockproof.core.model import checks_of
from lockproof.mutation import seeded
from lockproof.run.pool import Task
from lockproof.suite.loading import load_suite
from lockproof.system.process import Shell

SUITE = load_suite(ROOT)
CHECKS = {check.id: check for check in checks_of(SUITE.claims)}
BUGS = {bug.id: bug for bug in SUITE.bugs}

BATCH = 100
BATCHES = [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 30))]
PLAIN = "reductions=off"


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    return Interpreter(tmp_path_factory.mktemp("interpreter"))


@pytest.mark.parametrize("batch", BATCHES)
def test_random_programs_have_the_same_outcomes_in_fewer_steps(interpreter, batch):
    saved = 0
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        it = program(seed, waits=seed % 3)
        reduced, plain = interpreter.search(it), interpreter.search(it, PLAIN)
        assert (reduced.outcomes, reduced.races) == (plain.outcomes, plain.races), it
        if not any("!" in outcome for outcome in plain.outcomes):  # a hang is run on for long
            saved += plain.steps - reduced.steps
    assert saved > 0


@pytest.mark.parametrize("batch", BATCHES)
def test_barriers_in_running_order_lose_no_outcome(interpreter, batch):
    """The plain search keeps their order apart from the start."""
    for it in map(cycle, range(batch * BATCH, (batch + 1) * BATCH)):
        assert interpreter.search(it).outcomes == interpreter.search(it, PLAIN).outcomes, it


def test_more_preemptions_find_more_and_never_too_much(interpreter):
    limits = ["preemptions=0", "preemptions=1", "preemptions=3", "preemptions=30", PLAIN]
    grew = set()
    for it in (program(seed, waits=seed % 2) for seed in range(60)):
        found = [interpreter.search(it, limit) for limit in limits]
        for limit, fewer, more in zip(limits, found, found[1:], strict=False):
            assert fewer.outcomes <= more.outcomes and fewer.races <= more.races, (it, limit)
            grew |= {limit} if fewer.outcomes != more.outcomes else set()
    assert {"preemptions=0", "preemptions=1"} <= grew
    assert "preemptions=30" not in grew


def test_symmetry_loses_no_outcome(tmp_path):
    whole = Built(job_for(tmp_path / "whole", "symmetric.c", BACKENDS=3))
    halved = Built(job_for(tmp_path / "halved", "symmetric.c", BACKENDS=3, SYMMETRIC=1))
    plain, without, reduced = halved.search("", PLAIN), whole.search(""), halved.search("")
    assert last_outcomes(reduced) == last_outcomes(without) == last_outcomes(plain)
    assert (plain.bounds, without.bounds, reduced.bounds) == ((), (), ("symmetry",))
    assert reduced.states < without.states


def lock_scenario(folder, name, bug=None):
    """The scenario of one of the suite's checks, with symmetry."""
    target = CHECKS[name].target
    scenario = replace(target.scenario, defines={**target.scenario.defines, "SYMMETRIC": 1})
    check = replace(CHECKS[name], tool="stepper", target=replace(target, scenario=scenario))
    files = {**SUITE.files, **(seeded.edited(BUGS[bug], SUITE.files) if bug else {})}
    order = Task(name, check, files).order()
    order.build.place(folder)
    return Built(Job(check, TOOLS.find("stepper"), Shell(folder, SECONDS), sources=order.sources))


@pytest.mark.parametrize(
    "name",
    [
        "lwlock/genmc-rc11-x-x",
        "lwlock/genmc-rc11-x-s",
        "lwlock/genmc-rc11-update-var",
        "sinval/genmc-rc11-send-receive",
        "lwlock/genmc-rc11-s-s-s",
    ],
)
def test_a_sound_lock_passes_either_way_and_sooner_when_reduced(tmp_path, name):
    built = lock_scenario(tmp_path, name)
    reduced, plain = built.search(""), built.search("", PLAIN)
    assert (reduced.ending, reduced.violations) == (plain.ending, plain.violations)
    assert (plain.ending, plain.violations) == ("complete", ())
    assert reduced.steps < plain.steps


@pytest.mark.parametrize(
    ("bug", "name"),
    [
        ("lwlock/c-cas-without-acquire", "lwlock/genmc-rc11-x-x"),
        ("lwlock/c-release-without-barrier", "lwlock/genmc-rc11-x-x"),
        ("lwlock/c-release-without-barrier", "lwlock/genmc-rc11-x-x-x"),
        ("lwlock/c-list-lock-without-barrier", "lwlock/genmc-rc11-x-x"),
        ("lwlock/c-list-lock-never-released", "lwlock/genmc-rc11-x-x"),
        ("lwlock/c-retry-keeps-release-ok-clear", "lwlock/genmc-rc11-xx-x"),
        ("lwlock/c-dequeue-leaves-its-post", "lwlock/genmc-rc11-x-s"),
        ("lwlock/c-recheck-skips-variable", "lwlock/genmc-rc11-update-var"),
        ("sinval/c-spinlock-without-release", "sinval/genmc-rc11-send-receive"),
        ("sinval/c-flag-cleared-late", "sinval/genmc-rc11-send-receive"),
    ],
)
def test_a_seeded_bug_has_the_same_violations_either_way(tmp_path, bug, name):
    built = lock_scenario(tmp_path, name, bug)
    reduced, plain = (
        (report.ending, {(it.property, it.message) for it in report.violations})
        for report in (built.search(""), built.search("", PLAIN))
    )
    assert reduced == plain
    assert plain[1]

"""The GenMC, CBMC and stepper adapters against the real tools. Seeded bugs cover the oracles."""

import shutil

import pytest
from support import needs_genmc

from lockproof.core.model import Strength, Verdict

PROGRAMS = "harness/programs.h"
WORD = "c_ref/lwlock/word.h"
WAITERS = "c_ref/lwlock/waiters.h"
GENMC, CBMC, STEPPER = "lwlock/genmc-rc11-x-x", "lwlock/cbmc-tso-r-cx", "lwlock/stepper-xx-x"


def start_backends_with(copy, code):
    copy.edit(PROGRAMS, "    if (me == 0) {\n", f"    {code}\n    if (me == 0) {{\n")


@pytest.mark.parametrize("check", [pytest.param(GENMC, marks=needs_genmc), CBMC, STEPPER])
def test_code_that_does_not_compile_is_an_error(copy, check):
    start_backends_with(copy, "this is not C;")
    assert copy.outcome(check).others is Verdict.ERROR


@needs_genmc
def test_genmc_with_no_complete_execution_is_an_error(copy):
    start_backends_with(copy, "extern void __VERIFIER_assume(bool); __VERIFIER_assume(0);")
    outcome = copy.outcome(GENMC)
    assert outcome.others is Verdict.ERROR
    assert "no execution" in outcome.detail


@needs_genmc
def test_genmc_with_every_wait_cut_off_is_unknown(copy):
    spin_first = "    while (port_load(&lock->state) & EXCLUSIVE)\n        port_spin();\n"
    first = "    if (LWLockAttemptLock(lock, mode, ATTEMPT_FRESH, backends, me))\n"
    copy.edit("c_ref/lwlock/calls.h", first, spin_first + first)
    outcome = copy.outcome("lwlock/genmc-rc11-r-x-spinning")
    assert outcome.others is Verdict.UNKNOWN
    assert "woken" in outcome.detail


@needs_genmc
def test_genmc_skipping_inline_assembly_is_an_error(copy):
    start_backends_with(copy, '__asm__ volatile("nop");')
    outcome = copy.outcome(GENMC)
    assert outcome.others is Verdict.ERROR
    assert "assembly" in outcome.detail


@needs_genmc
def test_genmc_adds_a_negative_number_and_refuses_a_true_wrap(copy):
    copy.edit(WORD, "port_fetch_sub(&lock->state, one", "port_fetch_add(&lock->state, -one")
    assert copy.outcome(GENMC).others is Verdict.HOLDS
    start_backends_with(copy, "static _Atomic uint32_t zero; port_fetch_sub(&zero, 1, ORDER_NONE);")
    outcome = copy.outcome(GENMC)
    assert outcome.others is Verdict.ERROR
    assert "wraps" in outcome.detail


@needs_genmc
def test_genmc_may_be_a_command_but_not_one_that_cuts_loops(copy, monkeypatch):
    genmc = shutil.which("genmc")
    monkeypatch.setenv("GENMC", f"env A=b {genmc}")
    assert copy.outcome(GENMC).strength is Strength.EXHAUSTIVE
    monkeypatch.setenv("GENMC", f"{genmc} -unroll=1")
    assert copy.outcome(GENMC).others is Verdict.ERROR


@needs_genmc
def test_a_genmc_that_lacks_a_model_does_not_run_its_checks(copy, tmp_path, monkeypatch):
    wrapper = tmp_path / "newer-genmc"
    wrapper.write_text('#!/bin/sh\ngenmc "$@" | grep -v -e --imm\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("GENMC", str(wrapper))
    outcome = copy.outcome("lwlock/genmc-imm-x-x")
    assert (outcome.others, outcome.tool_missing) == (Verdict.NOT_RUN, True)


@needs_genmc
@pytest.mark.parametrize("switch", ["mm-detector", "spin-assume", "instruction-caching"])
def test_a_genmc_that_lacks_a_needed_switch_does_not_run(copy, tmp_path, monkeypatch, switch):
    wrapper = tmp_path / "other-genmc"
    wrapper.write_text(f'#!/bin/sh\ngenmc "$@" | grep -v -e --disable-{switch}\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("GENMC", str(wrapper))
    outcome = copy.outcome(GENMC)
    assert (outcome.others, outcome.tool_missing) == (Verdict.NOT_RUN, True)
    assert f"-disable-{switch}, without which" in outcome.detail


@needs_genmc
def test_genmc_with_retries_dropped_is_bounded(copy):
    copy.edit("harness/lwlock/scenarios.toml", "\nx-x = { ", "\nx-x = { cut_retries = true, ")
    assert copy.outcome(GENMC).strength is Strength.BOUNDED


@needs_genmc
def test_a_scenario_says_what_a_race_violates(copy):
    copy.edit(PROGRAMS, "void scenario_b", "static int tally;\nvoid scenario_b")
    start_backends_with(copy, "tally++;")
    assert copy.outcome(GENMC).violation_of("NoDataRace")
    copy.edit(PROGRAMS, "static int tally;", "RACE_VIOLATES(Counts, tal)\nstatic int tally;")
    assert copy.outcome(GENMC).violation_of("Counts")


@needs_genmc
def test_a_missing_barrier_is_found_by_both_tools_and_shows_a_stale_read(copy):
    copy.edit(WORD, ": seen, ORDER_FULL)", ": seen, ORDER_RELEASE)")
    assert copy.outcome(STEPPER).verdict_on("MutualExclusion") is Verdict.REFUTED
    steps = copy.outcome("lwlock/genmc-imm-x-x").violation_of("MutualExclusion").trace.steps
    assert any("stale guarded_" in step.remark for step in steps)


@pytest.mark.parametrize("name", [pytest.param("genmc-rc11-x-s", marks=needs_genmc), "stepper-x-s"])
def test_a_lost_wakeup_is_told_in_postgresql_names(copy, name):
    steps = copy.outcome(f"overcount-subtract/{name}").violation_of("NoLostWakeup").trace.steps
    assert {"LWLockAttemptLock", "LWLockQueueSelf", "LWLockRelease"} <= {s.function for s in steps}
    assert [s.backend for s in steps if s.remark in ("waits", "sleeps")] == ["b1"]


def test_cbmc_with_contradictory_assumptions_is_an_error(copy):
    start_backends_with(copy, "__CPROVER_assume(me == 0);")
    outcome = copy.outcome(CBMC)
    assert outcome.others is Verdict.ERROR
    assert "no run reaches" in outcome.detail


def test_cbmc_does_not_take_an_empty_spin_for_an_assumption(copy):
    copy.edit(
        WORD,
        "    return port_fetch_sub(",
        "    while (mode == LP_EXCLUSIVE) {\n    }\n    return port_fetch_sub(",
    )
    outcome = copy.outcome(CBMC)
    assert outcome.others is Verdict.UNKNOWN
    assert "bound" in outcome.detail


def test_cbmc_sees_a_race_in_a_large_array(copy):
    race = 'static int big[100]; big[70] = me; ORACLE(Race, big[70] == me, "raced");'
    start_backends_with(copy, race)
    assert copy.outcome(CBMC).verdict_on("Race") is Verdict.REFUTED


def test_cbmc_tells_pso_from_tso(copy):
    copy.edit(WORD, "one_holder(mode), ORDER_FULL)", "one_holder(mode), ORDER_NONE)")
    assert copy.outcome(CBMC).others is Verdict.HOLDS
    steps = copy.outcome("lwlock/cbmc-pso-r-cx").violation_of("MutualExclusion").trace.steps
    assert {("b0", "LWLockRelease"), ("b1", "LWLockAttemptLock")} <= {
        (step.backend, step.function) for step in steps
    }


def test_the_stepper_switches_after_an_atomic_operation_too(copy):
    copy.edit(
        "harness/lwlock/oracles.h",
        "    leave(lock, mode);\n    subject_release(me, lock, mode);",
        "    subject_release(me, lock, mode);\n    leave(lock, mode);",
    )
    assert copy.outcome(STEPPER).verdict_on("MutualExclusion") is Verdict.REFUTED


def test_the_stepper_finds_a_hang_in_a_loop_with_no_spin_delay(copy):
    copy.edit(WAITERS, "port_spin();", ";")
    assert copy.outcome(STEPPER).others is Verdict.HOLDS
    assert copy.outcome(STEPPER, preemptions=3).strength is Strength.BOUNDED
    copy.edit(WAITERS, "port_fetch_and(&lock->state, ~LIST_LOCKED, ORDER_FULL);", "")
    for limit in (None, 3):
        assert copy.outcome(STEPPER, preemptions=limit).violation_of("NoLostWakeup")


def test_the_stepper_reports_each_assertion_that_fails_with_its_own_schedule(copy):
    late = 'static _Atomic int n; if (port_fetch_add(&n, 1, 0) && !me) port_assert_failed("new");'
    start_backends_with(copy, f'port_assert_failed("old"); {late}')
    outcome = copy.outcome(STEPPER)
    assert outcome.others is Verdict.HOLDS
    assert [it.message for it in outcome.violations] == ["old", "new"]
    old, new = (it.steps.steps for it in outcome.violations)
    assert old == (0,) and new[-1] == 0 and 1 in new[2:]


def test_a_search_takes_each_of_several_choices(copy):
    start_backends_with(copy, 'ORACLE(Chosen, engine_choose(3) != 2, "the last");')
    assert copy.outcome(STEPPER).violation_of("Chosen")


def test_the_stepper_reports_a_crash(copy):
    start_backends_with(copy, "if (me) *(volatile int *)8 = 0;")
    assert copy.outcome(STEPPER).verdict_on("NoCrash") is Verdict.REFUTED


def test_code_that_exits_is_no_pass(copy):
    start_backends_with(copy, "extern void _exit(int); _exit(0);")
    assert copy.outcome(STEPPER).others is Verdict.ERROR


def test_code_that_never_yields_runs_out_of_time(copy):
    start_backends_with(copy, "for (volatile int x = 0; !x;) {}")
    assert copy.outcome(STEPPER, timeout=4).others is Verdict.UNKNOWN


def test_725_backends_overflow_the_real_count_and_724_do_not(copy):
    assert copy.outcome("overcount/stepper-late-releasers-724").strength is Strength.SAMPLED
    trace = copy.outcome("overcount/stepper-late-releasers-725").violations[0].trace
    assert (trace.steps[0].backend, trace.steps[0].remark) == ("b724", "holds the lock exclusive")
    assert trace.steps[-1].remark == "holds the lock shared"

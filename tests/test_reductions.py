"""GenMC's reduced port, against the whole one."""

from dataclasses import replace

import pytest
from support import ROOT, Quiet, needs_genmc

from lockproof.core.model import Strength, Verdict, checks_of
from lockproof.mutation import generated
from lockproof.run.pool import Options, Pool
from lockproof.suite.loading import load_suite

pytestmark = needs_genmc

SUITE = load_suite(ROOT)
CHECKS = {check.id.removeprefix("lwlock/genmc-rc11-"): check for check in checks_of(SUITE.claims)}
WORD = "c_ref/lwlock/word.h"
WAITERS = "c_ref/lwlock/waiters.h"
UNLOCK = "    port_fetch_and(&lock->state, ~LIST_LOCKED, ORDER_FULL);\n"
CARRY = "".join(f"port_fetch_{op}(&lock->state, LIST_LOCKED, ORDER_FULL);" for op in ("add", "sub"))


def reduced(name):
    check = CHECKS[name]
    scenario = check.target.scenario
    scenario = replace(scenario, defines={**scenario.defines, "REDUCED": "LIST_LOCKED"})
    return replace(check, id=f"{check.id}-reduced", target=replace(check.target, scenario=scenario))


def test_symmetry_leaves_one_of_each_two_executions(copy):
    outcome = copy.outcome_of(reduced("x-x"), Options())
    assert outcome.strength is Strength.BOUNDED
    one = outcome.explored["executions"]
    copy.edit("harness/programs.h", "b == 1 && SAME", "b == 9 && SAME")
    assert copy.outcome_of(reduced("x-x"), Options()).explored["executions"] == 2 * one > 0


def test_a_wait_list_that_is_never_unlocked_is_a_hang(copy):
    copy.edit(WAITERS, UNLOCK, "    (void)lock;\n")
    assert copy.outcome_of(reduced("x-x"), Options()).violation_of("NoLostWakeup")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (WORD, "return granted;\n", "return granted;\n        return false;\n", "tried again"),
        (WORD, "seen = port_load(&lock->state);", "seen = RELEASE_OK;", "just loaded"),
        (
            WORD,
            "seen = port_load(&lock->state);",
            "seen = port_fetch_add(&lock->state, 0, ORDER_NONE);",
            "just loaded",
        ),
        (WAITERS, UNLOCK, UNLOCK + "for (;;) port_spin();", "no word to wait on"),
        (WAITERS, "e, LIST_LOCKED, O", "e, LIST_LOCKED | HAS_WAITERS, O", "along with"),
        (WAITERS, "    int neighbour;\n", CARRY + "    int neighbour;\n", "a sum sets"),
        (WAITERS, UNLOCK, UNLOCK * 2, "has not locked"),
    ],
)
def test_code_that_a_reduction_does_not_fit_is_an_error(copy, file, old, new, cause):
    copy.edit(file, old, new)
    outcome = copy.outcome_of(reduced("x-x"), Options())
    assert outcome.others is Verdict.ERROR
    assert cause in outcome.detail


@pytest.mark.slow
def test_every_mutant_that_a_whole_search_kills_dies_under_the_reductions(tmp_path):
    mutants = [it for it in generated.in_suite(SUITE) if it.file.startswith("c_ref/lwlock/")]
    pool = Pool(Options(), tmp_path, Quiet())

    def killed(candidates, checks):
        dead = set()
        for check in checks:
            tasks = {it: it.task(check) for it in candidates if it not in dead}
            found = pool.run(tasks.values())
            dead |= {it for it, task in tasks.items() if found[task.name].violations}
        return dead

    whole = killed(mutants, [CHECKS[name] for name in ("x-x", "x-s", "x-ws", "s-wx")])
    assert len(whole) > 10
    assert killed(whole, map(reduced, ("x-x", "x-s", "x-ws", "s-wx"))) == whole

    plain = killed(mutants, [CHECKS[name] for name in ("x-x", "x-s", "xx-x")])
    assert killed(plain, [CHECKS[name] for name in ("x-x-x", "x-s-s", "x-x-s")]) == plain
    print(f"{len(mutants)} mutants: {len(whole)} killed at two backends, {len(plain)} at three")

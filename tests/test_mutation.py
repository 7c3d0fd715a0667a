"""Generated mutants, recorded state counts, and coverage."""

import json

import pytest
from support import ROOT, assert_refused, lockproof

from lockproof.core.model import checks_of
from lockproof.mutation import generated, operators
from lockproof.suite import records
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review

SUITE = load_suite(ROOT)
MUTANTS = generated.in_suite(SUITE)
NO_SIGNAL = "sinval/cleanup.h:SICleanupQueue_signal:flag-2"
SIGNALED = "    queue->slot[laggard].signaled = true;\n"
ONE_CHECK = 'format = 1\nfiles = ["c_ref/sinval/cleanup.h"]\nunder = ["sinval/stepper-long-run"]\n'

EXAMPLE = """
static void f(lock *l)
{
    port_fence(ORDER_RELEASE); /* a < b */
    port_fetch_or(&l->state, FLAG,
                  ORDER_FULL);
    if (port_load(&l->state) < LIMIT)
        port_sem_post(&l->sem);
    Assert(l->count > 0);
}
"""


def test_each_kind_of_change_is_made_and_keeps_the_lines():
    changes = operators.in_c(EXAMPLE)
    kinds = ["barrier", "flag", "order", "recheck", "bound", "post"]
    assert [change.kind for change in changes] == kinds
    texts = [change.applied_to(EXAMPLE) for change in changes]
    assert len({EXAMPLE, *texts}) == 1 + len(kinds)
    assert {text.count("\n") for text in texts} == {EXAMPLE.count("\n")}


def test_every_mutant_has_a_killer_or_a_reason_and_not_both():
    assert [it.id for it in MUTANTS if bool(it.killer) == bool(it.harmless)] == []
    killed = [it for it in MUTANTS if it.killer]
    assert len(killed) >= 100
    assert [it.id for it in killed if it.killer.check not in {c.id for c in it.checks}] == []


@pytest.mark.parametrize("suite", [SUITE, load_review(ROOT)])
def test_the_stepper_kills_whatever_genmc_kills_under_rc11(suite):
    killers = {
        f"{protocol}/{name}": it.check
        for protocol, folder in suite.folders.items()
        for name, it in records.read(folder).killers.items()
    }
    assert any("stepper-" in check for check in killers.values())
    assert [name for name, check in killers.items() if "genmc-rc11" in check] == []
    for bug in suite.bugs:
        needed = {check.id for check in bug.checks if "genmc-rc11" in check.id}
        assert not needed or any(check.tool == "stepper" for check in bug.checks), bug.id


def test_every_model_that_passes_has_its_state_count_recorded():
    refuting = {name for claim in SUITE.claims for name in claim.refuted_by}
    models = {it.id for it in checks_of(SUITE.claims) if it.tool == "tlc"}
    recorded = {
        f"{p}/{name}" for p, it in SUITE.folders.items() for name in records.read(it).states
    }
    assert models - refuting <= recorded <= models


def test_a_changed_state_count_is_reported_and_can_be_recorded(copy):
    path = copy.root / "specs/overcount-subtract/recorded.json"
    original = path.read_text()
    path.write_text(json.dumps({"states": {"tlc-fine-2-updates": 7}}))
    done = copy.run("check", "overcount-subtract/mutual-exclusion", "--tool", "tlc", "--record")
    assert done.returncode == 0
    assert "states, and had 7." in done.stdout
    assert json.loads(path.read_text())["states"].items() <= json.loads(original)["states"].items()


def test_a_kill_shows_its_counterexample_and_a_false_reason_fails(copy):
    done = copy.run("mutate", NO_SIGNAL)
    assert done.returncode == 0
    assert "LaggardsAreSignalled fails" in done.stdout or "ChecksItsArguments fails" in done.stdout
    with (copy.root / "specs/sinval/mutants.toml").open("a") as file:
        file.write(f'[[harmless]]\nmutants = ["{NO_SIGNAL[7:]}"]\nbecause = "I say so"\n')
    done = copy.run("mutate", NO_SIGNAL, "--survivors")
    assert done.returncode == 1
    assert "NOT HARMLESS" in done.stdout


def test_a_survivor_with_no_reason_fails(copy):
    (copy.root / "specs/sinval/mutants.toml").write_text(ONE_CHECK)
    spare = "    static _Atomic int spare;\n    port_store(&spare, true);\n"
    copy.edit("c_ref/sinval/cleanup.h", SIGNALED, spare + SIGNALED)
    done = copy.run("mutate", NO_SIGNAL[:-1] + "1")
    assert done.returncode == 1
    assert "SURVIVES" in done.stdout


def test_a_crash_kills_nothing(copy):
    (copy.root / "specs/sinval/mutants.toml").write_text(ONE_CHECK)
    trap = "    if (!queue->slot[laggard].signaled)\n        __builtin_trap();\n"
    copy.edit("c_ref/sinval/cleanup.h", SIGNALED, SIGNALED + trap)
    done = copy.run("mutate", NO_SIGNAL[:-1] + "1", "--json", "-")
    [mutant] = json.loads(done.stdout)["mutants"]
    assert "refutes NoCrash" in done.stderr
    assert (done.returncode, mutant["killed_by"]) == (1, [])


def test_a_reason_for_a_mutant_that_does_not_exist_is_refused(copy):
    with (copy.root / "specs/wal/mutants.toml").open("a") as file:
        file.write('[[harmless]]\nmutants = ["gone.h:f:flag-1"]\nbecause = "It was"\n')
    assert_refused(copy.run("mutate", "wal/*:*"), "mutants.toml", "gone.h:f:flag-1")


def test_coverage_names_a_branch_and_a_step_that_nothing_reaches(copy):
    copy.edit(
        "c_ref/wal/turn.h",
        "        if (locked)\n            return",
        "        if (me > 9)\n            return 0;\n        if (locked)\n            return",
    )
    arm = '          [] pc = "XLogFlush: recheck"'
    copy.edit("specs/wal/WAL.tla", arm, f'          [] pc = "nowhere" -> FALSE\n{arm}')
    done = copy.run("coverage", "wal/commit-is-durable", "--json", "-")
    unreached = "\n".join(json.loads(done.stdout)["unreached"])
    assert done.returncode == 1
    assert "`me > 9` is never true" in unreached and '`pc = "nowhere"`' in unreached
    assert "`me > 9` is never false" not in unreached and "XLogFlush: recheck" not in unreached


@pytest.mark.slow
def test_every_mutant_of_the_real_files_is_killed_or_explained(postgres):
    done = lockproof("mutate", "--postgres", postgres)
    assert done.returncode == 0, done.stdout
    assert all(records.read(folder).killers for folder in load_review(ROOT).folders.values())

"""What review's checks find in real source: PostgreSQL's old bugs, new ones, and no others."""

import json
import re
import subprocess
from dataclasses import replace
from fnmatch import fnmatch

import pytest
from patching import SUITE, diff_of, outcomes, review, saved, within
from support import LWLOCK_C, ROOT, SINVALADT_C, Quiet, lockproof, needs_genmc

from lockproof.adapters import c_program
from lockproof.core.model import Strength, Verdict, checks_of
from lockproof.mutation import seeded
from lockproof.patching.request import Request
from lockproof.review import prepare
from lockproof.run.pool import Options, Pool
from lockproof.suite.targets import targets_of
from lockproof.system.paths import write_files

REPAIR = ROOT / "patches/overcount-repaired.patch"
LWLOCK_H = "src/include/storage/lwlock.h"
PROC_H, PROC_C = "src/include/storage/proc.h", "src/backend/storage/lmgr/proc.c"


def diff_for(tree, edits, check):
    file = SINVALADT_C if "sinval" in check else LWLOCK_C
    return diff_of(tree, *edits, file=file)


def diff_of_bug(tree, bug):
    old = {edit.file: (tree / edit.file).read_text() for edit in bug.edits}
    new = seeded.edited(bug, old)
    return "".join(diff_of(tree, (old[name], new[name]), file=name) for name in old)


# PostgreSQL's own old bugs are named for the commits that fixed them.
HISTORY = [pytest.param(it, id=it.id) for it in SUITE.bugs if re.search(r"[0-9a-f]{11}", it.id)]


def test_every_check_has_a_seeded_bug_to_catch():
    tried = {check.id for bug in SUITE.bugs if not bug.harmless for check in bug.checks}
    assert [check.id for check in checks_of(SUITE.claims) if check.id not in tried] == []


@pytest.mark.parametrize("bugs", ["postgres/[0-9a-l]*", "postgres/[m-z]*", "postgres-sinval/*"])
def test_each_seeded_bug_is_found_by_name(postgres, bugs):
    own = [it.id for it in SUITE.bugs if fnmatch(it.id, bugs)]
    done = lockproof("mutate", "--postgres", postgres, "--once", "--jobs", 1, "--json", "-", *own)
    assert done.returncode == 0, done.stdout + done.stderr
    assert any(it["killed_by"] for it in json.loads(done.stdout)["mutants"])


@pytest.mark.parametrize(
    ("protocol", "statement"),
    [("postgres", "PGSemaphoreUnlock(waiter->sem)"), ("postgres-sinval", "segP->maxMsgNum = max")],
)
def test_a_side_effect_in_an_assert_fails_each_production_build(
    postgres, tmp_path, protocol, statement
):
    diff = diff_for(postgres, [(f"{statement};", f"Assert(({statement}, true));")], protocol)
    bare = [it.id for it in checks_of(SUITE.claims) if it.id.startswith(f"{protocol}/no-asserts-")]
    bare = [name for name in bare if "startup" not in name]  # nobody is woken there
    asserting, *found = outcomes(
        postgres, tmp_path, [diff], bare[0].replace("no-asserts-", ""), *bare
    )
    assert asserting.others is Verdict.HOLDS
    assert [name for name, it in zip(bare, found, strict=True) if not it.violations] == []


@needs_genmc
@pytest.mark.slow
@pytest.mark.parametrize("bug", HISTORY)
def test_an_old_bug_fails_a_whole_review_unless_it_was_harmless(postgres, tmp_path, bug):
    done, found = review(postgres, tmp_path, saved(tmp_path, diff_of_bug(postgres, bug)))
    assert (done.returncode, found["outcome"]) == ((0, "pass") if bug.harmless else (1, "broken"))
    assert bug.harmless or bug.property in {it["property"] for it in found["faults"]}


@needs_genmc
@pytest.mark.slow
def test_the_repaired_overcount_passes_a_whole_review(postgres, tmp_path):
    done, found = review(postgres, tmp_path, REPAIR)
    assert done.returncode == 0, done.stdout
    assert found["follows_spec"] == {LWLOCK_C: "refuted"}


@needs_genmc
@pytest.mark.slow
@pytest.mark.parametrize("tree", ["postgres15", "postgres"])
def test_every_branch_is_reached_or_has_its_reason(request, tree):
    done = lockproof("coverage", "--postgres", request.getfixturevalue(tree))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("tree", ["postgres15", "postgres"])
@pytest.mark.parametrize("tool", ["stepper", pytest.param("genmc-rc11", marks=needs_genmc)])
def test_both_files_of_a_release_pass(request, tmp_path, tree, tool):
    for protocol, scenarios in (
        ("postgres", ("x-s", "update-var", "clear-var")),
        ("postgres-sinval", ("rejoin", "wraparound")),
    ):
        names = [f"{protocol}/{tool}-{name}" for name in scenarios]
        found = outcomes(request.getfixturevalue(tree), tmp_path, [], *names)
        assert [(it.others, it.violations) for it in found] == [(Verdict.HOLDS, ())] * len(names)


@needs_genmc
@pytest.mark.slow
@pytest.mark.parametrize("tree", ["postgres15", "postgres"])
def test_a_release_passes_a_whole_review(request, tmp_path, tree):
    done, _ = review(request.getfixturevalue(tree), tmp_path)
    assert done.returncode == 0, done.stdout


@needs_genmc
def test_lwwaiting_may_be_assigned_through_a_macro(postgres, tmp_path):
    macro = "#define WAITING(p) ((p)->lwWaiting)\n#define LW_VAL_SHARED"
    diff = diff_of(
        postgres, ("waiter->lwWaiting", "WAITING(waiter)"), ("#define LW_VAL_SHARED", macro)
    )
    [outcome] = outcomes(postgres, tmp_path, [diff], "postgres/genmc-rc11-x-s")
    assert outcome.others is Verdict.HOLDS, outcome


@pytest.mark.parametrize("tool", ["stepper", pytest.param("genmc-rc11", marks=needs_genmc)])
def test_a_wider_wait_event_and_a_use_of_shmemlock_pass(postgres, tmp_path, tool):
    naming = "lock->tranche = tranche_id;"
    diffs = [
        diff_of(
            postgres, (naming, f"SpinLockAcquire(ShmemLock); {naming} SpinLockRelease(ShmemLock);")
        ),
        diff_of(postgres, ("uint32\t\twait_event_info", "uint64 wait_event_info"), file=PROC_H),
        diff_of(postgres, ("uint32", "uint64"), file="src/include/utils/wait_event.h"),
    ]
    [outcome] = outcomes(postgres, tmp_path, diffs, f"postgres/{tool}-x-s")
    assert (outcome.others, outcome.violations) == (Verdict.HOLDS, ())


@needs_genmc
def test_a_struct_may_be_declared_in_the_header_and_defined_in_the_file(postgres, tmp_path):
    declared = ("struct PGPROC;", "struct PGPROC; typedef struct LWLockHandle LWLockHandle;")
    header = diff_of(postgres, declared, file=LWLOCK_H)
    member = ("} LWLockHandle;", "int never_set; } LWLockHandle;")
    for test, broken in (("!", []), ("", ["NoLostWakeup"])):
        used = ("if (check_waiters)", f"if (check_waiters && {test}held_lwlocks[0].never_set)")
        diffs = [header, diff_of(postgres, member, used)]
        [outcome] = outcomes(postgres, tmp_path, diffs, "postgres/genmc-rc11-x-s")
        assert [it.property for it in outcome.violations] == broken
        assert broken or outcome.others is Verdict.HOLDS, outcome


def giving_up_after(tree, spins):
    loop = "while (old_state & LW_FLAG_LOCKED)"
    return diff_of(tree, (loop, f"int spins = 0; {loop} if (++spins > {spins}) return; else"))


def test_a_wait_that_counts_is_bounded_and_the_code_after_a_long_spin_is_run(postgres, tmp_path):
    patient, hasty = (
        outcomes(postgres, tmp_path, [giving_up_after(postgres, it)], "postgres/stepper-x-s")[0]
        for it in (10**9, 1000)
    )
    assert (patient.strength, patient.violations) == (Strength.BOUNDED, ())
    assert "counts its spins" in patient.detail
    assert hasty.violation_of("NoDataRace")


@pytest.mark.slow
def test_a_wait_that_counts_gets_a_verdict_with_three_backends(postgres, tmp_path):
    edit = giving_up_after(postgres, 10**9)
    [found] = outcomes(postgres, tmp_path, [edit], "postgres/stepper-x-x-s")
    assert (found.strength, found.violations) == (Strength.BOUNDED, ())


@pytest.mark.slow
def test_a_wait_that_gives_up_after_a_billion_spins_does_not_pass(postgres, tmp_path):
    patch = saved(tmp_path, giving_up_after(postgres, 10**9))
    done, found = review(postgres, tmp_path, patch, "--tool", "stepper")
    assert (done.returncode, found["outcome"]) == (3, "incomplete")
    assert "is never true" in done.stdout


def test_a_lost_wakeup_is_found_in_15(postgres15, tmp_path):
    diff = diff_of(postgres15, ("if (check_waiters)", "if (check_waiters && mode == LW_SHARED)"))
    [outcome] = outcomes(postgres15, tmp_path, [diff], "postgres/stepper-x-s")
    assert outcome.violation_of("NoLostWakeup")


@needs_genmc
def test_a_rewrite_passes_with_new_names_a_wider_word_a_new_field_and_a_backoff(postgres, tmp_path):
    backoff = """for (int i = 0; i < MyProc->lwSpins && mustwait; i++)
{ pg_spin_delay(); mustwait = LWLockAttemptLock(lock, mode); }
Assert(MyProc->lwSpins == 1);
if (!mustwait)"""
    diffs = [
        diff_of(
            postgres,
            within("LWLockAcquire", "if (!mustwait)", backoff),
            *((name, name.lower()) for name in ("LWLockWakeup", "LWLockQueueSelf")),
            *(("_u32(", "_u64("), ("uint32\t\told", "uint64 old"), ("uint32\t\tdes", "uint64 des")),
            ("((uint32) 1 << 31)", "((uint64) 1 << 50)"),
            ("((uint32) 1 <<", "((uint64) 1 <<"),
        ),
        diff_of(postgres, ("uint32 state;", "uint64 state;"), file=LWLOCK_H),
        diff_of(
            postgres,
            ("\tproclist_node lwWaitLink;", "int lwSpins;\n\tproclist_node lwWaitLink;"),
            file=PROC_H,
        ),
        diff_of(
            postgres,
            ("MyProc->lwWaitMode = 0;", "MyProc->lwWaitMode = 0; MyProc->lwSpins = 1;"),
            file=PROC_C,
        ),
    ]
    found = outcomes(postgres, tmp_path, diffs, "postgres/stepper-xx-x", "postgres/genmc-rc11-r-s")
    assert [(it.others, it.violations) for it in found] == [(Verdict.HOLDS, ())] * 2


@needs_genmc
@pytest.mark.parametrize("barrier", ["pg_memory_barrier();", ""])
def test_an_atomic_counter_in_the_spinlocks_place_needs_its_barriers(postgres, tmp_path, barrier):
    counter = "((pg_atomic_uint32 *) &segP->maxMsgNum)"
    diff = diff_of(
        postgres,
        ("SpinLockAcquire(&segP->msgnumLock);", barrier),
        ("SpinLockRelease(&segP->msgnumLock);", barrier),
        ("segP->maxMsgNum = max;", f"pg_atomic_write_u32({counter}, max);"),
        ("max = segP->maxMsgNum;", f"max = pg_atomic_read_u32({counter});"),
        file=SINVALADT_C,
    )
    [outcome] = outcomes(postgres, tmp_path, [diff], "postgres-sinval/genmc-rc11-send-receive")
    assert outcome.others is Verdict.HOLDS if barrier else outcome.violations


@pytest.mark.parametrize("tool", ["stepper", pytest.param("genmc-rc11", marks=needs_genmc)])
def test_a_deliberate_race_is_reported_at_its_line_until_it_is_declared(postgres, tmp_path, tool):
    note = "lock->last = MyProcNumber;"
    diffs = [
        diff_of(
            postgres, within("LWLockAcquire", "HOLD_INTERRUPTS();", f"HOLD_INTERRUPTS(); {note}")
        ),
        diff_of(
            postgres,
            ("\tproclist_head waiters;", "int last;\n\tproclist_head waiters;"),
            file=LWLOCK_H,
        ),
    ]
    text = (postgres / LWLOCK_C).read_text()
    line = text.count("\n", 0, text.index("HOLD_INTERRUPTS();", text.index("\nLWLockAcquire("))) + 1
    [raced] = outcomes(postgres, tmp_path, diffs, f"postgres/{tool}-x-s")
    race = raced.violation_of("NoDataRace")
    assert "last " in race.message
    assert " ".join([race.message, *race.details]).count(f"lwlock.c:{line}") == 2
    [declared] = outcomes(postgres, tmp_path, diffs, f"postgres/{tool}-x-s", racy=("last",))
    assert (declared.others, declared.violations) == (Verdict.HOLDS, ())


@pytest.mark.slow
def test_an_overcount_is_found_whatever_its_names_and_layout(postgres, tmp_path):
    # The repair undone, with a wider count and with static functions renamed.
    rewrite = diff_of(
        postgres,
        ("(MAX_BACKENDS + 1)\n", "(4 * (MAX_BACKENDS + 1))\n"),
        ("\tMAX_BACKENDS\n", "\t(LW_VAL_EXCLUSIVE - 1)\n"),
        ("(MAX_BACKENDS | LW_VAL", "(LW_SHARED_MASK | LW_VAL"),
        *((name, name.upper()) for name in ("LWLockWakeup", "LWLockQueueSelf", "held_lwlocks")),
    )
    undone = REPAIR.read_text().replace("LW_SHARED && result", "LW_SHARED")
    names = [f"postgres/stepper-late-releasers-{count}" for count in (725, 2100)]
    few, many = outcomes(postgres, tmp_path, [rewrite, undone[undone.index("--- a/") :]], *names)
    assert few.others is Verdict.HOLDS
    assert many.violation_of("MutualExclusion")


@pytest.mark.parametrize("repaired", [True, False])
def test_a_count_of_48_bits_fails_only_if_it_grows_without_bound(postgres, tmp_path, repaired):
    wider = diff_of(
        postgres,
        *(("_u32(", "_u64("), ("uint32\t\told", "uint64 old"), ("uint32\t\tdes", "uint64 des")),
        *((f"((uint32) 1 << {bit})", f"((uint64) 1 << {bit + 32})") for bit in (29, 30, 31)),
        ("(MAX_BACKENDS + 1)\n", "((uint64) 1 << 48)\n"),
        ("(((1<<LW_FLAG_BITS)-1)<<(32-LW_FLAG_BITS))", "((uint64) 7 << 61)"),
        ("(MAX_BACKENDS | LW_VAL_EXCLUSIVE)", "(2 * LW_VAL_EXCLUSIVE - 1)"),
    )
    header = diff_of(postgres, ("uint32 state;", "uint64 state;"), file=LWLOCK_H)
    patch = REPAIR.read_text().replace("_u32(", "_u64(").replace("uint32", "uint64")
    if not repaired:
        patch = patch.replace("LW_SHARED && result", "LW_SHARED")
    diffs = [wider, header, patch[patch.index("--- a/") :]]
    [found] = outcomes(postgres, tmp_path, diffs, "postgres/stepper-drift")
    if repaired:
        assert (found.others, found.violations) == (Verdict.HOLDS, ())
    else:
        assert found.violation_of("NothingPilesUp")


def test_the_targets_c_compiles_without_warnings(postgres, tmp_path):
    side = prepare.as_patched(
        SUITE, Request(postgres), targets_of(SUITE), Pool(Options(), tmp_path, Quiet())
    )
    scenarios = {it.target.scenario.path: it for it in checks_of(SUITE.claims)}
    own = {it: check for it, check in scenarios.items() if it.startswith("harness/targets/")}
    assert set(own) == {str(it.relative_to(ROOT)) for it in ROOT.glob("harness/targets/*/*/*.c")}
    for path, check in own.items():
        order = side.task(replace(check, tool="stepper"), {}).order()
        staged, written = c_program.plan(check.target, "stepper", order.sources, as_one=False)
        write_files(tmp_path, {**order.build, **written})
        flags = [it.replace("-Itree/", "-isystemtree/") for it in staged.flags]
        flags += ["-include", c_program.BOUNDS_HEADER, "-Wall", "-Wextra", "-Werror"]
        subprocess.run(
            ["cc", *flags, "-fsyntax-only", path, order.sources.glue], cwd=tmp_path, check=True
        )

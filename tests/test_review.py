"""What `review` says of a patch to PostgreSQL 18's real source, and how it exits."""

import os
import shutil
import subprocess

import pytest
from patching import LOST_WAKEUP, diff_of, review, saved, verdicts
from support import (
    LWLOCK_C,
    NO_GENMC,
    ROOT,
    SINVALADT_C,
    assert_refused,
    lockproof,
    needs_genmc,
    replace_once,
    snapshot,
)

THREAD = ROOT.parent / "shared/threads/overcount.txt"


def replay(done):
    command = done.stdout.partition("To replay: ")[2].splitlines()[0]
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=False)


def test_a_lost_wakeup_is_blamed_on_its_patch_and_replays(postgres, tmp_path):
    before = snapshot(postgres)
    dropped = ("&lock->state, LW_VAL_EXCLUSIVE);", "&lock->state, LW_VAL_EXCLUSIVE) & 1 /* <b> */;")
    diff = diff_of(postgres, dropped)
    summary = tmp_path / "reply.md"
    done = lockproof("review", "--postgres", postgres, "-", "--markdown", summary, stdin=diff)
    assert done.returncode == 1
    text = (postgres / LWLOCK_C).read_text()
    line = text.count("\n", 0, text.index(dropped[0])) + 1
    for output in (done.stdout, summary.read_text()):
        words = " ".join(output.split())
        assert "postgres/no-lost-wakeup partial REFUTED" in words
        assert "postgres/no-lost-wakeup" in words.rpartition("The patch breaks ")[2]
        assert f"LWLockReleaseInternal lwlock.c:{line}*" in words
        assert "sinvaladt.c, which the patch cannot affect" in words
    assert "postgres-sinval/" not in done.stderr
    assert {it[:4] for it in summary.read_text().splitlines() if "<b>" in it} == {"    "}
    assert str(tmp_path) not in summary.read_text() and "replay" not in summary.read_text()
    again = replay(done)
    assert again.returncode == 1
    assert "NoLostWakeup fails" in again.stdout
    assert snapshot(postgres) == before


@needs_genmc
def test_a_harmless_patch_passes_and_is_told_that_it_leaves_its_spec(postgres, tmp_path):
    diff = diff_of(postgres, ("n < minsig &&", "n <= minsig &&"), file=SINVALADT_C)
    done, found = review(postgres, tmp_path, saved(tmp_path, diff))
    assert (done.returncode, found["outcome"]) == (0, "pass"), done.stdout
    assert set(verdicts(found).values()) == set(found["before"].values()) == {"holds"}
    assert found["unaffected_files"] == [LWLOCK_C]
    assert (len(found["changed_lines"]), found["unrun_lines"]) == (1, [])
    assert found["follows_spec"] == {SINVALADT_C: "refuted"}
    assert "stops following specs/sinval" in " ".join(done.stdout.split())


@pytest.fixture
def own_tree(postgres, tmp_path):
    """A tree that may be written to. What a build does not touch is linked."""
    tree = shutil.copytree(postgres, tmp_path / "my tree", copy_function=os.symlink)
    for name in (LWLOCK_C, SINVALADT_C):
        (tree / name).unlink()
        shutil.copyfile(postgres / name, tree / name)
    return tree


@pytest.mark.slow
def test_a_configured_tree_is_checked_as_it_stands(own_tree, tmp_path):
    bare = ["--without-icu", "--without-readline", "--without-zlib"]
    subprocess.run(
        ["sh", "configure", "-q", *bare, "BISON=echo a b c 99", "FLEX=echo"],
        cwd=own_tree,
        check=True,
    )
    (own_tree / "src/include/storage/lwlocknames.h").write_text("#error stale\n")
    replace_once(own_tree / LWLOCK_C, *LOST_WAKEUP)
    replace_once(own_tree / LWLOCK_C, "Assert(!(oldstate & ", "Assert((oldstate & ")
    before = snapshot(own_tree)
    done, found = review(own_tree, tmp_path, "--tool", "stepper")
    assert done.returncode == 1
    assert verdicts(found)["postgres/no-lost-wakeup"] == "refuted"
    assert verdicts(found)["postgres/assertions-hold"] == "refuted"
    assert snapshot(own_tree) == before


@pytest.mark.skipif(not THREAD.is_file(), reason="the thread's text is not beside the project")
@pytest.mark.slow
def test_the_overcount_thread_fails_and_the_printed_command_replays_it(postgres):
    done = lockproof("review", "--postgres", postgres, THREAD, env=NO_GENMC)
    assert done.returncode == 1
    again = replay(done)
    assert again.returncode == 1
    for output in (done.stdout, again.stdout):
        assert "MutualExclusion fails" in output
        assert "Assert fails: (old_state & LW_LOCK_MASK) != LW_LOCK_MASK (lwlock.c:" in output


def test_a_patch_to_no_checked_file_gets_no_pass(postgres, tmp_path):
    diffs = [
        diff_of(postgres, ("static void", "void"), file="src/backend/storage/lmgr/proc.c"),
        diff_of(postgres, ("sub_ != INT_MIN", "sub_ > INT_MIN"), file="src/include/port/atomics.h"),
    ]
    done, found = review(postgres, tmp_path, saved(tmp_path, *diffs))
    assert done.returncode == 3
    assert "proc.c" in found["conclusion"] and "a stand-in hides" in found["conclusion"]
    assert found["claims"] == []
    assert found["hidden_files"] == ["src/include/port/atomics.h"]


def test_a_patch_that_does_not_compile_is_refused(postgres, tmp_path):
    patch = saved(tmp_path, diff_of(postgres, ("LWLockWakeup(lock);", "LWLockWakeUp(lock);")))
    done = lockproof("review", "--postgres", postgres, patch)
    assert_refused(done, "does not compile", "LWLockWakeUp")


def test_a_patch_that_reads_a_setting_from_elsewhere_gets_no_pass(postgres, tmp_path):
    needy = ("if (check_waiters)", "if (check_waiters && !enableFsync)")
    patch = saved(tmp_path, diff_of(postgres, needy))
    done = lockproof("review", "--postgres", postgres, patch, "--tool", "genmc")
    assert done.returncode == 3
    assert "enableFsync" in done.stderr


def test_a_patch_to_a_public_calls_parameters_gets_no_pass(postgres, tmp_path):
    more = ("uint64 *newval)", "uint64 *newval, uint32 event)")
    diffs = [diff_of(postgres, more, file=it) for it in (LWLOCK_C, "src/include/storage/lwlock.h")]
    done = lockproof("review", "--postgres", postgres, saved(tmp_path, *diffs))
    assert done.returncode == 3
    assert "public calls changed" in done.stderr and "LWLockWaitForVar" in done.stderr


def test_a_patch_that_needs_more_than_a_stand_in_has_gets_no_pass(postgres, tmp_path):
    needy = ("finish_spin_delay(&delayStatus)", "set_spins_per_delay(DEFAULT_SPINS_PER_DELAY)")
    done = lockproof("review", "--postgres", postgres, saved(tmp_path, diff_of(postgres, needy)))
    assert done.returncode == 3
    assert "stand-ins" in done.stderr and "set_spins_per_delay" in done.stderr


def test_a_racy_field_that_the_code_does_not_have_is_refused(postgres):
    assert_refused(lockproof("review", "--postgres", postgres, "--racy", "nosuch"), "--racy nosuch")

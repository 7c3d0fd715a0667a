"""`review` on PostgreSQL 18's real source."""

import difflib
import json
import subprocess

import pytest
from support import NO_GENMC, ROOT, Quiet, assert_refused, lockproof, needs_genmc, replace_once

from lockproof import review
from lockproof.adapters.c_program import include_flags
from lockproof.claims import load_review
from lockproof.model import Verdict, checks_of
from lockproof.pool import Options, Task, run_tasks
from lockproof.postgres import patches
from lockproof.postgres.tree import LWLOCK_C
from lockproof.process import Shell

THREAD = ROOT.parent / "shared/threads/overcount.txt"
REPAIR = ROOT / "patches/overcount-repaired.patch"


def snapshot(tree):
    return {path: (s.st_mtime_ns, s.st_ctime_ns) for path in tree.rglob("*") if (s := path.lstat())}


@pytest.fixture
def patch(postgres, tmp_path):
    """Makes a patch from replacements, each of which is made wherever it fits."""

    def make(*replacements, file=LWLOCK_C):
        old = new = (postgres / file).read_text()
        for find, replacement in replacements:
            assert find in new
            new = new.replace(find, replacement)
        diff = difflib.unified_diff(
            old.splitlines(True), new.splitlines(True), f"a/{file}", f"b/{file}"
        )
        path = tmp_path / f"a patch to {file.replace('/', '-')}"
        path.write_text("".join(diff))
        return path

    return make


@pytest.fixture
def outcomes(postgres, tmp_path):
    """Runs just the named checks of a review."""

    def run(files, *names):
        suite = load_review(ROOT)
        subject = review.prepare(suite, postgres, files, Options(), tmp_path, Quiet())
        checks = {check.id: check for check in checks_of(suite.claims)}
        tasks = [Task(name, checks[f"postgres/{name}"], ROOT, subject) for name in names]
        return run_tasks(tasks, Options(), tmp_path, Quiet())

    return run


@pytest.mark.parametrize("tools", [["--tool", "stepper"], pytest.param([], marks=pytest.mark.slow)])
def test_postgresql_18_passes_and_is_not_written_to(postgres, tools):
    before = snapshot(postgres)
    done = lockproof("review", "--postgres", postgres, *tools)
    assert done.returncode == 0, done.stdout + done.stderr
    assert snapshot(postgres) == before


@pytest.mark.slow
def test_the_repair_passes(postgres):
    done = lockproof("review", "--postgres", postgres, REPAIR, "--json", "-")
    assert done.returncode == 0, done.stdout + done.stderr
    verdicts = {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}
    assert verdicts["postgres/mutual-exclusion"] == "holds"


@pytest.mark.skipif(not THREAD.is_file(), reason="the thread's text is not beside the project")
@pytest.mark.slow
def test_the_overcount_thread_fails_and_the_printed_command_replays_it(postgres):
    done = lockproof("review", "--postgres", postgres, THREAD, env=NO_GENMC)
    assert done.returncode == 1
    command = done.stdout.partition("To replay: ")[2].splitlines()[0]
    again = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert again.returncode == 1
    for output in (done.stdout, again.stdout):
        assert "MutualExclusion fails" in output
        assert "Assert fails: (old_state & LW_LOCK_MASK) != LW_LOCK_MASK (lwlock.c:" in output
    assert again.stdout.index("Assert fails") < again.stdout.index("MutualExclusion fails")


@pytest.mark.slow
def test_an_overcount_is_found_whatever_its_names_and_layout(patch, outcomes, tmp_path):
    # The repair undone, with a wider count and with every static function renamed.
    undone = tmp_path / "undone.patch"
    undone.write_text(REPAIR.read_text().replace("LW_SHARED && result", "LW_SHARED"))
    rewrite = patch(
        ("(MAX_BACKENDS + 1)\n", "(4 * (MAX_BACKENDS + 1))\n"),
        ("\tMAX_BACKENDS\n", "\t(LW_VAL_EXCLUSIVE - 1)\n"),
        ("(MAX_BACKENDS | LW_VAL", "(LW_SHARED_MASK | LW_VAL"),
        *((name, name.upper()) for name in ("LWLockWakeup", "LWLockQueueSelf", "held_lwlocks")),
    )
    found = outcomes([rewrite, undone], "stepper-late-releasers-725", "stepper-late-releasers-2100")
    assert found["stepper-late-releasers-725"].others is Verdict.HOLDS
    assert found["stepper-late-releasers-2100"].violation_of("MutualExclusion")


def test_independent_bugs_are_each_found_by_name(patch, outcomes):
    broken = patch(
        ("proclist_push_head(&lock->waiters", "proclist_push_tail(&lock->waiters"),
        ("while (extraWaits-- > 0)", "while (extraWaits-- > 1)"),
        ("\tpg_atomic_exchange_u64(valptr, val);\n\n\tLWLockRelease", "\tLWLockRelease"),
    )
    expected = {
        "stepper-update-past-locker-p3": "NoMissedUpdate",
        "stepper-stray-second-lock": "PostsBalance",
        "stepper-clear-var": "WaitForVarSeesHolder",
    }
    found = outcomes([broken], *expected)
    assert {name: outcome.violations[0].property for name, outcome in found.items()} == expected


@needs_genmc
def test_a_missing_write_barrier_is_found_by_genmc_alone(patch, outcomes):
    broken = patch(
        ("pg_write_barrier();", ""), ("num_held_lwlocks", "count"), ("LWLockWakeup", "wake_them")
    )
    found = outcomes([broken], "genmc-rc11-stray-second-lock", "stepper-stray-second-lock")
    assert found["stepper-stray-second-lock"].others is Verdict.HOLDS
    race = found["genmc-rc11-stray-second-lock"].violation_of("NoDataRace")
    assert "lwWaitLink" in race.message
    assert "wake_them" in {step.function for step in race.trace.steps}


def test_a_tree_that_is_missing_or_not_postgresql_is_refused(tmp_path):
    assert_refused(lockproof("review", "--postgres", tmp_path / "none"), "none is not a folder")
    assert_refused(lockproof("review", "--postgres", tmp_path), "not a PostgreSQL source tree")


@pytest.mark.slow
def test_a_patch_that_cannot_be_applied_is_refused(postgres, tmp_path):
    def refused(*files, cause):
        assert_refused(lockproof("review", "--postgres", postgres, *files), cause)

    refused(tmp_path / "none", cause="cannot read")
    refused(ROOT / "LICENSE", cause="does not apply")
    refused(REPAIR, REPAIR, cause="does not apply")
    escape = tmp_path / "escape.patch"
    escape.write_text("--- /dev/null\n+++ b/../outside\n@@ -0,0 +1 @@\n+x\n")
    refused(escape, cause="invalid path")


@pytest.mark.slow
def test_a_patch_that_does_not_compile_is_refused(postgres, patch):
    broken = patch(("LWLockWakeup(lock);", "LWLockWakeUp(lock);"))
    assert_refused(
        lockproof("review", "--postgres", postgres, broken), "not compile", "LWLockWakeUp"
    )


def test_a_patch_to_nothing_that_is_checked_gets_no_pass(postgres, patch):
    unused = patch(("static", "static "), file="src/backend/storage/lmgr/proc.c")
    harmless = patch(
        ("#include <limits.h>", "#include <limits.h> /* x */"), file="src/include/port/atomics.h"
    )
    done = lockproof("review", "--postgres", postgres, harmless, unused)
    assert done.returncode == 3
    assert "port/atomics.h" in done.stderr


def test_a_patch_that_reads_a_setting_from_elsewhere_gets_no_pass(postgres, patch):
    needy = patch(("if (check_waiters)", "if (check_waiters && !enableFsync)"))
    done = lockproof("review", "--postgres", postgres, needy, "--tool", "genmc")
    assert done.returncode == 3
    assert "enableFsync" in done.stderr


@pytest.mark.slow
def test_a_configured_tree_with_a_change_of_its_own_is_checked_as_it_stands(postgres, tmp_path):
    built = review.prepare(
        load_review(ROOT), postgres, [], Options(), tmp_path, Quiet()
    ).tree.folder
    flags = [*include_flags("stepper", "lwlock"), "-Iharness/postgres/shadow", "-DBACKENDS=2"]
    glue = [f"-isystem{built}/src/include", "-D_GNU_SOURCE", "harness/postgres/lwlock_subject.c"]
    warnings = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    subprocess.run(["cc", *warnings, *flags, *glue], cwd=ROOT, check=True)

    replace_once(built / LWLOCK_C, "if (check_waiters)", "if (check_waiters && false)")
    before = snapshot(built)
    done = lockproof("review", "--postgres", built, "--tool", "stepper")
    assert done.returncode == 1
    assert "postgres/no-lost-wakeup is refuted" in done.stdout
    assert snapshot(built) == before


def test_a_patch_saved_on_windows_applies_the_same(postgres, tmp_path):
    results = []
    for text in (REPAIR.read_bytes(), REPAIR.read_bytes().replace(b"\n", b"\r\n")):
        target = tmp_path / "tree" / LWLOCK_C
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes((postgres / LWLOCK_C).read_bytes())
        (tmp_path / "pasted").write_bytes(text)
        assert patches.apply(Shell(tmp_path / "tree", 60), tmp_path / "pasted") == [LWLOCK_C]
        results.append(target.read_text().split())
    assert results[0] == results[1] != (postgres / LWLOCK_C).read_text().split()

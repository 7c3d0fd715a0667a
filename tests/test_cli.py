"""The command line, as a user meets it."""

import json
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import NO_GENMC, ROOT, assert_refused, lockproof

SUBTRACT = "overcount-subtract/no-lost-wakeup"


def test_list_shows_the_matching_claims_with_their_bounds():
    done = lockproof("list", "overcount/mutual-*")
    assert "overcount/tlc-directed-5" in done.stdout
    assert "backends=725" in done.stdout
    assert "lwlock/" not in done.stdout


@pytest.mark.parametrize("command", ["list", "check", "explain", "mutate"])
def test_a_pattern_that_matches_nothing_is_refused(command):
    assert_refused(lockproof(command, "lwlock/[no]*such"), "'lwlock/[no]*such' matches no")


def test_a_malformed_claims_file_is_refused(copy):
    copy.edit("specs/lwlock/claims.toml", "format = 1", "format = [")
    assert_refused(copy.run("check"), "specs/lwlock/claims.toml")


@pytest.mark.parametrize(
    "arguments", [("--tier", "huge"), ("--jobs", "0"), ("--tool", "spin"), ("--json", "no/such/f")]
)
def test_bad_options_exit_with_2(arguments):
    assert lockproof("check", *arguments).returncode == 2


def test_json_has_the_promised_fields_and_nothing_else_is_printed():
    done = lockproof("check", "lwlock/readers-share", SUBTRACT, "--tool", "stepper", "--json", "-")
    document = json.loads(done.stdout)
    holds, refuted = document["claims"]
    assert (done.returncode, document["format"]) == (0, 1)
    assert (holds["id"], holds["expected"], holds["verdict"]) == (
        "lwlock/readers-share",
        "holds",
        "holds",
    )
    assert holds["statement"].startswith("A reader")
    left_out = next(it for it in holds["checks"] if it["tool"] == "genmc")
    [check] = (it for it in holds["checks"] if it["verdict"] != "not-run")
    assert (left_out["tool"], left_out["verdict"]) == ("genmc", "not-run")
    assert (check["tool"], check["strength"], check["bounds"]["backends"]) == (
        "stepper",
        "exhaustive",
        2,
    )
    assert check["seconds"] > 0
    assert [c["verdict"] for c in refuted["checks"]] == ["not-run", "not-run", "refuted"]


def test_a_check_that_serves_two_claims_runs_once():
    done = lockproof("check", "lwlock/no-missed-update", "lwlock/wait-for-*", "--tool", "stepper")
    assert done.stderr.count("lwlock/stepper-clear-var:") == 1


def test_without_genmc_its_checks_are_counted_and_strict_fails():
    arguments = ("check", SUBTRACT, "--tool", "genmc", "--tool", "stepper")
    done = lockproof(*arguments, env=NO_GENMC)
    assert done.returncode == 0
    assert "1 genmc checks were not run" in done.stdout
    assert "MPI-SWS/genmc" in done.stdout
    assert lockproof(*arguments, "--strict", env=NO_GENMC).returncode == 3
    assert lockproof("check", SUBTRACT, "--tool", "genmc", env=NO_GENMC).returncode == 3


def test_a_changed_verdict_exits_with_1_and_its_schedule_replays(copy):
    copy.edit("c_ref/lwlock/holders.h", "mode == LP_SHARED ? EXCLUSIVE : LOCK_MASK", "LOCK_MASK")
    done = copy.run("check", "lwlock/readers-share")
    assert done.returncode == 1
    command = done.stdout.partition("To replay: ")[2].splitlines()[0]
    again = subprocess.run(
        command, shell=True, cwd=copy.root, capture_output=True, text=True, check=False
    )
    assert again.returncode == 1
    assert "ReadersShare fails" in again.stdout


def test_a_counterexample_in_format_1_still_shows_its_fault(tmp_path):
    steps = [*map(int, "0000001111111111111110011")]
    saved = {"format": 1, "check": "overcount-subtract/stepper-x-s", "steps": steps}
    (tmp_path / "saved").write_text(json.dumps(saved))
    done = lockproof("replay", tmp_path / "saved")
    assert done.returncode == 1 and "NoLostWakeup fails" in done.stdout


def test_schedules_of_format_1_replay(tmp_path):
    saved = tmp_path / "saved.json"
    saved.write_text('{"format":1,"check":"lwlock/stepper-xx-x","steps":[0,1,0,1]}')
    assert lockproof("replay", saved).stdout == "No violation on this schedule.\n"
    saved.write_text('{"format":1,"check":"lwlock/stepper-xx-x","steps":[7]}')
    assert lockproof("replay", saved).returncode == 3
    saved.write_text('{"format":1}')
    assert_refused(lockproof("replay", saved), "not a saved schedule")


def test_explain_tells_the_overcount_story_in_a_short_table():
    done = lockproof("explain", "overcount/mutual-exclusion", env={"COLUMNS": "100"})
    assert done.returncode == 0
    assert "MutualExclusion ==" in done.stdout
    table = done.stdout[done.stdout.index("  b0 ") :].splitlines()
    assert table[0].split() == ["b0", "b1", "b2", "b3", "b4", "what", "changed"]
    assert len(table) < 60
    assert max(map(len, table)) <= 100
    assert "stops at LWLockWakeup" in done.stdout
    assert "holds none -> shared" in table[-3]


def test_verbose_commands_work_when_pasted(tmp_path):
    env = {"XDG_CACHE_HOME": str(tmp_path / "a shared cache's place")}
    done = lockproof("check", "lwlock/readers-share", "-v", env=env)
    script = "\n".join(line for line in done.stderr.splitlines() if line.startswith("(cd "))
    again = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    assert again.stdout.startswith("end\tcomplete")


def test_mutate_fails_on_a_bug_that_is_missed_or_does_not_apply(copy):
    bug = "lwlock/c-readers-exclude-readers"
    [mutant] = json.loads(copy.run("mutate", bug, "--json", "-").stdout)["mutants"]
    assert mutant["killed_by"] == ["lwlock/stepper-readers-share"]
    assert mutant["harmless_because"] is None
    edits = [("((void)mode, LOCK_MASK)", "EXCLUSIVE", 1), ("'EXCLUSIVE'", "'not C'", 3)]
    for old, new, status in edits:
        copy.edit("specs/lwlock/bugs.toml", old, new)
        assert copy.run("mutate", bug).returncode == status
    copy.edit("specs/lwlock/bugs.toml", "? EXCLUSIVE : LOCK_MASK", "? gone")
    assert_refused(copy.run("mutate", bug), bug, "0 times")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_child(ending):
    runner = psutil.Popen(
        [sys.executable, "-m", "lockproof", "check", "lwlock/*", "--tool", "tlc", "--no-cache"],
        stderr=subprocess.PIPE,
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    children = []
    deadline = time.monotonic() + 60
    while not children and time.monotonic() < deadline:
        time.sleep(3)
        children = runner.children(recursive=True)
    runner.send_signal(ending)
    runner.communicate(timeout=10)
    assert runner.returncode == 130
    assert children
    assert [child for child in children if child.is_running()] == []


def test_doctor_says_what_is_missing_and_fetches_nothing(tmp_path):
    env = {**NO_GENMC, "XDG_CACHE_HOME": str(tmp_path), "TLA2TOOLS_JAR": "", "CBMC": "no-such-cbmc"}
    lines = lockproof("doctor", env=env).stdout.splitlines()
    assert [line.split()[:2] for line in lines[:4]] == [
        ["tlc", "missing"],
        ["genmc", "missing"],
        ["cbmc", "missing"],
        ["stepper", "found"],
    ]
    assert "first use" in lines[0]
    assert not list(tmp_path.rglob("*.jar"))

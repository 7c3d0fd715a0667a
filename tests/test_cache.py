"""A cached result is never one of other inputs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import lockproof
from lockproof.core.model import checks_of
from lockproof.run import worker
from lockproof.run.pool import Task
from lockproof.suite.loading import load_suite

CLAIM = "lwlock/readers-share"


@pytest.fixture
def check(copy, tmp_path):
    def run(*options, **env):
        env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
        done = copy.run("check", CLAIM, "--json", "-", *options, env=env)
        [result] = [
            c for c in json.loads(done.stdout)["claims"][0]["checks"] if c["tier"] == "quick"
        ]
        return result["verdict"], result["cached"]

    return run


def test_a_result_is_reused_until_something_that_it_read_changes(check, copy, tmp_path):
    assert check() == ("holds", False)
    copy.edit("c_ref/wal/turn.h", "The stock", "The usual")
    assert check() == ("holds", True)
    assert check("--no-cache") == ("holds", False)
    assert check(CC="cc -O1") == ("holds", False)

    # An entry that is cut short, altered, or another's counts as absent.
    entries = sorted((tmp_path / "cache/lockproof/results").iterdir())
    texts = [entry.read_text() for entry in entries]
    for damaged in (texts[::-1], [it.replace('"holds"', '"error"') for it in texts], ["\0", ""]):
        for entry, text in zip(entries, damaged, strict=True):
            entry.write_text(text)
        assert check() == ("holds", False)

    copy.edit("c_ref/lwlock/holders.h", "? EXCLUSIVE : LOCK_MASK", "? LOCK_MASK : LOCK_MASK")
    assert check() == ("refuted", False)
    assert check() == ("refuted", True)


def test_a_run_that_was_cut_short_is_not_kept(check):
    assert check("--timeout", "0.01") == ("unknown", False)
    assert check() == ("holds", False)


def test_runs_at_once_agree_beside_one_that_is_killed(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    command = [sys.executable, "-m", "lockproof", "check", CLAIM]
    runs = [subprocess.Popen(command, cwd=copy.root, stderr=subprocess.PIPE) for _ in range(3)]
    runs[0].stderr.readline()
    runs[0].kill()
    assert [run.wait() for run in runs[1:]] == [0, 0]
    assert copy.run("check", CLAIM).stdout.count("1 results are cached") == 1


def test_a_tool_is_given_only_what_it_reads():
    suite = load_suite(ROOT)
    checks = {check.id: check for check in checks_of(suite.claims)}

    def files(name):
        return set(Task(name, checks[name], suite.files).order().build)

    assert {"specs/rwlock/RWLock.tla", "models/lwlock/fine-3.cfg"} < files("lwlock/tlc-fine-3")
    assert not [it for it in files("lwlock/tlc-fine-3") if "overcount" in it or "c_ref" in it]
    assert {"c_ref/lwlock/list.h", "harness/engines/genmc/main.c"} < files("fair-2/genmc-rc11-x-s")


def test_the_key_covers_all_the_code_that_the_adapters_use():
    package = Path(lockproof.__file__).parent
    deciding = {path for pattern in worker.DECIDING_CODE for path in package.glob(pattern)}
    # These find a tool, a folder or a digest. What they give is in the key.
    harmless = {"build", "cache", "class_archive", "paths", "toolchain"}
    for path in deciding:
        for module, names in re.findall(r"from lockproof\.(\S*) import (.*)", path.read_text()):
            place = package / module.replace(".", "/")
            for used in [place / it for it in names.split(", ")] if place.is_dir() else [place]:
                own = {used.with_suffix(".py"), used / "__init__.py", place / "__init__.py"}
                assert used.name in harmless or own & deciding, f"{path} imports {used.name}"

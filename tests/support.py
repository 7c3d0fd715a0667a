"""Helpers that the tests share."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from lockproof.core.model import checks_of
from lockproof.run.pool import Options, Pool, Task
from lockproof.suite.loading import load_suite
from lockproof.system.paths import SUITE_FOLDERS

ROOT = Path(__file__).resolve().parent.parent
LWLOCK_C = "src/backend/storage/lmgr/lwlock.c"
SINVALADT_C = "src/backend/storage/ipc/sinvaladt.c"
NO_GENMC = {"GENMC": "no-such-genmc"}

needs_genmc = pytest.mark.skipif(
    not (os.environ.get("GENMC") or shutil.which("genmc")), reason="GenMC is not installed"
)


class Quiet:
    def say(self, message):
        pass

    def expect(self, count):
        pass

    def started(self, task):
        pass

    def finished(self, task, outcome):
        pass


def lockproof(*arguments, env=None, cwd=ROOT, stdin=""):
    """Runs the command. From inside a Copy's folder, it runs that copy."""
    return subprocess.run(
        [sys.executable, "-m", "lockproof", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=900,
        check=False,
    )


def assert_refused(done, *words):
    assert done.returncode == 2, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout == ""
    assert done.stderr.count("lockproof: ") == 1
    for word in words:
        assert word in done.stderr


def snapshot(tree):
    return {path: (s.st_mtime_ns, s.st_ctime_ns) for path in tree.rglob("*") if (s := path.lstat())}


def replace_once(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1, f"{path} has {old!r} {text.count(old)} times"
    path.write_text(text.replace(old, new))


class Copy:
    """A copy of the project that a test can edit."""

    def __init__(self, folder):
        self.root = folder / "project"
        self.scratch = folder / "scratch"
        for name in (*SUITE_FOLDERS, "lockproof"):
            shutil.copytree(ROOT / name, self.root / name)

    def edit(self, name, old, new):
        replace_once(self.root / name, old, new)

    def run(self, *arguments, env=None):
        return lockproof(*arguments, env=env, cwd=self.root)

    def outcome(self, check_id, timeout=120, **target_changes):
        check = next(c for c in checks_of(load_suite(self.root).claims) if c.id == check_id)
        check = replace(check, target=replace(check.target, **target_changes))
        return self.outcome_of(check, Options(timeout=timeout))

    def outcome_of(self, check, options):
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        pool = Pool(replace(options, use_cache=False), self.scratch, Quiet())
        return pool.run([Task("it", check, load_suite(self.root).files)])["it"]

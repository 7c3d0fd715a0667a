"""What a user does with an idea of their own: the tutorial, other bounds, and the plain tools."""

import json
import re
import shlex
import subprocess

import pytest
from support import ROOT, assert_refused, lockproof, needs_genmc


@pytest.mark.parametrize(("page", "least"), [("tutorial", 3), ("models", 2)])
def test_the_tutorial_does_what_it_says(tmp_path, page, least):
    page = (ROOT / f"docs/{page}.md").read_text()
    blocks = re.findall(r"(?:`(\S+)`:\n\n)?```(\w*)\n(.*?)```", page, re.DOTALL)
    commands = 0
    for name, language, text in blocks:
        if language == "sh":
            command, _, status = text.partition("# exits with ")
            done = lockproof(*shlex.split(command)[1:], cwd=tmp_path)
            assert done.returncode == int(status), done.stdout + done.stderr
            commands += 1
        elif language:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        else:
            assert " ".join(text.split()) in " ".join(done.stdout.split())
    assert commands >= least


def test_a_set_bound_reaches_the_tool_and_leaves_out_checks_that_lack_it():
    arguments = ("sinval/laggards-*", "lwlock/readers-share", "--json", "-")
    done = lockproof("check", *arguments, "--set", "lp_sinval_wraparound=300")
    [claim] = json.loads(done.stdout)["claims"]
    assert claim["checks"][0]["bounds"]["lp_sinval_wraparound"] == 300
    assert "rebasing must leave each message where it lies" in claim["checks"][0]["detail"]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("backends", "NAME=VALUE"),
        ("x=$(id)", "NAME=VALUE"),
        ("bakends=3", "bakends"),
        ("memory=tso", "memory"),
    ],
)
def test_a_setting_that_cannot_be_made_is_refused(setting, cause):
    assert_refused(lockproof("check", "lwlock/mutual-exclusion", "--set", setting), cause)


def test_a_users_suite_may_not_be_empty_or_hide_the_projects_files(tmp_path):
    assert_refused(lockproof("list", "--suite", tmp_path), "has no specs/PROTOCOL/claims.toml")
    (tmp_path / "specs/mine").mkdir(parents=True)
    (tmp_path / "specs/lwlock").mkdir()
    for name in ("mine/claims.toml", "lwlock/LWLock.tla"):
        (tmp_path / "specs" / name).touch()
    assert_refused(lockproof("list", "--suite", tmp_path), "LWLock.tla", "rename")


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("overcount-subtract/tlc-fine-2-updates", "No error has been found"),
        pytest.param("lwlock/genmc-rc11-x-x", "No errors were detected", marks=needs_genmc),
    ],
)
def test_an_exported_check_runs_under_its_tool_alone(tmp_path, check, words):
    command = lockproof("export", check, tmp_path / "a folder").stdout
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=True)
    assert words in done.stdout + done.stderr
    assert_refused(lockproof("export", check, tmp_path / "a folder"), "not an empty folder")

"""A review has one outcome, and the exit code, the last line and every report give it."""

import html
import json
import re
from xml.etree import ElementTree

import pytest
from support import NO_GENMC, assert_refused, lockproof, needs_genmc, replace_once
from toy_review import TOY_C, USER_C

HARMLESS = ("value * SCALE", "SCALE * value")
WRONG_VALUE = ("value * SCALE", "value * SCALE + SCALE")
WRONG_DOUBLE = ("n + n", "n + n + 1")
NO_BARRIER = ("    pg_write_barrier();\n", "")
SPARE = ("n + ONLY_SPARE", "ONLY_SPARE + n")
OLD_RACE = (
    "    if (box == NULL",
    "    if (box->toy_value == 99)\n        return 0;\n    if (box == NULL",
)
TOO_SHORT = ("--timeout", "0.001", "--no-cache")

# The tree's own fault, the patch, options, the outcome, and its exit code without and with --gate.
KINDS = {
    "pass": (None, HARMLESS, (), 0, 0),
    "incomplete": (None, SPARE, (), 3, 0),
    "broken": (None, NO_BARRIER, (), 1, 1),
    "broken-before": (WRONG_DOUBLE, HARMLESS, (), 1, 0),
    "failed": (None, HARMLESS, TOO_SHORT, 3, 3),
}


def verdicts(found):
    return {claim["id"]: claim["verdict"] for claim in found["claims"]}


@pytest.mark.parametrize("gate", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_report_agrees(toy, tmp_path, kind, gate):
    fault, edit, options, *statuses = KINDS[kind]
    if fault:
        replace_once(toy.tree / TOY_C, *fault)
    page, junit, reply = (tmp_path / name for name in ("page", "junit.xml", "reply.md"))
    reports = ("--html", page, "--junit", junit, "--markdown", reply, *["--gate"] * gate)
    done, found = toy.review([toy.diff(edit)], *options, *reports)

    status, sentence = statuses[gate], found["conclusion"]
    assert (done.returncode, found["exit_status"], found["outcome"]) == (status, status, kind)
    assert done.stdout.splitlines()[-1].endswith(sentence)
    assert (len(done.stdout.splitlines()) == 1) == (gate and status == 0)
    assert sentence in " ".join(reply.read_text().split())
    shown = re.search(r'class="conclusion (.*?)">(.*?)</p>', (page / "index.html").read_text())
    assert (shown[1], html.unescape(shown[2])) == (kind, sentence)
    suite = ElementTree.parse(junit).find("testsuite")
    assert suite.findtext("*[@name='outcome']/system-out") == sentence
    assert (suite.find("*[@name='outcome']/*[@type]") is None) == (kind == "pass")
    assert (suite.get("failures") != "0") == (status == 1)
    assert suite.get("errors") != "0" if status == 3 else status or suite.get("errors") == "0"


@pytest.mark.parametrize(("options", "env"), [((), NO_GENMC), (("--tool", "stepper"), None)])
def test_without_genmc_a_missing_barrier_is_found_and_a_harmless_patch_passes(
    toy, tmp_path, options, env
):
    done, found = toy.review([toy.diff(NO_BARRIER)], *options, env=env)
    assert (done.returncode, verdicts(found)["toy/no-data-race"]) == (1, "refuted")
    told, _, trace = done.stdout.partition("no-data-race is refuted")[2].partition("what changed")
    assert "accesses to toy_value in" in told and told.count("toy.c:") == 2 and trace

    reports = ("--junit", tmp_path / "junit.xml", "--html", tmp_path)
    done, found = toy.review([toy.diff(HARMLESS)], *options, *reports, env=env)
    assert (done.returncode, found["outcome"], found["unrun_lines"]) == (0, "pass", [])
    assert "GenMC did not run" in found["conclusion"]
    assert verdicts(found) == {"toy/delivers": "partial", "toy/no-data-race": "partial"}
    assert re.search(r"toy/delivers +partial +partial", done.stdout)
    assert 'badge partial">partial' in (tmp_path / "index.html").read_text()
    assert (
        ElementTree.parse(tmp_path / "junit.xml").find("*/*[@name='delivers']/skipped") is not None
    )


@needs_genmc
def test_genmc_alone_makes_no_pass(toy):
    done, found = toy.review([toy.diff(HARMLESS)], "--tool", "genmc")
    assert done.returncode == 3 and "without --tool" in found["conclusion"]


def test_a_missing_tool_fails_a_strict_gate(toy):
    assert toy.run([toy.diff(HARMLESS)], "--gate", "--strict", env=NO_GENMC).returncode == 3


def test_a_tree_as_it_stands_passes_without_genmc_unless_it_has_a_race(toy):
    assert toy.review([], env=NO_GENMC)[1]["outcome"] == "pass"
    replace_once(toy.tree / TOY_C, *OLD_RACE)
    assert toy.review([], env=NO_GENMC)[1]["outcome"] == "broken-before"


@pytest.mark.parametrize("env", [NO_GENMC, pytest.param(None, marks=needs_genmc)])
def test_a_race_that_the_tree_had_is_known_and_hides_nothing(toy, env):
    replace_once(toy.tree / TOY_C, *OLD_RACE)
    done, found = toy.review([toy.diff(HARMLESS)], env=env)
    assert (done.returncode, {it["blame"] for it in found["faults"]}) == (0, {"known"})
    assert "had these races before" in found["conclusion"] and "toy_value" in found["conclusion"]

    done, found = toy.review([toy.diff(NO_BARRIER)], env=env)
    new = {it["property"] for it in found["faults"] if it["blame"] == "patch"}
    assert done.returncode == 1 and "Delivers" in new and "STALE" in done.stdout


def test_an_old_fault_does_not_hide_a_new_one_under_the_same_claim(toy):
    replace_once(toy.tree / TOY_C, *WRONG_DOUBLE)
    done, found = toy.review([toy.diff(WRONG_VALUE)], "--gate", env=NO_GENMC)
    assert (done.returncode, found["conclusion"]) == (1, "The patch breaks toy/delivers.")
    blames = {it["check"]: it["blame"] for it in found["faults"]}
    assert blames == {"toy/stepper-twice": "tree", "toy/stepper-hand-over": "patch"}
    assert "the value changed" in done.stdout


def test_an_old_failed_assert_is_known_on_another_line_and_hides_no_new_one(toy):
    replace_once(toy.tree / TOY_C, "value < TOY", "value > TOY")
    moved = ("#define SCALE", "\n\n#define SCALE")
    new = ("    pg_write_barrier();", "    Assert(value == 0);\n    pg_write_barrier();")
    for edits, kind in (([moved, HARMLESS], "broken-before"), ([new], "broken")):
        assert toy.review([toy.diff(*edits)], env=NO_GENMC)[1]["outcome"] == kind


def test_a_fix_passes(toy):
    replace_once(toy.tree / TOY_C, *WRONG_VALUE)
    assert toy.review([toy.diff(WRONG_VALUE[::-1])])[1]["outcome"] == "pass"


def test_checks_that_a_fault_cut_short_leave_no_claim_holding(toy):
    _, found = toy.review([toy.diff(WRONG_DOUBLE)], env=NO_GENMC)
    assert found["before"]["toy/delivers"] == "partial"
    assert [it["needs"] for it in found["gaps"]] == ["--keep-going"]


def test_comments_docs_tests_and_build_files_are_no_code(toy):
    diffs = [
        toy.diff(("box->toy_value = value", "box->toy_value /* it */\n= value")),
        toy.diff(("no check compiles", "nothing compiles"), file=USER_C),
        toy.diff(("OBJS", "\nOBJS"), file="src/backend/storage/ipc/Makefile"),
        toy.diff(("Locking", "Locks"), file="src/backend/storage/lmgr/README"),
        toy.diff(("static", "extern"), file="src/test/regress/regress.c"),
    ]
    done, found = toy.review(diffs, env=NO_GENMC)
    assert (done.returncode, found["conclusion"]) == (0, "The patch changes no code.")


def test_code_that_the_harness_cannot_run_is_incomplete_and_lets_a_gate_through(toy):
    done, found = toy.review(
        [
            toy.diff(
                ("value * SCALE", "value * SCALE * enableFsync"),
                ('toy.h"', 'toy.h"\n#include "miscadmin.h"'),
            )
        ],
        "--gate",
    )
    assert (done.returncode, found["outcome"]) == (0, "incomplete")
    assert "gave no verdict" in done.stdout and "enableFsync" in json.dumps(found)


@pytest.mark.parametrize("trouble", [("no such.patch",), ("--tier", "no-such"), ("--no-such",)])
def test_a_run_that_ends_early_leaves_no_old_report(postgres, tmp_path, trouble):
    files = {"--json": "r.json", "--junit": "r.xml", "--markdown": "r.md", "--html": "index.html"}
    for name in (*files.values(), "other"):
        (tmp_path / name).write_text("an old pass")
    options = [f"{it}={tmp_path / name.removesuffix('index.html')}" for it, name in files.items()]
    assert lockproof("review", "--postgres", postgres, *trouble, *options).returncode == 2
    assert [it.name for it in tmp_path.iterdir()] == ["other"]


def test_an_input_is_not_removed_as_an_old_report(tmp_path):
    (shard := tmp_path / "1.json").write_text("{}")
    assert_refused(lockproof("merge", shard, "--json", shard), "named twice")
    assert shard.read_text() == "{}"


def test_check_calls_a_claim_partial_if_a_tool_is_missing(tmp_path):
    tools = ("--tool", "stepper", "--tool", "genmc")
    done = lockproof("check", "lwlock/shared-twice-returns", "sinval/no-hang", *tools, env=NO_GENMC)
    assert done.returncode == 0
    assert re.search(r"sinval/no-hang +partial .* genmc not run", done.stdout)

"""The sinval library on the real LWLock, and what its checks need of the runner."""

import re
import subprocess

import pytest
from linking import WARNINGS, link, run
from support import ROOT, needs_genmc

from lockproof.adapters.c_program import include_flags
from lockproof.core.errors import InputError
from lockproof.core.model import Program, Verdict, checks_of
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review

SMALL = ["-DLP_SINVAL_RING=16", "-DLP_SINVAL_WRAPAROUND=32", "-DLP_SINVAL_READ_BATCH=3"]
SCENARIOS = {
    check.target.scenario.name: check.target.scenario
    for check in checks_of([*load_review(ROOT).claims, *load_suite(ROOT).claims])
    if isinstance(check.target, Program) and "harness/sinval/" in check.target.scenario.path
}


def build(root, out, source, sanitizer, sizes=()):
    return link(root, out, source, ["sinval", "lwlock"], sanitizer, sizes)


def ending(program, argument):
    done = run(program, argument)
    return done.returncode, done.stderr


@pytest.mark.parametrize("sizes", [[], SMALL], ids=["real", "small"])
@pytest.mark.parametrize(
    ("kind", "sanitizer"), [("threads", "thread"), ("processes", "address,undefined")]
)
def test_stress(tmp_path, kind, sanitizer, sizes):
    assert ending(build(ROOT, tmp_path, "sinval_stress.c", sanitizer, sizes), kind) == (0, "")


@pytest.mark.parametrize(
    ("file", "old", "new", "report"),
    [
        ("sinval.c", "lock, 0, ORDER_RELEASE", "lock, 0, ORDER_NONE", "data race"),
        ("cleanup.h", "resetState = true", "nextMsgNum = max", "failed: "),
    ],
)
def test_the_stress_test_sees_a_fault(copy, tmp_path, file, old, new, report):
    copy.edit(f"c_ref/sinval/{file}", old, new)
    status, errors = ending(
        build(copy.root, tmp_path, "sinval_stress.c", "thread", SMALL), "threads"
    )
    assert status != 0
    assert report in errors


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    out = tmp_path_factory.mktemp("cases")
    return build(ROOT, out, "sinval_cases.c", "address,undefined", ["-DLP_SINVAL_WRAPAROUND=8192"])


@pytest.mark.parametrize(
    "name", re.findall(r'\{"([a-z-]+)", ', (ROOT / "tests/sinval_cases.c").read_text())
)
def test_a_case_with_the_real_ring(cases, name):
    assert ending(cases, name) == (0, "")


@pytest.mark.parametrize(
    ("define", "cause"),
    [("RING=1", "out of range"), ("WRAPAROUND=5000", "rebasing"), ("READ_BATCH=0", "must fetch")],
)
def test_sizes_that_cannot_work_do_not_compile(tmp_path, define, cause):
    make = ["make", "-C", ROOT / "c_ref", f"OUT={tmp_path}", f"CFLAGS=-DLP_SINVAL_{define}"]
    done = subprocess.run(
        [*make, tmp_path / "libsinval.a"], capture_output=True, text=True, check=False
    )
    assert done.returncode != 0
    assert cause in done.stderr


def test_the_example_in_the_docs_runs(tmp_path):
    example = re.search(r"```c\n(.*?)```", (ROOT / "docs/sinval.md").read_text(), re.DOTALL)[1]
    (tmp_path / "example.c").write_text(example)
    program = build(ROOT, tmp_path, tmp_path / "example.c", "undefined")
    assert subprocess.check_output([program], text=True) == "backend 0 drops entry 42\n"


def test_the_harness_compiles_with_no_warning(tmp_path):
    files = {path.name for path in ROOT.glob("harness/sinval/scenarios/*.c")} - {"mirror.c"}
    assert {scenario.file for scenario in SCENARIOS.values()} == files
    cc = ["cc", *WARNINGS, "-O1", *include_flags("stepper", "sinval")]
    cc += ["-DWITNESS", "-D__CPROVER_assume(x)=(void)(x)", "-c", "-o", tmp_path / "o"]
    for scenario in SCENARIOS.values():
        defines = [f"-D{name}={value}" for name, value in scenario.defines.items()]
        for file in (f"scenarios/{scenario.file}", "c_ref_subject.c"):
            subprocess.run([*cc, *defines, f"harness/sinval/{file}"], cwd=ROOT, check=True)


@needs_genmc
def test_the_unfenced_trace_shows_an_old_message(copy):
    outcome = copy.outcome("sinval/unfenced-genmc-rc11-second-lap")
    remarks = [step.remark for step in outcome.violation_of("NoLostMessage").trace.steps]
    assert "reads a stale queue.buffer[0].message = 100" in remarks


@needs_genmc
def test_a_scenario_that_misses_its_point_does_not_pass(copy):
    copy.edit("harness/sinval/scenarios.toml", 'PROGRAM_0 = "S S S"', 'PROGRAM_0 = "S"')
    assert copy.outcome("sinval/genmc-rc11-overflow").others is Verdict.UNKNOWN


def test_a_variant_that_does_not_exist_is_refused(copy):
    (copy.root / "c_ref/sinval-unfenced/sinval-unfenced.c").unlink()
    with pytest.raises(InputError, match=r"sinval-unfenced\.c does not exist"):
        load_suite(copy.root)

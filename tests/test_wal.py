"""The WAL's libraries as a person links them, its harness as clean C, and its claims' bounds."""

import re
import subprocess

import pytest
from linking import WARNINGS, link, run
from support import ROOT

from lockproof.adapters.c_program import include_flags
from lockproof.core.model import Program, checks_of
from lockproof.suite.loading import load_suite

SOUND = ["wal", "wal-group-repaired"]
STRESS = ROOT / "tests/wal_stress.c"
CLAIMS = {claim.id: claim for claim in load_suite(ROOT).claims if claim.id.startswith("wal")}


def build(root, out, variant, source, sanitizer):
    return link(root, out, source, [variant, "lwlock"], sanitizer)


def counts(done):
    assert (done.returncode, done.stderr) == (0, "")
    return tuple(map(int, done.stdout.split()))


@pytest.mark.parametrize("variant", SOUND)
def test_threads_under_thread_sanitizer(tmp_path, variant):
    # No stray posts: with them the LWLock leans on a fence, which this cannot model.
    program = build(ROOT, tmp_path, variant, STRESS, "thread")
    grouped, overlaps = counts(run(program, "threads", "fsync", "0"))
    assert grouped > 0
    assert (overlaps > 0) == (variant == "wal-group-repaired")
    assert counts(run(program, "threads", "open_sync", "0"))[1] == 0


@pytest.mark.parametrize("variant", SOUND)
def test_processes_and_stray_posts_under_the_other_sanitizers(tmp_path, variant):
    program = build(ROOT, tmp_path, variant, STRESS, "address,undefined")
    assert counts(run(program, "processes", "fsync", "300"))[0] > 0
    assert counts(run(program, "processes", "open_sync", "300"))[1] == 0


@pytest.mark.parametrize("variant", ["wal-flush-lock", "wal-group"])
def test_the_patch_cannot_commit_under_open_sync(tmp_path, variant):
    done = run(build(ROOT, tmp_path, variant, STRESS, "undefined"), "threads", "open_sync", "0")
    assert done.returncode == 1
    assert done.stderr.startswith("failed: ")


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("wal/log.h", "(position - 1) & ~", "position & ~", "survives"),
        ("wal-group/group.h", "me, ORDER_FULL)", "me, ORDER_NONE)", "data race"),
    ],
)
def test_the_stress_test_sees_a_fault(copy, tmp_path, file, old, new, complaint):
    copy.edit(f"c_ref/{file}", old, new)
    program = build(copy.root, tmp_path, "wal-group-repaired", STRESS, "thread")
    done = run(program, "threads", "fsync", "0")
    assert done.returncode != 0
    assert complaint in done.stderr


@pytest.mark.parametrize("variant", SOUND)
def test_the_manuals_example_writes_its_record(tmp_path, variant):
    [example] = re.findall(r"```c\n(.*?)```", (ROOT / "docs/wal.md").read_text(), re.DOTALL)
    (tmp_path / "mine.c").write_text(example)
    assert run(build(ROOT, tmp_path, variant, tmp_path / "mine.c", "undefined")).returncode == 0
    assert (tmp_path / "segment").read_text() == "commit"


def test_the_harness_compiles_with_no_warning(tmp_path):
    programs = [c.target for c in checks_of(CLAIMS.values()) if isinstance(c.target, Program)]
    scenarios = {program.scenario.file: program.scenario for program in programs}
    assert {*scenarios, "mirror.c"} == {
        path.name for path in ROOT.glob("harness/wal/scenarios/*.c")
    }
    cc = ["cc", *WARNINGS, "-O1", *include_flags("stepper", "wal"), "-c", "-o", tmp_path / "o"]
    for file, scenario in scenarios.items():
        defines = [f"-D{name}={value}" for name, value in scenario.defines.items()]
        for source in (f"harness/wal/scenarios/{file}", "harness/wal/c_ref_subject.c"):
            for more in ([], ["-DGROUPS=1", "-DWITNESS"]):
                subprocess.run([*cc, *defines, *more, source], cwd=ROOT, check=True)


def covers(large, small):
    """Whether one check explores all that another does."""
    if large.tool != small.tool:
        return False
    if large.tool != "tlc":
        return large.bounds == small.bounds
    big, little = large.bounds, small.bounds
    return (
        big["segment_size"] == little["segment_size"]
        and all(big[key] >= little[key] for key in ("backends", "log_size"))
        and all(set(big[key]) >= set(little[key]) for key in ("calls", "sync_methods"))
    )


def test_the_repair_holds_wherever_the_patch_is_refuted():
    refuted = [c for c in CLAIMS.values() if c.id.startswith("wal-group/") and c.refuted_by]
    assert refuted
    for claim in refuted:
        repaired = CLAIMS[claim.id.replace("wal-group/", "wal-group-repaired/")]
        assert repaired.expected == "holds"
        for check in claim.checks:
            if check.id in claim.refuted_by:
                assert any(covers(other, check) for other in repaired.checks), check.id

"""c_ref as a library that a person links, and the harness as clean C."""

import subprocess

import pytest
from linking import WARNINGS, link, run
from support import ROOT, needs_genmc

from lockproof.adapters.c_program import include_flags
from lockproof.core.model import Program, checks_of
from lockproof.suite.loading import load_suite
from lockproof.suite.targets import load_review

LIBRARIES = sorted(path.stem for path in ROOT.glob("c_ref/*/*.c"))
LOCKS = [name for name in LIBRARIES if not name.startswith(("sinval", "wal"))]
# The one that loses wakeups would hang. The overcount patch needs far more backends to fail.
# lockless-v1 has a data race.
RUNNABLE = [lock for lock in LOCKS if lock not in ("overcount-subtract", "lockless-v1")]
BROKEN_IN_VARIABLE_CALLS = ["lockless", "lockless-v1", "fair-1", "fair-2", "fair-limit"]


def stress(root, out, lock, sanitizer, *arguments):
    calls = ["lock-calls"] if lock in BROKEN_IN_VARIABLE_CALLS else []
    return run(link(root, out, "stress.c", [lock], sanitizer), *arguments, *calls)


def test_every_library_builds_with_no_warning(tmp_path):
    make = ["make", "-C", ROOT / "c_ref", f"OUT={tmp_path}", "CFLAGS=-O2 -Werror"]
    subprocess.run(make, check=True)
    assert sorted(path.stem[3:] for path in tmp_path.glob("*.a")) == LIBRARIES


@pytest.mark.parametrize("lock", RUNNABLE)
def test_threads_under_thread_sanitizer(tmp_path, lock):
    # No stray posts: only with them does the lock lean on a fence, which this cannot model.
    done = stress(ROOT, tmp_path, lock, "thread", "threads", "0")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("kind", ["threads", "processes"])
@pytest.mark.parametrize(
    "lock", ["lwlock", "overcount-repaired", "lockless-v1", "lockless-repaired", "fair-handoff"]
)
def test_stray_posts_under_the_other_sanitizers(tmp_path, lock, kind):
    done = stress(ROOT, tmp_path, lock, "address,undefined", kind, "2500")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_stress_test_sees_a_missing_barrier(copy, tmp_path):
    copy.edit(
        "c_ref/lwlock/word.h", "one_holder(mode), ORDER_FULL)", "one_holder(mode), ORDER_NONE)"
    )
    done = stress(copy.root, tmp_path, "lwlock", "thread", "threads", "0")
    assert done.returncode != 0
    assert "data race" in done.stderr


def test_the_harness_compiles_with_no_warning(tmp_path):
    checks = checks_of([*load_suite(ROOT).claims, *load_review(ROOT).claims])
    targets = [getattr(check.target, "program", check.target) for check in checks]
    every = [target.scenario for target in targets if isinstance(target, Program)]
    scenarios = {it.file: it for it in every if it.path.startswith("harness/lwlock/")}
    assert set(scenarios) == {path.name for path in ROOT.glob("harness/lwlock/scenarios/*.c")}
    cc = ["cc", *WARNINGS, "-O1", *include_flags("stepper", "lwlock"), "-c", "-o", tmp_path / "o"]
    for file, scenario in scenarios.items():
        defines = [f"-D{name}={value}" for name, value in scenario.defines.items()]
        subprocess.run([*cc, *defines, f"harness/lwlock/scenarios/{file}"], cwd=ROOT, check=True)
    for path in [
        *ROOT.glob("harness/engines/stepper/*.c"),
        ROOT / "harness/lwlock/c_ref_subject.c",
    ]:
        subprocess.run([*cc, "-DBACKENDS=3", path], cwd=ROOT, check=True)


def one_unit(tmp_path, engine, scenario="clear_var.c"):
    parts = ["c_ref/lwlock/lwlock.c", "c_ref_subject.c", f"scenarios/{scenario}", "main.c"]
    unit = tmp_path / "unit.c"
    unit.write_text("#define BACKENDS 2\n" + "".join(f'#include "{part}"\n' for part in parts))
    return [*WARNINGS, "-I.", *include_flags(engine, "lwlock"), unit]


@needs_genmc
def test_the_genmc_port_compiles_with_no_warning(tmp_path):
    command = ["genmc", "-disable-estimation", "--", *one_unit(tmp_path, "genmc")]
    subprocess.run(command, cwd=ROOT, check=True)


@needs_genmc
def test_the_reduced_genmc_port_compiles_with_no_warning(tmp_path):
    mix = ["-DREDUCED=LIST_LOCKED", "-DPROGRAM_0=X", "-DPROGRAM_1=S"]
    command = ["genmc", "-disable-estimation", "--", *mix, *one_unit(tmp_path, "genmc", "mix.c")]
    subprocess.run(command, cwd=ROOT, check=True)


def test_the_cbmc_port_compiles_with_no_warning(tmp_path):
    builtins = ["thread_local=_Thread_local", "assume(x)=(void)(x)", "assert(x,text)=(void)(x)"]
    builtins += [f"{name}(...)=(void)0" for name in ("fence", "atomic_begin", "atomic_end")]
    flags = [*(f"-D__CPROVER_{builtin}" for builtin in builtins), "-Wno-unused-label"]
    subprocess.run(
        ["cc", "-fsyntax-only", *flags, *one_unit(tmp_path, "cbmc")], cwd=ROOT, check=True
    )

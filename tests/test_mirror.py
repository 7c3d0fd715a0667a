"""The comparison of a spec with its C."""

import difflib
import json
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, assert_refused, lockproof

from lockproof.adapters.c_program import include_flags
from lockproof.adapters.mirror import graph, tour
from lockproof.core.errors import InputError
from lockproof.core.model import Mirror, Strength, Verdict, checks_of
from lockproof.source import tlc_config
from lockproof.suite.loading import load_suite

PLAIN = "lwlock/mirror-2-plain"


def line_at(copy, folder, place):
    name, number = place.split(":")
    return (copy.root / folder / name).read_text().splitlines()[int(number) - 1]


def test_a_step_dropped_from_the_c_is_named_on_both_sides(copy):
    copy.edit(
        "c_ref/lwlock/waiters.h", "port_fetch_and(&lock->state, ~HAS_WAITERS, ORDER_FULL);", "{}"
    )
    [violation] = copy.outcome(PLAIN).violations
    in_c, in_spec = re.findall(r"\((\w+\.\w+:\d+)\)", violation.message)
    assert "~LIST_LOCKED" in line_at(copy, "c_ref/lwlock", in_c)
    assert "clear HAS_WAITERS" in line_at(copy, "specs/lwlock", in_spec)
    assert violation.message.startswith(f"step {len(violation.trace.steps) + 1} differs")


def test_a_behaviour_that_only_the_spec_has_is_a_difference(copy):
    copy.edit(
        "specs/lwlock/LWLock.tla",
        "-> Attempt_Read(b, l)",
        '-> Attempt_Read(b, l) \\/ (l.try = "first" /\\ Become(b, Refused(l))\n'
        "              /\\ UNCHANGED <<word, queue, waiting, sem, var, strays>>)",
    )
    [violation] = copy.outcome(PLAIN).violations
    assert re.search(r"step 2 differs. Only in the spec, b\d at LWLockQueueSelf", violation.message)


def test_a_different_start_is_a_difference(copy):
    copy.edit("c_ref/lwlock/calls.h", "port_store(&lock->state, RELEASE_OK);", "")
    assert "releaseOk 1 -> 0" in copy.outcome(PLAIN).violations[0].message


def test_a_crash_is_no_pass(copy):
    copy.edit("c_ref/lwlock/waiters.h", "backends[me].lwWaitMode = wait_mode;", "__builtin_trap();")
    assert copy.outcome(PLAIN).others is Verdict.ERROR


def test_only_the_ports_operations_end_a_step(copy):
    there_and_back = "lock->state += 1, lock->state -= 1;"
    line = "backends[me].lwWaitMode = wait_mode;"
    copy.edit("c_ref/lwlock/waiters.h", line, line + there_and_back)
    outcome = copy.outcome(PLAIN)
    assert (outcome.others, outcome.violations) == (Verdict.HOLDS, ())


def test_a_sample_says_so(copy):
    outcome = copy.outcome(PLAIN, samples=50)
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.SAMPLED)
    assert 50 <= outcome.explored["covered"] < outcome.explored["transitions"]


def test_a_model_that_hides_states_is_refused(copy):
    copy.edit("models/lwlock/mirror-2-plain.cfg", "Rounds = 0", "Rounds = 0\nSYMMETRY Renamings")
    with pytest.raises(InputError, match=r"mirror-2-plain\.cfg"):
        load_suite(copy.root)


def verdicts(done):
    return {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}


def test_postgresql_18_mirrors_its_specs(postgres):
    done = lockproof("mirror", "--postgres", postgres, "--json", "-")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [claim["verdict"] for claim in verdicts(done).values()] == ["holds", "holds"]


@pytest.mark.slow
def test_a_patched_tree_does_not(postgres, tmp_path):
    name = "src/backend/storage/ipc/sinvaladt.c"
    old = (postgres / name).read_text()
    new = old.replace("numMsgs >= segP->nextThreshold", "numMsgs > segP->nextThreshold")
    lines = difflib.unified_diff(
        old.splitlines(True), new.splitlines(True), f"a/{name}", f"b/{name}"
    )
    (tmp_path / "late.patch").write_text("".join(lines))
    patches = [ROOT / "patches/overcount-repaired.patch", tmp_path / "late.patch"]
    done = lockproof("mirror", "--postgres", postgres, *patches, "--json", "-")
    assert done.returncode == 1
    for protocol, file in (("lwlock", "lwlock.c"), ("sinval", "sinvaladt.c")):
        claim = verdicts(done)[f"{protocol}/c-mirrors-spec"]
        [refuted] = [check for check in claim["checks"] if check["verdict"] == "refuted"]
        assert any(step["where"].startswith(file) for step in refuted["trace"]["steps"])


def test_every_counterexample_to_safety_is_retraced():
    suite = load_suite(ROOT)
    claims = suite.claims
    retraced = {c.target.refuted for c in checks_of(claims) if isinstance(c.target, Mirror)}
    refuting = {
        c.target for it in claims for c in it.checks if c.id in it.refuted_by and c.tool == "tlc"
    }
    for model in refuting - retraced:
        assert re.search(
            "Fair|Role|ShutOut", tlc_config.of(suite.files, model.config).bounds()["specification"]
        )


def test_explain_runs_a_counterexample_on_the_c():
    done = lockproof("explain", "wal-group/commit-is-durable", "--in-c")
    assert done.returncode == 0
    run = done.stdout.partition("The C library makes the same run")[2]
    assert re.search(r"group\.h:\d+.*result.flush 0 -> 3", run, re.DOTALL)
    assert_refused(lockproof("explain", "wal/commit-is-durable", "--in-c"), "no TLC counterexample")


def test_the_repaired_c_cannot_retrace_the_patchs_fault(copy):
    copy.edit("specs/wal-group/claims.toml", "[mirror]", '[mirror]\nlibrary = "wal-group-repaired"')
    [violation] = copy.outcome("wal-group/retrace-durable-2").violations
    assert "Only in the spec" in violation.message


def dot(views, edges):
    for state, view in enumerate(views):
        label = (
            f'/\\\\ event = \\"\\"\\n/\\\\ visible = [ x |->\\n   {view} ]\\n'
            f"/\\\\ local = (b0 :> [pc |-> {state}])"
        )
        yield f'{-7 * state} [label="{label}"{"" if state else ",style = filled"}];'
    yield from (f'{-7 * a} -> {-7 * b} [label="",color="black"];' for a, b in edges)


@st.composite
def graphs(draw):
    """Each state's view, and edges by which all can be reached."""
    views = draw(st.lists(st.integers(0, 2), min_size=1, max_size=8))
    states = st.integers(0, len(views) - 1)
    spine = {(draw(st.integers(0, state - 1)), state) for state in range(1, len(views))}
    return views, spine | draw(st.sets(st.tuples(states, states), max_size=10))


@given(graphs())
def test_a_dump_is_read_back(drawn):
    views, edges = drawn
    read = graph.read(dot(views, edges))
    hidden = {(a, b) for a, targets in read.hidden.items() for b in targets}
    shown = {(m.source, m.target, m.label) for moves in read.moves.values() for m in moves}
    assert hidden == {(a, b) for a, b in edges if views[a] == views[b]}
    assert shown == {(a, b, f"b0\tx={views[b]}") for a, b in edges - hidden}


@given(graphs())
def test_a_tour_takes_every_transition(drawn):
    views, edges = drawn
    planned = tour.plan(graph.read(dot(views, edges)), None, lambda: None)
    assert planned.covered == len(edges)
    assert all(n.parent == 0 or planned.nodes[n.parent].expanded for n in planned.nodes.values())


@pytest.mark.parametrize("name", ["sinval/mirror-2-ring-4", "wal-group/mirror-2-all-calls"])
def test_a_mirror_compiles_with_no_warning(tmp_path, name):
    [program] = [c.target.program for c in checks_of(load_suite(ROOT).claims) if c.id == name]
    harness = program.scenario.harness
    cc = ["cc", "-Wall", "-Wextra", "-Werror", "-O1", *include_flags("stepper", harness)]
    cc += [f"-D{name}={value}" for name, value in program.scenario.defines.items()]
    for file in ("scenarios/mirror.c", "c_ref_subject.c"):
        command = [*cc, "-c", "-o", tmp_path / "o", f"harness/{harness}/{file}"]
        subprocess.run(command, cwd=ROOT, check=True)

"""The comparison of a spec with its C."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, Quiet

from lockproof import review
from lockproof.claims import load_review, load_suite
from lockproof.errors import InputError
from lockproof.mirror import graph, tour
from lockproof.model import Strength, Verdict, checks_of
from lockproof.pool import Options, Task, run_tasks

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


def test_a_sample_says_so(copy):
    outcome = copy.outcome(PLAIN, samples=50)
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.SAMPLED)
    assert 50 <= outcome.explored["covered"] < outcome.explored["transitions"]


def test_a_model_that_hides_states_is_refused(copy):
    copy.edit("models/lwlock/mirror-2-plain.cfg", "Rounds = 0", "Rounds = 0\nSYMMETRY Renamings")
    with pytest.raises(InputError, match=r"mirror-2-plain\.cfg"):
        load_suite(copy.root)


def test_postgresql_18_mirrors_the_stock_spec_and_not_another(postgres, tmp_path):
    subject = review.prepare(load_review(ROOT), postgres, [], Options(), tmp_path, Quiet())
    checks = {check.id: check for check in checks_of(load_suite(ROOT).claims)}
    tasks = []
    for name in (PLAIN, "lwlock/mirror-2-one-call", "fair-1/mirror-2-plain"):
        target = checks[name].target
        program = replace(target.program, view="harness/postgres/wait_list_view.c")
        check = replace(checks[name], target=replace(target, program=program))
        tasks.append(Task(name, check, ROOT, subject))
    outcomes = run_tasks(tasks, Options(), tmp_path, Quiet())
    [violation] = outcomes.pop("fair-1/mirror-2-plain").violations
    assert "(lwlock.c:" in violation.message
    for outcome in outcomes.values():
        assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.BOUNDED), outcome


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

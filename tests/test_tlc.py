"""The TLC adapter against the real TLC: each way to pass wrongly is tried."""

from pathlib import Path

import pytest
from support import ROOT

from lockproof.adapters.tlc import interpret
from lockproof.core.errors import ToolError
from lockproof.core.model import Check, Model, Strength, Tier, Verdict
from lockproof.run.pool import Options
from lockproof.source import tlc_config
from lockproof.system.process import Completed

COUNTER = r"""---- MODULE Counter ----
EXTENDS Naturals, TLC
CONSTANT Names
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Spec == Init /\ [][Next]_x
Fair == Spec /\ WF_x(Next)
Empty == x \in {} /\ [][Next]_x
Stops == Init /\ [][x < 2 /\ x' = x + 1]_x
Endless == Init /\ [][x' = x + 1]_x
Small == x < 2
Typed == x \in Nat
Broken == x + "a" = 1
Rises == [][x' > x]_x
Returns == []<>(x = 0)
Settles == <>[](x = 0)
Same == Permutations(Names)
Zero == x = 0
====
"""


@pytest.fixture
def tlc(copy):
    def run(config, module=COUNTER, **options):
        (copy.root / "models/wal/Counter.tla").write_text(module)
        (copy.root / "models/wal/it.cfg").write_text(f"CONSTANT Names = {{a, b}}\n{config}\n")
        model = Model(Path("models/wal/Counter.tla"), Path("models/wal/it.cfg"), ())
        check = Check("toy/tlc", "tlc", Tier.QUICK, model, frozenset(), {}, 1)
        return copy.outcome_of(check, Options(**options))

    return run


def test_a_pass_counts_its_states(tlc):
    outcome = tlc("SPECIFICATION Spec INVARIANT Typed")
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.EXHAUSTIVE)
    assert outcome.explored == {"states": 3}


def test_a_violation_refutes_its_own_property_and_passes_no_other(tlc):
    outcome = tlc("SPECIFICATION Spec INVARIANTS Typed Small")
    assert outcome.verdict_on("Small") is Verdict.REFUTED
    assert outcome.verdict_on("Typed") is Verdict.UNKNOWN
    assert [step.changes[0].after for step in outcome.violations[0].trace.steps] == ["1", "2"]


def test_an_action_property_is_named(tlc):
    assert tlc("SPECIFICATION Spec PROPERTY Rises").verdict_on("Rises") is Verdict.REFUTED


def test_a_lasso_has_its_loop(tlc):
    trace = tlc("SPECIFICATION Fair PROPERTY Settles").violation_of("Settles").trace
    assert trace.steps[-1].changes[0].after == trace.steps[trace.loop_start].changes[0].before


def test_liveness_gets_one_worker_however_many_cores(tlc):
    commands = []
    outcome = tlc("SPECIFICATION Fair PROPERTY Returns", jobs=4, echo=commands.append)
    assert outcome.others is Verdict.HOLDS
    assert "-workers 1 " in commands[-1]
    tlc("SPECIFICATION Spec INVARIANT Typed", jobs=4, echo=commands.append)
    assert "-workers 4 " in commands[-1]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("SPECIFICATION Fair PROPERTY Returns SYMMETRY Same", "unsound"),
        ("SPECIFICATION Fair PROPERTY Returns CONSTRAINT Small", "unsound"),
        ("SPECIFICATION Spec PROPERTY Small", "not a temporal formula"),
        ("SPECIFICATION Empty INVARIANT Small", "0 states"),
        ("SPECIFICATION Spec INVARIANT Broken", "TLC exited"),
        ("SPECIFICATION Spec INVARIANT Misspelt", "Misspelt"),
    ],
)
def test_what_tlc_would_pass_or_fumble_is_an_error(tlc, config, cause):
    outcome = tlc(config)
    assert (outcome.others, outcome.violations) == (Verdict.ERROR, ())
    assert cause in outcome.detail


@pytest.mark.parametrize("config", ["INVARIANT Typed", "PROPERTY Rises"])
def test_a_parse_error_is_an_error(tlc, config):
    broken = COUNTER.replace("x = 0\n", "x = = 0\n")
    assert tlc(f"SPECIFICATION Spec {config}", broken).others is Verdict.ERROR


def test_a_deadlock_is_no_pass(tlc):
    outcome = tlc("SPECIFICATION Stops INVARIANT Typed")
    assert outcome.verdict_on("Typed") is Verdict.UNKNOWN
    assert outcome.violation_of("NoDeadlock")


def test_a_constraint_makes_a_pass_bounded(tlc):
    outcome = tlc("SPECIFICATION Endless INVARIANT Typed CONSTRAINT Small")
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.BOUNDED)


def test_a_view_that_hides_a_violation_is_not_exhaustive(tlc):
    outcome = tlc("SPECIFICATION Spec INVARIANT Small VIEW Zero")
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.BOUNDED)
    assert "VIEW Zero" in outcome.detail


def test_running_out_of_time_is_unknown(tlc):
    outcome = tlc("SPECIFICATION Endless INVARIANT Typed", timeout=3)
    assert (outcome.others, outcome.detail) == (Verdict.UNKNOWN, "out of time after 3 s")


@pytest.mark.parametrize("name", ["coarse-3-stray", "fine-2-variable"])
def test_the_view_merges_just_the_states_that_symmetry_does(copy, name):
    by_symmetry = copy.outcome(f"lwlock/tlc-{name}").explored
    path = copy.root / "specs/lwlock/claims.toml"
    before, entry, after = path.read_text().partition(f'name = "{name}"\n')
    path.write_text(
        before + entry + after.replace('symmetry = "Renamings"', 'view = "Nameless"', 1)
    )
    assert by_symmetry["states"] > 1000
    assert copy.outcome(f"lwlock/tlc-{name}").explored == by_symmetry


def test_bounds_come_from_the_config():
    bounds = tlc_config.read(ROOT / "models/overcount/directed-5.cfg").bounds()
    assert (bounds["backends"], bounds["max_backends"], bounds["shared_mask"]) == (5, 7, 15)
    assert bounds["calls"] == ["LWLockAcquire"]


def test_an_exit_of_1_is_a_refutation_only_with_a_violation():
    def said(code, level, text):
        return f"@!@!@STARTMSG {code}:{level} @!@!@\n{text}\n@!@!@ENDMSG {code} @!@!@\n"

    config = tlc_config.parse("PROPERTY Returns")
    found = said(2116, 1, "Temporal properties were violated.") + said(2217, 4, "1: Init\nx = 0")
    assert interpret(Completed(1, found, ""), config, ()).violation_of("Returns")
    with pytest.raises(ToolError, match="exited with 1"):
        interpret(Completed(1, said(2193, 0, "No error"), ""), config, ())

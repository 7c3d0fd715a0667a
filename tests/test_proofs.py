"""The proofs' adapters against the real tools: each way to claim too much is tried."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT

from lockproof.adapters import z3
from lockproof.adapters.cbmc import cbmc_step
from lockproof.adapters.z3.solver import Attempt
from lockproof.core.errors import InputError
from lockproof.core.model import Check, Model, Proof, StepProof, Strength, Tier, Verdict, checks_of
from lockproof.run.pool import Options
from lockproof.suite.loading import load_suite

CHECKS = checks_of(load_suite(ROOT).claims)
REPAIR = "proofs/overcount-repaired/OvercountRepairedProof"
GROUP = "proofs/wal-group-repaired/WALGroupRepairedProof"

COUNTER = r"""---- MODULE Counter ----
EXTENDS Naturals
CONSTANT N
ASSUME N \in Nat
VARIABLE x
Spec == x = 0 /\ [][x' = IF x < N THEN x + 1 ELSE 0]_x
Shape == x \in Nat
Inductive == x <= N
Bounded == x < N + 1
Small == x < 5
====
"""


TOY = {"library": Path("c_ref/port/port.h"), "file": Path("proofs/it.c"), "function": "it"}


@pytest.fixture
def counter(copy):
    def run(size, invariant, text=COUNTER):
        (copy.root / "models/wal/Counter.tla").write_text(text)
        config = f"SPECIFICATION Spec CONSTANT N = {size} INVARIANT {invariant}"
        (copy.root / "models/wal/it.cfg").write_text(config)
        model = Model(Path("models/wal/Counter.tla"), Path("models/wal/it.cfg"), ())
        check = Check("toy/z3", "z3", Tier.FULL, Proof(model), frozenset(), {}, 1)
        return copy.outcome_of(check, Options())

    return run


def test_a_proof_is_for_every_size(counter):
    outcome = counter(2, "Bounded")
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.PROVED)
    assert (outcome.explored["steps"], outcome.explored["states"]) == (1, 3)


def test_a_gap_refutes_only_with_a_real_counterexample(counter):
    outcome = counter(9, "Small")
    assert outcome.violation_of("Small").trace.steps[-1].changes[0].after == "5"


def test_a_proof_that_tlc_contradicts_is_an_error(counter, monkeypatch):
    monkeypatch.setattr(z3.solver, "attempt", lambda *_: Attempt(steps=1, goals=1))
    outcome = counter(9, "Small")
    assert (outcome.others, outcome.violations) == (Verdict.ERROR, ())
    assert "Z3 found a proof, but TLC" in outcome.detail


def test_a_config_may_not_replace_a_definition(counter):
    """The report would say that the proof is for any Top."""
    outcome = counter("2 Top = 3", "Small", COUNTER.replace("VAR", "Top == 4 ASSUME N < Top VAR"))
    assert outcome.others is Verdict.ERROR
    assert "cannot replace Top" in outcome.detail


def test_an_assumption_that_tlc_would_not_check_is_refused(counter):
    outcome = counter(2, "Small", COUNTER.replace("VAR", "AXIOM N < 2 VAR"))
    assert outcome.others is Verdict.ERROR
    assert "Counter.tla:5: cannot translate AXIOM" in outcome.detail


def test_the_unrepaired_overcount_is_not_proved_though_it_passes_at_this_size(copy):
    copy.edit(f"{REPAIR}.cfg", "RepairedSpec", "OvercountSpec")
    copy.edit(f"{REPAIR}.cfg", " CountWithinBackends", "")
    (copy.root / "specs/overcount-repaired/bugs.toml").unlink()
    outcome = copy.outcome("overcount-repaired/z3-induction", timeout=900)
    assert outcome.verdict_on("MutualExclusion") is Verdict.UNKNOWN
    assert "not proved after FetchAdd" in outcome.detail
    assert "CountIsAccountedFor" in outcome.detail


def test_the_proof_needs_the_count_to_be_wide_enough(copy):
    copy.edit(
        "specs/lwlock/LWLock.tla", "SharedMask >= MaxBackends", "SharedMask >= MaxBackends - 1"
    )
    outcome = copy.outcome("overcount-repaired/z3-induction", timeout=900)
    assert outcome.verdict_on("MutualExclusion") is Verdict.UNKNOWN
    assert "BitMeansWriter" in outcome.detail


def test_the_unrepaired_group_write_is_not_proved(copy):
    """With one segment it loses no commit, so only the proof can tell it from the repair."""
    copy.edit(f"{GROUP}.cfg", "RepairedSpec", "GroupSpec")
    copy.edit(f"{GROUP}.cfg", "LogSize = 3", "LogSize = 1")
    outcome = copy.outcome("wal-group-repaired/z3-induction", timeout=900)
    assert outcome.verdict_on("CommitIsDurable") is Verdict.UNKNOWN
    assert "not proved after Wake" in outcome.detail
    assert "FollowersAreWritten" in outcome.detail


def test_sinval_is_not_proved_without_its_recheck_though_one_writer_passes(copy):
    copy.edit(
        "specs/sinval/Sinval.tla",
        "Cleanup_Relock(s, b, l) == Insert_Lock(s, b, l)",
        "Cleanup_Relock(s, b, l) ==\n"
        "    IF WriteLockFree(s) THEN {Store(s, b, [l EXCEPT !.writeLock = TRUE])} ELSE {}",
    )
    copy.edit("proofs/sinval/SinvalProof.cfg", "Transient = {r0}", "Transient = {}")
    outcome = copy.outcome("sinval/z3-induction", timeout=900)
    assert outcome.verdict_on("NoLostMessage") is Verdict.UNKNOWN
    assert '"SICleanupQueue: relock": RingHoldsInboxes' in outcome.detail


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("INVARIANTS", "CONSTRAINT Small INVARIANTS", "no CONSTRAINT"),
        ("INVARIANTS", "PROPERTY Progress INVARIANTS", "no PROPERTY"),
        ("SPECIFICATION RepairedSpec", "", "one SPECIFICATION"),
        ("StrayPosts = 0", "StrayPosts = 0 Values <- OneValue", "as written"),
    ],
)
def test_a_config_that_a_proof_would_ignore_is_refused(copy, old, new, cause):
    copy.edit(f"{REPAIR}.cfg", old, new)
    with pytest.raises(InputError, match=cause):
        load_suite(copy.root)


def test_every_proof_belongs_to_a_check():
    used = {c.target.instance.config for c in CHECKS if isinstance(c.target, Proof)}
    used |= {c.target.file for c in CHECKS if isinstance(c.target, StepProof)}
    files = [*ROOT.glob("proofs/*/*.cfg"), *ROOT.glob("proofs/*/*.c")]
    assert used == {path.relative_to(ROOT) for path in files}


@pytest.mark.parametrize(
    ("body", "verdict", "detail"),
    [
        ('PROVE(x + 0 == x, "a"); WITNESS(x == 7, "b");', "holds", ""),
        ('PROVE(x != 7, "not seven"); WITNESS(true, "b");', "refuted", "not seven"),
        ('x++; WITNESS(true, "b");', "refuted", "overflow"),
        ('int a[2]; a[x & 3] = 0; WITNESS(true, "b");', "refuted", "bound"),
        ('GIVEN(x != x); PROVE(false, "a"); WITNESS(true, "b");', "error", "no run gets to"),
        ('GIVEN(x < 7); WITNESS(true, "a"); WITNESS(x == 7, "b");', "error", "Witness: b"),
        ('PROVE(true, "a");', "error", "no WITNESS"),
        ('while (x > 0) x--; WITNESS(true, "b");', "unknown", "past its bound"),
        ('void absent(void); absent(); WITNESS(true, "b");', "error", "no body"),
    ],
)
def test_a_step_proof(copy, body, verdict, detail):
    (copy.root / "proofs/it.c").write_text(f"void it(void) {{ int x = nondet_int(); {body} }}\n")
    check = next(check for check in CHECKS if check.id == "lwlock/step-attempt")
    toy = replace(check.target, **TOY)
    outcome = copy.outcome_of(replace(check, target=toy), Options())
    assert outcome.verdict_on("WordCountsHolders") == verdict
    assert detail in (outcome.violations[0].message if outcome.violations else outcome.detail)


def test_an_index_may_not_run_into_the_next_field(copy):
    (copy.root / "proofs/it.c").write_text("""
static struct { struct { int x; } a[2], b[2]; } both, *pointer = &both;
void it(void) { port_field(pointer->a, nondet_bool() + 1, x) = 1; WITNESS(true, "b"); }
""")
    check = next(check for check in CHECKS if check.id == "sinval/step-insert")
    toy = replace(check.target, **TOY)
    outcome = copy.outcome_of(replace(check, target=replace(toy, loops={})), Options())
    assert outcome.violation_of("RingStaysValid").message == "an index is within its array"


def test_the_step_proofs_compile_with_no_warning(tmp_path):
    builtins = ["-D__CPROVER_assume(x)=(void)(x)", "-D__CPROVER_assert(x,text)=(void)(x)"]
    builtins.append("-D__CPROVER_havoc_object(x)=(void)(x)")
    cc = ["cc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-I.", *cbmc_step.INCLUDES]
    for unit in {cbmc_step.unit(c.target) for c in CHECKS if isinstance(c.target, StepProof)}:
        (tmp_path / "unit.c").write_text(unit)
        subprocess.run([*cc, *builtins, tmp_path / "unit.c"], cwd=ROOT, check=True)

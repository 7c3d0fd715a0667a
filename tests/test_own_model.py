"""`lockproof check Spec.tla`, and the ordinary configs that a suite may have too."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_refused, lockproof

from lockproof.adapters.tlc import plain_trace, properties
from lockproof.core.errors import InputError, LimitError
from lockproof.core.model import Strength, Verdict
from lockproof.core.results import Outcome, Violation
from lockproof.core.trace import Trace
from lockproof.source import tla_values, tlc_config
from lockproof.system.paths import write_files

STAIRS = r"""Prose, in Latin-1: café (*
---- MODULE Stairs ----
EXTENDS Naturals
CONSTANTS K, k
ASSUME K > k
VARIABLE step
Climb == step < K /\ step' = step + 1
Spec == step = k /\ [][Climb]_step /\ WF_step(Climb)
Low == step < 2
Within == step <= K
Above == step > k
Absurd == step + "one" = 2
Arrives == <>(step = K)
Returns == []<>(step = k)
Rises == [][step' > step]_step
AlwaysLow == []Low
====
"""
CONSTANTS = "CONSTANTS K = 3 k = 0 "
ENDS = f"{CONSTANTS} SPECIFICATION Spec CHECK_DEADLOCK FALSE "


@pytest.fixture
def check(tmp_path):
    def run(config, *arguments, module=STAIRS):
        (tmp_path / "Stairs.tla").write_text(module, encoding="latin-1", newline="\r\n")
        (tmp_path / "Stairs.cfg").write_text(config, encoding="utf-8-sig", newline="\r\n")
        done = lockproof("check", tmp_path / "Stairs.tla", "--json", "-", *arguments)
        assert done.stdout, done.stderr
        claims = json.loads(done.stdout)["claims"]
        return done.returncode, {it["property"]: it["checks"][0] for it in claims}

    return run


def verdicts(checks):
    return {name: it["verdict"] for name, it in checks.items()}


def test_each_claim_has_its_own_verdict_in_every_report(check, tmp_path):
    config = "SPECIFICATION Spec INVARIANTS Above Within PROPERTIES Returns Arrives AlwaysLow"
    reports = ("--html", tmp_path / "page", "--junit", tmp_path / "it.xml")
    status, checks = check(CONSTANTS + config, *reports)
    refuted = {"Above", "Returns", "AlwaysLow", "NoDeadlock"}
    assert status == 1
    assert verdicts(checks) == {
        **dict.fromkeys(refuted, "refuted"),
        **dict.fromkeys(("Within", "Arrives"), "holds"),
    }
    assert checks["Above"]["trace"]["start"] == [["step", "0"]]
    steps = checks["NoDeadlock"]["trace"]["steps"]
    assert [(it["function"], it["where"], it["changes"][0]["after"]) for it in steps] == [
        ("Climb", "Stairs.tla:7", after) for after in "123"
    ]
    cases = ElementTree.parse(tmp_path / "it.xml").iterfind("*/testcase[failure]")
    assert {it.get("name") for it in cases} == refuted
    assert "Stairs.tla:7" in (tmp_path / "page/index.html").read_text()


def test_constants_that_differ_by_case_are_set_apart(check):
    status, checks = check(ENDS + "INVARIANT Low ALIAS Nothing", "--set", "K=1")
    assert (status, checks["Low"]["explored"]) == (0, {"states": 2})
    bounds = {"K": 1, "k": 0, "specification": "Spec", "check_deadlock": "FALSE"}
    assert checks["Low"]["bounds"] == bounds


def test_a_guard_or_an_error_costs_only_its_own_claim(check):
    more = "CONSTRAINT Low INVARIANTS Absurd Within PROPERTIES Arrives Rises POSTCONDITION Low"
    status, checks = check(ENDS + more)
    assert status == 3
    assert verdicts(checks) == {
        **dict.fromkeys(("Absurd", "Arrives", "Low"), "error"),
        **dict.fromkeys(("Within", "Rises"), "holds"),
    }
    assert checks["Within"]["strength"] == "bounded"
    assert "Cannot cast" in checks["Absurd"]["detail"]
    assert "Arrives: liveness is unsound" in checks["Arrives"]["detail"]


@pytest.mark.parametrize(("k", "verdict"), [(0, "holds"), (5, "refuted")])
def test_a_config_with_no_specification_claims_the_assumptions(check, k, verdict):
    module = STAIRS.partition("VARIABLE")[0] + "===="
    assert verdicts(check(f"CONSTANTS K = 3 k = {k}", module=module)[1]) == {"Assumptions": verdict}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Naturals", "Naturals, TLAPS", "Put TLAPS.tla beside Stairs.tla"),
        ("step < 2", "stpe < 2", "Unknown operator: `stpe'"),
        ("step < 2", "step < < 2", "line 9"),
        ("K > k", "K < k", "is false"),
    ],
)
def test_an_error_has_the_cause(check, old, new, cause):
    status, checks = check(ENDS + "INVARIANT Within", module=STAIRS.replace(old, new))
    assert (status, verdicts(checks)) == (3, {"Within": "error"})
    assert cause in checks["Within"]["detail"]


def test_a_string_that_ends_tlcs_reading_hides_no_invariant(check):
    config = 'SPECIFICATION Spec CHECK_DEADLOCK FALSE CONSTANTS K = 3 k = 0 z = z "\\q" = 1 '
    assert verdicts(check(config + "INVARIANT Low")[1]) == {"Low": "error"}


def test_in_a_suite_a_failure_that_nobody_claims_is_no_success(tmp_path):
    claims = """format = 1
claims = [{id = "it", statement = "It", source = "It", property = "Within", expected = "holds"}]
checks = [{tool = "tlc", module = "Stairs", models = ["it"]}]"""
    files = {"models/up/Stairs.tla": STAIRS, "models/up/it.cfg": ENDS + "INVARIANTS Low Within"}
    write_files(tmp_path, {"specs/up/claims.toml": claims, **files})
    done = lockproof("check", "--suite", tmp_path, "up/*")
    assert done.returncode == 3
    assert "up/it  holds" in done.stdout
    assert "violates Low" in done.stdout


def test_what_cannot_be_checked_is_refused(tmp_path):
    module, config = tmp_path / "Stairs.tla", tmp_path / "other.cfg"
    assert_refused(lockproof("check", module), "is not a file")
    module.write_text(STAIRS.replace("ASSUME K > k", ""))
    config.write_text(CONSTANTS)
    assert_refused(lockproof("check", module), "--config", "other.cfg")
    assert_refused(lockproof("check", module, "--config", config), "no SPECIFICATION")
    assert_refused(lockproof("check", "--config", config), "is for a module")


def test_time_that_runs_out_keeps_a_refutation_and_passes_nothing():
    def search(config):
        if "A" in config.invariants:
            return Outcome.stopped_by(Violation("A", "", Trace(())))
        if "Q" in config.properties:
            raise LimitError("out of time")
        return Outcome(Verdict.HOLDS, strength=Strength.EXHAUSTIVE)

    config = tlc_config.parse("SPECIFICATION S INVARIANTS A B PROPERTIES P Q R")
    outcome = properties.decide(config, frozenset("ABPQR"), search)
    assert list(map(outcome.verdict_on, "ABPQR")) == ["refuted", *["holds"] * 2, *["unknown"] * 2]
    assert outcome.unfinished == {"Q", "R"}


def test_constants_take_every_form_that_tlc_has():
    config = tlc_config.parse(
        r"""CONSTANTS Quorums = {{a, b}, {c}} (* x (* y *) PROPERTY No *) Nat <- [Inner] Few
        Phases = {INIT, VIEWS} F(1, "}") = 2 I!C = "\"" INVARIANT Fine"""
    )
    assert (config.invariants, config.properties) == (("Fine",), ())
    assert config.bounds() == {
        **{"quorums": "{{a,b},{c}}", "nat": "[Inner]Few", "phases": 2},
        **{'f(1,"}")': 2, "i!c": "\\"},
    }
    assert tlc_config.parse(config.text()) == config


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("INVARIANT A (* (* *) INVARIANT B", "not closed"),
        ("CONSTANT N = 1 INVARIENT A", "INVARIENT"),
        ("CONSTANT N = {1, 2", "N is no keyword"),
        ("INVARIANT A; B", "';'"),
        ("CHECK_DEADLOCK no", "TRUE or FALSE"),
    ],
)
def test_a_broken_config_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        tlc_config.parse(text)


printed = st.recursive(
    st.sampled_from(["1", "-2", "1..3", "TRUE", "m", '"a, >> |-> \\""', "<<>>", "{}"]),
    lambda inner: st.tuples(
        st.sampled_from(["<<%s, %s>>", "{%s, %s}", "[a |-> %s, b |-> %s]", "(%s :> %s)"]),
        inner,
        inner,
    ).map(lambda it: it[0] % it[1:]),
)


@given(printed, printed)
def test_a_printed_value_splits_into_its_own_parts(one, two):
    assert tla_values.parts_of(f"<< {one}, {two} >>") == {"[1]": one, "[2]": two}
    assert tla_values.parts_of(f"[p |-> {one}, q |-> {two}]") == {".p": one, ".q": two}
    assert tla_values.parts_of(f"({one} :> 1 @@ z :> {two})") == {f"[{one}]": "1", "[z]": two}
    assert tla_values.parts_of(f"{{{one}, {two}}}") == {}


def test_a_plain_trace_closes_its_loop_and_shows_a_growing_value_whole():
    values = [("<<>>", "FALSE"), ('<<"x">>', "TRUE")]
    states = [f"/\\ log = {log}\n/\\ r = [ on |-> {on},\n  n |-> 1 ]" for log, on in values]
    heading = "<Flip line 4, col 1 to line 4, col 9 of module M>"
    trace = plain_trace.build(states, [heading, heading], back_to=0)
    assert trace.start == (("log", "<<>>"), ("r.on", "FALSE"), ("r.n", "1"))
    assert [(it.name, it.after) for it in trace.steps[1].changes] == list(trace.start[:2])
    assert (trace.loop_start, trace.steps[1].function) == (0, "Flip")

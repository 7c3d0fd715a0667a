"""The claims files, and the verdicts that follow from what checks find."""

import re
from pathlib import Path

import pytest
from support import ROOT

from lockproof.core.errors import InputError
from lockproof.core.model import Model, Strength, Verdict, checks_of
from lockproof.core.results import Outcome, Violation, claims_exit_status, judge
from lockproof.core.trace import Trace
from lockproof.mutation import seeded
from lockproof.suite.loading import load_suite

SUITE = load_suite(ROOT)
CLAIMS = {claim.id: claim for claim in SUITE.claims}

HOLDS = Outcome(Verdict.HOLDS, strength=Strength.EXHAUSTIVE)
MISSING = Outcome(Verdict.NOT_RUN, tool_missing=True)
REFUTES = Outcome.stopped_by(Violation("MutualExclusion", "", Trace(())))
REFUTES_ANOTHER = Outcome.stopped_by(Violation("NoLostWakeup", "", Trace(())))


def test_every_check_has_a_seeded_bug_for_each_claim_that_it_passes():
    caught = {
        (check.id, bug.property) for bug in SUITE.bugs if not bug.harmless for check in bug.checks
    }
    assert [
        (claim.id, check.id)
        for claim in SUITE.claims
        for check in claim.checks
        if check.id not in claim.refuted_by and (check.id, claim.property) not in caught
    ] == []


def test_every_seeded_bug_changes_its_files():
    for bug in SUITE.bugs:
        for file, text in seeded.edited(bug, SUITE.files).items():
            assert text != (ROOT / file).read_text(), bug.id


def test_every_config_belongs_to_a_check():
    targets = [getattr(c.target, "model", c.target) for c in checks_of(SUITE.claims)]
    used = {target.config for target in targets if isinstance(target, Model)}
    assert used == {Path(it) for it in SUITE.files if re.fullmatch(r"models/.*\.cfg", it)}


def test_every_protocol_has_a_config_on_disk_that_checks_a_property():
    models = [c for c in checks_of(SUITE.claims) if c.tool == "tlc" and c.properties]
    on_disk = {c.id.split("/")[0] for c in models if (ROOT / c.target.config).exists()}
    assert on_disk == set(SUITE.folders)


def test_the_repair_is_checked_at_the_bounds_that_refute_the_patch():
    def sizes(checks):
        keys = ("backends", "max_backends", "calls", "action_constraint", "rounds")
        return {(check.tool, *(str(check.bounds.get(key)) for key in keys)) for check in checks}

    broken = [
        CLAIMS[f"overcount/{n}"] for n in ("mutual-exclusion", "two-backends-cannot-overflow")
    ]
    refuting = [c for claim in broken for c in claim.checks if c.id in claim.refuted_by]
    for name in ("mutual-exclusion", "no-lost-wakeup"):
        assert sizes(refuting) <= sizes(CLAIMS[f"overcount-repaired/{name}"].checks)


@pytest.mark.parametrize(
    ("first", "rest", "verdict", "status", "strict_status"),
    [
        (HOLDS, HOLDS, "holds", 0, 0),
        (HOLDS, None, "holds", 0, 0),
        (HOLDS, MISSING, "partial", 0, 3),
        (MISSING, MISSING, "not-run", 3, 3),
        (Outcome(Verdict.UNKNOWN), HOLDS, "unknown", 3, 3),
        (Outcome(Verdict.ERROR), HOLDS, "error", 3, 3),
        (REFUTES_ANOTHER, HOLDS, "unknown", 3, 3),
        (REFUTES, Outcome(Verdict.ERROR), "refuted", 1, 1),
    ],
)
def test_a_claim_that_should_hold(first, rest, verdict, status, strict_status):
    claim = CLAIMS["lwlock/mutual-exclusion"]
    outcomes = {check.id: rest for check in claim.checks if rest} | {claim.checks[0].id: first}
    result = judge(claim, outcomes)
    assert result.verdict == verdict
    assert [claims_exit_status([result], s) for s in (False, True)] == [status, strict_status]


@pytest.mark.parametrize(
    ("refuting", "verdict", "status"),
    [(REFUTES, "refuted", 0), (MISSING, "not-run", 0), (None, "not-run", 0), (HOLDS, "holds", 1)],
)
def test_a_claim_that_should_be_refuted(refuting, verdict, status):
    claim = CLAIMS["overcount/mutual-exclusion"]
    outcomes = {c.id: refuting if c.id in claim.refuted_by else HOLDS for c in claim.checks}
    result = judge(claim, {name: outcome for name, outcome in outcomes.items() if outcome})
    assert (result.verdict, claims_exit_status([result], False)) == (verdict, status)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = ", "line 2"),
        ("format = 1", "format = 2", "format"),
        ('expected = "refuted"', 'expected = "false"', r"claims\[1\].expected"),
        ('expected = "refuted"', 'expected = "holds"', "go together"),
        ("finding =", "findings =", "findings"),
        ('id = "no-lost-wakeup"', 'id = "mutual-exclusion"', "defined 2 times"),
        ('checks = ["tlc-*"]', 'property = "Exclusion"', "no check of Exclusion"),
        ('"tlc-wakeups-2"', '"tlc-fine-3"', "no check of NoLostWakeup"),
        ('["wakeups-2"]\nseconds', '["fine-9"]\nseconds', "fine-9.cfg does not exist"),
        ('tool = "stepper"', 'tool = "spin"', "spin"),
        ('memory = ["rc11"]', 'memory = ["rc11"]\npreemptions = 2', "only with"),
        ('checks = ["tlc-*"]', 'checks = ["tlc-fine-3"]', "serves no claim"),
    ],
)
def test_a_faulty_claims_file_is_refused_with_its_cause(copy, old, new, cause):
    copy.edit("specs/overcount-subtract/claims.toml", old, new)
    with pytest.raises(InputError, match=f"overcount-subtract/claims.toml: .*{cause}"):
        load_suite(copy.root)

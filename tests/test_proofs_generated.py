"""Whole proofs of generated specs, each held against TLC at sizes 1 to 4."""

import copy
import functools
import random
import re
from collections import Counter

import proof_specs
import pytest
from proof_bench import Bench

from lockproof.adapters.z3 import induction, solver
from lockproof.adapters.z3.actions import Case
from lockproof.adapters.z3.logic import Logic
from lockproof.core.errors import ToolError


class Batch:
    """Many specs, for one start of the parser and one of TLC. A claim is a pair of numbers."""

    def __init__(self, folder, seed, count):
        generator = proof_specs.Generator(random.Random(seed))
        self.specs = [generator.spec() for _ in range(count)]
        self.claims = [(i, j) for i, spec in enumerate(self.specs) for j in range(len(spec.claims))]
        self.bench = Bench(folder, proof_specs.for_z3(self.specs))

        output = self.bench.printed_by_tlc(proof_specs.SEARCH, proof_specs.for_tlc(self.specs))
        assert "Model checking completed. No error" in output
        self.false_from = {}  # the least size at which a claim is false
        found = {tuple(map(int, m)) for m in re.findall(r'<<"false", (\d+), (\d+), (\d)>>', output)}
        for i, j, size in sorted(found):
            self.false_from.setdefault((i, j), size)

        # A spec's claims share most of their obligations.
        self._answer = functools.cache(functools.partial(self.bench.solver.answer, "it"))

    def answer(self, _, obligation):
        return self._answer(obligation)

    def verdict(self, claim):
        i, j = claim
        module = copy.copy(self.bench.module)
        own = {induction.SHAPE: f"Shape{i}", induction.INDUCTIVE: f"Inductive{i}_{j}"}
        module.named = lambda name: self.bench.module.named(own.get(name, name))
        try:
            wanted = induction.obligations(module, f"Spec{i}", [f"Claim{i}_{j}"])
            return "gap" if solver.attempt(self, wanted).gap else "proved"
        except ToolError as error:
            assert re.search("cannot translate|no step can change", str(error)), self.shown(claim)
            return "error"

    def shown(self, claim):
        spec = self.specs[claim[0]]
        return f"Next == {spec.next}\nShape == {spec.shape}\n{spec.claims[claim[1]]}"

    def check(self):
        verdicts = {claim: self.verdict(claim) for claim in self.claims}
        assert [self.shown(c) for c in self.false_from if verdicts[c] == "proved"] == []

        # A translator that proved nothing, or claims that were plainly false, would pass that too.
        counts = Counter(verdicts.values())
        counts["false only above size 2"] = sum(size > 2 for size in self.false_from.values())
        print(len(verdicts), "claims,", len(self.false_from), "false:", dict(counts))
        assert counts["proved"] > 0.15 * len(verdicts)
        assert counts["false only above size 2"] > 0.25 * len(verdicts)
        assert counts["error"] < 0.15 * len(verdicts)


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    return Batch(tmp_path_factory.mktemp("generated"), seed=0, count=12)


def test_what_is_proved_holds_at_every_small_size(batch):
    batch.check()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 5))
def test_what_is_proved_of_many_more_specs_holds_too(tmp_path, seed):
    Batch(tmp_path, seed, count=40).check()


FAULTS = {
    "an axiom is simplified by premises": (Logic, "predicate", lambda _, __, test: test),
    "unknown values are taken to be unchanged": (
        Case,
        "changes_nothing",
        lambda case, before: case.state.variables == before.variables,
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_translator_is_found(batch, monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    assert any(batch.verdict(claim) == "proved" for claim in batch.false_from)

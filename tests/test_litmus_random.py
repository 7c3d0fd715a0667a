"""The stepper against GenMC's RC11, on random programs."""

import pytest
from litmus import Interpreter
from litmus_genmc import allowed, has_race
from litmus_random import cycle, program
from support import needs_genmc

pytestmark = needs_genmc

BATCH = 40
BATCHES = [0, 1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 75))]


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    return Interpreter(tmp_path_factory.mktemp("interpreter"))


@pytest.mark.parametrize("batch", BATCHES)
def test_outcomes_and_races_are_those_of_genmc(interpreter, tmp_path, batch):
    """A field that races is searched as a relaxed atomic, so GenMC is given one in its place."""
    found = {
        it: interpreter.search(it) for it in map(program, range(batch * BATCH, (batch + 1) * BATCH))
    }
    clean = [it for it in found if not found[it].races]
    racy = [it for it in found if found[it].races]
    assert clean and racy
    expected = allowed(tmp_path, clean)
    assert expected is not None, [it for it in clean if has_race(tmp_path, it)]
    expected += allowed(tmp_path, racy, relaxed=True)
    for it, outcomes in zip(clean + racy, expected, strict=True):
        assert found[it].outcomes == outcomes, it
    assert [it for it in racy if not has_race(tmp_path, it)] == []


@pytest.mark.parametrize("batch", BATCHES)
def test_cycles_have_the_outcomes_that_genmc_allows(interpreter, tmp_path, batch):
    cycles = [cycle(seed) for seed in range(batch * BATCH, (batch + 1) * BATCH)]
    for it, outcomes in zip(cycles, allowed(tmp_path, cycles), strict=True):
        assert interpreter.search(it).outcomes == outcomes, it

"""The stepper's memory model on the programs of litmus.toml, and on PostgreSQL's own barriers."""

import itertools
import tomllib

import pytest
from litmus import Interpreter
from litmus_genmc import allowed
from support import ROOT, needs_genmc

SHAPES = tomllib.loads((ROOT / "tests/litmus.toml").read_text())
# Each barrier, with those that it is at least as strong as.
BARRIERS = {
    "none": {"none"},
    "acq": {"none", "acq"},
    "rel": {"none", "rel"},
    "ar": {"none", "acq", "rel", "ar"},
    "full": {"none", "acq", "rel", "ar", "full"},
}


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    return Interpreter(tmp_path_factory.mktemp("interpreter"))


def cases(shape):
    """Each program of the shape, with its outcomes."""
    found = {}
    for choice in itertools.product(BARRIERS, repeat=shape["program"].count("_")):
        program = shape["program"]
        for barrier in choice:
            program = program.replace("_ ", f"F.{barrier} " * (barrier != "none"), 1)
        stopped = any(
            all(need in BARRIERS[it] for need, it in zip(needs.split(), choice, strict=True))
            for needs in shape.get("stopped_by", ())
        )
        found[program] = {*shape["always"].split(), *shape.get("weak", "").split() * (not stopped)}
    return found


@pytest.mark.parametrize("reductions", ["on", "off"])
@pytest.mark.parametrize("name", SHAPES)
def test_the_stepper_finds_just_the_allowed_outcomes(interpreter, name, reductions):
    for program, outcomes in cases(SHAPES[name]).items():
        found = interpreter.search(program, f"reductions={reductions}")
        assert (found.outcomes, found.races) == (outcomes, set()), program


@needs_genmc
@pytest.mark.parametrize("name", SHAPES)
def test_genmc_allows_the_same_outcomes(tmp_path, name):
    expected = cases(SHAPES[name])
    assert dict(zip(expected, allowed(tmp_path, list(expected)), strict=True)) == expected


# Each is a program, the one outcome that is in dispute, and whether the stepper has it.
DIFFERENCES = [
    # A barrier comes after a seq_cst load that missed a store which was read before the barrier.
    ("Wx1 | Rx F.full Ry | Wy1.sc Rx.sc", "100/11", False),
    # Happens-before orders two seq_cst accesses only if it leaves the location of each.
    ("Wx1.sc Wy1.rel | Ry.acq Wy2.sc | Wy3.sc Rx.sc", "10/13", True),
]


@needs_genmc
@pytest.mark.parametrize(("program", "outcome", "is_seen"), DIFFERENCES)
def test_where_seq_cst_differs_from_genmc(interpreter, tmp_path, program, outcome, is_seen):
    found, [expected] = interpreter.search(program).outcomes, allowed(tmp_path, [program])
    assert (found ^ expected, outcome in found) == ({outcome}, is_seen)


@pytest.mark.parametrize("name", ["MP", "SB", "S", "R", "2+2W", "WRC", "ISA2", "IRIW"])
def test_sequentially_consistent_memory_has_no_weak_outcome(interpreter, name):
    found = interpreter.search(SHAPES[name]["program"].replace("_ ", ""), "memory=sc")
    assert found.outcomes == set(SHAPES[name]["always"].split())


@pytest.mark.parametrize(
    ("program", "outcome", "is_seen"),
    [
        ("Wx1 F.write Wy1 | Ry F.read Rx", "10/11", False),
        ("Wx1 F.write Wy1 | Ry Rx", "10/11", True),
        ("Wx1 Wy1 | Ry F.read Rx", "10/11", True),
        ("Wx1 F.read Wy1 | Ry F.write Rx", "10/11", True),
        ("Wd1 F.write Wy1 | Ry F.read Rd", "10/11", False),
        ("Wd1 Wy1 | Ry F.read Rd", "10/11", True),
        ("Wx1 F.write F.read Ry | Wy1 F.write F.read Rx", "00/11", True),
        # A read barrier does not hold back a store, where an acquire fence does.
        ("Wx2 F.write Wy1 | Ry F.read Wx1", "1/21", True),
        ("Wx2 F.write Wy1 | Ry F.acq Wx1", "1/21", False),
        ("Wx1 F.write Wy1 | Ry F.read F.write Wz1 | Rz F.read Rx", "110/111", True),
    ],
)
def test_postgresql_barriers_order_only_their_own_kind(interpreter, program, outcome, is_seen):
    found = interpreter.search(program)
    assert (outcome in found.outcomes, found.races) == (is_seen, set())


@pytest.mark.parametrize(
    ("program", "races"),
    [
        ("Wa1 F.write Wx1 | Rx F.read 1?Ra", False),
        ("Wa1 F.write Wx1 | Rx 1?Ra", True),
        ("Wa1 Wx1 | Rx F.read 1?Ra", True),
        # A write barrier lets an earlier read come late, and a read barrier a later write early.
        ("Ra F.write Wx1 | Rx F.acq 1?Wa1", True),
        ("Ra F.rel Wx1 | Rx F.read 1?Wa1", True),
        ("Wa1 F.write Wx1 | Rx F.read 1?Wa2", True),
        ("Ra F.rel Wx1 | Rx F.acq 1?Wa1", False),
        ("Wa1 Wx1.rel | Rx.acq 1?Ra", False),
        ("Wa1 Wx1.rel Wy1 | Ry.acq 1?Ra", True),
        ("Wx1.rel Wa1 | Rx.acq 1?Ra", True),
        ("Wa1 Wx1.rel | Ax2 | Rx.acq 3?Ra", False),
        ("Wa1 Wx1.rel | Cx23.acq 1?Ra", True),
        ("Wa1 Wx1.rel | Cx23.acq.acq 1?Ra", False),
        # That two full barriers came in some order makes nothing safe.
        ("Wa1 F.full Wx1 | Rx 1?Wy1 | Ry F.full 1?Ra", True),
        ("Wx1 F.full Ry 0?Wa1 | Wy1 F.full Rx 0?Wa2", False),
        ("Wx1.sc Ry.sc 0?Wa1 | Wy1.sc Rx.sc 0?Wa2", False),
        ("Wx1.rel Ry.acq 0?Wa1 | Wy1.rel Rx.acq 0?Wa2", True),
        ("Ra | Ra", False),
        ("Rx.na | Cx12", False),
        ("Rx.na | Cx00", True),
    ],
)
def test_an_access_races_unless_it_is_ordered(interpreter, program, races):
    assert bool(interpreter.search(program).races) == races


def test_the_stale_values_of_a_field_that_races_are_searched(interpreter):
    found = interpreter.search("Wa1 Wb1 | Rb Ra")
    assert (found.races, found.outcomes) == ({"a", "b"}, {"00/11", "01/11", "10/11", "11/11"})
    assert "10/11" not in interpreter.search("Wa1 F.write Wb1 | Rb F.read Ra").outcomes

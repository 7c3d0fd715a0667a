"""The stand-ins for atomics, spinlocks and shared memory, held against what they stand for."""

import subprocess

import pytest
from patching import diff_of, outcomes
from support import ROOT, SINVALADT_C, needs_genmc

from lockproof.core.errors import ToolError
from lockproof.core.model import Verdict

GENMC, STEPPER = "lwlock/genmc-rc11-x-s", "lwlock/stepper-xx-x"
ENGINES = [pytest.param(GENMC, marks=needs_genmc), STEPPER]

SCENARIO = """
#include "engine.h"
typedef uint32_t uint32; typedef int32_t int32; typedef uint64_t uint64; typedef int64_t int64;
#define PG_INT64_MIN INT64_MIN
#define Max(a, b) ((a) > (b) ? (a) : (b))
#define Assert(it) ((it) ? (void)0 : port_assert_failed(#it))
#include "postgres/shadow/port/atomics.h"
#include "postgres/shadow/storage/s_lock.h"
#define LOAD(p, model) __atomic_load_n(p, __ATOMIC_##model)
#define STORE(p, model) __atomic_store_n(p, 1, __ATOMIC_##model)
static int x, y, saw[2], data, *piece;
static slock_t lock;
static pg_atomic_uint32 word;
void scenario_setup(void) { %(setup)s }
void scenario_backend(int me) { if (me == 0) { %(one)s } else { %(other)s } }
void scenario_stuck(void) { ORACLE(NoHang, false, "stuck"); }
void scenario_finish(void)
{
#ifdef WITNESS
    ORACLE(Witness, false, "the end");
#endif
    ORACLE(Expected, %(expected)s, "the run ends otherwise");
}
"""


def found(copy, check, one="", other="", setup="", expected="true"):
    """The property that the two backends' code violates, if any."""
    parts = {"one": one, "other": other, "setup": setup, "expected": expected}
    (copy.root / "harness/lwlock/scenarios/mix.c").write_text(SCENARIO % parts)
    outcome = copy.outcome(check)
    assert outcome.violations or outcome.others is Verdict.HOLDS, outcome.detail
    return outcome.violations[0].property if outcome.violations else None


@needs_genmc
@pytest.mark.parametrize(
    ("write", "read", "violated"),
    [
        ("STORE(P, SEQ_CST)", "LOAD(P, SEQ_CST)", None),
        ("__atomic_fetch_add(P, 1, __ATOMIC_SEQ_CST)", "LOAD(P, SEQ_CST)", None),
        ("__sync_add_and_fetch(P, 1)", "LOAD(P, RELAXED)", None),
        ("STORE(P, RELEASE)", "LOAD(P, ACQUIRE)", "Expected"),
        ("STORE(P, SEQ_CST)", "LOAD(P, RELAXED)", "Expected"),
        ("__sync_lock_test_and_set(P, 1)", "LOAD(P, SEQ_CST)", "Expected"),
    ],
)
def test_which_stores_stay_before_a_load(copy, write, read, violated):
    one, other = (
        f"{write.replace('(P', f'(&{mine}')}; saw[me] = {read.replace('(P', f'(&{theirs}')};"
        for mine, theirs in ("xy", "yx")
    )
    assert found(copy, GENMC, one, other, expected="saw[0] || saw[1]") == violated


@needs_genmc
@pytest.mark.parametrize(
    ("publish", "notice", "violated"),
    [
        ("STORE(&x, RELEASE)", "LOAD(&x, ACQUIRE)", None),
        ("S_LOCK(&lock); x = 1; S_UNLOCK(&lock)", "S_LOCK(&lock), y = x, S_UNLOCK(&lock), y", None),
        ("S_UNLOCK(&lock); STORE(&x, RELAXED)", "LOAD(&x, ACQUIRE)", "NoDataRace"),
        ("STORE(&y, RELEASE); STORE(&x, RELAXED)", "LOAD(&x, ACQUIRE)", "NoDataRace"),
        ("STORE(&x, RELEASE)", "LOAD(&x, RELAXED) && !TAS(&lock)", "NoDataRace"),
        ("STORE(&x, RELEASE)", "LOAD(&x, RELAXED) && !LOAD(&y, ACQUIRE)", "NoDataRace"),
        (
            "STORE(&x, RELEASE)",
            "!__atomic_compare_exchange_n(&x, &y, 0, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)",
            "NoDataRace",
        ),
        (
            "STORE(&x, RELEASE)",
            "!__atomic_compare_exchange_n(&x, &y, 0, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)",
            None,
        ),
    ],
)
def test_an_acquire_or_a_release_orders_only_its_own_word(copy, publish, notice, violated):
    one, other = f"data = 1; {publish};", f"if ({notice}) saw[1] = data;"
    assert found(copy, GENMC, one, other) == violated


@needs_genmc
@pytest.mark.parametrize(
    ("call", "violated"),
    [("write", None), ("unlocked_write", "NoDataRace"), ("init", "NoDataRace")],
)
def test_only_a_locked_write_may_meet_an_update(copy, call, violated):
    one, other = f"pg_atomic_{call}_u32(&word, 4);", "pg_atomic_fetch_or_u32(&word, 1);"
    assert found(copy, GENMC, one, other) == violated


@pytest.mark.parametrize("check", ENGINES)
def test_a_weak_swap_may_fail_and_a_loop_of_them_ends(copy, check):
    swap = "__atomic_compare_exchange_n(&x, &y, 1, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)"
    assert found(copy, check, other=f"{swap};", expected="x == 1") == "Expected"
    assert found(copy, check, other=f"while (!{swap}) {{}}", expected="x == 1") is None


@pytest.mark.parametrize(
    "call",
    [
        "pg_atomic_sub_fetch_u32(&word, UINT32_C(1) << 31)",
        "pg_atomic_uint64 wide = {0}; pg_atomic_fetch_sub_u64(&wide, INT64_MIN)",
        "pg_atomic_uint64 wide[2] = {0}; pg_atomic_read_u64((void *)((char *)wide + 4))",
    ],
)
def test_the_real_headers_assertions_hold_here_too(copy, call):
    assert found(copy, STEPPER, f"{call};") == "Assert"


@pytest.mark.parametrize("check", ENGINES)
def test_the_builtins_give_what_the_compilers_own_give(copy, check, tmp_path):
    model = "__ATOMIC_ACQ_REL"
    updates = ["add", "sub", "and", "or", "xor", "nand"]
    forms = [f"__atomic_fetch_%s(&w, 6, {model})", f"__atomic_%s_fetch(&w, 6, {model})"]
    forms += ["__sync_fetch_and_%s(&w, 6)", "__sync_%s_and_fetch(&w, 6)"]
    calls = [form % update for form in forms for update in updates]
    for hoped in (13, 14):
        calls += [f"__sync_{kind}_compare_and_swap(&w, {hoped}, -2)" for kind in ("bool", "val")]
        calls.append(f"v = {hoped}, __atomic_compare_exchange(&w, &v, &u, 0, {model}, 0) + v")
    calls += [
        "__sync_lock_test_and_set(&w, 1)",
        "__sync_lock_release(&w), 0",
        "__atomic_load(&w, &v, 0), v",
        "__atomic_store(&w, &u, 0), 0",
        f"__atomic_exchange(&w, &u, &v, {model}), v",
        f"__atomic_test_and_set(&flag, {model})",
        f"__atomic_test_and_set(&flag, {model})",
        "__atomic_clear(&flag, 0), flag",
        f"__atomic_exchange_n(&link, &v, {model}) == &u",
        "*__atomic_load_n(&link, 0)",
    ]
    code = "static short w, v, u = -7, *link = &u; static bool flag; static uint64_t sum;"
    code += "".join(f"w = 13; sum = sum * 31 + ({it}); sum = sum * 31 + w;\n" for it in calls)
    source = "#include <stdbool.h>\n#include <stdint.h>\n#include <stdio.h>\n"
    source += f'int main(void) {{ {code} printf("%llu", (unsigned long long)sum); }}'
    native = tmp_path / "native"
    subprocess.run(["cc", "-w", "-xc", "-", "-o", native], input=source, text=True, check=True)
    total = subprocess.check_output([native], text=True)
    assert found(copy, check, f"{code} x = sum == {total}u;", expected="x") is None


@pytest.mark.parametrize("check", ENGINES)
@pytest.mark.parametrize(
    ("access", "violated"),
    [("piece[4] = 1", None), ("piece[5] = 1", "NoCrash"), ("piece[-1] = 0", "NoCrash")],
)
def test_shared_memory_ends_where_it_was_asked_to(copy, check, access, violated):
    setup = "piece = engine_allocate(5 * sizeof *piece, 128); engine_allocate(4, 128);"
    assert found(copy, check, f"{access};", setup=setup) == violated


@pytest.mark.parametrize("check", ENGINES)
@pytest.mark.parametrize("index", [0, 5, 32])
def test_a_read_of_fresh_memory_or_past_its_end_is_no_zero(copy, check, index):
    setup = "piece = engine_allocate(5 * sizeof *piece, 128);"
    assert found(copy, check, f"x = piece[{index}];", setup=setup, expected="x == 0")


@pytest.mark.parametrize("release", ["postgres", "postgres15"])
def test_the_feature_macros_are_the_real_headers(request, release):
    include = request.getfixturevalue(release) / "src/include"
    version = 180000 if release == "postgres" else 150000
    has = [f"HAVE_GCC__{it}" for it in ("ATOMIC_INT32_CAS", "ATOMIC_INT64_CAS", "SYNC_INT32_CAS")]
    has += ["HAVE_GCC__SYNC_INT64_CAS", "HAVE_GCC__SYNC_INT32_TAS", "HAVE_ATOMICS"]

    def features(header):
        flags = [f"-D{it}" for it in (*has, f"PG_VERSION_NUM={version}")]
        words = subprocess.check_output(["cc", "-E", "-dM", f"-I{include}", *flags, header]).split()
        # Only x86 has an instruction for a spin delay in every release.
        return {word for word in words if word.startswith(b"PG_HAVE_")} - {b"PG_HAVE_SPIN_DELAY"}

    ours = features(ROOT / "harness/postgres/shadow/port/atomics_features.h")
    assert ours == features(include / "port/atomics.h")


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("{ static _Atomic int count; count++; }", "_Atomic"),
        ("__sync_fetch_and_add_4(&segP->numProcs, 0);", "__sync_fetch_and_add_4"),
    ],
)
def test_an_atomic_with_no_stand_in_is_refused(postgres, tmp_path, code, named):
    edit = ("n -= nthistime;", f"n -= nthistime; {code}")
    with pytest.raises(ToolError, match=named):
        diffs = [diff_of(postgres, edit, file=SINVALADT_C)]
        outcomes(postgres, tmp_path, diffs, "postgres-sinval/stepper-rejoin")


def test_an_atomic_that_is_not_aligned_trips_the_assert(copy):
    assert found(copy, STEPPER, one="pg_atomic_read_u32((char *)saw + 1);") == "Assert"

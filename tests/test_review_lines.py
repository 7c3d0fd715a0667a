"""Which changed lines count as run. Each patch has several edits, and each must get its answer."""

import pytest
from support import NO_GENMC
from toy_review import TOY_C, TOY_H, USER_C

from lockproof.review.gaps import Lack

FILL = "    pg_write_barrier();\n"


def lacks(toy, *diffs):
    done, found = toy.review(diffs, env=NO_GENMC)
    assert done.returncode == (3 if found["gaps"] else 0), done.stdout
    by_words = {lack.what: lack for lack in Lack}
    return {by_words[it["what"]]: " ".join(it["where"]) for it in found["gaps"]}


def test_ordinary_changes_pass(toy):
    helper = """static inline bool is_full(ToyBox *box);
#define IS_SET(state) ((state) == TOY_FULL)
StaticAssertDecl(SCALE > 1, "it scales");
static inline bool is_full(ToyBox *box)
{
    uint32 state PG_USED_FOR_ASSERTS_ONLY = pg_atomic_read_u32(&box->toy_state);

    Assert(state == TOY_EMPTY || state == TOY_FULL);
    switch (IS_SET(state) ? 1 : 0) {
    case 1:
        return true;
    default:
        return false;
    }
}

void ToyFill"""
    loop = "for (int i = 0; i < 2; i++)\ndo box->last = value; while (0);\n"
    asserting = "#ifdef USE_ASSERT_CHECKING\nAssert(box != NULL);\n#endif\n"
    source = toy.diff(
        ("void ToyFill", helper),
        ("pg_atomic_read_u32(&box->toy_state) != TOY_FULL", "!is_full(box)"),
        ("#define SCALE 2", "#include <limits.h>\n#define SCALE 3"),
        (FILL, loop + asserting + FILL),
    )
    header = toy.diff(("int toy_value;", "int toy_value;\nint last;"), file=TOY_H)
    assert lacks(toy, source, header) == {}


def test_code_that_did_not_run_is_named(toy):
    found = lacks(
        toy,
        toy.diff(
            ("n + ONLY_SPARE", "n - ONLY_SPARE"),
            ("n + n", "2 * n"),
            (FILL, f"if (value != 99)\n{FILL}"),
            ('"collected"', '"taken"'),
            ("#define SCALE", "#define NOT_USED 1\n\n#define SCALE"),
        ),
        toy.diff(("int toy_slots", "long toy_slots"), file=USER_C),
        toy.diff(
            ("return pg_atomic_read_u32_impl(ptr)", "return 0"), file="src/include/port/atomics.h"
        ),
    )
    assert found == {
        Lack.FILE: USER_C,
        Lack.HIDDEN: "src/include/port/atomics.h",
        Lack.UNUSED: "toy.c:5",
        Lack.ONE_WAY: "toy.c:14 ToyFill",
        Lack.CONDITIONAL: "toy.c:25 ToyCollect",
        Lack.ONLY_IN_ORDER: "toy.c:35 ToyTwice",
        Lack.UNRUN: "toy.c:41 ToySpare",
    }


@pytest.mark.parametrize(
    ("edit", "lack"),
    [
        (("!= TOY_FULL)", "!= TOY_FULL || !box)"), Lack.ONE_WAY),
        (("value * SCALE", "value * SCALE * (value != 99)"), Lack.ONE_WAY),
        (("SCALE 2", "SCALE (box ? 2 : 0)"), Lack.ONE_WAY),
        ((FILL, f"switch (value) {{ case 99: case 7: {FILL} }}"), Lack.UNRUN),
        (("    if (n < 0)\n        return 0;\n", ""), Lack.UNRUN),
        (("ONLY_SPARE 1", "ONLY_SPARE 2"), Lack.USERS),
        ((FILL, f"#ifndef NO_SUCH_PLATFORM\n{FILL}#endif\n"), Lack.CONDITIONAL),
        ((FILL, f"{FILL}#pragma pack(1)\n"), Lack.NOT_READ),
        ((FILL, f"Assert(++value);\n{FILL}"), Lack.IN_ASSERT),
        ((FILL, f'{FILL}__asm__ volatile("nop");\n'), Lack.ASSEMBLY),
        (("value * SCALE", "value * SCALE + atoi((char *) box)"), Lack.NO_VERDICT),
        ((FILL, f"while (box->toy_value == 99) pg_spin_delay();\n{FILL}"), Lack.ONE_WAY),
    ],
)
def test_a_line_that_was_reached_can_still_fall_short(toy, edit, lack):
    assert lack in lacks(toy, toy.diff(edit, file=TOY_C))


def test_a_declaration_falls_short_if_another_file_uses_it_or_nothing_does(toy):
    edits = [("LIMIT 8", "LIMIT 9"), ("int toy_value;", "int toy_value;\nint toy_unused;")]
    found = lacks(toy, toy.diff(*edits, file=TOY_H))
    assert found.keys() == {Lack.ELSEWHERE, Lack.UNUSED}

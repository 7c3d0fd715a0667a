"""The stepper sees every access to shared memory, or refuses the code."""

import platform

import pytest
from stepping import Built, job_for, line_of

from lockproof.adapters import stepper
from lockproof.core.errors import ToolError
from lockproof.core.model import Strength, Verdict

LIBRARY = "int *private_word(void) { static int word; return &word; }"
# Elsewhere the caller copies a large argument, and the copy is seen.
x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64's calls")

RACES = {
    "n": "minus-equals increment unused-read one-byte-of-a-word against-an-atomic",
    "one": "struct-result word-argument",
    "many": "large-struct-result",
    "two": "struct-copy-to struct-copy-from struct-copy-to-a-local",
    "low_bits high_bits": "bit-fields",
    "shaky": "volatile",
    "real": "double",
    "packed": "unaligned",
    "huge": "int128",
    "list": "element",
    "text": "memcpy-to memcpy-from builtin-memcpy memmove memset memcmp-left memcmp-right memchr "
    "strlen strcmp-left strcmp-right strcpy",
}
HARMLESS = (
    "two-fields two-bytes two-reads memset-beside strlen-stops strcmp-stops own-large-argument "
    "private compiler-barrier builtin-orders"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Built(job_for(tmp_path_factory.mktemp("accesses"), "accesses.c", LIBRARY, BACKENDS=2))


@pytest.mark.parametrize(
    ("case", "fields"), [(case, fields) for fields in RACES for case in RACES[fields].split()]
)
def test_each_kind_of_access_is_seen_to_race(built, case, fields):
    race = built.outcome(case).violation_of("NoDataRace")
    assert race.message.split()[5].split(".")[0] in fields.split(), race.message


@pytest.mark.parametrize("case", HARMLESS.split())
def test_accesses_that_do_not_conflict_pass(built, case):
    outcome = built.outcome(case)
    assert outcome.violations == ()
    assert (outcome.others, outcome.strength) == (Verdict.HOLDS, Strength.EXHAUSTIVE)


@pytest.mark.parametrize(
    ("case", "what"),
    [
        pytest.param("large-argument", "passing many by value", marks=x86_only),
        pytest.param("large-variadic-argument", "passing many by value", marks=x86_only),
        ("three-bytes", "an access of an unusual size to odd"),
        ("vector", "an access of an unusual size to lanes"),
        ("qsort", "qsort"),
        ("snprintf-to", "snprintf"),
        ("snprintf-from", "snprintf"),
        ("assembly", "inline assembly"),
        ("assembly-operand", "inline assembly"),
        ("no-sanitize", "an access"),
    ],
)
def test_what_cannot_be_seen_is_an_error(built, case, what):
    with pytest.raises(ToolError, match=rf"cannot see what {what}.* at scenario\.c:\d+"):
        built.outcome(case)


@pytest.mark.parametrize(
    ("library", "what"),
    [
        ("#include <stdlib.h>\nvoid *private_word(void) { return qsort; }", "qsort"),
        ('__asm__(".globl private_word\\nprivate_word: ret");', "assembly"),
    ],
)
def test_a_way_round_the_hooks_is_refused_when_it_is_built(tmp_path, library, what):
    with pytest.raises(ToolError, match=f"cannot see into .*{what}"):
        stepper.build(job_for(tmp_path, "accesses.c", library, BACKENDS=2))


@pytest.mark.parametrize("case", ["shared-behind-the-log", "private-behind-the-log"])
def test_the_audit_finds_a_write_that_the_log_missed(built, case):
    with pytest.raises(ToolError, match="written in a way that it did not see"):
        built.outcome(case)


def test_a_race_names_the_field_and_both_functions_with_their_lines_and_stacks(built):
    [race] = built.outcome("in-functions").violations
    write, read = (line_of("accesses.c", it) for it in ("the write", "the read"))
    assert race.message == "nothing orders the accesses to n in balance and debit"
    assert sorted(race.details) == [
        f"b0 writes it at {write}, in debit < pay < seen",
        f"b1 reads it at {read}, in balance < audit < seen",
    ]

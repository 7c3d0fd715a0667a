"""Reading C statements, and which lines a patch changed and a run reached."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lockproof.review import changes, conditionals, marks
from lockproof.review.backoff import without_bounded_delays
from lockproof.review.layout import Layout
from lockproof.source import c_syntax

SIMPLE = [
    "n += 1;",
    "n = (int[]){n, 2}[n & 1];",
    'n += sizeof ";}";',
    "/* ; { */ n *= 3;",
    "f(n);",
    "n += n > 9 && !(n & 4) ? 1 : n < 3;",
]
FORMS = [
    "if (n & 1) {0} else {1}",
    "if (n & 2) {0}",
    "{{ {0}\n{1} }}",
    "for (int i = 0; i < 2; i++) {0}",
    "do {{ {0} }} while (0);",
    "TWICE(n) {{ {0} }}",
    "switch (n & 1) {{ case 0: {0} break; default: {1} }}",
]
programs = st.recursive(
    st.sampled_from(SIMPLE),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=8,
)
HEAD = """#include <stdio.h>
#define TWICE(x) for (int j = 0; j < 2; j++)
#define f(x) x ^= 5
#define MARK_TEST(number, taken) !!(taken)
#define MARK(number) 0
"""


@settings(max_examples=3)
@given(st.lists(programs, min_size=30, max_size=30))
def test_marks_change_nothing_that_a_program_does(tmp_path_factory, bodies):
    lines = "\n".join(f'{body}\nprintf("%u ", n);' for body in bodies)
    files = {"p.c": f"{HEAD}int main(void)\n{{\nunsigned n = 1;\n{lines}\n}}\n"}
    found = sorted({mark for site in Layout("p.c", files["p.c"]).sites for mark in site.marks})
    assert len(found) > 2 * len(bodies)
    folder, printed = tmp_path_factory.mktemp("marks"), []
    for text in (files["p.c"], marks.marked(files, found)["p.c"]):
        subprocess.run(
            ["cc", "-w", "-xc", "-", "-o", folder / "p"], input=text.encode(), check=True
        )
        printed.append((subprocess.check_output([folder / "p"]), text.count("\n")))
    assert printed[0] == printed[1]


@given(programs)
def test_statements_lie_in_order_and_hold_each_simple_one(body):
    text = f"void g(void)\n{{\n{body}\n}}\n"
    [function] = c_syntax.functions(c_syntax.parse(text))
    found = list(c_syntax.statements(function.body))
    offsets = [offset for it in found for offset in (it.start, it.end)]
    assert offsets == sorted(offsets)
    assert sum(text[it.start : it.end] == "n += 1;" for it in found) == body.count("n += 1;")


OLD = """#define USED 1
#define UNUSED 1
static int
f(int n)
{
    if (n)
        return USED;
    n++;
    n--;
    return n;
}
"""


def changed(old, new):
    was, now = (dict.fromkeys(left_out(text), changes.BUILDS) for text in (old, new))
    lines = changes.changed_lines("f.c", old, new, was, now)
    return [f"{'-' if it.removed else '+'}{it.text}" for it in lines]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("if (n)", "if ( n\n) /* x */", []),
        ("#define USED 1", "#define USED \\\n\t1", []),
        ("    n--;\n", "", ["-n--;"]),
        ("n++;", "n+ +n;", ["-n++;", "+n+ +n;"]),
        ("n++;", "n++; // \\", ["-n--;"]),
        (
            "UNUSED 1\nstatic",
            "UNUSED 1 static",
            ["-#define UNUSED 1", "-static int", "+#define UNUSED 1 static int"],
        ),
        ("    n++;", "#if 0\n    n++;\n#endif", ["-n++;", "+#if 0", "+n++;", "+#endif"]),
    ],
)
def test_only_tokens_and_being_left_out_are_changes(old, new, lines):
    assert changed(OLD, OLD.replace(old, new)) == lines


@pytest.mark.parametrize(("old", "new"), [('"a b"', '"ab"'), ("#define F(x) 1", "#define F (x) 1")])
def test_a_space_that_means_something_is_a_change(old, new):
    assert changes.changes_code("f.c", old, new)


def preprocessed(text, *flags):
    command = ["cc", "-E", "-P", "-DON", *flags, "-xc", "-"]
    return subprocess.check_output(command, input=text, text=True)


def left_out(text):
    return conditionals.left_out({"f": text}, lambda files: preprocessed(files["f"], "-dM"))["f"]


CONDITIONALS = [
    "#ifdef ON\n{0}\n#endif",
    "# ifndef ON /* #else */\n{0}\n#else\n{1}\n#endif",
    "#if ON && \\\n 0\n{0}\n#elif ON\n{1}\n#else\nword\n#endif",
    "{0}\n/*\n#if 0\n*/\n{1}",
]


@settings(max_examples=30)
@given(
    st.recursive(
        st.just("word"),
        lambda inner: st.builds(str.format, st.sampled_from(CONDITIONALS), inner, inner),
        max_leaves=8,
    )
)
def test_the_lines_left_out_are_those_that_the_compiler_never_sees(text):
    words = {n for n, line in enumerate(text.split("\n"), 1) if line == "word"}
    seen = set(map(int, preprocessed(text, "-Dword=__LINE__").split()))
    assert words - left_out(text) == seen


def test_only_a_loop_that_counts_loses_its_delay():
    wait = "while (busy(l->x)) pg_spin_delay();"
    text = f"void f(void)\n{{\nfor (i = 0; i < 2; i++) {{ {wait} SPIN_DELAY(); }}\n}}\n"
    assert without_bounded_delays(text).split() == text.replace("SPIN_DELAY()", "").split()

"""Seeded property-based tests of the parsers, and their edge cases."""

import difflib
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lockproof.adapters import stepper
from lockproof.adapters.genmc import genmc_trace
from lockproof.core.errors import InputError, ToolError
from lockproof.patching import diffs
from lockproof.review import racy
from lockproof.source import c_syntax, tla_values, tlc_config
from lockproof.system.process import Completed

names = st.from_regex(r"[a-z][a-zA-Z0-9]{0,5}", fullmatch=True)


def _joined(items, opening, separator, closing):
    return opening + separator.join(items) + closing


def _compound(values):
    lists, dicts = (
        st.lists(values, max_size=3),
        st.dictionaries(names, values, min_size=1, max_size=3),
    )

    def pairs(opening, arrow, separator, closing):
        return dicts.map(
            lambda d: (
                _joined([f"{k} {arrow} {v[0]}" for k, v in d.items()], opening, separator, closing),
                {k: v[1] for k, v in d.items()},
            )
        )

    return st.one_of(
        lists.map(lambda vs: (_joined([v[0] for v in vs], "<<", ", ", ">>"), [v[1] for v in vs])),
        lists.map(lambda vs: (_joined([v[0] for v in vs], "{", ",", "}"), tuple(v[1] for v in vs))),
        pairs("[ ", "|->", ",\n  ", " ]"),
        pairs("(", ":>", " @@\n ", ")"),
    )


# Pairs of a value's text, as TLC prints it, and what that should parse to.
tla = st.recursive(
    st.one_of(
        (names | st.integers().map(str)).map(lambda atom: (atom, atom)),
        st.text('ab <>|-:@,]}"\\/').map(lambda text: (json.dumps(text), text)),
    ),
    _compound,
    max_leaves=10,
)


@given(st.dictionaries(names, tla, min_size=1, max_size=3))
def test_tlc_states_parse_to_their_values(state):
    text = "\n".join(f"/\\ {name} = {value[0]}" for name, value in state.items())
    assert tla_values.parse_state(text) == {name: value[1] for name, value in state.items()}


@given(tla)
def test_a_cut_off_tlc_state_is_refused(value):
    with pytest.raises(ValueError, match="TLC state"):
        tla_values.parse_state(f"x = <<{value[0]}, ")


@given(st.lists(names, min_size=1), names, st.integers(1, 9), st.sampled_from([" ", "\n", "\r\n"]))
def test_configs_survive_comments_layout_and_narrowing(invariants, hidden, size, gap):
    members = ",".join(f"b{n}" for n in range(size))
    words = ["CONSTANTS", f"MaxSize={{{members}}}", f"(* INVARIANT\n{hidden} *)", "INVARIANTS"]
    config = tlc_config.parse(gap.join([*words, *invariants, f"\\* PROPERTY {hidden}"]))
    assert (config.invariants, config.properties) == (tuple(invariants), ())
    narrow = tlc_config.parse(config.narrowed_to(invariants[-1]).text())
    assert (narrow.invariants, narrow.bounds()) == ((invariants[-1],), {"max_size": size})


def test_a_config_must_start_with_a_keyword():
    with pytest.raises(InputError, match="INVARIENT"):
        tlc_config.parse("INVARIENT Safe")


source_lines = st.lists(
    st.tuples(st.integers(0, 40), st.lists(names, max_size=20)).map(
        lambda line: (" " * line[0] + " ".join(line[1])).rstrip()
    ),
    max_size=8,
)


@given(source_lines, source_lines)
def test_unwrapping_undoes_an_archive_and_leaves_a_sound_patch(old, new):
    diff = list(difflib.unified_diff(old, new, "a/f", "b/f", lineterm=""))
    prose = ["A mail whose lines ", "end in spaces."]
    archive = [
        re.sub(r"(.{20,50} )(?=\w)", "\\1\n", line) if len(line) > 50 else line for line in diff
    ]
    sound = "\n".join(prose + diff).encode()
    assert diffs.unwrap(sound) == sound
    assert diffs.unwrap("\n".join(prose + archive).encode()) == sound


operands = st.recursive(
    st.sampled_from(["p", "MyProc", "(p)"]),
    lambda inner: st.one_of(
        inner.map(lambda e: f"{e}->next"),
        inner.map(lambda e: f"{e}[i + 1]"),
        inner.map(lambda e: f"Get(n, {e})"),
        inner.map(lambda e: f"(*{e})"),
    ),
    max_leaves=4,
)
contexts = st.sampled_from(["{};", "if (x) {};", "return {};", "f(a,\n{}, b);", "x = y & {};"])


@given(operands, st.sampled_from(["->", "."]), contexts)
def test_racy_reads_are_wrapped_whole(operand, arrow, context):
    access = f"{operand}{arrow}flag"
    relaxed = racy.relax(context.format(f"{access} == 1"), ["flag"])
    assert relaxed == context.format(f"RACY_LOAD({access}) == 1")


@given(operands, operands)
def test_racy_writes_are_wrapped_whole(target, source):
    relaxed = racy.relax(f"if (x)\n{target}->flag =\n f(1, {source}->flag);", ["flag"])
    assert relaxed == f"if (x)\nRACY_STORE({target}->flag ,\n f(1, RACY_LOAD({source}->flag)));"


@given(operands, st.sampled_from([("(a, b)", "(f(1, 2), x)"), ("(a)", "(x)"), ("", "")]))
def test_a_macro_that_stands_for_a_racy_field_is_wrapped_where_it_is_used(operand, shapes):
    parameters, use = shapes[0], f"FLAG{shapes[1]}"
    head = f"#define FLAG{parameters} \\\n ({operand}->flag) /* it */\n#undef FLAG\n"
    text = f"{head}#define OFF(p) (!(p)->flag)\n{use} = !{use};"
    macros = racy.aliases(text, ["flag"])
    assert macros == {"FLAG": bool(parameters)}
    assert racy.relax(text, ["flag"], macros) == (
        f"{head}#define OFF(p) (!RACY_LOAD((p)->flag))\nRACY_STORE({use} , !RACY_LOAD({use}));"
    )


@pytest.mark.parametrize(
    "text", ["/* p->flag */", '"p->flag"', "int flag;", "p->flag++;", "f(&p->flag);", "p->flags;"]
)
def test_what_is_no_plain_racy_access_is_left(text):
    assert racy.relax(text, ["flag"]) == text


@given(st.lists(st.tuples(names, st.booleans(), st.integers(1, 4)), min_size=1, max_size=5))
def test_lines_are_placed_in_their_functions(functions):
    lines, expected = [], []
    for name, type_on_own_line, length in functions:
        heading = ["static int", f"{name}(void)"] if type_on_own_line else [f"int *{name}(void)"]
        lines += ["", *heading, "{", *["    call(x);"] * length, "}"]
        expected += [None] + [name] * (len(heading) + length + 2)
    text = "\n".join(lines)
    assert [c_syntax.function_at(text, n + 1) for n in range(len(lines))] == expected


@given(st.lists(st.tuples(names, st.sampled_from(["struct", "union"]), st.integers(0, 3))))
def test_structs_are_found_at_file_scope_alone(wanted):
    bodies = ["{" + "struct in { int a; } /* } */ b;" * members + "}" for *_, members in wanted]
    others = "typedef struct { int a; } T; struct ahead; int f(void) { struct local { int a; }; }"
    text = others.join(
        f"{kind} T{tag} {body};" for (tag, kind, _), body in zip(wanted, bodies, strict=True)
    )
    found = [(tag, text[body]) for tag, body in c_syntax.structs(c_syntax.parse(text))]
    assert found == [(f"T{tag}", body) for (tag, *_), body in zip(wanted, bodies, strict=True)]


@given(st.lists(st.sampled_from([1, 2, 3]), min_size=2, max_size=12))
def test_a_genmc_graph_is_put_back_in_the_order_that_made_it(turns):
    threads = {thread: [] for thread in (1, 2, 3)}
    source = "INIT"
    for value, thread in enumerate(turns):
        index = len(threads[thread]) + 1
        threads[thread] += [
            f"\t({thread}, {index}): URrlx (word, {value}) [{source}] f.c:1",
            f"\t({thread}, {index + 1}): UWrlx (word, {value + 1})",
        ]
        source = f"({thread}, {index + 1})"
    text = "Event (9, 9) in graph:\n" + "\n".join(line for own in threads.values() for line in own)
    steps = genmc_trace.build(genmc_trace.parse(text), genmc_trace.Functions([])).steps
    writers = [step.backend for step in steps if step.changes]
    assert writers == [f"b{t - 1}" for t in turns if len(set(turns)) > 1]
    # Each turn reads what the one before wrote.
    assert [step.access.saw for step in steps[2::2]] == list(range(1, len(steps) - 1, 2))
    assert not any(step.remark for step in steps)


@given(st.lists(st.integers(0, 9)), st.integers(0, 2))
def test_a_stepper_report_counts_only_if_it_is_whole(schedule, kept):
    lines = [
        "violation\tAssert\t0\tf\ta/f.c\t7\tx == 1",
        "\t".join(["schedule", *map(str, schedule)]),
        "end\tcomplete\t5\t3",
    ]
    [found] = stepper.parse(Completed(0, "\n".join(lines), "")).violations
    assert (found.message, found.where, found.steps.steps) == ("x == 1", "f.c:7", tuple(schedule))
    with pytest.raises(ToolError):
        stepper.parse(Completed(0, "\n".join(lines[:kept]), ""))

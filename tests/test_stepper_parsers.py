"""Properties of the code that reads the stepper's output, and of that which marks LLVM code."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lockproof.adapters.stepper import output, sites
from lockproof.core.errors import ToolError
from lockproof.core.trace import Schedule
from lockproof.system.process import Completed

names = st.from_regex(r"[a-z][a-z_]{0,6}[0-9]?", fullmatch=True)
numbers = st.integers(0, 2**31 - 1)
moves = st.lists(st.tuples(st.integers(0, 15), st.integers(0, 31)), max_size=8)
events = st.lists(st.tuples(st.integers(0, 15), names, numbers), max_size=5)
texts = st.text(st.characters(codec="ascii", min_codepoint=32, max_codepoint=126), max_size=20)


def parse(records, status=0):
    text = "".join("\t".join(map(str, record)) + "\n" for record in records)
    return output.parse(Completed(status, text, ""))


def writes(steps):
    return [
        ("event", b, "f", "a.c", line, "write", f"&p->{name}", 0, 1, -1) for b, name, line in steps
    ]


def violation(text, schedule):
    steps = (f"{b}:{choice}" if choice else b for b, choice in schedule)
    return [("violation", "Safe", 0, "f", "dir/a.c", 7, text), ("schedule", *steps)]


END = ("end", "violation", 5, 6)


@given(events, events, texts, moves, st.lists(names, max_size=3))
def test_a_violation_has_its_schedule_and_the_events_since_the_restart(
    void, kept, text, schedule, racy
):
    settings = [("setting", "racy", name) for name in racy]
    records = [*settings, *writes(void), ("restart",), *writes(kept), *violation(text, schedule)]
    [found] = parse([*records, ("setting", "racy", "later"), END]).violations
    assert (found.property, found.message, found.where) == ("Safe", text, "a.c:7")
    assert [(it.backend, it.changes[0].name, it.where) for it in found.trace.steps] == [
        (f"b{b}", name, f"a.c:{line}") for b, name, line in kept
    ]
    steps, choices = (tuple(it[n] for it in schedule) for n in (0, 1))
    assert found.steps == Schedule(steps, choices, tuple(f"racy={name}" for name in racy))


@given(events, moves, st.data())
def test_output_that_is_cut_short_anywhere_is_an_error(steps, schedule, data):
    records = [*writes(steps), *violation("", schedule), ("bound", "spins"), END]
    whole = "\n".join("\t".join(map(str, record)) for record in records)
    cut = whole[: data.draw(st.integers(0, len(whole) - 1))]
    with pytest.raises(ToolError, match="no verdict"):
        output.parse(Completed(-9, cut[: cut.rfind("\n") + 1], ""))


@given(st.integers(-64, 255).filter(bool))
def test_an_end_counts_only_with_a_clean_exit(status):
    with pytest.raises(ToolError, match="no verdict"):
        parse([("end", "complete", 1, 1)], status)


@given(st.dictionaries(names, st.integers(-9, 9)), st.lists(names), numbers, numbers)
def test_figures_and_bounds_are_kept(measures, bounds, steps, states):
    records = [*(("measure", *it) for it in measures.items()), *(("bound", it) for it in bounds)]
    report = parse([*records, ("end", "complete", steps, states)])
    assert report == output.Report((), "complete", steps, states, measures, tuple(bounds))


@given(
    names,
    st.lists(names, min_size=2, max_size=2),
    st.sampled_from(["{}", "&p->{}", "(T *)(&a[i].{}[j])"]),
)
def test_a_race_reads_the_same_whichever_access_came_first(field, functions, spelling):
    accesses = [
        ("access", 0, "writes", field, functions[0], "a.c", 1, f"{functions[0]} main "),
        ("access", 1, "reads", spelling.format(field), functions[1], "a.c", 2, ""),
    ]
    one, other = (
        parse([*it, *violation("", []), END]).violations[0] for it in (accesses, accesses[::-1])
    )
    where = " and ".join(sorted(set(functions)))
    assert one.message == other.message == f"nothing orders the accesses to {field} in {where}"
    assert one.details == other.details[::-1]
    assert one.details[0] == f"b0 writes it at a.c:1, in {functions[0]} < main"


types = st.recursive(
    st.sampled_from(["i8", "i32", "ptr"]),
    lambda inner: st.builds(
        lambda form, parts: form % ", ".join(parts),
        st.sampled_from(["{ %s }", "<{ %s }>", "[2 x { %s }]"]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=5,
)


def marked(body, words=(), declared=()):
    """The function's lines, with each site in a hook's place given as (name, line)."""
    lines = ["define void @f(ptr %p) {", *(f"  {it}" for it in body), "}"]
    lines += [f"declare void @{name}(ptr)" for name in declared]
    lines += ['!1 = !DIFile(filename: "./a.c")', "!2 = distinct !DISubprogram(file: !1, line: 1)"]
    lines += [f"!{n} = !DILocation(line: {n}, scope: !2)" for n in range(3, 20)]
    code = sites.with_sites("\n".join(lines), words)
    strings = {
        name: bytes.fromhex(data.replace("\\", ""))[:-1].decode()
        for name, data in re.findall(r'(?m)^(@stepper\.text\.\d+) = .* c"(.*)"', code)
    }
    table = re.findall(r"\{ ptr (@\S+), ptr (@\S+), ptr (@\S+), i32 (\d+)", code)
    assert all((strings[it[0]], strings[it[1]]) == ("f", "a.c") for it in table)
    assert "call void @__tsan" not in code
    calls = re.findall(r"call \w+ @stepper_hook_(\w+)\(.*@stepper\.sites, i64 (\d+)", code)
    return [(hook, strings[table[int(n)][2]], int(table[int(n)][3])) for hook, n in calls]


@given(
    st.lists(names.filter(lambda it: it != "p"), min_size=1, max_size=3, unique=True),
    types,
    st.integers(3, 19),
)
def test_a_hook_is_named_for_its_path_of_fields(path, element, line):
    body, base = [], "%p"
    for n, field in enumerate(path):
        register = f"%{field}1{n}"  # the compiler numbers a name that it has used before
        body.append(f"{register} = getelementptr inbounds %struct.s, ptr {base}, i32 0, i32 {n}")
        base = register
    body.append(f"%arrayidx = getelementptr inbounds [4 x {element}], ptr {base}, i64 0, i64 1")
    body.append(f"call void @__tsan_write4(ptr %arrayidx), !dbg !{line}")
    body.append(f"store i32 1, ptr %arrayidx, align 4, !dbg !{line}")
    [(hook, name, number)] = marked(body, path)
    assert (hook, number) == ("write4", line)
    assert name == ".".join(path)


@given(st.lists(st.tuples(types, st.booleans(), st.booleans(), st.booleans()), max_size=6))
def test_each_access_has_a_hook_or_a_refusal_unless_it_is_local(accesses):
    body, expected = ["%own = alloca i32, align 4"], []
    for line, (kind, writes, is_hooked, is_local) in enumerate(accesses, 3):
        pointer, hook = "%own" if is_local else "@shared", "write4" if writes else "read4"
        body += [f"call void @__tsan_{hook}(ptr {pointer}), !dbg !{line}"] * is_hooked
        access = f"store {kind} zeroinitializer" if writes else f"%{line} = load {kind}"
        body.append(f"{access}, ptr {pointer}, align 4, !dbg !{line}")
        expected += [(hook if is_hooked else "unseen", line)] * (is_hooked or not is_local)
    assert [(hook, line) for hook, _, line in marked(body)] == expected


@given(st.lists(st.sampled_from(["qsort", "snprintf", "read", "strlen", "abs", "LWLockAcquire"])))
def test_a_call_into_the_c_library_is_hooked_or_refused(calls):
    found = marked([f"call void @{name}(ptr %p), !dbg !3" for name in calls], declared=set(calls))
    assert [name if hook == "unseen" else hook for hook, name, _ in found] == [
        name for name in calls if name not in ("abs", "LWLockAcquire")
    ]

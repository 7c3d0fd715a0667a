"""What GenMC's RC11 allows of a program in litmus.py's language. It is given plain C11."""

import itertools
import os
import re
import shlex
import subprocess

from litmus import FENCES, places_of, threads_of

_MODELS = {"acq": "ACQUIRE", "rel": "RELEASE", "ar": "ACQ_REL", "sc": "SEQ_CST"}
_UPDATES = {"A": "fetch_add", "X": "exchange_n"}
_OFF = "mm-detector instruction-caching estimation sr ipr function-inliner load-annotation"
_HEAD = """
#include <pthread.h>
#include <stdio.h>
void __VERIFIER_assume(_Bool);
unsigned x, y, z, a, b, d, seen[32], chosen;
"""


def _model(order):
    return f"__ATOMIC_{_MODELS.get(order, 'RELAXED')}"


def _fence(order):
    model = _model("sc" if order == "full" else order.removeprefix("f"))
    return f"__atomic_thread_fence({model});"


def _swap(it):
    """GenMC 0.11 ignores a swap's order for failure, so a load with that order fails it instead."""
    orders = f"{_model(it.order)}, __ATOMIC_RELAXED"
    swap = f"__atomic_compare_exchange_n(&{it.place}, &last, {it.value}, 0, {orders})"
    load = f"__atomic_load_n(&{it.place}, {_model(it.failure)})"
    return f"if ((last = {load}) == {it.expected}) __VERIFIER_assume({swap});"


def _access(it, relaxed):
    plain, model = it.plain and it.place != "d" and not relaxed, _model(it.order)
    word = f"*(volatile unsigned *)&{it.place}"
    if it.kind == "R":
        return f"last = {word};" if plain else f"last = __atomic_load_n(&{it.place}, {model});"
    if it.kind == "W":
        return (
            f"{word} = {it.value};"
            if plain
            else f"__atomic_store_n(&{it.place}, {it.value}, {model});"
        )
    if it.kind == "C":
        return _swap(it)
    return f"last = __atomic_{_UPDATES[it.kind]}(&{it.place}, {it.value}, {model});"


def _statement(it, relaxed):
    if it.kind == "F":
        return _fence(it.order)
    fence = _fence(it.order)
    bits = FENCES.get(it.order, 0)
    return fence * bool(bits & 2) + _access(it, relaxed) + fence * bool(bits & 1)


def _case(number, program, relaxed):
    lines, starts, joins, reads = [], "", "", 0
    for n, thread in enumerate(threads_of(program)):
        lines.append(f"void *thread_{number}_{n}(void *unused) {{ unsigned last = 0;")
        for it in thread:
            note = f"seen[{reads}] = '0' + last;" * it.reads
            body = f"{{ {_statement(it, relaxed)} {note} }}"
            skip = f" else seen[{reads}] = '-';" * it.reads
            lines.append(f"if (last == {it.guard}) {body}{skip}" if it.guard else body)
            reads += it.reads
        lines.append("return 0; }")
        starts += f"pthread_t t{n}; pthread_create(&t{n}, 0, thread_{number}_{n}, 0);"
        joins += f"pthread_join(t{n}, 0);"
    values = [f"seen[{i}]" for i in range(reads)]
    values += [f"'0' + __atomic_load_n(&{it}, __ATOMIC_RELAXED)" for it in places_of(program)]
    form = f"outcome {number} {'%c' * reads}/{'%c' * (len(values) - reads)}\\n"
    show = f'printf("{form}", {", ".join(values)});'
    return "\n".join([*lines, f"void case_{number}(void) {{ {starts} {joins} {show} }}\n"])


def _main(count):
    """One run does every program: a racing read of `chosen` picks each in turn."""
    calls = "".join(f"case {n}: case_{n}(); break;\n" for n in range(count))
    return f"""
void *choose(void *unused) {{
    for (unsigned n = 1; n < {count}; n++) __atomic_store_n(&chosen, n, __ATOMIC_RELAXED);
    return 0;
}}
int main(void) {{
    pthread_t chooser;
    pthread_create(&chooser, 0, choose, 0);
    switch (__atomic_load_n(&chosen, __ATOMIC_RELAXED)) {{ {calls} }}
    return 0;
}}
"""


def allowed(folder, programs, relaxed=False):
    """The outcomes of each, or None if any has a race. `relaxed` makes plain accesses atomic."""
    cases = (_case(n, program, relaxed) for n, program in enumerate(programs))
    (folder / "litmus.c").write_text("".join([_HEAD, *cases, _main(len(programs))]))
    command = [*shlex.split(os.environ.get("GENMC", "genmc")), "-rc11"]
    command += [*(f"-disable-{name}" for name in _OFF.split()), "--", "-w", "litmus.c"]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=300, check=False
    )
    text = done.stdout + done.stderr
    if "Non-atomic race" in text:
        return None
    assert done.returncode == 0 and "No errors were detected" in text, (programs, text[-2000:])
    outcomes = [set() for _ in programs]
    for number, outcome in re.findall(r"outcome (\d+) (\S+)", text):
        outcomes[int(number)].add(outcome)
    return outcomes


def has_race(folder, program):
    """GenMC 0.11 can miss that an update races with a plain read in an earlier thread."""
    orders = itertools.permutations(program.split("|"))
    return any(allowed(folder, ["|".join(threads)]) is None for threads in orders)

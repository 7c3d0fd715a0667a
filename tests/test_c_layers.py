"""What the C depends on, as the compiler sees it."""

import graphlib
import os
import subprocess

import pytest
from support import ROOT

from lockproof.adapters.c_program import include_flags

NATIVE = ("-Ic_ref/include", "-Ic_ref/port", "-Ic_ref/port/native")


def output(root, *command):
    return subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True, check=True).stdout


def included(root, files, flags):
    rules = output(root, "cc", "-MM", "-MG", *flags, *files)
    return {os.path.normpath(word) for word in rules.split() if word.endswith(".h")}


def outside_c_ref(root, engine, *flags):
    """What the libraries include from the rest of the project, under a checker's own flags."""
    found = set()
    for harness in ("lwlock", "sinval", "wal"):
        files = [
            path.relative_to(root)
            for path in root.glob("c_ref/*/*.c")
            if path.stem.startswith(harness)
            or (harness == "lwlock" and not path.stem.startswith(("sinval", "wal")))
        ]
        found |= included(root, files, [*include_flags(engine, harness), *flags])
    assert f"c_ref/port/{engine}/port_impl.h" in found
    return {name for name in found if (root / name).exists() and not name.startswith("c_ref/")}


@pytest.mark.parametrize("way", ["stepper", "cbmc", "genmc", "genmc -DREDUCED=LIST_LOCKED"])
def test_c_ref_includes_nothing_from_the_harness(way):
    assert outside_c_ref(ROOT, *way.split()) == set()


def test_an_include_from_the_harness_is_seen(copy):
    copy.edit("c_ref/wal/turn.h", '#include "log.h"', '#include "log.h"\n#include "subject.h"')
    assert "harness/wal/subject.h" in outside_c_ref(copy.root, "stepper")


def wal_headers_in_order(root, scratch):
    """Each compiles alone, and comes after those that it includes or whose functions it calls."""
    headers = sorted(str(path.relative_to(root)) for path in root.glob("c_ref/wal*/*.h"))
    includes, defines, calls = {}, {}, {}
    for header in headers:
        strict = ("-std=c11", "-O0", "-Werror=implicit-function-declaration")
        output(root, "cc", *strict, *NATIVE, "-c", "-x", "c", header, "-o", scratch / "it.o")
        symbols = [line.split()[:2] for line in output(scratch, "nm", "-P", "it.o").splitlines()]
        defines[header] = {name for name, kind in symbols if kind in "tT"}
        calls[header] = {name for name, kind in symbols if kind == "U"}
        includes[header] = included(root, [header], NATIVE) & set(headers) - {header}
    own = {
        it: defines[it].difference(*(defines[below] for below in includes[it])) for it in headers
    }
    needs = {
        it: includes[it] | {other for other in headers if calls[it] & own[other]} for it in headers
    }
    return list(graphlib.TopologicalSorter(needs).static_order())


def test_the_wals_headers_stand_in_layers(tmp_path):
    order = wal_headers_in_order(ROOT, tmp_path)
    assert (order[0], order[-1]) == ("c_ref/wal/log.h", "c_ref/wal/calls.h")


def test_a_call_to_a_higher_layer_is_seen(copy, tmp_path):
    upward = "XLogWrite(wal, end, false, NO_MEMBER, 0, 0, 0);"
    copy.edit("c_ref/wal/log.h", "lp_WALWrite(wal, from, end);", upward)
    with pytest.raises(graphlib.CycleError):
        wal_headers_in_order(copy.root, tmp_path)

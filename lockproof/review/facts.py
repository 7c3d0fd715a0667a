"""Writes tree_facts.h: what the harness must know of a tree, which differs between releases."""

import re

from lockproof.core.model import Files
from lockproof.source import c_source

PROC_C = "src/backend/storage/lmgr/proc.c"
_FEATURES = (
    "SharedInvalShmemCallbacks",
    "CreateSharedInvalidationState",
    "LWLockAnyHeldByMe",
    "ShmemLock",
    "LWLockDisown",
    "ForEachLWLockHeldByMe",
    "LWLockRegisterTranche",
    "LWLockCallbacks",
    "lappend",
)

_FIELD = r"(?:\b(?:MyProc|proc)->|\bprocs\[i\]\.)(?P<field>\w+)"
_CONSTANT = r"(?P<value>-?(?:\d\w*|[A-Z][A-Z_0-9]+|Invalid\w+|true|false|i))"
_SETTINGS = (
    (rf"{_FIELD} = {_CONSTANT};", "(proc)->{field} = {value};"),
    (
        rf"pg_atomic_init_(?P<type>u\d\d)\(&\(?{_FIELD}\)?,\s+{_CONSTANT}\);",
        "pg_atomic_init_{type}(&(proc)->{field}, {value});",
    ),
)


def _proc_settings(proc_c: str, used: set[str]) -> list[str]:
    """proc.c is not compiled. These are the constants that it gives the fields that are used."""
    code = c_source.code_of(proc_c)
    return [
        form.format(**setting.groupdict())
        for function in c_source.functions(code)
        if function.name in ("InitProcGlobal", "ProcGlobalShmemInit", "InitProcess")
        for pattern, form in _SETTINGS
        for setting in re.finditer(pattern, code[function.start : function.end])
        if setting["field"] in used
    ]


def header(files: Files, checked_file: str) -> str:
    used = c_source.identifiers(files[checked_file])
    settings = " ".join(_proc_settings(files.get(PROC_C, ""), used))
    return "".join(
        [
            *(f"#define TREE_HAS_{name}\n" for name in _FEATURES if name in used),
            f"#define INITIALIZE_PROC(proc, i) do {{ {settings} }} while (0)\n",
        ]
    )

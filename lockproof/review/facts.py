"""Writes tree_facts.h: what the harness must know of a tree, which differs between releases."""

import re

from lockproof.core.model import Files
from lockproof.source import c_source, c_syntax
from lockproof.suite.targets import tree_facts

NAME = "tree_facts.h"
_PROBE = re.compile(r"\bTREE_HAS_(\w+)")


def _settings(text: str, used: set[str]) -> list[str]:
    setup = tree_facts().setup
    return [
        setting.expand(form)
        for function in c_syntax.functions(c_syntax.parse(text))
        if function.name in setup.functions
        for pattern, form in setup.forms
        for setting in re.finditer(
            pattern.replace("FIELD", setup.field).replace("VALUE", setup.value),
            c_syntax.text_of(function.body),
        )
        if setting["field"] in used
    ]


def header(tree: Files, checked_file: str, suite: Files) -> str:
    """Where the harness asks for TREE_HAS_name, that is defined if the file uses the name."""
    used, setup = c_source.identifiers(tree[checked_file]), tree_facts().setup
    asked = {name for text in suite.values() for name in _PROBE.findall(text)}
    settings = " ".join(_settings(tree.get(setup.file, ""), used))
    probes = (f"#define TREE_HAS_{name}\n" for name in sorted(asked & used))
    return "".join([*probes, f"#define {setup.macro} do {{ {settings} }} while (0)\n"])

"""What may keep TLC from some of a model's states, though it says that the search is complete."""

import re
from collections.abc import Iterator
from pathlib import Path

from lockproof.source import tla_source
from lockproof.source.tla_modules import Modules
from lockproof.source.tlc_config import Config

_RANDOM = r"\bRandom(?:Element|Subset|SetOfSubsets|SubsetSet)\b"


def of(modules: Modules, root: Path, config: Config) -> Iterator[str]:
    """Each as a clause. What cannot be shown to lose nothing counts as a cut."""
    scope = "\n".join(map(modules.code, modules.extended_by(root)))
    everything = "\n".join(map(modules.code, modules.paths))
    for keyword in ("CONSTRAINT", "ACTION_CONSTRAINT"):
        if names := config.sections.get(keyword):
            yield f"{keyword} {' '.join(names)} cuts the search"
    for view in config.sections.get("VIEW", ()):
        if not tla_source.declared(scope, "VARIABLE") <= _listed(scope, view):
            yield f"no tool has shown that VIEW {view} merges only states that behave alike"
    for symmetry in config.sections.get("SYMMETRY", ()):
        if not _interchangeable(scope, everything, symmetry, config):
            yield f"the model may tell apart the values that SYMMETRY {symmetry} swaps"
    constants = tla_source.declared(scope, "CONSTANT")
    for assigned, value, _ in config.assignments():
        name = assigned.partition(" (")[0]
        bodies = tla_source.bodies(everything if value.startswith("[") else scope, name)
        # `None == CHOOSE x : x \notin S` cannot be evaluated, and is always given a model value.
        fresh = re.fullmatch(r"(\[.*\] )?(?!TRUE|FALSE)[^\W\d]\w*", value) and all(
            re.match(r"CHOOSE (\w+) ?: ?\1 \\notin ", body) for body in bodies or [""]
        )
        if not fresh and (bodies or name not in constants):
            yield f"the config replaces the definition of {name}"
    for operator in sorted(set(re.findall(rf"\bTLC[GS]et\b|{_RANDOM}", everything))):
        yield f"with {operator} the model can leave out steps or end the search"


def _listed(scope: str, name: str, seen: tuple[str, ...] = ()) -> set[str]:
    """The names that this is a tuple of, through any definitions that are tuples themselves."""
    match tla_source.bodies(scope, name):
        case [body] if re.fullmatch(r"\w+|<<(?:<<|>>|[\w, ])*>>", body) and name not in seen:
            if not re.search(r"\w \w", body):  # as in DOMAIN x
                parts = re.findall(r"\w+", body)
                return {it for part in parts for it in _listed(scope, part, (*seen, name))}
    return {name}


def _interchangeable(scope: str, everything: str, symmetry: str, config: Config) -> bool:
    """Whether it permutes whole constants whose members nothing else names or chooses among."""
    one = r"Permutations\( ?(\w+) ?\)"
    bodies = tla_source.bodies(scope, symmetry)
    if len(bodies) != 1 or not re.fullmatch(rf"{one}(?: \\(?:cup|union) {one})*", bodies[0]):
        return False
    values = {name: re.findall(r"\w+", value) for name, value, _ in config.assignments()}
    for name in re.findall(one, bodies[0]):
        members = set(values.get(name, ()))
        shared = any(members & set(words) for other, words in values.items() if other != name)
        chosen = re.search(rf"\bCHOOSE\s+\w+\s*\\in\b[^:]*\b{name}\b", everything)
        if not members or shared or chosen:
            return False
    return True

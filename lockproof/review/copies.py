"""GenMC has one address space, so each backend gets a copy of the file under names of its own."""

from dataclasses import dataclass

from lockproof.source import c_syntax
from lockproof.suite.vocabulary import vocabulary


@dataclass(frozen=True)
class Names:
    own: frozenset[str]  # what must be renamed for copies of the file to stand side by side
    exported: frozenset[str]  # those of them that a header declares
    imported: frozenset[str]  # what the file takes from the rest of the server


def with_shared_types_marked(text: str, names: Names) -> str:
    """A struct that a header declares cannot be renamed, so only one copy may define it."""
    for tag, body in reversed([*c_syntax.structs(c_syntax.parse(text, vocabulary().attributes))]):
        if tag not in names.own:
            text = f"{text[: body.start]} IN_FIRST_COPY({text[body]}){text[body.stop :]}"
    return text


def library(file: str, names: Names, count: int) -> str:
    own, exported = sorted(names.own), sorted(names.exported)
    lines = ['#include "prelude.h"']
    for copy in range(count):
        lines += [f"extern __typeof__({name}) {name}_copy{copy};" for name in exported]
        lines += [f"#define {name} {name}_copy{copy}" for name in own]
        lines.append(f"#define IN_FIRST_COPY(...) {'' if copy else '__VA_ARGS__'}")
        lines.append(f'#include "tree/{file}"')
        lines += [f"#undef {name}" for name in (*own, "IN_FIRST_COPY")]
    lines.append('#include "postlude.h"')
    # GenMC wants every variable defined. The stepper's link shows that none of these is used.
    lines += [f"__typeof__({name}) {name};" for name in sorted(names.imported)]
    choices = [f"(me) == {copy} ? name##_copy{copy} __VA_ARGS__ : " for copy in range(1, count)]
    lines.append(f"#define AS_BACKEND(me, name, ...) ({''.join(choices)}name##_copy0 __VA_ARGS__)")
    return "\n".join(lines) + "\n"

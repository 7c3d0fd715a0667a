"""Gives each hook that the compiler has put into some LLVM code its site: the function, the line,
and the name of what is accessed. Whatever touches memory and has no hook gets one that refuses it.

The engine's accesses.c and library.c have the hooks.
"""

import ctypes
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lockproof.core.errors import ToolError

SOURCE = Path(__file__)  # what is compiled depends on this file too

# The C library's calls that the engine has. Each gets a site for its first two arguments.
LIBRARY = "memcpy|memmove|memset|memcmp|memchr|strlen|strnlen|strcmp|strncmp|strcpy"
# Those that touch no memory of the program's, and do the same each time.
_HARMLESS = {"abort", "abs", "labs", "llabs", "ffs", "ffsl", "ffsll", "__assert_fail"}
_HARMLESS_INTRINSIC = re.compile(r"llvm\.(?!mem|masked|vp\.|x86|aarch64|read|eh\.)")
_LIBC = ctypes.CDLL(None)

_SYMBOL = r'[%@](?:[-\w.$]+|"[^"]*")'
_DEFINITION = re.compile(rf"  ({_SYMBOL}) = (\w+) (.*)")
_CALL = re.compile(
    r"(  (?:%\S+ = )?(?:tail )?call [^@]*?)@([\w.]+)\((.*)\)[^()]*?(, !dbg !\d+.*)?$"
)
_HOOK = re.compile(rf"__tsan_(?:unaligned_)?(\w+)|({LIBRARY})")
_MEMORY = re.compile(r"  (?:%\S+ = )?(load|store|atomicrmw|cmpxchg|va_arg) ")
_ASSEMBLY = re.compile(r'  (?:%\S+ = )?call(?:br)? [^@]*? asm [a-z ]*"(.*?)", "(.*?)"')
_DEBUG = re.compile(r"(?m)^!(\d+) = (?:distinct )?!DI\w+\((.*)\)$")
_SITE = "{ ptr, ptr, ptr, i32, i32 }"


def _split(text: str) -> list[str]:
    """At the commas that are in no brackets."""
    parts, depth, start = [], 0, 0
    for it in re.finditer(r"[][(){}<>,]", text):
        depth += (it[0] in "([{<") - (it[0] in ")]}>")
        if it[0] == "," and depth == 0:
            parts.append(text[start : it.start()].strip())
            start = it.end()
    return [*parts, text[start:].strip()]


def _value(operand: str) -> str:
    """The register or the global that it is, or that a constant address starts from."""
    if found := re.search(r'@(?:[-\w.$]+|"[^"]*")', operand):
        return found[0]
    return operand.rpartition(" ")[2]


@dataclass
class _Module:
    words: Collection[str]  # the identifiers of its source
    debug: dict[str, str]
    constants: set[str]
    foreign: set[str]  # the functions that it calls whose code has no hooks
    texts: dict[str, int] = field(default_factory=dict)
    sites: list[str] = field(default_factory=list)
    hooks: dict[str, str] = field(default_factory=dict)  # each one's declaration
    made_by: dict[str, tuple[str, str]] = field(default_factory=dict)  # in this function
    function: str = ""

    def _text(self, text: str) -> str:
        return f"@stepper.text.{self.texts.setdefault(text, len(self.texts))}"

    def _field(self, node: str, name: str) -> str:
        found = re.search(rf'\b{name}: (?:!(\d+)|"(.*?)"|(\d+))', self.debug.get(node, ""))
        return found[found.lastindex or 0] if found else ""

    def site(self, line: str, *names: str) -> str:
        node = found[1] if (found := re.search(r"!dbg !(\d+)", line)) else ""
        file = self._field(self._field(self._field(node, "scope") or node, "file"), "filename")
        place = f"ptr {self._text(self.function)}, ptr {self._text(file.removeprefix('./'))}"
        first, number = len(self.sites), self._field(node, "line") or 0
        self.sites += [f"{place}, ptr {self._text(name)}, i32 {number}, i32 0" for name in names]
        return f"ptr getelementptr ({_SITE}, ptr @stepper.sites, i64 {first})"

    def _in_source(self, symbol: str) -> str:
        """The compiler names a register for its field or variable, and may add a number."""
        name = symbol[1:].strip('"').removesuffix(".addr").rpartition(".")[2]
        while name not in self.words and name[-1:].isdigit():
            name = name[:-1]
        return name if name in self.words else ""

    def _base(self, value: str) -> str | None:
        kind, rest = self.made_by.get(value, ("", ""))
        return _value(_split(rest)[1]) if kind == "getelementptr" else None

    def name_of(self, value: str) -> str:
        """Such as waiters.head, or *valptr."""
        path: list[str] = []
        while base := self._base(value):
            is_field = re.match(
                r"[a-z ]*%(?:struct|union)\.[^,]*, [^,]*, i32", self.made_by[value][1]
            )
            path = [self._in_source(value), *path] if is_field else path
            value = base
        kind, rest = self.made_by.get(value, ("", ""))
        if value.startswith("@") or kind == "alloca":
            path = [self._in_source(value), *path]
        elif not any(path) and kind == "load":
            return "*" + self.name_of(_value(_split(rest)[1]))
        elif not any(path) and kind == "call":
            return f"*{_value(rest)[1:]}()" if "@" in rest else "memory"
        return ".".join(filter(None, path)) or "memory"

    def is_private(self, value: str) -> bool:
        """Whether it points into the function's own frame, or at a constant."""
        while base := self._base(value):
            value = base
        return value in self.constants or self.made_by.get(value, ("",))[0] == "alloca"

    def _call(self, result: str, hook: str, arguments: list[str]) -> str:
        types = ", ".join(it.partition(" ")[0] for it in arguments)
        self.hooks[hook] = f"declare {result} @stepper_hook_{hook}({types}) nounwind"
        return f"call {result} @stepper_hook_{hook}({', '.join(arguments)})"

    def call(self, hook: str, line: str, name: str) -> str:
        return "  " + self._call("void", hook, [self.site(line, name)])

    def hooked(self, call: re.Match[str], hook: str) -> str:
        start, arguments = call[1], _split(call[3])
        if hook == "func_entry":
            arguments = [self.site(call[0], "")]
        elif hook != "func_exit":
            count = 2 if re.fullmatch(LIBRARY, hook) else 1
            names = [self.name_of(_value(it)) for it in arguments[:count]]
            arguments.append(self.site(call[0], *names))
        return start.rpartition("call ")[0] + self._call(start.split()[-1], hook, arguments)

    def unseen_in(self, line: str, previous: str) -> Iterator[str]:
        """The instrumentation passes over odd sizes, and over a structure that is an argument."""
        if access := _MEMORY.match(line):
            operands = _split(line[access.end() :])
            pointer = _value(operands[access[1] in ("load", "store")])
            seen = re.search(r"@__tsan_\w*(?:read|write)\d", previous)
            if not seen and not self.is_private(pointer):
                yield f"an access of an unusual size to {self.name_of(pointer)}"
        elif " byval(" in line and "call " in line:
            for it in re.findall(rf" byval\([^)]*\)(?: align \d+)? ({_SYMBOL}|\w+)", line):
                if not self.is_private(it):
                    yield f"passing {self.name_of(it)} by value"

    def rewritten(self, line: str, previous: str) -> Iterator[str]:
        if made := _DEFINITION.match(line):
            self.made_by[made[1]] = (made[2], made[3])
        yield from (self.call("unseen", line, it) for it in self.unseen_in(line, previous))
        if assembly := _ASSEMBLY.match(line):
            if assembly[1] or "*" in assembly[2]:
                yield self.call("unseen", line, "inline assembly")
            elif "~{memory}" in assembly[2]:
                yield self.call("compiler_barrier", line, "")
        elif "call " in line and (call := _CALL.match(line)):
            if call[2] == "__tsan_init":
                return
            if hook := _HOOK.fullmatch(call[2]):
                line = self.hooked(call, hook[1] or hook[2])
            elif call[2] in self.foreign:
                yield self.call("unseen", line, call[2])
        yield line

    def ending(self) -> Iterator[str]:
        for text, number in self.texts.items():
            data = "".join(f"\\{byte:02X}" for byte in text.encode() + b"\0")
            yield f'@stepper.text.{number} = private constant [{len(data) // 3} x i8] c"{data}"'
        sites = ", ".join(f"{_SITE} {{ {it} }}" for it in self.sites)
        kind = f"[{len(self.sites)} x {_SITE}]"
        yield f'@stepper.sites = internal global {kind} [{sites}], section "stepper_sites", align 8'
        yield from self.hooks.values()


def _is_foreign(name: str) -> bool:
    if name.startswith("llvm."):
        return not _HARMLESS_INTRINSIC.match(name)
    return name not in _HARMLESS and hasattr(_LIBC, name)


def with_sites(code: str, words: Collection[str]) -> str:
    """`code` is unoptimised. `words` are the identifiers of the C that it was made from."""
    constants = set(re.findall(rf"(?m)^({_SYMBOL}) = (?:[a-z_]+ )*constant ", code))
    foreign = set(filter(_is_foreign, re.findall(r"(?m)^declare [^@]*@([\w.]+)", code)))
    module = _Module(words, dict(_DEBUG.findall(code)), constants, foreign)
    for name in sorted(foreign):
        if re.search(rf"@{re.escape(name)}(?![\w.(])", code):
            raise ToolError(f"the stepper cannot see into {name}, whose address the code takes")
    if re.search(r"(?m)^module asm\b", code):
        raise ToolError("the stepper cannot see into assembly that is outside any function")
    lines: list[str] = []
    previous = ""
    for line in code.splitlines():
        if line.startswith("define "):
            module.function, module.made_by = _value(line)[1:], {}
        lines += module.rewritten(line, previous) if line.startswith("  ") else [line]
        previous = line
    return "\n".join([*lines, *module.ending(), ""])

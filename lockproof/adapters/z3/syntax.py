"""Reads the XML that SANY, the TLA+ parser, exports."""

from dataclasses import dataclass
from enum import Enum, auto
from xml.etree.ElementTree import Element

from lockproof.core.errors import ToolError

STANDARD_MODULES = ("Naturals", "Integers", "Sequences", "FiniteSets", "TLC")
CONSTANT_KIND, VARIABLE_KIND = "2", "3"
SYNONYMS = {"$ConjList": "\\land", "$DisjList": "\\lor"}


class RefusedError(ToolError):
    """The translator does not understand something, and so proves nothing."""

    def __init__(self, what: str, where: str = "") -> None:
        super().__init__(f"{where}: cannot translate {what}" if where else what)
        self.what, self.where = what, where


class Kind(Enum):
    NUMBER = auto()
    TEXT = auto()
    BUILTIN = auto()  # of the language, or of a standard module
    CONSTANT = auto()
    VARIABLE = auto()
    DEFINED = auto()  # its name is a key of Module.definition
    BOUND = auto()  # a parameter, a quantifier's variable, or @
    OPERATOR = auto()  # its one operand, passed as an argument and not applied
    LET = auto()
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Node:
    kind: Kind
    name: str
    where: str
    operands: tuple["Node", ...] = ()
    bounds: tuple[tuple[str, "Node"], ...] = ()  # each variable, and the set that it ranges over
    locals: tuple[str, ...] = ()  # what a LET defines

    def is_builtin(self, *names: str) -> bool:
        return self.kind is Kind.BUILTIN and self.name in names


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: Node
    level: int  # 0 if constant, 1 if it reads variables, 2 if primed ones
    recursive: bool


def _text(element: Element, path: str) -> str:
    return element.findtext(path) or ""


class Module:
    """A module, with all that it extends."""

    def __init__(self, document: Element) -> None:
        self._entries = {_text(entry, "UID"): entry[1] for entry in document.iterfind("*/entry")}
        self._definitions: dict[str, Definition] = {}
        self.name = _text(document, "RootModule")
        root = next(
            entry
            for entry in self._entries.values()
            if entry.tag == "ModuleNode" and _text(entry, "uniquename") == self.name
        )
        self._keys = {
            _text(self._target(reference), "uniquename"): _text(reference, "UID")
            for reference in root.iterfind("UserDefinedOpKindRef")
        }
        self.variables = sorted(
            _text(declared, "uniquename")
            for declared in map(self._target, root.iterfind("OpDeclNodeRef"))
            if _text(declared, "kind") == VARIABLE_KIND
        )
        self.assumptions = [
            self._node(self._target(reference).findall("body/*")[0])
            for reference in root.iterfind("AssumeNodeRef")
        ]

    def defines(self, name: str) -> bool:
        return name in self._keys

    def named(self, name: str) -> Node:
        if not self.defines(name):
            raise ToolError(f"{self.name}.tla does not define {name}")
        return Node(Kind.DEFINED, self._keys[name], f"{self.name}.tla")

    def definition(self, key: str) -> Definition:
        if key not in self._definitions:
            entry = self._entries[key]
            self._definitions[key] = Definition(
                _text(entry, "uniquename"),
                tuple(uid.text or "" for uid in entry.iterfind("params/*/FormalParamNodeRef/UID")),
                self._node(entry.findall("body/*")[0]),
                int(_text(entry, "level") or 2),
                entry.find("recursive") is not None,
            )
        return self._definitions[key]

    def _target(self, reference: Element) -> Element:
        return self._entries[_text(reference, "UID")]

    def _operator(self, reference: Element) -> tuple[Kind, str]:
        target, key = self._target(reference), _text(reference, "UID")
        name = _text(target, "uniquename")
        match target.tag:
            case "BuiltInKind":
                return Kind.BUILTIN, SYNONYMS.get(name, name)
            case "FormalParamNode":
                return Kind.BOUND, key
            case "OpDeclNode" if _text(target, "arity") == "0":
                kinds = {CONSTANT_KIND: Kind.CONSTANT, VARIABLE_KIND: Kind.VARIABLE}
                return kinds.get(_text(target, "kind"), Kind.OTHER), name
            case "UserDefinedOpKind":
                # The standard modules' bodies are placeholders, for which TLC has its own code.
                standard = _text(target, "body/*/location/filename") in STANDARD_MODULES
                return (Kind.BUILTIN, name) if standard else (Kind.DEFINED, key)
        return Kind.OTHER, name

    def _node(self, element: Element) -> Node:
        where = f"{_text(element, 'location/filename')}.tla:{_text(element, 'location/line/begin')}"
        match element.tag:
            case "NumeralNode":
                return Node(Kind.NUMBER, _text(element, "IntValue"), where)
            case "StringNode" if element.find("StringValue") is None:
                return Node(Kind.BUILTIN, element.text or "", where)
            case "StringNode":
                return Node(Kind.TEXT, _text(element, "StringValue"), where)
            case "AtNode":
                return Node(Kind.BOUND, "@", where)
            case "OpArgNode":
                operator = Node(*self._operator(element.findall("argument/*")[0]), where)
                return Node(Kind.OPERATOR, "an operator as a value", where, (operator,))
            case "LetInNode":
                keys = [uid.text or "" for uid in element.iterfind("*/UserDefinedOpKindRef/UID")]
                body = self._node(element.findall("body/*")[0])
                return Node(Kind.LET, "LET", where, (body,), locals=tuple(keys))
            case "OpApplNode":
                return self._application(element, where)
        return Node(Kind.OTHER, "INSTANCE" if element.tag == "SubstInNode" else element.tag, where)

    def _application(self, element: Element, where: str) -> Node:
        bounds = []
        for bound in element.iterfind("boundSymbols/*"):
            if bound.tag != "bound" or bound.find("tuple") is not None:
                return Node(Kind.OTHER, "a variable that is unbounded or in a tuple", where)
            over = self._node(bound[-1])
            bounds += [(uid.text or "", over) for uid in bound.iterfind("FormalParamNodeRef/UID")]
        operands = tuple(map(self._node, element.iterfind("operands/*")))
        kind, name = self._operator(element.findall("operator/*")[0])
        return Node(kind, name, where, operands, tuple(bounds))

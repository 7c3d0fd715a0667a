"""Gives a TLA+ expression its value in a symbolic state."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lockproof.adapters.z3 import operators, sets, terms
from lockproof.adapters.z3.axioms import Axioms
from lockproof.adapters.z3.syntax import Definition, Kind, Module, Node, RefusedError
from lockproof.adapters.z3.terms import FALSE, TRUE, Sort, Term
from lockproof.adapters.z3.values import (
    OPAQUE,
    Blank,
    Record,
    Set,
    Value,
    Values,
    as_function,
    as_set,
    filtered,
    scalar,
)


@dataclass(frozen=True, eq=False)
class State:
    variables: Mapping[str, Value] = field(default_factory=dict)
    definitions: dict[str, Value] = field(default_factory=dict)  # those worked out so far


@dataclass(frozen=True)
class Context:
    now: State
    next: State = field(default_factory=State)
    names: Mapping[str, "Value | Deferred | Closure"] = field(default_factory=dict)

    def binding(self, names: Mapping[str, "Value | Deferred | Closure"]) -> "Context":
        return Context(self.now, self.next, {**self.names, **names})


@dataclass(frozen=True)
class Deferred:
    """An argument. TLA+ substitutes it, so it may be an action, or never be needed."""

    node: Node
    context: Context
    value: Callable[[], Value]


@dataclass(frozen=True)
class Closure:
    definition: Definition
    context: Context


class Expressions:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.v = Values()
        self.axioms = Axioms(self.v)
        self.stateless = Context(State())
        self._constants: dict[str, Value | None] = {}
        self._operators = operators.table(self.v)
        self._forms: dict[str, Callable[[Node, Context], Value]] = {
            "'": self._primed,
            "$IfThenElse": self._case,
            "$Case": self._case,
            "$BoundedExists": self._quantified,
            "$BoundedForall": self._quantified,
            "$BoundedChoose": self._chosen,
            "$SubsetOf": self._subset,
            "$SetOfAll": self._image,
            "$FcnConstructor": self._function,
            "$RcdConstructor": lambda node, context: Record(self._fields(node, context)),
            "$SetOfRcds": self._records,
            "$Except": self._except,
            "Cardinality": self._cardinality,
        }

    def truth(self, node: Node, context: Context) -> Term:
        value = self.value(node, context)
        try:
            return self.v.truth(value)
        except RefusedError as error:
            raise RefusedError(error.what, node.where) from None

    def value(self, node: Node, context: Context) -> Value:
        try:
            return self._value(node, context)
        except RefusedError as error:
            raise RefusedError(error.what, error.where or node.where) from None

    def _value(self, node: Node, context: Context) -> Value:
        match node.kind:
            case Kind.NUMBER:
                return terms.number(int(node.name))
            case Kind.TEXT:
                return terms.text(node.name)
            case Kind.CONSTANT:
                return self._constant(node.name)
            case Kind.VARIABLE:
                return _read(context.now, node.name, node.name)
            case Kind.BUILTIN if node.name in self._forms:
                return self._forms[node.name](node, context)
            case Kind.BUILTIN if node.name in operators.UNTRANSLATED:
                return OPAQUE
            case Kind.BUILTIN if node.name in self._operators:
                operands = [self.value(operand, context) for operand in node.operands]
                return self._operators[node.name](*operands)
            case Kind.BOUND | Kind.DEFINED | Kind.LET:
                return self._named(node, context)
        raise RefusedError(node.name.lstrip("$"))

    def _named(self, node: Node, context: Context) -> Value:
        bound = context.names.get(node.name)
        if isinstance(bound, Deferred):
            return bound.value()
        if bound is not None and not isinstance(bound, Closure):
            return bound
        unfolded = self.unfold(node, context)
        if unfolded is None:
            return OPAQUE  # it is recursive
        if node.kind is Kind.DEFINED and bound is None and not node.operands:
            level = self.module.definition(node.name).level
            if level < 2:
                state = context.now if level else self.stateless.now
                if node.name not in state.definitions:
                    with self.v.within():
                        state.definitions[node.name] = self.value(unfolded[0], Context(state))
                return state.definitions[node.name]
        return self.value(*unfolded)

    def closure(self, node: Node, context: Context) -> Closure | None:
        """The definition that a name stands for, if it does."""
        if node.kind not in (Kind.DEFINED, Kind.BOUND):
            return None
        bound = context.names.get(node.name)
        if bound is None and node.kind is Kind.DEFINED:
            definition = self.module.definition(node.name)
            names = context.names if definition.name == "LAMBDA" else {}
            return Closure(definition, Context(context.now, context.next, names))
        return bound if isinstance(bound, Closure) else None

    def unfold(self, node: Node, context: Context) -> tuple[Node, Context] | None:
        """What a LET, a definition or an argument stands for, in the same states."""
        if node.kind is Kind.LET:
            for key in node.locals:
                definition = self.module.definition(key)
                if definition.parameters or definition.recursive:
                    context = context.binding({key: Closure(definition, context)})
                else:
                    context = context.binding({key: self._argument(definition.body, context)})
            return node.operands[0], context
        if node.kind in (Kind.DEFINED, Kind.BOUND):
            bound = context.names.get(node.name)
            if isinstance(bound, Deferred):
                return bound.node, replace(context, names=bound.context.names)
            if bound is None and node.kind is Kind.BOUND:
                raise RefusedError("a name that nothing binds", node.where)
        closure = self.closure(node, context)
        if closure is None or closure.definition.recursive:
            return None
        definition = closure.definition
        if len(definition.parameters) != len(node.operands):
            raise RefusedError(f"{definition.name} without its arguments", node.where)
        arguments = [self._argument(operand, context) for operand in node.operands]
        names = {
            **closure.context.names,
            **dict(zip(definition.parameters, arguments, strict=True)),
        }
        return definition.body, replace(context, names=names)

    def _argument(self, node: Node, context: Context) -> Deferred | Closure:
        if node.kind is Kind.OPERATOR and (closure := self.closure(node.operands[0], context)):
            return closure
        return Deferred(node, context, self.v.remembered(lambda: self.value(node, context)))

    def conjuncts(self, node: Node, name: str = "") -> Iterator[tuple[str, Node]]:
        """A top-level formula's conjuncts, each with the name of the definition that it is in."""
        definition = self.module.definition(node.name) if node.kind is Kind.DEFINED else None
        if definition and not definition.parameters and not definition.recursive:
            yield from self.conjuncts(definition.body, definition.name)
        elif node.is_builtin("\\land"):
            for operand in node.operands:
                yield from self.conjuncts(operand, name)
        else:
            yield name, node

    def _constant(self, name: str) -> Value:
        if name not in self._constants:
            self._constants[name] = None
            with self.v.within():
                self._constants[name] = self._declared(name)
        value = self._constants[name]
        if value is None:
            raise RefusedError(f"{name}, whose ASSUME depends on itself")
        return value

    def _declared(self, name: str) -> Value:
        """A constant is anything of the kind that the last ASSUME on it allows."""
        facts = [node for each in self.module.assumptions for _, node in self.conjuncts(each)]
        for fact in reversed(facts):
            if not fact.is_builtin("\\in", "\\subseteq", "IsFiniteSet"):
                continue
            if (fact.operands[0].kind, fact.operands[0].name) != (Kind.CONSTANT, name):
                continue
            if fact.name == "IsFiniteSet":
                return sets.any_set(self.v.name(name), (), Sort.NAME, finite=True)
            values = as_set(self.value(fact.operands[1], self.stateless))
            shape = values if fact.name == "\\in" else sets.subsets(self.v, values)
            return sets.mould_of(shape)(self.v.name(name), ())
        raise RefusedError(f"{name} with no ASSUME of \\in, \\subseteq or IsFiniteSet for it")

    def _primed(self, node: Node, context: Context) -> Value:
        operand = node.operands[0]
        if operand.kind is not Kind.VARIABLE:
            raise RefusedError("a prime on anything but a variable")
        return _read(context.next, operand.name, f"{operand.name}'")

    def arms(self, node: Node, context: Context) -> Iterator[tuple[Term, Node | None]]:
        """When each arm of an IF or a CASE is taken: as in TLC, the first whose test is true.

        The last arm is None if there is no OTHER.
        """
        if node.name == "$IfThenElse":
            test, then, otherwise = node.operands
            pairs: list[Sequence[Node]] = [
                (test, then),
                (Node(Kind.BUILTIN, "$Other", ""), otherwise),
            ]
        else:
            pairs = [pair.operands for pair in node.operands]
        earlier: list[Term] = []
        for test, arm in pairs:
            condition = TRUE if test.is_builtin("$Other") else self.truth(test, context)
            if (taken := terms.and_(*earlier, condition)) is not FALSE:
                yield taken, arm
            earlier.append(terms.not_(condition))
        if (none := terms.and_(*earlier)) is not FALSE:
            yield none, None

    def _case(self, node: Node, context: Context) -> Value:
        arms = list(self.arms(node, context))
        values = [(taken, self.value(arm, context)) for taken, arm in arms if arm]
        if not values:
            return OPAQUE
        result = values[-1][1]
        for taken, value in reversed(values[:-1]):
            result = self.v.either(taken, value, result)
        none, last = arms[-1]
        return result if last else self.v.only_if(terms.not_(none), result)

    def _quantified(self, node: Node, context: Context) -> Value:
        quantifier = self.v.some if node.name == "$BoundedExists" else self.v.every
        ranges = [(key, self.value(over, context)) for key, over in node.bounds]

        def nest(depth: int, inner: Context) -> Term:
            if depth == len(ranges):
                return self.truth(node.operands[0], inner)
            key, values = ranges[depth]
            return quantifier(values, lambda x: nest(depth + 1, inner.binding({key: x})))

        return nest(0, context)

    def _range(self, node: Node, context: Context) -> tuple[str, Set | None]:
        if len(node.bounds) != 1:
            raise RefusedError("a function of several arguments")
        key, over = node.bounds[0]
        values = self.value(over, context)
        return key, None if isinstance(values, Blank) else as_set(values)

    def _test(self, key: str, body: Node, context: Context) -> Callable[[Value], Term]:
        return lambda x: self.truth(body, context.binding({key: x}))

    def _chosen(self, node: Node, context: Context) -> Value:
        key, values = self._range(node, context)
        body = node.operands[0]
        tests = body.operands if body.is_builtin("\\land") else (body,)
        if values is None:
            return OPAQUE
        return self.axioms.choose(values, [self._test(key, test, context) for test in tests])

    def _subset(self, node: Node, context: Context) -> Value:
        key, values = self._range(node, context)
        test = self._test(key, node.operands[0], context)
        return filtered(self.v, values, test) if values else OPAQUE

    def _cardinality(self, node: Node, context: Context) -> Value:
        values = self.value(node.operands[0], context)
        return OPAQUE if isinstance(values, Blank) else self.axioms.size(as_set(values), node)

    def _function(self, node: Node, context: Context) -> Value:
        key, domain = self._range(node, context)
        if domain is None:
            return OPAQUE
        return self.v.function(
            domain, lambda x: self.value(node.operands[0], context.binding({key: x}))
        )

    def _image(self, node: Node, context: Context) -> Value:
        keys = [key for key, _ in node.bounds]
        sources = [self.value(over, context) for _, over in node.bounds]
        if OPAQUE in sources:
            return OPAQUE

        def build(elements: Sequence[Value]) -> Value:
            inner = context.binding(dict(zip(keys, elements, strict=True)))
            return self.value(node.operands[0], inner)

        return sets.image(self.v, [as_set(source) for source in sources], build)

    def _fields(self, node: Node, context: Context) -> dict[str, Value]:
        pairs = [pair.operands for pair in node.operands]
        return {name.name: self.value(value, context) for name, value in pairs}

    def _records(self, node: Node, context: Context) -> Value:
        fields = self._fields(node, context)
        if OPAQUE in fields.values():
            return OPAQUE
        return sets.records(self.v, {name: as_set(values) for name, values in fields.items()})

    def _except(self, node: Node, context: Context) -> Value:
        result = self.value(node.operands[0], context)
        for path, new in (change.operands for change in node.operands[1:]):
            keys = [self.value(key, context) for key in path.operands]
            result = self._changed(result, keys, new, context)
        return result

    def _changed(self, old: Value, keys: Sequence[Value], new: Node, context: Context) -> Value:
        if not keys:
            return self.value(
                new, context.binding({"@": OPAQUE if isinstance(old, Blank) else old})
            )
        if isinstance(old, Blank) or isinstance(keys[0], Blank):
            return OPAQUE
        if isinstance(old, Record):
            name = operators.field_name(old, keys[0])
            changed = self._changed(old.fields[name], keys[1:], new, context)
            return Record({**old.fields, name: changed})
        function, key = as_function(old), scalar(keys[0])
        before = function.inside(key)
        after = self._changed(before, keys[1:], new, context)
        return self.v.function(
            function.domain,
            lambda x: self._patched(self.v.equal(x, key), before, after, function.inside(x)),
            function.length,
        )

    def _patched(self, here: Term, before: Value, after: Value, usual: Value) -> Value:
        """An element of a function in which one went from before to after, if it is that one.

        A field that the change left alone stays the very same term, so what is said of it needs
        no proof.
        """
        if after is before and not isinstance(after, Blank):
            return usual
        match before, after, usual:
            case Record(old), Record(new), Record(rest) if old.keys() == new.keys() == rest.keys():
                return Record({n: self._patched(here, old[n], new[n], rest[n]) for n in old})
        return self.v.either(here, after, usual)


def _read(state: State, name: str, shown: str) -> Value:
    if name not in state.variables:
        raise RefusedError(f"{shown} where it has no value yet")
    return state.variables[name]

"""What the lowerings share. Parser nodes go no further than its subclasses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any, ClassVar, Literal

from tree_sitter import Node

from mcpscan.languages.ir import (
    END,
    Binding,
    Builtin,
    Call,
    Concat,
    Const,
    Deferred,
    Either,
    Expr,
    Function,
    Get,
    Guard,
    ListOf,
    MapOf,
    Name,
    Not,
    Operation,
    Pair,
    Scope,
    Spread,
    Store,
    StoreKind,
    Unknown,
    When,
)
from mcpscan.languages.module import Module
from mcpscan.languages.parsing import MAX_NESTING, TOO_DEEP
from mcpscan.model.text import literal

State = tuple[Scope, Guard | None, int, int]

UNKNOWN = Unknown()
NOTHING = Const(None)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", **{c: c for c in "\\'\"`/$"}}
_SHORT_SUM = 8
_IDENTIFIER = re.compile(r"\w+")
_TYPE = re.compile(
    r"""[:* ]*(?:Optional\[)?["']?((?:\w+\.)*\w+)(?:<.*>|\[.*\])??["']?\]?\??"""
    r"""(?: *\| *(?:None|null|undefined))*["']?"""
)
_OPERATORS = {"&&": "and", "||": "or", "??": "or", "===": "==", "is": "=="}
_NEGATED = {"!=": "==", "!==": "==", "is not": "==", "not in": "in"}
_KEPT = frozenset({"+", "/", "%", "|", "==", "in", "and", "or"})


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, match[0])
    return chr(int(code[1:], 16)).encode("utf-8", "replace").decode()


def unescape(text: str) -> str:
    return literal(_ESCAPE.sub(_unescaped, text) if "\\" in text else text)


def parts_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def first_part(node: Node) -> Node | None:
    for child in node.named_children:
        if child.type != "comment":
            return child
    return None


class Lowering:
    """A node of type T goes to the method `expr_T` or `statement_T`.

    One with no method is unknown, but is still searched for calls and statements.
    """

    # Node types that stand for their first part: `await`, casts, brackets.
    TRANSPARENT: ClassVar[frozenset[str]] = frozenset()
    # Node types that hold only statements.
    BLOCKS: ClassVar[frozenset[str]] = frozenset()
    # Statements after which the rest of a block does not run.
    EXITS: ClassVar[frozenset[str]] = frozenset({"return_statement", "continue_statement"})
    # Whether the name of a class may start in lower case.
    LOWER_CASE_TYPES: ClassVar[bool] = False
    MUTATORS: ClassVar[dict[str, StoreKind]] = {}

    _EXPRESSIONS: ClassVar[dict[str, Callable[[Any, Node], Expr]]]
    _STATEMENTS: ClassVar[dict[str, Callable[[Any, Node], None]]]

    def __init_subclass__(cls) -> None:
        cls._EXPRESSIONS, cls._STATEMENTS = (
            {n.removeprefix(start): getattr(cls, n) for n in dir(cls) if n.startswith(start)}
            for start in ("expr_", "statement_")
        )

    def __init__(self, module: Module) -> None:
        self.module, self.source = module, module.source
        self.scope = module.scope
        self.guard: Guard | None = None
        # Where a block-scoped declaration made here stops being visible.
        self.until = END
        self.depth = 0
        self.fill_later(module.scope, lambda: self.block(module.tree.root_node))

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def field_text(self, node: Node, field: str) -> str:
        if (part := node.child_by_field_name(field)) is None:
            return ""
        return self.source[part.start_byte : part.end_byte].decode("utf-8", "replace")

    def bare(self, node: Node) -> Node:
        while node.type in self.TRANSPARENT and (parts := parts_of(node)):
            node = parts[0]
        return node

    def expr(self, node: Node | None) -> Expr:
        if node is None or (self.depth >= MAX_NESTING and self.too_deep(node)):
            return UNKNOWN
        if (kind := node.type) in self.TRANSPARENT:
            node = self.bare(node)
            kind = node.type
        lower = self._EXPRESSIONS.get(kind)
        self.depth += 1
        lowered = lower(self, node) if lower else self.searched(node)
        self.depth -= 1
        return lowered

    def field(self, node: Node, field: str) -> Expr:
        return self.expr(node.child_by_field_name(field))

    def searched(self, node: Node) -> Expr:
        for child in node.named_children:
            if child.named_child_count:
                self.expr(child)
        return UNKNOWN

    def too_deep(self, node: Node) -> bool:
        if self.depth >= MAX_NESTING:
            self.module.report("limit", node.start_byte, TOO_DEEP)
        return self.depth >= MAX_NESTING

    def statement(self, node: Node) -> None:
        if self.too_deep(node):
            return
        self.depth += 1
        kind = node.type
        if lower := self._STATEMENTS.get(kind):
            lower(self, node)
        elif kind in self.BLOCKS or kind == "ERROR":
            self.block(node)
        elif kind != "comment":
            self.effect(node)
        self.depth -= 1

    def block(self, node: Node | None) -> None:
        guard, until = self.guard, self.until
        if node and node.start_byte > self.scope.at and node.type != "ERROR":
            self.until = node.end_byte
        for child in node.named_children if node else ():
            self.statement(child)
        self.guard, self.until = guard, until

    def effect(self, node: Node) -> None:
        """An expression that stands as a statement."""
        self.later(node)

    def later(self, node: Node | None, target: Expr | None = None) -> Expr:
        if node is None:
            return UNKNOWN
        state = self.scope, self.guard, self.until, self.depth
        deferred = Deferred(
            partial(self._lower_now, state, node, target), node.start_byte, node.end_byte
        )
        self.scope.deferred.append(deferred)
        return deferred

    def _lower_now(self, state: State, node: Node, target: Expr | None) -> Expr:
        lowered = self.resumed(state, node.start_byte, partial(self.expr, node)) or UNKNOWN
        if target is not None:
            self.name_after(lowered, target)
        return lowered

    def resumed(self, state: State, at: int, lower: Callable[[], Expr | None]) -> Expr | None:
        before = self.scope, self.guard, self.until, self.depth
        self.scope, self.guard, self.until, self.depth = state
        try:
            return lower()
        except (LookupError, ValueError, AttributeError) as error:
            # The parser's recovery from an error can leave a node in any shape.
            self.module.report(
                "internal-error", at, f"mcpscan failed here ({type(error).__name__})"
            )
            return None
        finally:
            self.scope, self.guard, self.until, self.depth = before

    def name_after(self, value: Expr, target: Expr) -> None:
        if isinstance(value, Call):
            link: Expr = value
            while isinstance(link, Call):
                link.target = target
                link = link.callee.owner if isinstance(link.callee, Get) else UNKNOWN
        elif isinstance(value, Function) and value.scope.name is None:
            key = target.key if isinstance(target, Get) else None
            if isinstance(target, Name):
                value.scope.name = target.id
            elif isinstance(key, Const) and isinstance(key.value, str):
                value.scope.name = key.value

    def new_scope(self, kind: Literal["class", "function"], node: Node, name: str = "") -> Scope:
        scope = Scope(kind, self.module, self.scope, node.start_byte, node.end_byte)
        scope.name, scope.guard = name or None, self.guard
        self.scope.children.append(scope)
        return scope

    def fill_later(self, scope: Scope, fill: Callable[[], None]) -> None:
        scope.fill = partial(self.resumed, (scope, None, END, self.depth), scope.at, fill)

    def name(self, node: Node) -> Name:
        at = node.start_byte
        self.module.variables.add(at)
        return Name(self.source[at : node.end_byte].decode("utf-8", "replace"), at, self.guard)

    def type_named(self, annotation: Node | None) -> Expr | None:
        """A declared type, where it is one class that may be optional, generic or a pointer."""
        match = annotation and _TYPE.fullmatch(self.text(annotation))
        if match is None or not (self.LOWER_CASE_TYPES or match[1].rpartition(".")[2][0].isupper()):
            return None
        first, *rest = match[1].split(".")
        return reduce(lambda owner, name: Get(owner, Const(name)), rest, self.named(first))

    def named(self, name: str) -> Expr:
        """A name as the start of the current scope sees it."""
        return Name(name, self.scope.at, None)

    def declare(self, name: str, value: Expr, at: int, shown_at: int | None = None) -> None:
        binding = Binding(value, at, self.until, self.guard, shown_at)
        self.scope.bindings.setdefault(name, []).append(binding)

    def rebind(self, name: str, value: Expr, at: int, shown_at: int) -> None:
        """An assignment in a language where only a declaration makes a variable."""
        visible = [known for known in self.scope.bindings.get(name, ()) if at <= known.until]
        local = visible or self.scope.kind == "module"
        binding = Binding(value, at, visible[-1].until if visible else END, self.guard, shown_at)
        table = self.scope.bindings if local else self.scope.outer_writes
        table.setdefault(name, []).append(binding)

    def store(self, target: Expr, kind: StoreKind, value: Expr, at: int) -> None:
        path: list[Expr] = []
        while isinstance(target, Get):
            path.append(target.key)
            target = target.owner
        if isinstance(target, Name):
            store = Store(tuple(reversed(path)), kind, value, at, self.guard)
            self.scope.stores.setdefault(target.id, []).append(store)

    def mutation(self, call: Expr) -> None:
        """Records `x.append(v)` and its kin, given that the method is one of MUTATORS."""
        if not isinstance(call, Call) or not isinstance(call.callee, Get):
            return
        owner, method, args = call.callee.owner, call.callee.key, call.args
        kind = self.MUTATORS[str(method.value)] if isinstance(method, Const) else None
        if kind == "set" and len(args) == 2:
            self.store(Get(owner, args[0]), kind, args[1], call.at)
        elif kind == "prepend" and args:
            # Python's insert takes a position first, and only position 0 prepends.
            middle = isinstance(args[0], Const) and type(args[0].value) is int and args[0].value
            self.store(owner, "append" if middle else kind, args[-1], call.at)
        elif kind in ("append", "extend", "merge"):
            for arg in args:
                if isinstance(arg, Spread):
                    self.store(owner, "extend", arg.value, call.at)
                else:
                    self.store(owner, kind, arg, call.at)
            if call.keywords:
                self.store(owner, "merge", self.map_of(call.keywords, call.at), call.at)

    def call(
        self, callee: Expr, args: Sequence[Expr], keywords: Sequence[Pair], named_by: Node
    ) -> Call:
        call = Call(callee, args, keywords, named_by.start_byte, self.scope, self.guard)
        self.module.calls.setdefault(call.at, []).append(call)
        self.scope.calls.append(call)
        for pair in keywords:
            self.module.keyed[pair.at] = call
        for arg in (callee, *args):
            if isinstance(arg, Function):
                arg.scope.passed_to = call
        return call

    def builtin(self, name: str, *args: Expr) -> Call:
        return Call(Builtin(name), args, (), self.scope.at, self.scope, self.guard)

    def map_of(self, pairs: Sequence[Pair], at: int) -> MapOf:
        lowered = MapOf(pairs, at, self.scope, self.guard)
        self.scope.maps.append(lowered)
        for pair in pairs:
            self.module.keyed.setdefault(pair.at, lowered)
        return lowered

    def operation(self, operator: str, left: Expr, right: Expr) -> Expr:
        if operator in _NEGATED:
            return Not(Operation(_NEGATED[operator], left, right))
        operator = _OPERATORS.get(operator, operator)
        return Operation(operator, left, right) if operator in _KEPT else UNKNOWN

    def binary(self, node: Node) -> Expr:
        """A long text is often written as a sum of its lines, which is no nesting."""
        terms, left = [], node
        while left.type == node.type and self.field_text(left, "operator") == "+":
            terms.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left") or left.children[0]
        if len(terms) > _SHORT_SUM:
            parts = [self.expr(term) for term in (left, *reversed(terms))]
            if any(isinstance(part, Const) and isinstance(part.value, str) for part in parts):
                return Concat(parts)
            return reduce(partial(Operation, "+"), parts)
        sides = self.field(node, "left"), self.field(node, "right")
        return self.operation(self.field_text(node, "operator"), *sides)

    def integer(self, node: Node) -> Expr:
        digits = self.text(node).replace("_", "")
        return Const(int(digits)) if digits.isdecimal() and len(digits) < 20 else UNKNOWN

    def guard_for(self, test: Node | None) -> Guard:
        lowered, text = self.expr(test), self.text(test and self.bare(test))
        # The same words test something else once one of their variables is assigned again.
        bound = filter(None, map(self.scope.bindings.get, _IDENTIFIER.findall(text)))
        assignments = sum(map(len, bound))
        return Guard(lowered, (text, assignments), True, self.guard)

    def maybe(self, node: Node) -> Guard:
        return Guard(None, node.start_byte, True, self.guard)

    def under(self, guard: Guard | None, statements: Iterable[Node | None]) -> None:
        before, self.guard = self.guard, guard
        for statement in statements:
            if statement is not None:
                self.statement(statement)
        self.guard = before

    def branch(self, guard: Guard, body: Node | None, otherwise: Node | None) -> None:
        self.under(guard, [body])
        self.under(guard.opposite(), [otherwise])
        if otherwise is None and self.exits(body):
            self.guard = guard.opposite()

    def exits(self, node: Node | None) -> bool:
        while node is not None and node.type in self.BLOCKS and node.named_child_count:
            node = node.named_child(node.named_child_count - 1)
        return node is not None and node.type in self.EXITS

    def cases(
        self, subject: Expr, cases: Iterable[tuple[Node, Sequence[Expr], Sequence[Node]]]
    ) -> None:
        """A switch, as a chain of ifs. A case with no values is the default."""
        outer = self.guard
        defaults: list[Node] = []
        for node, values, body in cases:
            if not values:
                defaults.extend(body)
                continue
            test: Expr = Operation("==", subject, values[0])
            if values[1:]:
                test = Operation("in", subject, ListOf(values))
            guard = Guard(test, node.start_byte, True, outer)
            self.under(guard, body)
            outer = guard.opposite()
        self.under(outer, defaults)

    def conditional(self, test: Node | None, yes: Node | None, no: Node | None) -> Expr:
        guard, before, options = self.guard_for(test), self.guard, []
        for side, node in ((guard, yes), (guard.opposite(), no)):
            self.guard = side
            options.append(When(Guard(side.test, side.key, side.taken, None), self.expr(node)))
        self.guard = before
        return Either(options)

    def returns(self, value: Expr) -> None:
        self.scope.returns.append(When(self.guard, value))

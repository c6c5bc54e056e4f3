"""The statements and expressions that the two grammars spell alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from mcpscan.languages.ir import (
    Call,
    Class,
    Const,
    Each,
    Expr,
    Get,
    Name,
    Operation,
    StoreKind,
    constant_key,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN
from mcpscan.languages.namespaced.declarations import Declarations
from mcpscan.languages.namespaced.names import parts
from mcpscan.model.text import WITHHELD, names_credential


class Statements(Declarations):
    EXITS = frozenset({"return_statement", "continue_statement", "throw_statement"})
    # By a method's name and how many arguments it is given.
    CHANGES: ClassVar[dict[tuple[str, int], StoreKind]]

    def expr_null_literal(self, node: Node) -> Expr:
        return NOTHING

    def expr_cast_expression(self, node: Node) -> Expr:
        return self.field(node, "value")

    def expr_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def expr_conditional_expression(self, node: Node) -> Expr:
        sides = map(node.child_by_field_name, ("condition", "consequence", "alternative"))
        return self.conditional(*sides)

    expr_ternary_expression = expr_conditional_expression

    def expr_assignment_expression(self, node: Node) -> Expr:
        return self.assignment(node, self.field(node, "right"))

    def assignment(self, node: Node, value: Expr) -> Expr:
        target, operator = node.child_by_field_name("left"), self.field_text(node, "operator")
        if operator == "+=":
            value = Operation("+", self.expr(target), value)
        if target is not None:
            self.assign(target, value if operator in ("=", "+=", "??=") else UNKNOWN, node.end_byte)
        return value

    def assign(self, target: Node, value: Expr, at: int) -> None:
        place = self.expr(target)
        if isinstance(place, Name):
            self.rebind(place.id, value, at, target.start_byte)
        elif isinstance(place, Get) and self._is_own_static(place):
            self.rebind(constant_key(place.key) or "", value, at, target.start_byte)
        else:
            self.store(place, "set", value, at)

    def _is_own_static(self, field: Get) -> bool:
        return isinstance(field.owner, Class) and field.owner.scope in self.enclosing_classes()

    def declare_variable(self, name: Node, kind: Node | None, value: Node | None, at: int) -> None:
        word = self.text(name)
        lowered = self.later(value, Name(word, at, self.guard)) if value else NOTHING
        self.scope.written_types[word] = self.text(kind)
        self.declare(word, lowered, at, name.start_byte)

    def compared(self, left: Expr, right: Expr, node: Node, ignores_case: bool) -> Expr:
        if ignores_case:
            left, right = (self.built_in_method(side, "lower", node) for side in (left, right))
        return Operation("==", left, right)

    def or_default(self, setting: Expr, name: Expr, default: Expr | None) -> Expr:
        if default is None:
            return setting
        is_url = "://" in (constant_key(default) or "")
        is_secret = names_credential(constant_key(name) or "") and not is_url
        return Operation("or", setting, Const(WITHHELD) if is_secret else default)

    def built_in_method(self, owner: Expr, operation: str, node: Node, *args: Expr) -> Call:
        callee = Get(owner, Const(f"<{operation}>"))
        return Call(callee, args, (), node.start_byte, self.scope, self.guard)

    def statement_expression_statement(self, node: Node) -> None:
        for part in parts(node):
            self.effect(self.bare(part))

    def effect(self, node: Node) -> None:
        if node.type == "assignment_expression":
            left = node.child_by_field_name("left")
            named = self.expr(left) if left and b"(" not in (left.text or b"") else None
            self.assignment(node, self.later(node.child_by_field_name("right"), named))
        elif self.may_change(node):
            self.change(self.expr(node))
        elif not node.is_extra:
            self.later(node)

    def may_change(self, node: Node) -> bool:
        """Whether a statement calls a method that may change its object or an argument."""
        raise NotImplementedError

    def change(self, call: Expr) -> None:
        if not isinstance(call, Call) or not isinstance(call.callee, Get):
            return
        owner, args = call.callee.owner, call.args
        kind = self.CHANGES.get((constant_key(call.callee.key) or "", len(args)))
        if kind == "set":
            self.store(Get(owner, args[0]), kind, args[1], call.at)
        elif kind is not None:
            is_inside = kind == "prepend" and getattr(args[0], "value", 0) != 0
            self.store(owner, "append" if is_inside else kind, args[-1], call.at)

    def body(self, node: Node | None) -> None:
        """A function's: a block, or the expression that it returns."""
        if node is None or node.type in self.BLOCKS:
            self.block(node)
        elif node.type == "assignment_expression" or self.may_change(node):
            self.effect(node)
        else:
            self.returns(self.later(node))

    def statement_return_statement(self, node: Node) -> None:
        self.returns(self.later(parts(node)[0]) if parts(node) else NOTHING)

    def statement_if_statement(self, node: Node) -> None:
        guard = self.guard_for(node.child_by_field_name("condition"))
        self.branch(guard, *map(node.child_by_field_name, ("consequence", "alternative")))

    def loop_over(self, node: Node, target: Node | None, collection: Node | None) -> None:
        each, before = Each(self.later(collection), node.start_byte), (self.guard, self.until)
        self.guard, self.until = self.maybe(node), node.end_byte
        if target is not None and collection is not None:
            self.declare_pattern(target, each, collection.end_byte)
        self.under(self.guard, [node.child_by_field_name("body")])
        self.guard, self.until = before

    def declare_pattern(self, target: Node, value: Expr, at: int) -> None:
        self.declare(self.text(target), value, at, target.start_byte)

    def statement_for_statement(self, node: Node) -> None:
        until, self.until = self.until, node.end_byte
        # A counter is not its first value.
        for part in (inner for outer in parts(node)[:1] for inner in parts(outer)):
            if part.type == "variable_declarator":
                self.declare(self.field_text(part, "name"), self.searched(part), part.end_byte)
        self.statement_while_statement(node)
        self.until = until

    def statement_while_statement(self, node: Node) -> None:
        self.later(node.child_by_field_name("condition"))
        self.under(self.maybe(node), [node.child_by_field_name("body")])

    statement_do_statement = statement_while_statement

    def statement_catch_clause(self, node: Node) -> None:
        until, self.until = self.until, node.end_byte
        for caught in parts(node)[:-1]:
            self.declare(self.field_text(caught, "name"), UNKNOWN, caught.end_byte)
        self.under(self.maybe(node), [node.child_by_field_name("body")])
        self.until = until

    def switch(
        self, subject: Expr, sections: Sequence[tuple[Node, list[Expr] | None, list[Node]]]
    ) -> None:
        """A section's values are None for the default. One with no body falls into the next."""
        cases: list[tuple[Node, list[Expr], list[Node]]] = []
        held: list[Expr] | None = []
        for node, values, body in sections:
            held = None if held is None or values is None else [*held, *values]
            if body:
                cases.append((node, held or [], body))
                held = []
        self.cases(subject, cases)

from collections.abc import Sequence
from typing import ClassVar, Literal

from tree_sitter import Node

from mcpscan.languages.ir import (
    CONSTRUCTOR,
    Binding,
    Class,
    Const,
    Each,
    Enter,
    Expr,
    Function,
    Get,
    Import,
    Name,
    Scope,
    StoreKind,
    When,
    last_name,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN, first_part, parts_of
from mcpscan.languages.python.expressions import PythonExpressions

_MAX_BRANCHES = 2_000
_STYLES: dict[str, Literal["property", "class_method", "static"]] = {
    "property": "property",
    "cached_property": "property",
    "classmethod": "class_method",
    "staticmethod": "static",
}


class PythonLowering(PythonExpressions):
    BLOCKS = frozenset({"module", "block", "else_clause", "finally_clause", "expression_statement"})
    MUTATORS: ClassVar[dict[str, StoreKind]] = {
        "append": "append",
        "add": "append",
        "insert": "prepend",
        "extend": "extend",
        "update": "merge",
        "setdefault": "set",
        "set": "set",
    }

    def statement_call(self, node: Node) -> None:
        function = node.child_by_field_name("function")
        if function is not None and self.field_text(function, "attribute") in self.MUTATORS:
            self.mutation(self.expr(node))
        else:
            self.later(node)

    def statement_string(self, node: Node) -> None:
        """A docstring."""

    def statement_assignment(self, node: Node) -> None:
        targets = [node.child_by_field_name("left")]
        right = node.child_by_field_name("right")
        while right is not None and right.type == "assignment":
            targets.append(right.child_by_field_name("left"))
            right = right.child_by_field_name("right")
        owner = self.scope.owner
        if (
            self.scope.kind == "class"
            and isinstance(owner, Class)
            and node.child_by_field_name("type")
        ):
            owner.fields.append(self.text(targets[0]))
            if declared := self.type_named(node.child_by_field_name("type")):
                owner.field_types[owner.fields[-1]] = declared
        if annotation := self.field_text(node, "type"):
            self.scope.written_types[self.text(targets[0])] = annotation
        if right is not None:
            value = self.later(right, self.reference(targets[0]))
            for target in targets:
                self.assign(target, value, node.end_byte)

    def reference(self, target: Node | None) -> Expr | None:
        named = target is not None and target.type in ("identifier", "attribute")
        return self.expr(target) if named else None

    def statement_augmented_assignment(self, node: Node) -> None:
        target, operator = node.child_by_field_name("left"), self.field_text(node, "operator")
        before, added = self.expr(target), self.later(node.child_by_field_name("right"))
        if isinstance(before, Name):
            self.assign(target, self.operation(operator[:-1], before, added), node.end_byte)
        else:
            self.store(before, "merge" if operator == "|=" else "extend", added, node.end_byte)

    def statement_return_statement(self, node: Node) -> None:
        parts = parts_of(node)
        self.returns(self.later(parts[0]) if parts else NOTHING)

    def statement_yield(self, node: Node) -> None:
        for part in parts_of(node):
            value = self.later(part)
            delegates = any(child.type == "from" for child in node.children)
            self.scope.yields.append(When(self.guard, Each(value) if delegates else value))

    def statement_global_statement(self, node: Node) -> None:
        for name in parts_of(node):
            self.scope.outer_writes.setdefault(self.text(name), [])

    statement_nonlocal_statement = statement_global_statement

    def statement_import_statement(self, node: Node) -> None:
        for part in parts_of(node):
            if alias := self.field_text(part, "alias"):
                self.bind(alias, Import(self.field_text(part, "name")), node.end_byte)
            else:
                package = self.text(part).partition(".")[0]
                self.bind(package, Import(package), node.end_byte)

    def statement_import_from_statement(self, node: Node) -> None:
        module = self.field_text(node, "module_name")
        for part in parts_of(node)[1:]:
            if part.type == "wildcard_import":
                self.scope.star_imports.append(module)
                continue
            name = self.field_text(part, "name") or self.text(part)
            self.bind(self.field_text(part, "alias") or name, Import(module, name), node.end_byte)

    def statement_if_statement(self, node: Node) -> None:
        guard = self.guard_for(node.child_by_field_name("condition"))
        body = node.child_by_field_name("consequence")
        alternatives = node.children_by_field_name("alternative")
        if not alternatives:
            self.branch(guard, body, None)
            return
        before = self.guard
        self.under(guard, [body])
        if len(alternatives) > _MAX_BRANCHES:
            self.module.report(
                "limit", node.start_byte, f"more branches than the limit of {_MAX_BRANCHES}"
            )
        for clause in alternatives[:_MAX_BRANCHES]:
            self.guard = guard.opposite()
            if clause.type == "else_clause":
                self.block(clause)
            else:
                guard = self.guard_for(clause.child_by_field_name("condition"))
                self.under(guard, [clause.child_by_field_name("consequence")])
        self.guard = before

    def statement_match_statement(self, node: Node) -> None:
        cases = []
        for case in parts_of(node.child_by_field_name("body")):
            patterns = [p for part in parts_of(case)[:1] for p in parts_of(part)]
            self.bind_captures(case, patterns)
            if patterns and patterns[0].type == "union_pattern":
                patterns = parts_of(patterns[0])
            values = list(map(self.pattern_value, patterns))
            cases.append((case, values, case.children_by_field_name("consequence")))
        self.cases(self.field(node, "subject"), cases)

    def pattern_value(self, pattern: Node) -> Expr:
        """Text, or a constant such as `Kind.A`. A single name is a capture."""
        if pattern.type != "dotted_name" or pattern.named_child_count < 2:
            return self.expr(pattern) if pattern.type == "string" else UNKNOWN
        first, *rest = parts_of(pattern)
        value: Expr = self.name(first)
        for part in rest:
            value = Get(value, Const(self.text(part)))
        return value

    def bind_captures(self, case: Node, patterns: list[Node]) -> None:
        pending = list(patterns)
        for pattern in pending:
            if pattern.type == "dotted_name" and pattern.named_child_count == 1:
                capture = Binding(UNKNOWN, pattern.end_byte, case.end_byte, self.guard, None)
                self.scope.bindings.setdefault(self.text(pattern), []).append(capture)
            else:
                pending += pattern.named_children[pattern.type == "class_pattern" :]

    def statement_for_statement(self, node: Node) -> None:
        right, before = node.child_by_field_name("right"), self.guard
        element = Each(self.later(right), node.start_byte)
        self.guard = self.maybe(node)
        self.assign(node.child_by_field_name("left"), element, (right or node).end_byte)
        self.block(node.child_by_field_name("body"))
        self.guard = before
        self.block(node.child_by_field_name("alternative"))

    def statement_while_statement(self, node: Node) -> None:
        self.field(node, "condition")
        self.under(self.maybe(node), parts_of(node)[1:])

    def statement_try_statement(self, node: Node) -> None:
        for part in parts_of(node):
            if part.type.startswith("except"):
                self.under(self.maybe(part), parts_of(part)[-1:])
            else:
                self.block(part)

    def statement_with_statement(self, node: Node) -> None:
        clause = next((part for part in parts_of(node) if part.type == "with_clause"), None)
        for item in parts_of(clause):
            value = self.bare(item.child_by_field_name("value") or item)
            for part in parts_of(value) if value.type == "tuple" else [value]:
                if alias := part.child_by_field_name("alias"):
                    entered = self.later(first_part(part), self.reference(self.bare(alias)))
                    self.assign(alias, Enter(entered), part.end_byte)
                else:
                    self.later(part)
        self.block(node.child_by_field_name("body"))

    def statement_decorated_definition(self, node: Node) -> None:
        definition = node.child_by_field_name("definition")
        decorators = [first_part(p) for p in parts_of(node) if p.type == "decorator"]
        if definition is None:
            return
        scope = self.define(definition, [self.text(d).rpartition(".")[2] for d in decorators])
        scope.decorators = [self.later(d, Const(scope.name)) for d in decorators]

    def statement_function_definition(self, node: Node) -> None:
        self.define(node, ())

    statement_class_definition = statement_function_definition

    def define(self, node: Node, decorators: Sequence[str]) -> Scope:
        name = self.field_text(node, "name")
        if node.type == "class_definition":
            return self.define_class(node, name)
        scope = self.new_scope("function", node, name)
        if self.scope.kind == "class":
            scope.owner = self.scope.owner
            scope.style = next((_STYLES[d] for d in decorators if d in _STYLES), "plain")
            if name == "__init__":
                name = scope.name = CONSTRUCTOR

        def fill() -> None:
            has_receiver = scope.owner is not None and scope.style != "static"
            self.parameters(node.child_by_field_name("parameters"), has_receiver)
            self.block(node.child_by_field_name("body"))

        self.fill_later(scope, fill)
        if "setter" not in decorators and "overload" not in decorators:
            self.bind(name, Function(scope), node.end_byte)
        return scope

    def define_class(self, node: Node, name: str) -> Scope:
        written = parts_of(node.child_by_field_name("superclasses"))
        bases = [
            self.expr(base.child_by_field_name("value") if base.type == "subscript" else base)
            for base in written
            if base.type != "keyword_argument"
        ]
        scope = self.new_scope("class", node, name)
        scope.owner = Class(scope, bases)
        if any(last_name(base) == "Protocol" for base in bases):
            members = parts_of(node.child_by_field_name("body"))
            names = (self.field_text(m, "name") for m in members if m.type == "function_definition")
            scope.owner.required_methods = [name for name in names if not name.startswith("__")]
        self.fill_later(scope, lambda: self.block(node.child_by_field_name("body")))
        self.bind(name, scope.owner, node.end_byte)
        return scope

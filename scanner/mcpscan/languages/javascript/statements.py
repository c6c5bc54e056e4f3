from typing import ClassVar

from tree_sitter import Node

from mcpscan.languages.ir import (
    DEFAULT_EXPORT,
    END,
    Class,
    Const,
    Each,
    Expr,
    Function,
    Get,
    Import,
    Name,
    Pair,
    StoreKind,
    When,
)
from mcpscan.languages.javascript import compiled
from mcpscan.languages.javascript.expressions import JavaScriptExpressions
from mcpscan.languages.lowering import NOTHING, first_part, parts_of


class JavaScriptLowering(JavaScriptExpressions):
    BLOCKS = frozenset({"program", "statement_block", "else_clause", "finally_clause"})
    MUTATORS: ClassVar[dict[str, StoreKind]] = {
        "push": "append",
        "add": "append",
        "unshift": "prepend",
        "set": "set",
    }

    def statement_expression_statement(self, node: Node) -> None:
        for part in parts_of(node):
            self.effect(self.bare(part))

    def effect(self, node: Node) -> None:
        kind, function = node.type, node.child_by_field_name("function")
        method = self.field_text(function, "property") if function else ""
        if kind == "assignment_expression":
            self.assignment(node)
        elif kind == "augmented_assignment_expression":
            self.expr(node)
        elif kind == "yield_expression" and not self.scope.awaits_by_yielding:
            self.scope.yields += [When(self.guard, self.later(part)) for part in parts_of(node)]
        elif method in self.MUTATORS:
            self.mutation(self.expr(node))
        elif method == "assign" and self.text(function) == "Object.assign":
            values = [self.expr(part) for part in parts_of(node.child_by_field_name("arguments"))]
            for source in values[1:]:
                self.store(values[0], "merge", source, node.end_byte)
        elif not (function and self.scope.kind == "module" and self.is_compiled(node, function)):
            self.later(node)

    def is_compiled(self, call: Node, function: Node) -> bool:
        """Lowers a call that a compiler wrote for a re-export or an enum, if it is one."""
        args = parts_of(call.child_by_field_name("arguments"))
        function = self.bare(function)
        if function.type in ("function_expression", "arrow_function"):
            if enum := compiled.enum_members(self, function, args):
                self.declare(enum[0], self.map_of(enum[1], call.start_byte), call.end_byte)
            return enum is not None
        if self.text(function).endswith("__exportStar") and args:
            if isinstance(source := self.expr(args[0]), Import):
                self.scope.star_exports.append(source.module)
            return True
        is_property = self.text(function) == "Object.defineProperty"
        if getter := compiled.exported_getter(self, args) if is_property else None:
            self.export(getter[0], self.later(getter[1]), call)
        return getter is not None

    def assignment(self, node: Node) -> None:
        target = node.child_by_field_name("left")
        written, at = self.text(target), node.end_byte
        named = target is not None and target.type in ("identifier", "member_expression")
        value = self.later(node.child_by_field_name("right"), self.expr(target) if named else None)
        owner, _, name = written.rpartition(".")
        if written == "module.exports":
            self.export(DEFAULT_EXPORT, value, node)
        elif owner in ("exports", "module.exports"):
            self.export(DEFAULT_EXPORT if name == "default" else name, value, node)
        else:
            # This grammar reads `await using x = …` as an assignment.
            self.assign(target, value, at, declares=self.text(node.child(0)) == "using")

    def export(self, name: str, value: Expr, node: Node) -> None:
        """Bound at the end of the file, so that only importers see it."""
        self.declare(name, value, END - 1, node.start_byte if name == DEFAULT_EXPORT else None)

    def statement_lexical_declaration(self, node: Node) -> None:
        until = self.until
        if node.type == "variable_declaration":
            self.until = END
        for part in parts_of(node):
            target, value = part.child_by_field_name("name"), part.child_by_field_name("value")
            named = self.name(target) if target and target.type == "identifier" else None
            lowered = self.later(value, named) if value else NOTHING
            self.assign(target, lowered, part.end_byte, declares=True)
            if named and (annotation := part.child_by_field_name("type")):
                self.scope.written_types[named.id] = self.text(annotation)
        self.until = until

    statement_variable_declaration = statement_using_declaration = statement_lexical_declaration

    def statement_function_declaration(self, node: Node) -> None:
        self.declare(self.field_text(node, "name"), Function(self.function(node)), self.scope.at)

    statement_generator_function_declaration = statement_function_declaration

    def statement_class_declaration(self, node: Node) -> None:
        self.declare(self.field_text(node, "name"), self.expr_class(node), node.start_byte)

    statement_abstract_class_declaration = statement_class_declaration

    def statement_enum_declaration(self, node: Node) -> None:
        pairs = [
            Pair(Const(self.field_text(part, "name")), self.field(part, "value"), part.start_byte)
            for part in parts_of(node.child_by_field_name("body"))
        ]
        self.declare(
            self.field_text(node, "name"), self.map_of(pairs, node.start_byte), self.scope.at
        )

    def statement_interface_declaration(self, node: Node) -> None:
        """A class with no members, so that its implementations can be found."""
        name = self.field_text(node, "name")
        if name not in self.scope.bindings:
            scope = self.new_scope("class", node, name)
            scope.owner = Class(scope, [])
            self.declare(name, scope.owner, 0)

    def statement_type_alias_declaration(self, node: Node) -> None:
        """Types hold no values."""

    statement_ambient_declaration = statement_type_alias_declaration

    def statement_import_statement(self, node: Node) -> None:
        module = self.field_text(node, "source")[1:-1].removeprefix("node:")
        for clause in parts_of(node):
            if clause.type == "import_require_clause":
                required = Import(self.field_text(clause, "source")[1:-1])
                self.declare(self.text(first_part(clause)), required, 0)
            for part in parts_of(clause) if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.declare(self.text(part), Import(module, DEFAULT_EXPORT), 0)
                elif part.type == "namespace_import":
                    self.declare(self.text(first_part(part)), Import(module), 0)
                else:
                    for name, alias in map(self.specifier, parts_of(part)):
                        self.declare(alias, Import(module, name), 0)

    def specifier(self, node: Node) -> tuple[str, str]:
        name, alias = self.field_text(node, "name"), self.field_text(node, "alias")
        name, alias = (
            DEFAULT_EXPORT if word == "default" else word for word in (name, alias or name)
        )
        return name, alias

    def statement_export_statement(self, node: Node) -> None:
        module = self.field_text(node, "source")[1:-1].removeprefix("node:")
        if declaration := node.child_by_field_name("declaration"):
            self.statement(declaration)
            if any(child.type == "default" for child in node.children):
                declared = Name(self.field_text(declaration, "name"), node.end_byte, None)
                self.export(DEFAULT_EXPORT, declared, node)
            return
        if value := node.child_by_field_name("value"):
            self.export(
                DEFAULT_EXPORT, self.later(value, Get(NOTHING, Const(DEFAULT_EXPORT))), node
            )
            return
        clause = first_part(node) if node.named_child_count else None
        if clause is not None and clause.type == "export_clause":
            for name, alias in map(self.specifier, parts_of(clause)):
                if module:
                    self.export(alias, Import(module, name), node)
                elif alias != name:
                    self.export(alias, Name(name, END - 2, None), node)
        elif clause is not None and clause.type == "namespace_export":
            self.export(self.text(first_part(clause)), Import(module), node)
        elif module:
            self.scope.star_exports.append(module)

    def statement_return_statement(self, node: Node) -> None:
        parts = parts_of(node)
        self.returns(self.later(parts[0]) if parts else NOTHING)

    def statement_if_statement(self, node: Node) -> None:
        guard = self.guard_for(node.child_by_field_name("condition"))
        self.branch(guard, *map(node.child_by_field_name, ("consequence", "alternative")))

    def statement_switch_statement(self, node: Node) -> None:
        cases: list[tuple[Node, list[Expr], list[Node]]] = []
        values: list[Expr] = []
        for case in parts_of(node.child_by_field_name("body")):
            values = [*values, self.field(case, "value")] if case.type == "switch_case" else []
            # A case with no body falls through to the next.
            if body := case.children_by_field_name("body"):
                cases.append((case, values, body))
                values = []
        self.cases(self.field(node, "value"), cases)

    def statement_for_in_statement(self, node: Node) -> None:
        right, before = node.child_by_field_name("right"), (self.guard, self.until)
        collection = self.later(right)
        if self.field_text(node, "operator") == "in":
            collection = self.builtin("Object.keys", collection)
        self.guard, self.until = self.maybe(node), node.end_byte
        element = Each(collection, node.start_byte)
        self.assign(node.child_by_field_name("left"), element, (right or node).end_byte, True)
        self.under(self.guard, [node.child_by_field_name("body")])
        self.guard, self.until = before

    def statement_for_statement(self, node: Node) -> None:
        until, self.until = self.until, node.end_byte
        # A counter is not its first value.
        for part in parts_of(node.child_by_field_name("initializer")):
            self.assign(part.child_by_field_name("name"), self.searched(part), part.end_byte, True)
        self.statement_while_statement(node)
        self.until = until

    def statement_while_statement(self, node: Node) -> None:
        self.later(node.child_by_field_name("condition"))
        self.under(self.maybe(node), [node.child_by_field_name("body")])

    statement_do_statement = statement_labeled_statement = statement_while_statement

    def statement_try_statement(self, node: Node) -> None:
        self.block(node.child_by_field_name("body"))
        if handler := node.child_by_field_name("handler"):
            self.under(self.maybe(handler), [handler.child_by_field_name("body")])
        self.block(node.child_by_field_name("finalizer"))

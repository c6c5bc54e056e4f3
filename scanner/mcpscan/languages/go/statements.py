"""Go's declarations and statements. A method is bound in its file as `Type.method`."""

import re

from tree_sitter import Node

from mcpscan.languages.go.expressions import SMOOTHED_NEW
from mcpscan.languages.go.pointer_writes import GoPointerWrites
from mcpscan.languages.ir import (
    END,
    Binding,
    Call,
    Class,
    Const,
    Each,
    Get,
    Import,
    ListOf,
    Name,
    Result,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN, first_part, parts_of
from mcpscan.languages.module import Module
from mcpscan.languages.parsing import Grammar, parse_once
from mcpscan.model.text import literal
from mcpscan.rulebook.program_settings import program_settings
from mcpscan.tree.decoding import to_utf8

_MAJOR_VERSION = re.compile(r"[/.]v\d+$")
_TAG = re.compile(r'(\w+):"([^"]*)"')
_GRAMMAR = Grammar("go", "go", stumbles=((rb"\b(new)\(", SMOOTHED_NEW[0].encode()),))


def read(path: str, data: bytes) -> Module:
    module = Module(path, parse_once(to_utf8(data), _GRAMMAR))
    GoLowering(module)
    return module


class GoLowering(GoPointerWrites):
    def statement_function_declaration(self, node: Node) -> None:
        function = self.expr_func_literal(node)
        owner, name = function.scope.owner, self.field_text(node, "name")
        self.declare(f"{owner.id}.{name}" if isinstance(owner, Name) else name, function, 0)

    statement_method_declaration = statement_function_declaration

    def statement_type_declaration(self, node: Node) -> None:
        for spec in parts_of(node):
            name, kind = self.field_text(spec, "name"), spec.child_by_field_name("type")
            if spec.type == "type_alias" or kind is None:
                self.declare(name, self.expr(kind), 0)
                continue
            declared = self.new_type(spec, name)
            declared.converts = kind.type not in ("struct_type", "interface_type")
            if kind.type == "struct_type":
                self.fill_struct(declared, kind)
            elif kind.type == "interface_type":
                names = (self.field_text(part, "name") for part in parts_of(kind))
                declared.required_methods = list(filter(None, names))
            self.declare(name, declared, 0)

    def new_type(self, node: Node, name: str) -> Class:
        scope = self.new_scope("class", node, name)
        scope.owner = declared = Class(scope, [])
        return declared

    def fill_struct(self, declared: Class, struct: Node) -> None:
        declared.fields, embedded = self.struct_fields(struct), []
        for field in parts_of(first_part(struct)):
            if not (name := self.field_text(field, "name")):
                embedded.append(self.field(field, "type"))
                continue
            kind = field.child_by_field_name("type")
            if kind is not None and kind.type == "struct_type" and not self.too_deep(kind):
                inner = declared.field_types[name] = self.new_type(kind, name)
                self.depth += 1
                self.fill_struct(inner, kind)
                self.depth -= 1
            elif known := self.type_named(kind):
                declared.field_types[name] = known
            if tag := self.field_text(field, "tag"):
                self.tagged(declared, name, dict(_TAG.findall(literal(tag))), field.start_byte)
        declared.bases = embedded

    def tagged(self, declared: Class, name: str, tags: dict[str, str], at: int) -> None:
        """A tag gives a field its key in a document, its default, or the variable that sets it."""
        meant = declared.field_tags[name] = {
            meaning: next((tags[tag] for tag in spellings if tag in tags), "")
            for meaning, spellings in program_settings().field_tags.items()
        }
        default = meant["default"]
        variable = meant["variable"] = meant["variable"].partition(",")[0]
        if key := meant["key"].partition(",")[0]:
            declared.field_keys[name] = key
        if default or variable:
            value = Const(default) if default else self.builtin("<environment>", Const(variable))
            declared.scope.bindings[name] = [Binding(value, 0, END, None, at)]

    def statement_import_declaration(self, node: Node) -> None:
        specs = [
            s
            for part in parts_of(node)
            for s in (parts_of(part) if "list" in part.type else [part])
        ]
        guesses: dict[str, str] = {}
        for spec in specs:
            path, alias = self.field_text(spec, "path")[1:-1], self.field_text(spec, "name")
            last = _MAJOR_VERSION.sub("", path).rpartition("/")[2]
            if alias == ".":
                self.scope.star_imports.append(path)
            self.declare(alias or last.replace("-", "_"), Import(path), 0)
            # A package's name is in its own files. By custom it is a word of its folder's name.
            if not alias and "-" in last:
                guesses |= dict.fromkeys(last.split("-"), path)
        for name, path in guesses.items():
            if name not in self.scope.bindings:
                self.declare(name, Import(path), 0)

    def statement_var_declaration(self, node: Node) -> None:
        for spec in parts_of(node):
            if spec.type == "var_spec_list":
                self.statement_var_declaration(spec)
                continue
            names, values = spec.children_by_field_name("name"), spec.child_by_field_name("value")
            names = [name for name in names if name.is_named]
            at = 0 if self.scope.kind == "module" else spec.end_byte
            if values is not None:
                self.assign(names, parts_of(values), at, declares=True)
                continue
            is_list = self.field_text(spec, "type").startswith("[")
            for name in names:
                self.scope.written_types[self.text(name)] = self.field_text(spec, "type")
                self.declare(self.text(name), ListOf(()) if is_list else NOTHING, at)

    statement_const_declaration = statement_var_declaration

    def statement_short_var_declaration(self, node: Node) -> None:
        left, right = (parts_of(node.child_by_field_name(side)) for side in ("left", "right"))
        operator = self.field_text(node, "operator")
        if operator == "+=" and left and right:
            total = self.operation("+", self.expr(left[0]), self.expr(right[0]))
            self.put(left[0], total, node.end_byte, declares=False)
        else:
            self.assign(left, right, node.end_byte, declares=not operator)

    statement_assignment_statement = statement_short_var_declaration

    def assign(self, targets: list[Node], values: list[Node], at: int, declares: bool) -> None:
        lowered = [self.later(v, self.expr(t)) for t, v in zip(targets, values, strict=False)]
        if len(targets) > len(lowered) == 1:
            lowered = [Result(lowered[0], index) for index in range(len(targets))]
        for target, value in zip(targets, lowered, strict=False):
            self.put(target, value, at, declares)
        if len(values) == 1:
            self.written_through(values[0])

    def statement_expression_statement(self, node: Node) -> None:
        self.later(first_part(node))
        self.written_through(first_part(node))
        self.added_text(first_part(node))

    def added_text(self, node: Node | None) -> None:
        """A string builder is the list of its pieces."""
        function = self.text(node and node.child_by_field_name("function"))
        if not function.endswith((".WriteString", ".Fprintf", ".Fprint", ".Fprintln")):
            return
        call = self.scope.deferred[-1].lowered()
        if not (isinstance(call, Call) and isinstance(call.callee, Get) and call.args):
            return
        builder, pieces = call.args[0], list(call.args[1:])
        if function.endswith("WriteString"):
            builder, pieces = call.callee.owner, list(call.args)
        elif function.endswith("f"):
            pieces = [self.builtin("<percent_format>", *pieces)]
        for piece in (*pieces, *([Const("\n")] if function.endswith("ln") else [])):
            self.store(builder, "append", piece, call.at)

    def statement_statement_list(self, node: Node) -> None:
        for child in node.named_children:
            self.statement(child)

    def statement_return_statement(self, node: Node) -> None:
        values = [self.later(part) for listed in parts_of(node) for part in parts_of(listed)]
        if values:
            self.returns(values[0] if len(values) == 1 else ListOf(values, are_results=True))

    def statement_go_statement(self, node: Node) -> None:
        self.later(first_part(node))

    statement_defer_statement = statement_go_statement

    def statement_if_statement(self, node: Node) -> None:
        until, self.until = self.until, node.end_byte
        self.under(self.guard, [node.child_by_field_name("initializer")])
        test, body = map(node.child_by_field_name, ("condition", "consequence"))
        otherwise = node.child_by_field_name("alternative")
        if self.text(test) == "err != nil":
            self.under(self.maybe(node), [body])
            self.under(self.guard, [otherwise])
        else:
            self.branch(self.guard_for(test), body, otherwise)
        self.until = until

    def exits(self, node: Node | None) -> bool:
        statements = [s for listed in parts_of(node) for s in parts_of(listed)]
        return bool(statements) and statements[-1].type in self.EXITS

    def statement_expression_switch_statement(self, node: Node) -> None:
        self.under(self.guard, [node.child_by_field_name("initializer")])
        subject = self.field(node, "value") if node.child_by_field_name("value") else Const(True)
        cases = []
        for case in (part for part in parts_of(node) if part.type.endswith("_case")):
            values = [self.expr(value) for value in parts_of(case.child_by_field_name("value"))]
            body = [part for part in parts_of(case) if part.type == "statement_list"]
            cases.append((case, [UNKNOWN] if case.type == "type_case" else values, body))
        self.cases(subject, cases)

    statement_type_switch_statement = statement_expression_switch_statement

    def statement_communication_case(self, node: Node) -> None:
        self.under(self.maybe(node), parts_of(node))

    statement_default_case = statement_communication_case

    def statement_for_statement(self, node: Node) -> None:
        before = self.guard, self.until
        self.guard, self.until = self.maybe(node), node.end_byte
        for clause in parts_of(node)[:-1]:
            if clause.type == "range_clause":
                collection = self.later(clause.child_by_field_name("right"))
                pair = Each(self.builtin("<keyed_or_numbered>", collection), node.start_byte)
                for index, name in enumerate(parts_of(clause.child_by_field_name("left"))):
                    self.put(name, Get(pair, Const(index)), clause.end_byte, declares=True)
            else:
                self.later(clause)
        self.block(node.child_by_field_name("body"))
        self.guard, self.until = before
        self.apply_options(node)

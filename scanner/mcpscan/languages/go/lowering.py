"""Go. A method is bound in its file as `Type.method`."""

import re

from tree_sitter import Node

from mcpscan.languages.ir import (
    Class,
    Const,
    Each,
    Expr,
    Function,
    Get,
    Import,
    ListOf,
    Name,
    Not,
    Pair,
    Parameter,
    Receiver,
    Result,
    Spread,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN, Lowering, first_part, parts_of, unescape
from mcpscan.model.text import literal

_MAJOR_VERSION = re.compile(r"[/.]v\d+$")
# Calls that write their result through a pointer argument.
_WRITES_THROUGH = ("Var", "VarP", "Unmarshal", "Decode")
_LISTS = frozenset({"slice_type", "array_type", "implicit_length_array_type"})


class GoLowering(Lowering):
    TRANSPARENT = frozenset(
        {"parenthesized_expression", "type_assertion_expression", "literal_element"}
        | {"pointer_type", "generic_type"}
    )
    BLOCKS = frozenset({"source_file", "block", "labeled_statement", "select_statement"})

    def expr_identifier(self, node: Node) -> Expr:
        return self.name(node)

    expr_type_identifier = expr_package_identifier = expr_identifier

    def expr_int_literal(self, node: Node) -> Expr:
        return self.integer(node)

    def expr_true(self, node: Node) -> Expr:
        return Const(node.type == "true")

    expr_false = expr_true

    def expr_nil(self, node: Node) -> Expr:
        return NOTHING

    def expr_interpreted_string_literal(self, node: Node) -> Expr:
        return Const(unescape(self.text(node)[1:-1]))

    def expr_raw_string_literal(self, node: Node) -> Expr:
        return Const(literal(self.text(node)[1:-1]))

    def expr_selector_expression(self, node: Node) -> Expr:
        return Get(self.field(node, "operand"), Const(self.field_text(node, "field")))

    def expr_qualified_type(self, node: Node) -> Expr:
        return Get(self.field(node, "package"), Const(self.field_text(node, "name")))

    def expr_index_expression(self, node: Node) -> Expr:
        return Get(self.field(node, "operand"), self.field(node, "index"), subscript=True)

    def expr_slice_expression(self, node: Node) -> Expr:
        start = self.field(node, "start") if node.child_by_field_name("start") else Const(0)
        return self.builtin("<slice>", self.field(node, "operand"), start)

    def expr_type_conversion_expression(self, node: Node) -> Expr:
        return self.field(node, "operand")

    def expr_unary_expression(self, node: Node) -> Expr:
        operator, value = self.field_text(node, "operator"), self.field(node, "operand")
        return value if operator in "&*" else Not(value) if operator == "!" else UNKNOWN

    def expr_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def expr_variadic_argument(self, node: Node) -> Expr:
        return Spread(self.expr(first_part(node)))

    def expr_call_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function") or node
        written = parts_of(node.child_by_field_name("arguments"))
        if written and self.text(function) == "make":
            is_map = written[0].type == "map_type"
            return self.map_of((), node.start_byte) if is_map else ListOf(())
        named_by = function.child_by_field_name("field") or function
        return self.call(self.expr(function), list(map(self.expr, written)), (), named_by)

    def expr_composite_literal(self, node: Node) -> Expr:
        return self.composite(node.child_by_field_name("type"), node.child_by_field_name("body"))

    def composite(self, written: Node | None, body: Node | None) -> Expr:
        if body is None or self.too_deep(body):
            return UNKNOWN
        kind = self.bare(written) if written else None
        shape = kind.type if kind else "map_type"
        inner = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
        items: list[Expr] = []
        pairs: list[Pair] = []
        self.depth += 1
        for part in parts_of(body):
            key = part.child_by_field_name("key")
            written_value = self.bare(part.child_by_field_name("value") or part)
            elided = written_value.type == "literal_value"
            value = self.composite(inner, written_value) if elided else self.expr(written_value)
            if key is None:
                items.append(value)
            else:
                is_field = shape != "map_type" and self.bare(key).type == "identifier"
                lowered = Const(self.text(key)) if is_field else self.expr(key)
                pairs.append(Pair(lowered, value, key.start_byte))
        self.depth -= 1
        if kind is None or shape in _LISTS or shape == "map_type":
            is_list = shape in _LISTS or items
            return ListOf(items) if is_list else self.map_of(pairs, body.start_byte)
        if shape == "struct_type":
            named = zip(self.struct_fields(kind), items, strict=False)
            pairs += [Pair(Const(name), item, body.start_byte) for name, item in named]
            return self.map_of(pairs, body.start_byte)
        call = self.call(self.expr(kind), items, pairs, kind.child_by_field_name("name") or kind)
        call.at = body.start_byte
        return call

    def struct_fields(self, struct: Node) -> list[str]:
        fields = parts_of(first_part(struct))
        return [self.text(name) for f in fields for name in f.children_by_field_name("name")]

    def expr_func_literal(self, node: Node) -> Function:
        scope = self.new_scope("function", node, self.field_text(node, "name"))
        receiver = next(iter(parts_of(node.child_by_field_name("receiver"))), None)

        def fill() -> None:
            if receiver is not None:
                self.declare(self.field_text(receiver, "name"), Receiver(), scope.at)
            for part in parts_of(node.child_by_field_name("parameters")):
                for name in [self.text(n) for n in part.children_by_field_name("name")] or ["_"]:
                    parameter = Parameter(name, len(scope.parameters))
                    parameter.rest = "list" if part.type.startswith("variadic") else None
                    parameter.declared_type = self.type_named(part.child_by_field_name("type"))
                    scope.parameters.append(parameter)
                    self.declare(name, parameter, part.end_byte)
            self.block(node.child_by_field_name("body"))

        if receiver is not None:
            scope.owner = self.field(receiver, "type")
        self.fill_later(scope, fill)
        return Function(scope)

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
            scope = self.new_scope("class", spec, name)
            scope.owner = declared = Class(scope, [])
            if kind.type == "struct_type":
                declared.fields = self.struct_fields(kind)
                embedded = [
                    f for f in parts_of(first_part(kind)) if not f.child_by_field_name("name")
                ]
                declared.bases = [self.field(field, "type") for field in embedded]
            self.declare(name, declared, 0)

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

    def put(self, target: Node, value: Expr, at: int, declares: bool) -> None:
        name = self.text(target)
        if target.type != "identifier":
            self.store(self.expr(target), "set", value, at)
        elif declares:
            # Errors decide nothing about servers, and following them is costly.
            self.declare(name, UNKNOWN if name == "err" else value, at, target.start_byte)
        elif name not in ("_", "err"):
            self.rebind(name, value, at, target.start_byte)

    def statement_expression_statement(self, node: Node) -> None:
        self.later(first_part(node))
        self.written_through(first_part(node))

    def written_through(self, node: Node | None) -> None:
        function = node and node.child_by_field_name("function")
        if node and function and self.field_text(function, "field").endswith(_WRITES_THROUGH):
            call = self.scope.deferred[-1]
            for argument in parts_of(node.child_by_field_name("arguments")):
                target = argument.child_by_field_name("operand")
                if target and self.field_text(argument, "operator") == "&":
                    self.put(target, call, node.end_byte, declares=False)

    def statement_statement_list(self, node: Node) -> None:
        for child in node.named_children:
            self.statement(child)

    def statement_return_statement(self, node: Node) -> None:
        values = [self.later(part) for listed in parts_of(node) for part in parts_of(listed)]
        if values:
            self.returns(values[0] if len(values) == 1 else ListOf(values, are_results=True))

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
                pair = Each(
                    self.builtin("<range>", self.later(clause.child_by_field_name("right")))
                )
                for index, name in enumerate(parts_of(clause.child_by_field_name("left"))):
                    self.put(name, Get(pair, Const(index)), clause.end_byte, declares=True)
            else:
                self.later(clause)
        self.block(node.child_by_field_name("body"))
        self.guard, self.until = before

from tree_sitter import Node

from mcpscan.languages.ir import (
    Call,
    Const,
    Expr,
    Function,
    Get,
    ListOf,
    Not,
    Pair,
    Parameter,
    Receiver,
    Spread,
    last_name,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN, Lowering, first_part, parts_of, unescape
from mcpscan.model.text import literal
from mcpscan.rulebook.program_settings import loaders_named

# What `new` is overwritten with where it takes a value, which the grammar does not know of.
SMOOTHED_NEW = "___"
_LISTS = frozenset({"slice_type", "array_type", "implicit_length_array_type"})


class GoExpressions(Lowering):
    LOWER_CASE_TYPES = True
    TRANSPARENT = frozenset(
        {"parenthesized_expression", "type_assertion_expression", "literal_element"}
        | {"pointer_type", "generic_type"}
    )
    BLOCKS = frozenset({"source_file", "block", "labeled_statement", "select_statement"})

    expr_identifier = Lowering.name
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
        kind, operand = node.child_by_field_name("type"), self.field(node, "operand")
        if kind is None or kind.type != "generic_type":
            return operand
        # The grammar also reads `connect[T](x)` and `handlers[name](x)` as conversions.
        name = kind.child_by_field_name("type") or kind
        index = self.expr(first_part(first_part(parts_of(kind)[-1]) or kind))
        callee = Get(self.expr(name), index, subscript=True)
        return self.made(self.call(callee, [operand], (), name.child_by_field_name("name") or name))

    def made(self, call: Call) -> Expr:
        """`env.ParseAs[Config]()` gives the struct that its type argument names."""
        callee = call.callee
        if isinstance(callee, Get) and callee.subscript and loaders_named(last_name(callee.owner)):
            return self.builtin("<loaded>", call, NOTHING, callee.key, call)
        return call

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
        if written and self.text(function) == "new" and written[0].type.endswith("identifier"):
            return self.call(self.expr(written[0]), (), (), written[0])
        if written and self.text(function) == "make":
            is_map = written[0].type == "map_type"
            return self.map_of((), node.start_byte) if is_map else ListOf(())
        if len(written) == 1 and self.text(function) == SMOOTHED_NEW:
            return self.expr(written[0])
        is_indexed = function.type == "index_expression"
        name = (function.child_by_field_name("operand") if is_indexed else None) or function
        named_by = name.child_by_field_name("field") or name
        return self.made(
            self.call(self.expr(function), list(map(self.expr, written)), (), named_by)
        )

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
                    parameter.written_type = self.field_text(part, "type")
                    scope.parameters.append(parameter)
                    self.declare(name, parameter, part.end_byte)
            self.block(node.child_by_field_name("body"))

        if receiver is not None:
            scope.owner = self.field(receiver, "type")
        self.fill_later(scope, fill)
        return Function(scope)

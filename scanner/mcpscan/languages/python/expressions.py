from tree_sitter import Node

from mcpscan.languages.ir import (
    CONSTRUCTOR,
    END,
    SUPER,
    Binding,
    Call,
    Concat,
    Const,
    Expr,
    Function,
    Get,
    ListOf,
    Name,
    Not,
    Pair,
    Parameter,
    Receiver,
    Spread,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN, Lowering, first_part, parts_of, unescape
from mcpscan.model.text import literal

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_STARRED = frozenset({"list_splat_pattern", "list_splat"})


class PythonExpressions(Lowering):
    TRANSPARENT = frozenset({"await", "parenthesized_expression", "as_pattern_target"})

    def bind(self, name: str, value: Expr, at: int, shown_at: int | None = None) -> None:
        scope = self.scope
        table = scope.outer_writes if name in scope.outer_writes else scope.bindings
        table.setdefault(name, []).append(Binding(value, at, END, self.guard, shown_at))

    def assign(self, target: Node | None, value: Expr, at: int) -> None:
        if target is None or self.too_deep(target):
            return
        target = self.bare(target)
        if target.type == "identifier":
            self.bind(self.text(target), value, at, target.start_byte)
        elif target.type in _UNPACKING:
            self.depth += 1
            for index, part in enumerate(parts_of(target)):
                if part.type in _STARRED:
                    rest = self.builtin("<slice>", value, Const(index))
                    self.assign(first_part(part), rest, at)
                else:
                    self.assign(part, Get(value, Const(index)), at)
            self.depth -= 1
        else:
            self.store(self.expr(target), "set", value, at)

    def parameters(self, node: Node | None, has_receiver: bool) -> None:
        index: int | None = 0
        for part in parts_of(node):
            default = part.child_by_field_name("value")
            inner = (first_part(part) or part) if part.type.endswith("_parameter") else part
            name = self.text(inner).lstrip("*")
            if inner.type == "keyword_separator":
                index = None
            if inner.type.endswith("_separator"):
                continue
            if has_receiver and inner.type == "identifier":
                has_receiver = False
                self.bind(name, Receiver(), self.scope.at)
                self.bind(SUPER, Receiver(), self.scope.at)
                continue
            parameter = Parameter(name, index, self.later(default) if default else None)
            parameter.declared_type = self.type_named(part.child_by_field_name("type"))
            parameter.written_type = self.field_text(part, "type")
            if inner.type == "list_splat_pattern":
                parameter.rest, index = "list", None
            elif inner.type == "dictionary_splat_pattern":
                parameter.rest = "map"
            elif index is not None:
                index += 1
            self.scope.parameters.append(parameter)
            self.bind(name, parameter, part.end_byte)

    expr_identifier = Lowering.name

    def expr_integer(self, node: Node) -> Expr:
        return self.integer(node)

    def expr_true(self, node: Node) -> Expr:
        return Const(node.type == "true")

    expr_false = expr_true

    def expr_none(self, node: Node) -> Expr:
        return NOTHING

    def expr_string(self, node: Node) -> Expr:
        prefix = self.text(node.child(0)).lower()
        parts: list[Expr] = []
        for part in node.named_children:
            if part.type == "interpolation":
                parts.append(self.field(part, "expression"))
            elif part.type == "string_content":
                text = self.text(part)
                if "f" in prefix:
                    text = text.replace("{{", "{").replace("}}", "}")
                parts.append(Const(literal(text) if "r" in prefix else unescape(text)))
        return parts[0] if len(parts) == 1 and isinstance(parts[0], Const) else Concat(parts)

    def expr_concatenated_string(self, node: Node) -> Expr:
        return Concat([self.expr(part) for part in parts_of(node)])

    def expr_attribute(self, node: Node) -> Expr:
        name = self.field_text(node, "attribute")
        return Get(self.field(node, "object"), Const(CONSTRUCTOR if name == "__init__" else name))

    def expr_subscript(self, node: Node) -> Expr:
        owner, key = self.field(node, "value"), node.child_by_field_name("subscript")
        if key is not None and key.type == "slice":
            start = key.child(0)
            first = self.expr(start) if start and start.is_named else Const(0)
            return self.builtin("<slice>", owner, first)
        return Get(owner, self.expr(key), subscript=True)

    def without_type_arguments(self, function: Node) -> Node:
        """`Agent[Context]` is `Agent`. Only a class's name tells it from `HANDLERS[kind]`."""
        generic = function.child_by_field_name("value") if function.type == "subscript" else None
        name = self.text(generic and (generic.child_by_field_name("attribute") or generic))
        return generic if generic and name[:1].isupper() and not name.isupper() else function

    def expr_call(self, node: Node) -> Expr:
        function = self.without_type_arguments(node.child_by_field_name("function") or node)
        arguments = node.child_by_field_name("arguments")
        if self.text(function) == "super":
            return Name(SUPER, node.start_byte, self.guard)
        args: list[Expr] = []
        keywords: list[Pair] = []
        if arguments is not None and arguments.type == "generator_expression":
            args.append(self.expr(arguments))
        else:
            for part in parts_of(arguments):
                if part.type == "keyword_argument":
                    key = Const(self.field_text(part, "name"))
                    keywords.append(Pair(key, self.field(part, "value"), part.start_byte))
                elif part.type == "dictionary_splat":
                    keywords.append(Pair(None, self.expr(first_part(part)), part.start_byte))
                else:
                    args.append(self.expr(part))
        named_by = function.child_by_field_name("attribute") or function
        return self.call(self.expr(function), args, keywords, named_by)

    def expr_list_splat(self, node: Node) -> Expr:
        return Spread(self.expr(first_part(node)))

    def expr_list(self, node: Node) -> Expr:
        return ListOf([self.expr(part) for part in parts_of(node)])

    expr_tuple = expr_set = expr_expression_list = expr_list

    def expr_dictionary(self, node: Node) -> Expr:
        pairs = []
        for part in parts_of(node):
            key = part.child_by_field_name("key")
            if key is None:
                pairs.append(Pair(None, self.expr(first_part(part)), part.start_byte))
                continue
            lowered = self.expr(key)
            value = self.field(part, "value")
            self.name_after(value, Get(UNKNOWN, lowered))
            content = key.named_child(1) if key.named_child_count > 1 else None
            pairs.append(Pair(lowered, value, (content or key).start_byte))
        return self.map_of(pairs, node.start_byte)

    def expr_pair(self, node: Node) -> Expr:
        return ListOf([self.field(node, "key"), self.field(node, "value")])

    def expr_binary_operator(self, node: Node) -> Expr:
        return self.binary(node)

    expr_boolean_operator = expr_binary_operator

    def expr_comparison_operator(self, node: Node) -> Expr:
        sides = [self.expr(part) for part in parts_of(node)]
        operator = " ".join(self.field_text(node, "operators").split())
        return self.operation(operator, sides[0], sides[1]) if len(sides) == 2 else UNKNOWN

    def expr_not_operator(self, node: Node) -> Expr:
        return Not(self.field(node, "argument"))

    def expr_unary_operator(self, node: Node) -> Expr:
        return Const(-1) if self.text(node) == "-1" else self.searched(node)

    def expr_conditional_expression(self, node: Node) -> Expr:
        parts = parts_of(node)
        return self.conditional(parts[1], parts[0], parts[2]) if len(parts) == 3 else UNKNOWN

    def expr_named_expression(self, node: Node) -> Expr:
        value = self.field(node, "value")
        self.assign(node.child_by_field_name("name"), value, node.end_byte)
        return value

    def expr_lambda(self, node: Node) -> Expr:
        def fill() -> None:
            self.parameters(node.child_by_field_name("parameters"), has_receiver=False)
            self.returns(self.field(node, "body"))

        scope = self.new_scope("function", node)
        self.fill_later(scope, fill)
        return Function(scope)

    def expr_list_comprehension(self, node: Node) -> Expr:
        clauses = parts_of(node)[1:]
        return self.mapped(node, clauses) if clauses else UNKNOWN

    expr_generator_expression = expr_set_comprehension = expr_list_comprehension

    def expr_dictionary_comprehension(self, node: Node) -> Expr:
        return self.builtin("<map>", self.expr_list_comprehension(node))

    def mapped(self, node: Node, clauses: list[Node]) -> Expr:
        """A comprehension is a map with a function, or a flat map where more loops follow."""
        if self.too_deep(node):
            return UNKNOWN
        loop, *rest = clauses
        collection = self.builtin("<list>", self.field(loop, "right"))
        inner = next((i for i, part in enumerate(rest) if part.type == "for_in_clause"), len(rest))
        scope = self.new_scope("function", node)

        def fill() -> None:
            scope.parameters.append(Parameter("element", 0))
            self.assign(loop.child_by_field_name("left"), scope.parameters[0], node.start_byte)
            for condition in rest[:inner]:
                self.guard = self.guard_for(first_part(condition))
            self.depth += 1
            body = self.mapped(node, rest[inner:]) if rest[inner:] else self.field(node, "body")
            self.returns(body)

        self.fill_later(scope, fill)
        scope.filled()
        method = Get(collection, Const("<flat_map>" if rest[inner:] else "<map>"))
        scope.passed_to = Call(method, [Function(scope)], (), node.start_byte, self.scope, None)
        return scope.passed_to

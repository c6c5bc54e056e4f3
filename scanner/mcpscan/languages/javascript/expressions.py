from tree_sitter import Node

from mcpscan.languages.ir import (
    CONSTRUCTOR,
    FINAL_SLASHES,
    SUPER,
    Builtin,
    Class,
    Concat,
    Const,
    Expr,
    Function,
    Get,
    Import,
    ListOf,
    Name,
    Not,
    Operation,
    Pair,
    Parameter,
    Receiver,
    Scope,
    Spread,
    last_name,
)
from mcpscan.languages.javascript import compiled
from mcpscan.languages.lowering import NOTHING, UNKNOWN, Lowering, first_part, parts_of, unescape

_VARIABLES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_FIELDS = frozenset({"field_definition", "public_field_definition"})
_PARAMETER_PROPERTY = frozenset({"accessibility_modifier", "readonly"})


class JavaScriptExpressions(Lowering):
    TRANSPARENT = frozenset(
        {"await_expression", "parenthesized_expression", "as_expression", "satisfies_expression"}
        | {"non_null_expression", "computed_property_name", "template_substitution"}
    )

    def assign(self, target: Node | None, value: Expr, at: int, declares: bool) -> None:
        if target is None or self.too_deep(target):
            return
        self.depth += 1
        kind = target.type
        if kind in _VARIABLES and declares:
            is_parameter = isinstance(value, Parameter)
            self.declare(self.text(target), value, at, None if is_parameter else target.start_byte)
        elif kind in _VARIABLES:
            self.rebind(self.text(target), value, at, target.start_byte)
        elif kind in ("assignment_pattern", "object_assignment_pattern"):
            defaulted = Operation("or", value, self.field(target, "right"))
            self.assign(target.child_by_field_name("left"), defaulted, at, declares)
        elif kind == "object_pattern":
            for part in parts_of(target):
                if part.type == "rest_pattern":
                    self.assign(first_part(part), value, at, declares)
                    continue
                key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
                inner = part.child_by_field_name("value") or part
                self.assign(inner, Get(value, self.key(key)), at, declares)
        elif kind == "array_pattern":
            index = 0
            for part in target.children:
                index += part.type == ","
                if part.type == "rest_pattern":
                    rest = self.builtin("<slice>", value, Const(index))
                    self.assign(first_part(part), rest, at, declares)
                elif part.is_named and part.type != "comment":
                    self.assign(part, Get(value, Const(index)), at, declares)
        else:
            self.store(self.expr(target), "set", value, at)
        self.depth -= 1

    def key(self, node: Node | None) -> Expr:
        named = node is not None and "identifier" in node.type
        return Const(self.text(node)) if named else self.expr(node)

    expr_identifier = Lowering.name
    expr_this = expr_shorthand_property_identifier = expr_identifier

    def expr_super(self, node: Node) -> Expr:
        return Name(SUPER, node.start_byte, self.guard)

    def expr_meta_property(self, node: Node) -> Expr:
        return Builtin(self.text(node))

    def expr_sequence_expression(self, node: Node) -> Expr:
        """Compilers write a call of an import as `(0, module.name)(…)`."""
        return [UNKNOWN, *map(self.expr, parts_of(node))][-1]

    def expr_jsx_expression(self, node: Node) -> Expr:
        return self.expr(first_part(node))

    def expr_number(self, node: Node) -> Expr:
        return self.integer(node)

    def expr_regex(self, node: Node) -> Expr:
        trims = self.field_text(node, "pattern") in (r"\/$", r"\/+$", r"\/*$")
        return Const(FINAL_SLASHES) if trims else Builtin("RegExp")

    def expr_true(self, node: Node) -> Expr:
        return Const(node.type == "true")

    expr_false = expr_true

    def expr_null(self, node: Node) -> Expr:
        return NOTHING

    expr_undefined = expr_null

    def expr_string(self, node: Node) -> Expr:
        return Const(unescape(self.text(node)[1:-1]))

    def expr_template_string(self, node: Node) -> Expr:
        return Concat(
            [
                self.expr(p) if p.type == "template_substitution" else Const(unescape(self.text(p)))
                for p in node.named_children
            ]
        )

    def expr_type_assertion(self, node: Node) -> Expr:
        return self.expr(parts_of(node)[-1])

    def expr_member_expression(self, node: Node) -> Expr:
        owner, name = self.field(node, "object"), self.field_text(node, "property")
        if exported := compiled.module_member(self, owner, name):
            return exported
        is_meta = isinstance(owner, Builtin) and owner.name == "import.meta"
        return Builtin(f"import.meta.{name}") if is_meta else Get(owner, Const(name))

    def expr_subscript_expression(self, node: Node) -> Expr:
        return Get(self.field(node, "object"), self.field(node, "index"), subscript=True)

    def expr_call_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if written is None:
            return UNKNOWN
        function = self.bare(written)
        listed = node.child_by_field_name("arguments")
        is_tagged = listed is not None and listed.type == "template_string"
        args = [self.expr(part) for part in ([listed] if is_tagged else parts_of(listed))]
        loads = function.type == "import" or self.text(function) == "require"
        if loads and args and isinstance(args[0], Const) and isinstance(args[0].value, str):
            return Import(args[0].value.removeprefix("node:"))
        callee = self.expr(function)
        if args and isinstance(args[0], Import) and last_name(callee) in compiled.INTEROP:
            return args[0]
        if args[1:] and isinstance(args[-1], Function) and last_name(callee) in compiled.AWAITERS:
            args[-1].scope.awaits_by_yielding = True
            own = [Name(p.name, node.start_byte, None) for p in self.scope.parameters]
            callee, args = args[-1], [*own] if last_name(args[1]) == "arguments" else []
        elif args and self.text(function) == compiled.DYNAMIC_IMPORT:
            callee, args = args[0], []
        if function.type == "super":
            callee = Get(callee, Const(CONSTRUCTOR))
        if function.type == "sequence_expression":
            function = parts_of(function)[-1]
        return self.call(callee, args, (), function.child_by_field_name("property") or function)

    expr_new_expression = expr_call_expression

    def expr_yield_expression(self, node: Node) -> Expr:
        value = self.expr(first_part(node))
        return value if self.scope.awaits_by_yielding else UNKNOWN

    def expr_spread_element(self, node: Node) -> Expr:
        return Spread(self.expr(first_part(node)))

    def expr_array(self, node: Node) -> Expr:
        return ListOf([self.expr(part) for part in parts_of(node)])

    def expr_object(self, node: Node) -> Expr:
        pairs = []
        for part in parts_of(node):
            if part.type == "spread_element":
                pairs.append(Pair(None, self.expr(first_part(part)), part.start_byte))
                continue
            key = self.key(
                part.child_by_field_name("key") or part.child_by_field_name("name") or part
            )
            value = self.expr(part.child_by_field_name("value") or part)
            self.name_after(value, Get(UNKNOWN, key))
            pairs.append(Pair(key, value, part.start_byte))
        return self.map_of(pairs, node.start_byte)

    def expr_binary_expression(self, node: Node) -> Expr:
        return self.binary(node)

    def expr_unary_expression(self, node: Node) -> Expr:
        value = self.field(node, "argument")
        operator = self.field_text(node, "operator")
        if operator == "typeof":
            return self.builtin("<type_name>", value)
        return Not(value) if operator == "!" else UNKNOWN

    def expr_ternary_expression(self, node: Node) -> Expr:
        sides = map(node.child_by_field_name, ("condition", "consequence", "alternative"))
        return self.conditional(*sides)

    def expr_assignment_expression(self, node: Node) -> Expr:
        value = self.field(node, "right")
        self.assign(node.child_by_field_name("left"), value, node.end_byte, declares=False)
        return value

    def expr_augmented_assignment_expression(self, node: Node) -> Expr:
        operator, added = self.field_text(node, "operator")[:-1], self.field(node, "right")
        fills = operator in ("??", "||")
        value = self.operation(operator, self.field(node, "left"), added)
        target = node.child_by_field_name("left")
        is_variable = target is not None and target.type == "identifier"
        self.assign(target, added if fills and not is_variable else value, node.end_byte, False)
        return value

    def expr_arrow_function(self, node: Node) -> Expr:
        return Function(self.function(node))

    expr_function_expression = expr_generator_function = expr_arrow_function
    expr_method_definition = expr_function_declaration = expr_arrow_function

    def function(self, node: Node) -> Scope:
        scope = self.new_scope("function", node, self.field_text(node, "name"))

        def fill() -> None:
            if scope.owner is not None:
                self.declare("this", Receiver(), scope.at)
                self.declare(SUPER, Receiver(), scope.at)
            only = node.child_by_field_name("parameter")
            written = [only] if only else parts_of(node.child_by_field_name("parameters"))
            for index, part in enumerate(written):
                self.parameter(part, index)
            body = node.child_by_field_name("body")
            if body is not None and body.type == "statement_block":
                self.block(body)
            else:
                self.returns(self.expr(body))

        self.fill_later(scope, fill)
        return scope

    def parameter(self, node: Node, index: int) -> None:
        pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
        default = node.child_by_field_name("value") or node.child_by_field_name("right")
        parameter = Parameter("options", index, self.later(default) if default else None)
        parameter.declared_type = self.type_named(node.child_by_field_name("type"))
        parameter.written_type = self.field_text(node, "type").lstrip(": ")
        if pattern.type == "rest_pattern":
            parameter.rest, pattern = "list", first_part(pattern) or pattern
        if pattern.type == "identifier":
            parameter.name = self.text(pattern)
        parameter.decorators = self.decorators(node)
        self.scope.parameters.append(parameter)
        self.assign(pattern, parameter, node.end_byte, declares=True)
        if any(child.type in _PARAMETER_PROPERTY for child in node.children):
            field = Get(Name("this", node.end_byte, None), Const(parameter.name))
            self.store(field, "set", parameter, node.end_byte)

    def decorators(self, node: Node) -> list[Expr]:
        written = node.children_by_field_name("decorator")
        return [self.later(first_part(decorator)) for decorator in written]

    def expr_class(self, node: Node) -> Expr:
        heritage = next((p for p in parts_of(node) if p.type == "class_heritage"), None)
        bases = [
            self.expr(part.child_by_field_name("value") or part)
            for part in parts_of(heritage)
            if part.type != "implements_clause"
        ]
        for part in (part for part in parts_of(heritage) if part.type == "implements_clause"):
            bases += filter(None, map(self.type_named, parts_of(part)))
        decorators = self.decorators(node)
        if node.parent and node.parent.type == "export_statement":
            decorators += self.decorators(node.parent)
        scope = self.new_scope("class", node, self.field_text(node, "name"))
        scope.owner, scope.decorators = Class(scope, bases), decorators
        self.fill_later(scope, lambda: self.members(node.child_by_field_name("body")))
        return scope.owner

    def members(self, body: Node | None) -> None:
        self.declare("this", Receiver(), self.scope.at)
        owner, decorators = self.scope.owner, []
        assert isinstance(owner, Class)
        for part in parts_of(body):
            name = self.field_text(part, "name") or self.field_text(part, "property")
            if part.type in _FIELDS and (
                known := self.type_named(part.child_by_field_name("type"))
            ):
                owner.field_types[name] = known
            if part.type == "decorator":
                # TypeScript's grammar puts them before the method, and JavaScript's in it.
                decorators.append(self.later(first_part(part)))
            elif part.type == "method_definition":
                method = self.function(part)
                method.owner, method.decorators = owner, decorators + self.decorators(part)
                decorators = []
                words = {child.type for child in part.children}
                if name == "constructor":
                    name = method.name = CONSTRUCTOR
                if "get" in words:
                    method.style = "property"
                elif "static" in words:
                    method.style = "class_method"
                if "set" not in words:
                    self.declare(name, Function(method), self.scope.at)
            elif part.type in _FIELDS and (value := part.child_by_field_name("value")):
                target = Get(Name("this", part.start_byte, None), Const(name))
                self.declare(name, self.later(value, target), self.scope.at, part.start_byte)
            elif part.type == "class_static_block":
                self.block(part.child_by_field_name("body"))

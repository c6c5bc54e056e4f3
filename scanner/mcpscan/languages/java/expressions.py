import re
import textwrap
from collections.abc import Sequence

from tree_sitter import Node

from mcpscan.languages.ir import (
    SUPER,
    Call,
    Class,
    Const,
    Expr,
    Function,
    Get,
    Import,
    Injected,
    ListOf,
    Name,
    Not,
    Operation,
    Pair,
    Scope,
    When,
    constant_key,
    last_name,
    lowered,
)
from mcpscan.languages.java.builders import Builder
from mcpscan.languages.java.injection import JavaInjection
from mcpscan.languages.lowering import UNKNOWN, unescape
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.imports import FILE_MARK
from mcpscan.languages.namespaced.module import ClassModule
from mcpscan.languages.namespaced.names import is_library_name, part_of_type, parts, simple_type
from mcpscan.rulebook.frameworks import java_frameworks

_STARTS_BUILDER = frozenset({"builder", "newBuilder", "Builder"})
_BUILDER_CLASS = re.compile(rb"class \w*Builder\b")
# With no argument, or one that only names a type, these give what their object holds.
_UNWRAPPING = frozenset(
    {"stream", "parallelStream", "toList", "toArray", "collect", "orElseThrow", "block"}
)
_FUNCTION_TYPES = frozenset(
    {"Function", "BiFunction", "Supplier", "Consumer", "BiConsumer", "Callable", "UnaryOperator"}
)
_FUNCTION_CALLS = frozenset({"apply", "get", "accept", "call"})
_MAP_LITERALS = frozenset({("Map", "of"), ("ImmutableMap", "of"), ("Collections", "singletonMap")})
_WHITESPACE = (r"\s+", r"\s", " +")


class JavaExpressions(JavaInjection):
    TRANSPARENT = frozenset({"parenthesized_expression"})

    def __init__(self, module: ClassModule) -> None:
        super().__init__(module)
        # Chains that have not come to `build()`, and the functions that keep one in a variable.
        self.builders: dict[Expr, Builder] = {}
        self.building: set[Scope] = set()

    def anonymous_class(self, body: Node, base: Node) -> Class:
        raise NotImplementedError

    def expr_super(self, node: Node) -> Expr:
        return Name(SUPER, node.start_byte, self.guard)

    def expr_true(self, node: Node) -> Expr:
        return Const(node.type == "true")

    expr_false = expr_true

    def expr_decimal_integer_literal(self, node: Node) -> Expr:
        return self.integer(node)

    def expr_string_literal(self, node: Node) -> Expr:
        text = self.text(node)
        if text.startswith('"""'):
            return Const(unescape(textwrap.dedent(text[3:-3].replace("\r", "").partition("\n")[2])))
        return Const(unescape(text[1:-1]))

    expr_character_literal = expr_string_literal

    def expr_unary_expression(self, node: Node) -> Expr:
        value = self.field(node, "operand")
        return Not(value) if self.field_text(node, "operator") == "!" else UNKNOWN

    def expr_instanceof_expression(self, node: Node) -> Expr:
        value = self.field(node, "left")
        if name := self.field_text(node, "name"):
            self.declare(name, value, node.end_byte)
        return UNKNOWN

    def expr_class_literal(self, node: Node) -> Expr:
        return self.type_of(self.text(node).removesuffix(".class"))

    def expr_array_initializer(self, node: Node) -> Expr:
        return ListOf([self.expr(part) for part in parts(node)])

    expr_element_value_array_initializer = expr_array_initializer

    def expr_array_creation_expression(self, node: Node) -> Expr:
        return self.field(node, "value") if node.child_by_field_name("value") else ListOf(())

    def expr_array_access(self, node: Node) -> Expr:
        return Get(self.field(node, "array"), self.field(node, "index"), subscript=True)

    def expr_field_access(self, node: Node) -> Expr:
        if found := self.dotted_access(node, "object", "field"):
            return found
        owner, name = self.field(node, "object"), self.field_text(node, "field")
        if name == "this" and isinstance(owner, Class):
            return self.instance_of(owner.scope, node.start_byte)
        return Get(owner, Const(name if is_library_name(owner) else self.field_key(name)))

    def expr_method_reference(self, node: Node) -> Expr:
        owner, *method = parts(node)
        self.module.variables.update(name.start_byte for name in method)
        return Get(self.expr(owner), Const(self.text(method[-1]))) if method else self.expr(owner)

    def expr_annotation(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        written = parts(node.child_by_field_name("arguments"))
        keywords = [
            Pair(Const(self.field_text(part, "key")), self.field(part, "value"), part.start_byte)
            for part in written
            if part.type == "element_value_pair"
        ]
        args = [] if keywords else [self.expr(part) for part in written]
        named_by = name.child_by_field_name("name") or name
        return self.call(self.type_of(self.text(name)), args, keywords, named_by)

    expr_marker_annotation = expr_annotation

    def expr_lambda_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("parameters") or node
        listed = [written] if written.type == "identifier" else parts(written)
        parameters = [Variable(part.child_by_field_name("name") or part) for part in listed]
        body = node.child_by_field_name("body")
        call = node.parent and node.parent.parent
        if len(parameters) != 2 or not call or self.field_text(call, "name") != "forEach":
            return Function(self.new_function(node, "", parameters, lambda: self.body(body)))

        def with_entry() -> None:
            """A map's `forEach` is lowered as one over its entries."""
            entry = self.scope.parameters[0]
            for index, part in enumerate(parameters):
                self.declare(self.text(part.name), Get(entry, Const(index)), written.end_byte)
            self.body(body)

        return Function(self.new_function(node, "", parameters[:1], with_entry))

    def arguments(self, node: Node) -> list[Expr]:
        return [self.expr(part) for part in parts(node.child_by_field_name("arguments"))]

    def expr_object_creation_expression(self, node: Node) -> Expr:
        written, args = node.child_by_field_name("type") or node, self.arguments(node)
        named = parts(written)[0] if written.type == "generic_type" else written
        steps = parts(named) or [named]
        if body := part_of_type(node, "class_body"):
            return self.call(self.anonymous_class(body, written), args, (), steps[-1])
        made = self.type_of(self.text(written))
        if args and self.text(steps[-1]) in java_frameworks().resource_readers:
            return self.resource(args[0])
        if isinstance(made, Get) and len(steps) > 1 and self._starts_builder(made):
            return self._new_builder(made.owner, args, steps[-2])
        return self.call(made, args, (), steps[-1])

    def _starts_builder(self, callee: Get) -> bool:
        """A library's, or one that Lombok writes. A builder in the source is simply run."""
        owner = callee.owner
        if constant_key(callee.key) not in _STARTS_BUILDER:
            return False
        if isinstance(owner, Import) and owner.module.startswith(FILE_MARK):
            home = self.module.imports.sources.searchable(owner.module.removeprefix(FILE_MARK))
            return _BUILDER_CLASS.search(home) is None
        is_own = isinstance(owner, Class) and _BUILDER_CLASS.search(self.source) is None
        return is_own or is_library_name(owner)

    def _new_builder(self, built: Expr, args: Sequence[Expr], named_by: Node) -> Call:
        last = named_by.child_by_field_name("field") or (parts(named_by) or [named_by])[-1]
        call = self.call(built, args, (), last)
        self.builders[call] = Builder(call)
        return call

    def _builders_in(self, owner: Expr) -> list[Builder]:
        values = [owner]
        if isinstance(owner, Name) and self.scope in self.building:
            bindings = self.scope.bindings.get(owner.id, ())
            values = [lowered(b.value) for b in bindings if b.at <= owner.at <= b.until]
        return [self.builders[value] for value in values if value in self.builders]

    def expr_method_invocation(self, node: Node) -> Expr:
        written, named_by = node.child_by_field_name("object"), node.child_by_field_name("name")
        if named_by is None:
            return UNKNOWN
        name = self.text(named_by)
        if written is None:
            callee = self.meaning(named_by, called=True, of_class=True)
            callee = callee or Get(self.expr_this(node), Const(name))
            return self.call(callee, self.arguments(node), (), named_by)
        owner, args = self.expr(written), self.arguments(node)
        if builders := self._builders_in(owner):
            if name == "build":
                self.builders.pop(owner, None)
                return When(None, owner) if isinstance(owner, Name) else owner
            for builder in builders:
                builder.take(name, args, named_by.start_byte, self.guard)
            return owner
        callee = Get(owner, Const(name))
        if self._starts_builder(callee):
            return self._new_builder(owner, args, written)
        is_start = name.endswith("Builder") or name in java_frameworks().builder_starts
        if is_start and is_library_name(owner):
            return self._new_builder(callee, args, named_by)
        if name in _FUNCTION_CALLS and self._is_function(written):
            return self.call(owner, args, (), written)
        call = self._standard_call(owner, name, args, node) or self.call(callee, args, (), named_by)
        if name in java_frameworks().typed_loaders and self.text(node).endswith(".class)"):
            return self.builtin("<bound_settings>", args[-1], call)
        return call

    def _is_function(self, node: Node) -> bool:
        return simple_type(self.written_type(self.text(node))) in _FUNCTION_TYPES

    def _standard_call(self, owner: Expr, name: str, args: list[Expr], node: Node) -> Expr | None:
        """Methods that are operators or literals in other languages."""
        known, first = java_frameworks(), args[0] if args else None
        if name in _UNWRAPPING:
            return owner
        if (last_name(owner), name) in _MAP_LITERALS:
            at = node.start_byte
            pairs = [Pair(k, v, at) for k, v in zip(args[::2], args[1::2], strict=False)]
            return self.map_of(pairs, at)
        if first is None:
            return Not(owner) if name in ("isEmpty", "isBlank") else None
        if name == "orElse":
            return Operation("or", owner, first)
        if name == "orElseGet":
            return Operation("or", owner, Call(first, (), (), node.start_byte, self.scope, None))
        if name == "map" and self.source.startswith(b"Optional.", node.start_byte):
            return self.built_in_method(owner, "then", node, first)
        if name in ("equals", "equalsIgnoreCase") and len(args) == 1:
            return self.compared(owner, first, node, name != "equals")
        if name == "formatted":
            return self.builtin("<percent_format>", owner, *args)
        if name == "get" and isinstance(first, Const) and type(first.value) is int:
            return Get(owner, first, subscript=True)
        if name == "split" and constant_key(first) in _WHITESPACE:
            return self.built_in_method(owner, "split", node)
        if name == "forEach" and self._takes_entries(node):
            entries = self.built_in_method(owner, "items", node)
            return self.call(Get(entries, Const(name)), args, (), node)
        if name in known.setting_readers:
            has_default = len(args) > 1 and not self.text(node).endswith(".class)")
            return self.setting(first, args[-1] if has_default else None)
        if name in known.resource_readers:
            return self.resource(first)
        if name in known.lookups and self.text(node).endswith(".class)"):
            kind = last_name(args[-1]) or ""
            return Injected(args[-1], kind, constant_key(first))
        return None

    def _takes_entries(self, call: Node) -> bool:
        function = part_of_type(call.child_by_field_name("arguments"), "lambda_expression")
        return len(parts(function and function.child_by_field_name("parameters"))) == 2

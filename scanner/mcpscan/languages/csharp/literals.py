"""Text, collections, tuples and `new`."""

import re
import textwrap

from tree_sitter import Node

from mcpscan.languages.ir import Concat, Const, Expr, Get, ListOf, Pair, Spread
from mcpscan.languages.lowering import NOTHING, UNKNOWN, unescape
from mcpscan.languages.namespaced.names import part_at, part_of_type, parts, simple_type, split_type
from mcpscan.languages.namespaced.statements import Statements
from mcpscan.model.text import literal

# What stands between a `new()` and the declaration that gives its type.
_HOLDS_ELEMENTS = frozenset({"initializer_expression", "collection_expression"})
_PASSES_TYPE = frozenset(
    {"collection_element", "expression_element", "variable_declarator", "arrow_expression_clause"}
    | {"conditional_expression", "binary_expression", "switch_expression_arm", "switch_expression"}
    | _HOLDS_ELEMENTS
)
_FUNCTIONS = frozenset({"method_declaration", "local_function_statement", "property_declaration"})
_TUPLE_NAME = re.compile(r"(\w+)\s*(?:,(?![^<]*>)|\)>?\s*$)")


class CSharpLiterals(Statements):
    def arguments(self, node: Node | None) -> tuple[list[Expr], list[Pair]]:
        args: list[Expr] = []
        keywords: list[Pair] = []
        for part in parts(node):
            value = self.expr(next(reversed(part.children), None))
            if name := self.field_text(part, "name"):
                keywords.append(Pair(Const(name), value, part.start_byte))
            else:
                args.append(value)
        return args, keywords

    def expr_boolean_literal(self, node: Node) -> Expr:
        return Const(self.text(node) == "true")

    def expr_integer_literal(self, node: Node) -> Expr:
        return self.integer(node)

    def expr_default_expression(self, node: Node) -> Expr:
        return NOTHING

    def expr_string_literal(self, node: Node) -> Expr:
        return Const(unescape(self.text(node).removesuffix("u8")[1:-1]))

    expr_character_literal = expr_string_literal

    def expr_verbatim_string_literal(self, node: Node) -> Expr:
        return Const(literal(self.text(node)[2:-1].replace('""', '"')))

    def expr_raw_string_literal(self, node: Node) -> Expr:
        text = self.text(part_of_type(node, "raw_string_content")).replace("\r", "")
        return Const(literal(textwrap.dedent(text).strip("\n")))

    def expr_interpolated_string_expression(self, node: Node) -> Expr:
        is_raw = part_of_type(node, "interpolation_quote") is not None
        is_verbatim = "@" in self.text(node)[:2]
        pieces: list[Expr] = []
        for part in parts(node):
            if part.type == "interpolation":
                pieces.append(self.expr(part_at(part, 1)))
            elif not part.type.startswith("interpolation_"):
                text = self.text(part)
                text = text if is_raw else text.replace("{{", "{").replace("}}", "}")
                text = text.replace('""', '"') if is_verbatim else text
                pieces.append(Const(literal(text) if is_raw or is_verbatim else unescape(text)))
        return Concat(pieces)

    def expr_collection_expression(self, node: Node) -> Expr:
        elements = [inner for element in parts(node) for inner in parts(element)]
        return ListOf([self.expr(element) for element in elements])

    def expr_spread_element(self, node: Node) -> Expr:
        return Spread(self.expr(part_at(node, 0)))

    def expr_array_creation_expression(self, node: Node) -> Expr:
        items = part_of_type(node, "initializer_expression")
        return ListOf([self.expr(item) for item in parts(items)])

    expr_implicit_array_creation_expression = expr_array_creation_expression

    def expr_tuple_expression(self, node: Node) -> Expr:
        """A map, since its parts are read by position and by name."""
        written = self.unwrapped(self.text(self.target_type(node)))
        names = _TUPLE_NAME.findall(written) if written.startswith("(") else []
        pairs: list[Pair] = []
        for index, part in enumerate(parts(node)):
            value, at = self.expr(part_at(part, -1)), part.start_byte
            keys: list[str | int] = [
                index,
                f"Item{index + 1}",
                self.field_text(part, "name"),
                *names[index:][:1],
            ]
            pairs += [Pair(Const(key), value, at) for key in dict.fromkeys(keys) if key != ""]
        return self.map_of(pairs, node.start_byte)

    def expr_anonymous_object_creation_expression(self, node: Node) -> Expr:
        pairs, name = [], ""
        for part in parts(node):
            if part.next_sibling and part.next_sibling.type == "=":
                name = self.text(part)
                continue
            key = name or self.text(part).rpartition(".")[2]
            pairs.append(Pair(Const(key.lstrip("@")), self.expr(part), part.start_byte))
            name = ""
        return self.map_of(pairs, node.start_byte)

    def expr_with_expression(self, node: Node) -> Expr:
        source, *changes = parts(node)
        pairs = [Pair(None, self.expr(source), node.start_byte)]
        for name, value in (parts(change) for change in changes):
            pairs.append(Pair(Const(self.text(name)), self.expr(value), name.start_byte))
        return self.map_of(pairs, node.start_byte)

    def expr_initializer_expression(self, node: Node) -> Expr:
        items, pairs = self._initialised(node)
        return self.map_of(pairs, node.start_byte) if pairs else ListOf(items)

    def _initialised(self, node: Node | None) -> tuple[list[Expr], list[Pair]]:
        """A list's items, or a map's or an object's pairs."""
        items: list[Expr] = []
        pairs: list[Pair] = []
        for part in parts(node):
            left, inner = part.child_by_field_name("left"), parts(part)
            if part.type == "assignment_expression" and left is not None:
                is_field = left.type == "identifier"
                key = Const(self.text(left)) if is_field else self.arguments(left)[0][0]
                value = self.field(part, "right")
                self.name_after(value, Get(UNKNOWN, key))
                pairs.append(Pair(key, value, part.start_byte))
            elif part.type == "initializer_expression" and len(inner) == 2:
                pairs.append(Pair(self.expr(inner[0]), self.expr(inner[1]), part.start_byte))
            else:
                items.append(self.expr(part))
        return items, pairs

    def expr_object_creation_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type") or self.target_type(node)
        args, keywords = self.arguments(part_of_type(node, "argument_list"))
        initialiser = part_of_type(node, "initializer_expression")
        items, pairs = self._initialised(initialiser)
        name = simple_type(self.text(written))
        is_object = all(
            part.type == "assignment_expression" and parts(part)[0].type == "identifier"
            for part in parts(initialiser)
        )
        if items or not is_object or (written is None and not args and not keywords):
            return ListOf(items) if items else self.map_of(pairs, node.start_byte)
        if args and (name == "Uri" or (written is None and len(args) == 1 and not pairs)):
            # A `new(…)` of one argument, whose type a library declares, is nearly always a Uri.
            is_relative = len(args) == 2 and "UriKind" not in self.text(node)
            return self.builtin("<url_from_base>", *args) if is_relative else args[0]
        if written is None:
            return self.call(UNKNOWN, args, [*keywords, *pairs], node)
        made = self.type_of(self.text(written))
        call = self.call(made, args, [*keywords, *pairs], self.last_word(written))
        if not node.start_byte <= call.at < node.end_byte:
            call.at = node.start_byte
        return call

    expr_implicit_object_creation_expression = expr_object_creation_expression

    def last_word(self, node: Node) -> Node:
        """The `C` of `A.B.C<T>?`."""
        while inner := parts(node):
            node = inner[-1] if node.type.endswith("qualified_name") else inner[0]
        return node

    def target_type(self, node: Node) -> Node | None:
        """The type that a `new()` or a tuple takes from where it stands, if the file states it."""
        is_element, outer = False, node.parent
        while outer is not None:
            left = outer.child_by_field_name("left")
            is_entry = left is not None and left.type == "element_binding_expression"
            if outer.type not in _PASSES_TYPE and not is_entry:
                break
            is_element, outer = is_element or outer.type in _HOLDS_ELEMENTS, outer.parent
        found = self._stated_type(outer) if outer else None
        while found is not None and (
            found.type == "nullable_type" or split_type(self.text(found))[0].endswith("Task")
        ):
            found = _inner_type(found)
        found = _inner_type(found) if found and is_element else found
        return None if found is None or found.type == "implicit_type" else found

    def _stated_type(self, node: Node) -> Node | None:
        if node.type == "assignment_expression":
            is_initialiser = node.parent is not None and node.parent.type in _HOLDS_ELEMENTS
            name = self.field_text(node, "left").removeprefix("this.")
            return None if is_initialiser else self.type_node(name)
        if node.type == "implicit_object_creation_expression":
            return self.target_type(node)
        if node.type == "return_statement":
            while node.parent and node.type not in _FUNCTIONS and node.type != "lambda_expression":
                node = node.parent
        return node.child_by_field_name("returns") or node.child_by_field_name("type")

    def type_node(self, name: str) -> Node | None:
        """Where the type of a variable or a field is written."""
        raise NotImplementedError


def _inner_type(node: Node) -> Node | None:
    """The `T` of `T?`, `T[]`, `List<T>` and `Dictionary<K, T>`."""
    arguments = parts(part_of_type(node, "type_argument_list"))
    return arguments[-1] if arguments else node.child_by_field_name("type")

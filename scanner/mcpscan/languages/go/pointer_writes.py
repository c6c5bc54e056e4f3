"""What Go code stores through a pointer: loaded structs, flags and functional options."""

from collections.abc import Iterator
from functools import reduce

from tree_sitter import Node

from mcpscan.languages.go.expressions import GoExpressions
from mcpscan.languages.ir import Const, Expr, Get
from mcpscan.languages.lowering import NOTHING, UNKNOWN, parts_of
from mcpscan.rulebook.program_settings import loaders_named, program_settings

# Calls that write their result through a pointer argument.
_WRITES_THROUGH = ("Var", "VarP", "Unmarshal", "Decode")


class GoPointerWrites(GoExpressions):
    def put(self, target: Node, value: Expr, at: int, declares: bool) -> None:
        name = self.text(target)
        if target.type != "identifier":
            self.store(self.expr(target), "set", value, at)
        elif declares:
            # Errors decide nothing about servers, and following them is costly.
            self.declare(name, UNKNOWN if name == "err" else value, at, target.start_byte)
        elif name not in ("_", "err"):
            self.rebind(name, value, at, target.start_byte)

    def pointee(self, node: Node | None) -> Node | None:
        is_address = node is not None and self.field_text(node, "operator") == "&"
        return node.child_by_field_name("operand") if node and is_address else None

    def written_through(self, node: Node | None) -> None:
        """For a statement's call, which was the last expression to be deferred."""
        function = node and node.child_by_field_name("function")
        if node is None or function is None:
            return
        word, call = self.field_text(function, "field"), self.scope.deferred[-1]
        loaders = [one for one in loaders_named(word) if one.package.encode() in self.module.source]
        if not (loaders or word.endswith(_WRITES_THROUGH)):
            return
        for index, argument in enumerate(parts_of(node.child_by_field_name("arguments"))):
            pointee = self.pointee(argument)
            gets_result = pointee is not None and word.endswith(_WRITES_THROUGH)
            target = pointee or argument
            is_variable = target.type == "identifier"
            if gets_result or (is_variable and any(loader.into == index for loader in loaders)):
                before = self.expr(target) if is_variable else NOTHING
                kind, otherwise = self.type_of(target), call if gets_result else before
                loaded = self.builtin("<loaded>", call, before, kind, otherwise)
                self.put(target, loaded, node.end_byte, declares=False)

    def type_of(self, variable: Node) -> Expr:
        """The type that a `var` declaration gave it."""
        name = self.text(variable)
        types = (scope.written_types.get(name) for scope in self.scope.outwards())
        first, *rest = next(filter(None, types), "").lstrip("*").split(".")
        if not all(part.isidentifier() for part in (first, *rest)):
            return NOTHING
        return reduce(lambda owner, part: Get(owner, Const(part)), rest, self.named(first))

    def later(self, node: Node | None, target: Expr | None = None) -> Expr:
        """A flag's destination is written at once, since stores cannot wait to be lowered."""
        field = program_settings().flag_destination
        if node and self.module.source.find(field.encode(), node.start_byte, node.end_byte) >= 0:
            for element in _inside(node, "keyed_element"):
                value = element.child_by_field_name("value")
                variable = self.pointee(value and self.bare(value))
                flag = element.parent and element.parent.parent
                if variable and flag and self.field_text(element, "key") == field:
                    self.put(variable, super().later(flag), flag.end_byte, declares=False)
        return super().later(node, target)

    def apply_options(self, loop: Node) -> None:
        """`for _, option := range options { option(config) }`, over a variadic parameter."""
        clause = parts_of(loop)[0]
        names = parts_of(clause.child_by_field_name("left"))
        options = clause.child_by_field_name("right")
        variadic = {parameter.name for parameter in self.scope.parameters if parameter.rest}
        if clause.type != "range_clause" or len(names) != 2 or self.text(options) not in variadic:
            return
        for call in _inside(loop, "call_expression"):
            written = parts_of(call.child_by_field_name("arguments"))
            callee = self.field_text(call, "function").partition(".")[0]
            if len(written) == 1 and callee == self.text(names[1]):
                stored = self.builtin("<set_by_options>", self.expr(options))
                self.store(self.expr(written[0]), "merge", stored, loop.end_byte)


def _inside(node: Node, kind: str) -> Iterator[Node]:
    """The nodes of a kind, but for those in nested functions."""
    pending = [node]
    for current in pending:
        if current.type == kind:
            yield current
        if current.type != "func_literal":
            pending += current.named_children

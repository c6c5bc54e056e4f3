"""Classes, and their fields, methods and parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from mcpscan.languages.ir import (
    CONSTRUCTOR,
    END,
    SUPER,
    Arity,
    Class,
    Const,
    Expr,
    Function,
    Get,
    Name,
    Parameter,
    Receiver,
    Scope,
    Spread,
)
from mcpscan.languages.lowering import NOTHING
from mcpscan.languages.namespaced.names import Names, simple_type


class Variable(NamedTuple):
    """A parameter or a field, as it is written."""

    name: Node
    type: Node | None = None
    annotations: Sequence[Node] = ()
    value: Node | None = None
    takes_rest: bool = False


class Declarations(Names):
    def injected(self, variable: Variable) -> Expr | None:
        """What a framework gives a parameter or a field that no code is seen to fill."""
        raise NotImplementedError

    def has_modifier(self, node: Node, *words: str) -> bool:
        raise NotImplementedError

    def new_class(
        self, node: Node, name: str, bases: Sequence[Node], fill: Callable[[], None]
    ) -> Class:
        lowered = [found for base in bases if (found := self.declared_type(base))]
        scope = self.new_scope("class", node, name)
        scope.owner = declared = Class(scope, lowered)
        self.base_names[scope] = [simple_type(self.text(base)) for base in bases]

        def fill_members() -> None:
            self.declare("this", Receiver(), scope.at)
            self.declare(f"<{scope.name}>", Receiver(), scope.at)
            fill()
            _mark_overloads(scope)

        self.fill_later(scope, fill_members)
        return declared

    @property
    def own_class(self) -> Class | None:
        """None in a file that is one class's body, or whose class did not parse."""
        owner = self.scope.owner
        return owner if self.scope.kind == "class" and isinstance(owner, Class) else None

    def declare_field(self, variable: Variable, value: Expr | None, is_static: bool) -> None:
        """`value` is for a field with no initialiser."""
        name, at = self.text(variable.name), variable.name.start_byte
        key, owner = self.field_key(name), self.own_class
        if value is None and variable.value is not None:
            value = self.later(variable.value, Get(Name("this", at, None), Const(name)))
        self.scope.written_types[name] = self.text(variable.type)
        if owner is None:
            self.declare(name, value or NOTHING, self.scope.at, at)
            return
        if declared := self.declared_type(variable.type):
            owner.field_types[key] = declared
        if is_static:
            self.scope.static_fields.add(key)
        elif key not in owner.fields:
            owner.fields.append(key)
        if value is not None or is_static:
            self.declare(key, value or NOTHING, self.scope.at, at)

    def new_function(
        self,
        node: Node,
        name: str,
        parameters: Sequence[Variable],
        body: Callable[[], None],
        *,
        is_injected: bool = False,
    ) -> Scope:
        scope = self.new_scope("function", node, name)
        required = sum(not (one.value or one.takes_rest) for one in parameters)
        takes_rest = any(one.takes_rest for one in parameters)
        scope.arity = Arity(required, END if takes_rest else len(parameters))

        def fill() -> None:
            if scope.owner is not None and scope.style != "static":
                self.declare("this", Receiver(), scope.at)
                self.declare(SUPER, Receiver(), scope.at)
            for parameter in parameters:
                self._parameter(parameter, is_injected)
            body()

        self.fill_later(scope, fill)
        return scope

    def _parameter(self, written: Variable, is_injected: bool) -> None:
        name, scope = self.text(written.name), self.scope
        default = self.later(written.value) if written.value else None
        if is_injected and (written.value is None or written.value.type == "null_literal"):
            default = self.injected(written) or default
        parameter = Parameter(name, len(scope.parameters), default)
        parameter.rest = "list" if written.takes_rest else None
        parameter.declared_type = self.declared_type(written.type)
        parameter.takes_text = simple_type(self.text(written.type)).lower() == "string"
        parameter.decorators = [self.later(annotation) for annotation in written.annotations]
        scope.parameters.append(parameter)
        scope.written_types[name] = self.text(written.type)
        value = self.builtin("<variadic>", Spread(parameter)) if written.takes_rest else parameter
        self.declare(name, value, scope.at)

    def declare_method(self, method: Scope, node: Node, annotations: Sequence[Node]) -> None:
        method.owner = self.own_class
        method.decorators = [self.later(annotation) for annotation in annotations]
        if method.style == "plain" and self.has_modifier(node, "static"):
            method.style = "static"
        self.declare(method.name or "", Function(method), self.scope.at)

    def keep_parameters(self, parameters: Sequence[Variable], at: int) -> None:
        """For a constructor whose parameters are the fields, as a record's are."""
        for name in (self.text(parameter.name) for parameter in parameters):
            field = Get(Name("this", at, None), Const(self.field_key(name)))
            self.store(field, "set", Name(name, at, None), at)

    def other_constructor(self, node: Node, is_base: bool) -> Expr:
        return Get(Name(SUPER if is_base else "this", node.start_byte, None), Const(CONSTRUCTOR))


def _mark_overloads(scope: Scope) -> None:
    for bindings in scope.bindings.values():
        methods = [b.value.scope for b in bindings if isinstance(b.value, Function)]
        for method in methods if len(methods) > 1 else ():
            method.overloads = methods

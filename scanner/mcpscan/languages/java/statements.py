"""Java's statements and declarations."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import ClassVar

from tree_sitter import Node

from mcpscan.languages.ir import (
    CONSTRUCTOR,
    Call,
    Class,
    Const,
    Either,
    Expr,
    Get,
    ListOf,
    Name,
    Provider,
    Scope,
    StoreKind,
    When,
    constant_key,
    last_name,
)
from mcpscan.languages.java.builtins import hidden_field
from mcpscan.languages.java.expressions import JavaExpressions
from mcpscan.languages.java.imports import providing_words
from mcpscan.languages.lowering import UNKNOWN
from mcpscan.languages.module import Module
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.module import ClassModule
from mcpscan.languages.namespaced.names import part_at, part_of_type, parts
from mcpscan.languages.parsing import Grammar, parse_once
from mcpscan.rulebook.frameworks import java_frameworks
from mcpscan.tree.decoding import to_utf8

_GRAMMAR = Grammar("java", "java")
_METHOD = re.compile(rb"[\w>\]] ++([a-z]\w*+)\([^;{}]{0,400}?\)\s*+(?:throws [^;{}]{1,200})?\{")
_SETTER = re.compile(r"set([A-Z])(\w*)")
_CAPITALISED = re.compile(r"\b[A-Z]\w*")


def read(path: str, data: bytes) -> Module:
    module = ClassModule(path, parse_once(to_utf8(data), _GRAMMAR), providing_words())
    JavaLowering(module)
    return module


class JavaLowering(JavaExpressions):
    STANDARD = "java"
    STANDARD_NAMESPACE = re.compile(r"javax?\.(?:[a-z]\w*\.)*")
    HAS_LOWER_CASE_NAMESPACES = True
    PLAIN_TYPES = frozenset(
        {"String", "Object", "Integer", "Long", "Boolean", "Double", "List", "Set", "Collection"}
        | {"Map", "ArrayList", "HashMap"}
    )
    WRAPPER_TYPES = frozenset({"Optional", "ObjectProvider", "Instance", "Provider"})
    BLOCKS = frozenset(
        {"program", "block", "constructor_body", "try_statement", "try_with_resources_statement"}
        | {"finally_clause", "synchronized_statement", "labeled_statement"}
    )
    CHANGES: ClassVar[dict[tuple[str, int], StoreKind]] = {
        ("add", 1): "append",
        ("add", 2): "prepend",
        ("addAll", 1): "extend",
        ("put", 2): "set",
        ("putIfAbsent", 2): "set",
        ("putAll", 1): "merge",
    }

    def __init__(self, module: ClassModule) -> None:
        super().__init__(module)
        self._wildcards: list[str] = []
        # What the switch that is being lowered as an expression gives.
        self._yielded: list[When] = []

    def open_namespaces(self) -> list[str]:
        return [*self.module.imports.implied(self.module.path), *self._wildcards]

    def field_key(self, name: str) -> str:
        return hidden_field(name) if name in self._method_names else name

    @cached_property
    def _method_names(self) -> set[str]:
        return {name.decode() for name in _METHOD.findall(self.source)}

    def has_modifier(self, node: Node, *words: str) -> bool:
        modifiers = part_of_type(node, "modifiers")
        return modifiers is not None and any(child.type in words for child in modifiers.children)

    def annotations(self, node: Node) -> list[Node]:
        return parts(part_of_type(node, "modifiers"))

    def statement_package_declaration(self, node: Node) -> None:
        """The index has read it."""

    def statement_import_declaration(self, node: Node) -> None:
        words = "".join(self.text(part_at(node, 0)).split()).split(".")
        if part_of_type(node, "asterisk") is None:
            self.aliases[words[-1]] = words
        elif words[-1][:1].isupper():
            self.static_imports.append(words)
        else:
            self._wildcards.append(".".join(words))

    def statement_class_declaration(self, node: Node) -> None:
        lists = (part for part in parts(node) if part.type.endswith(("superclass", "interfaces")))
        bases = [
            base for listed in lists for base in parts(part_of_type(listed, "type_list") or listed)
        ]
        name, annotations = self.field_text(node, "name"), self.annotations(node)
        declared = self.new_class(node, name, bases, lambda: self._members(node))
        declared.scope.decorators = [self.later(annotation) for annotation in annotations]
        self.declare(name, declared, self.scope.at)
        if bound := self.annotation(annotations, java_frameworks().setting_classes):
            filled = self.lazily(bound, lambda: self._from_settings(declared, bound))
            self.module.provided.append(Provider((name,), None, filled, self.scope))

    statement_interface_declaration = statement_enum_declaration = statement_class_declaration
    statement_record_declaration = statement_class_declaration

    def statement_annotation_type_declaration(self, node: Node) -> None:
        self.declare(self.field_text(node, "name"), self.new_class(node, "", (), lambda: None), 0)

    def _from_settings(self, declared: Class, annotation: Node) -> Expr:
        prefix = self.annotation_value(annotation, "prefix", "value") or Const("")
        return self.builtin("<bound_settings>", declared, self.setting(prefix))

    def anonymous_class(self, body: Node, base: Node) -> Class:
        return self.new_class(body, "", [base], lambda: self.under(None, parts(body)))

    def _members(self, node: Node) -> None:
        members = parts(node.child_by_field_name("body"))
        if components := node.child_by_field_name("parameters"):
            self._record(components)
        if node.type == "enum_declaration":
            self._enum(node, [member for member in members if member.type == "enum_constant"])
            members = parts(
                part_of_type(node.child_by_field_name("body"), "enum_body_declarations")
            )
        self.under(None, members)

    def _record(self, components: Node) -> None:
        parameters = self._parameters(components)
        for parameter in parameters:
            self.declare_field(parameter, None, is_static=False)

        def keep() -> None:
            self.keep_parameters(parameters, components.end_byte)

        constructor = self.new_function(components, CONSTRUCTOR, parameters, keep, is_injected=True)
        self.declare_method(constructor, components, ())

    def _enum(self, node: Node, constants: Sequence[Node]) -> None:
        """A constant with no arguments stands for its name."""
        owner, names = self.own_class or UNKNOWN, []
        for constant in constants:
            name = constant.child_by_field_name("name") or constant
            value: Expr = Const(self.text(name))
            if constant.child_by_field_name("arguments"):
                value = self.lazily(constant, partial(self._constant, owner, constant))
            self.declare_field(Variable(name), value, is_static=True)
            names.append(Name(self.field_key(self.text(name)), constant.end_byte, None))
        header = node.child_by_field_name("name") or node
        values = self.new_function(header, "values", (), lambda: self.returns(ListOf(names)))
        values.style = "static"
        self.declare_method(values, header, ())

    def _constant(self, owner: Expr, constant: Node) -> Expr:
        return self.call(owner, self.arguments(constant), (), constant)

    def statement_field_declaration(self, node: Node) -> None:
        annotations, kind = self.annotations(node), node.child_by_field_name("type")
        is_static = node.type == "constant_declaration" or self.has_modifier(node, "static")
        for annotation in annotations:
            self.later(annotation)
        for part in node.children_by_field_name("declarator"):
            name, value = part.child_by_field_name("name"), part.child_by_field_name("value")
            field = Variable(name or part, kind, annotations, value)
            is_filled = value is None and not is_static and self._is_injected(node, annotations)
            given = self.injected(field) if is_filled else self.configured(field)
            self.declare_field(field, given, is_static)

    statement_constant_declaration = statement_field_declaration

    def _is_injected(self, field: Node, annotations: Sequence[Node]) -> bool:
        """A final field that no constructor sets is set by one that Lombok writes."""
        if self.annotation(annotations, java_frameworks().injecting):
            return True
        is_final = self.has_modifier(field, "final")
        return is_final and part_of_type(field.parent, "constructor_declaration") is None

    def _parameters(self, node: Node | None) -> list[Variable]:
        return [
            Variable(
                (part_of_type(part, "variable_declarator") or part).child_by_field_name("name")
                or part,
                part.child_by_field_name("type"),
                self.annotations(part),
                takes_rest=part.type == "spread_parameter",
            )
            for part in parts(node)
        ]

    def statement_method_declaration(self, node: Node) -> None:
        known, annotations = java_frameworks(), self.annotations(node)
        is_constructor = node.type == "constructor_declaration"
        name = CONSTRUCTOR if is_constructor else self.field_text(node, "name")
        provides = self.annotation(annotations, known.providing)
        injects = self.annotation(annotations, known.injecting)
        method = self.new_function(
            node,
            name,
            self._parameters(node.child_by_field_name("parameters")),
            lambda: self.body(node.child_by_field_name("body")),
            is_injected=bool(is_constructor or provides or injects),
        )
        self.declare_method(method, node, annotations)
        if provides:
            self._provide(method, node, provides)

    statement_constructor_declaration = statement_method_declaration

    def _provide(self, method: Scope, node: Node, annotation: Node) -> None:
        types = tuple(_CAPITALISED.findall(self.field_text(node, "type")))
        written = part_of_type(annotation.child_by_field_name("arguments"), "string_literal")
        name = constant_key(self.expr(written)) or method.name
        result = self.lazily(node, lambda: Either(method.filled().returns))
        self.module.provided.append(Provider(types, name, result, method))

    def statement_static_initializer(self, node: Node) -> None:
        self.new_function(node, "", (), lambda: self.body(part_of_type(node, "block")))

    def statement_compact_constructor_declaration(self, node: Node) -> None:
        self.statement_static_initializer(node)

    def body(self, node: Node | None) -> None:
        super().body(node)
        # Any later statement may set something on a builder, so none of them can wait.
        if self.scope in self.building:
            self.scope.whole()

    def statement_explicit_constructor_invocation(self, node: Node) -> None:
        callee = self.other_constructor(node, self.field_text(node, "constructor") == "super")
        self.call(callee, self.arguments(node), (), node)

    def statement_local_variable_declaration(self, node: Node) -> None:
        kind = node.child_by_field_name("type")
        for part in node.children_by_field_name("declarator") or [node]:
            name, value = part.child_by_field_name("name"), part.child_by_field_name("value")
            written = self.text(value)
            is_open = "uilder(" in written and not written.endswith("build()")
            if is_open or self.text(kind).endswith("Builder"):
                self.building.add(self.scope)
            if name is not None:
                self.declare_variable(name, kind, value, part.end_byte)

    def statement_resource_specification(self, node: Node) -> None:
        for resource in parts(node):
            self.statement_local_variable_declaration(resource)

    def statement_enhanced_for_statement(self, node: Node) -> None:
        self.scope.written_types[self.field_text(node, "name")] = self.field_text(node, "type")
        self.loop_over(node, node.child_by_field_name("name"), node.child_by_field_name("value"))

    def may_change(self, node: Node) -> bool:
        name = self.field_text(node, "name") if node.type == "method_invocation" else ""
        return _SETTER.fullmatch(name) is not None or any(name == n for n, _ in self.CHANGES)

    def change(self, call: Expr) -> None:
        """Lombok writes setters that the source does not show."""
        if not isinstance(call, Call) or not isinstance(call.callee, Get) or not call.args:
            return
        owner, name, (first, *rest) = call.callee.owner, last_name(call.callee) or "", call.args
        if not rest and (setter := _SETTER.fullmatch(name)):
            self.store(Get(owner, Const(setter[1].lower() + setter[2])), "set", first, call.at)
        elif name == "addAll" and last_name(owner) == "Collections":
            self.store(first, "extend", ListOf(rest), call.at)
        else:
            super().change(call)

    def statement_switch_expression(self, node: Node) -> None:
        sections: list[tuple[Node, list[Expr] | None, list[Node]]] = []
        for section in parts(node.child_by_field_name("body")):
            labels = [part for part in parts(section) if part.type == "switch_label"]
            values = [self._case(value) for label in labels for value in parts(label)]
            body = parts(section)[len(labels) :]
            sections.append((section, values if all(map(parts, labels)) else None, body))
        self.switch(self.field(node, "condition"), sections)

    def _case(self, value: Node) -> Expr:
        """An enum's constant is written there with no type before it."""
        if value.type == "identifier":
            return self.meaning(value) or Const(self.text(value))
        return UNKNOWN if value.type in ("pattern", "guard") else self.expr(value)

    def expr_switch_expression(self, node: Node) -> Expr:
        outer, self._yielded = self._yielded, []
        self.statement_switch_expression(node)
        options, self._yielded = self._yielded, outer
        return Either(options) if options else UNKNOWN

    def statement_yield_statement(self, node: Node) -> None:
        self._yielded += [When(self.guard, self.expr(part)) for part in parts(node)]

    def statement_expression_statement(self, node: Node) -> None:
        rule = node.parent
        if rule is not None and rule.type == "switch_rule" and not self.may_change(parts(node)[0]):
            self.statement_yield_statement(node)
        else:
            super().statement_expression_statement(node)

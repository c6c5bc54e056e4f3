"""C#'s statements and declarations."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from mcpscan.languages.csharp.expressions import CSharpExpressions
from mcpscan.languages.csharp.imports import providing_words
from mcpscan.languages.ir import (
    CONSTRUCTOR,
    Call,
    Const,
    Expr,
    Function,
    Get,
    Guard,
    Import,
    Scope,
    StoreKind,
    Unknown,
    When,
    last_name,
)
from mcpscan.languages.lowering import UNKNOWN
from mcpscan.languages.module import Module
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.imports import FILE_MARK
from mcpscan.languages.namespaced.module import ClassModule
from mcpscan.languages.namespaced.names import part_at, part_of_type, parts
from mcpscan.languages.parsing import Grammar, parse_once
from mcpscan.model.text import ROOT, literal
from mcpscan.tree.decoding import to_utf8

_GRAMMAR = Grammar("csharp", "csharp")
_OTHER_BRANCH = re.compile(rb"^([ \t]*+)(#[ \t]*+el(?:se|if)\b[^\r\n]*+)", re.MULTILINE)
_OTHERWISE = b"#if _"
_TYPELESS_NEW = re.compile(rb"new\s*+\(")
_NESTED_NAMES = frozenset(
    {"tuple_expression", "tuple_pattern", "parenthesized_variable_designation"}
)


class CSharpModule(ClassModule):
    def calls_named(self, word: str) -> list[Call]:
        """A `new()` may stand far from the type that it makes."""
        for at in self._typeless_news if self.offsets(word) else ():
            self.scope_at(at)
        self._typeless_news = [] if self.offsets(word) else self._typeless_news
        return super().calls_named(word)

    @cached_property
    def _typeless_news(self) -> list[int]:
        return [found.start() for found in _TYPELESS_NEW.finditer(self.source)]


def read(path: str, data: bytes) -> Module:
    # The grammar skips an `#else` branch, so each is made to look like an `#if` of its own.
    source = _OTHER_BRANCH.sub(lambda m: m[1] + _OTHERWISE.ljust(len(m[2])), to_utf8(data))
    module = CSharpModule(path, parse_once(source, _GRAMMAR), providing_words())
    CSharpLowering(module)
    return module


class CSharpLowering(CSharpExpressions):
    STANDARD = "System"
    STANDARD_NAMESPACE = re.compile(
        r"System\.(?:(?:IO|Text|Json|Diagnostics|Net|Http|Sockets|Mail|Collections|Generic"
        r"|Concurrent|Threading|Tasks|Linq|Data|Reflection|Compression)\.)*"
    )
    PLAIN_TYPES = frozenset(
        {"String", "Uri", "List", "IList", "IReadOnlyList", "IEnumerable", "ICollection"}
        | {"Dictionary", "IDictionary", "IReadOnlyDictionary", "CancellationToken"}
    )
    WRAPPER_TYPES = frozenset({"Task", "ValueTask", "Nullable"})
    BLOCKS = frozenset(
        {"block", "declaration_list", "try_statement", "finally_clause", "using_statement"}
        | {"lock_statement", "labeled_statement", "checked_statement", "unsafe_statement"}
    )
    CHANGES: ClassVar[dict[tuple[str, int], StoreKind]] = {
        ("Add", 1): "append",
        ("Insert", 2): "prepend",
        ("AddRange", 1): "extend",
        ("Add", 2): "set",
        ("TryAdd", 2): "set",
    }

    def __init__(self, module: ClassModule) -> None:
        super().__init__(module)
        self._usings: list[str] = []
        self._directives: set[Guard] = set()
        self._type_nodes: dict[tuple[Scope, str], Node | None] = {}
        self.fill_later(module.scope, lambda: self._file(module.tree.root_node))

    def open_namespaces(self) -> list[str]:
        return [*self.module.imports.implied(self.module.path), *self._usings]

    def has_modifier(self, node: Node, *words: str) -> bool:
        return any(part.type == "modifier" and self.text(part) in words for part in parts(node))

    def type_node(self, name: str) -> Node | None:
        keys = ((scope, name) for scope in self.scope.outwards())
        return next((self._type_nodes[key] for key in keys if key in self._type_nodes), None)

    def _file(self, root: Node) -> None:
        """Top-level statements are a function's body: no other file sees their variables."""
        statements = [part for part in root.named_children if part.type == "global_statement"]
        self.under(None, [part for part in parts(root) if part.type != "global_statement"])
        if not statements:
            return
        start, end = statements[0].start_byte, statements[-1].end_byte
        directives = [part for part in root.named_children if part.type.startswith("preproc_")]
        inside = [inner for statement in statements for inner in parts(statement)]
        inside = sorted([*inside, *directives], key=lambda node: node.start_byte)

        def body() -> None:
            self.declare("args", Unknown("a command-line argument"), start)
            self._statements(inside)

        self.new_function(statements[0], "", (), body).end = end

    def _statements(self, nodes: Sequence[Node]) -> None:
        """A local function can be called before it is declared."""
        functions = [node for node in nodes if node.type == "local_function_statement"]
        self.under(self.guard, [*functions, *(node for node in nodes if node not in functions)])

    def block(self, node: Node | None) -> None:
        until = self.until
        if node is not None and self.scope.kind == "function" and node.type != "ERROR":
            self.until = node.end_byte
        self._statements(node.named_children if node else ())
        self.until = until

    def statement_preproc_if(self, node: Node) -> None:
        if self.field_text(node, "condition") == "_":
            self.statement_preproc_endif(node)
        self.guard = self.maybe(node)
        self._directives.add(self.guard)

    def statement_preproc_endif(self, node: Node) -> None:
        if self.guard in self._directives and self.guard:
            self.guard = self.guard.outer

    def statement_using_directive(self, node: Node) -> None:
        words = self.text(part_at(node, -1)).removeprefix("global::").partition("<")[0].split(".")
        if alias := self.field_text(node, "name"):
            self.aliases[alias] = words
        elif any(child.type == "static" for child in node.children):
            self.static_imports.append(words)
        else:
            self._usings.append(".".join(words))

    def statement_namespace_declaration(self, node: Node) -> None:
        self.block(node.child_by_field_name("body"))

    def statement_file_scoped_namespace_declaration(self, node: Node) -> None:
        self.under(None, parts(node)[1:])

    def statement_class_declaration(self, node: Node) -> None:
        name, listed = self.field_text(node, "name"), parts(part_of_type(node, "base_list"))
        bases = [b.child_by_field_name("type") or b for b in listed if b.type != "argument_list"]
        declared = self.new_class(node, name, bases, lambda: self._members(node))
        declared.scope.decorators = [self.later(one) for one in self.attributes(node)]
        self.declare(name, declared, self.scope.at)
        if self.has_modifier(node, "partial") and self.scope.kind == "module":
            # Each part of a class has the members of the others, as if they were its bases.
            imports, path = self.module.imports, self.module.path
            files = imports.files_declaring(imports.namespaces_of(path)[0], name, path)
            others = [Import(FILE_MARK + other, name) for other in files if other != path]
            declared.bases = [*others, *declared.bases]
            self.base_names[declared.scope] += [name] * bool(others)

    statement_record_declaration = statement_struct_declaration = statement_class_declaration
    statement_interface_declaration = statement_enum_declaration = statement_class_declaration

    def statement_enum_member_declaration(self, node: Node) -> None:
        """It stands for its name."""
        name = node.child_by_field_name("name") or node
        self.declare_field(Variable(name), Const(self.text(name)), is_static=True)

    def _members(self, node: Node) -> None:
        listed = part_of_type(node, "parameter_list")
        parameters = self.parameters(listed)
        for parameter in parameters:
            self.declare_field(parameter._replace(value=None), None, is_static=False)
        self.under(None, parts(node.child_by_field_name("body")))
        if listed is None:
            return
        bases = part_of_type(node, "base_list")
        base = part_of_type(bases, "primary_constructor_base_type") or bases

        def keep() -> None:
            self.keep_parameters(parameters, listed.end_byte)
            if passed := part_of_type(base, "argument_list"):
                self.call(self.other_constructor(passed, True), *self.arguments(passed), passed)

        constructor = self.new_function(listed, CONSTRUCTOR, parameters, keep, is_injected=True)
        self.declare_method(constructor, listed, ())
        # The base's arguments lie outside the constructor, where no search would lower them.
        constructor.filled()

    def _variables(self, declaration: Node | None) -> list[Variable]:
        kind = declaration and declaration.child_by_field_name("type")
        found = []
        for part in (part for part in parts(declaration) if part.type == "variable_declarator"):
            name, *rest = parts(part)
            self._type_nodes[self.scope, self.text(name)] = kind
            found.append(Variable(name, kind, (), rest[-1] if rest else None))
        return found

    def statement_field_declaration(self, node: Node) -> None:
        for field in self._variables(part_of_type(node, "variable_declaration")):
            self.declare_field(field, None, self.has_modifier(node, "static", "const"))

    def statement_property_declaration(self, node: Node) -> None:
        name, kind, value = map(node.child_by_field_name, ("name", "type", "value"))
        getter = value if value and value.type == "arrow_expression_clause" else None
        for accessor in parts(node.child_by_field_name("accessors")):
            if any(child.type == "get" for child in accessor.children):
                getter = accessor.child_by_field_name("body")
        if getter is None:
            self._type_nodes[self.scope, self.text(name)] = kind
            field = Variable(name or node, kind, (), value)
            self.declare_field(field, None, self.has_modifier(node, "static"))
            return
        method = self.new_function(node, self.text(name), (), lambda: self.body(getter))
        method.style = "property"
        self.declare_method(method, node, ())

    def body(self, node: Node | None) -> None:
        is_arrow = node is not None and node.type == "arrow_expression_clause"
        super().body(parts(node)[0] if is_arrow else node)

    def _function_of(self, node: Node, name: str) -> Scope:
        parameters = self.parameters(node.child_by_field_name("parameters"))

        def body() -> None:
            for parameter in self.scope.parameters:
                if any(
                    "CallerFilePath" in self.text(a)
                    for a in parameters[parameter.index or 0].annotations
                ):
                    parameter.default = Const(f"{ROOT}/{literal(self.module.path)}")
            if first := part_of_type(node, "constructor_initializer"):
                callee = self.other_constructor(
                    first, any(c.type == "base" for c in first.children)
                )
                self.call(callee, *self.arguments(part_of_type(first, "argument_list")), first)
            self.body(node.child_by_field_name("body"))

        return self.new_function(node, name, parameters, body, is_injected=name == CONSTRUCTOR)

    def statement_method_declaration(self, node: Node) -> None:
        method = self._function_of(node, self.field_text(node, "name"))
        self.declare_method(method, node, self.attributes(node))

    def statement_constructor_declaration(self, node: Node) -> None:
        if self.has_modifier(node, "static"):
            self._function_of(node, "")
        else:
            self.declare_method(self._function_of(node, CONSTRUCTOR), node, ())

    def statement_local_function_statement(self, node: Node) -> None:
        function = self._function_of(node, self.field_text(node, "name"))
        function.decorators = [self.later(one) for one in self.attributes(node)]
        self.declare(function.name or "", Function(function), self.scope.at)

    def statement_local_declaration_statement(self, node: Node) -> None:
        self.statement_variable_declaration(part_of_type(node, "variable_declaration") or node)

    def statement_variable_declaration(self, node: Node) -> None:
        for variable in self._variables(node):
            at = (variable.value or variable.name).end_byte
            if variable.name.type == "identifier":
                self.declare_variable(variable.name, variable.type, variable.value, at)
            else:
                self.declare_pattern(variable.name, self.later(variable.value), at)

    def declare_pattern(self, target: Node, value: Expr, at: int) -> None:
        if target.type == "identifier":
            super().declare_pattern(target, value, at)
        elif target.type in _NESTED_NAMES and not self.too_deep(target):
            self.depth += 1
            for index, part in enumerate(parts(target)):
                self.declare_pattern(part, Get(value, Const(index)), at)
            self.depth -= 1
        elif inner := parts(target):
            self.declare_pattern(inner[-1], value, at)

    def assign(self, target: Node, value: Expr, at: int) -> None:
        if target.type == "declaration_expression":
            self.declare_pattern(target, value, at)
        elif target.type == "tuple_expression":
            for index, part in enumerate(parts(target)):
                named, item = parts(part)[-1], Get(value, Const(index))
                is_new = named.type != "identifier" or self.meaning(named) is None
                if is_new and named.type != "member_access_expression":
                    self.declare_pattern(named, item, at)
                else:
                    super().assign(named, item, at)
        else:
            super().assign(target, value, at)

    def statement_foreach_statement(self, node: Node) -> None:
        self.loop_over(node, node.child_by_field_name("left"), node.child_by_field_name("right"))

    def statement_yield_statement(self, node: Node) -> None:
        self.scope.yields += [When(self.guard, self.later(part)) for part in parts(node)]

    def statement_switch_statement(self, node: Node) -> None:
        subject = self.field(node, "value")
        sections: list[tuple[Node, list[Expr] | None, list[Node]]] = []
        for section in parts(node.child_by_field_name("body")):
            labels = [p for p in parts(section) if not p.type.endswith(("_statement", "block"))]
            tests = [self.matches(subject, label) for label in labels]
            values = [getattr(test, "right", UNKNOWN) for test in tests]
            is_plain = all(label.type == "constant_pattern" for label in labels)
            body = parts(section)[len(labels) :]
            sections.append((section, (values if is_plain else [UNKNOWN]) or None, body))
        self.switch(subject, sections)

    def may_change(self, node: Node) -> bool:
        function = node.child_by_field_name("function")
        name = self.field_text(function, "name") if function else ""
        return name == "Bind" or any(name == known for known, _ in self.CHANGES)

    def change(self, call: Expr) -> None:
        """`section.Bind(options)` fills its argument."""
        if isinstance(call, Call) and last_name(call.callee) == "Bind" and call.args:
            assert isinstance(call.callee, Get)
            section = self.setting(call.callee.owner, call.args[0] if call.args[1:] else Const(""))
            self.store(call.args[-1], "merge", section, call.at)
        else:
            super().change(call)

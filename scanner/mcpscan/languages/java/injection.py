"""What Spring and CDI give to fields and parameters: beans and settings."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from mcpscan.languages.ir import Concat, Const, Expr, Injected, ListOf, constant_key
from mcpscan.languages.lowering import NOTHING, UNKNOWN
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.names import is_library_name, parts, simple_type, split_type
from mcpscan.languages.namespaced.statements import Statements
from mcpscan.rulebook.frameworks import java_frameworks

# A default may hold placeholders too, two levels deep.
_PLACEHOLDER = re.compile(r"\$\{([^:{}]++)(?::((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+))?\}")
_SYSTEM_PROPERTIES = {"user.dir": ".", "user.home": "~"}
_COLLECTIONS = frozenset({"List", "Set", "Collection"})


class JavaInjection(Statements):
    def annotation(self, annotations: Sequence[Node], names: Sequence[str]) -> Node | None:
        named = (a for a in annotations if simple_type(self.field_text(a, "name")) in names)
        return next(named, None)

    def annotation_value(self, annotation: Node | None, *keys: str) -> Expr | None:
        """A value with no key is under `value`."""
        for part in parts(annotation and annotation.child_by_field_name("arguments")):
            if (self.field_text(part, "key") or "value") in keys:
                return self.expr(part.child_by_field_name("value") or part)
        return None

    def injected(self, variable: Variable) -> Expr | None:
        return self.configured(variable) or self._bean(variable)

    def configured(self, variable: Variable) -> Expr | None:
        known = java_frameworks()
        if template := self.annotation(variable.annotations, known.setting_templates):
            value = self.lazily(template, lambda: self._template(template))
            written = self.text(variable.type)
            is_list = written.endswith("[]") or simple_type(written) in _COLLECTIONS
            return self.built_in_method(value, "split", template, Const(",")) if is_list else value
        if named := self.annotation(variable.annotations, known.setting_names):
            return self.lazily(named, lambda: self._named_setting(named))
        return None

    def setting(self, name: Expr, default: Expr | None = None) -> Expr:
        if (system := _SYSTEM_PROPERTIES.get(constant_key(name) or "")) is not None:
            return Const(system)
        return self.or_default(self.builtin("<setting>", name), name, default)

    def _named_setting(self, annotation: Node) -> Expr:
        name = self.annotation_value(annotation, "name") or UNKNOWN
        return self.setting(name, self.annotation_value(annotation, "defaultValue"))

    def _template(self, annotation: Node) -> Expr:
        text = constant_key(self.annotation_value(annotation, "value"))
        return UNKNOWN if text is None else self._filled(text)

    def _filled(self, text: str) -> Expr:
        if text.startswith("#{"):
            # An expression in Spring's own language.
            return NOTHING if text == "#{null}" else UNKNOWN
        if text.startswith("classpath:"):
            return self.resource(self._filled(text.partition(":")[2].replace(":", "")))
        pieces: list[Expr] = []
        done = 0
        for found in _PLACEHOLDER.finditer(text):
            pieces += [Const(text[done : found.start()])] * (found.start() > done)
            default = self._filled(found[2]) if found[2] else None
            pieces.append(self.setting(Const(found[1]), default))
            done = found.end()
        pieces += [Const(text[done:])] * (done < len(text) or not pieces)
        return pieces[0] if len(pieces) == 1 else Concat(pieces)

    def resource(self, name: Expr) -> Expr:
        """A file is sought from the source's folder upwards, which passes `src/main`."""
        return self.builtin("<open>", self.builtin("<append_path>", Const("resources"), name))

    def _bean(self, variable: Variable) -> Expr | None:
        written = self.unwrapped(self.text(variable.type))
        is_list = simple_type(written) in _COLLECTIONS
        written = split_type(written)[1] if is_list else written
        if variable.type is None or not self.is_object_type(written):
            return None
        node, known = variable.type, java_frameworks()

        def lower() -> Expr:
            qualifier = self.annotation(variable.annotations, known.qualifiers)
            wanted = constant_key(self.annotation_value(qualifier, "value", "name"))
            name, declared = simple_type(written), self.type_of(written)
            bean = Injected(declared, name, None if is_list else wanted or self.text(variable.name))
            if name in known.configured_types and is_library_name(declared):
                bean.otherwise = self.call(declared, (), (), self._last_name_in(node))
            return ListOf([bean]) if is_list else bean

        deferred = self.lazily(node, lower)
        self.scope.deferred.append(deferred)
        return deferred

    def _last_name_in(self, node: Node) -> Node:
        while inner := parts(node):
            node = inner[-1]
        return node

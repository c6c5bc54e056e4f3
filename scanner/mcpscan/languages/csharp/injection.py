"""What .NET's container and `IConfiguration` give to code."""

import re
from functools import partial

from tree_sitter import Node

from mcpscan.languages.csharp.literals import CSharpLiterals
from mcpscan.languages.ir import (
    Concat,
    Const,
    Either,
    Expr,
    Function,
    Injected,
    ListOf,
    Name,
    Pair,
    Provider,
    Scope,
    constant_key,
)
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.names import simple_type, split_type
from mcpscan.rulebook.frameworks import dotnet_frameworks

_LAST_WORD = re.compile(r"(\w+)(?:<[^<>]*>)?(?:\([^()]*\))?!?\Z")
_COLLECTIONS = frozenset({"IEnumerable", "IList", "IReadOnlyList", "List"})
_NEAR = 200


class CSharpInjection(CSharpLiterals):
    def injected(self, variable: Variable) -> Expr | None:
        written = self.text(variable.type)
        is_list = simple_type(written) in _COLLECTIONS
        if variable.type is None or not (is_list or self.is_object_type(written)):
            return None
        return self.lazily(variable.type, lambda: self._service(written, variable.name))

    def _service(self, written: str, node: Node) -> Expr:
        name, inner = simple_type(written), split_type(written)[1]
        if name in dotnet_frameworks().options_types:
            options = Injected(self.type_of(inner), simple_type(inner))
            pairs = [Pair(Const(key), options, -1) for key in ("Value", "CurrentValue")]
            return self.map_of(pairs, node.start_byte)
        if name in _COLLECTIONS:
            return ListOf([Injected(self.type_of(inner), simple_type(inner))])
        return Injected(self.type_of(written), name)

    def holds_settings(self, node: Node) -> bool:
        """Whether an expression is named, or declared, as the settings or a section of them."""
        named = _LAST_WORD.search(self.text(node)[-_NEAR:])
        words = (named[1], self.written_type(named[1]).rstrip("?")) if named else ()
        return any(re.search(dotnet_frameworks().settings_holder, word) for word in words)

    def setting(self, holder: Expr, name: Expr) -> Expr:
        return self.builtin("<setting>", name, holder)

    def container_call(
        self, written: Node, owner: Expr, name: str, types: list[str], args: list[Expr]
    ) -> Expr | None:
        """The value of a call on `owner` that reads settings or asks for a service."""
        known = dotnet_frameworks()
        if name in known.lookups and types:
            return self._service(types[0], written)
        is_typed = bool(types) or name.endswith("Section")
        if name in known.setting_readers and args and (is_typed or self.holds_settings(written)):
            prefix = known.setting_readers[name]
            found = self.setting(owner, Concat([Const(prefix), args[0]]) if prefix else args[0])
            return self.or_default(found, args[0], args[1] if args[1:] else None)
        if name == "Get" and types and not args and self.holds_settings(written):
            return self.bound(types[0], self.setting(owner, Const("")))
        self._note_provider(written, owner, name, types, args)
        return None

    def bound(self, written_type: str, section: Expr) -> Expr:
        return self.builtin("<bound_settings>", self.type_of(written_type), section)

    def _note_provider(
        self, written: Node, owner: Expr, name: str, types: list[str], args: list[Expr]
    ) -> None:
        known, provided = dotnet_frameworks(), self.module.provided
        names = tuple(map(simple_type, types[:1]))
        if not args:
            return
        if name not in known.registering and isinstance(args[0], Function):
            for options in types[:1] if name in known.configuring else ():
                made = self.call(self.type_of(options), (), (), written)
                filled = self.lazily(written, partial(_filled_by, args[0].scope, made))
                provided.append(Provider(names, None, filled, args[0].scope))
        elif name in known.registering and isinstance(args[-1], Function):
            factory = args[-1].scope
            result = self.lazily(written, lambda: Either(factory.filled().returns))
            provided.append(Provider(names, None, result, factory))
        elif name in known.registering:
            provided.append(Provider(names, None, args[-1], self.scope))
        elif name in known.binding or (name in known.configuring and types):
            chain = re.findall(rf"(?:{'|'.join(known.configuring)})<([\w.]+)>", self.text(written))
            for options in types[:1] or chain[-1:]:
                is_name = name != "Bind" and name in known.binding
                is_name = is_name or constant_key(args[0]) is not None
                section = (
                    self.setting(owner, args[0]) if is_name else self.setting(args[0], Const(""))
                )
                bound = self.bound(options, section)
                provided.append(Provider((simple_type(options),), None, bound, self.scope))


def _filled_by(function: Scope, options: Expr) -> Expr:
    """The options as a function that is handed them leaves them."""
    for parameter in function.filled().parameters[:1]:
        parameter.default = options
        return Name(parameter.name, function.end, None)
    return options

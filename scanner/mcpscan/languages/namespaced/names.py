"""What a name means where it stands: a variable, a member of a class round it, or a type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from typing import ClassVar

from tree_sitter import Node

from mcpscan.languages.ir import (
    Class,
    Const,
    Deferred,
    Expr,
    Function,
    Get,
    Import,
    Name,
    Scope,
    lowered,
)
from mcpscan.languages.lowering import UNKNOWN, Lowering
from mcpscan.languages.namespaced.imports import FILE_MARK
from mcpscan.languages.namespaced.module import ClassModule

_TYPE = re.compile(r"\s*(?:global::)?([\w.]+)\s*(?:<(.*)>)?\s*\??", re.DOTALL)


def parts(node: Node | None) -> list[Node]:
    """Without comments and preprocessor lines, which may stand anywhere."""
    return [p for p in node.named_children if p.is_error or not p.is_extra] if node else []


def part_at(node: Node | None, index: int) -> Node | None:
    """None where the parser's recovery from an error left it out."""
    found = parts(node)
    return found[index] if -len(found) <= index < len(found) else None


def part_of_type(node: Node | None, *kinds: str) -> Node | None:
    return next((part for part in parts(node) if part.type in kinds), None)


def members_of(owner: Expr, names: Sequence[str]) -> Expr:
    return reduce(lambda inner, name: Get(inner, Const(name)), names, owner)


def split_type(written: str) -> tuple[str, str]:
    """`a.List<B>` is `a.List` and `B`. An array has neither."""
    match = _TYPE.fullmatch(written)
    return (match[1], match[2] or "") if match else ("", "")


def simple_type(written: str) -> str:
    return split_type(written)[0].rpartition(".")[2]


class Names(Lowering):
    # The module of the standard library, and of any other type whose library is not known.
    STANDARD: ClassVar[str]
    # Matches the start of a qualified name that is one of the standard library's namespaces.
    STANDARD_NAMESPACE: ClassVar[re.Pattern[str]]
    # Types whose values are plain data, and those that only wrap the type that they are given.
    PLAIN_TYPES: ClassVar[frozenset[str]]
    WRAPPER_TYPES: ClassVar[frozenset[str]]
    HAS_LOWER_CASE_NAMESPACES: ClassVar[bool] = False
    module: ClassModule

    def __init__(self, module: ClassModule) -> None:
        super().__init__(module)
        # From the file's imports: a name's whole path, and types whose members are all visible.
        self.aliases: dict[str, list[str]] = {}
        self.static_imports: list[list[str]] = []
        self._types: dict[str, Expr | None] = {}
        # By class: the names of its bases, and its own if it has parts in other files.
        self.base_names: dict[Scope, list[str]] = {}

    def open_namespaces(self) -> list[str]:
        """Those whose types the file names with no prefix, the nearest first."""
        raise NotImplementedError

    def field_key(self, name: str) -> str:
        return name

    @cached_property
    def namespaces(self) -> list[str]:
        return list(dict.fromkeys(self.open_namespaces()))

    def lazily(self, node: Node, lower: Callable[[], Expr]) -> Deferred:
        """For what needs the whole class to be declared first, and holds no call to search for."""
        state, at = (self.scope, self.guard, self.until, self.depth), node.start_byte
        return Deferred(lambda: self.resumed(state, at, lower) or UNKNOWN, at, node.end_byte)

    def expr_identifier(self, node: Node) -> Expr:
        return self.meaning(node) or Import(self.STANDARD, self.text(node))

    def expr_this(self, node: Node) -> Expr:
        return Name("this", node.start_byte, self.guard)

    def meaning(self, node: Node, *, called: bool = False, of_class: bool = False) -> Expr | None:
        """None, if neither the file nor its imports say. `of_class` passes over variables."""
        name, at = self.text(node), node.start_byte
        key = name if called else self.field_key(name)
        self.module.variables.add(at)
        for scope in self.scope.outwards():
            if scope.kind == "class" and (member := self._member(scope, key, at)):
                return member
            is_searched = scope.kind == "module" or (scope.kind == "function" and not of_class)
            if is_searched and _has_variable(scope, name, at):
                return Name(name, at, self.guard)
        if (not called or name in self.aliases) and (found := self.type_called(name)):
            return found
        return self._inherited(name, key, at) or self._statically_imported(name)

    def _member(self, scope: Scope, key: str, at: int) -> Expr | None:
        owner = scope.filled().owner
        assert isinstance(owner, Class)
        if key in scope.static_fields:
            return Name(key, at, self.guard)
        declared = scope.bindings[key][0].value if key in scope.bindings else None
        if isinstance(declared, Class):
            return declared
        if isinstance(declared, Function) and declared.scope.style == "static":
            return Get(owner, Const(key))
        is_member = declared is not None or key in owner.fields
        return Get(self.instance_of(scope, at), Const(key)) if is_member else None

    def instance_of(self, owner: Scope, at: int) -> Expr:
        """`this`, or from an inner class the object of the outer one."""
        is_own = owner is next(self.enclosing_classes())
        return Name("this" if is_own else f"<{owner.name}>", at, self.guard)

    def enclosing_classes(self) -> Iterator[Scope]:
        return (scope for scope in self.scope.outwards() if scope.kind == "class")

    def _inherited(self, name: str, key: str, at: int) -> Expr | None:
        for scope in self.enclosing_classes():
            for base in self.base_names.get(scope, ()):
                homes = self.homes_of(base) or [self.module.path] * bool(self._in_file(base))
                if any(self.module.imports.has_member(home, base, name) for home in homes):
                    return Get(self.instance_of(scope, at), Const(key))
        return None

    def _statically_imported(self, name: str) -> Expr | None:
        for words in self.static_imports:
            homes = self.module.imports.files_declaring(
                ".".join(words[:-1]), words[-1], self.module.path
            )
            if any(self.module.imports.has_member(home, words[-1], name) for home in homes):
                return self.qualified([*words, name])
        return None

    def homes_of(self, name: str) -> list[str]:
        """The other files of the repository that declare a type."""
        words = self.aliases.get(name)
        places = [(".".join(words[:-1]), words[-1])] if words else []
        for namespace, declared in places or [(space, name) for space in self.namespaces]:
            files = self.module.imports.files_declaring(namespace, declared, self.module.path)
            if others := [path for path in files if path != self.module.path]:
                return others
        return []

    def type_called(self, name: str) -> Expr | None:
        if found := self._in_file(name):
            return found
        if name not in self._types:
            if name in self.aliases:
                self._types[name] = self.qualified(self.aliases[name])
            else:
                found_in = (self._type_in(namespace, name) for namespace in self.namespaces)
                known = [one for one in found_in if one]
                own = [one for one in known if one.module.startswith(FILE_MARK)]
                self._types[name] = next(iter(own or known), None)
        return self._types[name]

    def _in_file(self, name: str) -> Class | None:
        for scope in self.scope.outwards():
            for binding in scope.filled().bindings.get(name, ()):
                if isinstance(binding.value, Class):
                    return binding.value
        return None

    def _type_in(self, namespace: str, name: str) -> Import | None:
        imports = self.module.imports
        if imports.libraries.offers(namespace, name):
            return Import(namespace, name)
        files = imports.files_declaring(namespace, name, self.module.path)
        return Import(FILE_MARK + files[0], name) if files else None

    def qualified(self, words: Sequence[str]) -> Expr:
        """A namespace, a type in it, and then members of that."""
        standard = self.STANDARD_NAMESPACE.match(".".join(words))
        for count in range(1, len(words)):
            if found := self._type_in(".".join(words[:count]), words[count]):
                return members_of(found, words[count + 1 :])
        count = standard[0].count(".") if standard else 0
        if not standard and self.HAS_LOWER_CASE_NAMESPACES:
            count = next((index for index, word in enumerate(words) if not word.islower()), 0)
        module = ".".join(words[:count]) if count and not standard else self.STANDARD
        return members_of(Import(module, words[count]), words[count + 1 :])

    def dotted_access(self, node: Node, owner_field: str, name_field: str) -> Expr | None:
        """`a.b.C.d`, where `a` can only be the start of a namespace."""
        words, kind, root = [], node.type, node
        while root.type == kind and (owner := root.child_by_field_name(owner_field)):
            words.append(self.field_text(root, name_field).partition("<")[0])
            root = owner
        if root.type != "identifier" or self.meaning(root) is not None:
            return None
        return self.qualified([self.text(root), *reversed(words)])

    def type_of(self, written: str) -> Expr:
        first, *rest = split_type(written)[0].split(".")
        known = self.type_called(first) if first else UNKNOWN
        return members_of(known, rest) if known else self.qualified([first, *rest])

    def unwrapped(self, written: str) -> str:
        while simple_type(written) in self.WRAPPER_TYPES:
            written = split_type(written)[1]
        return written

    def is_object_type(self, written: str) -> bool:
        name = simple_type(written)
        return name[:1].isupper() and name not in self.PLAIN_TYPES

    def declared_type(self, node: Node | None) -> Expr | None:
        written = self.unwrapped(self.text(node))
        if node is None or not self.is_object_type(written):
            return None
        return self.lazily(node, lambda: self.type_of(written))

    def written_type(self, name: str) -> str:
        """The declared type of a variable or a field that is visible here."""
        scopes = (scope for scope in self.scope.outwards() if name in scope.written_types)
        return next((scope.written_types[name] for scope in scopes), "")


def is_library_name(expr: Expr) -> bool:
    while isinstance(expr := lowered(expr), Get):
        expr = expr.owner
    return isinstance(expr, Import) and not expr.module.startswith(FILE_MARK)


def _has_variable(scope: Scope, name: str, at: int) -> bool:
    visible = (b for b in scope.bindings.get(name, ()) if b.at <= at <= b.until)
    return any(not isinstance(binding.value, Class) for binding in visible)

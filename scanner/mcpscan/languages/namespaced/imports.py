"""Which file declares a type. A project is one unit, and its tests are another.

A container can hand any of a project's objects to any of its classes, with no import between them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import commonpath
from typing import TYPE_CHECKING, ClassVar

from mcpscan.languages.imports import Imports, Libraries, LocalModule
from mcpscan.tree.layout import is_test
from mcpscan.tree.sources import SourceBytes

if TYPE_CHECKING:
    from mcpscan.languages.module import Module

TYPE_DECLARATION = re.compile(
    rb"^(?:\xef\xbb\xbf)?([ \t]*+)(?:@\w++(?:\([^()\n]*+\))? ++|\[[^\]\n]*+\] *+)*+"
    rb"(?:(?!class |record |interface |enum |struct )[a-z-]++ ++){0,6}+@?"
    rb"(?:class|interface|enum|struct|record(?: class| struct)?) ++(\w++)([^{;]{0,400}+)",
    re.MULTILINE,
)
_WORD = re.compile(rb"[A-Z]\w*")
# The lowering names a file of the repository with this before its path. No namespace starts so.
FILE_MARK = "/"


def decoded(name: bytes) -> str:
    return name.decode("utf-8", "replace")


class NamespaceImports(Imports):
    SUFFIXES: ClassVar[tuple[str, ...]]
    # Its group is a namespace that a file declares.
    NAMESPACE: ClassVar[re.Pattern[bytes]]

    def __init__(self, sources: SourceBytes, libraries: Libraries) -> None:
        super().__init__(sources, libraries)
        self._units: dict[str, str] = {}
        self._types: dict[str, dict[str, list[str]]] = {}

    def link(self, module: Module) -> None:
        from mcpscan.languages.namespaced.module import ClassModule

        assert isinstance(module, ClassModule)
        module.imports = self

    def unit_of(self, path: str) -> str:
        if path not in self._units:
            self._units[path] = self.tree.project_of(path) + ("/<tests>" if is_test(path) else "/")
        return self._units[path]

    def resolve(self, written: str, importer: str) -> LocalModule | None:
        if written.startswith(FILE_MARK):
            path = written.removeprefix(FILE_MARK)
            return LocalModule(written, self.unit_of(path), files=(path,))
        if self.libraries.is_library(written):
            return None
        own = self.unit_of(importer)
        files = self.namespaces.get(self.key_of_import(written, importer), ())
        others = self.nearest([path for path in files if self.unit_of(path) != own], importer)
        return LocalModule(written, self.unit_of(others[0])) if others else None

    def keys_of_unit(self, unit: str) -> Iterable[str]:
        return self._namespaces_by_unit.get(unit, ())

    def key_of_import(self, written: str, importer: str) -> str:
        """The namespace, where an import goes on to name a type or a member."""
        while written and written not in self.namespaces:
            written = written.rpartition(".")[0]
        return written or FILE_MARK

    def implied(self, path: str) -> list[str]:
        return self.namespaces_of(path)

    def namespaces_of(self, path: str) -> list[str]:
        found = self.sources.ask(path, self.NAMESPACE.findall)
        return list(dict.fromkeys(map(decoded, found))) or [""]

    def files_declaring(self, namespace: str, name: str, user: str) -> list[str]:
        """Several, for a class that is written in parts."""
        if namespace not in self._types:
            table = self._types[namespace] = {}
            for path in self.namespaces.get(namespace, ()):
                for declared in self.top_level_types(path):
                    table.setdefault(declared, []).append(path)
        return self.usable(self._types[namespace].get(name, ()), namespace, user)

    def usable(self, paths: Iterable[str], namespace: str, user: str) -> list[str]:
        """Of files in one namespace. A library's own source is not followed from outside it."""
        if not namespace or self.libraries.is_library(namespace):
            project = self.tree.project_of(user)
            paths = (path for path in paths if self.tree.project_of(path) == project)
        return self.nearest(paths, user)

    def nearest(self, paths: Iterable[str], user: str) -> list[str]:
        """Those in the unit that is closest to the user. The product never sees a test."""
        own, sees_tests = self.unit_of(user), is_test(user)
        ranked = sorted(
            (self.unit_of(path) != own, -len(commonpath([path, user])), path)
            for path in paths
            if sees_tests or not is_test(path)
        )
        return [path for *_, path in ranked if self.unit_of(path) == self.unit_of(ranked[0][2])]

    def top_level_types(self, path: str) -> dict[str, list[str]]:
        """Each with the words that follow its name, among which are its bases."""
        found = self.sources.ask(path, TYPE_DECLARATION.findall)
        return {
            decoded(name): [*map(decoded, _WORD.findall(rest))]
            for indent, name, rest in found
            if len(indent) <= len(found[0][0])
        }

    def visible_from(self, path: str) -> list[str]:
        written = map(decoded, self.sources.ask(path, self.search))
        return [*self.implied(path), *(self.key_of_import(name, path) for name in written)]

    def has_member(self, path: str, class_name: str, member: str) -> bool:
        """Whether a class, or a base of it in the repository, may declare a field or a method."""
        declaration = re.compile(
            rb"(?:[\w>?\]] ++%b\s*+[{=;(,)])" % re.escape(member.encode("utf-8", "replace"))
        )
        pending = [(path, class_name)]
        for home, name in pending:
            if declaration.search(self.sources.searchable(home)):
                return True
            for base in self.top_level_types(home).get(name, ()):
                visible = self.visible_from(home)
                found = (p for space in visible for p in self.files_declaring(space, base, home))
                pending += [(p, base) for p in dict.fromkeys(found) if (p, base) not in pending]
        return False

    @cached_property
    def paths(self) -> list[str]:
        return [path for path in self.tree.paths if path.lower().endswith(self.SUFFIXES)]

    @cached_property
    def namespaces(self) -> dict[str, list[str]]:
        namespaces: dict[str, list[str]] = {}
        for path in self.paths:
            for name in self.namespaces_of(path):
                namespaces.setdefault(name, []).append(path)
        return namespaces

    @cached_property
    def _namespaces_by_unit(self) -> dict[str, set[str]]:
        units: dict[str, set[str]] = {}
        for name, paths in self.namespaces.items():
            for path in paths:
                units.setdefault(self.unit_of(path), set()).add(name)
        return units

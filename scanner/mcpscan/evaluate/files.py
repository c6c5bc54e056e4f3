"""The repository's source files: searched as bytes, and parsed only when needed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.languages.python import scoping
from mcpscan.languages.sources import read_module
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.tree.sources import SourceBytes, language_of


@lru_cache(maxsize=1024)
def _go_declaration(name: str) -> re.Pattern[bytes]:
    """At the top level, or one level into a `const (` or `var (` group."""
    return re.compile(
        rb"\n(?:(?:func|type|var|const) |\t| {2,4})(?:\w+, )*%b\b(?!\.)" % re.escape(name.encode())
    )


class SourceFiles:
    """Holds every module that it parses, so a large scan uses one for each batch of files."""

    def __init__(self, sources: SourceBytes) -> None:
        self.sources, self.tree = sources, sources.tree
        self.writers: dict[tuple[ir.Scope, str], list[ir.Scope]] = {}
        self._modules: dict[str, Module | Diagnostic] = {}

        self.unread: list[Diagnostic] = []
        self._doubtful: dict[tuple[Module, str], bool] = {}
        self._libcst_names: dict[str, dict[int, frozenset[str]] | None] = {}

    def module(self, path: str) -> Module | None:
        if path not in self._modules:
            self._modules[path] = self._parse(path)
        found = self._modules[path]
        return found if isinstance(found, Module) else None

    def is_parsed(self, path: str) -> bool:
        return path in self._modules

    def modules(self, paths: Iterable[str]) -> list[Module]:
        return [module for path in paths if (module := self.module(path))]

    def _parse(self, path: str) -> Module | Diagnostic:
        try:
            return read_module(path, language_of(path) or "", self.sources.content(path))
        except Unreadable as error:
            return error.at(path)

    def diagnostics(self) -> list[Diagnostic]:
        return self.unread + [
            diagnostic
            for found in self._modules.values()
            for diagnostic in (found.diagnostics if isinstance(found, Module) else [found])
        ]

    def may_define(self, path: str, name: str) -> bool:
        if language_of(path) is None:
            return False
        data = self.sources.searchable(path)
        words = [b"default", b"module.exports"] if name == ir.DEFAULT_EXPORT else [name.encode()]
        return any(word in data for word in (*words, b"import *", b"export *"))

    def siblings_naming(self, path: str, name: str, declared: bool = False) -> list[Module]:
        """The other files of a Go file's package that hold, or seem to declare, a name."""
        in_test, word = path.endswith("_test.go"), name.encode()
        return self.modules(
            other
            for other in self.tree.files_in(path.rpartition("/")[0])
            if other != path
            and other.endswith(".go")
            and (in_test or not other.endswith("_test.go"))
            if word in (data := self.sources.searchable(other))
            and (not declared or _go_declaration(name).search(data))
        )

    def is_shadowed(self, module: Module, name: str, at: int) -> bool:
        """Whether an imported Python name means something else at this offset."""
        if (module, name) not in self._doubtful:
            self._doubtful[module, name] = scoping.is_doubtful(module, name)
        if not self._doubtful[module, name]:
            return False
        if module.path not in self._libcst_names:
            self._libcst_names[module.path] = scoping.imported_names(module)
        names = self._libcst_names[module.path]
        return names is not None and at in names and not names[at]

"""Which folder of the repository a Go import means, if any. A package's folder is one unit."""

import re
from collections.abc import Iterable
from functools import cached_property

from mcpscan.languages.imports import Imports, LocalModule, inside
from mcpscan.tree.layout import folders_above
from mcpscan.tree.sources import word_offsets

_MODULE = re.compile(rb"^\s*module\s+\"?([^\s\"]+)", re.MULTILINE)
_IMPORTS = re.compile(rb"import\s*(\((?://[^\n]*|[^()])*+|[^\n]*)")
_PATH = re.compile(rb"[\"`]([\w./~-]+)[\"`]")
# What stands before a name at the top level, or one level into a `const (` or `var (` group.
_DECLARING = re.compile(rb"(?:(?:func|type|var|const)\s+|\t| +)(?:\w+, *)*")
# A name this far into a line is left to the parser.
_LONG_LINE = 1000


class GoImports(Imports):
    def search(self, data: bytes) -> Iterable[bytes]:
        return [path for listed in _IMPORTS.findall(data) for path in _PATH.findall(listed)]

    def resolve(self, written: str, importer: str) -> LocalModule | None:
        module = "" if self.libraries.is_library(written) else written
        while module and module not in self._modules:
            module = module.rpartition("/")[0]
        if not module:
            return None
        roots = self._modules[module]
        root = next((folder for folder in folders_above(importer) if folder in roots), roots[0])
        folder = inside(root, written[len(module) + 1 :])
        return LocalModule(written, folder) if self.tree.has_folder(folder) else None

    def unit_of(self, path: str) -> str:
        return path.rpartition("/")[0]

    def keys_of_unit(self, unit: str) -> Iterable[str]:
        at_root = [name for name, folders in self._modules.items() if unit in folders]
        return [path.rpartition("/")[2] for path in (unit, *at_root)]

    def key_of_import(self, written: str, importer: str) -> str:
        return written.rpartition("/")[2]

    def may_declare(self, data: bytes, name: str) -> bool:
        for at in word_offsets(data, name):
            start = data.rfind(b"\n", max(0, at - _LONG_LINE), at) + 1
            is_qualifier = data.startswith(b".", at + len(name.encode()))
            if not start or (not is_qualifier and _DECLARING.fullmatch(data, start, at)):
                return True
        return False

    def may_start_method(self, data: bytes, at: int, name: str) -> bool:
        return data[max(0, at - _LONG_LINE) : at].rstrip().endswith((b")", b"*/"))

    def published_name(self, project: str) -> str | None:
        folder = "" if project == "." else project
        return next((name for name, folders in self._modules.items() if folder in folders), None)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        modules: dict[str, list[str]] = {}
        for path in self.tree.paths:
            if path.endswith("go.mod") and (named := _MODULE.search(self.sources.searchable(path))):
                name = named[1].decode("utf-8", "replace")
                modules.setdefault(name, []).append(path.rpartition("/")[0])
        return modules

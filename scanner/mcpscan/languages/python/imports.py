"""Which file of the repository a Python import means, if any."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from mcpscan.languages.imports import Imports, LocalModule, inside
from mcpscan.tree.layout import folders_above

_FROM = re.compile(
    rb"from[ \t]+([\w.]+)[ \t]+import\b[ \t]*(\((?:#[^\n]*|[^()])*+|(?:\\\r?\n|[^\n#])*+)"
)
_IMPORT = re.compile(rb"import[ \t]+([\w.]+(?: as \w+)?(?:, *[\w.]+(?: as \w+)?)*)")
_WORD, _DOTTED = re.compile(rb"\w+"), re.compile(rb"[\w.]+")
_PROJECT_NAME = re.compile(rb"^\s*name\s*=\s*[\"']?([\w.-]+)", re.MULTILINE)


class PythonImports(Imports):
    def search(self, data: bytes) -> Iterable[bytes]:
        found = [
            module
            for match in _IMPORT.finditer(data)
            if _starts_statement(data, match.start())
            for module in _DOTTED.findall(match[1])
        ]
        for module, names in _FROM.findall(data):
            package = module if module.endswith(b".") else module + b"."
            found += [module, *(package + n for n in _WORD.findall(names) if n in self._stems)]
        return found

    def resolve(self, written: str, importer: str) -> LocalModule | None:
        relative = written.lstrip(".").replace(".", "/")
        above = list(folders_above(importer))
        if dots := len(written) - len(written.lstrip(".")):
            is_inside = dots <= len(above)
            return self._at(inside(above[dots - 1], relative), written) if is_inside else None
        if written.partition(".")[0] in sys.stdlib_module_names:
            return None
        namespace = None
        for folder in self._roots(written, above):
            found = self._at(inside(folder, relative), written)
            if found and found.unit:
                return None if self._is_the_library(written, found.unit) else found
            namespace = namespace or found
        return namespace

    def submodule(self, package: LocalModule, name: str) -> LocalModule | None:
        if package.folder is None:
            return None
        return self._at(inside(package.folder, name), f"{package.written}.{name}")

    def keys_of_unit(self, unit: str) -> Iterable[str]:
        folder, _, name = unit.rpartition("/")
        stem = name.partition(".")[0]
        return [folder.rpartition("/")[2], ""] if stem == "__init__" else [stem]

    def key_of_import(self, written: str, importer: str) -> str:
        return written.rpartition(".")[2]

    def may_start_method(self, data: bytes, at: int, name: str) -> bool:
        return data[max(0, at - 100) : at].rstrip(b" \t\\\r\n").endswith(b"def")

    def passes_everything_on(self, data: bytes) -> bool:
        return b"import *" in data

    def sees_outer_project(self) -> bool:
        return True

    def published_name(self, project: str) -> str | None:
        for manifest in ("pyproject.toml", "setup.cfg", "setup.py"):
            path = manifest if project == "." else f"{project}/{manifest}"
            if self.tree.has_file(path) and (
                named := _PROJECT_NAME.search(self.sources.searchable(path))
            ):
                return re.sub(r"[-_.]+", "-", named[1].decode()).lower()
        return None

    def _roots(self, written: str, above: list[str]) -> Iterator[str]:
        for folder in above:
            yield folder
            yield inside(folder, "src")
        elsewhere = self._packages.get(written.partition(".")[0], [])
        # Of several copies of a workspace, the importer's own is the nearest.
        for folder in above:
            if near := [r for r in elsewhere if not folder or f"{r}/".startswith(f"{folder}/")]:
                yield from near if len(near) == 1 else ()
                return

    def _at(self, base: str, written: str) -> LocalModule | None:
        if self.tree.has_file(package := inside(base, "__init__.py")):
            return LocalModule(written, package, base)
        if self.tree.has_file(f"{base}.py"):
            return LocalModule(written, f"{base}.py")
        return LocalModule(written, None, base) if self.tree.has_folder(base) else None

    def _is_the_library(self, written: str, path: str) -> bool:
        """In a library's own repository, its examples use it as anybody else would."""
        if not self.libraries.is_library(written):
            return False
        name = self.published_name(self.tree.project_of(path))
        return name is not None and self.libraries.is_published_as(written, name)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The top-level packages of each project, and the folders that hold them."""
        packages: dict[str, list[str]] = {}
        for path in self.tree.paths:
            if path.endswith("/__init__.py"):
                holder, _, name = path.removesuffix("/__init__.py").rpartition("/")
                project = self.tree.project_of(inside(holder, name))
                if holder in (project, f"{project}/src"):
                    packages.setdefault(name, []).append(holder)
        return packages

    @cached_property
    def _stems(self) -> frozenset[bytes]:
        """The names that can be submodules in `from package import name`."""
        paths = (path for path in self.tree.paths if path.endswith(".py"))
        keys = (key for path in paths for key in self.keys_of_unit(path))
        return frozenset(key.encode("utf-8", "replace") for key in keys)


def _starts_statement(data: bytes, at: int) -> bool:
    """A quote is where a notebook's line starts."""
    before = data[data.rfind(b"\n", 0, at) + 1 : at].rstrip()
    return before[-1:] in b':;"\xbf\r'

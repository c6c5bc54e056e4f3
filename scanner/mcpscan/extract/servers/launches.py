"""The identities that start a server: a script, a module, a command or a package."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from mcpscan.documents import parse_documents
from mcpscan.extract.manifests.dependency import table, text_at
from mcpscan.extract.servers.built import Built
from mcpscan.extract.servers.project import Project
from mcpscan.identity.packages import normal_pypi_name
from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.layout import join_inside

# A compiled script and its source differ in these folders, and in their suffix.
_BUILD_FOLDERS = frozenset({"src", "dist", "build", "out", "lib", "esm", "cjs"})
# What runs when a folder is named.
_MAIN_STEMS = ("__main__", "index", "main")
_GO_MODULE = re.compile(rb'^module\s+"?([^\s"]+)', re.MULTILINE)
_GO_PROGRAM = re.compile(rb"^func main\(", re.MULTILINE)
# An identity, and the files that it may start.
Launch = tuple[str, list[str]]


class Launches:
    def __init__(self, project: Project, servers: list[Built]) -> None:
        """`servers` are those that can run by themselves."""
        self._project, self._index, self._servers = project, project.index, servers
        self._by_stem: dict[str, list[str]] = {}
        for path in self._index.projects.files.get(project.folder, ()):
            self._by_stem.setdefault(_stem(path), []).append(path)

    def identities(self, sighted: Iterable[str]) -> dict[Built, set[str]]:
        """Those that the manifest gives, and those of `sighted` that lead to a server."""
        found = {built: {f"local:{built.place.path}"} for built in self._servers}
        for identity, starts in (*self._published(), *self._sighted(sighted)):
            for start in starts:
                for built in self._started_by(start):
                    found[built].add(identity)
        return found

    def _started_by(self, start: str) -> list[Built]:
        for paths in self._project.imported_from(start):
            if found := [built for built in self._servers if built.place.path in paths]:
                return found
        return []

    def _sighted(self, identities: Iterable[str]) -> Iterator[Launch]:
        for identity in identities:
            kind, _, name = identity.partition(":")
            if kind == "local":
                is_project = posixpath.normpath(name) == self._project.folder
                whole = (
                    [path for _, starts in self._published() for path in starts]
                    if is_project
                    else []
                )
                yield identity, self._files_at(name) or whole
            elif kind == "module":
                yield identity, self._module_files(name)

    def _files_at(self, path: str) -> list[str]:
        """A script, the source that it is compiled from, or the main file of a folder."""
        stems = (_stem(path), *(_stem(f"{path}/{main}.x") for main in _MAIN_STEMS))
        found = next(filter(None, map(self._by_stem.get, stems)), [])
        return [path] if path in found else found

    def _module_files(self, name: str) -> list[str]:
        homes = {built.place.path for built in self._servers}
        # Not the index's own look-up, for which no file imports itself.
        resolve = self._index.imports.resolve
        found = (resolve(n, home) for home in homes for n in (f"{name}.__main__", name))
        return sorted({source.unit for source in found if source and source.unit})

    def _published(self) -> Iterator[Launch]:
        readers = {"npm": self._npm, "pypi": self._python, "go": self._go}
        if reader := readers.get(self._index.language.ecosystem):
            yield from reader()

    def _npm(self) -> Iterator[Launch]:
        manifest = table(self._manifest("package.json"))
        name, written = text_at(manifest, "name"), manifest.get("bin")
        scripts = (
            written if isinstance(written, dict) else {(name or "").rpartition("/")[2]: written}
        )
        folder = self._project.folder
        commands = {
            command: self._files_at(join_inside(folder, script) or "")
            for command, script in scripts.items()
            if isinstance(script, str)
        }
        yield from self._package(name and f"npm:{name}", commands)

    def _python(self) -> Iterator[Launch]:
        manifest = self._manifest("pyproject.toml")
        tables = table(manifest, "project"), table(manifest, "tool", "poetry")
        name = next(filter(None, (text_at(found, "name") for found in tables)), None)
        commands = {
            command: self._module_files(target.partition(":")[0].strip())
            for found in tables
            for command, target in table(found, "scripts").items()
            if isinstance(target, str)
        }
        yield from self._package(name and f"pypi:{normal_pypi_name(name)}", commands)
        if name:
            module = normal_pypi_name(name).replace("-", "_")
            yield f"module:{module}", self._module_files(module)

    def _go(self) -> Iterator[Launch]:
        folder, read = self._project.folder, self._index.sources.searchable
        manifest = join_inside(folder, "go.mod") or ""
        module = _GO_MODULE.search(read(manifest)) if self._index.tree.has_file(manifest) else None
        for path in self._index.files_holding("main", [folder], tests=False) if module else ():
            if module and _GO_PROGRAM.search(read(path)):
                inner = posixpath.relpath(posixpath.dirname(path) or ".", folder)
                package = posixpath.normpath(f"{module[1].decode('utf-8', 'replace')}/{inner}")
                yield f"go:{package}", [path]
                yield f"command:{posixpath.basename(package)}", [path]

    def _package(self, identity: str | None, commands: Mapping[str, list[str]]) -> Iterator[Launch]:
        """Where a bundler hides which file a command starts, a project's only server is meant."""
        only = [built.place.path for built in self._servers] if len(self._servers) == 1 else []
        for command, starts in commands.items():
            yield f"command:{command}", starts or only
        if identity and commands:
            yield identity, [path for starts in commands.values() for path in starts or only]

    def _manifest(self, name: str) -> object:
        """One that cannot be read is reported by the reader of dependencies."""
        path = join_inside(self._project.folder, name) or name
        if not self._index.tree.has_file(path):
            return None
        try:
            return next(iter(parse_documents(path, self._index.sources.searchable(path))), None)
        except Unreadable:
            return None


def _stem(path: str) -> str:
    *folders, name = posixpath.normpath(path).split("/")
    return "/".join([*(f for f in folders if f not in _BUILD_FOLDERS), posixpath.splitext(name)[0]])

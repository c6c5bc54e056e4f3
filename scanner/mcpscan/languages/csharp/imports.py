import re
from collections.abc import Iterable
from functools import cached_property

from mcpscan.languages.imports import Libraries, inside
from mcpscan.languages.namespaced.imports import TYPE_DECLARATION, NamespaceImports, decoded
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.rulebook.frameworks import dotnet_frameworks
from mcpscan.tree.layout import folders_above
from mcpscan.tree.sources import SourceBytes

_USING = re.compile(rb"using\s++(?:static\s++|\w++\s*+=\s*+)?(?:global::)?([\w.]++)\s*+;")
_GLOBAL_USING = re.compile(rb"global\s++using\s++(?:global::)?([\w.]++)\s*+;")
_PROJECT_USING = re.compile(rb"""<Using\s++Include=["']([\w.]++)["']\s*+/>""")
_EXTENSION = re.compile(rb"\(\s*+this\s++[\w(]")
_NAME_BEFORE = re.compile(rb"(\w++)(?:<[^<>()]*+>)?\Z")


class CSharpImports(NamespaceImports):
    SUFFIXES = (".cs", ".csx")
    NAMESPACE = re.compile(rb"namespace\s++([\w.]++)\s*+[;{]")

    def __init__(self, sources: SourceBytes, libraries: Libraries) -> None:
        super().__init__(sources, libraries)
        self._global_usings: dict[str, list[str]] = {}
        self._extensions: dict[str, dict[str, dict[str, str]]] = {}

    def search(self, data: bytes) -> Iterable[bytes]:
        return _USING.findall(data)

    def implied(self, path: str) -> list[str]:
        """The namespaces round the file's own, and the `global using`s of its project."""
        outer = [
            ".".join(words[:count])
            for words in (name.split(".") for name in self.namespaces_of(path))
            for count in range(len(words), 0, -1)
        ]
        return [*outer, "", *self._usings_of(self.tree.project_of(path))]

    def _usings_of(self, project: str) -> list[str]:
        if project not in self._global_usings:
            ask = self.sources.ask
            found = [
                name
                for path in self._by_project.get(project, ())
                for name in ask(path, _GLOBAL_USING.findall)
            ]
            start = inside("" if project == ROOT_PROJECT else project, "file")
            shared = (inside(folder, "Directory.Build.props") for folder in folders_above(start))
            for path in (*self._project_files(project), *filter(self.tree.has_file, shared)):
                found += ask(path, _PROJECT_USING.findall)
            names = [*map(decoded, found), *dotnet_frameworks().implicit_namespaces]
            self._global_usings[project] = names
        return self._global_usings[project]

    def _project_files(self, project: str) -> list[str]:
        paths = self.tree.files_in("" if project == ROOT_PROJECT else project)
        return [path for path in paths if path.endswith(".csproj")]

    def published_name(self, project: str) -> str | None:
        return next((path.rpartition("/")[2] for path in self._project_files(project)), None)

    def may_provide(self, data: bytes) -> bool:
        return any(word.encode() in data for word in providing_words())

    def extension(self, namespace: str, method: str, user: str) -> tuple[str, str] | None:
        """The file and the class that declare an extension method."""
        if namespace not in self._extensions:
            table = self._extensions[namespace] = {}
            for path in self.namespaces.get(namespace, ()):
                for name, owner in self.sources.ask(path, _extensions_in):
                    table.setdefault(name, {})[path] = owner
        owners = self._extensions[namespace].get(method, {})
        return next(((path, owners[path]) for path in self.usable(owners, namespace, user)), None)

    @cached_property
    def _by_project(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self.paths:
            files.setdefault(self.tree.project_of(path), []).append(path)
        return files


def _extensions_in(data: bytes) -> list[tuple[str, str]]:
    starts = [found.start() for found in _EXTENSION.finditer(data)]
    classes = [
        found
        for found in (TYPE_DECLARATION.finditer(data) if starts else ())
        if b"static " in found[0]
    ]
    extensions = []
    for at in starts:
        while classes[1:] and classes[1].start() < at:
            del classes[0]
        if classes and (named := _NAME_BEFORE.search(data[max(0, at - 200) : at])):
            extensions.append((decoded(named[1]), decoded(classes[0][2])))
    return extensions


def providing_words() -> tuple[str, ...]:
    return (*dotnet_frameworks().registering, *dotnet_frameworks().configuring)

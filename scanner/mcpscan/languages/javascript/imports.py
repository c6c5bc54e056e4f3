"""Node and TypeScript imports: extensions, index files, tsconfig paths and workspaces."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from mcpscan.languages.imports import Imports, Libraries, LocalModule
from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.layout import folders_above, join_inside
from mcpscan.tree.sources import SourceBytes

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs")
_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:esm|cjs|src)/)?")
_FROM = re.compile(rb"from[\s\xc2\xa0]*+['\"]([^'\"\n]++)")
_LOADED = [
    re.compile(rb"%b\s*+\(?\s*+['\"]([^'\"\n]++)" % word) for word in (b"require", b"import")
]


class NodeImports(Imports):
    def __init__(self, sources: SourceBytes, libraries: Libraries) -> None:
        super().__init__(sources, libraries)
        self._documents: dict[str, dict[str, Any]] = {}
        self._aliases: dict[str, list[tuple[str, str, str]]] = {}
        self._bare_keys: dict[tuple[str, str], str | None] = {}

    def search(self, data: bytes) -> Iterable[bytes]:
        return [written for pattern in (_FROM, *_LOADED) for written in pattern.findall(data)]

    def resolve(self, written: str, importer: str) -> LocalModule | None:
        if written.startswith("."):
            attempts: Iterable[tuple[str, str]] = [(importer.rpartition("/")[0], written)]
        else:
            attempts = (
                () if self.libraries.is_library(written) else self._attempts(written, importer)
            )
        path = next(filter(None, (self._file(*attempt) for attempt in attempts)), None)
        return LocalModule(written, path) if path else None

    def keys_of_unit(self, unit: str) -> list[str]:
        folder, _, name = unit.rpartition("/")
        stem = name.partition(".")[0]
        return (
            [folder.rpartition("/")[2].partition(".")[0], stem, ""] if stem == "index" else [stem]
        )

    def key_of_import(self, written: str, importer: str) -> str | None:
        if written.startswith("."):
            return written.rstrip("/").rpartition("/")[2].partition(".")[0]
        # An alias or a workspace's name says nothing of the file's own.
        key = written, self.tree.project_of(importer)
        if key not in self._bare_keys:
            found = self.resolve(written, importer)
            self._bare_keys[key] = (
                self.keys_of_unit(found.unit)[0] if found and found.unit else None
            )
        return self._bare_keys[key]

    def passes_everything_on(self, data: bytes) -> bool:
        return any(word in data for word in (b"export *", b"module.exports", b"__exportStar"))

    def published_name(self, project: str) -> str | None:
        name = self._package_name("" if project == "." else project)
        return f'"{name}"' if name and not self.libraries.is_library(name) else None

    def _file(self, folder: str, relative: str) -> str | None:
        base = join_inside(folder, relative)
        if base is None:
            return None
        stem, has_file = _COMPILED.sub("", base), self.tree.has_file
        if (
            has_file(base)
            and (stem != base or base.endswith((".json", ".vue", ".svelte")))
            and ".d." not in base
        ):
            return base
        stems = (stem, f"{base}/index" if base else "index")
        return next((s + e for s in stems for e in _EXTENSIONS if has_file(s + e)), None)

    def _attempts(self, written: str, importer: str) -> Iterator[tuple[str, str]]:
        for pattern, folder, target in self._aliases_for(importer):
            before, star, after = pattern.partition("*")
            if written == pattern or (
                star and written.startswith(before) and written.endswith(after)
            ):
                yield folder, target.replace("*", written[len(before) : len(written) - len(after)])
        parts = written.split("/")
        length = 2 if written.startswith("@") else 1
        folders = self._workspaces.get("/".join(parts[:length]), [])
        if folders:
            folder = max(folders, key=lambda other: _shared_length(other, importer))
            subpath = "/".join(parts[length:])
            for entry in (*self._entries(folder, subpath), *([subpath] if subpath else [])):
                yield folder, _BUILD_FOLDER.sub("src/", entry)
                yield folder, entry
            yield folder, f"src/{subpath}"
            yield folder, subpath

    def _entries(self, folder: str, subpath: str) -> Iterator[str]:
        manifest = self._document(join_inside(folder, "package.json") or "")
        exports = manifest.get("exports")
        key = f"./{subpath}" if subpath else "."
        pending = [
            exports.get(key, None if subpath else exports) if isinstance(exports, dict) else exports
        ]
        pending += [] if subpath else [manifest.get("module"), manifest.get("main")]
        for entry in pending:
            if isinstance(entry, dict):
                pending += [value for name, value in entry.items() if not name.startswith(".")]
            elif isinstance(entry, str):
                yield entry

    def _aliases_for(self, importer: str) -> list[tuple[str, str, str]]:
        """Patterns, each with the folder and the target that it leads to."""
        start = importer.rpartition("/")[0]
        if start not in self._aliases:
            names = ("tsconfig.json", "tsconfig.app.json", "jsconfig.json", "package.json")
            paths = [
                f"{f}/{name}" if f else name for f in folders_above(importer) for name in names
            ]
            self._aliases[start] = [
                alias
                for path in paths
                if self.tree.has_file(path)
                for alias in self._declared(path, ())
            ]
        return self._aliases[start]

    def _declared(self, path: str, seen: tuple[str, ...]) -> Iterator[tuple[str, str, str]]:
        document, folder = self._document(path), path.rpartition("/")[0]
        options = document.get("compilerOptions")
        options = options if isinstance(options, dict) else {}
        base_url = options.get("baseUrl")
        base = join_inside(folder, base_url) if isinstance(base_url, str) else folder
        table = options.get("paths") or document.get("imports")
        for pattern, targets in (
            table.items() if isinstance(table, dict) and base is not None else ()
        ):
            for target in targets if isinstance(targets, list) else [targets]:
                if isinstance(target, str):
                    yield pattern, base or "", target
        if base_url and base is not None:
            yield "*", base, "*"
        parent = document.get("extends")
        if isinstance(parent, str) and path not in seen:
            inherited = join_inside(folder, parent.removesuffix(".json") + ".json")
            yield from self._declared(inherited or "", (*seen, path))

    def _document(self, path: str) -> dict[str, Any]:
        """A file that can't be read resolves nothing, and is not this module's to report."""
        if path not in self._documents:
            try:
                data = self.tree.read(path, MEGABYTE)
                try:
                    content = json.loads(data)
                except (ValueError, RecursionError):
                    from mcpscan.documents import parse_documents

                    content = next(iter(parse_documents(path, data)), None)
            except Unreadable:
                content = None
            self._documents[path] = content if isinstance(content, dict) else {}
        return self._documents[path]

    def _package_name(self, folder: str) -> str | None:
        name = self._document(join_inside(folder, "package.json") or "").get("name")
        return name if isinstance(name, str) else None

    @cached_property
    def _workspaces(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path in self.tree.paths:
            if path.endswith("package.json") and (
                name := self._package_name(path.rpartition("/")[0])
            ):
                packages.setdefault(name, []).append(path.rpartition("/")[0])
        return packages


def _shared_length(one: str, other: str) -> int:
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(one))

"""Which of a repository's projects can import from which, by their places and their manifests."""

from collections.abc import Iterable
from functools import cached_property

from mcpscan.languages.imports import Imports
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.tree.layout import folders_above, is_manifest


class Projects:
    def __init__(self, imports: Imports, paths: Iterable[str]) -> None:
        self._imports, self._tree = imports, imports.tree
        self.files: dict[str, list[str]] = {}
        for path in paths:
            self.files.setdefault(self._tree.project_of(path), []).append(path)
        self._dependents: dict[str, list[str]] = {}

    def dependents(self, project: str) -> list[str]:
        """The project itself, those round it, and those whose manifests name it."""
        if project not in self._dependents:
            name = self._imports.published_name(project)
            spelt = _folded(name.encode("utf-8", "replace")) if name else None
            above = {folder or ROOT_PROJECT for folder in folders_above(f"{project}/x")}
            start = "" if project == ROOT_PROJECT else f"{project}/"
            self._dependents[project] = [
                other
                for other in self.files
                if other in above
                or (self._imports.sees_outer_project() and other.startswith(start))
                or (spelt and spelt in self._manifests[other])
            ]
        return self._dependents[project]

    def manifest_names(self, project: str, text: str) -> bool:
        return _folded(text.encode()) in self._manifests.get(project, b"")

    def with_dependencies(self, projects: Iterable[str]) -> list[str]:
        """The projects, and all that they can import from, directly or not."""
        found = dict.fromkeys(projects)
        pending = list(found)
        for project in pending:
            fresh = [other for other in self._dependencies.get(project, ()) if other not in found]
            found |= dict.fromkeys(fresh)
            pending += fresh
        return pending

    @cached_property
    def _dependencies(self) -> dict[str, list[str]]:
        dependencies: dict[str, list[str]] = {}
        for project in self.files:
            for dependent in self.dependents(project):
                dependencies.setdefault(dependent, []).append(project)
        return dependencies

    @cached_property
    def _manifests(self) -> dict[str, bytes]:
        texts = {}
        for project in self.files:
            paths = self._tree.files_in("" if project == ROOT_PROJECT else project)
            read = map(self._imports.sources.searchable, filter(is_manifest, paths))
            texts[project] = _folded(b"\n".join(read))
        return texts


def _folded(text: bytes) -> bytes:
    return text.lower().replace(b"_", b"-")

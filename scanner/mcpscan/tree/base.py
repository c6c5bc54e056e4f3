"""One interface for a folder, a git revision and a test's files."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.tree.layout import is_manifest

MEGABYTE = 1 << 20


class Tree(ABC):
    """Paths are POSIX and relative to the root. Only a listed path can be read."""

    # Whether a forked process can read it too.
    survives_fork = False

    def __init__(self, paths: Iterable[str], diagnostics: Iterable[Diagnostic] = ()) -> None:
        self.paths = sorted(paths)
        self.diagnostics = list(diagnostics)
        self._listed = frozenset(self.paths)
        self._projects = {"": ROOT_PROJECT}

    @abstractmethod
    def _read(self, path: str, limit: int) -> bytes:
        """At most `limit + 1` bytes of a listed file. Raises Unreadable. Safe on any thread."""

    def read(self, path: str, limit: int) -> bytes:
        if path not in self._listed:
            raise Unreadable("unreadable", "the file is not in the scanned tree")
        data = self._read(path, limit)
        if len(data) > limit:
            raise Unreadable("limit", f"larger than the file size limit of {limit // MEGABYTE} MB")
        return data

    def holds(self, path: str, data: bytes) -> bool:
        """Whether the file's content is `data`. Raises Unreadable."""
        return self._read(path, len(data)) == data

    def depends_on(self, key: str) -> None:  # noqa: B027 - only a WatchedTree has a use for it
        """Says that the work at hand rests on this file, or on the config entries of this name."""

    def versions(self, path: str) -> tuple[bytes, bytes] | None:
        """Of a file that a change edited: its content in the base, and here."""
        return None

    def has_file(self, path: str) -> bool:
        return path in self._listed

    def has_folder(self, path: str) -> bool:
        """The root is the folder ""."""
        return path in self._folders

    def files_in(self, folder: str) -> list[str]:
        return self._folders.get(folder, [])

    def project_of(self, path: str) -> str:
        """The folder of the manifest nearest to a file, else ROOT_PROJECT."""
        folder = path.rpartition("/")[0]
        passed = []
        while folder not in self._projects:
            if any(map(is_manifest, self.files_in(folder))):
                self._projects[folder] = folder
            else:
                passed.append(folder)
                folder = folder.rpartition("/")[0]
        project = self._projects[folder]
        for below in passed:
            self._projects[below] = project
        return project

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {"": []}
        for path in self.paths:
            parent = folder = path.rpartition("/")[0]
            while parent not in folders:
                folders[parent] = []
                parent = parent.rpartition("/")[0]
            folders[folder].append(path)
        return folders


class MemoryTree(Tree):
    def __init__(self, files: Mapping[str, str | bytes]) -> None:
        super().__init__(files)
        self._files = files

    def _read(self, path: str, limit: int) -> bytes:
        content = self._files[path]
        return content.encode() if isinstance(content, str) else content

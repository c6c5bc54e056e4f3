"""A tree's source files, by language. All that reads code shares one, so each is read once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.records import Place
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.sources import SourceBytes

if TYPE_CHECKING:
    from mcpscan.languages.language import Language

# From a setting's name and the file that reads it, to its value in each of the application's files.
SettingsReader = Callable[[str, str], list[tuple[object, Place]]]
_MAX_SCRIPT_BYTES = 4 * MEGABYTE


class Codebase:
    def __init__(self, tree: Tree, settings: SettingsReader = lambda name, reader: []) -> None:
        self.settings = settings
        self.tree, self.sources = tree, SourceBytes(tree)

    @cached_property
    def files(self) -> dict[Language, list[str]]:
        if not self.tree.paths:
            return {}
        from mcpscan.languages.known import language_of, language_of_script

        files: dict[Language, list[str]] = {}
        for path in self.tree.paths:
            language = language_of(path)
            if language is None and "." not in path.rpartition("/")[2]:
                language = language_of_script(self._script(path))
            if language:
                files.setdefault(language, []).append(path)
        return files

    def unread(self) -> dict[str, Diagnostic]:
        """The source files whose bytes could not be had."""
        failed = self.sources.unreadable
        return {
            path: failed[path] for paths in self.files.values() for path in paths if path in failed
        }

    def _script(self, path: str) -> bytes:
        try:
            return self.tree.read(path, _MAX_SCRIPT_BYTES)
        except Unreadable:
            return b""

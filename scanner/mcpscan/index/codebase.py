"""A tree's source files, by language. All that reads code shares one, so each is read once."""

from __future__ import annotations

import gc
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
_BYTES_BETWEEN_COLLECTIONS = 1_000_000


class Codebase:
    # Bytes of source whose syntax trees this process has finished with, and not yet freed.
    _discarded_bytes = 0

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

    @classmethod
    def discard(cls, source_bytes: int) -> None:
        cls._discarded_bytes += source_bytes

    @classmethod
    def free_discarded(cls) -> None:
        """A collection takes about 0.1 s, so it waits until there is much to free."""
        if cls._discarded_bytes > _BYTES_BETWEEN_COLLECTIONS:
            gc.collect(0)
            cls._discarded_bytes = 0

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

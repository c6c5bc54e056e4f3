"""A parsed Java or C# file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.languages.ir import Provider, Scope
from mcpscan.languages.module import Module
from mcpscan.languages.parsing import Parsed

if TYPE_CHECKING:
    from mcpscan.languages.namespaced.imports import NamespaceImports


class ClassModule(Module):
    # Set before anything is lowered.
    imports: NamespaceImports

    def __init__(self, path: str, parsed: Parsed, providing_words: tuple[str, ...]) -> None:
        super().__init__(path, parsed)
        self._providing_words = providing_words
        # What has been lowered so far.
        self.provided: list[Provider] = []

    def providers(self) -> list[Provider]:
        for word in self._providing_words:
            for at in self.offsets(word):
                self.scope_at(at)
        return self.provided

    def scopes_writing(self, text: str, within: Scope) -> list[Scope]:
        """A field is written with or without `this.` before it."""
        word = text.strip(".<>")
        found = [*super().scopes_writing(word, within), *super().scopes_writing(f".{word}", within)]
        return list(dict.fromkeys(found))

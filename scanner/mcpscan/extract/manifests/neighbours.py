"""The other build files that a Maven, Gradle or .NET manifest takes names and versions from."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from mcpscan.extract.manifests.dependency import Dependency
from mcpscan.extract.manifests.xml_tree import Element, parse_xml
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.frameworks import java_frameworks
from mcpscan.tree.layout import folders_above

_MAX_ROUNDS = 8
_MAX_TEXT = 1000


class Neighbours:
    def __init__(self, read: Callable[[str], str | None], diagnostics: list[Diagnostic]) -> None:
        """`read` gives None for a file that is not there."""
        self.text, self.diagnostics = cache(read), diagnostics
        self._roots: dict[str, Element | None] = {}

    def above(self, path: str, *names: str) -> Iterator[str]:
        """The files of those names beside the manifest and above it, the nearest first."""
        paths = (posixpath.join(folder, name) for folder in folders_above(path) for name in names)
        return (other for other in paths if self.text(other) is not None)

    def xml(self, path: str) -> Element | None:
        if path not in self._roots:
            self._roots[path], text = None, self.text(path)
            try:
                self._roots[path] = None if text is None else parse_xml(text)
            except Unreadable as error:
                self.diagnostics.append(error.at(path))
        return self._roots[path]


def expanded(text: str, reference: re.Pattern[str], values: Mapping[str, str]) -> str | None:
    """None if a reference has no value, or goes round in a circle."""
    for _ in range(_MAX_ROUNDS):
        names = reference.findall(text)
        if not names:
            return text
        if not all(name in values and len(text + values[name]) < _MAX_TEXT for name in names):
            return None
        text = reference.sub(lambda found: values[found[1]], text)
    return None


def library(identity: str, line: int, version: str | None) -> list[Dependency]:
    """Only those that the catalog names. A server of these ecosystems is run, not depended on."""
    known = _libraries().get(identity.lower())
    # `[1.2.3]` is exactly that version, and Gradle's `1.+` floats.
    version = re.sub(r"^\[([^,]+)\]$", r"\1", version or "").replace(".+", ".*")
    return [Dependency(known, line, version or None)] if known else []


def bom_version(group: str, imported: Mapping[tuple[str, str], str | None]) -> str | None:
    """A bill of materials is not fetched, but some give their own version to their whole group."""
    boms = java_frameworks().uniform_boms
    return next((v for (own, name), v in imported.items() if own == group and name in boms), None)


@cache
def _libraries() -> dict[str, str]:
    return {identity.lower(): identity for identity in catalog().sdks}

"""How a language's files refer to each other.

A *unit* is what an import names, and what shares one set of top-level names: a file in Python or
JavaScript, a folder in Go.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from mcpscan.model.patterns import lazy_pattern
from mcpscan.tree.sources import SourceBytes

if TYPE_CHECKING:
    from mcpscan.languages.module import Module

_BEFORE_OPERAND = (*(bytes([c]) for c in b".=([,:|&!+"), b"->", b" return", b" await")
_AFTER_OPERAND = lazy_pattern(rb"[.,:;)]|(?<=\$)\{| +[\w|&+]")


class Libraries(Protocol):
    """What the rules know of other people's packages."""

    def is_library(self, module: str) -> bool: ...

    def is_published_as(self, module: str, distribution: str) -> bool: ...

    def offers(self, module: str, name: str) -> bool: ...


class LocalModule(NamedTuple):
    """What an import means, where that is in the repository."""

    written: str
    # None for a bare folder of modules.
    unit: str | None
    # Where its submodules are, if it can have any.
    folder: str | None = None
    # The files that it means, where that is not the whole unit.
    files: tuple[str, ...] = ()


def inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


class Imports(ABC):
    def __init__(self, sources: SourceBytes, libraries: Libraries) -> None:
        self.sources, self.tree, self.libraries = sources, sources.tree, libraries

    @abstractmethod
    def search(self, data: bytes) -> Iterable[bytes]:
        """The imports in a file that is not parsed. It may give too many, but never too few."""

    @abstractmethod
    def resolve(self, written: str, importer: str) -> LocalModule | None:
        """None for a library. The answer may depend on the importer's folder, not on its name."""

    @abstractmethod
    def keys_of_unit(self, unit: str) -> Iterable[str]:
        """Each key that `key_of_import` can give for an import of the unit."""

    @abstractmethod
    def key_of_import(self, written: str, importer: str) -> str | None:
        """Something cheap to file an import under, so that few have to be resolved."""

    @abstractmethod
    def published_name(self, project: str) -> str | None:
        """What another project's manifest spells if it depends on this one."""

    def unit_of(self, path: str) -> str:
        return path

    def implied(self, path: str) -> list[str]:
        """What a file imports without saying so."""
        return []

    def link(self, module: Module) -> None:  # noqa: B027
        """For a lowering that has to ask about other files."""

    def may_provide(self, data: bytes) -> bool:
        """Whether a file may give a framework something to inject."""
        return False

    def submodule(self, package: LocalModule, name: str) -> LocalModule | None:
        return None

    def may_declare(self, data: bytes, name: str) -> bool:
        """Whether a file that holds the word may declare it at its top level."""
        return True

    def may_start_method(self, data: bytes, at: int, name: str) -> bool:
        """False where the name is a member's, an operand or a word of prose."""
        is_operand = data[max(0, at - 8) : at].rstrip(b" ").endswith(_BEFORE_OPERAND)
        end = at + len(name.encode("utf-8", "replace"))
        return not is_operand and not _AFTER_OPERAND.match(data, end)

    def passes_everything_on(self, data: bytes) -> bool:
        """Whether a file may export names that it does not spell."""
        return False

    def sees_outer_project(self) -> bool:
        """Whether a project can import from one round it that its manifest does not name."""
        return False

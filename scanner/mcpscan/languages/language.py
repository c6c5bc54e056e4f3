"""All that the engine knows of a language. docs/architecture.md shows how to add one."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mcpscan.rulebook.packages import PackageSyntax

if TYPE_CHECKING:
    from mcpscan.languages.imports import Imports, Libraries
    from mcpscan.languages.module import Module
    from mcpscan.tree.sources import SourceBytes


def spelt(operations: Mapping[str, str]) -> dict[str, str]:
    """Turns "operation: its names, with spaces between" into "name: operation"."""
    return {name: operation for operation, names in operations.items() for name in names.split()}


@dataclass(frozen=True, eq=False)
class Builtins:
    """The standard library, as far as it makes command lines, URLs and tables of them."""

    # By dotted name: an operation of evaluate/intrinsics.py, or ".name" for one of
    # evaluate/methods.py that is applied to the first argument.
    functions: Mapping[str, str]
    # By name: an operation of evaluate/methods.py.
    methods: Mapping[str, str]
    # By name: a part of a path or a URL, as evaluate/paths.py calls it.
    attributes: Mapping[str, str] = field(default_factory=dict)
    # By name: the position in a map's entry that an attribute reads.
    pair_parts: Mapping[str, int] = field(default_factory=dict)
    # By dotted name: text, which may be a hole.
    constants: Mapping[str, str] = field(default_factory=dict)
    # Names that stand for the path of the source "file", or of its "folder".
    locations: Mapping[str, str] = field(default_factory=dict)
    # Maps of the environment's variables, and whether `map.NAME` reads one as `map["NAME"]` does.
    environments: Mapping[str, bool] = field(default_factory=dict)
    # Objects whose attributes are the global names.
    global_objects: frozenset[str] = frozenset()
    # The built-in types that a program can test for: "text", "list" or "map".
    types: Mapping[str, str] = field(default_factory=dict)
    # The methods that a `with` block calls on the object that it enters.
    entering: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    # The kind of identity that its packages have, such as "pypi".
    ecosystem: str
    # In lower case, with the dot.
    suffixes: tuple[str, ...]
    # From a path and its bytes. It imports the lowering itself, which most scans never need.
    read: Callable[[str, bytes], Module]
    imports: Callable[[SourceBytes, Libraries], Imports]
    builtins: Builtins
    packages: PackageSyntax
    # Finds the text that lists a class's bases. None, if classes are not extended.
    base_lists: re.Pattern[bytes] | None = None
    # Files with one of the suffixes that hold no code.
    skipped_endings: tuple[str, ...] = ()
    # Programs that a `#!` line names.
    interpreters: tuple[str, ...] = ()
    # Whether a class's members are variables in its body, outside its methods.
    members_visible_in_class: bool = False
    # Whether a class's methods may be declared in other files of its unit, as `Type.method`.
    detached_methods: bool = False
    # Whether a class can be kept in a variable or a table, and called from there.
    classes_are_values: bool = False
    # Whether passing a null gives a parameter its default.
    null_takes_default: bool = False
    # Whether a loop over a map gives pairs of a key and a value, rather than keys.
    loops_over_pairs: bool = False
    # Whether a pattern can read an attribute with no dot before it, as `{url} = options` does.
    takes_objects_apart: bool = False
    # Whether a method or an inner class can be named in another file with no dot before it.
    implicit_receivers: bool = False
    # Whether a keyword of a constructor's call may set a field, after the constructor has run.
    keywords_set_fields: bool = False
    # Whether a call must give each parameter an argument, and no more.
    counts_arguments: bool = False
    # The fields that a call with no arguments may read, where its object has no such method.
    fields_read_by: Callable[[str], list[str]] | None = None

    def method(self, name: str | None) -> str | None:
        """The operation of a built-in method. A lowering may name one itself, as "<name>"."""
        return _operation(self.builtins.methods, name or "")

    def function(self, dotted: str) -> str | None:
        return _operation(self.builtins.functions, dotted)


def _operation(table: Mapping[str, str], name: str) -> str | None:
    return name[1:-1] if name.startswith("<") else table.get(name)

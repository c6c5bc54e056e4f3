"""The languages that rules are written for, and how each spells a package."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

# Each has a package in mcpscan.languages, and folders in rules/ and grammars/.
LANGUAGES = ("python", "javascript", "go", "java", "csharp")


class PackageSyntax(NamedTuple):
    # With ".", a module's path and the names in it run together, as in `mcp.client.Client`.
    separator: str
    # How many parts of a package's path any import of it must spell out. None for all of them.
    spelt_parts: int | None = None
    # A part of an import that rules leave out, such as a major version.
    version: re.Pattern[str] | None = None
    # Marks the imports under a library's path that are its own programs, and no part of its API.
    programs: re.Pattern[str] | None = None

    def prefixes(self, packages: Iterable[str]) -> tuple[str, ...]:
        return tuple(p[:-1] if p.endswith("*") else p + self.separator for p in packages)

    def starts(self, module: str, prefixes: tuple[str, ...]) -> bool:
        module = self.version.sub("", module) if self.version else module
        return _starts_with_any(prefixes)(module + self.separator)

    def spelt(self, package: str) -> str:
        return self.separator.join(package.rstrip("*").split(self.separator)[: self.spelt_parts])

    def root(self, package: str) -> str:
        """The library that a package belongs to."""
        is_cut = self.separator == "." and self.spelt_parts
        return ".".join(package.split(".")[: self.spelt_parts]) if is_cut else package

    def qualified(self, module: str, names: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        """What a rule's `packages` and its `call` are each compared with."""
        if self.separator != ".":
            return module, names
        path = (*module.split("."), *names)
        return ".".join(path), path


@cache
def _starts_with_any(prefixes: tuple[str, ...]) -> Callable[[str], bool]:
    """A `*` in a prefix stands for one part of a path, such as a repository's owner."""
    # Compiling patterns for plain prefixes cost a small scan 2% of its time.
    if not any("*" in prefix for prefix in prefixes):
        return lambda path: path.startswith(prefixes)
    patterns = (re.escape(prefix).replace(r"\*", "[^/]+") for prefix in prefixes)
    pattern = re.compile("|".join(patterns))
    return lambda path: pattern.match(path) is not None

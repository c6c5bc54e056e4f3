"""A declared dependency, and the quick tests for whether one can matter."""

import re
from functools import cache
from typing import Any, NamedTuple

from mcpscan.documents import LinedDict
from mcpscan.rulebook.catalog import catalog
from mcpscan.tree.pattern_set import PatternSet


class Dependency(NamedTuple):
    identity: str
    line: int
    # As declared: one version, or a range that a lock file may narrow.
    version: str | None = None
    registry: str | None = None
    # The name in the manifest, where that is an alias.
    alias: str | None = None


class Manifest(NamedTuple):
    """Only the dependencies that are servers or libraries, and not the repository's own."""

    dependencies: list[Dependency]
    name: str | None = None
    # Lines that name such a package and cannot be read.
    invalid: tuple[int, ...] = ()


def matters(identity: str) -> bool:
    known = catalog()
    return known.sdk_role(identity) is not None or known.is_server_package(identity)


def may_matter(ecosystem: str, data: bytes) -> bool:
    """False only if the file cannot name a package that matters."""
    return bool(_clues(ecosystem).found_in(data.lower().translate(_DASHES)))


_DASHES = bytes.maketrans(b"_.", b"--")


@cache
def _clues(ecosystem: str) -> PatternSet[str]:
    known = catalog()
    identities = [*known.sdks, *(name for server in known.servers for name in server.identities)]
    names = [
        identity.partition(":")[2].removesuffix("/*")
        for identity in identities
        if identity.startswith(f"{ecosystem}:")
    ]
    # Maven writes a group apart from an artifact.
    names = [name.partition("/")[2] for name in names] if ecosystem == "maven" else names
    # The quotes keep `ai` from matching `main`.
    words = [f'"{name}"' if ecosystem == "npm" and "/" not in name else name for name in names]
    words += [max(pattern.split("*"), key=len) for pattern in known.server_patterns]
    # An escape or an alias can spell any name.
    words += ["\\u", '"npm:']
    return PatternSet({w: re.escape(w.lower().encode().translate(_DASHES).decode()) for w in words})


def table(value: Any, *keys: str) -> LinedDict:
    """The map under `keys`, or an empty one where anything else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, LinedDict) else LinedDict()


def text_at(values: dict[str, Any], key: str) -> str | None:
    value = values.get(key)
    return value if isinstance(value, str) else None

"""The npm scopes that an .npmrc sends to a registry of their own. Nothing else in it is kept."""

import re
from contextlib import suppress

from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text

_SCOPED_REGISTRY = lazy_pattern(r"""^[ \t"']*(@[\w.~-]+):registry["' \t]*=""", re.MULTILINE)


def scopes_with_own_registry(npmrc: bytes) -> tuple[str, ...]:
    from mcpscan.identity.seal import seal_names

    return seal_names(_SCOPED_REGISTRY.findall(to_text(npmrc)))


def private_scopes(tree: Tree) -> tuple[str, ...]:
    scopes: set[str] = set()
    for path in tree.paths:
        if path == ".npmrc" or path.endswith("/.npmrc"):
            with suppress(Unreadable):
                scopes.update(scopes_with_own_registry(tree.read(path, MEGABYTE)))
    return tuple(sorted(scopes))

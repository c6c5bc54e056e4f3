"""Asks libcst for a second opinion: on a doubtful import, and on a syntax error.

libcst is over 100 times slower than the lowering, and deep nesting makes it crash the process,
so it sees only small, shallow files.
"""

import re

from mcpscan.languages.module import Module

_KEYWORD = re.compile(rb"\b(?:as|del|global|nonlocal) [\w, ]*\Z")
_MAX_BYTES = 100_000
_MAX_DEPTH = 40
# libcst nests what tree-sitter lists: `elif` chains, adjacent strings.
_MAX_PARTS = 50


def is_doubtful(module: Module, name: str) -> bool:
    offsets = [
        at for at in module.offsets(name) if _KEYWORD.search(module.source, max(0, at - 200), at)
    ]
    return any(mention.role == "rebind" for mention in module.mentions_at(offsets))


def imported_names(module: Module) -> dict[int, frozenset[str]] | None:
    """For each name read, by offset, the imports it may stand for. None if libcst can't say."""
    source = None if module.tree.root_node.has_error else _without_text(module)
    if source is None:
        return None
    import libcst
    from libcst import metadata

    try:
        wrapper = metadata.MetadataWrapper(libcst.parse_module(source), True)
        spans = wrapper.resolve(metadata.ByteSpanPositionProvider)
        scopes = wrapper.resolve(metadata.ScopeProvider)
        return {
            spans[node].start: frozenset(
                qualified.name
                for qualified in scope.get_qualified_names_for(node)
                if qualified.source is metadata.QualifiedNameSource.IMPORT
            )
            for node, scope in scopes.items()
            if scope is not None and isinstance(node, libcst.Name)
        }
    except Exception:  # libcst raises many kinds, and their text quotes the file.
        return None


def is_valid(module: Module) -> bool | None:
    """None if libcst can't be asked."""
    source = _without_text(module)
    if source is None:
        return None
    import libcst

    try:
        libcst.parse_module(source)
    except Exception:  # As above.
        return False
    return True


def _without_text(module: Module) -> str | None:
    """The source with its strings blanked, since libcst parses some. None if it is too much."""
    if len(module.source) > _MAX_BYTES:
        return None
    source, level = bytearray(module.source), [module.tree.root_node]
    for _ in range(_MAX_DEPTH):
        for node in level:
            parts = node.child_count if node.is_error else node.named_child_count
            if parts > _MAX_PARTS and node.type not in ("module", "block"):
                return None
            if node.type == "string_content":
                source[node.start_byte : node.end_byte] = b"_" * (node.end_byte - node.start_byte)
        level = [child for node in level for child in node.named_children]
    return None if level else source.decode()

"""Frees the syntax trees that a scan has finished with, once they take too much room."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mcpscan.tree.base import Tree

# In bytes of source, which take about 40 times that once parsed. Freeing them costs half as much
# as parsing them did, and they may be needed again. A very large tree needs the room for itself.
_KEPT_BYTES, _KEPT_BYTES_OF_LARGE_TREE = 6_000_000, 1_000_000
_LARGE_TREE_FILES = 20_000
_discarded_bytes = _scans = 0


def discard(source_bytes: int) -> None:
    global _discarded_bytes
    _discarded_bytes += source_bytes


def make_room(tree: Tree) -> None:
    global _discarded_bytes
    is_large = len(tree.paths) > _LARGE_TREE_FILES
    if _discarded_bytes > (_KEPT_BYTES_OF_LARGE_TREE if is_large else _KEPT_BYTES):
        _forget_trees()
        gc.collect(0)
        _discarded_bytes = 0


@contextmanager
def keeping_trees() -> Iterator[None]:
    """They hold the repository's text, so none outlives the outermost scan."""
    global _scans
    _scans += 1
    try:
        yield
    finally:
        _scans -= 1
        if not _scans:
            _forget_trees()


def _forget_trees() -> None:
    # Importing the parser would slow down a scan that had no use for it.
    if parsing := sys.modules.get("mcpscan.languages.parsing"):
        parsing.parse_once.cache_clear()

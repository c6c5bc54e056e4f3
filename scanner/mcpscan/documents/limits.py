"""How much one file may hold. Whatever walks a parsed document can rely on these."""

from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import MEGABYTE

MAX_BYTES = 64 * MEGABYTE
MAX_DEPTH = 128
# Keys, values and containers. A YAML alias counts as all that it stands for.
MAX_NODES = 1_000_000


def too_deep(line: int | None) -> Unreadable:
    return Unreadable("limit", f"nested deeper than the limit of {MAX_DEPTH} levels", line)


def too_many_nodes(line: int) -> Unreadable:
    return Unreadable("limit", f"more than the limit of {MAX_NODES:,} nodes", line)

"""The source of the shell code that is being read."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node


class Code:
    """`node.text` would copy a whole chunk of a large script for each word, tripling the time."""

    def __init__(self) -> None:
        self.source = b""

    @contextmanager
    def within(self, source: bytes) -> Iterator[None]:
        outer, self.source = self.source, source
        yield
        self.source = outer

    def bytes_of(self, node: Node) -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def text_of(self, node: Node | None) -> str:
        return self.bytes_of(node).decode("utf-8", "replace") if node else ""

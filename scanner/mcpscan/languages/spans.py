"""Finds what lies round an offset, in a list that grows as a file is lowered."""

from collections.abc import Iterator, Sequence
from typing import Generic, Protocol, TypeVar

_BLOCK_BYTES = 512


class _Spanning(Protocol):
    at: int
    end: int


T = TypeVar("T", bound=_Spanning)


class Spans(Generic[T]):
    def __init__(self, items: Sequence[T]) -> None:
        self._items, self._filed = items, 0
        self._by_block: dict[int, list[T]] = {}

    def round(self, at: int) -> Iterator[T]:
        """In the list's order, with those that are added meanwhile."""
        block, done = self._by_block.setdefault(at // _BLOCK_BYTES, []), 0
        while self._file_new() or done < len(block):
            fresh, done = block[done:], len(block)
            yield from (item for item in fresh if item.at <= at < item.end)

    def _file_new(self) -> bool:
        new, self._filed = self._items[self._filed :], len(self._items)
        for item in new:
            for block in range(item.at // _BLOCK_BYTES, item.end // _BLOCK_BYTES + 1):
                self._by_block.setdefault(block, []).append(item)
        return bool(new)

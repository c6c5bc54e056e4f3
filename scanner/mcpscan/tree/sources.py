"""Source files as bytes, for the searches that decide which are worth parsing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import widened

MAX_FILE_BYTES = 64 * MEGABYTE
NOT_TEXT = "not a text file"
_MAX_KEPT_BYTES = 64 * MEGABYTE
_Answer = TypeVar("_Answer")
_SPACE = ord(" ")
_ONLY_WORDS = bytes(
    c if c < 128 and (chr(c).isalnum() or c in b"_$") else _SPACE for c in range(256)
)


def word_offsets(data: bytes, word: str, start: int = 0, stop: int | None = None) -> Iterator[int]:
    """Where the word stands by itself."""
    wanted, at = word.encode("utf-8", "replace"), start - 1
    while wanted and (at := data.find(wanted, at + 1, stop)) >= 0:
        end = at + len(wanted)
        starts = at == 0 or _ONLY_WORDS[data[at - 1]] == _SPACE
        if starts and (end == len(data) or _ONLY_WORDS[data[end]] == _SPACE):
            yield at


def has_word(data: bytes, word: str) -> bool:
    # Most files lack the word, and starting a generator costs as much as searching a small one.
    is_spelt = word.encode("utf-8", "replace") in data
    return is_spelt and next(word_offsets(data, word), None) is not None


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_ONLY_WORDS).split()


class SourceBytes:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.unreadable: dict[str, Diagnostic] = {}
        self._kept: dict[str, bytes] = {}
        self._kept_bytes = 0

    def content(self, path: str) -> bytes:
        """Raises Unreadable."""
        kept = None if path.endswith(".ipynb") else self._kept.get(path)
        return kept or self.tree.read(path, MAX_FILE_BYTES)

    def ask(self, path: str, question: Callable[..., _Answer], *more: object) -> _Answer:
        """`question(self.searchable(path), *more)`. Use it for searches over many files.

        An edit that leaves every answer as it was then needs no second scan for the base.
        """
        data = self._kept.get(path)
        if data is None and (versions := self.tree.versions(path)):
            with suppress(Unreadable):
                before, after = (question(_searchable(path, v), *more) for v in versions)
                if before == after:
                    return after
        return question(self.searchable(path) if data is None else data, *more)

    def searchable(self, path: str) -> bytes:
        """Empty if the file can't be read."""
        data = self._kept.get(path)
        if data is not None:
            return data
        try:
            data = _searchable(path, self.tree.read(path, MAX_FILE_BYTES))
        except Unreadable as error:
            self.unreadable[path], data = error.at(path), b""
        self._kept_bytes += len(data)
        if self._kept_bytes > _MAX_KEPT_BYTES:
            self._kept, self._kept_bytes = {}, len(data)
        self._kept[path] = data
        return data


def _searchable(path: str, content: bytes) -> bytes:
    data = widened(content)
    if len(content) > MAX_FILE_BYTES or data.count(0, 0, 4096) > 4:
        raise Unreadable("unreadable", NOT_TEXT)
    return data.replace(b"\\n", b"\n") if path.endswith(".ipynb") else data

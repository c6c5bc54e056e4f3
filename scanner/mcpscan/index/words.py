"""Which files hold a word."""

from bisect import bisect_right
from itertools import accumulate

from mcpscan.tree.sources import SourceBytes, has_word, words_in

# Listing a file's words costs as much as searching it about 40 times (11 ms against 0.3 ms for a
# megabyte), and most scans ask for fewer words than that. Both give the same answer.
_SEARCHES_BEFORE_LISTING = 24


class Words:
    def __init__(self, sources: SourceBytes, paths: list[str]) -> None:
        self._sources, self._paths = sources, paths
        self._holding: dict[str, list[str]] = {}
        # Each file's distinct words, one file after another, and where each file's end.
        self._listed = b""
        self._ends: list[int] = []
        self._edited: list[str] = []

    def files_holding(self, word: str) -> list[str]:
        if word not in self._holding:
            is_plain = word.isascii() and word.isidentifier()
            if is_plain and len(self._holding) >= _SEARCHES_BEFORE_LISTING:
                self._holding[word] = self._looked_up(word)
            else:
                self._holding[word] = self._searched(self._paths, word)
        return self._holding[word]

    def _searched(self, paths: list[str], word: str) -> list[str]:
        return [path for path in paths if self._sources.ask(path, has_word, word)]

    def _looked_up(self, word: str) -> list[str]:
        if not self._ends:
            # An edited file is still searched, so that only the words asked for count.
            self._edited = [path for path in self._paths if self._sources.tree.versions(path)]
            read = self._sources.searchable
            lists = [
                b" " if path in self._edited else b" %b " % b" ".join(set(words_in(read(path))))
                for path in self._paths
            ]
            self._listed, self._ends = b"".join(lists), [*accumulate(map(len, lists))]
        found, wanted, at = [], f" {word} ".encode(), -1
        while (at := self._listed.find(wanted, at + 1)) >= 0:
            found.append(self._paths[bisect_right(self._ends, at)])
        return sorted(found + self._searched(self._edited, word))

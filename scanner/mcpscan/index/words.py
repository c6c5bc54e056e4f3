"""Which files hold a word."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from mcpscan.tree.pattern_set import PatternSet
from mcpscan.tree.sources import SourceBytes, has_word, words_in

# Listing a file's words costs as much as searching it about 40 times (11 ms against 0.3 ms for a
# megabyte), and most scans ask for fewer words than that. Both give the same answer.
_SEARCHES_BEFORE_LISTING = 24


class WordSet:
    """Words that are known beforehand, such as the rules', and so are sought in one pass."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys(words))
        self._patterns = PatternSet(dict(enumerate(map(re.escape, self.words))))

    def held_in(self, data: bytes) -> list[str]:
        spelt = (self.words[number] for number in sorted(self._patterns.found_in(data)))
        return [word for word in spelt if has_word(data, word)]


class Words:
    def __init__(self, sources: SourceBytes, paths: list[str]) -> None:
        self._sources, self._paths = sources, paths
        self._holding: dict[str, list[str]] = {}
        # Each file's distinct words, one file after another, and where each file's end.
        self._listed = b""
        self._ends: list[int] = []
        self._edited: list[str] = []
        self._searches = 0

    def seek(self, wanted: WordSet) -> None:
        """Makes `files_holding` quick for these words."""
        if not all(map(self._holding.__contains__, wanted.words)):
            holding: dict[str, list[str]] = {word: [] for word in wanted.words}
            for path in self._paths:
                for word in self._sources.ask(path, wanted.held_in):
                    holding[word].append(path)
            self._holding |= holding

    def files_holding(self, word: str) -> list[str]:
        if word not in self._holding:
            is_plain = word.isascii() and word.isidentifier()
            self._searches += 1
            if is_plain and self._searches > _SEARCHES_BEFORE_LISTING:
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

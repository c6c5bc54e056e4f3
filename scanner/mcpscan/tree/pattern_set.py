"""Many searches of the same bytes, in one pass. It costs about as much as three `in` tests."""

from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

_Name = TypeVar("_Name", bound=Hashable)
# RE2 refuses a set that outgrows its allowance, and a user's rules may have any number of words.
_MEMORY_PER_CHARACTER = 1_000


class PatternSet(Generic[_Name]):
    """The patterns are RE2's, with no lookaround, and each of their characters is one byte."""

    def __init__(self, patterns: Mapping[_Name, str]) -> None:
        import re2  # type: ignore[import-untyped]

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        options.max_mem += _MEMORY_PER_CHARACTER * sum(map(len, patterns.values()))
        self._names, self._set = list(patterns), re2.Set.SearchSet(options)
        for pattern in patterns.values():
            self._set.Add(pattern.encode("utf-8", "replace"))
        self._set.Compile()

    def found_in(self, data: bytes) -> set[_Name]:
        return set(map(self._names.__getitem__, self._set.Match(data) or ()))

"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, AnyStr, cast


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its methods: `re.sub` and the like do not take it.

    Compiling the patterns that it never uses took 4% of a small scan.
    """
    return cast("re.Pattern[AnyStr]", _Lazy(pattern, flags))


class _Lazy:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member

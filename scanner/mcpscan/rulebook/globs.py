"""Path patterns of dialects. Each matches the end of a path, at any depth."""

import re
from collections.abc import Collection
from fnmatch import translate
from functools import cache

from mcpscan.model.patterns import lazy_pattern

_WILDCARDS = {"**/": "(?:[^/]+/){0,8}", "*": "[^/]*"}


def folder_before(glob: str, path: str) -> str | None:
    """The folder in which the glob's match starts ("" is the root), or None."""
    if not path.endswith(glob.rpartition("*")[2]):
        return None
    if "*" not in glob:
        folder = path[: -len(glob)]
        return folder[:-1] if folder[-1:] in ("", "/") else None
    if glob.rfind("*") == 0 and "/" not in glob:
        return path.rpartition("/")[0]
    if glob.partition("*")[0] not in path:
        return None
    match = _pattern(glob).search(path)
    return path[: match.start()] if match else None


@cache
def _pattern(glob: str) -> re.Pattern[str]:
    parts = re.split(r"(\*\*/|\*)", glob)
    body = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    return re.compile(rf"(?:^|/){body}\Z")


class Globs:
    """Shell-style patterns. Most are a name, a start or an end, which need nothing compiled."""

    def __init__(self, patterns: Collection[str]) -> None:
        wild = {glob for glob in patterns if not _is_plain(glob)}
        starts = {glob for glob in wild if glob[-1] == "*" and _is_plain(glob[:-1])}
        ends = {glob for glob in wild if glob[0] == "*" and _is_plain(glob[1:])}
        self._names = set(patterns) - wild
        self._starts = tuple(glob[:-1] for glob in starts)
        self._ends = tuple(glob[1:] for glob in ends)
        self._others = lazy_pattern("|".join(map(translate, wild - starts - ends)) or "(?!)")

    def match(self, name: str) -> bool:
        """Whether the whole name fits one of them."""
        if name in self._names or name.startswith(self._starts) or name.endswith(self._ends):
            return True
        return self._others.match(name) is not None


def _is_plain(glob: str) -> bool:
    return {"*", "?", "["}.isdisjoint(glob)

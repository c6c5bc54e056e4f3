"""Path patterns of dialects. Each matches the end of a path, at any depth."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache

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


def any_glob(patterns: Iterable[str]) -> re.Pattern[str]:
    """Its `match` tells whether a whole name fits one of the shell-style patterns."""
    return re.compile("|".join(map(translate, patterns)))

"""Finds the file behind a script's path, and says which paths may be shown."""

import posixpath
import re
from collections.abc import Sequence

from mcpscan.identity.tokens import HIDDEN, MAX_WORD, has_token, printable
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import ROOT, fill_holes, has_hole
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.layout import join_inside

_PATH_START = lazy_pattern(r"[/\\]|(?:\.\.?|~)(?:[/\\]|$)|[A-Za-z]:[/\\]")
_PLAIN_PART = lazy_pattern(r"(?!.* --?[A-Za-z])[\w .,@~*()\[\]<>{}$-]*")
_DRIVE = lazy_pattern(r"[A-Za-z]:[/\\]")
_MAX_CANDIDATES = 32


def starts_like_path(word: str) -> bool:
    return _PATH_START.match(word) is not None


def base_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def seal_path(path: str) -> str:
    """As written, with `*` for each part that is unknown or could be a key."""
    if len(path) > MAX_WORD:
        return HIDDEN
    drive = path[:2] if _DRIVE.match(path) else ""
    parts = re.split(r"([/\\])", printable(path[len(drive) :].replace(ROOT, ".")))
    parts[::2] = [
        part if _PLAIN_PART.fullmatch(part) and not has_token(part) else HIDDEN
        for part in parts[::2]
    ]
    return drive + "".join(parts)


def plain_path(word: str) -> str | None:
    """The word, if it starts like a path and no part of it could be a key."""
    shown = printable(word[: MAX_WORD + 1].replace(ROOT, "."))
    if not (starts_like_path(shown) or shown.startswith(f"{HIDDEN}/")) or seal_path(shown) != shown:
        return None
    # Base64 holds slashes, which can cut a key into parts too short to judge.
    return None if has_token(shown.replace("/", "-")) else shown


class Locator:
    """Resolves paths from the point of view of one launch."""

    def __init__(self, tree: Tree | None, folders: Sequence[str], moves: Sequence[str]) -> None:
        """`moves` are the changes of working directory, in order."""
        self._tree = tree
        self._folders = ["" if folder == "." else folder for folder in (*folders, "")]
        # The working directory, where it is known for certain.
        self._anchor: str | None = None
        self._working: list[str] = []
        self._moves = [move[:MAX_WORD].replace("\\", "/") for move in moves[:_MAX_CANDIDATES]]
        for move in self._moves:
            self._move(move)

    def script(self, written: str) -> str | None:
        """Relative to the root if it is there, else as written. None if the name is unknown."""
        path = written.replace("\\", "/")
        if has_hole(path):
            tail = _known_tail(path)
            return (self.find(tail) or posixpath.normpath(tail)) if tail else None
        if path.startswith(ROOT):
            return posixpath.normpath("." + path.removeprefix(ROOT))
        found = self.find(path)
        if found is None and self._anchor is not None and not _is_absolute(path):
            return posixpath.normpath(posixpath.join(self._anchor, path))
        return found or posixpath.normpath(path)

    def find(self, relative: str) -> str | None:
        tree = self._tree
        for folder in (*self._working, *self._folders) if tree else ():
            path = join_inside(folder, relative)
            if tree and path is not None and (tree.has_file(path) or tree.has_folder(path)):
                return path or "."
        return None

    def outside_folder(self) -> str | None:
        """The working directory as written, where it is set and is no folder of the tree."""
        tree = self._tree
        if not self._moves or (tree and any(map(tree.has_folder, self._working))):
            return None
        return posixpath.join(*self._moves)

    def read(self, relative: str) -> bytes:
        """Empty where there is no such file, or it cannot be read."""
        path = self.find(relative)
        try:
            return self._tree.read(path, MEGABYTE) if self._tree and path else b""
        except Unreadable:
            return b""

    def _move(self, folder: str) -> None:
        if folder.startswith(ROOT) and not has_hole(folder):
            self._anchor = posixpath.normpath("." + folder.removeprefix(ROOT))
            self._working = [self._anchor]
            return
        relative = _known_tail(folder) if has_hole(folder) else folder
        if has_hole(folder) or _is_absolute(folder):
            self._anchor, self._working = None, []
        elif self._anchor is not None:
            self._anchor = posixpath.normpath(posixpath.join(self._anchor, folder))
        if relative:
            joined = (join_inside(start, relative) for start in (*self._working, *self._folders))
            self._working = [path for path in joined if path is not None][:_MAX_CANDIDATES]


def _is_absolute(path: str) -> bool:
    return starts_like_path(path) and not path.startswith(".")


def _known_tail(path: str) -> str:
    """The whole parts that follow the last hole."""
    return fill_holes(path, "\0").rpartition("\0")[2].partition("/")[2].strip("/")

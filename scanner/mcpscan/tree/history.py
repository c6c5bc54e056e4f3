"""What became of a file between a base and the tree under scan."""

import hashlib
import posixpath
from collections import Counter

from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text

# GitHub takes no larger file.
_SIZE_LIMIT = 100 * MEGABYTE


class History:
    """With no tree for the base, as for a saved report, a moved file is known only by its name."""

    def __init__(self, base: Tree | None = None, tree: Tree | None = None) -> None:
        self._base, self._tree = base, tree
        self._line_counts: dict[tuple[str, bool], Counter[str]] = {}
        self._differs: dict[str, bool] = {}
        self._versions: dict[str, tuple[bytes, bytes]] = {}

    @property
    def has_base(self) -> bool:
        return self._base is not None

    def is_same_file(self, old: str, new: str) -> bool:
        return old == new or self.renamed(old, new)

    def is_removed(self, path: str) -> bool:
        return self._tree is not None and not self._tree.has_file(path)

    def renamed(self, old: str, new: str) -> bool:
        """Whether one took the other's place, with its name or at least half of its lines."""
        keeps_name = posixpath.basename(old) == posixpath.basename(new)
        if self._base is None or self._tree is None:
            return keeps_name and not (self._tree and _exists(self._tree, old))
        if _exists(self._tree, old) or _exists(self._base, new):
            return False
        in_base, in_tree = _exists(self._base, old), _exists(self._tree, new)
        if not (in_base and in_tree):
            # What is built, such as dist/index.js, is in neither, and moves with its folder.
            folders = posixpath.dirname(old), posixpath.dirname(new)
            is_built = keeps_name and not (in_base or in_tree)
            return (
                is_built and all(folder.strip("/") for folder in folders) and self.renamed(*folders)
            )
        if keeps_name:
            return True
        before, after = self._lines(self._base, old), self._lines(self._tree, new)
        return 2 * (before & after).total() >= max(before.total(), after.total())

    def digest(self, path: str, *, in_base: bool) -> str | None:
        data = self._read(path, in_base) if self.has_base else None
        # A checkout may have other line ends than its blob.
        return None if data is None else hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()

    def differs(self, path: str) -> bool:
        """In any byte. A file that one side lacks, or that cannot be read, differs."""
        if path not in self._differs:
            base, data = self._base, self._read(path, in_base=False)
            self._differs[path] = not (
                base and data is not None and base.has_file(path) and base.holds(path, data)
            )
        return self._differs[path]

    def versions(self, path: str, *, may_read: bool) -> tuple[bytes, bytes] | None:
        if may_read and path not in self._versions:
            before, after = (self._read(path, in_base) for in_base in (True, False))
            if before is not None and after is not None:
                self._versions[path] = before, after
        return self._versions.get(path)

    def is_edited(self, path: str) -> bool:
        """In more than its line ends."""
        if not (self.has_base and self.differs(path)):
            return False
        return self.digest(path, in_base=True) != self.digest(path, in_base=False)

    def text(self, path: str, *, in_base: bool) -> str:
        """Empty where there is no such file, or it cannot be read."""
        return to_text(self._read(path, in_base) or b"")

    def edited_paths(self, suffixes: tuple[str, ...]) -> list[str]:
        """The files of these kinds that were added, edited or removed."""
        paths = {path for tree in (self._base, self._tree) if tree for path in tree.paths}
        return sorted(path for path in paths if path.endswith(suffixes) and self.is_edited(path))

    def _read(self, path: str, in_base: bool) -> bytes | None:
        tree = self._base if in_base else self._tree
        try:
            return tree.read(path, _SIZE_LIMIT) if tree else None
        except Unreadable:
            return None

    def _lines(self, tree: Tree, path: str) -> Counter[str]:
        """Of a file, or of the files in and below a folder."""
        in_base = tree is self._base
        if (path, in_base) not in self._line_counts:
            is_file = tree.has_file(path)
            files = [path] if is_file else [p for p in tree.paths if p.startswith(f"{path}/")]
            texts = (self.text(file, in_base=in_base) for file in files)
            lines = (line.strip() for text in texts for line in text.splitlines())
            self._line_counts[path, in_base] = Counter(filter(None, lines))
        return self._line_counts[path, in_base]


def _exists(tree: Tree, path: str) -> bool:
    return tree.has_file(path) or tree.has_folder(path)

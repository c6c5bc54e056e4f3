"""Notices whether a piece of work on a changed tree could have come out otherwise on its base."""

import mmap
import os
from collections.abc import Collection

from mcpscan.tree.base import Tree
from mcpscan.tree.history import History


class WatchedTree(Tree):
    """`tree` must list the same paths as its base. `also_edited` are keys for `depends_on`."""

    def __init__(self, tree: Tree, history: History, also_edited: Collection[str] = ()) -> None:
        super().__init__(tree.paths, tree.diagnostics)
        self.survives_fork = tree.survives_fork
        self._tree, self._history, self._also_edited = tree, history, also_edited
        # Shared memory, so that a forked worker can set it too.
        self._saw_edit = mmap.mmap(-1, 1)
        self._process = os.getpid()

    @property
    def saw_edit(self) -> bool:
        return bool(self._saw_edit[0])

    def depends_on(self, key: str) -> None:
        if key in self._also_edited or (self.has_file(key) and self._history.differs(key)):
            self._saw_edit[0] = True

    def versions(self, path: str) -> tuple[bytes, bytes] | None:
        if self.saw_edit or not self._history.differs(path):
            return None
        # A forked worker cannot read the base, and has only what was read before it started.
        return self._history.versions(path, may_read=os.getpid() == self._process)

    def _read(self, path: str, limit: int) -> bytes:
        if not self.saw_edit and self._history.differs(path):
            self._saw_edit[0] = True
        return self._tree._read(path, limit)


class BaseOnDisk(Tree):
    """The base, which reads from the work tree, and so faster, the files known to be the same."""

    def __init__(self, base: Tree, tree: Tree, history: History) -> None:
        super().__init__(base.paths, base.diagnostics)
        self._base, self._tree, self._history = base, tree, history

    def _read(self, path: str, limit: int) -> bytes:
        return (self._base if self._history.differs(path) else self._tree)._read(path, limit)

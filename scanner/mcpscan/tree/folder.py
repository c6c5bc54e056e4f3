"""A folder on disk, listed once."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.ignoring import IGNORE_FILE_LIMIT, IGNORE_FILES, ignored_paths
from mcpscan.tree.listing import PathTest, list_paths, never, would_be_read

_INSTALLED_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
# Folders that a build fills with copies of sources and configs, if such a manifest is beside them.
_BUILD_OUTPUT = {
    "target": ("pom.xml",),
    "build": ("build.gradle", "build.gradle.kts"),
    "bin": (".csproj",),
    "obj": (".csproj",),
}
_NOTABLE_NAMES = _INSTALLED_FOLDERS | _ENVIRONMENT_MARKS | {".git", *IGNORE_FILES, *_BUILD_OUTPUT}
# A file may have become a link or a FIFO since it was listed.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)
_FIRST_READ = 1 << 16
_INDEX_TIME_LIMIT = 10.0


class FolderTree(Tree):
    """Lists what no ignore file covers, what git tracks, and what `always` accepts.

    With a `base`, its ignore files apply in place of the folder's own, and `always` does not
    overrule them: an ignored, untracked config is somebody's own, and no part of a change.
    """

    survives_fork = True

    def __init__(
        self,
        root: Path,
        *,
        exclude: Sequence[str] = (),
        always: PathTest = never,
        base: Tree | None = None,
    ) -> None:
        real_root = os.path.realpath(root)
        self._prefix = os.path.join(real_root, "")
        walk = _Walk(self._prefix)
        walk.descend("")
        entries = [*walk.files, *walk.links, *walk.special]
        ignore_files = dict(self._ignore_files(walk, base))
        ignored, problems = ignored_paths(ignore_files, walk.folders, entries)
        left_out = {path for path in ignored if base or not always(path)}
        if left_out or walk.installed:
            tracked = walk.tracked_files()
            left_out -= tracked
            left_out |= walk.descend_installed(tracked) - tracked

        problems += [problem for problem in walk.problems if problem.path not in left_out]
        problems += [
            Diagnostic("unreadable", path, None, "not a regular file")
            for path in walk.special
            if path not in left_out and would_be_read(path, always)
        ]
        self._sources, diagnostics, self.excluded_count = list_paths(
            [path for path in (*walk.files, *walk.links) if path not in left_out],
            files=walk.files,
            links=walk.links,
            problems=problems,
            exclude=exclude,
            always=always,
        )
        super().__init__(self._sources, diagnostics)

    def _read(self, path: str, limit: int) -> bytes:
        return _read_file(self._prefix + self._sources[path], limit)

    def _ignore_files(self, walk: "_Walk", other: Tree | None) -> Iterator[tuple[str, str]]:
        for path in walk.ignore_files if other is None else other.paths:
            if path.rpartition("/")[2] in IGNORE_FILES:
                with contextlib.suppress(Unreadable):
                    if other is None:
                        yield path, to_text(_read_file(self._prefix + path, IGNORE_FILE_LIMIT))
                    else:
                        yield path, to_text(other.read(path, IGNORE_FILE_LIMIT))


def check_folder(path: str) -> None:
    """Or a folder that has gone would pass for one that uses no server."""
    if not os.path.isdir(path):
        raise McpscanError("not a folder" if os.path.exists(path) else "no such folder")
    if not os.access(path, os.R_OK | os.X_OK):
        raise McpscanError("the folder cannot be read")
    if _is_bare(path):
        raise McpscanError("a bare git repository has no files to scan: give its URL or a checkout")


def _is_bare(path: str) -> bool:
    has = {name for name in (".git", "HEAD", "objects", "refs") if Path(path, name).exists()}
    return has == {"HEAD", "objects", "refs"}


def _read_file(location: str, limit: int) -> bytes:
    try:
        descriptor = os.open(location, _OPEN_FLAGS)
        try:
            data = os.read(descriptor, _FIRST_READ)
            if len(data) < _FIRST_READ or len(data) > limit:
                return data[: limit + 1]
            size = min(os.fstat(descriptor).st_size, limit + 1)
            with open(descriptor, "rb", closefd=False) as rest:
                return data + rest.read(max(size - len(data), 0))
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Unreadable("unreadable", f"the file cannot be read: {error.strerror}") from None


class _Walk:
    """Sorts a folder's entries by kind. It follows no link and opens no file."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.files: list[str] = []
        self.folders: list[str] = []
        self.links: dict[str, str] = {}
        self.special: list[str] = []
        self.ignore_files: list[str] = []
        # Packages, virtual environments and build output, which were not entered.
        self.installed: list[str] = []
        self.problems: list[Diagnostic] = []
        self._repositories: list[str] = []

    def descend(self, top: str, *, into_installed: bool = False) -> None:
        pending, files = [top], self.files
        while pending:
            folder = pending.pop()
            entries = self._entries(folder)
            base = folder + "/" if folder else ""
            if not _NOTABLE_NAMES.isdisjoint(entries):
                if folder and not into_installed and not _ENVIRONMENT_MARKS.isdisjoint(entries):
                    self.installed.append(folder)
                    continue
                self._take_notable(base, entries, into_installed)
            if folder:
                self.folders.append(folder)
            for name, entry in entries.items():
                if entry.is_file(follow_symlinks=False):
                    files.append(base + name)
                elif entry.is_symlink() or _is_junction(entry):
                    self.links[base + name] = self._link_target(base + name)
                elif entry.is_dir(follow_symlinks=False):
                    pending.append(base + name)
                else:
                    self.special.append(base + name)

    def descend_installed(self, tracked: set[str]) -> set[str]:
        """Enters the installed folders that hold tracked files, and returns what it found."""
        prefixes = tuple(folder + "/" for folder in self.installed)
        inside = [path for path in tracked if path.startswith(prefixes)]
        if not inside:
            return set()
        known = {*self.files, *self.links, *self.special}
        for prefix in prefixes:
            if any(path.startswith(prefix) for path in inside):
                self.descend(prefix[:-1], into_installed=True)
        return {*self.files, *self.links, *self.special} - known

    def tracked_files(self) -> set[str]:
        """Of the repository that holds the root, and of its submodules."""
        root = Path(self._prefix)
        if not any(os.path.lexists(folder / ".git") for folder in (root, *root.parents)):
            return set()
        from mcpscan.tree.git import GitError, run_git

        tracked: set[str] = set()
        for base in sorted({"", *self._repositories}):
            if base and base[:-1] not in tracked:
                continue
            try:
                listed = run_git(root / base, "ls-files", "-z", time_limit=_INDEX_TIME_LIMIT)
            except GitError as error:
                if "not a git repository" in error.complaint:
                    continue
                message = f"{error}, so tracked files that an ignore file covers were not read"
                self.problems.append(Diagnostic("unreadable", f"{base}.git", None, message))
            else:
                tracked.update(base + path for path in os.fsdecode(listed).split("\0") if path)
        return tracked

    def _entries(self, folder: str) -> "dict[str, os.DirEntry[str]]":
        try:
            with os.scandir(self._prefix + folder) as found:
                return {entry.name: entry for entry in found}
        except OSError as error:
            if not folder:
                raise McpscanError(f"cannot list the folder to scan: {error.strerror}") from None
            message = f"the folder cannot be listed: {error.strerror}"
            self.problems.append(Diagnostic("unreadable", folder, None, message))
            return {}

    def _take_notable(
        self, base: str, entries: "dict[str, os.DirEntry[str]]", into_installed: bool
    ) -> None:
        if entries.pop(".git", None) is not None:
            self._repositories.append(base)
        for name in IGNORE_FILES:
            if name in entries and entries[name].is_file(follow_symlinks=False):
                self.ignore_files.append(base + name)
        built = {
            name
            for name, manifests in _BUILD_OUTPUT.items()
            if name in entries and any(other.endswith(manifests) for other in entries)
        }
        for name in () if into_installed else (_INSTALLED_FOLDERS & entries.keys()) | built:
            if entries[name].is_dir(follow_symlinks=False):
                self.installed.append(base + entries.pop(name).name)

    def _link_target(self, link: str) -> str:
        """Relative to the link's folder, or starting with "/" if it lies outside the root."""
        try:
            target = os.readlink(self._prefix + link)
        except OSError:
            return "/"
        if target.startswith(self._prefix):
            target = "../" * link.count("/") + target[len(self._prefix) :]
        return "/" if os.path.isabs(target) else target.replace(os.sep, "/")


def _is_junction(entry: "os.DirEntry[str]") -> bool:
    """A Windows link to a folder, which `is_symlink` does not count."""
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))

"""A commit's files, straight from git's objects. The work tree is not touched."""

import contextlib
import hashlib
import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import Tree
from mcpscan.tree.git import GitError, git_process, run_git
from mcpscan.tree.listing import PathTest, list_paths, never

_LINK, _SUBMODULE = "120000", "160000"
_MAX_LINK_LENGTH = 4096
_MISSING_OBJECTS = "the base's files are not all in this clone: fetch it without --filter"


def merge_base(root: Path, revision: str) -> str:
    """The commit at which HEAD left `revision`."""
    try:
        run_git(root, "rev-parse", "--git-dir")
    except GitError as error:
        raise McpscanError(f"--base needs a git repository ({error})") from None
    try:
        wanted = f"{revision}^{{commit}}"
        commit = run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted)
    except (GitError, ValueError):
        raise McpscanError(f"--base: this clone has no commit {revision!r}: fetch it") from None
    try:
        return run_git(root, "merge-base", commit.decode().strip(), "HEAD").decode().strip()
    except GitError:
        advice = "in a shallow clone, fetch more of it"
        raise McpscanError(f"--base: HEAD shares no history with {revision!r}; {advice}") from None


def top_of(root: Path) -> Path:
    """The top of the work tree. By steps up, since core.worktree could name any folder."""
    steps = run_git(root, "rev-parse", "--show-prefix").count(b"/")
    real = root.resolve()
    return (real, *real.parents)[min(steps, len(real.parents))]


class _Objects:
    """One repository's blobs, through one long-lived git."""

    def __init__(self, folder: Path, cleanup: contextlib.ExitStack) -> None:
        self._lock = threading.Lock()
        self._git = cleanup.enter_context(
            git_process(folder, "cat-file", "--batch", errors=subprocess.DEVNULL)
        )

    def read(self, name: str) -> bytes:
        requests, replies = self._git.stdin, self._git.stdout
        assert requests is not None
        assert replies is not None
        with self._lock, contextlib.suppress(OSError, ValueError):
            os.write(requests.fileno(), f"{name}\n".encode())
            _, _, size = replies.readline().split()
            data = replies.read(int(size) + 1)
            if len(data) > int(size):
                return data[:-1]
        raise McpscanError(_MISSING_OBJECTS)


class Blob(NamedTuple):
    objects: _Objects
    name: str
    size: int


class Revision(NamedTuple):
    commit: str
    files: dict[str, Blob]
    links: dict[str, str]


@contextlib.contextmanager
def open_revision(root: Path, commit: str) -> Iterator[Revision]:
    """What `commit` has under `root`, which may be a subfolder of its repository."""
    with contextlib.ExitStack() as cleanup:
        revision = Revision(commit, {}, {})
        try:
            _add_commit(revision, root.resolve(), "", commit, cleanup)
        except GitError:
            raise McpscanError(_MISSING_OBJECTS) from None
        yield revision


def _add_commit(
    revision: Revision, root: Path, base: str, commit: str, cleanup: contextlib.ExitStack
) -> None:
    listed = run_git(root / base, "ls-tree", "-r", "-l", "-z", commit)
    objects = _Objects(root / base, cleanup)
    for entry in os.fsdecode(listed).split("\0")[:-1]:
        facts, _, path = entry.partition("\t")
        mode, _, name, size = facts.split()
        if not {"", ".", "..", ".git"}.isdisjoint(path.split("/")):
            continue
        path = base + path
        if mode == _SUBMODULE:
            folder = root / path
            # Where its commit is not at hand, all that the submodule holds counts as new.
            if os.path.realpath(folder) == str(folder) and os.path.lexists(folder / ".git"):
                with contextlib.suppress(GitError):
                    _add_commit(revision, root, path + "/", name, cleanup)
        elif not size.isdigit():
            raise McpscanError(_MISSING_OBJECTS)
        elif mode == _LINK:
            short = int(size) <= _MAX_LINK_LENGTH
            revision.links[path] = os.fsdecode(objects.read(name)) if short else "/"
        else:
            revision.files[path] = Blob(objects, name, int(size))


class RevisionTree(Tree):
    def __init__(
        self, revision: Revision, *, exclude: Sequence[str] = (), always: PathTest = never
    ) -> None:
        self._files = revision.files
        self._sources, diagnostics, self.excluded_count = list_paths(
            [*revision.files, *revision.links],
            files=revision.files,
            links=revision.links,
            exclude=exclude,
            always=always,
        )
        super().__init__(self._sources, diagnostics)

    def holds(self, path: str, data: bytes) -> bool:
        """By the blob's name, with no call to git."""
        blob = self._files[self._sources[path]]
        hashed = hashlib.new("sha1" if len(blob.name) == 40 else "sha256", b"blob %d\0" % len(data))
        hashed.update(data)
        return hashed.hexdigest() == blob.name

    def _read(self, path: str, limit: int) -> bytes:
        blob = self._files[self._sources[path]]
        # Only the length matters for a blob past the limit, which may unpack to gigabytes.
        return bytes(limit + 1) if blob.size > limit else blob.objects.read(blob.name)

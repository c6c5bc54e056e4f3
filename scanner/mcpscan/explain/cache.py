"""Explanations kept between runs.

Each is a file of its own that appears whole or not at all, so processes need no lock, and damage
costs only the entry that it touches.
"""

import hashlib
import json
import math
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mcpscan.explain.prompt import PROMPT_VERSION, Prompt
from mcpscan.explain.providers import Route
from mcpscan.model.errors import McpscanError
from mcpscan.model.explanations import Explanation
from mcpscan.report.loading import explanation_from_dict
from mcpscan.report.saving import as_dict
from mcpscan.scanning.settings.user import user_folder

_DAY = 86_400
_CLOCK_SLACK = 60
_ENTRY = re.compile(r"[0-9a-f]{64}\.json")
_DRAFT = "draft-"
# A tally is its file's length: appending a byte is safe from any number of processes.
_HITS, _MISSES = "hits", "misses"


class Statistics(NamedTuple):
    entries: int
    # Expired or damaged.
    stale: int
    bytes: int
    tokens: int
    hits: int
    misses: int


def cache_key(route: Route, prompt: Prompt, temperature: float | None) -> str:
    """The prompt holds the findings' content, the audience, both languages and the template."""
    used = temperature if route.provider.takes_temperature else None
    shape = [PROMPT_VERSION, route.provider.name, route.model, used, prompt]
    return hashlib.sha256(json.dumps(shape).encode()).hexdigest()


class Cache:
    def __init__(self, days: float, shared_folder: str | None = None) -> None:
        self._is_shared = shared_folder is not None
        # Always a folder of our own, so that clearing it can remove nobody's files.
        self.folder = (
            user_folder("cache") / "explanations"
            if shared_folder is None
            else Path(shared_folder).expanduser() / "mcpscan-explanations"
        )
        self._lifetime = days * _DAY
        # Why something could not be stored.
        self.problem: str | None = None

    def get(self, key: str) -> Explanation | None:
        return self._read(self.folder / f"{key}.json")

    def put(self, key: str, explanation: Explanation) -> None:
        try:
            self._make_folder()
            descriptor, draft = tempfile.mkstemp(prefix=_DRAFT, dir=self.folder)
            with open(descriptor, "w", encoding="ascii") as file:
                json.dump(as_dict(explanation), file)
            os.chmod(draft, self._file_mode())
            os.replace(draft, self.folder / f"{key}.json")
        except OSError as error:
            self.problem = f"cannot write to the cache in {self.folder}: {error.strerror}"

    def tally(self, hits: int, misses: int) -> None:
        for name, number in ((_HITS, hits), (_MISSES, misses)):
            with suppress(OSError), open(self.folder / name, "ab", opener=self._opener) as file:
                file.write(b"." * number)
                os.chmod(
                    file.fileno() if os.chmod in os.supports_fd else file.name, self._file_mode()
                )

    def prune(self) -> None:
        # In a shared folder, another user may keep entries for longer.
        lifetime = math.inf if self._is_shared else self._lifetime
        for path in self._files():
            # A young draft is another process's.
            limit = lifetime if _ENTRY.fullmatch(path.name) else _DAY
            with suppress(OSError):
                if path.name not in (_HITS, _MISSES) and _age(path) > limit:
                    path.unlink()

    def clear(self) -> int:
        """The number of entries that it removed."""
        files = list(self._files())
        try:
            for path in files:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise McpscanError(f"cannot clear {self.folder}: {error.strerror}") from None
        return sum(1 for path in files if _ENTRY.fullmatch(path.name))

    def statistics(self) -> Statistics:
        paths = [path for path in self._files() if _ENTRY.fullmatch(path.name)]
        live = list(filter(None, map(self._read, paths)))
        return Statistics(
            entries=len(live),
            stale=len(paths) - len(live),
            bytes=sum(map(_size, paths)),
            tokens=sum(item.metadata.tokens_used for item in live),
            hits=_size(self.folder / _HITS),
            misses=_size(self.folder / _MISSES),
        )

    def _make_folder(self) -> None:
        """A shared one is as open as the folder that the user named."""
        with suppress(FileExistsError):
            self.folder.mkdir(mode=0o700, parents=True)
            if self._is_shared:
                self.folder.chmod(self.folder.parent.stat().st_mode)

    def _file_mode(self) -> int:
        return self.folder.stat().st_mode & 0o666 if self._is_shared else 0o600

    @staticmethod
    def _opener(path: str, flags: int) -> int:
        """Follows no link, which another user of a shared folder could have left."""
        return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)

    def _files(self) -> Iterator[Path]:
        """Only our own, in case the folder is a link to somewhere else."""
        with suppress(OSError):
            for name in os.listdir(self.folder):
                if _ENTRY.fullmatch(name) or name.startswith(_DRAFT) or name in (_HITS, _MISSES):
                    yield self.folder / name

    def _read(self, path: Path) -> Explanation | None:
        with suppress(OSError, ValueError, RecursionError, McpscanError):
            if path.is_file() and -_CLOCK_SLACK < _age(path) < self._lifetime:
                found = explanation_from_dict(json.loads(path.read_bytes()))
                return found._replace(metadata=found.metadata._replace(cached=True))
        return None


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0

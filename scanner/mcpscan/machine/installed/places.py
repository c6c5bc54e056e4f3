"""The machine as discoverers see it, and the paths that a pattern stands for on it."""

import os
import posixpath
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.inventory import Scope
from mcpscan.rulebook.hosts import System

_SYSTEMS: dict[str, System] = {"darwin": "macos", "win32": "windows"}
_WINDOWS_DEFAULTS = {
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "ProgramData": "C:/ProgramData",
}
_XDG_FOLDERS = {"XDG_CONFIG_HOME": "~/.config", "XDG_DATA_HOME": "~/.local/share"}
_MAX_DEPTH = 8
_NOT_ENTERED = frozenset({"node_modules", ".git", ".venv"})


@dataclass(frozen=True, repr=False)
class Machine:
    """Paths are absolute, with `/` between their parts."""

    system: System
    home: str
    project: str
    environ: Mapping[str, str]
    scopes: tuple[Scope, ...] = ("system", "project")
    # What the system-wide paths lie under.
    root: str = ""
    # How long one run of a command-line tool may take.
    probe_seconds: float = 5

    def find(self, patterns: Iterable[str], moved_by: Mapping[str, str] = {}) -> list[str]:
        """Where a variable moves a folder, both places count: not every shell may set it."""
        found: dict[str, str] = {}
        for pattern in patterns:
            for start, rest in self._starts(pattern, {**_XDG_FOLDERS, **moved_by}):
                for path in glob_under(start, rest):
                    found.setdefault(os.path.realpath(path), path)
        return list(found.values())

    def search_path(self) -> list[str]:
        """The PATH without the folders that a project could fill."""
        entries = self.environ.get("PATH", "").split(os.pathsep)
        return [entry for entry in entries if os.path.isabs(entry) and self.is_trusted(entry)]

    def is_trusted(self, path: str) -> bool:
        """False inside the project or the working folder, unless that holds the home folder."""
        # A link may lead into a project, or lie in one.
        forms = Path(os.path.abspath(path)), Path(os.path.realpath(path))
        return not any(form.is_relative_to(folder) for form in forms for folder in self._projects)

    @cached_property
    def _projects(self) -> list[Path]:
        """From a subfolder of a repository, all of the repository counts."""
        starts = Path(self.project), Path(self.project).resolve(), Path.cwd()
        above = [p for start in starts for p in start.parents if os.path.exists(p / ".git")]
        home = Path(self.home).resolve()
        return [p for p in (*starts, *above) if not home.is_relative_to(p.resolve())]

    def _starts(self, pattern: str, moved_by: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Each is a folder to take literally, and a glob below it."""
        first, _, rest = pattern.partition("/")
        if first == "~":
            yield self.home, rest
            for variable, folder in moved_by.items():
                if pattern.startswith((f"{folder}/", f"{folder}.")) or pattern == folder:
                    # A file that is named after the folder moves into it.
                    below = rest if pattern.startswith(f"{folder}.") else pattern[len(folder) :]
                    yield from self._starts(f"%{variable}%/{below}", {})
        elif first == "{PATH}":
            yield from ((folder, rest) for folder in self.search_path())
        elif not first.startswith("%"):
            yield f"{self.root}/{first}" if self.root else first or "/", rest
        elif os.path.isabs(value := self.environ.get(first.strip("%"), "")):
            yield value, rest
        elif self.system == "windows" and first.strip("%") in _WINDOWS_DEFAULTS:
            yield from self._starts(f"{_WINDOWS_DEFAULTS[first.strip('%')]}/{rest}", {})


def this_machine(project: str = os.curdir) -> Machine:
    home = absolute(os.path.expanduser("~"))
    return Machine(_SYSTEMS.get(sys.platform, "linux"), home, absolute(project), os.environ)


def absolute(path: str) -> str:
    return os.path.abspath(path).replace(os.sep, "/")


def place_of(folder: str) -> object:
    """Equal for two paths to one folder."""
    try:
        status = os.stat(folder)
    except (OSError, ValueError):
        return folder
    return status.st_dev, status.st_ino


def glob_under(folder: str, glob: str) -> list[str]:
    """Unlike `glob.glob`, its `**` is bounded, follows no link and skips installed packages."""
    paths = [folder]
    for part in filter(None, glob.split("/")):
        if part == "**":
            paths = [below for path in paths for below in _folders_from(path, _MAX_DEPTH)]
        elif "*" in part:
            paths = [f"{p}/{name}" for p in paths for name in _names(p) if fnmatchcase(name, part)]
        else:
            paths = [posixpath.join(path, part) for path in paths]
    return [absolute(path) for path in paths if os.path.exists(path)]


def names_in(folder: str) -> list[str]:
    """Raises Unreadable."""
    try:
        return sorted(os.listdir(folder))
    except OSError as error:
        raise Unreadable("unreadable", f"the folder cannot be listed: {error.strerror}") from None


def _names(folder: str) -> list[str]:
    try:
        return names_in(folder)
    except Unreadable:
        return []


def _folders_from(folder: str, depth: int) -> Iterator[str]:
    yield folder
    for name in _names(folder) if depth else ():
        below = f"{folder}/{name}"
        if name not in _NOT_ENTERED and os.path.isdir(below) and not os.path.islink(below):
            yield from _folders_from(below, depth - 1)

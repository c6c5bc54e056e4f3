"""Loads rules/hosts/, and tells which dialect a path belongs to."""

import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import PurePosixPath
from typing import Any, Literal

from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.dialects import Dialect, Host, Level, host_from
from mcpscan.rulebook.globs import folder_before

System = Literal["linux", "macos", "windows"]


class DialectIndex:
    """The dialects of some hosts, and the ones that a file or a variable may be written in."""

    def __init__(self, loaded: Iterable[Dialect]) -> None:
        # In the order in which they are tried on a file.
        self.by_id = {d.id: d for d in sorted(loaded, key=lambda dialect: dialect.rank)}
        self._known = _by_last_part(_known_globs(self.by_id.values()))
        self._globs_by_suffix: dict[str, list[str]] = {}
        self._sniffers: dict[tuple[str, ...], list[tuple[Dialect, str]]] = {}

    def known(self, path: str) -> tuple[Dialect, str] | None:
        """The dialect that the path alone gives away, and the folder that the file serves."""
        name = path.rpartition("/")[2]
        globs = self._known.get(name) or self._known.get("*." + name.rpartition(".")[2], [])
        for glob, dialect in globs:
            folder = folder_before(glob, path)
            if folder is not None:
                return dialect, folder
        return None

    def sniffed(self, path: str) -> list[tuple[Dialect, str]]:
        """Each dialect that the file may be in, and the folder that it would serve."""
        folders = {
            glob: folder
            for glob in self._globs_ending(posixpath.splitext(path)[1].lower())
            if (folder := folder_before(glob, path)) is not None
        }
        return [
            (dialect, folders[glob])
            for dialect, glob in self._sniffers_of(tuple(folders))
            if not dialect.skip or all(folder_before(g, path) is None for g in dialect.skip)
        ]

    def held_in(self, name: str) -> Dialect | None:
        """The dialect of the text that a variable or key of this name holds."""
        return next((d for d in self.by_id.values() if name in d.held_in), None)

    def _globs_ending(self, suffix: str) -> list[str]:
        if suffix not in self._globs_by_suffix:
            globs = {g for d in self.by_id.values() for g in d.sniff if g.endswith(suffix)}
            self._globs_by_suffix[suffix] = sorted(globs)
        return self._globs_by_suffix[suffix]

    def _sniffers_of(self, globs: tuple[str, ...]) -> list[tuple[Dialect, str]]:
        """Each dialect that has one of the globs, with the first that it lists."""
        if globs not in self._sniffers:
            pairs = [(d, [g for g in d.sniff if g in globs]) for d in self.by_id.values()]
            self._sniffers[globs] = [(dialect, own[0]) for dialect, own in pairs if own]
        return self._sniffers[globs]


def dialects_from(host_id: str, data: Mapping[str, Any]) -> list[Dialect]:
    host = host_from(host_id, data)
    return [Dialect(dialect, host, data) for dialect in data["dialects"]]


def host_file_names() -> list[str]:
    """Relative to rules/."""
    names = os.listdir(data_folder("rules") / "hosts")
    return sorted(f"hosts/{name}" for name in names if name.endswith(".yaml"))


@cache
def builtin_index() -> DialectIndex:
    return DialectIndex(
        dialect
        for name in host_file_names()
        for dialect in dialects_from(PurePosixPath(name).stem, load_builtin(name))
    )


def dialects() -> dict[str, Dialect]:
    return builtin_index().by_id


@cache
def shared_data(name: Literal["folders", "variables"]) -> Any:
    return load_builtin(f"hosts/shared/{name}.yaml")


@cache
def hosts() -> dict[str, Host]:
    return {dialect.host.id: dialect.host for dialect in dialects().values()}


def machine_paths(dialect: Dialect, level: Level, system: System) -> list[str]:
    """Globs with `/` between their parts. They may start with `~` or a `%VARIABLE%`."""
    written = dialect.machine[level]
    paths = []
    for path in written if isinstance(written, list) else written.get(system, []):
        start, _, rest = path.partition("/")
        folders = shared_data("folders").get(start)
        paths += [f"{folder}/{rest}" for folder in folders[system]] if folders else [path]
    return paths


def known_dialect(path: str) -> tuple[Dialect, str] | None:
    return builtin_index().known(path)


def is_known_config(path: str) -> bool:
    return known_dialect(path) is not None


def _known_globs(loaded: Collection[Dialect]) -> list[tuple[str, Dialect]]:
    """The longest first. A home folder's files count too, as people commit their dotfiles."""
    globs = {
        path[2:]: dialect
        for dialect in loaded
        for path in machine_paths(dialect, "user", "linux")
        if path.startswith("~/") and "*" not in path
    }
    globs |= {glob: dialect for dialect in loaded for glob in dialect.files}
    return sorted(globs.items(), key=lambda pair: -len(pair[0]))


def _by_last_part(known: list[tuple[str, Dialect]]) -> dict[str, list[tuple[str, Dialect]]]:
    """By a file's name or `*.suffix`, so that a path tries few globs."""
    by_name: dict[str, list[tuple[str, Dialect]]] = {g.rpartition("/")[2]: [] for g, _ in known}
    for glob, dialect in known:
        last = glob.rpartition("/")[2]
        of_suffix = (
            [n for n in by_name if last == "*." + n.rpartition(".")[2]] if "*" in last else []
        )
        for name in {last, *of_suffix}:
            by_name[name].append((glob, dialect))
    return by_name

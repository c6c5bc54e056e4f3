"""Loads rules/hosts/, and tells which dialect a path belongs to."""

import os
from functools import cache
from typing import Any, Literal

from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.dialects import Dialect, Host, Level, host_from
from mcpscan.rulebook.globs import folder_before

System = Literal["linux", "macos", "windows"]


@cache
def dialects() -> dict[str, Dialect]:
    """By id, in the order in which they are tried on a file."""
    loaded = []
    for name in sorted(os.listdir(data_folder("rules") / "hosts")):
        if name.endswith(".yaml"):
            data = load_builtin(f"hosts/{name}")
            host = host_from(name.removesuffix(".yaml"), data)
            loaded += [Dialect(dialect, host, data) for dialect in data["dialects"]]
    return {dialect.id: dialect for dialect in sorted(loaded, key=lambda dialect: dialect.rank)}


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
    """The dialect that the path alone gives away, and the folder that the file serves."""
    name = path.rpartition("/")[2]
    index = _globs_by_name()
    for glob, dialect in index.get(name) or index.get("*." + name.rpartition(".")[2], []):
        folder = folder_before(glob, path)
        if folder is not None:
            return dialect, folder
    return None


def is_known_config(path: str) -> bool:
    return known_dialect(path) is not None


def _known_globs() -> list[tuple[str, Dialect]]:
    """The longest first. A home folder's files count too, as people commit their dotfiles."""
    globs = {
        path[2:]: dialect
        for dialect in dialects().values()
        for path in machine_paths(dialect, "user", "linux")
        if path.startswith("~/") and "*" not in path
    }
    globs |= {glob: dialect for dialect in dialects().values() for glob in dialect.files}
    return sorted(globs.items(), key=lambda pair: -len(pair[0]))


@cache
def _globs_by_name() -> dict[str, list[tuple[str, Dialect]]]:
    """By their last part, a file's name or `*.suffix`, so that a path tries few of them."""
    globs = [(glob.rpartition("/")[2], glob, dialect) for glob, dialect in _known_globs()]
    return {
        name: [
            (glob, dialect)
            for last, glob, dialect in globs
            if last in (name, "*." + name.rpartition(".")[2])
        ]
        for name, _, _ in globs
    }

"""Finds and reads the hosts' configs on a machine. Nothing here is sealed yet."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, get_args

from mcpscan.documents import MAX_BYTES
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.definitions import Governor, is_permission
from mcpscan.extract.configs.found import Config, Source
from mcpscan.extract.configs.reading import read_documents
from mcpscan.machine.installed.disk import read_documents_at, read_file
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.places import Machine, glob_under, place_of
from mcpscan.model.text import hole
from mcpscan.rulebook.dialects import Dialect, Level
from mcpscan.rulebook.globs import folder_before
from mcpscan.rulebook.hosts import builtin_index, dialects, machine_paths
from mcpscan.tree.decoding import widened
from mcpscan.tree.layout import join_inside
from mcpscan.tree.listing import shown


class HostFile(NamedTuple):
    """One reading of a file, or of a project's section in a user-level file."""

    config: Config
    path: str
    # None in the project's folder.
    level: Level | None
    # The folder that it is for, or None if it is for all.
    project: str | None

    @property
    def section(self) -> str | None:
        return self.config.section if self.level else None


def host_files(machine: Machine, harvest: Harvest) -> list[HostFile]:
    """Each host's files in its order of precedence, the weakest first."""
    files: list[HostFile] = []
    seen: set[tuple[str, str]] = set()
    for dialect, path, level in _candidates(machine):
        # In the home folder, a user-level file has a project file's path too.
        if (key := (dialect.host.id, os.path.realpath(path))) not in seen:
            seen.add(key)
            files += read_host_file(machine, dialect, path, level, harvest)
    for file in files[:]:
        for path in _included(machine, file):
            if (key := (file.config.host.id, os.path.realpath(path))) not in seen:
                seen.add(key)
                dialect = dialects()[file.config.dialect.includes_as]
                files += read_host_file(machine, dialect, path, file.level, harvest, file.config)
    _apply_settings(files)
    return sorted(files, key=lambda file: (file.level == "system", file.project is not None))


def _candidates(machine: Machine) -> Iterator[tuple[Dialect, str, Level | None]]:
    owned = [dialect for dialect in dialects().values() if dialect.host.kind != "generic"]
    for level in get_args(Level):
        for dialect in owned:
            patterns = machine_paths(dialect, level, machine.system)
            yield from ((dialect, p, level) for p in machine.find(patterns, dialect.host.moved_by))
    for dialect in owned if "project" in machine.scopes else ():
        for glob in dialect.files:
            yield from ((dialect, path, None) for path in glob_under(machine.project, glob))
        for glob in dialect.sniff if dialect.host.kind == "host" else ():
            paths = glob_under(machine.project, glob)
            yield from ((dialect, path, None) for path in paths if _suggests_servers(path, dialect))


def _suggests_servers(path: str, dialect: Dialect) -> bool:
    with Harvest().surviving(path):
        return Clues(widened(read_file(path, MAX_BYTES)), builtin_index()).suggest_servers(dialect)
    return False


def read_host_file(
    machine: Machine,
    dialect: Dialect,
    path: str,
    level: Level | None,
    harvest: Harvest,
    includer: Config | None = None,
) -> list[HostFile]:
    """A file that cannot be read still shows that its host is there."""
    folder = (
        includer.source.folder if includer else _served(machine, dialect, path) if level else ""
    )
    source = Source(shown(path), folder, absolute=level is not None)
    configs: list[Config] = []
    with harvest.surviving(path):
        configs = read_documents(read_documents_at(path), [(dialect, source)])
    for config in configs:
        config.host = includer.host if includer else config.host
        harvest.diagnostics += config.diagnostics
    return [
        HostFile(config, path, level, config.section if level else machine.project)
        for config in configs or [Config(dialect, source)]
    ]


def _served(machine: Machine, dialect: Dialect, path: str) -> str:
    """What a plugin calls its own folder. For other files it is whichever project is open."""
    patterns = machine_paths(dialect, "user", machine.system)
    is_plugin = any("*" in posixpath.dirname(pattern) for pattern in patterns)
    folders = (folder_before(glob, path) for glob in dialect.files if is_plugin)
    return next((f for f in folders if f and f != machine.home), hole("the open project"))


def _included(machine: Machine, file: HostFile) -> Iterator[str]:
    folder = file.config.source.folder
    for mention in file.config.mentions:
        # What stands before a `}/` is a variable for the folder itself.
        relative = join_inside("", mention.name.rpartition("}/")[2])
        if mention.effect == "include" and relative:
            path = posixpath.join(machine.project, folder, relative)
            if os.path.isfile(path):
                yield path


def _apply_settings(files: list[HostFile]) -> None:
    """A user's settings bind every project, and a project's only itself."""
    governing: dict[tuple[str, object], list[Config]] = defaultdict(list)
    for file in files:
        if file.level != "user_ignored" and (file.config.dialect.governs_folder or file.section):
            governing[_scope(file)].append(file.config)
    for file in files:
        scopes = dict.fromkeys([(file.config.host.id, None), _scope(file)])
        mentions = [
            mention
            for scope in scopes
            for settings in governing[scope]
            if settings is not file.config
            for mention in settings.mentions
            if is_permission(mention) or not (file.level and settings.dialect.switches_project_only)
        ]
        Governor(mentions).govern(file.config)


def _scope(file: HostFile) -> tuple[str, object]:
    return file.config.host.id, file.project and place_of(file.project)

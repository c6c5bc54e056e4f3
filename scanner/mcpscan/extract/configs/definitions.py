"""What one config does to another's servers: settings, secrets files and uses by name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mcpscan.documents import without_example_suffix
from mcpscan.extract.configs.found import Config, Entry, Mention
from mcpscan.extract.configs.mentions import Settings
from mcpscan.tree.layout import folders_above

Defined = tuple[Config, Entry]


def apply_folder_settings(configs: Sequence[Config]) -> None:
    """Some hosts keep their switches in one file and their servers in another."""
    mentions: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for config in configs:
        if config.dialect.governs_folder and not _is_example(config):
            mentions[_scope(config)] += config.mentions
    governors = {scope: Governor(found) for scope, found in mentions.items()}
    for config in configs:
        if _scope(config) in governors:
            governors[_scope(config)].govern(config)


class Governor:
    """The list of servers to start is about the host's own files. Permissions bind agents too."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._settings = Settings(mentions)
        self._permissions = Settings(filter(is_permission, mentions))

    def govern(self, config: Config) -> None:
        config.entries = list(map(self._settings.apply, config.entries))
        for agent in config.agents:
            agent.entries[:] = map(self._permissions.apply, agent.entries)


def is_permission(mention: Mention) -> bool:
    return mention.effect in ("approve", "ask", "deny", "block")


def apply_overlays(configs: Sequence[Config]) -> None:
    """A secrets file adds names and credentials to servers. Its example file adds nothing."""
    additions: dict[tuple[str, str, str | None], Entry] = {}
    for config in configs:
        if config.dialect.overlay:
            partial = [entry for entry in config.entries if entry.launch.transport is None]
            config.entries = [e for e in config.entries if e.launch.transport is not None]
            if not _is_example(config):
                additions |= {(*_scope(config), entry.launch.name): entry for entry in partial}
    for config in configs if additions else ():
        for index, entry in enumerate(config.entries):
            if added := additions.get((*_scope(config), entry.launch.name)):
                config.entries[index] = _overlaid(entry, added)


class Definitions:
    """Finds servers by name: in the same file, else as far away as the dialect's names reach."""

    def __init__(self, configs: Sequence[Config]) -> None:
        self._in_file: dict[tuple[str, str | None], list[Defined]] = defaultdict(list)
        self._in_folder: dict[tuple[str, str, str | None], list[Defined]] = defaultdict(list)
        self._below: dict[tuple[str, str, str | None], list[Defined]] = defaultdict(list)
        self._by_path: dict[str, list[Defined]] = defaultdict(list)
        for config in configs:
            for entry in config.entries:
                self._by_path[config.source.path].append((config, entry))
                for name in dict.fromkeys([entry.launch.name, *entry.aliases]):
                    self._add(name, config, entry)

    def _add(self, name: str | None, config: Config, entry: Entry) -> None:
        self._in_file[config.source.path, name].append((config, entry))
        if config.dialect.names_reach == "tree":
            for folder in folders_above(config.source.path):
                self._below[config.host.id, folder, name].append((config, entry))
        elif config.host.kind != "generic" and not entry.ignored_by_host:
            # Of a host's files in one folder, the first that defines a name counts.
            self._in_folder.setdefault((*_scope(config), name), [(config, entry)])

    def find(self, name: str, user: Config) -> list[Defined]:
        found = self._in_file.get((user.source.path, name))
        if user.dialect.names_reach == "tree":
            for folder in folders_above(user.source.path):
                found = found or self._below.get((user.host.id, folder, name))
        elif user.dialect.names_reach == "folder":
            for folder in (user.source.folder, *folders_above(user.source.folder)):
                found = found or self._in_folder.get((user.host.id, folder, name))
        return found or []

    def in_file(self, path: str) -> list[Defined]:
        return self._by_path.get(path, [])


def _scope(config: Config) -> tuple[str, str]:
    return config.host.id, config.source.folder


def _is_example(config: Config) -> bool:
    return without_example_suffix(config.source.path) != config.source.path


def _overlaid(entry: Entry, added: Entry) -> Entry:
    launch = replace(
        entry.launch,
        env={**entry.launch.env, **added.launch.env},
        headers={**entry.launch.headers, **added.launch.headers},
        secrets={**entry.launch.secrets, **added.launch.secrets},
    )
    return entry._replace(launch=launch, trace=(*entry.trace, added.place))

"""A parsed document and its dialects in, launches out. It needs no tree."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mcpscan.documents import BlockText, LinedDict
from mcpscan.extract.configs.budget import Budget
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.embedded import json_objects
from mcpscan.extract.configs.entries import (
    allowed_resources,
    called_tools,
    read_additions,
    read_entry,
)
from mcpscan.extract.configs.found import Config, Declared, Entry, Mention, Source
from mcpscan.extract.configs.mentions import Settings, find_mentions
from mcpscan.extract.configs.variables import Variables
from mcpscan.extract.configs.walking import Hit, Walker, children
from mcpscan.extract.entry import is_url
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import AgentRule, Dialect, MentionRule, ServerRule
from mcpscan.rulebook.hosts import dialects
from mcpscan.rulebook.routes import route_of
from mcpscan.tree.layout import join_inside

_Slots = set[tuple[int, str | int | None]]


def read_documents(
    documents: Sequence[object], readings: Sequence[tuple[Dialect, Source]]
) -> list[Config]:
    """Of the dialects, the first that finds an entry keeps it. Never raises."""
    configs: list[Config] = []
    budget = Budget()
    try:
        for document in documents:
            reader = _Reader(document, configs, budget)
            for dialect, source in readings:
                reader.read(dialect, source)
    except Unreadable as error:
        configs[-1].diagnostics.append(error.at(configs[-1].source.path))
    return configs


class _Reader:
    def __init__(self, document: object, configs: list[Config], budget: Budget) -> None:
        self._root = Hit(document, getattr(document, "line", 1))
        self._configs, self._budget = configs, budget
        self._walker = Walker()
        self._taken: _Slots = set()
        self._input_lists: dict[str, dict[str, Any]] = {}

    def read(self, dialect: Dialect, source: Source) -> None:
        if dialect.when and not self._walker.follow_all(self._root, dialect.when):
            return
        if self._walker.follow_all(self._root, dialect.unless):
            return
        self._read_section(self._root, Config(dialect, source))
        for hit in self._walker.follow_all(self._root, dialect.sections):
            inner = _section_source(hit, dialect, source)
            self._read_section(hit, Config(dialect, inner, str(hit.key)))

    def _read_section(self, start: Hit, config: Config) -> None:
        dialect = config.dialect
        self._configs.append(config)
        if config.section is not None:
            self._budget.count_item(start.line)
        self._variables = Variables(dialect.variables, config.source, self._inputs, self._budget)
        config.permission_mode, config.permission_line = self._walker.placed_setting(
            start, dialect.permission_mode
        )
        config.model = self._walker.setting(start, dialect.model)
        variables = self._walker.follow_all(start, dialect.environment)
        config.environment = [str(hit.key) for hit in variables]
        config.mentions = self._mentions(start, dialect.mentions, config)
        # Agents may share an aliased list, so they do not take entries from each other.
        by_agents: _Slots = set()
        for rule in dialect.agents:
            for hit in self._walker.follow(start, rule.route):
                self._read_agent(hit, rule, config, by_agents)
        self._taken |= by_agents
        settings = Settings(config.mentions)
        for entry in self._entries(start, dialect.servers, config, config.mentions, self._taken):
            config.entries.append(settings.apply(entry))
        for hit in self._walker.follow_all(start, dialect.embedded):
            if isinstance(hit.value, str) and hit.slot not in self._taken:
                self._taken.add(hit.slot)
                self._read_embedded(hit, config, settings)

    def _inputs(self, key: str) -> Mapping[str, Any]:
        if key not in self._input_lists:
            hits = self._walker.follow(self._root, route_of(f"**.{key}.*[id=*]"))
            self._input_lists[key] = {hit.value["id"]: hit.value for hit in hits}
        return self._input_lists[key]

    def _mentions(self, start: Hit, rules: Iterable[MentionRule], config: Config) -> list[Mention]:
        mentions = []
        for rule in rules:
            for mention in find_mentions(self._walker, start, rule, config.source.path):
                self._budget.count_item(mention.place.line)
                mentions.append(mention)
        return mentions

    def _read_agent(self, hit: Hit, rule: AgentRule, config: Config, by_agents: _Slots) -> None:
        name = _agent_name(hit, rule, config.source.path)
        if name is None:
            return
        own: _Slots = set()
        mentions = self._mentions(hit, rule.mentions, config)
        entries = list(self._entries(hit, rule.servers, config, mentions, own))
        by_agents |= own
        if not entries and not mentions:
            return
        self._budget.count_item(hit.line)
        settings = Settings(mentions)
        mode = self._walker.setting(hit, rule.permission_mode)
        line = hit.value.key_lines.get("name", hit.line) if hit is self._root else hit.line
        entries = [settings.apply(entry) for entry in entries]
        config.agents.append(Declared(name, line, entries, mentions, mode, rule.run_by_host))

    def _entries(
        self,
        start: Hit,
        rules: Iterable[ServerRule],
        config: Config,
        mentions: list[Mention],
        taken: _Slots,
    ) -> Iterator[Entry]:
        """A bare name in a list is added to `mentions`: that server is defined elsewhere."""
        for rule in rules:
            odd, with_entries = [], set()
            for hit in self._walker.follow(start, rule.route):
                if hit.slot in taken or hit.slot in self._taken:
                    continue
                place = Place(config.source.path, hit.line)
                entries = self._entries_at(hit, rule, config)
                if entries:
                    with_entries.add(id(hit.parent))
                elif isinstance(hit.key, int) and isinstance(hit.value, str):
                    self._budget.count_item(hit.line)
                    mentions.append(Mention("use", hit.value, None, place, not rule.loose))
                else:
                    odd.append(hit)
                    continue
                taken.add(hit.slot)
                for entry in entries:
                    self._budget.count_item(hit.line)
                    yield entry
            for hit in odd:
                if _is_faulty(hit, rule, has_siblings=id(hit.parent) in with_entries):
                    taken.add(hit.slot)
                    self._budget.count_item(hit.line)
                    message = "a server entry has no usable command or URL"
                    config.diagnostics.append(
                        Diagnostic("invalid-entry", config.source.path, hit.line, message)
                    )

    def _entries_at(self, hit: Hit, rule: ServerRule, config: Config) -> list[Entry]:
        key = hit.key if isinstance(hit.key, str) and rule.route[-1].key == "*" else None
        value, place = hit.value, Place(config.source.path, hit.line)
        if is_url(value) and rule.route[0].key and not rule.route[-1].conditions:
            value = {"url": value}
        if not isinstance(value, dict):
            return []
        launches = read_entry(value, key, rule, self._variables)
        if not launches and config.dialect.overlay and key:
            launches = [read_additions(value, key, rule)]
        if not launches and isinstance(hit.key, int):
            # A list item may be a map from a name to its entry.
            inner = [child for child in children(hit) if isinstance(child.value, dict)]
            if len(inner) == len(value):
                return [entry for child in inner for entry in self._entries_at(child, rule, config)]
        tools = tuple(called_tools(value, rule, self._variables))
        ignored, resources = rule.ignored_by_host, allowed_resources(value)
        return [Entry(launch, place, tools, ignored, (), resources) for launch in launches]

    def _read_embedded(self, hit: Hit, config: Config, settings: Settings) -> None:
        dialect = dialects()[config.dialect.includes_as]
        if "{" not in hit.value or not Clues(hit.value.encode()).suggest_servers(dialect):
            return
        first_line = hit.value.line if isinstance(hit.value, BlockText) else hit.line
        self._budget.count_item(first_line)
        inner: list[Config] = []
        documents = list(json_objects(hit.value, first_line))
        for document in documents:
            if isinstance(document, LinedDict) and _has_container(document, dialect):
                _Reader(document, inner, self._budget).read(dialect, config.source)
        for found in inner:
            config.entries += map(settings.apply, found.entries)
            config.diagnostics += found.diagnostics
        if not inner:
            message = "a string seems to hold a server map, but is not valid JSON"
            config.diagnostics.append(
                Diagnostic("unresolved-client", config.source.path, first_line, message)
            )


def _has_container(document: LinedDict, dialect: Dialect) -> bool:
    """A bare server map can be told from other JSON only by its file's name."""
    walker = Walker()
    containers = [rule.route[:-1] for rule in dialect.servers if rule.route[0].key]
    return bool(walker.follow_all(Hit(document, document.line), containers))


def _is_faulty(hit: Hit, rule: ServerRule, *, has_siblings: bool) -> bool:
    if isinstance(hit.key, str) and hit.key.startswith(("//", "_comment", "$")):
        return False
    return not rule.loose or (has_siblings and isinstance(hit.value, dict) and not rule.says_mcp)


def _agent_name(hit: Hit, rule: AgentRule, path: str) -> str | None:
    if not isinstance(hit.value, LinedDict):
        return None
    folder, file = posixpath.split(path)
    if hit.wild_keys and hit.key == hit.wild_keys[-1]:
        return hit.wild_keys[-1]
    name = hit.value.get("name")
    if name and isinstance(name, str):
        return name
    if rule.named_by_folder and folder:
        return posixpath.basename(folder)
    return file.partition(".")[0] if rule.named_by_file or rule.named_by_folder else None


def _section_source(hit: Hit, dialect: Dialect, source: Source) -> Source:
    if source.absolute and isinstance(hit.key, str):
        # A user-level file keeps each project under that project's path.
        return source._replace(folder=hit.key)
    relative = hit.value.get(dialect.section_folder) if isinstance(hit.value, dict) else None
    folder = join_inside(source.folder, relative) if isinstance(relative, str) else None
    return source if folder is None else source._replace(folder=folder)

"""A parsed document and its dialects in, launches out. It needs no tree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mcpscan.documents import BlockText, LinedDict, syntax_of
from mcpscan.extract.configs.agents import agent_name, wired_mentions
from mcpscan.extract.configs.budget import Budget
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.embedded import json_objects
from mcpscan.extract.configs.found import Config, Declared, Entry, Mention, Reading, Source
from mcpscan.extract.configs.listed import ListedEntries
from mcpscan.extract.configs.mentions import Settings, find_mentions
from mcpscan.extract.configs.shaped import ShapeWalk
from mcpscan.extract.configs.strings import parse_held, text_at
from mcpscan.extract.configs.tool_rules import rule_mentions
from mcpscan.extract.configs.variables import Declarations, Variables
from mcpscan.extract.configs.walking import Hit, Slot, Walker
from mcpscan.identity.sighting import each_server
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import AgentRule, Dialect, MentionRule, ServerRule
from mcpscan.rulebook.hosts import DialectIndex, builtin_index
from mcpscan.tree.layout import is_test, join_inside

_Slots = set[Slot]
MAX_TEXT_DEPTH = 8


def read_documents(
    documents: Sequence[object],
    readings: Sequence[Reading],
    index: DialectIndex | None = None,
    *,
    name: str = "",
) -> list[Config]:
    """Of the dialects, the first that finds an entry keeps it. Never raises.

    `name` is that of the variable that holds the documents, if they are not a file's.
    """
    shared = _Shared([], Budget(), index or builtin_index())
    try:
        _read_all(documents, readings, shared, name)
    except Unreadable as error:
        shared.configs[-1].diagnostics.append(error.at(shared.configs[-1].source.path))
    return shared.configs


class _Shared(NamedTuple):
    """What a file's documents have in common, those inside its strings included."""

    configs: list[Config]
    budget: Budget
    dialects: DialectIndex
    # How many strings lie around the document.
    depth: int = 0


def _read_all(
    documents: Sequence[object], readings: Sequence[Reading], shared: _Shared, name: str
) -> None:
    for document in documents:
        reader = _Reader(document, shared, name)
        for dialect, source in readings:
            reader.read(dialect, source)


class _Reader:
    def __init__(self, document: object, shared: _Shared, name: str = "") -> None:
        self._root = Hit(document, getattr(document, "line", 1))
        self._shared, self._budget, self._name = shared, shared.budget, name
        self._walker = Walker()
        self._taken: _Slots = set()
        self._declarations = Declarations(self._walker, self._root)

    def read(self, dialect: Dialect, source: Source) -> None:
        if dialect.when and not self._walker.follow_all(self._root, dialect.when):
            return
        if self._walker.follow_all(self._root, dialect.unless):
            return
        self._taken |= {hit.slot for hit in self._walker.follow_all(self._root, dialect.ignore)}
        self._read_section(self._root, Config(dialect, source))
        for hit in self._walker.follow_all(self._root, dialect.sections):
            inner = _section_source(hit, dialect, source)
            self._read_section(hit, Config(dialect, inner, str(hit.key)))

    def _read_section(self, start: Hit, config: Config) -> None:
        dialect = config.dialect
        self._shared.configs.append(config)
        if config.section is not None:
            self._budget.count_item(start.line)
        self._variables = Variables(
            dialect.variables, config.source, self._declarations, self._budget
        )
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
            path = config.source.path
            wired = wired_mentions(self._walker, start, rule.wires, path) if rule.wires else {}
            for hit in self._walker.follow(start, rule.route):
                self._read_agent(hit, rule, config, wired, by_agents)
        self._taken |= by_agents
        entries = list(self._entries(start, dialect.servers, config, config.mentions, self._taken))
        rules = self._walker.follow_all(start, dialect.tool_rules)
        for rule_hit in rules:
            self._budget.count_item(rule_hit.line)
        for entry in entries if rules else ():
            config.mentions += rule_mentions(rules, entry.launch.name or "", config.source.path)
        settings = Settings(config.mentions)
        config.entries += map(settings.apply, entries)
        for hit in self._walker.follow_all(start, dialect.embedded):
            if isinstance(hit.value, str) and hit.slot not in self._taken:
                self._read_embedded(hit, config, settings)

    def _mentions(self, start: Hit, rules: Iterable[MentionRule], config: Config) -> list[Mention]:
        mentions = []
        for rule in rules:
            for mention in find_mentions(self._walker, start, rule, config.source.path):
                self._budget.count_item(mention.place.line)
                mentions.append(mention)
        return mentions

    def _read_agent(
        self,
        hit: Hit,
        rule: AgentRule,
        config: Config,
        wired: Mapping[str, list[Mention]],
        by_agents: _Slots,
    ) -> None:
        name = agent_name(self._walker, hit, rule, config.source.path)
        if name is None:
            return
        own: _Slots = set()
        node = self._walker.setting(hit, rule.id)
        mentions = [*self._mentions(hit, rule.mentions, config), *wired.get(node or name, ())]
        for mention in wired.get(node or name, ()):
            self._budget.count_item(mention.place.line)
        entries = list(self._entries(hit, rule.servers, config, mentions, own))
        by_agents |= own
        if not entries and not mentions:
            return
        self._budget.count_item(hit.line)
        settings = Settings(mentions)
        mode = self._walker.setting(hit, rule.permission_mode)
        line = hit.value.key_lines.get("name", hit.line) if hit is self._root else hit.line
        entries = [settings.apply(entry) for entry in entries]
        config.agents.append(Declared(name, line, entries, mentions, mode, rule.run_by_host, node))

    def _entries(
        self,
        start: Hit,
        rules: Iterable[ServerRule],
        config: Config,
        mentions: list[Mention],
        taken: _Slots,
    ) -> Iterator[Entry]:
        listed = ListedEntries(config, self._walker, self._variables, self._budget, self._taken)
        yield from listed.entries(start, rules, mentions, taken)
        if config.dialect.by_shape:
            yield from self._shaped_entries(start, config, taken)

    def _shaped_entries(self, start: Hit, config: Config, taken: _Slots) -> Iterator[Entry]:
        path = config.source.path
        walk = ShapeWalk(self._taken, self._variables)
        walk.walk(start, self._name, path)
        for hit, launch in walk.entries:
            taken.add(hit.slot)
            self._budget.count_item(hit.line)
            yield from (Entry(one, Place(path, hit.line)) for one in each_server(launch))
        if start is not self._root:
            return
        for hit in walk.strings:
            # Prose and scripts have the same words as configs, so only JSON must parse.
            self._read_string(hit, config, must_parse=hit.value.lstrip().startswith("{"))
        if walk.doubtful and not is_test(path):
            message = "it seems to configure an MCP client, but no server could be read from it"
            config.diagnostics.append(
                Diagnostic("unresolved-client", path, walk.doubtful[0].line, message)
            )

    def _read_string(self, hit: Hit, config: Config, *, must_parse: bool) -> None:
        text, shared = text_at(hit), self._shared
        if text is None:
            return
        if shared.depth >= MAX_TEXT_DEPTH:
            message = f"documents in strings nest deeper than the limit of {MAX_TEXT_DEPTH}"
            raise Unreadable("limit", message, hit.line)
        try:
            documents, readings = parse_held(text, config.source, shared.dialects)
        except Unreadable as error:
            if must_parse or syntax_of(text.name):
                config.diagnostics.append(error.at(config.source.path))
            return
        if documents:
            self._budget.count_item(hit.line)
        _read_all(documents, readings, shared._replace(depth=shared.depth + 1), text.name)

    def _read_embedded(self, hit: Hit, config: Config, settings: Settings) -> None:
        index = self._shared.dialects
        dialect = index.by_id[config.dialect.includes_as]
        if "{" not in hit.value or not Clues(hit.value.encode(), index).suggest_servers(dialect):
            return
        self._taken.add(hit.slot)
        first_line = hit.value.line if isinstance(hit.value, BlockText) else hit.line
        self._budget.count_item(first_line)
        inner = self._shared._replace(configs=[])
        for document in json_objects(hit.value, first_line):
            if isinstance(document, LinedDict) and _has_container(document, dialect):
                _Reader(document, inner).read(dialect, config.source)
        for found in inner.configs:
            config.entries += map(settings.apply, found.entries)
            config.diagnostics += found.diagnostics
        if inner.configs:
            return
        before = len(self._shared.configs)
        self._read_string(hit, config, must_parse=False)
        if not any(found.entries or found.agents for found in self._shared.configs[before:]):
            message = "a string seems to hold a server map, but is not valid JSON"
            config.diagnostics.append(
                Diagnostic("unresolved-client", config.source.path, first_line, message)
            )


def _has_container(document: LinedDict, dialect: Dialect) -> bool:
    """A bare server map can be told from other JSON only by its file's name."""
    walker = Walker()
    containers = [rule.route[:-1] for rule in dialect.servers if rule.route[0].key]
    return bool(walker.follow_all(Hit(document, document.line), containers))


def _section_source(hit: Hit, dialect: Dialect, source: Source) -> Source:
    if source.absolute and isinstance(hit.key, str):
        # A user-level file keeps each project under that project's path.
        return source._replace(folder=hit.key)
    relative = hit.value.get(dialect.section_folder) if isinstance(hit.value, dict) else None
    folder = join_inside(source.folder, relative) if isinstance(relative, str) else None
    return source if folder is None else source._replace(folder=folder)

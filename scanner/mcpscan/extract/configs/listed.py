"""Finds the entries that a dialect's routes lead to."""

from collections.abc import Container, Iterable, Iterator

from mcpscan.extract.configs.budget import Budget
from mcpscan.extract.configs.entries import (
    aliases,
    allowed_resources,
    called_tools,
    is_switch_ignored,
    names_two_servers,
    read_additions,
    read_entry,
)
from mcpscan.extract.configs.found import Config, Entry, Mention
from mcpscan.extract.configs.variables import Variables
from mcpscan.extract.configs.walking import Hit, Slot, Walker, children
from mcpscan.extract.entry import is_url
from mcpscan.extract.shapes import says_mcp
from mcpscan.identity.launch import Launch
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import ServerRule
from mcpscan.rulebook.shapes import folded, shapes


class ListedEntries:
    def __init__(
        self,
        config: Config,
        walker: Walker,
        variables: Variables,
        budget: Budget,
        taken: Container[Slot],
    ) -> None:
        """`taken` has the places that other dialects have read."""
        self._config, self._walker, self._variables = config, walker, variables
        self._budget, self._taken = budget, taken

    def entries(
        self, start: Hit, rules: Iterable[ServerRule], mentions: list[Mention], taken: set[Slot]
    ) -> Iterator[Entry]:
        """A bare name in a list is added to `mentions`: that server is defined elsewhere."""
        config = self._config
        for rule in rules:
            odd, with_entries = [], set()
            for hit in self._walker.follow(start, rule.route):
                if hit.slot in taken or hit.slot in self._taken:
                    continue
                place = Place(config.source.path, hit.line)
                entries = self._entries_at(hit, rule)
                if entries:
                    with_entries.add(id(hit.parent))
                elif isinstance(hit.key, int) and _is_name(hit.value, rule):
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
                if config.dialect.profiles and not _sets_a_field(hit.value):
                    continue
                if _is_faulty(hit, rule, has_siblings=id(hit.parent) in with_entries):
                    taken.add(hit.slot)
                    self._budget.count_item(hit.line)
                    message = "a server entry has no usable command or URL"
                    config.diagnostics.append(
                        Diagnostic("invalid-entry", config.source.path, hit.line, message)
                    )

    def _entries_at(self, hit: Hit, rule: ServerRule) -> list[Entry]:
        config = self._config
        key = hit.key if isinstance(hit.key, str) and rule.route[-1].key == "*" else None
        value, place = hit.value, Place(config.source.path, hit.line)
        if is_url(value) and rule.route[0].key and not rule.route[-1].conditions:
            value = {"url": value}
        if not isinstance(value, dict):
            if not (rule.always or rule.fixed):
                return []
            value = {}
        launches = read_entry(value, key, rule, self._variables)
        if config.host.kind == "host" and names_two_servers(value, rule):
            # It is not known which of the two this host takes, so neither may hide the other.
            launches += read_entry({**value, "command": None}, key, rule, self._variables)
        if not launches and config.dialect.overlay and key:
            launches = [read_additions(value, key, rule)]
        if not launches and isinstance(hit.key, int):
            # A list item may be a map from a name to its entry.
            inner = [child for child in children(hit) if isinstance(child.value, dict)]
            if len(inner) == len(value):
                return [entry for child in inner for entry in self._entries_at(child, rule)]
        facts = Entry(
            Launch(),
            place,
            called_tools=tuple(called_tools(value, rule, self._variables)),
            ignored_by_host=rule.ignored_by_host,
            allowed_resources=allowed_resources(value),
            aliases=aliases(value, rule),
            only_if_used=rule.only_if_used,
            switch_ignored=is_switch_ignored(value, rule),
        )
        return [facts._replace(launch=launch) for launch in launches]


def _is_name(value: object, rule: ServerRule) -> bool:
    """Outside known configs, words with a space between them may be a command line."""
    return isinstance(value, str) and not (rule.loose and " " in value and says_mcp(value))


def _sets_a_field(value: object) -> bool:
    """A profile may change only a server's logging, say."""
    return isinstance(value, dict) and not shapes().field_keys.isdisjoint(map(folded, value))


def _is_faulty(hit: Hit, rule: ServerRule, *, has_siblings: bool) -> bool:
    if isinstance(hit.key, str) and hit.key.startswith(("//", "_comment", "$")):
        return False
    return not rule.loose or (has_siblings and isinstance(hit.value, dict) and not rule.says_mcp)

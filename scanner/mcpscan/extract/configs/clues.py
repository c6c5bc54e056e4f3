"""Tells from a file's bytes whether a dialect could match it, so that few files are parsed."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from mcpscan.extract.configs.shape_clues import ShapeClues
from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.dialects import Dialect, ServerRule
from mcpscan.rulebook.hosts import DialectIndex, dialects
from mcpscan.rulebook.routes import Clue, Route, clues_of
from mcpscan.tree.pattern_set import PatternSet

# A need is met by a file that has all of its clues.
_Need = tuple[Clue, ...]
_RARE = lazy_pattern("mcp|servers", re.IGNORECASE)
_SAYS_MCP = Clue(("mcp", "MCP", "Mcp", "modelcontextprotocol"), is_key=False)
_QUOTE = r"""(?:\\?["'])?"""
_BEFORE_KEY = frozenset(b"\"' \t\r\n{[,.\xbf")


class _Needs(NamedTuple):
    servers: tuple[_Need, ...]
    servers_or_mentions: tuple[_Need, ...]
    when: tuple[_Need, ...]
    # Text with none of these meets no need for servers or mentions.
    rarest_words: frozenset[str]


class Clues:
    """One pass finds the words of all the dialects of `index`."""

    def __init__(
        self, data: bytes, index: DialectIndex, *, has_dotted_keys: bool = False, name: str = ""
    ) -> None:
        """`name` is that of the file or variable that holds the data."""
        self._data, self._name = data, name
        # TOML and properties also have `key.name`, `[key]` and `key[0]`.
        self._key_ends = r":=.\[\]" if has_dotted_keys else ":"
        self._needs, words = _vocabulary(index)
        self._words = words.found_in(data) | {""}
        self._starts: dict[str, bool] = {}
        self._keys: dict[Clue, bool] = {}

    def may_match(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            return self._shape.says_mcp and self._fits(dialect) and self._shape.may_match
        needs = self._needs[dialect]
        if needs.rarest_words.isdisjoint(self._words):
            return False
        return self._meets(needs.servers_or_mentions) and self._fits(dialect)

    def suggest_servers(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            is_met = self._shape.suggest_servers
        else:
            is_met = self._meets(self._needs[dialect].servers)
        return is_met and self._fits(dialect)

    @cached_property
    def _shape(self) -> ShapeClues:
        return ShapeClues(self._data, self._name)

    def _fits(self, dialect: Dialect) -> bool:
        is_met = not dialect.when or self._meets(self._needs[dialect].when)
        return is_met and not any(map(self._starts_with, dialect.skip_text))

    def _starts_with(self, pattern: str) -> bool:
        if pattern not in self._starts:
            self._starts[pattern] = re.match(pattern.encode(), self._data) is not None
        return self._starts[pattern]

    def _meets(self, needs: Iterable[_Need]) -> bool:
        lacks = self._words.isdisjoint
        for need in needs:
            for clue in need:
                if lacks(clue.words):
                    break
            else:
                if all(self._has_key(clue) for clue in need if clue.is_key):
                    return True
        return False

    def _has_key(self, clue: Clue) -> bool:
        if clue not in self._keys:
            matches = _key_pattern(clue, self._key_ends).finditer(self._data)
            starts = (match.start() for match in matches)
            self._keys[clue] = any(at == 0 or self._data[at - 1] in _BEFORE_KEY for at in starts)
        return self._keys[clue]


@lru_cache(maxsize=4)
def _vocabulary(index: DialectIndex) -> tuple[dict[Dialect, _Needs], PatternSet[str]]:
    by_dialect, clues = {}, set[Clue]()
    for dialect in index.by_id.values():
        servers, when = _server_needs(dialect), _needs(dialect.when)
        either = servers + _mention_needs(dialect)
        # Every text has the empty word.
        rarest = frozenset(word for need in either for word in (need[0].words if need else [""]))
        by_dialect[dialect] = _Needs(servers, either, when, rarest)
        clues.update(*either, *when)
    # The empty word would match at each byte, which triples the time.
    words = {word for clue in clues for word in clue.words if word}
    return by_dialect, PatternSet({word: re.escape(word) for word in words})


@cache
def _key_pattern(clue: Clue, key_ends: str) -> re.Pattern[bytes]:
    pattern = re.escape(clue.words[0]) + rf"{_QUOTE}\s*+[{key_ends}]"
    if clue.values:
        # A YAML anchor, alias or tag may stand before the value, or for it.
        pattern += rf"\s*+{_QUOTE}(?:[&*!]|{'|'.join(map(re.escape, clue.values))})"
    return re.compile(pattern.encode())


@cache
def _server_needs(dialect: Dialect) -> tuple[_Need, ...]:
    placed: list[tuple[Route, ServerRule]] = [((), rule) for rule in dialect.servers]
    placed += [(agent.route, rule) for agent in dialect.agents for rule in agent.servers]
    needs = [
        _ordered(clues_of(start + rule.route) + ([_SAYS_MCP] if rule.says_mcp else []))
        for start, rule in placed
        if clues_of(rule.route) or (rule.always and clues_of(start))
    ]
    for route in dialect.embedded:
        # What a user's dialect embeds is told by its route alone.
        included = dialects().get(dialect.includes_as)
        inner = _server_needs(included) if included else ((),)
        needs += [_ordered([*need, *clues_of(route)]) for need in inner]
    return tuple(dict.fromkeys(needs))


def _mention_needs(dialect: Dialect) -> tuple[_Need, ...]:
    routes = [*dialect.ignore, *(route for rule in dialect.mentions for route in rule.routes)]
    for agent in dialect.agents:
        routes += [agent.route + route for rule in agent.mentions for route in rule.routes]
    return _needs(routes)


def _needs(routes: Iterable[Route]) -> tuple[_Need, ...]:
    return tuple(_ordered(clues_of(route)) for route in routes)


def _ordered(clues: list[Clue]) -> _Need:
    """The rarest first: words that say MCP or servers, then long ones."""
    unique = dict.fromkeys(clues)
    return tuple(sorted(unique, key=lambda c: (not _RARE.search(c.words[0]), -len(c.words[0]))))

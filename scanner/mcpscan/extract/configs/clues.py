"""Tells from a file's bytes whether a dialect could match it, so that few files are parsed."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from mcpscan.extract.configs.shape_clues import ShapeClues
from mcpscan.rulebook.dialects import Dialect, ServerRule
from mcpscan.rulebook.hosts import dialects
from mcpscan.rulebook.routes import Clue, Route, clues_of

# A need is met by a file that has all of its clues.
_Need = tuple[Clue, ...]
_STEM = re.compile("mcp|servers", re.IGNORECASE)
_SAYS_MCP = Clue(("mcp", "MCP", "Mcp", "modelcontextprotocol"), is_key=False)
_QUOTE = r"""(?:\\?["'])?"""
_BEFORE_KEY = frozenset(b"\"' \t\r\n{[,.\xbf")


class Clues:
    """Each word is searched for once, however many dialects ask."""

    def __init__(self, data: bytes, *, has_dotted_keys: bool = False, name: str = "") -> None:
        """`name` is that of the file or variable that holds the data."""
        self._data, self._name = data, name
        # TOML and properties also have `key.name`, `[key]` and `key[0]`.
        self._key_ends = r":=.\[\]" if has_dotted_keys else ":"
        self._words: dict[str, bool] = {}
        self._starts: dict[str, bool] = {}
        self._keys: dict[Clue, bool] = {}

    def may_match(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            is_met = self._shape.may_match
        else:
            is_met = self._meets(_server_needs(dialect) + _mention_needs(dialect))
        return is_met and self._fits(dialect)

    def suggest_servers(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            is_met = self._shape.suggest_servers
        else:
            is_met = self._meets(_server_needs(dialect))
        return is_met and self._fits(dialect)

    @cached_property
    def _shape(self) -> ShapeClues:
        return ShapeClues(self._data, self._name)

    def _fits(self, dialect: Dialect) -> bool:
        is_met = not dialect.when or self._meets(_needs(dialect.when))
        return is_met and not any(map(self._starts_with, dialect.skip_text))

    def _starts_with(self, pattern: str) -> bool:
        if pattern not in self._starts:
            self._starts[pattern] = re.match(pattern.encode(), self._data) is not None
        return self._starts[pattern]

    def _meets(self, needs: Iterable[_Need]) -> bool:
        return any(all(map(self._has, need)) for need in needs)

    def _has_word(self, word: str) -> bool:
        found = self._words.get(word)
        if found is None:
            # Many words share a stem, and one search for it rules them all out.
            stem = _stem(word)
            found = (stem == word or self._has_word(stem)) and word.encode() in self._data
            self._words[word] = found
        return found

    def _has(self, clue: Clue) -> bool:
        if not any(map(self._has_word, clue.words)):
            return False
        if clue.is_key and clue not in self._keys:
            matches = _key_pattern(clue, self._key_ends).finditer(self._data)
            starts = (match.start() for match in matches)
            self._keys[clue] = any(at == 0 or self._data[at - 1] in _BEFORE_KEY for at in starts)
        return not clue.is_key or self._keys[clue]


@cache
def _stem(word: str) -> str:
    match = _STEM.search(word)
    return match[0] if match else word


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


@cache
def _mention_needs(dialect: Dialect) -> tuple[_Need, ...]:
    routes = [*dialect.ignore, *(route for rule in dialect.mentions for route in rule.routes)]
    for agent in dialect.agents:
        routes += [agent.route + route for rule in agent.mentions for route in rule.routes]
    return _needs(tuple(routes))


@cache
def _needs(routes: tuple[Route, ...]) -> tuple[_Need, ...]:
    return tuple(_ordered(clues_of(route)) for route in routes)


def _ordered(clues: list[Clue]) -> _Need:
    """The rarest first: words with a stem, then long ones."""
    unique = dict.fromkeys(clues)
    return tuple(sorted(unique, key=lambda c: (not _STEM.search(c.words[0]), -len(c.words[0]))))

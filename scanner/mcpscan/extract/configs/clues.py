"""Tells from a file's bytes whether a dialect could match it, so that few files are parsed."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from mcpscan.extract.shapes import says_mcp
from mcpscan.rulebook.dialects import Dialect, ServerRule
from mcpscan.rulebook.hosts import dialects
from mcpscan.rulebook.routes import Clue, Route, clues_of

# A need is met by a file that has all of its clues.
_Need = tuple[Clue, ...]
_STEM = re.compile("mcp|servers", re.IGNORECASE)
_SAYS_MCP = Clue(("mcp", "MCP", "Mcp", "modelcontextprotocol"), is_key=False)
_QUOTE = r"""(?:\\?["'])?"""
# Each of these starts with a literal, which makes its search quick.
_AFTER_KEY = rb"""(?:(?:\\*+["'])?\s*+[:=]|[\[\]]|(?<=\.)["'])"""
_MCP_KEYS = [
    re.compile(word + rb"[\w .-]{0,60}+" + _AFTER_KEY) for word in (b"mcp", b"Mcp", b"MCP")
]
# The rest are for text in lower case.
_TRANSPORT_WORD = rb"(?:stdio|sse|streamable|http.?stream|mcp)"
_TRANSPORT_VALUE = re.compile(
    rb"(?:type|transport|kind|mode|protocol)"
    + _AFTER_KEY
    + rb"""\s*+(?:\\*+["'])?"""
    + _TRANSPORT_WORD
)
_OTHER_SIGNS = [
    re.compile(word + _AFTER_KEY)
    for word in (b"stdio", rb"sse(?<![a-z]sse)", rb"streamable.?(?:http)?")
]
_LISTS = (b"servers", b"clients", b"connect", b"presets", b"catalog", b"upstreams")
_MCP_ADDRESSES = [re.compile(word) for word in (rb"mcp\b", rb"mcp_", rb"/sse\b", b"modelcontext")]
_ADDRESS_KEYS = [
    re.compile(word + _AFTER_KEY)
    for word in (
        b"url",
        b"uri",
        b"endpoint",
        b"address",
        b"command(?:.?line)?",
        b"cmd",
        b"executable",
    )
]
_LIST_OF_SERVERS = re.compile(
    rb"""(?m)mcp[_.-]?(?:servers|clients)["']?\s*+(?:[=.\]]|: *+(?:[\[{]|$))"""
)
_BEFORE_KEY = frozenset(b"\"' \t\r\n{[,.\xbf")


class Clues:
    """Each word is searched for once, however many dialects ask."""

    def __init__(self, data: bytes, *, has_dotted_keys: bool = False, name: str = "") -> None:
        """`name` is that of the file or variable that holds the data."""
        self._data, self._name = data, name
        # TOML and properties also have `key.name`, `[key]` and `key[0]`.
        self._key_ends = r":=.\[\]" if has_dotted_keys else ":"
        self._words: dict[str, bool] = {}
        self._keys: dict[Clue, bool] = {}

    def may_match(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            is_met = self._may_have_shape
        else:
            is_met = self._meets(_server_needs(dialect) + _mention_needs(dialect))
        return is_met and self._fits(dialect)

    def suggest_servers(self, dialect: Dialect) -> bool:
        if dialect.by_shape:
            is_met = self._may_have_shape and (self._lists_servers or self._has_typed_address)
        else:
            is_met = self._meets(_server_needs(dialect))
        return is_met and self._fits(dialect)

    @cached_property
    def _may_have_shape(self) -> bool:
        """An entry has an address, and a sign of MCP besides."""
        lower, is_named = self._lower, says_mcp(self._name)
        if not (is_named or b"mcp" in lower or b"/sse" in lower or b"modelcontext" in lower):
            return False
        if self._lists_servers:
            return True
        if not _any_in(_ADDRESS_KEYS, lower):
            return False
        if is_named or _any_in(_MCP_KEYS, self._data):
            return True
        if not _any_in(_MCP_ADDRESSES, lower):
            return False
        return _any_in([*_OTHER_SIGNS, *_list_keys(), _TRANSPORT_VALUE], lower)

    @cached_property
    def _lists_servers(self) -> bool:
        return _LIST_OF_SERVERS.search(self._lower) is not None

    @cached_property
    def _has_typed_address(self) -> bool:
        return _any_in([_TRANSPORT_VALUE], self._lower) and _any_in(_ADDRESS_KEYS, self._lower)

    @cached_property
    def _lower(self) -> bytes:
        return self._data.lower()

    def _fits(self, dialect: Dialect) -> bool:
        if any(re.match(pattern.encode(), self._data) for pattern in dialect.skip_text):
            return False
        return not dialect.when or self._meets(_needs(dialect.when))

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


def _any_in(patterns: Iterable[re.Pattern[bytes]], data: bytes) -> bool:
    return any(pattern.search(data) for pattern in patterns)


@cache
def _list_keys() -> list[re.Pattern[bytes]]:
    return [re.compile(word + rb"\w{0,40}+" + _AFTER_KEY) for word in _LISTS]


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

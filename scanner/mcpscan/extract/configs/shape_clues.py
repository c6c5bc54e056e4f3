"""Tells from a file's bytes whether a row in it could have the shape of a server entry."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Literal, NamedTuple

from mcpscan.extract.shapes import says_mcp
from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.shapes import shapes
from mcpscan.tree.pattern_set import PatternSet

# What follows a key in JSON, YAML, TOML or properties, also inside a quoted string.
_SPACE = r"[\s\v]*"
_QUOTE = r"""(?:\\*["'])?"""
_AFTER_KEY = rf"(?:{_QUOTE}{_SPACE}[:=]|[\[\]])"
_QUOTED_PART = r"""\.["'][^"'\n]{1,99}["'][\].=]"""
_LIST_OF_SERVERS = lazy_pattern(
    rb"""(?m)mcp\.?(?:servers|clients)["']?\s*+(?:[=.\]]|:\t*+(?:[\[{]|\r?$))"""
)
_MCP_IN_ADDRESS = lazy_pattern(rb"mcp(?![a-z0-9])|/sse\b|modelcontext")

_Sign = Literal["mcp_name", "address", "transport_value", "transport_key", "endpoint_or_args"]


def nearest_names(path: str) -> str:
    """The file and its folder. A folder such as `configs` is named by the one above it."""
    parts = path.split("/")
    is_general = len(parts) > 2 and shapes().config_folders.fullmatch(parts[-2].lower())
    return "/".join(parts[-3 if is_general else -2 :])


class ShapeClues:
    def __init__(self, data: bytes, name: str) -> None:
        """`name` is that of the file or variable that holds the data."""
        self._lower, self._is_named = data.lower(), says_mcp(name)
        words = (b"mcp", b"/sse", b"modelcontext")
        self.says_mcp = self._is_named or any(map(self._lower.__contains__, words))

    @cached_property
    def may_match(self) -> bool:
        """An entry has an address, and a sign of MCP besides."""
        if not self.says_mcp:
            return False
        if self._is_named:
            return True
        signs = self._signs
        if "mcp_name" in signs:
            return "address" in signs or _lists().of_mcp.search(self._folded) is not None
        if "address" not in signs or not _MCP_IN_ADDRESS.search(self._lower):
            return False
        if "transport_value" in signs or "transport_key" in signs:
            return True
        return "endpoint_or_args" in signs and any(
            key.search(self._folded) for key in _lists().keys
        )

    @cached_property
    def suggest_servers(self) -> bool:
        """Whether a syntax error in the file is likely to hide a server."""
        if not self.may_match:
            return False
        is_typed = {"transport_value", "address"} <= self._signs
        return is_typed or _LIST_OF_SERVERS.search(self._folded) is not None

    @cached_property
    def _folded(self) -> bytes:
        return self._lower.translate(None, b"_- ")

    @cached_property
    def _signs(self) -> set[_Sign]:
        return _sign_patterns().found_in(self._folded)


@cache
def _sign_patterns() -> PatternSet[_Sign]:
    """For folded text."""
    data = shapes()
    transports = _one_of(data.distinctive_transports)
    wrappers = _one_of(word for word in data.distinctive_transports if not says_mcp(word))
    ending = data.wrapper_endings.pattern.removesuffix("$")
    arguments = _one_of(key for (key,) in data.fields.selectors["args"])
    patterns: dict[_Sign, str] = {
        # A key, or a variable's name before its `value`.
        "mcp_name": rf"""mcp[\w.]{{0,40}}(?:{_AFTER_KEY}|["',\s\v]+value)"""
        rf"|mcp[\w.]{{0,39}}{_QUOTED_PART}",
        "address": _one_of({*data.url_keys, *data.command_keys, "host"}) + _AFTER_KEY,
        "transport_value": _one_of(data.transport_keys) + _AFTER_KEY + _SPACE + _QUOTE + transports,
        "transport_key": f"(?:^|[^a-z]){wrappers}{ending}?{_AFTER_KEY}",
        "endpoint_or_args": rf"/(?:mcp|sse)\b|{arguments}{_AFTER_KEY}",
    }
    return PatternSet(patterns)


class _Lists(NamedTuple):
    """For folded text. These look ahead, which a PatternSet cannot."""

    of_mcp: re.Pattern[bytes]
    # Such as `connectors`. Each starts with a literal, which makes its search quick.
    keys: list[re.Pattern[bytes]]


@cache
def _lists() -> _Lists:
    lists = shapes().lists_servers.pattern.removeprefix("(?i)")
    words = f"{lists}|{shapes().lists_tools.pattern.removeprefix('(?i)')}".split("|")
    return _Lists(
        lazy_pattern(rf"mcp[\w.]{{0,40}}?(?:{lists})".encode()),
        [lazy_pattern(rf"{word}\w{{0,40}}+{_AFTER_KEY}".encode()) for word in words],
    )


def _one_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"

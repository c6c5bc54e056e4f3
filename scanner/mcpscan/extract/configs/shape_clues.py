"""Tells from a file's bytes whether a row in it could have the shape of a server entry."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from mcpscan.extract.shapes import says_mcp
from mcpscan.rulebook.shapes import shapes

# What follows a key in JSON, YAML, TOML or properties, also inside a quoted string.
_AFTER_KEY = r"""(?:(?:\\*+["'])?\s*+[:=]|[\[\]]|(?<=\.)["'][^"'\n]{1,99}["'][\].=])"""
_BEFORE_VALUE = r"""\s*+(?:\\*+["'])?"""
_MCP_IN_ADDRESS = rb"mcp(?![a-z0-9])|/sse\b|modelcontext"
_ENDPOINT = rb"/(?:mcp|sse)\b"
_LIST_OF_SERVERS = rb"""(?m)mcp\.?(?:servers|clients)["']?\s*+(?:[=.\]]|:\t*+(?:[\[{]|\r?$))"""


class _Patterns(NamedTuple):
    """For folded text. Each starts with a literal, which makes its search quick.

    They are compiled when they are first tried: most scans need few of them.
    """

    address_keys: list[bytes]
    # A key, or a variable's name before its `value`.
    mcp_name: bytes
    mcp_list: bytes
    transport_values: list[bytes]
    transport_keys: list[bytes]
    # Such as `connectors`. It is a sign only with an MCP endpoint, or with a command's arguments.
    list_keys: list[bytes]
    argument_keys: list[bytes]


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
        patterns = _patterns()
        if self._is_named or self._has([patterns.mcp_name]):
            return self._is_named or self._has([patterns.mcp_list, *patterns.address_keys])
        if not re.search(_MCP_IN_ADDRESS, self._lower):
            return False
        has_sign = self._has([*patterns.transport_values, *patterns.transport_keys]) or (
            self._has([_ENDPOINT, *patterns.argument_keys]) and self._has(patterns.list_keys)
        )
        return has_sign and self._has(patterns.address_keys)

    @cached_property
    def suggest_servers(self) -> bool:
        """Whether a syntax error in the file is likely to hide a server."""
        if not self.may_match:
            return False
        patterns = _patterns()
        is_typed = self._has(patterns.transport_values) and self._has(patterns.address_keys)
        return is_typed or self._has([_LIST_OF_SERVERS])

    @cached_property
    def _folded(self) -> bytes:
        return self._lower.translate(None, b"_- ")

    def _has(self, patterns: Iterable[bytes]) -> bool:
        return any(re.search(pattern, self._folded) for pattern in patterns)


@cache
def _patterns() -> _Patterns:
    data = shapes()
    lists = data.lists_servers.pattern.removeprefix("(?i)")
    tool_lists = data.lists_tools.pattern.removeprefix("(?i)")
    transports = "|".join(sorted(data.distinctive_transports))
    wrappers = [word for word in sorted(data.distinctive_transports) if not says_mcp(word)]
    ending = data.wrapper_endings.pattern.removesuffix("$")
    return _Patterns(
        [_key(key) for key in _shortest({*data.url_keys, *data.command_keys, "host"})],
        rf"""mcp[\w.]{{0,40}}+(?:{_AFTER_KEY}|["',\s]++value)""".encode(),
        rf"mcp[\w.]{{0,40}}?(?:{lists})".encode(),
        [_key(key, f"{_BEFORE_VALUE}(?:{transports})") for key in _shortest(data.transport_keys)],
        [_key(f"{word}(?<![a-z]{word}){ending}?") for word in wrappers],
        [_key(rf"{word}\w{{0,40}}+") for word in f"{lists}|{tool_lists}".split("|")],
        [_key(key) for key in _shortest(key for (key,) in data.fields.selectors["args"])],
    )


def _key(pattern: str, value: str = "") -> bytes:
    return f"{pattern}{_AFTER_KEY}{value}".encode()


def _shortest(keys: Iterable[str]) -> list[str]:
    """A search for `url` finds `serverurl` too."""
    ordered = sorted(keys)
    return [k for k in ordered if not any(k != end and k.endswith(end) for end in ordered)]

"""Reads tool calls from JSON-RPC and host logs. It keeps tool and server names, and no more."""

import json
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from mcpscan.identity.seal import seal_name
from mcpscan.machine.installed.disk import dig_text
from mcpscan.machine.processes.programs import runtime_rules
from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.decoding import to_text

_MAX_BYTES = 256 * MEGABYTE
_MAX_PREFIX = 1000
_MAX_DEPTH = 6
_CLUES = ("tools/call", "tools\\/call", "tool_use", "serverInfo")
_SERVER_KEYS = ("server", "server_name", "serverName")
# What a tool was given or gave back may itself look like a call.
_PAYLOADS = frozenset({"arguments", "input", "result", "params"})
# Hosts cut long messages short.
_CUT_REQUEST = re.compile(
    r'\{(?:"(?:jsonrpc|id)":[^,]{1,80},){0,2}"method":"tools/call","params":\{"name":"([^"\\]+)"'
)


class Call(NamedTuple):
    server: str | None
    tool: str
    line: int
    # The host that wrote the line, where its form tells.
    host: str | None = None
    # Whether `server` is what the server calls itself, rather than what its client calls it.
    is_own_name: bool = False


def read_calls(path: str) -> list[Call]:
    """The first call of each tool of each server."""
    first: dict[tuple[str | None, str], Call] = {}
    for call in _Log(path).calls(_read(path)):
        first.setdefault((call.server, call.tool), call)
    sealed = (
        call._replace(server=call.server and seal_name(call.server), tool=seal_name(call.tool))
        for call in first.values()
    )
    return [call for call in sealed if call.tool.strip("*")]


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise McpscanError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise McpscanError(f"{path}: larger than the limit of {_MAX_BYTES // MEGABYTE} MB")
    return to_text(data)


class _Log:
    def __init__(self, path: str) -> None:
        self._rules = runtime_rules()["logs"]
        whole = os.path.abspath(path).replace(os.sep, "/")
        self._by_path = self._host = None
        for host, pattern in self._rules["paths"].items():
            if found := re.search(pattern, whole):
                self._by_path, self._host = found["server"], host
        # The name that the server last gave itself.
        self._introduced: str | None = None

    def calls(self, text: str) -> Iterator[Call]:
        patterns = [re.compile(pattern) for pattern in self._rules["calls"]]
        for number, line in _messages(text):
            if any(clue in line for clue in _CLUES):
                yield from self._in_line(line, number)
            for pattern in patterns:
                if found := pattern.search(line, 0, _MAX_PREFIX):
                    yield self._call(found.groupdict().get("server"), found["tool"], number)

    def _in_line(self, line: str, number: int) -> Iterator[Call]:
        start = re.search(r'\[?\s?\{\s?"', line)
        if start is None:
            return
        prefix = re.search(self._rules["prefix"], line[: min(start.start(), _MAX_PREFIX)])
        server, rest = prefix and prefix["server"], line[start.start() :].lstrip()
        try:
            value, _ = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            if cut := _CUT_REQUEST.match(rest):
                yield self._call(server, cut[1], number)
        else:
            yield from self._in_value(value, server, number)

    def _in_value(
        self, value: object, server: str | None, line: int, depth: int = 0
    ) -> Iterator[Call]:
        if isinstance(value, dict):
            server = next(filter(None, (dig_text(value, key) for key in _SERVER_KEYS)), server)
            self._introduced = dig_text(value, "result", "serverInfo", "name") or self._introduced
            if value.get("method") == "tools/call":
                yield self._call(server, dig_text(value, "params", "name"), line)
            name = dig_text(value, "name") if value.get("type") == "tool_use" else ""
            if found := re.fullmatch(self._rules["tool_use"], name[:_MAX_PREFIX]):
                yield Call(found["server"], found["tool"], line)
            value = [inner for key, inner in value.items() if key not in _PAYLOADS]
        if isinstance(value, list) and depth < _MAX_DEPTH:
            for inner in value:
                yield from self._in_value(inner, server, line, depth + 1)

    def _call(self, server: str | None, tool: str, line: int) -> Call:
        named = server or self._by_path
        return Call(named or self._introduced, tool, line, self._host, is_own_name=not named)


def _messages(text: str) -> Iterator[tuple[int, str]]:
    """Each line, and after the last of an indented JSON value, that value as one line."""
    lines, opened = text.split("\n"), None
    for index, line in enumerate(lines):
        yield index + 1, line
        if line[:1] in ("}", "]") and opened is not None:
            yield opened + 1, "".join(part.strip() for part in lines[opened : index + 1])
        if line[:1] not in (" ", "\t"):
            opened = index if line.rstrip().endswith(("{", "[")) else None

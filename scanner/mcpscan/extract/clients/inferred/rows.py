"""Server entries that are known by their shape: the rows of a table, presets, a host's config."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from mcpscan.evaluate import running
from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    Frame,
)
from mcpscan.extract import shapes
from mcpscan.extract.clients.inferred.holders import (
    Literal,
    is_made_to_order,
    is_sample,
    key_of,
    names_round,
    row_of,
)
from mcpscan.extract.clients.inferred.plain import Row, forking_keys, objects_of, plain_forms
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import has_hole
from mcpscan.rulebook.fields import transport_spelt
from mcpscan.rulebook.shapes import folded
from mcpscan.rulebook.shapes import shapes as vocabulary
from mcpscan.tree.pattern_set import PatternSet

_KEY_BYTES = (string.ascii_lowercase + string.digits + "_-").encode()
# A class whose name says MCP, given its fields by position.
_POSITIONAL = re.compile(rb"""mcp\w*[({]\s*+["']""")
_TAGGED = re.compile(rb""":"(?:command|url)[",]""")
# JavaScript's `{ type: "http", url }`.
_SHORTHAND = re.compile(rb""",(?:(?<=http["'],)|(?<=sse["'],)|(?<=remote["'],))\s*+url\s*+[,}]""")
_LONGEST_KEY = 40
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_THIS_MACHINE = re.compile(r"\w+://(?:localhost|127\.|0\.0\.0\.0|\[::)")


@cache
def _key_endings() -> tuple[PatternSet[str], dict[str, re.Pattern[bytes]]]:
    """One pass says which endings a file has, and a search for each of those says where."""
    keys = vocabulary().command_keys | vocabulary().url_keys
    endings = sorted(key for key in keys if not any(key.endswith(k) for k in keys - {key}))
    last_words = sorted({re.sub(r".+(line|string)$", r"\1", ending) for ending in endings})
    given = {word: rf"""{word}["']?[\s\v]*[:=]""" for word in last_words}
    exact = {w: re.compile(rb"""%b["']?\s*+(?::|=(?![=>]))""" % w.encode()) for w in last_words}
    return PatternSet(given), exact


def row_offsets(data: bytes) -> list[int]:
    """Where a key for a command or a URL may be given a value."""
    lowered, keys = data.lower(), vocabulary().command_keys | vocabulary().url_keys
    found = [
        m.start()
        for pattern in (_POSITIONAL, _TAGGED, _SHORTHAND)
        for m in pattern.finditer(lowered)
    ]
    endings, patterns = _key_endings()
    for match in (
        m for w in sorted(endings.found_in(lowered)) for m in patterns[w].finditer(lowered)
    ):
        start = match.start()
        before = lowered[max(0, start - _LONGEST_KEY) : start]
        if folded((before[len(before.rstrip(_KEY_BYTES)) :] + match[0]).decode()) in keys:
            found.append(start)
    return found


def literals_in(ev: Evaluator, module: Module) -> list[Literal]:
    scopes = dict.fromkeys(map(module.scope_at, sorted(row_offsets(module.source))))
    maps: list[Literal] = [node for scope in scopes for node in scope.maps if _has_address(node)]
    calls = (call for scope in scopes for call in scope.calls)
    return [
        *maps,
        *(call for call in calls if _has_address(call) or _is_positional(call)),
        *_tagged(ev, module),
    ]


def _tagged(ev: Evaluator, module: Module) -> Iterator[ir.Call]:
    """Objects of a class whose field has another name than its key in a document."""
    keys = vocabulary().command_keys | vocabulary().url_keys
    for scope in module.scope.filled().children if _TAGGED.search(module.source) else ():
        stated = scope.owner.field_keys if isinstance(scope.owner, ir.Class) else {}
        if any(folded(key) in keys and folded(field) not in keys for field, key in stated.items()):
            yield from (c for user, word in ev.modules.users(scope) for c in user.calls_named(word))


def _pairs(node: Literal) -> list[ir.Pair]:
    return [*(node.pairs if isinstance(node, ir.MapOf) else node.keywords)]


def _has_address(node: Literal) -> bool:
    keys = {folded(key) for pair in _pairs(node) if (key := ir.constant_key(pair.key))}
    return not keys.isdisjoint(vocabulary().command_keys | vocabulary().url_keys)


def _is_positional(call: ir.Call) -> bool:
    return len(call.args) > 1 and shapes.says_mcp(ir.last_name(call.callee) or "")


class Entry(NamedTuple):
    launch: Launch
    via: Choices
    # With fewer than two signs of MCP, it only adds its settings to a client that reads it.
    has_signs: bool = False
    # Its transport or type, and whether it has a URL. None if its place shows it to be no entry.
    kind: tuple[str, bool] | None = None
    # Whether it says that it is a client's, by a transport or by the name of its type or list.
    is_declared: bool = False


def entries_of(ev: Evaluator, node: Literal, builds_server: bool) -> list[Entry]:
    """The servers that a literal describes, whoever calls its function."""
    holder, names = row_of(ev, node), names_round(ev, node, node.scope)
    if not _may_have_signs(holder, names, node.scope.module.path):
        return []

    def read(frame: Frame) -> list[Entry]:
        rows = (
            found
            for value, via in objects_of(ev, holder, frame)
            for found in joined(plain_forms(ev, value, nested=holder is not node), via)
        )
        entries = (_entry(ev, holder, names, builds_server, *found) for found in rows)
        return [entry for entry in entries if entry]

    found = read(running.summary_frame(ev, holder.scope))
    if any(_is_incomplete(entry.launch) for entry in found) and is_made_to_order(ev, holder):
        return ev.attempt(lambda: read(ev.open_frame(holder.scope)), found)
    # In `command: saved.command || id`, the name only stands in for a missing command.
    return [entry for entry in found if not _runs_its_name(entry.launch)] or found


def _runs_its_name(launch: Launch) -> bool:
    return bool(launch.name) and folded(launch.command or "") == folded(launch.name or "")


def _entry(
    ev: Evaluator, holder: Literal, names: list[str], builds_server: bool, row: Row, via: Choices
) -> Entry | None:
    values = shapes.row_values(row)
    launch = shapes.launch_from(values)
    if launch is None or transport_spelt(launch.command or ""):
        return None
    is_serving = builds_server or shapes.is_listening(row)
    if not is_serving and any(map(vocabulary().names_one_server.search, names)):
        names = [*names, "mcp servers"]
    is_listed = any(map(shapes.lists_servers, names))
    key = key_of(ev, holder) if is_listed else None
    if key and not shapes.lists_servers(key):
        launch.name = launch.name or key
    # A server keeps its own address in its settings, and tells it to others.
    is_client = bool(values.get("transport_from")) and not builds_server
    if _is_barred(row, names) or (_is_local(launch) and not (is_client or is_listed)):
        return Entry(launch, via)
    has_signs = _has_signs(row, values, launch, names, holder.scope.module.path) or (
        isinstance(holder, ir.MapOf) and _runs_a_server_package(launch, names)
    )
    is_typed = values["kind"] in vocabulary().vague_transports
    is_declared = is_client or ((is_typed or is_listed) and not builds_server)
    return Entry(launch, via, has_signs, (values["kind"], launch.url is not None), is_declared)


def _is_incomplete(launch: Launch) -> bool:
    return any(map(has_hole, (launch.url or "", launch.command or "", *launch.args)))


def _is_barred(row: Row, names: list[str]) -> bool:
    """It starts a program, or is part of something else, such as another row's environment."""
    nearest = list(map(folded, takewhile(lambda name: not shapes.lists_servers(name), names[:2])))
    in_environment = any((name,) in vocabulary().fields.selectors["env_names"] for name in nearest)
    is_served = not vocabulary().serving_containers.isdisjoint(map(folded, names[:2]))
    return in_environment or is_served or shapes.is_serving(row)


def _may_have_signs(row: Literal, names: list[str], path: str) -> bool:
    """With no name that says MCP or lists servers, a row must state more of itself."""
    known = vocabulary()
    if is_sample(names):
        return False
    keys = [key for pair in _pairs(row) if (key := ir.constant_key(pair.key))]
    if any(map(shapes.says_mcp, (*names, *keys, path, *_addresses(row)))) or any(
        map(known.lists_servers.search, names)
    ):
        return True
    stated = {*known.transport_keys, *(key for (key,) in known.fields.selectors["allowed_tools"])}
    return not stated.isdisjoint(map(folded, keys))


def _addresses(row: Literal) -> Iterator[str]:
    """The text that is written in the row's command, arguments and URL."""
    for pair in _pairs(row):
        if folded(ir.constant_key(pair.key) or "") in forking_keys():
            value = ir.lowered(pair.value)
            items = value.items if isinstance(value, ir.ListOf) else [value]
            yield from filter(None, map(ir.constant_key, items))


def _is_local(launch: Launch) -> bool:
    return launch.url is not None and _THIS_MACHINE.match(launch.url) is not None


def _has_signs(row: Row, values: Row, launch: Launch, names: list[str], path: str) -> bool:
    names = [*names, *shapes.mcp_address_keys(row)]
    if not any(map(shapes.lists_servers, names)):
        words = {word.lower() for name in names for word in _WORDS.findall(name)}
        is_stated = bool(values.get("transport_from") or values.get("kind"))
        if not is_stated and not words.isdisjoint(vocabulary().serving_containers):
            return False
        if not (is_stated or launch.args) and _runs_its_name(launch):
            # One of the program's own subcommands.
            return False
        # Plain server-sent events are `sse` at `/sse` too.
        if launch.url and not any(
            map(shapes.says_mcp, (*names, path, launch.url, values.get("kind", "")))
        ):
            return False
    is_near = shapes.says_mcp(path)
    return shapes.has_two_signs(
        row, values, launch, names, is_near_mcp=is_near
    ) or _speaks_for_itself(row, values, launch, names)


def _speaks_for_itself(row: Row, values: Row, launch: Launch, names: list[str]) -> bool:
    """It says how it is reached, and is at an MCP endpoint or runs an MCP package."""
    kind = values.get("transport_from") or values.get("kind")
    if shapes.is_listening(row):
        return False
    if launch.url is not None:
        is_endpoint = shapes.is_endpoint(launch.url) and shapes.says_mcp(launch.url)
        return is_endpoint and bool(kind or launch.allowed_tools)
    # Of all that is reached over stdio, only MCP servers are listed with a switch.
    is_switched = values.get("transport_from") == "stdio" and launch.enabled is not None
    words = [*(launch.command or "").split(), *launch.args]
    says_mcp = any(shapes.says_mcp(word) for word in words if "/" not in word or word[0] == "@")
    return (is_switched and shapes.has_words_apart(values)) or bool(
        kind and launch.name and says_mcp
    )


def _runs_a_server_package(launch: Launch, names: list[str]) -> bool:
    is_process = not vocabulary().process_tables.isdisjoint(map(folded, names))
    return launch.url is None and not is_process and shapes.is_published_server(launch)

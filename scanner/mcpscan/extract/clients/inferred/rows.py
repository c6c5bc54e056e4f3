"""Server entries that are known by their shape: the rows of a table, presets, a host's config."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from mcpscan.evaluate import classes, collections, operators, running
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    ClassValue,
    External,
    Instance,
    Lazy,
    Map,
    Results,
    Seq,
    Value,
    is_absent,
    origin_of,
    text_of,
)
from mcpscan.extract import shapes
from mcpscan.extract.clients.selection import NamedTexts
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import has_hole
from mcpscan.rulebook.fields import transport_spelt
from mcpscan.rulebook.shapes import folded
from mcpscan.rulebook.shapes import shapes as vocabulary

Row = dict[str, Any]
Literal = ir.MapOf | ir.Call
_WORD_BEFORE = re.compile(rb"[\w-]*\Z")
# A class whose name says MCP, given its fields by position.
_POSITIONAL = re.compile(rb"""mcp\w*[({]\s*+["']""")
_TAGGED = re.compile(rb""":"(?:command|url)[",]""")
_LONGEST_KEY = 40
_SAMPLE = re.compile("example|placeholder", re.IGNORECASE)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_THIS_MACHINE = re.compile(r"\w+://(?:localhost|127\.|0\.0\.0\.0|\[::)")


@cache
def _key_endings() -> list[re.Pattern[bytes]]:
    """One search for each ending is ten times as fast as one search for any of them."""
    keys = vocabulary().command_keys | vocabulary().url_keys
    endings = sorted(key for key in keys if not any(key.endswith(k) for k in keys - {key}))
    last_words = {re.sub(r".+(line|string)$", r"\1", ending) for ending in endings}
    return [re.compile(rb"""%b["']?\s*+(?::|=(?![=>]))""" % w.encode()) for w in sorted(last_words)]


def row_offsets(data: bytes) -> list[int]:
    """Where a key for a command or a URL may be given a value."""
    lowered, keys = data.lower(), vocabulary().command_keys | vocabulary().url_keys
    found = [m.start() for pattern in (_POSITIONAL, _TAGGED) for m in pattern.finditer(lowered)]
    for match in (match for pattern in _key_endings() for match in pattern.finditer(lowered)):
        start = match.start()
        before = _WORD_BEFORE.search(lowered[max(0, start - _LONGEST_KEY) : start])
        if before and folded((before[0] + match[0]).decode()) in keys:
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
    has_signs: bool


def entries_of(ev: Evaluator, node: Literal, builds_server: bool) -> list[Entry]:
    """The servers that a literal describes, whoever calls its function."""
    holder, names = _holder(ev, node)
    found, path = [], node.scope.module.path
    if not _may_have_signs(holder, names, path):
        return []
    for value, via in _objects(ev, holder):
        for row, both in joined(_plain(ev, value, nested=holder is not node), via):
            values = shapes.row_values(row)
            launch = shapes.launch_from(values)
            if launch and not transport_spelt(launch.command or ""):
                has_signs = _has_signs(row, values, launch, names, path)
                # A server keeps its own address in its settings, and tells it to others.
                is_client = values.get("transport_from") and not builds_server
                is_own = _is_local(launch) and not (
                    is_client or any(map(shapes.lists_servers, names))
                )
                found.append(Entry(launch, both, has_signs and not is_own))
    return found


def _may_have_signs(row: Literal, names: list[str], path: str) -> bool:
    """With no name that says MCP or lists servers, a row must state its transport or tools."""
    known = vocabulary()
    if _SAMPLE.search(" ".join(names)):
        return False
    keys = [key for pair in _pairs(row) if (key := ir.constant_key(pair.key))]
    if any(map(shapes.says_mcp, (*names, *keys, path))) or any(
        map(known.lists_servers.search, names)
    ):
        return True
    stated = {*known.transport_keys, *(key for (key,) in known.fields.selectors["allowed_tools"])}
    return not stated.isdisjoint(map(folded, keys))


def _is_local(launch: Launch) -> bool:
    return launch.url is not None and _THIS_MACHINE.match(launch.url) is not None


def _has_signs(row: Row, values: Row, launch: Launch, names: list[str], path: str) -> bool:
    if not vocabulary().serving_containers.isdisjoint(map(folded, names[:2])):
        return False
    names = [*names, *shapes.mcp_address_keys(row)]
    if not any(map(shapes.lists_servers, names)):
        words = {word.lower() for name in names for word in _WORDS.findall(name)}
        is_stated = bool(values.get("transport_from") or values.get("kind"))
        if not is_stated and not words.isdisjoint(vocabulary().serving_containers):
            return False
        # Plain server-sent events are `sse` at `/sse` too.
        if launch.url and not any(
            map(shapes.says_mcp, (*names, path, launch.url, values.get("kind", "")))
        ):
            return False
    is_near = shapes.says_mcp(path)
    return shapes.has_two_signs(
        row, values, launch, names, is_near_mcp=is_near
    ) or _speaks_for_itself(row, values, launch)


def _speaks_for_itself(row: Row, values: Row, launch: Launch) -> bool:
    """It says how it is reached, and is at an MCP endpoint or runs an MCP package."""
    kind = values.get("transport_from") or values.get("kind")
    if shapes.is_serving(row) or shapes.is_listening(row):
        return False
    if launch.url is not None:
        is_endpoint = shapes.is_endpoint(launch.url) and shapes.says_mcp(launch.url)
        return is_endpoint and bool(kind or launch.allowed_tools)
    words = [*(launch.command or "").split(), *launch.args]
    return bool(kind and launch.name) and any(
        shapes.says_mcp(w) for w in words if "/" not in w or w[0] == "@"
    )


def _objects(ev: Evaluator, node: Literal) -> list[tuple[Value, Choices]]:
    frame = running.summary_frame(ev, node.scope)
    if isinstance(node, ir.MapOf):
        return ev.values(node, frame)
    made = ev.values(node, frame) if _makes_data(ev, node) else []
    fields: Results = [
        (v, via) for v, via in made if isinstance(v, Instance) and not running.constructor_of(ev, v)
    ]
    return fields or [(Map(node.keywords, frame), DIRECT)]


def _makes_data(ev: Evaluator, call: ir.Call) -> bool:
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    return all(isinstance(callee, ClassValue) for callee, _ in callees)


def _holder(ev: Evaluator, node: Literal) -> tuple[Literal, list[str]]:
    """The row that the literal is, or is the `transport` or `config` of, and the names round it."""
    row = node
    names: list[str] = []
    pending: list[tuple[ir.Expr, ir.Scope]] = [(node, node.scope)]
    # The expressions whose value is the row itself, and not something that holds it.
    same: set[ir.Expr] = {node}
    for expr, scope in pending:
        uses = ev.uses(scope)
        if isinstance(expr, ir.Call):
            owner = expr.callee.owner if isinstance(expr.callee, ir.Get) else None
            names += filter(None, (ir.last_name(expr.callee), ir.last_name(owner)))
        for use in uses.of.get(expr, ()):
            keys = [
                key for key in (use.name, *use.keys) if isinstance(key, str) and use.kind != "part"
            ]
            names += keys
            onward: list[tuple[ir.Expr, ir.Scope]] = []
            if use.kind in ("variable", "attribute"):
                names += filter(None, [scope.written_types.get(str(use.name))])
                onward = [(read, scope) for read in uses.reads.get(str(use.name), ())]
            elif use.kind == "returned" and scope.name:
                names.append(scope.name)
                onward = [(call, call.scope) for call in scope.module.calls_named(scope.name)]
            if expr not in same or use.keys:
                onward = []
            same.update(found for found, _ in onward)
            if use.node is not None and use.kind in ("held", "argument"):
                onward = [(use.node, scope)]
                is_wrapped = (
                    expr is node and len(keys) == 1 and shapes.is_wrapper_key(folded(keys[0]))
                )
                row = use.node if is_wrapped and isinstance(use.node, Literal) else row
            pending += [located for located in onward if located not in pending]
    return row, names


def _plain(ev: Evaluator, value: Value, nested: bool) -> list[tuple[Row, Choices]]:
    """Each form of the object as a dict. Only keys that can bear on an entry get their values."""
    rows: list[tuple[Row, Choices]] = [({}, DIRECT)]
    for key, lazy, via in _fields(ev, value):
        name = folded(key)
        is_read = name in vocabulary().field_keys or name in ("host", "port", "path")
        if not (is_read or (nested and shapes.is_wrapper_key(name))):
            rows = [({**row, key: None}, own) for row, own in rows]
            continue
        options = [
            c for v, own in joined(ev.values(*lazy), via) for c in joined(_copies(ev, v, name), own)
        ]
        options = options if name in _forking_keys() or nested else options[:1]
        rows = [
            ({**row, key: copy} if copy is not None else row, both)
            for row, own in rows
            for copy, both in joined(options, own) or [(None, own)]
        ]
        ev.step(len(rows))
    return rows


@cache
def _forking_keys() -> frozenset[str]:
    selectors = vocabulary().fields.selectors
    return frozenset(
        s[0] for field in ("command", "args", "url", "transport_from") for s in selectors[field]
    )


def _fields(ev: Evaluator, value: Value) -> Iterator[tuple[str, Lazy, Choices]]:
    value = value.args.keywords if isinstance(value, External) else value
    for entry, via in collections.entries(ev, value) if isinstance(value, Map | Instance) else ():
        if isinstance(entry.key, str) and not has_hole(entry.key):
            if not isinstance(value, Instance):
                yield entry.key, entry.value, via
            elif _is_given(value, entry.key, classes.field_names(ev, value.of)):
                stated = classes.document_key(ev, value.of, entry.key)
                yield (
                    stated if folded(stated) in vocabulary().field_keys else entry.key,
                    entry.value,
                    via,
                )


def _is_given(instance: Instance, field: str, fields: list[str]) -> bool:
    """A class has many fields that its row leaves unset."""
    call = instance.call
    written = {ir.constant_key(pair.key) for pair in call.keywords} if call else set()
    is_default = folded(field) in vocabulary().transport_keys
    return (
        is_default or field in written or (call is not None and field in fields[: len(call.args)])
    )


def _copies(ev: Evaluator, value: Value, key: str) -> list[tuple[Any, Choices]]:
    selectors = vocabulary().fields.selectors
    if is_absent(value) or isinstance(value, bool):
        return [(value if isinstance(value, bool) else None, DIRECT)]
    if (key,) in selectors["env_names"] or (key,) in selectors["header_names"]:
        return [(NamedTexts(ev, value).agreeing(DIRECT), DIRECT)]
    if isinstance(value, Seq):
        return [
            ([text_of(v) for v in row if not is_absent(v)], via)
            for row, via in operators.rows_of(ev, value)
        ]
    if isinstance(value, Map | Instance) or (
        isinstance(value, External) and value.args.keywords.pairs
    ):
        return [*_plain(ev, value, nested=False)]
    if (origin := origin_of(value)) and origin.names and key in vocabulary().transport_keys:
        # A library's constant, such as `Transport.SSE`.
        return [(origin.names[-1], DIRECT)]
    return [
        (
            value if isinstance(value, str) and (key,) in selectors["secrets"] else text_of(value),
            DIRECT,
        )
    ]

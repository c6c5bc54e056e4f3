"""Clients that speak the protocol themselves: code that sends `initialize` or `tools/call`."""

from __future__ import annotations

from collections.abc import Iterator

from mcpscan.evaluate import escapes, operators
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.collections import spread
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import Map, Seq, arguments_of, call_chain, is_absent, ready, text_of
from mcpscan.extract.clients.inferred.deliveries import calls_given, is_carrier, is_shown
from mcpscan.extract.clients.selection import select_all
from mcpscan.extract.entry import is_url
from mcpscan.identity.launch import Launch
from mcpscan.index.uses import Use
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.deliveries import deliveries

# A call that reaches the server, and how it does.
Contact = tuple[ir.Call, list[tuple[Launch, Choices]]]
_BASE_URL = hole("a base URL")
_OPTIONS = hole("a request's options")


def method_offsets(data: bytes) -> list[int]:
    """Where one of the protocol's methods is a string of its own."""
    found, lowered = [], b""
    for method, companion in deliveries().handshake.items():
        at, wanted = 0, method.encode()
        while (at := data.find(wanted, at + 1)) > 0:
            if (
                data[at - 1] in b"\"'`"
                and data[at + len(wanted) : at + len(wanted) + 1] == data[at - 1 : at]
            ):
                lowered = lowered or data.lower().replace(b"_", b"")
                found += [at] * (companion.encode() in lowered)
    return found


def messages_in(ev: Evaluator, module: Module) -> Iterator[tuple[ir.Const, ir.Scope]]:
    """A server compares a request's method with these, or files a handler under one."""
    for scope in dict.fromkeys(map(module.scope_at, sorted(method_offsets(module.source)))):
        uses = ev.uses(scope)
        for text in (text for text in uses.texts if text.value in deliveries().handshake):
            if any(_is_sending(use) for use in uses.of[text]):
                yield text, scope


def _is_sending(use: Use) -> bool:
    if isinstance(use.node, ir.Call) and isinstance(use.name, int):
        return not any(isinstance(arg, ir.Function) for arg in use.node.args) and not is_shown(
            use.node
        )
    key = use.name if use.kind == "argument" else use.keys[0] if use.keys else None
    return str(key).lower() == "method" or (use.kind == "variable" and not use.keys)


def contacts_of(ev: Evaluator, message: ir.Const, scope: ir.Scope) -> list[Contact] | None:
    """The requests that carry the message, or the processes that it may be piped to.

    None if it is sent, but not in a way that is known.
    """
    outside = [found.call for found in calls_given(ev, message, scope) if not found.is_followed]
    requests = [call for call in outside if ir.last_name(call.callee) in deliveries().requests]
    if contacts := [(call, found) for call in requests if (found := _requested(ev, call))]:
        return contacts
    writes = [
        call for call in outside if deliveries().sends.search(ir.last_name(call.callee) or "")
    ]
    if opened := [(call, _opened(ev, call)) for call in _requests_beside(writes)]:
        return opened
    modules = dict.fromkeys(call.scope.module for call in writes)
    spawns = [
        call
        for module in modules
        for name in deliveries().spawns
        for call in module.calls_named(name)
    ]
    contacts = [(call, found) for call in spawns if (found := _spawned(ev, call))]
    is_handed_on = _is_whole_request(ev, message, scope) and any(
        not (is_shown(call) or is_carrier(call) or call in requests or escapes.hands_on(ev, call))
        for call in outside
    )
    return contacts or (None if writes or is_handed_on else [])


def _is_whole_request(ev: Evaluator, message: ir.Const, scope: ir.Scope) -> bool:
    maps = (use.node for use in ev.uses(scope).of[message] if isinstance(use.node, ir.MapOf))
    return any(ir.constant_key(pair.key) == "jsonrpc" for held in maps for pair in held.pairs)


def _requested(ev: Evaluator, call: ir.Call) -> list[tuple[Launch, Choices]]:
    args = arguments_of(call, ev.open_frame(call.scope))
    position = deliveries().requests[ir.last_name(call.callee) or ""]
    if len(call.args) > position and isinstance(call.args[position], ir.MapOf) and position:
        # An SDK's `request({method})` sends on a connection that is already made.
        return []
    found = []
    for value, via in given(ev, args, position, deliveries().url_keywords[0]):
        holders = [(value, via)]
        if isinstance(value, Map):
            holders = [
                r for key in deliveries().url_keywords for r in joined(ev.get(value, key), via)
            ]
        urls = [(text_of(url), both) for url, both in holders if not is_absent(url)]
        urls = [found for url, both in urls for found in joined(_under_base(ev, call, url), both)]
        # A bare path is on the program's own server.
        found += [
            (Launch(url=url, transport="streamable_http"), both)
            for url, both in urls
            if is_url(url) or has_hole(url[:1])
        ]
    return found


def _requests_beside(writes: list[ir.Call]) -> list[ir.Call]:
    """Requests that are opened first, and then have the message written to them."""
    receivers = {
        (write.scope, ir.last_name(write.callee.owner)): None
        for write in writes
        if isinstance(write.callee, ir.Get)
    }
    return [
        call
        for scope, name in receivers
        for call in scope.calls
        if ir.last_name(call.callee) in deliveries().opens and ir.last_name(call.target) == name
    ]


def _opened(ev: Evaluator, request: ir.Call) -> list[tuple[Launch, Choices]]:
    args = arguments_of(request, ev.open_frame(request.scope))
    return [
        (Launch(url=url if is_url(url) else _OPTIONS, transport="streamable_http"), via)
        for value, via in given(ev, args, 0, deliveries().url_keywords[0])
        for url in [text_of(value)]
    ]


def _under_base(ev: Evaluator, request: ir.Call, url: str) -> list[tuple[str, Choices]]:
    """A path, after the base URL of the HTTP client that the request is made on."""
    if is_url(url) or has_hole(url[:1]) or not isinstance(request.callee, ir.Get):
        return [(url, DIRECT)]
    selectors = [(key,) for key in deliveries().base_url_keywords]
    clients = ev.values(request.callee.owner, ev.open_frame(request.scope))
    found = [
        (f"{text_of(base).rstrip('/')}/{url.lstrip('/')}", both)
        for client, via in clients
        for made in call_chain(client)
        for options in (made.args.keywords, made.args.positional)
        for base, both in joined(select_all(ev, options, selectors), via)
    ]
    # Outside a browser, a path needs a base URL, even one that is set out of sight.
    is_rooted = url.startswith("/") and ev.language.name not in deliveries().browser_languages
    return found or [(_BASE_URL + url if is_rooted else url, DIRECT)]


def _spawned(ev: Evaluator, call: ir.Call) -> list[tuple[Launch, Choices]]:
    frame = ev.open_frame(call.scope)
    if escapes.is_own(ev, call) or not _keeps_input(call):
        return []
    start = deliveries().spawns[ir.last_name(call.callee) or ""]
    found = []
    for row, via in operators.rows_of(ev, Seq(arguments_of(call, frame).positional.items[start:])):
        lists = [
            value if isinstance(value, Seq) else Seq([ready(value)])
            for value in row
            if not isinstance(value, Map)
        ]
        for words, both in joined(operators.rows_of(ev, Seq([spread(one) for one in lists])), via):
            if line := [text_of(word) for word in words if not is_absent(word)]:
                found.append((Launch(command=line[0], args=line[1:], transport="stdio"), both))
    return found


def _keeps_input(spawn: ir.Call) -> bool:
    """A process that is talked to has its standard input used, or is kept for other code to use."""
    scope = spawn.scope
    text = scope.module.source[scope.at : scope.end].lower()
    return b"stdin" in text or not isinstance(spawn.target, ir.Name)

"""What a whole table says of its rows, where a row says too little by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mcpscan.evaluate.core import Evaluator
from mcpscan.extract import shapes
from mcpscan.extract.clients.inferred.holders import names_round
from mcpscan.extract.clients.inferred.rows import Entry
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Place

# Each starts with a literal, which makes its search quick.
_TEXT_ROWS = [
    re.compile(rb"""%b[^"'`\n]{0,200}?(?:mcp|/sse|modelcontext)""" % start)
    for start in (b"://", b"npx ", b"uvx ")
]
_KEY_BEFORE = re.compile(rb""":\s*+["'`]\w*\Z""")
_LOOK_BACK = 24


def vouched_for(rows: list[Entry]) -> list[Entry]:
    """Those with too few signs of their own, which the other rows of their table make up for."""
    rows = [row for row in rows if row.kind]
    published = [row for row in rows if shapes.is_published_server(row.launch)]
    if len({(row.launch.url, *row.launch.args) for row in published}) < 2:
        published = []
    servers = [row for row in rows if row.has_signs or row in published]
    # In a list of mostly MCP servers, the others are servers whose address does not say so.
    is_mostly_servers = len(servers) > max(1, len(rows) * 2 // 3)
    kinds = {row.kind for row in servers} if is_mostly_servers else set()
    return [row for row in rows if not row.has_signs and (row in published or row.kind in kinds)]


def text_row_offsets(data: bytes) -> list[int]:
    """Where a key's value may be a server's URL or command line."""
    starts = (match.start() for pattern in _TEXT_ROWS for match in pattern.finditer(data))
    return [at for at in starts if _KEY_BEFORE.search(data[max(0, at - _LOOK_BACK) : at])]


def text_rows(ev: Evaluator, module: Module) -> Iterator[tuple[Launch, Place]]:
    """The servers of a map that gives each name a URL or a command line."""
    for scope in dict.fromkeys(map(module.scope_at, sorted(text_row_offsets(module.source)))):
        for table in scope.maps:
            found = [(launch, pair) for pair in table.pairs if (launch := _text_row(pair))]
            keys = filter(None, (ir.constant_key(pair.key) for pair in table.pairs))
            if not found or shapes.may_be_entry(keys):
                continue
            if any(map(shapes.lists_servers, names_round(ev, table, scope)[:1])):
                yield from ((launch, module.place(pair.at)) for launch, pair in found)


def _text_row(pair: ir.Pair) -> Launch | None:
    name, text = ir.constant_key(pair.key), ir.constant_key(pair.value)
    row = shapes.text_as_row(text, has_key=True) if name and text else None
    return shapes.read_row({**row, "name": name}) if row else None

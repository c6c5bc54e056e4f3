"""Plain copies of the objects that a literal makes, as a config's reader would get them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from mcpscan.evaluate import classes, collections, operators, running
from mcpscan.evaluate.choices import DIRECT, Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    ClassValue,
    External,
    Frame,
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
from mcpscan.extract.clients.fields import NamedTexts
from mcpscan.extract.clients.inferred.holders import (
    Literal,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole
from mcpscan.rulebook.shapes import folded
from mcpscan.rulebook.shapes import shapes as vocabulary

Row = dict[str, Any]


def objects_of(ev: Evaluator, node: Literal, frame: Frame) -> list[tuple[Value, Choices]]:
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


def plain_forms(ev: Evaluator, value: Value, nested: bool) -> list[tuple[Row, Choices]]:
    """Each form of the object as a dict. Only keys that can bear on an entry get their values."""
    rows: list[tuple[Row, Choices]] = [({}, DIRECT)]
    # Each server's own name and settings can only be picked once the servers are told apart.
    for key, lazy, via in sorted(_fields(ev, value), key=lambda f: not _may_fork(f[0], nested)):
        name = folded(key)
        is_read = name in vocabulary().field_keys or name in (
            "host",
            "port",
            "path",
            *vocabulary().page_keys,
        )
        if not (is_read or (nested and shapes.is_wrapper_key(name))):
            rows = [({**row, key: None}, own) for row, own in rows]
            continue
        options = [
            c for v, own in joined(ev.values(*lazy), via) for c in joined(_copies(ev, v, name), own)
        ]
        most = None if _may_fork(key, nested) else 1
        rows = [
            ({**row, key: copy} if copy is not None else row, both)
            for row, own in rows
            for copy, both in joined(options, own)[:most] or [(None, own)]
        ]
        ev.step(len(rows))
    return rows


def _may_fork(key: str, nested: bool) -> bool:
    return folded(key) in forking_keys() or (nested and shapes.is_wrapper_key(folded(key)))


@cache
def forking_keys() -> frozenset[str]:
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
        return [*plain_forms(ev, value, nested=False)]
    if (origin := origin_of(value)) and origin.names and key in vocabulary().transport_keys:
        # A library's constant, such as `Transport.SSE`.
        return [(origin.names[-1], DIRECT)]
    return [
        (
            value if isinstance(value, str) and (key,) in selectors["secrets"] else text_of(value),
            DIRECT,
        )
    ]

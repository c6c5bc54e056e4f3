"""Calls of the libraries in rules/helpers.yaml, which only hand a value on."""

from __future__ import annotations

from functools import partial

from mcpscan.evaluate import (
    collections,
    documents,
    intrinsics,
    methods,
)
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import SOFT, joined
from mcpscan.evaluate.intrinsics import BuiltinCall
from mcpscan.evaluate.values import (
    MISSING,
    NO_FRAME,
    UNKNOWN_TEXT,
    Closure,
    External,
    FileText,
    Map,
    Results,
    Seq,
    Value,
    arguments,
    is_absent,
    later,
    only,
    origin_of,
    ready,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import hole
from mcpscan.rulebook.helpers import helpers


def call_helper(call: BuiltinCall, name: str) -> Results | None:
    if name in helpers().runners:
        return _run_first(call)
    if name in helpers().state_pairs:
        return only(Seq([later(lambda: _default(call, 0, "")), ready(UNKNOWN_TEXT)]))
    if attribute := helpers().boxes.get(name):
        return only(collections.map_of(call.ev, {attribute: later(partial(_boxed, call))}))
    if name in helpers().record_classes:
        return _record(call) or None
    if name in helpers().loaders:
        return call.over(0, lambda source: _loaded(call, source))
    if name in helpers().openers:
        return intrinsics.opened(call)
    if table := helpers().registries.get(name):
        return _registered(call, table) or None
    if default := helpers().defaults.get(name):
        return _default(call, *default)
    return None


def _loaded(call: BuiltinCall, source: Value) -> Results:
    if isinstance(source, External):
        callee = origin_of(source.callee)
        if callee and callee.dotted in helpers().dumpers:
            return given(call.ev, source.args, 0, "obj")
    if (
        isinstance(source, str)
        and source.endswith(documents.CONFIG_SUFFIXES)
        and ": " not in source
    ):
        source = FileText(source, call.frame.scope.module.path)
    return only(documents.parsed(call.ev, source))


def _registered(call: BuiltinCall, table: str) -> Results:
    ev, method = call.ev, call.node.callee
    owners = ev.values(method.owner, call.frame) if isinstance(method, ir.Get) else []
    return [
        result
        for owner, via in owners
        if isinstance(owner, External)
        for options, both in joined(given(ev, owner.args, 0, ""), via)
        for entries, every in joined(ev.get(options, table), both)
        for result in joined(call.over(0, partial(ev.get, entries)), every)
        if not is_absent(result[0])
    ]


def _default(call: BuiltinCall, index: int | None, keyword: str) -> Results:
    """A declared setting or flag stands for its default."""
    found = [r for r in call.arg(index, keyword) if not is_absent(r[0]) and r[0] != ""]
    for factory, via in call.arg(None, "default_factory"):
        if factory is not MISSING:
            found += joined(methods.invoke(call.ev, factory, [], call.node, call.frame), via)
    return joined(found, SOFT) or only(hole("a setting or option with no default"))


def _boxed(call: BuiltinCall) -> Results:
    is_computed = any(isinstance(value, Closure) for value, _ in call.arg(0))
    return _run_first(call) if is_computed else _default(call, 0, "")


def _record(call: BuiltinCall) -> Results:
    """Its fields are a list of names, or one text of them."""
    ev, found = call.ev, []
    for maker, via in ev.values(call.node.callee, call.frame):
        written = given(ev, maker.args, 1, "field_names") if isinstance(maker, External) else []
        for listed, both in joined(written, via):
            texts = (
                collections.element_values(ev, listed) if isinstance(listed, Seq) else only(listed)
            )
            names = [name for text, _ in texts for name in text_of(text).replace(",", " ").split()]
            pairs = [
                ir.Pair(ir.Const(key), call.lazy(index, name)[0], -1)
                for index, name in enumerate(names)
                for key in (name, index)
            ]
            found += joined(only(Map(pairs, NO_FRAME)), both)
    return found


def _run_first(call: BuiltinCall) -> Results:
    return [
        result
        for bound, via in intrinsics.bound(call)
        for result in joined(call.ev.apply(bound, arguments(), call.node, call.frame), via)
    ]

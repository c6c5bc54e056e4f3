"""Calls of the libraries in rules/helpers.yaml, which only hand a value on."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from mcpscan.evaluate import (
    calls,
    documents,
    intrinsics,
    members,
    methods,
    parameters,
)
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    External,
    FileText,
    Results,
    Seq,
    Value,
    arguments,
    is_absent,
    joined,
    later,
    only,
    origin_of,
    ready,
)
from mcpscan.evaluate.ways import SOFT
from mcpscan.languages import ir
from mcpscan.model.text import hole
from mcpscan.rulebook.helpers import helpers

if TYPE_CHECKING:
    from mcpscan.evaluate.intrinsics import Use


def call_helper(use: Use, name: str) -> Results | None:
    if name in helpers().runners:
        return _run_first(use)
    if name in helpers().state_pairs:
        return only(Seq([later(lambda: _default(use, 0, "")), ready(UNKNOWN_TEXT)]))
    if name in helpers().loaders:
        return use.over(0, lambda source: _loaded(use, source))
    if name in helpers().openers:
        return intrinsics.opened(use)
    if table := helpers().registries.get(name):
        return _registered(use, table) or None
    if default := helpers().defaults.get(name):
        return _default(use, *default)
    return None


def _loaded(use: Use, source: Value) -> Results:
    if isinstance(source, External):
        callee = origin_of(source.callee)
        if callee and callee.dotted in helpers().dumpers:
            return parameters.given(use.ev, source.args, 0, "obj")
    if (
        isinstance(source, str)
        and source.endswith(documents.CONFIG_SUFFIXES)
        and ": " not in source
    ):
        source = FileText(source, use.frame.scope.module.path)
    return only(documents.parsed(use.ev, source))


def _registered(use: Use, table: str) -> Results:
    ev, method = use.ev, use.node.callee
    owners = ev.values(method.owner, use.frame) if isinstance(method, ir.Get) else []
    return [
        result
        for owner, way in owners
        if isinstance(owner, External)
        for options, both in joined(parameters.given(ev, owner.args, 0, ""), way)
        for entries, every in joined(members.get(ev, options, table), both)
        for result in joined(use.over(0, partial(members.get, ev, entries)), every)
        if not is_absent(result[0])
    ]


def _default(use: Use, index: int | None, keyword: str) -> Results:
    """A declared setting or flag stands for its default."""
    found = [r for r in use.arg(index, keyword) if not is_absent(r[0]) and r[0] != ""]
    for factory, way in use.arg(None, "default_factory"):
        if factory is not MISSING:
            found += joined(methods.invoke(use.ev, factory, [], use.node, use.frame), way)
    return joined(found, SOFT) or only(hole("a setting or option with no default"))


def _run_first(use: Use) -> Results:
    return [
        result
        for bound, way in intrinsics.bound(use)
        for result in joined(calls.apply(use.ev, bound, arguments(), use.node, use.frame), way)
    ]

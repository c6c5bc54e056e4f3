"""Attributes and subscripts of every kind of value."""

from __future__ import annotations

from functools import partial

from mcpscan.evaluate import (
    branches,
    classes,
    collections,
    environment,
    instances,
    named_settings,
    paths,
    shared_state,
    stores,
    variables,
)
from mcpscan.evaluate.choices import DIRECT, Pairing, either, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_EXACT_ROUTES
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    ClassValue,
    Closure,
    External,
    Frame,
    Instance,
    Map,
    Member,
    ModuleValue,
    Object,
    Results,
    Seq,
    Super,
    Symbol,
    Unwritten,
    Value,
    for_each,
    is_absent,
    is_opaque,
    named,
    only,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole
from mcpscan.rulebook.helpers import helpers
from mcpscan.rulebook.shapes import folded


def attribute(ev: Evaluator, node: ir.Get, frame: Frame) -> Results:
    def read(owner: Value, key: Value) -> Results:
        results = get(ev, owner, key, node.subscript)
        if not isinstance(key, str) or isinstance(owner, Seq):
            return results
        if is_opaque(owner):
            results = (
                shared_state.read(ev, node.owner, frame, key)
                or named_settings.attribute(ev, owner, key, frame)
                or results
            )
        return named(key, results)

    if isinstance(node.key, ir.Const):
        return for_each(ev.values(node.owner, frame), partial(read, key=node.key.value))
    owners = ev.values(node.owner, frame)
    written = partial(ev.values, node.key, frame)
    keys = Pairing(collections.keys_read(ev, (v for v, _ in owners), written) if owners else [])
    return [r for owner, via in owners for r in for_each(keys.joined(via), partial(read, owner))]


def get(ev: Evaluator, owner: Value, key: Value, subscript: bool = False) -> Results:
    ev.step()
    is_conversion = isinstance(owner, ClassValue) and owner.node.converts
    if subscript and (isinstance(owner, Closure) or is_conversion):
        # A generic function or type with its type argument.
        return only(owner)
    if not isinstance(key, str | int) or (isinstance(key, str) and has_hole(key)):
        return _any_member(ev, owner, key)
    if isinstance(owner, Map) and (owner.changes or any(pair.key is None for pair in owner.pairs)):
        # Maps that are merged into each other would read the same ones again and again.
        return ev.once(
            ("get", owner.likeness(), key), lambda: _with_stores(ev, owner, key, subscript)
        )
    return _with_stores(ev, owner, key, subscript)


def _with_stores(ev: Evaluator, owner: Value, key: str | int, subscript: bool) -> Results:
    results = _own(ev, owner, key, subscript)
    if isinstance(owner, Object) and owner.changes and not isinstance(owner, Seq):
        return stores.changed(ev, results, key, owner.changes)
    return results


def _any_member(ev: Evaluator, owner: Value, key: Value) -> Results:
    if isinstance(owner, Map):
        found = [
            result
            for entry, via in collections.rough_entries(ev, owner)
            if (both := via.join(collections.assuming(key, entry.key)))
            for result in joined(ev.values(*entry.value), both)
        ]
        return collections.forked(found, id(owner.pairs)) or only(UNKNOWN_TEXT)
    if isinstance(owner, Seq):
        found = collections.element_values(ev, owner)
        return collections.forked(found, id(owner)) or only(UNKNOWN_TEXT)
    return only(environment.any_member(ev, owner) or collections.part_of(owner))


def _own(ev: Evaluator, owner: Value, key: str | int, subscript: bool) -> Results:
    if isinstance(owner, Map):
        return _map_value(ev, owner, key)
    if isinstance(owner, Seq):
        key = ev.language.builtins.pair_parts.get(str(key), key)
        return (
            collections.item_at(ev, owner, key)
            if isinstance(key, int)
            else only(Member(owner, key))
        )
    if isinstance(owner, str):
        return only(paths.part(owner, ev.language.builtins.attributes.get(str(key))))
    if isinstance(key, str):
        if isinstance(owner, Symbol):
            return only(environment.member(ev, owner, key, subscript))
        if isinstance(owner, ModuleValue):
            return variables.module_member(ev, owner, key)
        if isinstance(owner, Instance):
            return instances.attribute(ev, owner.unchanged, key)
        if isinstance(owner, ClassValue):
            return instances.inherited(ev, classes.ancestry(ev, owner), owner, key)
        if isinstance(owner, Closure) and ev.language.builtins.attributes.get(key) == "own_name":
            return _function_name(ev, owner)
        if isinstance(owner, Super):
            return instances.inherited(ev, classes.ancestry(ev, owner.after)[1:], owner.this, key)
        if isinstance(owner, External):
            given = [r for r in _map_value(ev, owner.args.keywords, key) if not is_absent(r[0])]
            if found := given or environment.option_default(ev, owner, key):
                return found
    elif isinstance(owner, Instance) and 0 <= key < len(names := classes.field_names(ev, owner.of)):
        return get(ev, owner, names[key])
    elif isinstance(owner, External) and key == 0 and environment.parser_of(owner):
        return only(owner)
    return only(Member(owner, key, subscript) if isinstance(owner, Object) else MISSING)


def _function_name(ev: Evaluator, function: Closure) -> Results:
    """A wrapper that is decorated to take another function's name has that one."""
    for written in map(ir.lowered, function.scope.decorators):
        if isinstance(written, ir.Call) and ir.last_name(written.callee) in helpers().name_takers:
            wrapped = (r for arg in written.args[:1] for r in ev.values(arg, function.parent))
            return [
                result
                for value, via in wrapped
                for result in joined(
                    _function_name(ev, value)
                    if isinstance(value, Closure) and value.scope is not function.scope
                    else only(UNKNOWN_TEXT),
                    via,
                )
            ]
    return only(function.scope.name or UNKNOWN_TEXT)


def _map_value(ev: Evaluator, source: Map, key: str | int) -> Results:
    """Later pairs win. A spread or a computed key may or may not supply the value."""
    found: Results = []
    pending = [DIRECT]
    otherwise: Value = MISSING
    for pair in reversed(source.pairs):
        if isinstance(pair.key, ir.Const):
            if pair.key.value == key or (source.path and _spelt_alike(pair.key.value, key)):
                results = ev.values(pair.value, source.frame)
                if place := source.place(source.at):
                    results = joined(results, through(place))
                found += (result for via in pending for result in joined(results, via))
                return _with_override(found, otherwise)
        elif pair.key is not None:
            for written, via in ev.values(pair.key, source.frame):
                if written == key or is_opaque(written):
                    found += joined(ev.values(pair.value, source.frame), via)
        else:
            inner = stores.from_spread(ev, source, ev.values(pair.value, source.frame), key)
            lacking = [r for r in inner if r[0] is MISSING or isinstance(r[0], Unwritten)]
            otherwise = next((v for v, _ in reversed(lacking) if v is not MISSING), otherwise)
            if len(lacking) == len(inner):
                continue
            ev.step(len(pending) * len(inner))
            given = [r for r in inner if r[0] is not MISSING and not isinstance(r[0], Unwritten)]
            found += (result for via in pending for result in joined(given, via))
            pending = branches.distinct([w for via in pending for _, w in joined(lacking, via)])
            if not pending:
                return _with_override(found, otherwise)
            if len(pending) > MAX_EXACT_ROUTES:
                pending = [either(pending, ())]
    is_computed = any(not isinstance(pair.key, ir.Const | None) for pair in source.pairs)
    if found and (is_computed or otherwise is not MISSING):
        return found
    return found + [(otherwise, via) for via in pending]


def _with_override(found: Results, override: Value) -> Results:
    """In `{...defaults, ...saved}`, a default that is empty says nothing of what is saved."""
    if isinstance(override, Unwritten) and found and all(_is_empty(value) for value, _ in found):
        return [*found, (str(override), DIRECT)]
    return found


def _is_empty(value: Value) -> bool:
    if isinstance(value, Seq):
        return not value.items
    return isinstance(value, Map) and not value.pairs and not value.changes


def _spelt_alike(written: object, key: object) -> bool:
    """A config's `server_url` or `server-url` fills a field called `ServerURL`."""
    return folded(str(written)) == folded(str(key).strip("<>"))

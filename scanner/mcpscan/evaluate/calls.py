"""Calls of the repository's own functions and classes. A library's call is only recorded."""

from __future__ import annotations

from mcpscan.evaluate import (
    classes,
    collections,
    intrinsics,
    methods,
    named_settings,
    running,
    shared_state,
    third_party,
)
from mcpscan.evaluate.choices import joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    Arguments,
    ClassValue,
    Closure,
    External,
    Frame,
    Instance,
    Map,
    Member,
    ModuleValue,
    Partial,
    Results,
    Seq,
    Symbol,
    Value,
    arguments_of,
    for_each,
    is_absent,
    is_hole,
    is_opaque,
    named,
    only,
)
from mcpscan.languages import ir


def call(ev: Evaluator, node: ir.Call, frame: Frame) -> Results:
    args, written = arguments_of(node, frame), node.callee
    if not (isinstance(written, ir.Get) and isinstance(written.key, ir.Const)):
        return _apply_all(ev, ev.values(written, frame), args, node, frame)
    name = str(written.key.value)
    operation = ev.language.method(name)

    def called_on(owner: Value) -> Results:
        first = getattr(node.args[0], "value", None) if operation == "get" and node.args else None
        reads_state = isinstance(first, str) and is_opaque(owner)
        state = shared_state.read(ev, written.owner, frame, str(first)) if reads_state else []
        known = state or None
        if known is None and operation and not _has_own(owner, name):
            known = methods.call_method(ev, owner, operation, args, node, frame)
        if known is None and ev.language.fields_read_by and not node.args:
            known = _read_by_getter(ev, owner, name, ev.language.fields_read_by(name))
        if known is None:
            opaque = isinstance(owner, str) or (isinstance(owner, External) and not owner.changes)
            callees = only(Member(owner, name)) if opaque else ev.get(owner, name)
            callees = [
                (Member(owner, name) if is_absent(c) or is_hole(c) else c, w) for c, w in callees
            ]
            known = _apply_all(ev, callees, args, node, frame)
        return known

    return for_each(ev.values(written.owner, frame), called_on)


def _has_own(owner: Value, name: str) -> bool:
    """An object's own function comes before a built-in method of that name."""
    if store := named_settings.store_of(owner):
        return name in store.read_by
    return isinstance(owner, Map) and any(ir.constant_key(p.key) == name for p in owner.pairs)


def _read_by_getter(ev: Evaluator, owner: Value, method: str, fields: list[str]) -> Results | None:
    builtins = ev.language.builtins
    if isinstance(owner, Instance):
        if any(isinstance(value, Closure) for value, _ in ev.get(owner, method)):
            return None
        fields = [name for name in fields if name in classes.field_names(ev, owner.of)]
    elif not isinstance(owner, Map):
        parts = builtins.pair_parts if isinstance(owner, Seq) else builtins.attributes
        fields = [name for name in fields if name in parts and isinstance(owner, str | Seq)]
    return named(fields[0], ev.get(owner, fields[0])) if fields else None


def _apply_all(
    ev: Evaluator, callees: Results, args: Arguments, node: ir.Call, frame: Frame
) -> Results:
    return for_each(callees, lambda callee: apply(ev, callee, args, node, frame))


def apply(ev: Evaluator, callee: Value, args: Arguments, node: ir.Call, frame: Frame) -> Results:
    if isinstance(callee, Closure):
        if not callee.scope.takes(len(args.positional.items) + len(args.keywords.pairs)):
            return []
        results = running.run(ev, callee, args, frame, node)
        if callee.scope.module is frame.scope.module and callee.scope.name is None:
            return results
        return joined(results, through(frame.scope.module.place(node.at)))
    if isinstance(callee, ClassValue):
        if callee.node.converts and len(node.args) == 1:
            return ev.values(node.args[0], frame)
        return only(Instance(callee, args, node, frame))
    if isinstance(callee, ModuleValue):
        exported = [
            r for r in ev.get(callee, ir.DEFAULT_EXPORT) if not isinstance(r[0], ModuleValue)
        ]
        return _apply_all(ev, exported or only(None), args, node, frame)
    if isinstance(callee, Partial):
        positional = Seq([*callee.args.positional.items, *args.positional.items])
        whole = Arguments(positional, collections.merged(callee.args.keywords, args.keywords))
        return apply(ev, callee.function, whole, node, frame)
    if isinstance(callee, Symbol | Member | External) and callee.origin:
        builtin = intrinsics.BuiltinCall(ev, args, node, frame)
        for known_call in (intrinsics.call_standard, third_party.call_helper):
            if (known := known_call(builtin, callee.origin.dotted)) is not None:
                return known
        if (known := named_settings.call(ev, callee.origin, args, frame)) is not None:
            return known
    return only(External(callee, args, node, frame))

"""A parameter takes its frame's argument, else that of each call in turn, else its default."""

from __future__ import annotations

from functools import partial

from mcpscan.evaluate import callers, collections, environment, named_settings, running
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import SOFT, joined, through
from mcpscan.evaluate.classes import field_names
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.injection import any_instance
from mcpscan.evaluate.values import (
    MISSING,
    NOT_FOLLOWED,
    UNKNOWN_ARGUMENTS,
    Arguments,
    ClassValue,
    Frame,
    Instance,
    Map,
    Results,
    Seq,
    Value,
    is_hole,
    is_opaque,
    only,
)
from mcpscan.languages import ir
from mcpscan.model.text import hole

_LOST = only(NOT_FOLLOWED)


def parameter(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    if frame.args is UNKNOWN_ARGUMENTS:
        typed = running.of_type(ev, node.declared_type, frame, _unknown(node, frame))
        return typed or _defaults(ev, node, frame) or only(_unknown(node, frame))
    if frame.args is not None:
        return _argument(ev, node, frame.args, frame)
    found = ev.detours.hand_over(ev.steps, (node, frame), partial(_from_callers, ev, node, frame))
    return (
        found
        or _defaults(ev, node, frame)
        or _injected(ev, node, frame)
        or only(_unknown(node, frame))
    )


def _from_callers(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    return [
        result
        for args, via in callers.calls_of(ev, frame)
        for result in joined(ev.attempt(partial(_argument, ev, node, args, frame), _LOST), via)
    ]


def _defaults(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    return joined([r for r in _default(ev, node, frame) if r[0] not in (None, MISSING, "")], SOFT)


def _unknown(node: ir.Parameter, frame: Frame) -> str:
    function = frame.scope.name or ""
    return hole(f"parameter {node.name}" + (f" of {function}()" if function.isidentifier() else ""))


def _injected(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    """What nothing is seen to pass, a framework passes: some instance of the declared class.

    A class with only fields is a request's body, whose fields are the user's to fill.
    """
    classes = ev.values(node.declared_type, frame) if node.declared_type else []
    if any(named_settings.store_of(kind) for kind, _ in classes):
        return running.of_type(ev, node.declared_type, frame, _unknown(node, frame))
    return [
        result
        for owner, _ in classes
        if isinstance(owner, ClassValue) and _may_be_injected(ev, owner.node)
        for result in any_instance(ev, owner)
    ]


def _may_be_injected(ev: Evaluator, node: ir.Class) -> bool:
    has_methods = any(child.owner for child in node.scope.filled().children)
    return not node.converts and (
        has_methods
        or ev.language.detached_methods
        or (bool(ev.modules.may_extend(node.scope)) and not node.fields)
    )


def _argument(ev: Evaluator, node: ir.Parameter, args: Arguments, frame: Frame) -> Results:
    if node.rest == "map":
        return only(args.keywords)
    if node.rest == "list":
        if not any(isinstance(expr, ir.Spread) for expr, _ in args.positional.items[: node.index]):
            return only(Seq(args.positional.items[node.index :]))
        layouts = collections.layouts(ev, args.positional)
        return [(Seq(items[node.index :]), via) for items, via in layouts]
    found: Results = []
    for value, via in given(ev, args, node.index, node.name):
        if value is MISSING or (value is None and ev.language.null_takes_default):
            found += joined(_default(ev, node, frame), via)
        elif is_opaque(value) and node.default and not _is_written(args, node):
            found += joined(joined(_default(ev, node, frame), SOFT), via)
        elif not (frame.scope.overloads and _is_for_another_overload(ev, node, frame, value)):
            found.append((value, via))
    return found


def _is_for_another_overload(ev: Evaluator, node: ir.Parameter, frame: Frame, value: Value) -> bool:
    """Text and an object are told apart. Overloads that differ in other ways all run."""
    if node.takes_text:
        return isinstance(value, Instance | Seq | Map)
    if not isinstance(value, str) or is_hole(value) or node.declared_type is None:
        return False
    kinds = (kind for kind, _ in ev.values(node.declared_type, frame))
    return any(isinstance(kind, ClassValue) and field_names(ev, kind) for kind in kinds)


def _is_written(args: Arguments, node: ir.Parameter) -> bool:
    """False where the argument can only have come from an unknown `*args` or `**kwargs`."""
    plain = [expr for expr, _ in args.positional.items if not isinstance(expr, ir.Spread)]
    keys = [pair.key.value for pair in args.keywords.pairs if isinstance(pair.key, ir.Const)]
    return node.name in keys or (node.index is not None and node.index < len(plain))


def _default(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    if from_option := environment.decorated_default(ev, frame, node.name):
        return from_option
    if node.default is None:
        return only(MISSING)
    place = frame.scope.module.place(getattr(node.default, "at", frame.scope.at))
    return joined(ev.values(node.default, frame), through(place))


def receiver(ev: Evaluator, node: ir.Receiver, frame: Frame) -> Results:
    if frame.this is not None:
        return only(frame.this)
    found: Results = []
    for owner, _ in ev.values(frame.scope.owner or ir.Unknown(), frame):
        if isinstance(owner, ClassValue):
            if frame.scope.style == "class_method":
                return only(owner)
            found += any_instance(ev, owner)
    return found or only(hole("an object of an unknown class"))

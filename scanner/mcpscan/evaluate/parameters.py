"""A parameter takes its frame's argument, else that of each call in turn, else its default."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.evaluate import callers, collections, environment, members
from mcpscan.evaluate.values import (
    MISSING,
    Arguments,
    ClassValue,
    Frame,
    Instance,
    Results,
    Seq,
    is_opaque,
    joined,
    only,
)
from mcpscan.evaluate.ways import SOFT, through
from mcpscan.languages import ir
from mcpscan.model.text import hole

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator


def parameter(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    if frame.args is not None:
        return _argument(ev, node, frame.args, frame)
    found = [
        result
        for args, way in callers.calls_of(ev, frame)
        for result in joined(_argument(ev, node, args, frame), way)
    ]
    if found:
        return found
    defaults = [r for r in _default(ev, node, frame) if r[0] not in (None, MISSING, "")]
    unknown = hole(
        f"parameter {node.name}" + (f" of {frame.scope.name}()" if _is_named(frame) else "")
    )
    return joined(defaults, SOFT) or _injected(ev, node, frame) or only(unknown)


def _injected(ev: Evaluator, node: ir.Parameter, frame: Frame) -> Results:
    """What nothing is seen to pass, a framework passes: some instance of the declared class.

    A class with no methods is a request's body, whose fields are the user's to fill.
    """
    classes = ev.values(node.declared_type, frame) if node.declared_type else []
    return [
        result
        for owner, _ in classes
        if isinstance(owner, ClassValue) and _has_methods(owner.node.scope.filled())
        for result in _any_instance(ev, owner)
    ]


def _has_methods(scope: ir.Scope) -> bool:
    return scope.module.language == "go" or any(child.owner for child in scope.children)


def _is_named(frame: Frame) -> bool:
    return (frame.scope.name or "<").isidentifier()


def _argument(ev: Evaluator, node: ir.Parameter, args: Arguments, frame: Frame) -> Results:
    if node.rest == "map":
        return only(args.keywords)
    if node.rest == "list":
        layouts = collections.layouts(ev, args.positional)
        return [(Seq(items[node.index :]), way) for items, way in layouts]
    found: Results = []
    for value, way in given(ev, args, node.index, node.name):
        if value is MISSING or (value is None and frame.scope.module.language == "javascript"):
            found += joined(_default(ev, node, frame), way)
        elif is_opaque(value) and node.default and not _is_written(args, node):
            found += joined(joined(_default(ev, node, frame), SOFT), way)
        else:
            found.append((value, way))
    return found


def _is_written(args: Arguments, node: ir.Parameter) -> bool:
    """False where the argument can only have come from an unknown `*args` or `**kwargs`."""
    plain = [expr for expr, _ in args.positional.items if not isinstance(expr, ir.Spread)]
    keys = [pair.key.value for pair in args.keywords.pairs if isinstance(pair.key, ir.Const)]
    return node.name in keys or (node.index is not None and node.index < len(plain))


def given(ev: Evaluator, args: Arguments, index: int | None, name: str) -> Results:
    """The argument at a position or under a keyword, or MISSING."""
    found = only(MISSING)
    if index is not None and args.positional.items:
        found = collections.item_at(ev, args.positional, index)
    if not args.keywords.pairs or not any(v is MISSING or is_opaque(v) for v, _ in found):
        return found
    by_name = members.get(ev, args.keywords, name)
    if all(value is MISSING for value, _ in by_name):
        return found
    keep_opaque = all(is_opaque(value) for value, _ in by_name)
    return [
        result
        for value, way in found
        for result in (
            joined(by_name, way)
            if value is MISSING or (is_opaque(value) and not keep_opaque)
            else [(value, way)]
        )
    ]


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
            found += _any_instance(ev, owner)
    return found or only(hole("an object of an unknown class"))


def _any_instance(ev: Evaluator, owner: ClassValue) -> Results:
    return ev.once(("any", owner.node), lambda: only(Instance(owner, None, None, None)))

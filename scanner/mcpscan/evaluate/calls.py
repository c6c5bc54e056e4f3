"""Calls of the repository's own functions and classes. A library's call is only recorded."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mcpscan.evaluate import (
    branches,
    collections,
    intrinsics,
    members,
    methods,
    shared_state,
    third_party,
)
from mcpscan.evaluate.limits import MAX_CALL_DEPTH
from mcpscan.evaluate.values import (
    NO_KEYWORDS,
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
    arguments,
    is_absent,
    is_hole,
    is_opaque,
    joined,
    only,
)
from mcpscan.evaluate.ways import through
from mcpscan.languages import ir
from mcpscan.model.text import hole

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator


_MAX_DESCENTS = 6


def arguments_of(node: ir.Call, frame: Frame) -> Arguments:
    keywords = Map(node.keywords, frame) if node.keywords else NO_KEYWORDS
    return Arguments(Seq([(arg, frame) for arg in node.args]), keywords)


def call(ev: Evaluator, node: ir.Call, frame: Frame) -> Results:
    args, written = arguments_of(node, frame), node.callee
    if not (isinstance(written, ir.Get) and isinstance(written.key, ir.Const)):
        return _apply_all(ev, ev.values(written, frame), args, node, frame)
    name = str(written.key.value)
    found: Results = []
    for owner, way in ev.values(written.owner, frame):
        first = getattr(node.args[0], "value", None) if name == "get" and node.args else None
        reads_state = isinstance(first, str) and is_opaque(owner)
        state = shared_state.read(ev, written.owner, frame, str(first)) if reads_state else []
        known = state or methods.call_method(ev, owner, name, args, node, frame)
        if known is None:
            opaque = isinstance(owner, str) or (isinstance(owner, External) and not owner.changes)
            callees = only(Member(owner, name)) if opaque else members.get(ev, owner, name)
            callees = [
                (Member(owner, name) if is_absent(c) or is_hole(c) else c, w) for c, w in callees
            ]
            known = _apply_all(ev, callees, args, node, frame)
        found += joined(known, way)
    return found


def _apply_all(
    ev: Evaluator, callees: Results, args: Arguments, node: ir.Call, frame: Frame
) -> Results:
    return [r for callee, way in callees for r in joined(apply(ev, callee, args, node, frame), way)]


def apply(ev: Evaluator, callee: Value, args: Arguments, node: ir.Call, frame: Frame) -> Results:
    if isinstance(callee, Closure):
        results = run(ev, callee, args, frame)
        if callee.scope.module is frame.scope.module and callee.scope.name is None:
            return results
        return joined(results, through(frame.scope.module.place(node.at)))
    if isinstance(callee, ClassValue):
        converts = callee.node.scope.module.language == "go" and not callee.node.fields
        if converts and len(node.args) == 1:
            return ev.values(node.args[0], frame)
        return only(Instance(callee, args, node, frame))
    if isinstance(callee, ModuleValue) and callee.language == "javascript":
        exported = [r for r in members.get(ev, callee, ir.DEFAULT_EXPORT) if r[0] is not callee]
        return _apply_all(ev, exported or only(None), args, node, frame)
    if isinstance(callee, Partial):
        positional = Seq([*callee.args.positional.items, *args.positional.items])
        whole = Arguments(positional, collections.merged(callee.args.keywords, args.keywords))
        return apply(ev, callee.function, whole, node, frame)
    if isinstance(callee, Symbol | Member) and callee.origin:
        use = intrinsics.Use(ev, args, node, frame)
        for known_call in (intrinsics.call_standard, third_party.call_helper):
            if (known := known_call(use, callee.origin.dotted)) is not None:
                return known
    return only(External(callee, args, node, frame))


def run(ev: Evaluator, function: Closure, args: Arguments, caller: Frame | None) -> Results:
    scope, depth, repeats, outer = function.scope.filled(), 0, 0, caller
    while outer is not None:
        depth, repeats, outer = depth + 1, repeats + (outer.scope is scope), outer.caller
    if depth > MAX_CALL_DEPTH or repeats > (
        _MAX_DESCENTS if repeats and _descends(ev, args) else 1
    ):
        return only(hole("a recursive call"))
    frame = Frame(scope, function.parent, args, function.this, caller)
    if scope.yields:
        return only(Seq([(value, frame) for value in scope.yields], "generator"))
    if not scope.returns:
        return only(None)
    if len(scope.returns) == 1 and scope.passed_to is None:
        return ev.values(scope.returns[0].value, frame)
    return branches.any_of(ev, [branches.option(ev, value, frame) for value in scope.returns])


def _descends(ev: Evaluator, args: Arguments) -> bool:
    """Whether a recursive call walks down known data, as one that expands a config does."""
    first = collections.item_at(ev, args.positional, 0)
    return len(first) == 1 and isinstance(first[0][0], Map | Seq | str) and not is_hole(first[0][0])


def uncalled(frame: Frame) -> Frame:
    """Like an open frame, but its parameters are unknown or their defaults: no caller is sought."""
    if frame.parent is None:
        return frame
    unknown = hole("an argument")
    args = Arguments(Seq([collections.spread(unknown)]), collections.merged(unknown))
    return Frame(frame.scope, uncalled(frame.parent), args, unknown)


def enter(ev: Evaluator, node: ir.Enter, frame: Frame) -> Results:
    return [
        r for value, way in ev.values(node.value, frame) for r in joined(entered(ev, value), way)
    ]


def entered(ev: Evaluator, value: Value) -> Results:
    if isinstance(value, Seq) and value.kind == "generator":
        found = collections.element_values(ev, value)
        return [(v, way) for v, way in found if not is_absent(v) and not is_hole(v)] or found
    if isinstance(value, Instance):
        for name in ("__aenter__", "__enter__"):
            for method, _ in members.get(ev, value, name):
                if isinstance(method, Closure):
                    return run(ev, method, arguments(), value.frame)
    return only(value)


def constructor_of(ev: Evaluator, instance: Instance) -> Closure | None:
    for ancestor in members.ancestry(ev, instance.of):
        if isinstance(ancestor, ClassValue) and ancestor.node.scope.module.language != "go":
            for method, _ in members.declared(ev, ancestor, instance, ir.CONSTRUCTOR):
                if isinstance(method, Closure):
                    return method
    return None


def super_calls(constructor: ir.Scope) -> list[ir.Call]:
    """Where a constructor calls that of its base."""
    word = "__init__" if constructor.module.language == "python" else "super"
    return [call for call in constructor.module.calls_named(word) if call.scope is constructor]


def construct(ev: Evaluator, instance: Instance) -> Frame | None:
    """Gives each constructor that an instance runs its frame. Returns the last one's."""
    method, args, frame = constructor_of(ev, instance), instance.args, None
    seen: set[ir.Scope] = set()
    while method is not None and method.scope not in seen:
        scope = method.scope.filled()
        seen.add(scope)
        fresh = Frame(scope, method.parent, args, instance, instance.frame)
        frame, method = instance.frames.setdefault(scope, fresh), None
        for node in super_calls(scope)[:1]:
            bases = [value for value, _ in ev.values(node.callee, frame)]
            method = next((base for base in bases if isinstance(base, Closure)), None)
            args = arguments_of(node, frame)
    return frame


def method_frame(ev: Evaluator, instance: Instance, owner: ClassValue, method: ir.Scope) -> Frame:
    """The frame of any call of a method on this instance."""
    if method.name == ir.CONSTRUCTOR and method not in instance.frames:
        construct(ev, instance)
    if method not in instance.frames:
        assert method.parent is not None
        parent = ev.open_frame(method.parent, owner.parent)
        instance.frames[method] = Frame(method.filled(), parent, None, instance)
    return instance.frames[method]


def library_part(ev: Evaluator, instance: Instance) -> Results:
    """For an instance of a subclass of a library's class: the call that sets that class up."""

    def compute() -> Results:
        bases = [a for a in members.ancestry(ev, instance.of) if isinstance(a, Symbol)]
        bases = [base for base in bases if ev.imports.is_library(base.module)]
        last = construct(ev, instance) if bases else None
        if last is not None:
            return [r for node in super_calls(last.scope) for r in ev.values(node, last)]
        if not bases or not (instance.args and instance.call and instance.frame):
            return []
        return only(External(bases[0], instance.args, instance.call, instance.frame))

    instance = instance.unchanged
    return ev.once(instance, compute)

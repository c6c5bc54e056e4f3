"""Finds where a function is called and where a class is instantiated."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from mcpscan.evaluate import calls, collections, members, methods
from mcpscan.evaluate.values import (
    Arguments,
    Change,
    ClassValue,
    Closure,
    Frame,
    Instance,
    ModuleValue,
    Object,
    Results,
    Seq,
    Value,
    arguments,
    joined,
    later,
    only,
    ready,
)
from mcpscan.evaluate.ways import Way, through
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.rulebook.helpers import helpers

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator


_STEPS_PER_FILE = 100
_REFERENCE_BYTES = 120


class Invocation(Object):
    def __init__(self, args: Arguments, this: Value = None) -> None:
        self.args, self.this = args, this


def calls_of(ev: Evaluator, frame: Frame) -> list[tuple[Arguments, Way]]:
    """The arguments of each call that an open frame stands for."""
    scope = frame.scope
    if scope.passed_to is not None:
        found = ev.once(("callback", frame), lambda: _callback_calls(ev, frame))
    else:
        found = ev.once(("calls", scope), lambda: collections.forked(_calls(ev, scope), scope))
    made_at = frame.this.call if isinstance(frame.this, Instance) else None
    return [
        (call.args, way)
        for call, way in found
        if isinstance(call, Invocation)
        and not (
            made_at and isinstance(call.this, Instance) and call.this.call not in (made_at, None)
        )
    ]


def _calls(ev: Evaluator, scope: ir.Scope) -> Results:
    found: Results = []
    owners = ev.values(scope.owner, ev.open_frame(scope)) if scope.owner else []
    owner = next((value for value, _ in owners if isinstance(value, ClassValue)), None)
    if owner and scope.name == ir.CONSTRUCTOR:
        for instance, way in instances_of(ev, owner):
            assert isinstance(instance, Instance)
            if args := calls.method_frame(ev, instance.unchanged, owner, scope).args:
                found.append((Invocation(args, instance), way))
        return found
    for node in _calls_by_name(ev, scope):
        frame = ev.open_frame(node.scope)
        for callee, way in _callees(ev, node, frame):
            if isinstance(callee, Closure) and callee.scope is scope:
                made_at = callee.this.call if isinstance(callee.this, Instance) else None
                here = Way(dict(way.picks), (node.scope.module.place(node.at),))
                if owner and made_at:
                    here.picks["this", owner.node] = made_at
                found.append((Invocation(calls.arguments_of(node, frame), callee.this), here))
    for module, name in _users(ev, scope):
        if len(module.offsets(name)) > len(module.calls_named(name)) + 1:
            found += _calls_by_reference(ev, scope, module, name)
    return found


def _calls_by_reference(ev: Evaluator, scope: ir.Scope, module: Module, name: str) -> Results:
    """`rows.map(connect)`, `partial(connect, url)` and `Thread(target=connect, args=[url])`."""
    found: Results = []
    spans = [(at - _REFERENCE_BYTES, at) for at in module.offsets(name)]
    for word in (*sorted(methods.VISITING), *helpers().schedulers):
        for node in module.calls_named(word, spans):
            written = [*node.args, *(pair.value for pair in node.keywords)]
            index = next((i for i, arg in enumerate(written) if ir.last_name(arg) == name), None)
            frame = ev.open_frame(node.scope)
            passed = [] if index is None else ev.values(written[index], frame)
            if index is None or not any(getattr(v, "scope", None) is scope for v, _ in passed):
                continue
            args, here = calls.arguments_of(node, frame), through(module.place(node.at))
            if word in methods.VISITING and isinstance(node.callee, ir.Get):
                found += joined(_visits(ev, node.callee.owner, frame), here)
            elif index < len(node.args):
                rest = Seq(args.positional.items[index + 1 :])
                found.append((Invocation(Arguments(rest, args.keywords)), here))
            else:
                listed = (
                    ir.Spread(later(partial(members.get, ev, args.keywords, "args"))[0]),
                    frame,
                )
                found.append((Invocation(arguments(listed)), here))
    return found


def _visits(ev: Evaluator, collection: ir.Expr, frame: Frame) -> Results:
    return [
        (Invocation(arguments(ready(element))), both)
        for owner, way in ev.values(collection, frame)
        for element, both in joined(methods.visited(ev, owner), way)
    ]


def _callees(ev: Evaluator, node: ir.Call, frame: Frame) -> Results:
    return [
        result
        for value, way in ev.values(node.callee, frame)
        for result in (
            members.get(ev, value, ir.DEFAULT_EXPORT)
            if isinstance(value, ModuleValue) and value.language == "javascript"
            else [(value, way)]
        )
    ]


def _calls_by_name(ev: Evaluator, scope: ir.Scope) -> Iterable[ir.Call]:
    """Calls that may be of a function or class, going by its name and the import graph."""
    return dict.fromkeys(
        call for module, name in _users(ev, scope) for call in module.calls_named(name)
    )


def _users(ev: Evaluator, scope: ir.Scope) -> Iterator[tuple[Module, str]]:
    home, name = scope.module, scope.name
    if name is None:
        return
    is_method = scope.kind == "function" and scope.owner is not None
    is_local = scope.parent is not home.scope and not is_method
    # A name that is exported under another has users of its own.
    names = [(home, name)]
    for exporter, word in names:
        paths = [] if is_local else ev.imports.users_of(exporter.path, word, indirect=is_method)
        # Charged before parsing, so that a cheap question gives up first.
        ev.step(_STEPS_PER_FILE * len(paths))

        for module in (exporter, *ev.files.modules(paths)):
            yield module, word
            aliases = [] if is_method else module.aliases_of(word)
            names += [(module, alias) for alias in aliases if (module, alias) not in names]
    if not is_local and not is_method and _is_default_export(scope):
        for module in ev.files.modules(ev.imports.importers_of(home.path)):
            for word, bindings in module.scope.filled().bindings.items():
                value = ir.lowered(bindings[0].value)
                if isinstance(value, ir.Import) and word != name:
                    source = ev.imports.resolve(value.module, module.path)
                    if (
                        value.name in (None, ir.DEFAULT_EXPORT)
                        and source
                        and source.path == home.path
                    ):
                        yield module, word


def _is_default_export(scope: ir.Scope) -> bool:
    exported = [ir.lowered(b.value) for b in scope.module.scope.bindings.get(ir.DEFAULT_EXPORT, ())]
    return any(
        value.id == scope.name
        if isinstance(value, ir.Name)
        else getattr(value, "scope", None) is scope
        for value in exported
    )


def _callback_calls(ev: Evaluator, frame: Frame) -> Results:
    """For a function written as an argument: what the receiving code calls it with."""
    scope, outer = frame.scope, frame.parent
    node = scope.passed_to
    assert node is not None
    assert outer is not None
    written = node.callee
    if isinstance(written, ir.Function) and written.scope is scope:
        return only(Invocation(calls.arguments_of(node, outer)))
    if isinstance(written, ir.Get) and ir.last_name(written) in methods.VISITING:
        return collections.forked(_visits(ev, written.owner, outer), frame)
    if isinstance(written, ir.Get) and ir.last_name(written) == "then":
        return only(Invocation(arguments((written.owner, outer))))
    position = next(i for i, arg in enumerate(node.args) if getattr(arg, "scope", None) is scope)
    found: Results = []
    for callee, way in ev.values(written, outer):
        if not isinstance(callee, Closure) or position >= len(callee.scope.filled().parameters):
            continue
        running = Frame(
            callee.scope, callee.parent, calls.arguments_of(node, outer), callee.this, outer
        )
        for inner in callee.scope.module.calls_named(callee.scope.parameters[position].name):
            if callee.scope.at <= inner.at < callee.scope.end:
                args = calls.arguments_of(inner, ev.open_frame(inner.scope, running))
                found.append((Invocation(args), way))
    return collections.forked(found, frame)


def instances_of(ev: Evaluator, owner: ClassValue) -> Results:
    """Every instance that the repository makes of a class or its subclasses."""
    return ev.once(("instances", owner.node), lambda: _instances(ev, owner))


def _instances(ev: Evaluator, owner: ClassValue) -> Results:
    found: Results = []
    classes = [owner.node]
    for current in classes:
        scope, before = current.scope, len(found)
        nodes = list(_calls_by_name(ev, scope))
        nodes += [n for n in scope.module.calls_named("cls") if scope.at <= n.at < scope.end]
        for node in nodes:
            frame = ev.open_frame(node.scope)
            if not any(isinstance(v, ClassValue) for v, _ in _callees(ev, node, frame)):
                continue
            for value, way in ev.values(node, frame):
                if isinstance(value, Instance) and value.of.node is current:
                    picks = {**way.picks, ("this", owner.node): node}
                    here = Way(picks, (node.scope.module.place(node.at),))
                    found.append((_as_finished(value, node, frame), here))
        if current is not owner.node and len(found) == before:
            # A subclass that only a framework or a registry instantiates.
            for value, _ in ev.values(current, ev.open_frame(scope)):
                assert isinstance(value, ClassValue)
                found.append(
                    (Instance(value, None, None, None), Way({("this", owner.node): current}))
                )
        for module, name in _users(ev, scope) if scope.module.language != "go" else ():
            for subclass in module.classes_extending(name):
                if subclass not in classes and _extends(ev, subclass, current):
                    classes.append(subclass)
    return found


def _extends(ev: Evaluator, subclass: ir.Class, base: ir.Class) -> bool:
    return any(
        isinstance(ancestor, ClassValue) and ancestor.node is base
        for value, _ in ev.values(subclass, ev.open_frame(subclass.scope))
        if isinstance(value, ClassValue)
        for ancestor in members.ancestry(ev, value)
    )


def _as_finished(instance: Instance, node: ir.Call, frame: Frame) -> Value:
    """With what the code that makes it goes on to store in it."""
    stores = frame.scope.stores.get(node.target.id, ()) if isinstance(node.target, ir.Name) else ()
    changes = [Change(s, s.path, frame, s.guard is None) for s in stores if s.at > node.at]
    return instance.changed(changes) if changes else instance

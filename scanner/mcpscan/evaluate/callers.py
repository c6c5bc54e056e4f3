"""Finds where a function is called and where a class is instantiated."""

from collections.abc import Iterable, Iterator
from functools import partial

from mcpscan.evaluate import classes, collections, environment, escapes, methods, running
from mcpscan.evaluate.arguments import counts_agree
from mcpscan.evaluate.choices import Choices, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.decorations import decorations
from mcpscan.evaluate.values import (
    NOT_FOLLOWED,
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
    arguments_of,
    is_absent,
    is_opaque,
    later,
    only,
    origin_of,
    ready,
    unknown_arguments,
)
from mcpscan.index.modules import Spelling, is_member
from mcpscan.languages import ir
from mcpscan.rulebook.helpers import helpers


class Invocation(Object):
    def __init__(self, args: Arguments, this: Value = None) -> None:
        self.args, self.this = args, this


_UNKNOWN_CALL = only(Invocation(unknown_arguments(NOT_FOLLOWED)))


def calls_of(ev: Evaluator, frame: Frame) -> list[tuple[Arguments, Choices]]:
    """The arguments of each call that an open frame stands for."""
    scope = frame.scope
    if scope.passed_to is not None:
        found = ev.once(("callback", frame), lambda: _callback_calls(ev, frame))
    else:
        found = ev.once(("calls", scope), lambda: collections.forked(_calls(ev, scope), scope))
    this = frame.this if isinstance(frame.this, Instance) else None
    return [
        (call.args, via)
        for call, via in found
        if isinstance(call, Invocation) and (this is None or this.may_be(call.this))
    ]


def _calls(ev: Evaluator, scope: ir.Scope) -> Results:
    found: Results = []
    owner = classes.owner_of(ev, scope)
    if owner and scope.name == ir.CONSTRUCTOR:
        for instance, via in ev.instances_of(owner):
            if not isinstance(instance, Instance):
                found += joined(_UNKNOWN_CALL, via)
            elif args := running.method_frame(ev, instance.unchanged, owner, scope).args:
                found.append((Invocation(args, instance), via))
        return found
    named, passed = _call_sites(ev, scope)
    confirmed = 0
    for node in named:
        if calls := ev.attempt(partial(_invocations, ev, scope, owner, node), _UNKNOWN_CALL):
            found += calls
            ev.allow_for(confirmed := confirmed + 1)
    for arrival in passed:
        found += ev.attempt(partial(_by_library, ev, scope, arrival), _UNKNOWN_CALL)
    return found + _as_decorator(ev, scope)


def _as_decorator(ev: Evaluator, scope: ir.Scope) -> Results:
    """`@scope`, and `@factory(…)` where the function round the scope is the factory."""
    found: Results = []
    factory = scope.parent if scope.parent and scope.parent.kind == "function" else None
    for written, below in decorations(ev, factory or scope) if scope.parameters else ():
        assert below.parent is not None
        frame = ev.open_frame(below.parent)
        if isinstance(written, ir.Call) == bool(factory) and _may_be(ev, written, frame, scope):
            call = Invocation(arguments((ir.Function(below), frame)))
            if factory and isinstance(written, ir.Call):
                # The factory's parameters must be those of this same use.
                place = below.module.place(written.at)
                uses = calls_of(ev, ev.open_frame(factory))
                found += [(call, via) for _, via in uses if place in via.trace[:1]]
            else:
                found.append((call, through(below.module.place(below.at))))
    return found


def _call_sites(ev: Evaluator, scope: ir.Scope) -> tuple[list[ir.Call], list[escapes.Arrival]]:
    """The calls that may be of a function or a class, and library calls that may be given it."""
    users = list(ev.modules.users(scope))
    calls = [call for module, word in users for call in module.calls_named(word)]
    reached = list(escapes.arrivals(ev, _references(ev, scope, users)))
    calls += [
        arrival.call for arrival in reached if arrival.argument is None and not arrival.is_method
    ]
    passed = [
        a
        for a in dict.fromkeys(reached)
        if a.argument is not None and not (a.is_followed or a.is_inside)
    ]
    return list(dict.fromkeys(calls)), passed


def _references(
    ev: Evaluator, scope: ir.Scope, users: Iterable[Spelling]
) -> Iterator[escapes.Located]:
    """Where a function or a class is taken as a value, and not just called or looked into."""
    if scope.kind == "class" and not ev.language.classes_are_values:
        return
    for node, where in escapes.reads(ev, users, called=False):
        if escapes.is_taken(ev, node, where) and _may_be(
            ev, node, running.summary_frame(ev, where), scope
        ):
            yield node, where
    parent = scope.parent
    if parent and scope.owner is None and (scope.name is None or is_member(scope)):
        written = (node for node in ev.uses(parent).of if isinstance(node, ir.Function))
        yield from ((node, parent) for node in written if node.scope is scope)


def _may_be(ev: Evaluator, node: ir.Expr, frame: Frame, scope: ir.Scope) -> bool:
    return any(_scope_of(value) is scope for value, _ in _callees(ev, node, frame))


def _scope_of(value: Value) -> ir.Scope | None:
    if isinstance(value, ClassValue):
        return value.node.scope
    return value.scope if isinstance(value, Closure) else None


def _invocations(
    ev: Evaluator, scope: ir.Scope, owner: ClassValue | None, node: ir.Call
) -> Results:
    if not _fits(ev, node, scope.filled()):
        return []
    # Declared types often settle it with no search for what the calling function is given.
    by_type = _callees(ev, node.callee, running.summary_frame(ev, node.scope))
    is_declared = any(_scope_of(value) is scope for value, _ in by_type)
    if not is_declared and not any(_is_untyped(value) for value, _ in by_type):
        return []
    frame, place = ev.open_frame(node.scope), node.scope.module.place(node.at)
    callees = _callees(ev, node.callee, frame)
    found: Results = []
    for callee, via in callees:
        if isinstance(callee, Closure) and callee.scope is scope:
            made_at = callee.this.call if isinstance(callee.this, Instance) else None
            here = Choices(dict(via.picks), (place,))
            if owner and made_at:
                here.picks["this", owner.node] = made_at
            found.append((Invocation(arguments_of(node, frame), callee.this), here))
    if not found and is_declared and all(_is_untyped(value) for value, _ in callees):
        return [(Invocation(arguments_of(node, frame)), through(place))]
    return found


def _is_untyped(callee: Value) -> bool:
    return is_absent(callee) or (is_opaque(callee) and origin_of(callee) is None)


def _fits(ev: Evaluator, call: ir.Call, function: ir.Scope) -> bool:
    """Whether the function takes the call's arguments and every keyword of it."""
    if not function.takes(len(call.args) + len(call.keywords)):
        return False
    if ev.language.counts_arguments:
        return counts_agree(call, function)
    names = {parameter.name for parameter in function.parameters}
    takes_any = any(parameter.rest == "map" for parameter in function.parameters)
    return takes_any or all(p.key is None or ir.constant_key(p.key) in names for p in call.keywords)


def _by_library(ev: Evaluator, scope: ir.Scope, arrival: escapes.Arrival) -> Results:
    """`rows.map(connect)`, `partial(connect, url)` and `Thread(target=connect, args=[url])`."""
    node, position = arrival.call, arrival.argument
    word, frame = ir.last_name(node.callee), ev.open_frame(node.scope)
    visits = ev.language.method(word) in methods.VISITING
    if not (visits or word in helpers().schedulers):
        return []
    args, here = arguments_of(node, frame), through(node.scope.module.place(node.at))
    given = ev.get(args.positional if isinstance(position, int) else args.keywords, position)
    if not any(_scope_of(value) is scope for value, _ in given):
        return []
    if visits and isinstance(node.callee, ir.Get):
        return joined(_visits(ev, node.callee.owner, frame), here)
    if isinstance(position, int):
        rest = Seq(args.positional.items[position + 1 :])
        return [(Invocation(Arguments(rest, args.keywords)), here)]
    listed = ir.Spread(later(partial(ev.get, args.keywords, "args"))[0]), frame
    return [(Invocation(arguments(listed)), here)]


def _visits(ev: Evaluator, collection: ir.Expr, frame: Frame) -> Results:
    return [
        (Invocation(arguments(ready(element))), both)
        for owner, via in ev.values(collection, frame)
        for element, both in joined(methods.visited(ev, owner), via)
    ]


def _callees(ev: Evaluator, callee: ir.Expr, frame: Frame) -> Results:
    """To call a module is to call what it exports by default."""
    return [
        result
        for value, via in ev.values(callee, frame)
        for result in (
            ev.get(value, ir.DEFAULT_EXPORT) if isinstance(value, ModuleValue) else [(value, via)]
        )
    ]


def _callback_calls(ev: Evaluator, frame: Frame) -> Results:
    """For a function written as an argument: what the receiving code calls it with."""
    scope, outer = frame.scope, frame.parent
    node = scope.passed_to
    assert node is not None
    assert outer is not None
    written = node.callee
    if isinstance(written, ir.Function) and written.scope is scope:
        return only(Invocation(arguments_of(node, outer)))
    if isinstance(written, ir.Get):
        operation = ev.language.method(ir.last_name(written))
        if operation in methods.VISITING:
            return collections.forked(_visits(ev, written.owner, outer), frame)
        if operation == "then":
            return only(Invocation(arguments((written.owner, outer))))
    if handled := environment.handler_arguments(ev, node, outer):
        return only(Invocation(handled))
    position = next(i for i, arg in enumerate(node.args) if getattr(arg, "scope", None) is scope)
    found: Results = []
    for callee, via in ev.values(written, outer):
        if not isinstance(callee, Closure) or position >= len(callee.scope.filled().parameters):
            continue
        inside = Frame(callee.scope, callee.parent, arguments_of(node, outer), callee.this, outer)
        for inner in callee.scope.module.calls_named(callee.scope.parameters[position].name):
            if callee.scope.at <= inner.at < callee.scope.end:
                args = arguments_of(inner, ev.open_frame(inner.scope, inside))
                found.append((Invocation(args), via))
    return collections.forked(found, frame)


def instances_of(ev: Evaluator, owner: ClassValue) -> Results:
    def compute() -> Results:
        found: Results = []
        kinds = [owner, *classes.subclasses(ev, owner), *classes.implementations(ev, owner)]
        for kind in kinds:
            nodes = [*_call_sites(ev, kind.node.scope)[0], *_made_by_itself(kind.node.scope)]
            made: Results = []
            confirmed = 0
            for node in nodes:
                if here := ev.attempt(partial(_made_at, ev, owner, kind, node), only(NOT_FOLLOWED)):
                    made += here
                    ev.allow_for(confirmed := confirmed + 1)
            if not made and kind is not owner:
                # A subclass that only a framework instantiates.
                made = [
                    (Instance(kind, None, None, None), Choices({("this", owner.node): kind.node}))
                ]
            found += made
        return found

    return ev.once(("instances", owner.node), compute)


def _made_by_itself(scope: ir.Scope) -> Iterator[ir.Call]:
    """A class method's calls of its own receiver."""
    for method in scope.filled().children:
        for call in method.whole().calls if method.style == "class_method" else ():
            bound = (
                method.bindings.get(call.callee.id) if isinstance(call.callee, ir.Name) else None
            )
            if bound and isinstance(bound[0].value, ir.Receiver):
                yield call


def _made_at(ev: Evaluator, owner: ClassValue, kind: ClassValue, node: ir.Call) -> Results:
    frame = ev.open_frame(node.scope)
    if not any(isinstance(value, ClassValue) for value, _ in _callees(ev, node.callee, frame)):
        return []
    trace = (node.scope.module.place(node.at),)
    return [
        (
            _as_finished(value, node, frame),
            Choices({**via.picks, ("this", owner.node): node}, trace),
        )
        for value, via in ev.values(node, frame)
        if isinstance(value, Instance) and value.of.node is kind.node
    ]


def _as_finished(instance: Instance, node: ir.Call, frame: Frame) -> Value:
    """With what the code that makes it goes on to store in it."""
    stores = frame.scope.stores.get(node.target.id, ()) if isinstance(node.target, ir.Name) else ()
    changes = [Change(s, s.path, frame, s.guard is None) for s in stores if s.at > node.at]
    return instance.changed(changes) if changes else instance

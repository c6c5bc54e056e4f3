"""Follows a value forwards, to the calls that it may reach.

It goes by names, so it may give too many. A caller that needs to be sure evaluates each one.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import ClassValue, Closure, origin_of
from mcpscan.index.modules import Spelling
from mcpscan.index.uses import Keys, Use, is_receiver
from mcpscan.languages import ir
from mcpscan.rulebook.helpers import helpers

# An expression, and the scope that it is written in.
Located = tuple[ir.Expr, ir.Scope]
# Tables nest no deeper, and a list that is put into itself would for ever.
_MAX_KEYS = 4


class Arrival(NamedTuple):
    """`argument` is a keyword or a position. With none, the value or a method of it is called."""

    call: ir.Call
    argument: str | int | None
    # Whether the call is of the repository's own code, which the search goes on into.
    is_followed: bool = False
    # Whether the call gets something that holds the value, and not the value itself.
    is_inside: bool = False
    is_method: bool = False


# An expression, its scope, and the keys that lead from what it gives down to the value.
_Holder = tuple[ir.Expr, ir.Scope, Keys]


def arrivals(ev: Evaluator, starts: Iterable[Located], depth: int = _MAX_KEYS) -> Iterator[Arrival]:
    """`depth` is how deep in other objects the value is followed."""
    pending: list[_Holder] = [(*start, ()) for start in dict.fromkeys(starts)]
    seen: set[object] = set(pending)
    for node, scope, keys in pending:
        ev.step()
        for use in ev.uses(scope).of.get(node, ()):
            onward: Iterable[_Holder] = ()
            inside = (*use.keys, *keys)
            if isinstance(use.node, ir.Call) and use.kind == "called":
                yield from () if keys else [Arrival(use.node, None)]
            elif isinstance(use.node, ir.Call):
                entered = list(_parameters(ev, use.node, use.name))
                yield Arrival(use.node, use.name, bool(entered), bool(keys))
                onward = _past_call(ev, use, scope, keys, entered)
            elif use.node and use.kind == "part":
                method = _method_call(ev, use.node, scope)
                yield from [Arrival(method, None, is_method=True)] if method and not keys else ()
                onward = _past_part(ev, use, scope, keys, method)
            elif use.node:
                onward = [(use.node, scope, inside)]
            elif (
                len(inside) <= depth and (place := (use.kind, use.name, scope, inside)) not in seen
            ):
                seen.add(place)
                onward = ((*reader, inside) for reader in _readers(ev, use, scope))
            for holder in onward:
                if len(holder[2]) <= depth and holder not in seen:
                    seen.add(holder)
                    pending.append(holder)


def _past_call(
    ev: Evaluator, use: Use, scope: ir.Scope, keys: Keys, entered: list[Located]
) -> list[_Holder]:
    assert isinstance(use.node, ir.Call)
    if not entered:
        return [(use.node, scope, keys)] if _hands_on(ev, use.node) else []
    # A class with no constructor keeps the argument in a field.
    field = use.name if isinstance(use.name, str) else None
    return [(node, where, (field, *keys) if node is use.node else keys) for node, where in entered]


def _past_part(
    ev: Evaluator, use: Use, scope: ir.Scope, keys: Keys, method: ir.Call | None
) -> list[_Holder]:
    assert use.node is not None
    if method and ev.language.method(ir.last_name(use.node)):
        # What a built-in method gives is the thing itself, or a part of it.
        return [(method, scope, keys), (method, scope, keys[1:])]
    is_in_part = keys and (None in (use.name, keys[0]) or use.name == keys[0])
    return [(use.node, scope, keys[1:])] if is_in_part else []


def _method_call(ev: Evaluator, attribute: ir.Expr, scope: ir.Scope) -> ir.Call | None:
    calls = (use.node for use in ev.uses(scope).of[attribute] if use.kind == "called")
    return next((call for call in calls if isinstance(call, ir.Call)), None)


def reads(ev: Evaluator, spellings: Iterable[Spelling], called: bool = True) -> Iterator[Located]:
    """Where a name is read, by itself or as an attribute. `called` includes its plain calls."""
    for module, word in spellings:
        for scope in module.scopes_reading(word, called):
            found = ev.uses(scope).reads
            yield from ((node, scope) for key in (word, f".{word}") for node in found.get(key, ()))


def is_taken(ev: Evaluator, node: ir.Expr, scope: ir.Scope) -> bool:
    """Whether a function or a class is used as a value, and not just called or looked into."""
    return any(
        use.kind != "called" and (use.kind != "part" or ev.language.method(str(use.name)) == "bind")
        for use in ev.uses(scope).of[node]
    )


def _readers(ev: Evaluator, use: Use, scope: ir.Scope) -> Iterable[Located]:
    name, home = str(use.name), scope.module
    if use.kind == "returned":
        if scope.passed_to:
            return [(scope.passed_to, scope.passed_to.scope)]
        calls = (c for module, word in ev.modules.users(scope) for c in module.calls_named(word))
        return [(call, call.scope) for call in calls if may_call(ev, call, scope)]
    if use.kind == "attribute":
        others = ev.modules.each(ev.modules.reach(home).dependents_holding(name))
        found = reads(ev, [(module, name) for module in others])
        return [
            (node, where)
            for node, where in found
            if isinstance(node, ir.Get) and _may_read(ev, node, where, scope)
        ]
    owner = next((outer for outer in scope.outwards() if name in outer.bindings), home.scope)
    if owner.kind == "module":
        return reads(ev, ev.modules.spellings(home, name))
    inside = (s for s in home.scopes_reading(name, True) if owner in s.outwards())
    return [(node, where) for where in inside for node in ev.uses(where).reads.get(name, ())]


def may_call(ev: Evaluator, call: ir.Call, function: ir.Scope) -> bool:
    """Going by declared types, which settle most calls with no search for other callers."""
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    return any(
        callee.scope is function if isinstance(callee, Closure) else origin_of(callee) is None
        for callee, _ in callees
    )


def _may_read(ev: Evaluator, node: ir.Get, reader: ir.Scope, writer: ir.Scope) -> bool:
    """A class that reads its own attribute does not get that of an unrelated class."""
    if not (isinstance(node.owner, ir.Name) and is_receiver(reader, node.owner.id)):
        return True
    methods = (
        next(s for s in scope.outwards() if s.owner or not s.parent) for scope in (reader, writer)
    )
    one, other = (classes.owner_of(ev, method) for method in methods)
    return (
        not (one and other)
        or one in classes.ancestry(ev, other)
        or other in classes.ancestry(ev, one)
    )


def _parameters(ev: Evaluator, call: ir.Call, argument: str | int | None) -> Iterator[Located]:
    """Where an argument goes on in the repository's own function or class."""
    for callee, _ in ev.values(call.callee, running.summary_frame(ev, call.scope)):
        if isinstance(callee, ClassValue):
            constructors = (
                classes.own_member(ev, ancestor, ir.CONSTRUCTOR)
                for ancestor in classes.own_ancestry(ev, callee)
            )
            function = next((binding.value for binding in constructors if binding), None)
            if not isinstance(function, ir.Function):
                yield call, call.scope
                continue
            scope = function.scope.filled()
        elif isinstance(callee, Closure):
            scope = callee.scope.filled()
        else:
            continue
        named = [p for p in scope.parameters if argument in (p.name, p.index) and not p.rest]
        rest = [p for p in scope.parameters if p.rest or argument is None]
        yield from ((parameter, scope) for parameter in named or rest)


def _hands_on(ev: Evaluator, call: ir.Call) -> bool:
    """Whether a call's result is made of its arguments, as a list, a copy or a dump of them is."""
    if isinstance(call.callee, ir.Builtin) or ev.language.method(ir.last_name(call.callee)):
        return True
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    names = [origin.dotted for value, _ in callees if (origin := origin_of(value))]
    return any(ev.language.function(name) or name in helpers().dumpers for name in names)

"""Follows a value forwards, to the calls that it may reach.

It goes by names, so it may give too many. A caller that needs to be sure evaluates each one.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import ClassValue, Closure, origin_of
from mcpscan.index.modules import Spelling
from mcpscan.index.uses import Use
from mcpscan.languages import ir
from mcpscan.rulebook.helpers import helpers

# An expression, and the scope that it is written in.
Located = tuple[ir.Expr, ir.Scope]


class Arrival(NamedTuple):
    """`argument` is a keyword or a position. With none, the value or a part of it is called."""

    call: ir.Call
    argument: str | int | None
    # Whether the call is of the repository's own code, which the search goes on into.
    is_followed: bool = False


def arrivals(ev: Evaluator, starts: Iterable[Located]) -> Iterator[Arrival]:
    pending = list(dict.fromkeys(starts))
    seen: set[object] = set(pending)
    for node, scope in pending:
        ev.step()
        for use in ev.uses(scope).of.get(node, ()):
            onward: Iterable[Located] = ()
            if use.kind in ("held", "part") and use.node:
                onward = [(use.node, scope)]
            elif isinstance(use.node, ir.Call) and use.kind == "called":
                yield Arrival(use.node, None)
                # What a method of a list, a map or text gives is a part of it.
                onward = [(use.node, scope)] if ev.language.method(ir.last_name(node)) else []
            elif isinstance(use.node, ir.Call):
                inside = list(_parameters(ev, use.node, use.name))
                yield Arrival(use.node, use.name, bool(inside))
                onward = inside or ([(use.node, scope)] if _hands_on(ev, use.node) else [])
            elif (use.kind, use.name, scope) not in seen:
                seen.add((use.kind, use.name, scope))
                onward = _readers(ev, use, scope)
            fresh = [located for located in dict.fromkeys(onward) if located not in seen]
            seen.update(fresh)
            pending += fresh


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
        return [(call, call.scope) for call in calls]
    if use.kind == "attribute":
        others = ev.modules.each(ev.modules.reach(home).dependents_holding(name))
        found = reads(ev, [(module, name) for module in others])
        return [(node, where) for node, where in found if isinstance(node, ir.Get)]
    owner = next((outer for outer in scope.outwards() if name in outer.bindings), home.scope)
    if owner.kind == "module":
        return reads(ev, ev.modules.spellings(home, name))
    inside = (s for s in home.scopes_reading(name, True) if owner in s.outwards())
    return [(node, where) for where in inside for node in ev.uses(where).reads.get(name, ())]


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
    return any(
        name in ev.language.builtins.functions or name in helpers().dumpers for name in names
    )

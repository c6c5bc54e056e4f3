"""Follows a value forwards, to the calls that it may reach.

It goes by names, so it may give too many. A caller that needs to be sure evaluates each one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mcpscan.evaluate import classes, running, summaries
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_HOLDERS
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


class _Holder(NamedTuple):
    node: ir.Expr
    scope: ir.Scope
    # From what the expression gives, down to the value.
    keys: Keys = ()
    # The function that got the value as an argument. It returns it only to the calls that gave it.
    entered: ir.Scope | None = None


def arrivals(
    ev: Evaluator,
    starts: Iterable[Located],
    depth: int = _MAX_KEYS,
    carried: Callable[[ir.Call], bool] | None = None,
) -> Iterator[Arrival]:
    """`depth` is how deep in other objects the value is followed.

    With `carried` it is text or data: what those calls and the built-in ones give is made of it.
    """
    return _Search(ev, depth, carried).run(starts)


class _Search:
    def __init__(
        self, ev: Evaluator, depth: int, carried: Callable[[ir.Call], bool] | None
    ) -> None:
        self.ev, self.depth, self.carried = ev, depth, carried
        self.pending: list[_Holder] = []
        self.seen: set[object] = set()
        # By function: the calls that gave it the value, and where in its result the value is.
        self.givers: dict[ir.Scope, list[_Holder]] = defaultdict(list)
        self.results: dict[ir.Scope, list[Keys]] = defaultdict(list)

    def run(self, starts: Iterable[Located]) -> Iterator[Arrival]:
        self.add(_Holder(*start) for start in starts)
        for count, holder in enumerate(self.pending):
            if count > MAX_HOLDERS:
                self.ev.cut(f"the limit of {MAX_HOLDERS} places that one value is followed to")
                return
            self.ev.step()
            for use in self.ev.uses(holder.scope).of.get(holder.node, ()):
                if isinstance(use.node, ir.Call) and use.kind == "called":
                    yield from () if holder.keys else [Arrival(use.node, None)]
                elif isinstance(use.node, ir.Call):
                    yield self.past_call(holder._replace(node=use.node), use.node, use.name)
                elif use.node and use.kind == "part":
                    yield from self.past_part(holder._replace(node=use.node), use.name)
                elif isinstance(use.node, ir.Concat):
                    self.add([holder._replace(node=use.node, keys=())] if self.carried else [])
                elif use.node:
                    self.add([holder._replace(node=use.node, keys=(*use.keys, *holder.keys))])
                else:
                    self.past_name(holder._replace(keys=(*use.keys, *holder.keys)), use)

    def add(self, holders: Iterable[_Holder]) -> None:
        for holder in holders:
            if len(holder.keys) <= self.depth and holder not in self.seen:
                self.seen.add(holder)
                self.pending.append(holder)

    def past_call(self, result: _Holder, call: ir.Call, argument: str | int | None) -> Arrival:
        targets = list(_parameters(self.ev, call, argument))
        for node, scope in targets:
            if node is call:
                # A class with no constructor keeps the argument in a field.
                field = argument if isinstance(argument, str) else None
                self.add([result._replace(keys=(field, *result.keys))])
                continue
            self.givers[scope].append(result)
            self.add(result._replace(keys=keys) for keys in self.results[scope])
            self.add([_Holder(node, scope, result.keys, scope)])
        if not targets and self.carried and (self.carried(call) or _dumps(self.ev, call)):
            self.add([result._replace(keys=())])
        elif not targets and hands_on(self.ev, call):
            self.add([result])
        return Arrival(call, argument, bool(targets), bool(result.keys))

    def past_part(self, part: _Holder, key: str | int | None) -> Iterator[Arrival]:
        keys, method = part.keys, _method_call(self.ev, part.node, part.scope)
        operation = self.ev.language.method(ir.last_name(part.node)) if method else None
        if method and not keys:
            yield Arrival(method, None, is_method=True)
        if method and self.carried and (self.carried(method) or operation in ("join", "text")):
            self.add([part._replace(node=method, keys=())])
        elif method and operation:
            if keys or self.carried or operation == "bind":
                self.add([part._replace(node=method, keys=_after_method(operation, keys))])
        elif keys and (None in (key, keys[0]) or key == keys[0]):
            self.add([part._replace(keys=keys[1:])])

    def past_name(self, holder: _Holder, use: Use) -> None:
        """Into a variable, an attribute or a function's result."""
        _, scope, keys, entered = holder
        place = use.kind, use.name, scope, keys, entered
        if len(keys) > self.depth or place in self.seen:
            return
        self.seen.add(place)
        if use.kind == "returned" and entered is scope:
            self.results[scope].append(keys)
            self.add(giver._replace(keys=keys) for giver in self.givers[scope])
            return
        for node, where in _readers(self.ev, use, scope):
            is_inside = use.kind != "attribute" and any(
                outer is entered for outer in where.outwards()
            )
            self.add([_Holder(node, where, keys, entered if is_inside else None)])


def _after_method(operation: str, keys: Keys) -> Keys:
    """Where the value is in what a built-in method gives."""
    if operation in ("get", "take", "find", "at"):
        return keys[1:]
    views: dict[str, Keys] = {"values": (0, *keys[1:]), "items": (0, 0, *keys[1:])}
    return views.get(operation, keys)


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
        is_written_out = not ev.language.implicit_receivers
        return [
            (node, where)
            for module in ev.modules.reading_member(home, name)
            for where in module.scopes_reading(name, called=True, only_members=is_written_out)
            for node in ev.uses(where).reads.get(f".{name}", ())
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
    unit = ev.index.unit_of(call.scope.module.path)
    is_near = ev.modules.reach(function.module).has_dependent(unit)
    return any(
        callee.scope is function
        if isinstance(callee, Closure)
        else is_near and not origin_of(callee)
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
        elif isinstance(callee, Closure) and not summaries.rebuilds(ev, callee.scope):
            scope = callee.scope.filled()
        else:
            continue
        named = [p for p in scope.parameters if argument in (p.name, p.index) and not p.rest]
        rest = [p for p in scope.parameters if p.rest or argument is None]
        yield from ((parameter, scope) for parameter in named or rest)


def is_own(ev: Evaluator, call: ir.Call) -> bool:
    """Whether the call is of the repository's own function or class."""
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    return any(isinstance(callee, Closure | ClassValue) for callee, _ in callees)


def hands_on(ev: Evaluator, call: ir.Call) -> bool:
    """Whether a call's result is made of its arguments, as a list or a copy of them is."""
    if isinstance(call.callee, ir.Builtin) or ev.language.method(ir.last_name(call.callee)):
        return True
    return any(map(ev.language.function, _library_names(ev, call))) or _rebuilds(ev, call)


def _rebuilds(ev: Evaluator, call: ir.Call) -> bool:
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    return any(isinstance(v, Closure) and summaries.rebuilds(ev, v.scope) for v, _ in callees)


def _dumps(ev: Evaluator, call: ir.Call) -> bool:
    return not helpers().dumpers.isdisjoint(_library_names(ev, call))


def _library_names(ev: Evaluator, call: ir.Call) -> list[str]:
    callees = ev.values(call.callee, running.summary_frame(ev, call.scope))
    return [origin.dotted for value, _ in callees if (origin := origin_of(value))]

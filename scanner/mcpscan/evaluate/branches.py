"""Alternatives: which branches can be taken, and which values are only placeholders."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from mcpscan.evaluate.choices import DIRECT, Choices, Pairing, joined, one_route_each
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_EXACT_ROUTES
from mcpscan.evaluate.values import (
    NOT_FOLLOWED,
    UNKNOWN_TEXT,
    Closure,
    Frame,
    Instance,
    Map,
    Results,
    Seq,
    Value,
    is_absent,
    is_hole,
    is_opaque,
    only,
    origin_of,
)
from mcpscan.languages.ir import (
    Builtin,
    Call,
    Const,
    Either,
    Expr,
    Get,
    Guard,
    Name,
    Not,
    Operation,
    When,
    last_name,
)
from mcpscan.model.text import fill_holes

# Forgetting a test only makes a branch seem possible.
_MAX_GUARDS = 24
_TESTING_METHODS = frozenset({"get", "lower", "strip", "starts_with", "ends_with"})
_TESTING_FUNCTIONS = frozenset({"is_instance", "is_list", ".lower", ".starts_with", ".ends_with"})
Option = tuple[Results, list[Choices]]


def chain(guard: Guard | None) -> Iterator[Guard]:
    while guard is not None:
        yield guard
        guard = guard.outer


def rules_out(held: Mapping[Hashable, bool], guards: Iterable[Guard]) -> bool:
    """Whether one of the guards goes the other way than `held` has it."""
    return any(held.get(guard.key, guard.taken) != guard.taken for guard in guards)


def truth(value: Value, via: Choices) -> bool | None:
    if via.soft or is_hole(value):
        return None
    if isinstance(value, str | int):
        return bool(value)
    return False if is_absent(value) else True if isinstance(value, Instance | Closure) else None


def routes_into(ev: Evaluator, guards: Collection[Guard], frame: Frame) -> list[Choices]:
    """The ways in which all the guards can hold. None, if the branch is dead."""
    routes = [DIRECT]
    for guard in [g for g in guards if g.test is not None][:_MAX_GUARDS]:
        assert guard.test is not None
        outcomes = (
            ev.outcomes(guard.test, frame) if _is_decidable(ev, guard.test) else only(UNKNOWN_TEXT)
        )
        possible = [via for value, via in outcomes if truth(value, via) in (None, guard.taken)]
        taken = Choices({(frame, guard.key): guard.taken})
        options = [DIRECT] if len(possible) == len(outcomes) else distinct(possible)
        if len(routes) * len(options) > MAX_EXACT_ROUTES:
            routes, options = _fewer(routes), _fewer(options)
        ev.step(len(routes) * len(options))
        routes = [
            whole
            for via in routes
            for option in options
            if (both := via.join(option)) and (whole := both.join(taken))
        ]
    return routes


def _fewer(routes: list[Choices]) -> list[Choices]:
    """Those that passed the same forks become one."""
    return [via for _, via in one_route_each([(frozenset(v.picks), v) for v in routes], frozenset)]


def _is_decidable(ev: Evaluator, test: Expr) -> bool:
    """Tests of a name or a field are worth following. What a function returns rarely is."""
    while isinstance(test, Not):
        test = test.value
    if isinstance(test, Operation):
        return _is_decidable(ev, test.left) or (
            test.operator != "==" and _is_decidable(ev, test.right)
        )
    if isinstance(test, Call):
        name = last_name(test.callee)
        owner = last_name(test.callee.owner) if isinstance(test.callee, Get) else None
        return (
            isinstance(test.callee, Builtin)
            or ev.language.method(name) in _TESTING_METHODS
            or ev.language.function(f"{owner}.{name}" if owner else f"{name}") in _TESTING_FUNCTIONS
        )
    return isinstance(test, Name | Get | Const)


def distinct(routes: list[Choices]) -> list[Choices]:
    return list({frozenset(via.picks.items()): via.picks_only() for via in routes}.values())


def option(ev: Evaluator, node: When, frame: Frame) -> Option:
    routes = routes_into(ev, list(chain(node.guard)), frame)
    return (ev.values(node.value, frame) if routes else []), routes


def when(ev: Evaluator, node: When, frame: Frame) -> Results:
    return any_of(ev, [option(ev, node, frame)])


def either(ev: Evaluator, node: Either, frame: Frame) -> Results:
    return any_of(ev, [option(ev, branch, frame) for branch in node.options])


def any_of(ev: Evaluator, options: Sequence[Option]) -> Results:
    """Beside a real value, a `None` is a placeholder and an unknown is an override of it."""
    if len(options) == 1:
        return [result for via in options[0][1] for result in joined(options[0][0], via)]
    live = [
        (_standing(ev, value), value, own, both)
        for results, routes in options
        for value, own in results
        for via in routes
        if (both := own.join(via))
    ]
    ev.step(len(live))
    best = max((standing for standing, *_ in live), default=0)
    better = {
        standing: Pairing([(v, own) for other, v, own, _ in live if _outranks(other, standing)])
        for standing in {standing for standing, *_ in live} - {best, _OBJECT}
    }
    kept = [
        (value, both)
        for standing, value, own, both in live
        if standing not in better or not better[standing].agreeing(own)
    ]
    return kept if len(kept) == len(live) else [(value, via.softened()) for value, via in kept]


_PLACEHOLDER, _UNKNOWN, _OBJECT, _KNOWN = range(4)


def _outranks(one: int, other: int) -> bool:
    return one > other and (other == _PLACEHOLDER or one == _KNOWN)


def _standing(ev: Evaluator, value: Value) -> int:
    if is_absent(value) or value == "":
        return _PLACEHOLDER
    if value is NOT_FOLLOWED:
        return _OBJECT
    if is_opaque(value):
        origin = origin_of(value)
        return _OBJECT if origin and ev.index.is_library(origin.module) else _UNKNOWN
    if isinstance(value, str):
        return _KNOWN if fill_holes(value, "") == value or "://" in value else _OBJECT
    if isinstance(value, Seq | Map):
        return _KNOWN if (value.items if isinstance(value, Seq) else value.pairs) else _OBJECT
    return _KNOWN if type(value) is int and value else _OBJECT

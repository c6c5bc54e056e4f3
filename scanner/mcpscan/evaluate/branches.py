"""Alternatives: which branches can be taken, and which values are only placeholders."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from mcpscan.evaluate.values import (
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
    joined,
    only,
    origin_of,
)
from mcpscan.evaluate.ways import DIRECT, Way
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

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator

_MAX_GUARDS = 24
_TESTING_METHODS = frozenset(
    {"get", "lower", "toLowerCase", "ToLower", "strip", "trim", "isinstance", "isArray"}
    | {"startswith", "startsWith", "HasPrefix", "endswith", "endsWith", "HasSuffix"}
)
Option = tuple[Results, list[Way]]


def chain(guard: Guard | None) -> Iterator[Guard]:
    while guard is not None:
        yield guard
        guard = guard.outer


def truth(value: Value, way: Way) -> bool | None:
    if way.soft or is_hole(value):
        return None
    if isinstance(value, str | int):
        return bool(value)
    return False if is_absent(value) else True if isinstance(value, Instance | Closure) else None


def ways_into(ev: Evaluator, guards: Collection[Guard], frame: Frame) -> list[Way]:
    """The ways in which all the guards can hold. None, if the branch is dead."""
    ways = [DIRECT]
    for guard in [g for g in guards if g.test is not None][:_MAX_GUARDS]:
        assert guard.test is not None
        outcomes = (
            ev.outcomes(guard.test, frame) if _is_decidable(guard.test) else only(UNKNOWN_TEXT)
        )
        possible = [way for value, way in outcomes if truth(value, way) in (None, guard.taken)]
        taken = Way({(frame, guard.key): guard.taken})
        options = [DIRECT] if len(possible) == len(outcomes) else distinct(possible)
        ev.step(len(ways) * len(options))
        ways = [
            whole
            for way in ways
            for option in options
            if (both := way.join(option)) and (whole := both.join(taken))
        ]
    return ways


def _is_decidable(test: Expr) -> bool:
    """Tests of a name or a field are worth following. What a function returns rarely is."""
    while isinstance(test, Not):
        test = test.value
    if isinstance(test, Operation):
        return _is_decidable(test.left) or (test.operator != "==" and _is_decidable(test.right))
    if isinstance(test, Call):
        return isinstance(test.callee, Builtin) or last_name(test.callee) in _TESTING_METHODS
    return isinstance(test, Name | Get | Const)


def distinct(ways: list[Way]) -> list[Way]:
    return list({frozenset(way.picks.items()): way.picks_only() for way in ways}.values())


def option(ev: Evaluator, node: When, frame: Frame) -> Option:
    ways = ways_into(ev, list(chain(node.guard)), frame)
    return (ev.values(node.value, frame) if ways else []), ways


def when(ev: Evaluator, node: When, frame: Frame) -> Results:
    return any_of(ev, [option(ev, node, frame)])


def either(ev: Evaluator, node: Either, frame: Frame) -> Results:
    return any_of(ev, [option(ev, branch, frame) for branch in node.options])


def any_of(ev: Evaluator, options: Sequence[Option]) -> Results:
    """Beside a real value, a `None` is a placeholder and an unknown is an override of it."""
    if len(options) == 1:
        return [result for way in options[0][1] for result in joined(options[0][0], way)]
    live = [
        (_standing(ev, value), value, own, both)
        for results, ways in options
        for value, own in results
        for way in ways
        if (both := own.join(way))
    ]
    ev.step(len(live))
    best = max((standing for standing, *_ in live), default=0)
    kept = [
        (value, both)
        for standing, value, own, both in live
        if standing in (best, _OBJECT)
        or not any(_outranks(s, standing) and own.agrees(other) for s, _, other, _ in live)
    ]
    return kept if len(kept) == len(live) else [(value, way.softened()) for value, way in kept]


_PLACEHOLDER, _UNKNOWN, _OBJECT, _KNOWN = range(4)


def _outranks(one: int, other: int) -> bool:
    return one > other and (other == _PLACEHOLDER or one == _KNOWN)


def _standing(ev: Evaluator, value: Value) -> int:
    if is_absent(value) or value == "":
        return _PLACEHOLDER
    if is_opaque(value):
        origin = origin_of(value)
        return _OBJECT if origin and ev.imports.is_library(origin.module) else _UNKNOWN
    if isinstance(value, str):
        return _KNOWN if fill_holes(value, "") == value or "://" in value else _OBJECT
    if isinstance(value, Seq | Map):
        return _KNOWN if (value.items if isinstance(value, Seq) else value.pairs) else _OBJECT
    return _KNOWN if type(value) is int and value else _OBJECT

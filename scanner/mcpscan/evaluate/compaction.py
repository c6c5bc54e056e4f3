"""Keeps long lists of results short, by joining those that are the same value."""

from collections.abc import Hashable

from mcpscan.evaluate.choices import Choices, either
from mcpscan.evaluate.values import Closure, FileText, Member, Results, Value, is_hole
from mcpscan.model.text import fill_holes, has_hole

_SOME = 8
_MANY = 48


def compacted(results: Results) -> Results:
    """No value is lost. What is lost is which of several routes gave it, the more so the longer
    the list: first for what is unknown, then for forks that made no difference, then for all.
    """
    count = len(results)
    keys = [_identity(value, count > _MANY) for value, _ in results]
    if len(set(keys)) == count:
        return results
    idle = _idle_forks(results, keys) if _SOME < count <= _MANY else set()
    groups: dict[Hashable, list[tuple[Value, Choices]]] = {}
    for key, (value, via) in zip(keys, results, strict=True):
        if idle:
            picks = {fork: pick for fork, pick in via.picks.items() if fork not in idle}
            via = Choices(picks, via.trace, via.soft)
        is_merged = count > _MANY or is_hole(value) or (count > _SOME and _is_vague(value))
        groups.setdefault(key if is_merged else (key, frozenset(via.picks.items())), []).append(
            (value, via)
        )
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(group: Results) -> tuple[Value, Choices]:
    value, routes = group[0][0], [via for _, via in group]
    if _is_vague(value):
        # One step in each file is enough to say where an unknown came through.
        trace = tuple({place.path: place for via in routes for place in via.trace}.values())
    elif len(routes) > _SOME:
        shared = set(routes[0].trace).intersection(*(via.trace for via in routes))
        trace = tuple(place for place in routes[0].trace if place in shared)
    else:
        trace = routes[0].trace
    return value, either(routes, trace)


def trimmed(results: Results, limit: int) -> Results:
    """At most `limit` results. The vague ones go first."""
    kept = sorted(range(len(results)), key=lambda index: _is_vague(results[index][0]))[:limit]
    return [results[index] for index in sorted(kept)]


def _is_vague(value: Value) -> bool:
    return isinstance(value, Member | FileText) or (isinstance(value, str) and has_hole(value))


def _identity(value: Value, all_holes_alike: bool) -> Hashable:
    if isinstance(value, str):
        return type(value).__name__, fill_holes(value, "\0") if all_holes_alike else value
    if isinstance(value, Member) and not value.changes:
        return _identity(value.owner, all_holes_alike), value.key
    if isinstance(value, Closure):
        return value.scope, value.parent, value.this
    if isinstance(value, FileText):
        return value.path, value.reader
    return isinstance(value, bool), value


def _idle_forks(results: Results, keys: list[Hashable]) -> set[Hashable]:
    """Those that give the same values whichever way they go."""
    outcomes: dict[Hashable, dict[object, set[Hashable]]] = {}
    for key, (_, via) in zip(keys, results, strict=True):
        for fork, pick in via.picks.items():
            outcomes.setdefault(fork, {}).setdefault(pick, set()).add(key)
    idle = set()
    for fork, by_pick in outcomes.items():
        first, *others = by_pick.values()
        if others and all(other == first for other in others):
            idle.add(fork)
    return idle

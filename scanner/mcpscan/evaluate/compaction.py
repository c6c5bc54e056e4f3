"""Keeps long lists of results short, by joining those that are the same value."""

from collections import defaultdict
from collections.abc import Hashable

from mcpscan.evaluate.choices import Choices, either, members, widths
from mcpscan.evaluate.values import (
    FileText,
    Member,
    Object,
    Results,
    Seq,
    Value,
    is_hole,
    likeness_of,
)
from mcpscan.model.text import fill_holes, has_hole

_SOME = 8
_MANY = 32
_TOO_MANY = 128
_MAX_FORKS_JOINED = 4


def compacted(results: Results) -> Results:
    """No value is lost, and no known value gains a route that it did not have.

    An unknown says too little for its routes to be kept apart once the list is long.
    """
    count = len(results)
    by_value: dict[Hashable, Results] = {}
    for result in results:
        by_value.setdefault(_identity(result[0], count > _MANY), []).append(result)
    if len(by_value) == count:
        return results
    idle = _idle_forks(by_value) if count > _SOME else {}
    found: Results = []
    for group in by_value.values():
        value = group[0][0]
        if idle:
            group = [(v, _any_way(via, idle)) for v, via in group]
        if len(group) == 1:
            found += group
        elif is_hole(value) or (count > _SOME and _is_vague(value)):
            found.append(_as_one(group))
        else:
            found += _joined_exactly(group, _MAX_FORKS_JOINED if count > _MANY else 0)
    return found


def widened(results: Results, fork: Hashable) -> Results:
    """Few results for each value. A value may gain routes, and loses none.

    A pick at `fork` keeps what is read from one value apart from what is read from another.
    """
    by_value: dict[Hashable, Results] = {}
    for result in results:
        by_value.setdefault(likeness_of(result[0]), []).append(result)
    groups = [part for group in by_value.values() for part in _mergeable(group)]
    if len(groups) > max(_TOO_MANY, 2 * len(by_value)):
        groups = list(by_value.values())
    if len(groups) == len(results):
        return results
    return [
        (value, Choices({**via.picks, fork: number}, via.trace, via.soft))
        for number, group in enumerate(groups)
        for value, via in [_as_one(group) if len(group) > 1 else group[0]]
    ]


def _mergeable(group: Results) -> list[Results]:
    """Only their routes pair a command with its arguments, unless one record holds both."""
    is_record = isinstance(group[0][0], Object) and not isinstance(group[0][0], Seq)
    by_forks: dict[Hashable, Results] = {}
    for value, via in group:
        by_forks.setdefault(is_record or frozenset(via.picks), []).append((value, via))
    return [
        part
        for same in by_forks.values()
        for part in ([same] if len(same) > _SOME else [[one] for one in same])
    ]


def _any_way(via: Choices, idle: dict[Hashable, frozenset[object]]) -> Choices:
    picks = via.picks.copy()
    for fork in idle.keys() & picks.keys():
        if _is_whole(idle[fork]):
            del picks[fork]
        else:
            picks[fork] = idle[fork]
    return Choices(picks, via.trace, via.soft)


def _is_whole(ways: frozenset[object]) -> bool:
    """A branch has only two ways, so a pick of both says nothing."""
    return all(type(way) is bool for way in ways)


def _joined_exactly(group: Results, forks: int) -> Results:
    """Routes that are the same become one, and so do those that differ at only one fork."""
    widest = widths(group).most_common(forks) if forks else []
    for fork in [fork for fork, width in widest if width > 1] or [None]:
        alike: dict[Hashable, Results] = {}
        for result in group:
            others = result[1].picks.copy()
            others.pop(fork, None)
            alike.setdefault(frozenset(others.items()), []).append(result)
        group = [same[0] if len(same) == 1 else _as_one(same) for same in alike.values()]
    return group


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
    if all_holes_alike and isinstance(value, str):
        return type(value).__name__, fill_holes(value, "\0")
    return likeness_of(value)


def _idle_forks(by_value: dict[Hashable, Results]) -> dict[Hashable, frozenset[object]]:
    """Those that give the same values whichever way they go, with those ways."""
    numbers: dict[tuple[Hashable, object], list[int]] = defaultdict(list)
    for number, group in enumerate(by_value.values()):
        for picked in set().union(*[via.picks.items() for _, via in group]):
            numbers[picked].append(number)
    outcomes: dict[Hashable, dict[object, list[int]]] = defaultdict(dict)
    for (fork, pick), given in numbers.items():
        outcomes[fork][pick] = given
    idle = {}
    for fork, by_pick in outcomes.items():
        first, *others = by_pick.values()
        if others and all(other == first for other in others):
            idle[fork] = frozenset().union(*map(members, by_pick))
    return idle

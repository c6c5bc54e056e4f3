"""The choices that led to a value. Two values belong together only if their choices agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from itertools import chain
from operator import itemgetter
from typing import Generic, TypeVar

from mcpscan.model.records import Place

T = TypeVar("T")
_MAX_STEPS_KEPT = 32
# Below this, trying every result is as fast as an index of them.
_FEW_RESULTS = 16


class Choices:
    """`picks` holds the caller, loop element or branch taken at each fork.

    A pick that is a frozenset stands for any of its members. A `soft` value is a default that the
    running program may replace, so it decides no branch. Code calls a value's choices `via`.
    """

    __slots__ = ("picks", "soft", "trace")

    def __init__(
        self, picks: dict[Hashable, object], trace: tuple[Place, ...] = (), soft: bool = False
    ) -> None:
        self.picks, self.trace, self.soft = picks, trace, soft

    def agrees(self, other: Choices) -> bool:
        few, many = self.picks, other.picks
        if len(few) > len(many):
            few, many = many, few
        for fork, pick in few.items():
            if (theirs := many.get(fork, pick)) is not pick and not _overlap(pick, theirs):
                return False
        return True

    def join(self, other: Choices) -> Choices | None:
        if other is DIRECT:
            return self
        if self is DIRECT:
            return other
        few, picks = self.picks, other.picks
        if len(few) > len(picks):
            few, picks = picks, few
        if few and few is not picks:
            many, picks = picks, picks | few
            # Merging is quick, and mostly no fork has two different picks.
            if len(picks) < len(many) + len(few) and picks != few | many:
                for fork, pick in few.items():
                    if (theirs := many.get(fork, pick)) != pick:
                        if not _overlap(pick, theirs):
                            return None
                        picks[fork] = _as_pick(members(pick) & members(theirs))
        trace = self.trace + other.trace
        if len(trace) > _MAX_STEPS_KEPT:
            trace = tuple(dict.fromkeys(trace))[:_MAX_STEPS_KEPT]
        return Choices(picks, trace, self.soft or other.soft)

    def softened(self) -> Choices:
        return self if self.soft else Choices(self.picks, self.trace, True)

    def picks_only(self) -> Choices:
        return Choices(self.picks) if self.picks else DIRECT


DIRECT = Choices({})
SOFT = Choices({}, soft=True)


def members(pick: object) -> frozenset[object]:
    return pick if type(pick) is frozenset else frozenset((pick,))


def _as_pick(ways: frozenset[object]) -> object:
    return ways if len(ways) > 1 else next(iter(ways))


def _overlap(one: object, other: object) -> bool:
    if type(one) is frozenset:
        return not one.isdisjoint(other) if type(other) is frozenset else other in one
    return one in other if type(other) is frozenset else one == other


def through(place: Place) -> Choices:
    return Choices({}, (place,))


def either(routes: list[Choices], trace: tuple[Place, ...]) -> Choices:
    """Choices that agree with all that any of these agrees with."""
    picks: dict[Hashable, object] = {}
    each = [via.picks for via in routes]
    shared = set(each[0]).intersection(*each)
    for fork in filter(shared.__contains__, each[0]):
        ways = set(map(itemgetter(fork), each))
        picks[fork] = ways.pop() if len(ways) == 1 else frozenset().union(*map(members, ways))
    return Choices(picks, trace[:_MAX_STEPS_KEPT], any(via.soft for via in routes))


def widths(results: list[tuple[T, Choices]]) -> Counter[Hashable]:
    """How many different picks the results have at each fork."""
    picks = dict.fromkeys(chain.from_iterable([via.picks.items() for _, via in results]))
    return Counter(map(itemgetter(0), picks))


def one_route_each(
    results: list[tuple[T, Choices]], key: Callable[[T], Hashable]
) -> list[tuple[T, Choices]]:
    groups: dict[Hashable, list[tuple[T, Choices]]] = {}
    for result in results:
        groups.setdefault(key(result[0]), []).append(result)
    return [
        (value, either([via, *(other for _, other in rest)], via.trace) if rest else via)
        for (value, via), *rest in groups.values()
    ]


def joined(results: list[tuple[T, Choices]], via: Choices) -> list[tuple[T, Choices]]:
    """The results that agree with `via`, each extended by it."""
    if via is DIRECT:
        return results
    return [(value, both) for value, own in results if (both := via.join(own)) is not None]


class Pairing(Generic[T]):
    """For joining one list of results with many choices, in time that grows with the matches."""

    def __init__(self, results: list[tuple[T, Choices]]) -> None:
        self._results = results
        self._fork: Hashable = None
        self._by_pick: dict[object, list[int]] = {}
        self._unforked: list[int] = []
        if len(results) > _FEW_RESULTS:
            self._sort_by_widest_fork()

    def agreeing(self, via: Choices) -> list[tuple[T, Choices]]:
        """The results as they are."""
        return [result for result in self._likely(via) if via.agrees(result[1])]

    def values(self, via: Choices) -> set[T]:
        """Of the results that agree. One route to each is enough."""
        found: set[T] = set()
        for value, own in self._likely(via):
            if value not in found and via.agrees(own):
                found.add(value)
        return found

    def joined(self, via: Choices) -> list[tuple[T, Choices]]:
        return joined(self._likely(via), via)

    def _likely(self, via: Choices) -> list[tuple[T, Choices]]:
        if self._fork not in via.picks:
            return self._results
        picked = (self._by_pick.get(pick, ()) for pick in members(via.picks[self._fork]))
        return [self._results[at] for at in sorted(set(self._unforked).union(*picked))]

    def _sort_by_widest_fork(self) -> None:
        for fork, _ in widths(self._results).most_common(1):
            self._fork = fork
            for at, (_, via) in enumerate(self._results):
                if self._fork not in via.picks:
                    self._unforked.append(at)
                    continue
                for pick in members(via.picks[self._fork]):
                    self._by_pick.setdefault(pick, []).append(at)

"""Pairs the items of a report with those of its base, whose ids may differ since code moves."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

_Item = TypeVar("_Item", bound=Hashable)


def pair_up(
    before: Mapping[_Item, Sequence[Hashable]], after: Mapping[_Item, Sequence[Hashable]]
) -> dict[_Item, _Item]:
    """Pairs items one to one, after to before. Each has a key per round, the strictest first."""
    pairs: dict[_Item, _Item] = {}
    rounds = len(next(iter(after.values()), ()))
    for index in range(rounds):
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[_Item]] = defaultdict(deque)
        for item, keys in before.items():
            if item not in taken:
                waiting[keys[index]].append(item)
        for item, keys in after.items():
            if item not in pairs and waiting.get(keys[index]):
                pairs[item] = waiting[keys[index]].popleft()
    return pairs


def pair_rest(
    before: Iterable[_Item],
    after: Iterable[_Item],
    pairs: dict[_Item, _Item],
    is_same: Callable[[_Item, _Item], bool],
) -> None:
    """Adds to `pairs` those of the unpaired items for which `is_same(old, new)` holds."""
    taken = set(pairs.values())
    waiting = [item for item in before if item not in taken]
    for new in after:
        if new not in pairs:
            old = next((old for old in waiting if is_same(old, new)), None)
            if old is not None:
                pairs[new] = old
                waiting.remove(old)

"""A shell script's variables. Each may have a value for each branch that sets it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from mcpscan.extract.scripts.budget import Budget
from mcpscan.identity.operands import is_only_hole
from mcpscan.model.text import WITHHELD, has_hole, hole, names_credential, variable_hole

T = TypeVar("T")
U = TypeVar("U")

MAX_CHOICES = 32
MAX_VALUE = 1 << 17
# An item takes about as long to copy as this many characters.
_ITEM_SIZE = 20
# Each branching statement on the way, with the branch taken.
Branches = frozenset[tuple[int, int]]
# A variable's items by key. A plain variable has the one key "0".
Items = dict[str, str]


class Choice(NamedTuple, Generic[T]):
    value: T
    branches: Branches = frozenset()


# The values that a variable was given, oldest first, under the branches that gave them.
History = dict[Branches, list[Choice[Items]]]


def _agree(one: Branches, other: Branches) -> bool:
    if not (one and other):
        return True
    both = one | other
    return len(dict(both)) == len(both)


def _distinct(choices: Iterable[Choice[T]]) -> list[Choice[T]]:
    """At most MAX_CHOICES: whoever gets as many, and cares, says that the limit was reached."""
    found: dict[str, Choice[T]] = {}
    for choice in choices:
        key = repr(choice.value)
        if key in found:
            found[key] = Choice(choice.value, choice.branches & found[key].branches)
        elif len(found) < MAX_CHOICES:
            found[key] = choice
    return list(found.values())


def combine(
    firsts: Sequence[Choice[T]], seconds: Sequence[Choice[U]], join: Callable[[T, U], T]
) -> list[Choice[T]]:
    """Each pair that one run of the script can have."""
    if len(firsts) == len(seconds) == 1:
        return [_joined(firsts[0], seconds[0], join)]
    pairs = [
        (one, other)
        for one, first in enumerate(firsts)
        for other, second in enumerate(seconds)
        if _agree(first.branches, second.branches)
    ]
    # No value is lost because the other was set only in another branch.
    ones, others = {one for one, _ in pairs}, {other for _, other in pairs}
    pairs += [(one, 0) for one in range(len(firsts)) if one not in ones]
    pairs += [(0, other) for other in range(len(seconds)) if other not in others]
    return _distinct(_joined(firsts[one], seconds[other], join) for one, other in pairs)


def _joined(first: Choice[T], second: Choice[U], join: Callable[[T, U], T]) -> Choice[T]:
    one, other, value = first.branches, second.branches, join(first.value, second.value)
    if not (one and other):
        return Choice(value, one or other)
    return Choice(value, one | other if _agree(one, other) else one & other)


class Variables:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.branches: Branches = frozenset()
        self._histories: dict[str, History] = {}

    def assign(self, name: str, choices: Iterable[Choice[Items]], *, always: bool = False) -> None:
        """With `always`, it holds whichever branches are taken."""
        branches, is_secret = frozenset() if always else self.branches, names_credential(name)
        new = [Choice(_kept(items, is_secret), own | branches) for items, own in choices]
        self._budget.spend(sum(map(_size, new)))
        history = self._histories.setdefault(name, {})
        history.pop(branches, None)
        history[branches] = new

    def assign_text(self, name: str, text: str) -> None:
        self.assign(name, [Choice({"0": text})])

    def is_set(self, name: str) -> bool:
        return bool(self._histories.get(name))

    def look_up(self, name: str) -> list[Choice[Items]]:
        """A value that is written out stands for the unknown ones that may replace it."""
        found: list[Choice[Items]] = []
        for branches, choices in reversed(self._histories.get(name, {}).items()):
            self._budget.spend(sum(map(_size, choices)))
            found += [choice for choice in choices if _agree(choice.branches, self.branches)]
            # An assignment that every run to here has passed hides the earlier ones.
            if found and branches <= self.branches:
                break
        filled = [choice for choice in found if any(choice.value.values())]
        known = [choice for choice in filled if not all(map(is_only_hole, choice.value.values()))]
        return _distinct(known) or filled[:1] or found[:1] or [Choice({"0": variable_hole(name)})]

    def hide(self, name: str) -> History:
        """Takes a variable out of sight, as `local` does."""
        return self._histories.pop(name, {})

    def restore(self, name: str, history: History) -> None:
        self._histories[name] = history


def _size(choice: Choice[Items]) -> int:
    return sum(map(len, choice.value.values())) + _ITEM_SIZE * (len(choice.value) + 1)


def _kept(items: Items, is_secret: bool) -> Items:
    if sum(map(len, items.values())) + len(items) > MAX_VALUE:
        return {"0": hole(f"a value over the limit of {MAX_VALUE} characters")}
    if is_secret and len(items) == 1:
        return {
            key: WITHHELD if text and not has_hole(text) else text for key, text in items.items()
        }
    return items

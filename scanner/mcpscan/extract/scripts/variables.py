"""A shell script's variables. Each may have a value for each branch that sets it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from mcpscan.identity.operands import is_only_hole
from mcpscan.model.text import WITHHELD, has_hole, hole, names_credential, variable_hole

T = TypeVar("T")
U = TypeVar("U")

MAX_CHOICES = 64
MAX_VALUE = 1 << 17
# Each branching statement on the way, with the branch taken.
Branches = frozenset[tuple[int, int]]
# A variable's items by key. A plain variable has the one key "0".
Items = dict[str, str]


class Choice(NamedTuple, Generic[T]):
    value: T
    branches: Branches = frozenset()


def _agree(one: Branches, other: Branches) -> bool:
    both = one | other
    return len(dict(both)) == len(both)


class Variables:
    def __init__(self) -> None:
        self.branches: Branches = frozenset()
        # Whether some values were dropped at MAX_CHOICES.
        self.is_cut = False
        self._history: dict[str, list[list[Choice[Items]]]] = {}

    def combine(
        self, firsts: Sequence[Choice[T]], seconds: Sequence[Choice[U]], join: Callable[[T, U], T]
    ) -> list[Choice[T]]:
        """Each pair that one run of the script can have."""
        pairs = [
            Choice(join(first.value, second.value), first.branches | second.branches)
            for first in firsts
            for second in seconds
            if _agree(first.branches, second.branches)
        ]
        return self._capped(pairs)

    def _capped(self, choices: list[Choice[T]]) -> list[Choice[T]]:
        self.is_cut |= len(choices) > MAX_CHOICES
        return choices[:MAX_CHOICES]

    def assign(self, name: str, choices: Iterable[Choice[Items]]) -> None:
        is_secret = names_credential(name)
        self._history.setdefault(name, []).append(
            [
                Choice(_kept(choice.value, is_secret), choice.branches | self.branches)
                for choice in choices
            ]
        )

    def assign_text(self, name: str, text: str) -> None:
        self.assign(name, [Choice({"0": text})])

    def is_set(self, name: str) -> bool:
        return name in self._history

    def look_up(self, name: str) -> list[Choice[Items]]:
        """A value that is written out stands for the unknown ones that may replace it."""
        found: list[Choice[Items]] = []
        for assigned in reversed(self._history.get(name, [])):
            possible = [choice for choice in assigned if _agree(choice.branches, self.branches)]
            found += possible
            # An assignment that every run to here has passed hides the earlier ones.
            if (
                possible
                and frozenset.intersection(*(c.branches for c in assigned)) <= self.branches
            ):
                break
        filled = [choice for choice in found if any(choice.value.values())]
        known = [c for c in filled if not all(map(is_only_hole, c.value.values()))]
        unset = [Choice({"0": variable_hole(name)})]
        return self._capped(known or filled[:1] or found[:1] or unset)

    def saved(self, name: str) -> list[list[Choice[Items]]] | None:
        """Takes a variable out of sight, as `local` does."""
        return self._history.pop(name, None)

    def restore(self, name: str, saved: list[list[Choice[Items]]] | None) -> None:
        self._history.pop(name, None)
        if saved is not None:
            self._history[name] = saved


def _kept(items: Items, is_secret: bool) -> Items:
    if sum(map(len, items.values())) + len(items) > MAX_VALUE:
        return {"0": hole(f"a value over the limit of {MAX_VALUE} characters")}
    if is_secret and len(items) == 1:
        return {
            key: text if has_hole(text) or not text else WITHHELD for key, text in items.items()
        }
    return items

"""Searches that can only narrow an answer down, such as for the key of a look-up.

Names and ids are handed all over a program, and following them can take most of a scan's
steps. Whoever starts a detour must follow it to the end where the answer depends on it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from mcpscan.evaluate import limits
from mcpscan.evaluate.values import Results


class _Start(NamedTuple):
    steps: int
    handovers: int


class _TooFar(Exception):
    def __init__(self, start: _Start) -> None:
        self.start = start


class Detours:
    """`steps` is always the evaluator's count so far."""

    def __init__(self) -> None:
        self._starts: list[_Start] = []
        # The parameters whose callers are being sought, and those that a detour turned back from.
        self._handovers: list[Hashable] = []
        self._far: set[Hashable] = set()

    def make(self, steps: int, compute: Callable[[], Results]) -> Results | None:
        start = _Start(steps, len(self._handovers))
        self._starts.append(start)
        try:
            return compute()
        except _TooFar as far:
            if far.start is not start:
                raise
            return None
        finally:
            self._starts.pop()

    def hand_over(self, steps: int, parameter: Hashable, compute: Callable[[], Results]) -> Results:
        """For the search for what a function's callers give a parameter."""
        self._handovers.append(parameter)
        try:
            if self._starts and parameter in self._far:
                raise _TooFar(self._starts[-1])
            for start in self._starts:
                is_far = len(self._handovers) - start.handovers > limits.MAX_DETOUR_HANDOVERS
                if is_far and steps - start.steps > limits.MAX_DETOUR_STEPS:
                    self._far.add(self._handovers[start.handovers])
                    raise _TooFar(start)
            return compute()
        finally:
            self._handovers.pop()

"""Bounds the work on one file's shell code."""

from mcpscan.model.diagnostics import Unreadable

MAX_STEPS = 300_000
_CHARACTERS_IN_A_STEP = 200


class Budget:
    def __init__(self) -> None:
        self._steps = 0

    def spend(self, characters: int = 0) -> None:
        """One step, and more for handling long text. Raises Unreadable past the limit."""
        self._steps += 1 + characters // _CHARACTERS_IN_A_STEP
        if self._steps > MAX_STEPS:
            raise Unreadable("limit", f"a script takes more than the limit of {MAX_STEPS} steps")

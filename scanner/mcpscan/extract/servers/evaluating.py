"""An evaluator that can stop searching the whole program."""

from __future__ import annotations

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.evaluator import ExpressionEvaluator
from mcpscan.evaluate.values import ClassValue, Closure, Frame, Results, is_hole, only
from mcpscan.languages import ir

_MAX_HANDOVERS = 3


class FocusedEvaluator(ExpressionEvaluator):
    """A walk goes forwards, so it knows who calls each function that it enters.

    It seeks callers and instances only for the scopes round the handlers, which give them what they
    capture. Any other parameter or instance is known by its declared type.
    """

    _focus: set[ir.Scope] | None = None
    # How many parameters' callers are being sought, one for the sake of another.
    _seeking = 0

    def focus_on(self, handler: Closure) -> None:
        """Answers are remembered, so whatever needs the whole program is asked before this."""
        self._focus = self._focus or set()
        self._focus.update(handler.scope.outwards())
        # A factory of handlers may be given what they capture through further helpers.
        frames: list[Frame] = [handler.parent]
        for frame in frames:
            self._focus.add(frame.scope)
            frames += (f for f in (frame.parent, frame.caller) if f and f not in frames)
        if owner := classes.owner_of(self, handler.scope):
            self._focus.add(owner.node.scope)

    def compute(self, expr: ir.Expr, frame: Frame) -> Results:
        if not (isinstance(expr, ir.Parameter) and frame.args is None):
            return super().compute(expr, frame)
        if self._is_outside(frame.scope):
            typed = self.values(expr, running.summary_frame(self, frame.scope))
            # What a handler captures may be handed down to it, with no type that says what it is.
            if not (0 < self._seeking < _MAX_HANDOVERS and all(is_hole(v) for v, _ in typed)):
                return typed
        self._seeking += 1
        try:
            return super().compute(expr, frame)
        finally:
            self._seeking -= 1

    def instances_of(self, owner: ClassValue) -> Results:
        if self._is_outside(owner.node.scope):
            return only(running.some_instance(self, owner))
        return super().instances_of(owner)

    def _is_outside(self, scope: ir.Scope) -> bool:
        if self._focus is None or scope in self._focus or scope.passed_to is not None:
            return False
        return not (scope.name == ir.CONSTRUCTOR and scope.parent in self._focus)

"""An evaluator that can stop searching the whole program."""

from __future__ import annotations

from mcpscan.evaluate import classes, running
from mcpscan.evaluate.evaluator import ExpressionEvaluator
from mcpscan.evaluate.values import ClassValue, Closure, Frame, Results, only
from mcpscan.languages import ir


class FocusedEvaluator(ExpressionEvaluator):
    """A walk goes forwards, so it knows who calls each function that it enters.

    It seeks callers and instances only for the scopes round the handlers, which give them what they
    capture. Any other parameter or instance is known by its declared type.
    """

    _focus: set[ir.Scope] | None = None

    def focus_on(self, handler: Closure) -> None:
        """Answers are remembered, so whatever needs the whole program is asked before this."""
        self._focus = self._focus or set()
        self._focus.update(handler.scope.outwards())
        if owner := classes.owner_of(self, handler.scope):
            self._focus.add(owner.node.scope)

    def compute(self, expr: ir.Expr, frame: Frame) -> Results:
        if isinstance(expr, ir.Parameter) and frame.args is None and self._is_outside(frame.scope):
            return self.values(expr, running.summary_frame(self, frame.scope))
        return super().compute(expr, frame)

    def instances_of(self, owner: ClassValue) -> Results:
        if self._is_outside(owner.node.scope):
            return only(running.some_instance(self, owner))
        return super().instances_of(owner)

    def _is_outside(self, scope: ir.Scope) -> bool:
        if self._focus is None or scope in self._focus or scope.passed_to is not None:
            return False
        return not (scope.name == ir.CONSTRUCTOR and scope.parent in self._focus)

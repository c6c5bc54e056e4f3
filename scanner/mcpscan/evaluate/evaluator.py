"""Answers "what can this expression be?", on demand and within fixed bounds."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from mcpscan.evaluate import branches, calls, collections, members, operators, parameters, variables
from mcpscan.evaluate.compaction import compacted, trimmed
from mcpscan.evaluate.files import SourceFiles
from mcpscan.evaluate.importers import ImportGraph
from mcpscan.evaluate.limits import MAX_DEPTH, MAX_RESULTS, MAX_STEPS, MAX_TEST_STEPS, OverLimit
from mcpscan.evaluate.values import (
    UNKNOWN_TEXT,
    Closure,
    Computed,
    Frame,
    Lazy,
    Map,
    Results,
    Seq,
    T,
    later,
    only,
)
from mcpscan.evaluate.ways import DIRECT
from mcpscan.languages import ir
from mcpscan.model.text import hole

_Key = tuple[ir.Expr, Frame]
_NO_CYCLE = 1 << 30
_FEW_RESULTS = 8


class Evaluator:
    def __init__(self, files: SourceFiles, imports: ImportGraph) -> None:
        self.files, self.imports = files, imports
        self.truncated = False
        self.steps, self._ceiling = 0, MAX_STEPS
        self._settled: dict[_Key, Results] = {}
        # Answers that met an unfinished question may be partial, so they last for one question.
        self._provisional: dict[_Key, Results] = {}
        self._unfinished: dict[_Key, int] = {}
        self._outermost_cycle = _NO_CYCLE
        self._undecided: set[_Key] = set()
        self._lossy: set[_Key] = set()
        self._inside: set[Hashable] = set()
        self._shared: dict[Hashable, Lazy] = {}
        self._open_frames: dict[tuple[ir.Scope, Frame | None], Frame] = {}

    def begin_question(self) -> None:
        self.steps, self.truncated, self._outermost_cycle = 0, False, _NO_CYCLE
        self._provisional.clear()
        self._unfinished.clear()

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > self._ceiling:
            raise OverLimit(f"the limit of {MAX_STEPS} evaluation steps")

    def values(self, expr: ir.Expr, frame: Frame) -> Results:
        kind = type(expr)
        if kind is ir.Const:
            return [(expr.value, DIRECT)]  # type: ignore[attr-defined]
        if kind is ir.Deferred:
            return self.values(expr.lowered(), frame)  # type: ignore[attr-defined]
        key = expr, frame
        results = self._settled.get(key)
        if results is None:
            return self._answer(key, _HANDLERS[kind])
        self.truncated |= len(results) == MAX_RESULTS and key in self._lossy
        self.step(len(results))
        return results

    def _answer(self, key: _Key, handler: Callable[[Evaluator, Any, Frame], Results]) -> Results:
        if key in self._provisional:
            self._outermost_cycle = min(self._outermost_cycle, 0)
            self.step(len(self._provisional[key]))
            return self._provisional[key]
        if key in self._unfinished:
            self._outermost_cycle = min(self._outermost_cycle, self._unfinished[key])
            return []
        depth = self._unfinished[key] = len(self._unfinished)
        if depth > MAX_DEPTH:
            raise OverLimit(f"the evaluation depth limit of {MAX_DEPTH}")
        outer_cycle, self._outermost_cycle = self._outermost_cycle, _NO_CYCLE
        results = handler(self, *key)
        del self._unfinished[key]
        self.step(1 + len(results))
        if len(results) > _FEW_RESULTS:
            results = compacted(results)
        if len(results) > MAX_RESULTS:
            results, is_lossy = trimmed(results, MAX_RESULTS)
            self.truncated |= is_lossy
            if is_lossy:
                self._lossy.add(key)
        if self._outermost_cycle < depth:
            self._provisional[key] = results
            self._outermost_cycle = min(self._outermost_cycle, outer_cycle)
        else:
            self._settled[key] = results
            self._outermost_cycle = outer_cycle
        return results

    def outcomes(self, test: ir.Expr, frame: Frame) -> Results:
        """A branch's test. One that is costly to decide stays undecided: both sides count."""
        if (test, frame) not in self._undecided:
            results = self.within(MAX_TEST_STEPS, lambda: self.values(test, frame))
            if results is not None:
                return results
            self._undecided.add((test, frame))
        return only(UNKNOWN_TEXT)

    def within(self, steps: int, compute: Callable[[], T]) -> T | None:
        """For a part of a question that it can do without. None if it takes more steps."""
        ceiling, truncated, depth = self._ceiling, self.truncated, len(self._unfinished)
        self._ceiling = min(ceiling, self.steps + steps)
        try:
            return compute()
        except OverLimit:
            if self.steps > ceiling:
                raise
            while len(self._unfinished) > depth:
                self._unfinished.popitem()
            return None
        finally:
            self._ceiling, self.truncated = ceiling, truncated

    def unless_inside(self, key: Hashable, compute: Callable[[], list[T]]) -> list[T]:
        """For a walk through a value that may hold itself, as after `x.all = [*x.all, item]`."""
        if key in self._inside:
            return []
        self._inside.add(key)
        try:
            return compute()
        finally:
            self._inside.remove(key)

    def once(self, key: Hashable, compute: Callable[[], Results]) -> Results:
        """Any search, remembered and guarded against cycles as an expression is."""
        if key not in self._shared:
            self._shared[key] = later(compute)
        return self.values(*self._shared[key])

    def open_frame(self, scope: ir.Scope, within: Frame | None = None) -> Frame:
        """A frame for any run of `scope`, inside `within` where that encloses it."""
        outer = within
        while outer is not None and outer.scope is not scope:
            outer = outer.parent
        if outer is not None:
            return outer
        parent = self.open_frame(scope.parent, within) if scope.parent else None
        if (scope, parent) not in self._open_frames:
            self._open_frames[scope, parent] = Frame(scope.filled(), parent)
        return self._open_frames[scope, parent]


_HANDLERS: dict[type, Callable[[Evaluator, Any, Frame], Results]] = {
    Computed: lambda ev, node, frame: node.compute(),
    ir.Unknown: lambda ev, node, frame: only(hole(node.reason)),
    ir.ListOf: lambda ev, node, frame: only(
        Seq([(item, frame) for item in node.items], "results" if node.are_results else "list")
    ),
    ir.MapOf: lambda ev, node, frame: only(Map(node.pairs, frame, node.at)),
    ir.Spread: lambda ev, node, frame: ev.values(node.value, frame),
    ir.Function: lambda ev, node, frame: only(Closure(node.scope, frame)),
    ir.Builtin: variables.builtin,
    ir.Name: variables.variable,
    ir.Import: variables.imported,
    ir.Class: members.class_value,
    ir.Get: members.attribute,
    ir.Each: collections.each,
    ir.Result: collections.result,
    ir.Call: calls.call,
    ir.Enter: calls.enter,
    ir.Parameter: parameters.parameter,
    ir.Receiver: parameters.receiver,
    ir.Concat: operators.concat,
    ir.Operation: operators.operation,
    ir.Not: operators.negation,
    ir.When: branches.when,
    ir.Either: branches.either,
}

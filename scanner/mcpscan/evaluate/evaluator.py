"""Answers "what can this expression be?", on demand and within fixed bounds."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from mcpscan.evaluate import (
    branches,
    callers,
    calls,
    classes,
    collections,
    injection,
    members,
    operators,
    parameters,
    running,
    variables,
)
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    Arguments,
    ClassValue,
    Closure,
    Computed,
    Frame,
    Map,
    Repeated,
    Results,
    Seq,
    T,
    Value,
    only,
)
from mcpscan.languages import ir
from mcpscan.model.text import hole

_RECURSION_LIMIT = 12_000


class ExpressionEvaluator(Evaluator):
    def compute(self, expr: ir.Expr, frame: Frame) -> Results:
        return _HANDLERS[type(expr)](self, expr, frame)

    def get(self, owner: Value, key: Value, subscript: bool = False) -> Results:
        return members.get(self, owner, key, subscript)

    def apply(self, callee: Value, args: Arguments, node: ir.Call, frame: Frame) -> Results:
        return calls.apply(self, callee, args, node, frame)

    def instances_of(self, owner: ClassValue) -> Results:
        return callers.instances_of(self, owner)


@contextmanager
def room_to_evaluate() -> Iterator[None]:
    """An evaluator's objects all live as long as it does, so collecting them only costs time."""
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()


def on_roomy_stack(work: Callable[[], T]) -> T:
    """CPython maps and unmaps 16 KB of stack each time that a recursion crosses a boundary.

    One frame of just over 1 MB makes it take 2 MB at once. A deep scan gets a fifth faster.
    """
    return work()


on_roomy_stack.__code__ = on_roomy_stack.__code__.replace(co_stacksize=(1 << 17) + 1)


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
    ir.Class: classes.class_value,
    ir.Get: members.attribute,
    ir.Each: collections.each,
    ir.Result: collections.result,
    ir.Call: calls.call,
    ir.Enter: running.enter,
    ir.Parameter: parameters.parameter,
    ir.Injected: injection.injected,
    ir.Receiver: parameters.receiver,
    ir.Concat: operators.concat,
    ir.Operation: operators.operation,
    ir.Not: operators.negation,
    ir.When: branches.when,
    Repeated: branches.when,
    ir.Either: branches.either,
}

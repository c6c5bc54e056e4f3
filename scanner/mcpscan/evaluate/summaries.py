"""What a function does, where its shape says so and running it would cost far more."""

from __future__ import annotations

from math import prod

from mcpscan.evaluate import collections
from mcpscan.evaluate.arguments import given
from mcpscan.evaluate.choices import DIRECT, Choices, Pairing
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import Arguments, Instance, Map, Results, Seq, Value, is_opaque, only
from mcpscan.index.uses import Use
from mcpscan.languages import ir

_FEW_MERGES = 4


def rebuilt(ev: Evaluator, function: ir.Scope, args: Arguments) -> Results | None:
    """A function that calls itself to build a map or a list gives its data back, merged.

    That is how programs copy, merge and expand their configs. What is left of a `${NAME}` is read
    later, as in any config. None for any other function, and where it is given no such data.
    """
    if not rebuilds(ev, function):
        return None
    parts = [given(ev, args, p.index, p.name) for p in _data_parameters(function)]
    if prod(map(len, parts)) > _FEW_MERGES and sum(map(_has_map, parts)) > 1:
        return only(collections.merged_any([[r for r in p if _is_data(r[0])] for p in parts]))
    rows: list[tuple[list[Value], Choices]] = [([], DIRECT)]
    for values in map(Pairing, parts):
        rows = [([*row, value], both) for row, via in rows for value, both in values.joined(via)]
        ev.step(len(rows))
    if not any(row and _is_data(row[0]) for row, _ in rows):
        return None
    return [(_merged(row), via) for row, via in rows]


def _has_map(results: Results) -> bool:
    return any(isinstance(value, Map) for value, _ in results)


def _is_data(value: Value) -> bool:
    return isinstance(value, Map | Seq | Instance) or is_opaque(value)


def _merged(row: list[Value]) -> Value:
    data = [value for value in row if _is_data(value)]
    if len(data) < 2 or all(map(is_opaque, data)):
        return (data or row)[0]
    return collections.merged(*data)


def _own_calls(function: ir.Scope) -> list[ir.Call]:
    calls = function.module.calls_named(function.name) if function.name else []
    return [call for call in calls if function in call.scope.outwards()]


def rebuilds(ev: Evaluator, function: ir.Scope) -> bool:
    """Whether what it gives itself goes under a key, or into a list that is mapped."""

    def compute() -> Results:
        uses = [
            (use, call)
            for call in _own_calls(function)
            for use in _final_uses(ev, call, call.scope)
        ]
        return only(
            any(u.keys or (u.kind == "returned" and c.scope is not function) for u, c in uses)
        )

    return ev.once(("rebuilds", function), compute)[0][0] is True


def _final_uses(ev: Evaluator, node: ir.Expr, scope: ir.Scope) -> list[Use]:
    found = []
    for use in ev.uses(scope).of.get(node, ()):
        is_same = use.kind == "held" and not use.keys and use.node is not None
        found += _final_uses(ev, use.node, scope) if is_same and use.node else [use]
    return found


def _data_parameters(function: ir.Scope) -> list[ir.Parameter]:
    """Those for which it gives itself something else: not a setting that it only passes on."""

    def varies(parameter: ir.Parameter, call: ir.Call) -> bool:
        index = parameter.index
        written = call.args[index] if index is not None and index < len(call.args) else None
        is_same = isinstance(written, ir.Name) and written.id == parameter.name
        return isinstance(written, ir.Name | ir.Get | ir.Call | ir.Operation) and not is_same

    calls = _own_calls(function)
    return [p for p in function.parameters if any(varies(p, call) for call in calls)]

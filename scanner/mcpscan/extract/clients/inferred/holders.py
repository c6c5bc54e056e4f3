"""What holds a value in code: the variables, keys, types and functions that give it a name."""

import re

from mcpscan.evaluate.core import Evaluator
from mcpscan.extract import shapes
from mcpscan.languages import ir
from mcpscan.rulebook.shapes import folded

Literal = ir.MapOf | ir.Call
_SAMPLE = re.compile("example|placeholder", re.IGNORECASE)


def names_round(ev: Evaluator, node: ir.Expr, start: ir.Scope) -> list[str]:
    """Nearest first."""
    names: list[str] = []
    pending: list[tuple[ir.Expr, ir.Scope]] = [(node, start)]
    # The expressions whose value is the node itself, and not something that holds it.
    same: set[ir.Expr] = {node}
    for expr, scope in pending:
        uses = ev.uses(scope)
        if isinstance(expr, ir.Call):
            owner = expr.callee.owner if isinstance(expr.callee, ir.Get) else None
            names += filter(None, (ir.last_name(expr.callee), ir.last_name(owner)))
        for use in uses.of.get(expr, ()):
            if use.kind != "part":
                names += [key for key in (use.name, *use.keys) if isinstance(key, str)]
            onward: list[tuple[ir.Expr, ir.Scope]] = []
            if use.kind in ("variable", "attribute"):
                names += filter(None, [scope.written_types.get(str(use.name))])
                onward = [(read, scope) for read in uses.reads.get(str(use.name), ())]
            elif use.kind == "returned" and scope.name:
                names.append(scope.name)
                onward = [(call, call.scope) for call in scope.module.calls_named(scope.name)]
            if expr not in same or use.keys:
                # A function that returns what holds the node names it too.
                later = (one for read, _ in onward for one in uses.of.get(read, ()))
                is_returned = use.keys and any(one.kind == "returned" for one in later)
                names += [scope.name] if is_returned and scope.name else []
                onward = []
            same.update(found for found, _ in onward)
            if use.node is not None and use.kind in ("held", "argument"):
                onward = [(use.node, scope)]
            pending += [located for located in onward if located not in pending]
    return names


def is_sample(names: list[str]) -> bool:
    return any(map(_SAMPLE.search, names))


def row_of(ev: Evaluator, node: Literal) -> Literal:
    """The row that the literal is, or is the `transport` or `config` of."""
    for use in ev.uses(node.scope).of.get(node, ()):
        keys = [key for key in (use.name, *use.keys) if isinstance(key, str)]
        is_wrapped = len(keys) == 1 and shapes.is_wrapper_key(folded(keys[0]))
        if is_wrapped and use.kind in ("held", "argument") and isinstance(use.node, Literal):
            return use.node
    return node


def table_of(ev: Evaluator, row: Literal) -> ir.Expr | None:
    """The list or map in which the row is written."""
    holders = (use.node for use in ev.uses(row.scope).of.get(row, ()) if use.kind == "held")
    return next((node for node in holders if isinstance(node, ir.ListOf | ir.MapOf)), None)


def key_of(ev: Evaluator, row: Literal) -> str | None:
    """The key under which the row is written or stored."""
    keys = (use.keys[-1] for use in ev.uses(row.scope).of.get(row, ()) if use.keys)
    return next((key for key in keys if isinstance(key, str)), None)


def is_made_to_order(ev: Evaluator, row: Literal) -> bool:
    """Whether a helper returns the row, and its own file calls that helper with text."""
    scope = row.scope
    if not scope.name or all(use.kind != "returned" for use in ev.uses(scope).of.get(row, ())):
        return False
    return any(
        isinstance(ir.constant_key(value), str)
        for call in scope.module.calls_named(scope.name)
        for value in (*call.args, *(pair.value for pair in call.keywords))
    )

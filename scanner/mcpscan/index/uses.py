"""Where each expression's value goes within one scope. It is the first step of a forward search."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mcpscan.languages import ir


class Use(NamedTuple):
    """`name` is the variable, the attribute, or an argument's keyword or position.

    `node` is the expression that holds the value, reads a part of it, or is the call.
    """

    kind: Literal["variable", "attribute", "returned", "held", "part", "called", "argument"]
    name: str | int | None = None
    node: ir.Expr | None = None


class ScopeUses:
    def __init__(self, scope: ir.Scope) -> None:
        self.of: dict[ir.Expr, list[Use]] = {}
        # The expressions that read a variable, `name`, or an attribute, `.name`.
        self.reads: dict[str, list[ir.Expr]] = {}
        self.texts: list[ir.Const] = []
        scope.whole()
        for name, bindings in (*scope.bindings.items(), *scope.outer_writes.items()):
            kind: Literal["attribute", "variable"] = (
                "attribute" if scope.kind == "class" else "variable"
            )
            self._add((binding.value for binding in bindings), Use(kind, name))
        for name, stores in scope.stores.items():
            for store in stores:
                field = ir.constant_key(store.path[0]) if store.path else None
                is_field = field is not None and is_receiver(scope, name)
                self._add(
                    [store.value], Use("attribute", field) if is_field else Use("variable", name)
                )
        self._add((when.value for when in (*scope.returns, *scope.yields)), Use("returned"))
        self._add(scope.calls, None)
        self._add(scope.deferred, None)

    def _add(self, values: Iterable[ir.Expr], use: Use | None) -> None:
        pending = [(value, use) for value in values]
        for value, use in pending:
            value = ir.lowered(value)
            is_new = value not in self.of
            self.of.setdefault(value, []).extend([use] if use else [])
            if is_new:
                pending += self._inside(value)

    def _inside(self, node: ir.Expr) -> list[tuple[ir.Expr, Use | None]]:
        if isinstance(node, ir.Name):
            self.reads.setdefault(node.id, []).append(node)
        elif isinstance(node, ir.Const) and isinstance(node.value, str):
            self.texts.append(node)
        elif isinstance(node, ir.Get):
            if (key := ir.constant_key(node.key)) is not None:
                self.reads.setdefault(f".{key}", []).append(node)
            return [(node.owner, Use("part", key, node))]
        elif isinstance(node, ir.Call):
            return [
                (node.callee, Use("called", None, node)),
                *((arg, Use("argument", index, node)) for index, arg in enumerate(node.args)),
                *((p.value, Use("argument", ir.constant_key(p.key), node)) for p in node.keywords),
            ]
        elif isinstance(node, ir.MapOf):
            return [
                (pair.value, Use("held", ir.constant_key(pair.key), node)) for pair in node.pairs
            ]
        return [(part, Use("held", None, node)) for part in _parts(node)]


def _parts(node: ir.Expr) -> Iterable[ir.Expr]:
    """What an expression's value is, or is made of."""
    if isinstance(node, ir.ListOf):
        return node.items
    if isinstance(node, ir.Concat):
        return node.parts
    if isinstance(node, ir.Either):
        return node.options
    if isinstance(node, ir.Operation) and node.operator not in ("==", "in"):
        return node.left, node.right
    if isinstance(node, ir.Each):
        return [node.collection]
    if isinstance(node, ir.Parameter):
        return [node.default] if node.default else []
    return [node.value] if isinstance(node, ir.Spread | ir.When | ir.Enter | ir.Result) else []


def is_receiver(scope: ir.Scope, name: str) -> bool:
    bindings = next(
        (outer.bindings[name] for outer in scope.outwards() if name in outer.bindings), []
    )
    return bool(bindings) and isinstance(bindings[0].value, ir.Receiver)

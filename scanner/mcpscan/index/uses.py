"""Where each expression's value goes within one scope. It is the first step of a forward search."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mcpscan.languages import ir

# From an object down to a value in it. 0 stands for any position, and None for any key.
Keys = tuple[str | int | None, ...]


class Use(NamedTuple):
    """`name` is the variable, the attribute, or an argument's keyword or position.

    `node` is the expression that holds the value, reads a part of it, or is the call.
    """

    kind: Literal["variable", "attribute", "returned", "held", "part", "called", "argument"]
    name: str | int | None = None
    node: ir.Expr | None = None
    # Where in the variable, the attribute or the holder the value then is.
    keys: Keys = ()


_ADDED_AT: dict[str, Keys] = {"append": (0,), "prepend": (0,)}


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
                keys = (*map(ir.constant_key, store.path), *_ADDED_AT.get(store.kind, ()))
                if keys and keys[0] is not None and is_receiver(scope, name):
                    self._add([store.value], Use("attribute", keys[0], None, keys[1:]))
                else:
                    self._add([store.value], Use("variable", name, None, keys))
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
                (value, Use("held", None, node, (ir.constant_key(key),) if key else ()))
                for key, value, _ in node.pairs
            ]
        elif isinstance(node, ir.ListOf):
            return [
                (
                    item,
                    Use(
                        "held",
                        None,
                        node,
                        () if node.are_results or isinstance(item, ir.Spread) else (0,),
                    ),
                )
                for item in node.items
            ]
        elif isinstance(node, ir.Each):
            return [(node.collection, Use("part", None, node))]
        return [(part, Use("held", None, node)) for part in _parts(node)]


def _parts(node: ir.Expr) -> Iterable[ir.Expr]:
    """What an expression's value is, or is made of."""
    if isinstance(node, ir.Concat):
        return node.parts
    if isinstance(node, ir.Either):
        return node.options
    if isinstance(node, ir.Operation) and node.operator not in ("==", "in"):
        return node.left, node.right
    if isinstance(node, ir.Parameter):
        return [node.default] if node.default else []
    return [node.value] if isinstance(node, ir.Spread | ir.When | ir.Enter | ir.Result) else []


def is_receiver(scope: ir.Scope, name: str) -> bool:
    bindings = next(
        (outer.bindings[name] for outer in scope.outwards() if name in outer.bindings), []
    )
    return bool(bindings) and isinstance(bindings[0].value, ir.Receiver)

"""`X.builder(a).url(b).build()` is lowered as `X(a, url=b)`, which is how rules know it."""

from __future__ import annotations

from collections.abc import Sequence

from mcpscan.languages.ir import (
    Call,
    Const,
    Either,
    Expr,
    Function,
    Guard,
    ListOf,
    MapOf,
    Pair,
    Spread,
    When,
    last_name,
)
from mcpscan.languages.lowering import NOTHING, UNKNOWN
from mcpscan.rulebook.frameworks import java_frameworks


class Builder:
    """Gives the call that starts a chain a keyword for each later link."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._pairs: dict[str, Pair] = {}

    def take(self, method: str, args: Sequence[Expr], at: int, guard: Guard | None) -> None:
        known = java_frameworks()
        guard = None if guard is self._call.guard else guard
        if method in known.builder_entries and len(args) == 2:
            self._add_entry(known.builder_entries[method], Pair(args[0], args[1], at))
        elif method in known.builder_entries.values():
            # Names and values in turn must never be read as a list of names.
            for name, value in zip(args[::2], args[1::2], strict=False):
                self._add_entry(method, Pair(name, value, at))
            if len(args) == 1:
                self._add_entry(method, Pair(None, args[0], at))
        elif method in known.request_customizers and args and isinstance(args[0], Function):
            for call in args[0].scope.whole().calls:
                if (inner := last_name(call.callee) or "") in known.builder_entries:
                    self.take(inner, _constants(call.args), at, None)
        elif method in known.builder_tools and len(args) == 2:
            pairs = [Pair(Const("name"), args[0], at), Pair(Const("handler"), args[1], at)]
            self.take(method, [MapOf(pairs, at, self._call.scope, None)], at, guard)
        elif method in known.builder_items:
            key = known.builder_items[method]
            before = self._pairs[key].value if key in self._pairs else ListOf(())
            items = before.items if isinstance(before, ListOf) else [_flattened(before)]
            self._set(key, ListOf([*items, *(When(guard, a) if guard else a for a in args)]), at)
        else:
            value = args[0] if len(args) == 1 else ListOf(args) if args else Const(True)
            if guard is not None:
                before = self._pairs[method].value if method in self._pairs else NOTHING
                value = Either([When(guard, value), When(guard.opposite(), before)])
            self._set(method, value, at)

    def _add_entry(self, key: str, entry: Pair) -> None:
        before = [Pair(None, self._pairs[key].value, entry.at)] if key in self._pairs else []
        self._set(key, MapOf([*before, entry], entry.at, self._call.scope, None), entry.at)

    def _set(self, key: str, value: Expr, at: int) -> None:
        self._pairs[key] = Pair(Const(key), value, at)
        self._call.keywords = list(self._pairs.values())


def _flattened(value: Expr) -> Expr:
    return value if isinstance(value, Const) else Spread(value)


def _constants(args: Sequence[Expr]) -> list[Expr]:
    """What a function computes can't be evaluated outside it."""
    return [arg if isinstance(arg, Const) else UNKNOWN for arg in args]

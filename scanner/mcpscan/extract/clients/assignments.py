"""Servers that are assigned to an agent away from where it was made: `agent.mcp_servers = […]`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from mcpscan.evaluate import collections, running
from mcpscan.evaluate.choices import joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import Change, External, Results, is_opaque
from mcpscan.index.uses import is_receiver
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Place

_SHORT_TRY_STEPS = 1_000


class Assignment(NamedTuple):
    owner: ir.Expr
    field: str
    store: ir.Store
    scope: ir.Scope

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.store.at)


def assignments_in(module: Module, field: str) -> Iterator[Assignment]:
    for scope in module.scopes_writing(f".{field}", module.scope):
        for variable, stores in list(scope.stores.items()):
            for store in stores:
                is_own = is_receiver(scope, variable) and len(store.path) == 1
                if store.path and getattr(store.path[-1], "value", None) == field and not is_own:
                    start: ir.Expr = ir.Name(variable, store.at, store.guard)
                    yield Assignment(reduce(ir.Get, store.path[:-1], start), field, store, scope)


class Assignments:
    def __init__(self, ev: Evaluator) -> None:
        self._ev = ev
        self._by_call: dict[ir.Call, list[Assignment]] = {}

    def record(self, assignment: Assignment, holds: Callable[[Results], Results]) -> None:
        """`holds` gives the connections in values."""
        ev = self._ev
        # Most objects with a field such as `tools` are known to be of the repository's own classes.
        by_type = ev.values(assignment.owner, running.summary_frame(ev, assignment.scope))
        if not any(is_opaque(owner) for owner, _ in by_type):
            return
        frame = ev.open_frame(assignment.scope)
        # Either side may settle it, so each gets a short try before the owner is sought at length.
        owners = ev.within(_SHORT_TRY_STEPS, lambda: ev.values(assignment.owner, frame))
        if owners is None:
            stored = partial(ev.values, assignment.store.value, frame)
            if ev.within(_SHORT_TRY_STEPS, lambda: holds(stored())) == []:
                return
            owners = ev.values(assignment.owner, frame)
        for call in dict.fromkeys(v.call for v, _ in owners if isinstance(v, External)):
            if call.scope is not assignment.scope:
                self._by_call.setdefault(call, []).append(assignment)

    def given_to(self, made: External, fields: Iterable[str]) -> Results:
        found: Results = []
        for owner, field, store, scope in self._by_call.get(made.call, ()):
            frame = self._ev.open_frame(scope)
            for value, via in self._ev.values(owner, frame) if field in fields else ():
                if isinstance(value, External) and value.call is made.call:
                    given = collections.changed_value(Change(store, (), frame, False))
                    here = through(scope.module.place(store.at))
                    found += joined(joined(self._ev.values(*given), via.picks_only()), here)
        return found

"""Whether two values make a function call the same things, so that one walk serves for both."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from mcpscan.evaluate.values import (
    Arguments,
    Closure,
    External,
    Instance,
    Lazy,
    Member,
    Symbol,
    Value,
)
from mcpscan.extract.servers.project import MAX_DATA_STEPS, Project
from mcpscan.languages import ir
from mcpscan.model.text import has_hole


class Sameness:
    def __init__(self, project: Project) -> None:
        self._project, self._ev = project, project.ev
        self._meanings: dict[Lazy, frozenset[Hashable]] = {}
        self._instances: dict[Instance, Hashable] = {}
        self._too_costly: set[ir.Expr] = set()

    def of_values(self, old: Value, new: Value) -> bool:
        return old is new or self.identity(old) == self.identity(new)

    def of_arguments(self, old: Lazy, new: Lazy | None) -> bool:
        return new is not None and (old == new or self._meaning(old) == self._meaning(new))

    def _meaning(self, argument: Lazy) -> frozenset[Hashable]:
        if argument not in self._meanings:
            results = None
            if argument[0] not in self._too_costly:
                results = self._project.bounded(partial(self._ev.values, *argument), MAX_DATA_STEPS)
            if results is None:
                self._too_costly.add(argument[0])
            self._meanings[argument] = frozenset(self.identity(v) for v, _ in results or ())
        return self._meanings[argument]

    def identity(self, value: Value, is_rough: bool = False) -> Hashable:
        """A rough one leaves out an instance's arguments, which are costly to evaluate."""
        if isinstance(value, Closure):
            # The frame round a method is that of its instance.
            parent = None if value.scope.owner and value.this else value.parent
            return value.scope, parent, self.identity(value.this, is_rough)
        if isinstance(value, Instance) and value.call and value.args:
            if is_rough:
                return value.of.node, value.call
            if value not in self._instances:
                given = map(self._meaning, by_place(value.args).values())
                self._instances[value] = value.of.node, value.call, *given
            return self._instances[value]
        if isinstance(value, Symbol | Member | External):
            return value.origin.dotted if value.origin else None
        return None if isinstance(value, str) and has_hole(value) else value


def by_place(args: Arguments) -> dict[Hashable, Lazy]:
    named = args.keywords
    lazies: dict[Hashable, Lazy] = dict(enumerate(args.positional.items))
    for number, pair in enumerate(named.pairs):
        lazies[ir.constant_key(pair.key), number] = pair.value, named.frame
    return lazies

"""Which connections and agents a value holds.

Any library call carries what its receiver and arguments hold, which covers `get_tools()`,
managers and adapters with no rule for each. An agent stops the flow.
"""

from __future__ import annotations

from mcpscan.evaluate import collections, running
from mcpscan.evaluate.choices import joined, one_route_each, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_EXACT_ROUTES
from mcpscan.evaluate.values import (
    Arguments,
    Closure,
    External,
    Instance,
    Lazy,
    Map,
    Member,
    Object,
    Partial,
    Results,
    Seq,
    Value,
    arguments,
    arguments_of,
    ready,
)
from mcpscan.extract.clients import agents
from mcpscan.extract.clients.assignments import Assignments
from mcpscan.extract.clients.configured import Configured
from mcpscan.extract.clients.connections import Reader
from mcpscan.extract.clients.found import Connection, Connections
from mcpscan.extract.clients.objects import LibraryObjects
from mcpscan.extract.clients.sealing import Sealer
from mcpscan.extract.clients.selection import (
    CallArguments,
    select_all,
    texts,
)
from mcpscan.extract.clients.sites import place_of
from mcpscan.identity.seal import seal_name
from mcpscan.index.reach import Reach
from mcpscan.languages import ir
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole, hole
from mcpscan.rulebook.code_rules import Rulebook

# Past this, a function tool is taken to hold no connection, unless it calls a server's tool itself.
_TOOL_STEPS = 1_500
_UNKNOWN_ARGUMENT = hole("an argument")


class Flow(LibraryObjects):
    def __init__(self, ev: Evaluator, rules: Rulebook, configured: Configured) -> None:
        super().__init__(ev, rules)
        self.configured = configured
        self.assignments = Assignments(ev)
        self.by_name: dict[str | None, Connections] = {}
        self.sealer = Sealer(ev)
        self._connecting: set[ir.Call] = set()
        # Where the connections that are being followed can get to.
        self.reach = Reach(ev.index, ())

    def made_by(self, value: External) -> Connections:
        """The connections that the call itself makes."""

        def compute() -> Results:
            if self.rules_for(value):
                self._connecting.add(value.call)
            return [
                found
                for rule in self.rules_for(value)
                if rule.connects
                for found in Reader(
                    self,
                    rule,
                    CallArguments(value.args, rule.signature, getattr(value.callee, "owner", None)),
                    place_of(value.call),
                    value,
                ).read()
            ]

        return _connections(
            self.ev.once(
                ("made", value.call, value.frame, value.origin and value.origin.dotted), compute
            )
        )

    def has_read(self, node: ir.Call | ir.MapOf) -> bool:
        """Whether a rule has said what a call means."""
        return node in self._connecting

    def shaped(self, literal: Map, site: Place) -> Connections:
        """The connections of a literal that speaks for itself."""
        if literal.changes or not literal.pairs:
            return self._read_shape(literal, site)
        key = "shaped", literal.pairs[0], literal.frame
        return _connections(self.ev.once(key, lambda: [*self._read_shape(literal, site)]))

    def _read_shape(self, literal: Map, site: Place) -> Connections:
        found: Connections = []
        keys = {getattr(pair.key, "value", None) for pair in literal.pairs}
        for rule in self.rules.shapes:
            if keys.issuperset(rule.shape) and all(
                wanted is None or any(v == wanted for v, _ in self.ev.get(literal, key))
                for key, wanted in rule.shape.items()
            ):
                found += Reader(self, rule, literal, site, None).read()
        return found

    def connections_in(self, value: Value) -> Connections:
        return _connections(self.held_by(value))

    def held_by(self, value: Value) -> Results:
        if not isinstance(value, External | Member | Seq | Map | Closure | Instance | Partial):
            return []
        return self.ev.once(("held", value.likeness()), lambda: _distinct(self._held_by(value)))

    def held_by_all(self, results: Results) -> Results:
        return [found for value, via in results for found in joined(self.held_by(value), via)]

    def _held_by(self, value: Object) -> Results:
        ev = self.ev
        if isinstance(value, Seq):
            return [found for item in value.items for found in self._in_item(item)]
        if isinstance(value, Map):
            place = None if value.path else value.place(value.at)
            return (
                [*self.shaped(value, place)]
                if place and self.shaped(value, place)
                else self._in_entries(value)
            )
        if isinstance(value, Closure):
            return self._returned_connections(value)
        if isinstance(value, Partial):
            return self.held_by_all(ev.apply(value.function, value.args, value.call, value.frame))
        if isinstance(value, Instance):
            inherited = self.held_by_all(running.library_part(ev, value))
            return inherited or (self._in_arguments(value.args) if value.args else [])
        if isinstance(value, Member):
            return self._in_member(value)
        assert isinstance(value, External)
        return self._in_call(value)

    def returned_by(self, function: Closure) -> Results:
        """When a library calls it."""
        required = [p for p in function.scope.filled().parameters if not p.default]
        return running.run(
            self.ev, function, arguments(*[ready(_UNKNOWN_ARGUMENT)] * len(required)), None
        )

    def _in_item(self, item: Lazy) -> Results:
        """One tool that is costly to follow must not lose an agent the others."""
        return self.ev.attempt(lambda: self.held_by_all(self.ev.values(*item)), [])

    def _returned_connections(self, function: Closure) -> Results:
        """Most functions that an agent is given are plain tools, in files that make or use none."""
        module, index = function.scope.module, self.ev.index
        tool_calls = [at for word in self.rules.tool_methods for at in module.offsets(word)]
        if not tool_calls and not self.reach.has_dependent(index.unit_of(module.path)):
            return []

        held = self.ev.within(_TOOL_STEPS, lambda: self.held_by_all(self.returned_by(function)))
        scope = function.scope
        if held is None and any(scope.at <= at < scope.end for at in tool_calls):
            self.ev.cut(f"the limit of {_TOOL_STEPS} evaluation steps for a function tool")
        return held or []

    def _in_entries(self, source: Map) -> Results:
        listed = collections.rough_entries(self.ev, source)
        return self.held_by_all(
            [r for e, via in listed for r in joined(self.ev.values(*e.value), via)]
        )

    def _in_arguments(self, args: Arguments) -> Results:
        return self.held_by(args.positional) + (
            self._in_entries(args.keywords) if args.keywords.pairs else []
        )

    def _in_member(self, value: Member) -> Results:
        """`toolsets.github` is one server of several, and `tools["search"]` one tool."""
        held, key = self.held_by(value.owner), value.key
        if not isinstance(key, str):
            return held
        is_named = value.subscript or any(c.in_group for c, _ in _connections(held))
        if is_named and (picked := _picked(held, [key])):
            return picked
        return [
            (
                c.with_tool(key)
                if isinstance(c, Connection) and c.keyed_tools and value.subscript
                else c,
                via,
            )
            for c, via in held
        ]

    def _in_call(self, value: External) -> Results:
        rules = self.rules_for(value)
        if agent_rule := next((rule for rule in rules if rule.agent), None):
            return agents.agents_made(self.ev, value, agent_rule)
        here = through(place_of(value.call))
        held: Results = [*self.made_by(value)]
        held = held or [*self.shaped(value.args.keywords, place_of(value.call))]
        if not held and not any("serves" in rule.data for rule in rules):
            held = self._narrowed(value, self.held_by(value.callee)) + self._in_arguments(
                value.args
            )
        return joined(held + self.attached_to(value), here)

    def _narrowed(self, value: External, held: Results) -> Results:
        """`client.get_tools(server_name="x")` holds only that one of the client's servers."""
        method = value.callee.key if isinstance(value.callee, Member) else None
        for rule in self.rules.for_method(method) if held and isinstance(method, str) else ():
            given = CallArguments(value.args, rule.signature)
            if names := [name for name, _ in texts(self.ev, given, rule.selectors("picks"))]:
                return _picked(held, names) or held
        return held

    def attached_to(self, value: External) -> Results:
        found: Results = []
        for call, rule, frame, via in self._later(value, "attaches"):
            given = CallArguments(arguments_of(call, frame), rule.signature)
            held = self.held_by_all(select_all(self.ev, given, rule.selectors("attaches")))
            for made, _ in self.ev.values(call, frame) if not held else ():
                held += self.made_by(made) if isinstance(made, External) else []
            found += joined(joined(held, via), through(place_of(call)))
        return found

    def defined_in_code(self, name: str, user: Place) -> Connections:
        """The servers of that name which the same file defines in code."""
        named = [] if has_hole(name) else self.by_name.get(seal_name(name), [])
        return [(c, through(user)) for c, _ in named if c.site.path == user.path]


def _connections(results: Results) -> Connections:
    return [(value, via) for value, via in results if isinstance(value, Connection)]


def _distinct(results: Results) -> Results:
    if len(results) > MAX_EXACT_ROUTES:
        results = one_route_each(results, lambda held: held)
    return list(
        {
            (id(value), frozenset(via.picks.items())): (value, via)
            for value, via in reversed(results)
        }.values()
    )[::-1]


def _picked(held: Results, names: list[str]) -> Results:
    return [
        (c.but(in_group=len(names) > 1), via)
        for c, via in _connections(held)
        if c.sighting.name in names
    ]

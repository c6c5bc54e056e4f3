"""A library's objects: the rules that apply to each, and the later calls that change it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mcpscan.evaluate import escapes, running
from mcpscan.evaluate.choices import DIRECT, Choices, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    CALLED,
    Closure,
    External,
    Frame,
    Instance,
    Map,
    Member,
    Seq,
    Value,
    arguments_of,
    call_chain,
    is_absent,
    is_hole,
    is_opaque,
    only,
    origin_of,
)
from mcpscan.extract.clients import agents
from mcpscan.extract.clients.fields import Reading, read_fields
from mcpscan.extract.clients.selection import CallArguments, select, select_all, texts
from mcpscan.extract.clients.sites import place_of
from mcpscan.languages import ir
from mcpscan.rulebook.code_rules import Rule, Rulebook

LaterCall = tuple[ir.Call, Rule]


def source_of(value: Value) -> External | None:
    return next(call_chain(value), None)


class LibraryObjects:
    def __init__(self, ev: Evaluator, rules: Rulebook) -> None:
        self.ev, self.rules = ev, rules
        # By the call that made an object: later calls that hand it a transport or a setting.
        self.later_calls: dict[ir.Call, list[LaterCall]] = {}
        # By the call that made a pair of transports: the calls that connect a server to one end.
        self.peers: dict[ir.Call, list[LaterCall]] = {}

    def rules_for(self, value: External) -> list[Rule]:
        origin, callee = value.origin, value.callee
        if origin is not None:
            is_result = origin.names[-2:-1] == (CALLED,)
            return [] if is_result else self.rules.matching(origin.module, origin.names[:-1])
        if not (isinstance(callee, Member) and isinstance(callee.owner, Instance)):
            return []
        # A method that a library's decorator adds to the repository's own class.
        imports = self.ev.index.written_imports(value.call.scope.module.path)
        return [
            rule
            for rule in self.rules.for_method(str(callee.key))
            if rule.connects and any(self.rules.is_under(name, rule.packages) for name in imports)
        ]

    def library_calls(self, value: Value) -> list[tuple[External, Choices]]:
        """The value as a library's object: itself, or the part that a subclass inherits."""
        found = running.library_part(self.ev, value) if isinstance(value, Instance) else only(value)
        return [(made, via) for made, via in found if isinstance(made, External)]

    def record(self, call: ir.Call, rule: Rule, is_reached: bool) -> None:
        """Notes a call that changes its receiver, so that the receiver can be asked about it."""
        assert isinstance(call.callee, ir.Get)
        if not self._may_change(call, rule, is_reached):
            return
        frame = self.ev.open_frame(call.scope)
        for receiver, _ in self.ev.values(call.callee.owner, frame):
            if self.served_by(receiver):
                given = CallArguments(arguments_of(call, frame), rule.signature)
                for end, _ in select_all(self.ev, given, rule.selectors("attaches")):
                    if pair := source_of(end):
                        _add(self.peers, pair.call, (call, rule))
                continue
            chain = list(self._chain(receiver))
            if "attaches" in rule.data:
                # In a builder's chain, what any link is given goes to the agent that starts it.
                starts = [m for m in chain if any(r.agent for r in self.rules_for(m))]
                chain = (starts or chain)[:1]
            for made in chain:
                _add(self.later_calls, made.call, (call, rule))

    def _may_change(self, call: ir.Call, rule: Rule, is_reached: bool) -> bool:
        """Many objects have a `connect` or a `run`. Types rule most out, with no search."""
        ev, summary = self.ev, running.summary_frame(self.ev, call.scope)
        assert isinstance(call.callee, ir.Get)
        if isinstance(call.callee.owner, ir.Name) and escapes.is_own(ev, call):
            return False
        if not (rule.connects or "amends" in rule.data):
            given = CallArguments(arguments_of(call, summary), rule.signature)
            handed = [
                (value, len(selector) == 1 and selector[0] in rule.signature)
                for selector in rule.selectors("attaches")
                for value, _ in select_all(ev, given, [selector])
            ]
            # An unknown passed by position only counts if a connection is seen to get there.
            is_telling = any(
                self._may_connect(v) or (is_opaque(v) and not by_position)
                for v, by_position in handed
            )
            if not is_telling and not (any(is_opaque(v) for v, _ in handed) and is_reached):
                return False
        methods = [v for v, _ in ev.values(call.callee, summary) if is_opaque(v) or is_absent(v)]
        return any(
            not origin or self.rules.is_library(origin.module) for origin in map(origin_of, methods)
        )

    def _may_connect(self, value: Value) -> bool:
        if origin := origin_of(value):
            return self.rules.is_library(origin.module)
        is_made = isinstance(value, Instance) and not value.is_summary
        return is_made or isinstance(value, Seq | Map | Closure) or source_of(value) is not None

    def _chain(self, value: Value) -> Iterable[External]:
        return call_chain(source_of(value) or next((m for m, _ in self.library_calls(value)), None))

    def _later(
        self, value: External, meaning: str
    ) -> Iterable[tuple[ir.Call, Rule, Frame, Choices]]:
        for call, rule in self.later_calls.get(value.call, ()):
            if meaning in rule.data and isinstance(call.callee, ir.Get):
                frame = self.ev.open_frame(call.scope, value.frame)
                receivers = self.ev.values(call.callee.owner, frame)
                routes = [
                    w for v, w in receivers if any(m.call is value.call for m in self._chain(v))
                ]
                for via in {frozenset(w.picks.items()): w for w in routes}.values():
                    yield call, rule, frame, via.picks_only()

    def amended(
        self, value: External, rows: list[tuple[Reading, Choices]]
    ) -> list[tuple[Reading, Choices]]:
        for call, rule, frame, _ in self._later(value, "amends"):
            assert rule.amends is not None
            given = CallArguments(arguments_of(call, frame), rule.signature)
            changes = read_fields(self.ev, given, rule.amends)
            rows = [
                (Reading(_updated(row.values, change.values), row.unknown), both)
                for row, via in rows
                for change, both in joined(changes, via) or [(Reading({}, None), via)]
            ]
        return rows

    def served_by(self, value: Value) -> list[tuple[str, Choices]]:
        """The names of the server objects that a value can be."""
        found: list[tuple[str, Choices]] = []
        for made, via in self.library_calls(source_of(value) or value):
            for rule in (rule for rule in self.rules_for(made) if "serves" in rule.data):
                given = CallArguments(made.args, rule.signature)
                names = [
                    n
                    for n in texts(self.ev, given, rule.selectors("serves", "name"))
                    if not is_hole(n[0])
                ]
                names = names or [(agents.variable_name(made.call) or "server", DIRECT)]
                found += joined(joined(names, via), through(place_of(made.call)))
        return found

    def peers_of(self, pair: External) -> list[tuple[str, Choices]]:
        found: list[tuple[str, Choices]] = []
        for call, rule in self.peers.get(pair.call, ()):
            assert isinstance(call.callee, ir.Get)
            frame = self.ev.open_frame(call.scope, pair.frame)
            given = CallArguments(arguments_of(call, frame), rule.signature)
            for selector in rule.selectors("attaches"):
                for end, via in select(self.ev, given, selector):
                    if (source := source_of(end)) and source.call is pair.call:
                        for server, both in joined(self.ev.values(call.callee.owner, frame), via):
                            found += joined(self.served_by(server), both)
        return found


def _add(table: dict[ir.Call, list[LaterCall]], key: ir.Call, later: LaterCall) -> None:
    if later not in table.setdefault(key, []):
        table[key].append(later)


def _updated(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Lists of tools and of headers grow. Other settings are replaced."""
    updated = {**values, **changes}
    for field in ("allowed_tools", "header_names"):
        before, added = values.get(field), changes.get(field)
        if before and added:
            updated[field] = [*before, *([added] if isinstance(added, str) else added)]
    return updated

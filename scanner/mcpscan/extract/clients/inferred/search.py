"""Asks, for one file, the questions that need no library's rule."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from mcpscan.evaluate.choices import Choices
from mcpscan.evaluate.questions import Questions
from mcpscan.extract.clients.flow import Flow
from mcpscan.extract.clients.found import Connection
from mcpscan.extract.clients.inferred import deliveries, handwritten, host_text, rows
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.extract.clients.sites import place_of
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.records import DYNAMIC, Place

_Launches = Iterable[tuple[Launch, Choices]]


def may_have_any(data: bytes) -> bool:
    searches = rows.row_offsets, handwritten.method_offsets, host_text.sign_offsets
    return any(search(data) for search in searches)


class Search:
    def __init__(self, flow: Flow, questions: Questions, outcome: Outcome) -> None:
        self.ev, self.flow, self.ask, self.outcome = flow.ev, flow, questions.ask, outcome

    def run(self, module: Module) -> None:
        literals = [
            node for node in rows.literals_in(self.ev, module) if not self.flow.has_read(node)
        ]
        builds_server = bool(literals) and self._builds_server(module)
        for node in literals:
            self.ask(place_of(node), partial(self._row, node, builds_server))
        for text, scope, at in host_text.texts_in(self.ev, module):
            self.ask(module.place(at), partial(self._text, text, scope, module.place(at)))
        for text, scope in handwritten.messages_in(self.ev, module):
            place = module.place(module.source.find(str(text.value).encode(), scope.at))
            self.ask(place, partial(self._message, text, scope, place))

    def _connections(
        self, launches: _Launches, kind: str, place: Place
    ) -> list[tuple[Connection, Choices]]:
        rule = f"{self.ev.language.name}.generic.{kind}"
        return [
            (Connection(sighting, place), via)
            for launch, via in launches
            for sighting in self.flow.sealer.sightings(launch, rule, place, place)
        ]

    def _builds_server(self, module: Module) -> bool:
        rules = (rule for rule in self.flow.rules.rules if "serves" in rule.data)
        return any(module.calls_named(call[-1]) for rule in rules for call in rule.calls)

    def _row(self, node: ir.MapOf | ir.Call, builds_server: bool) -> None:
        entries = rows.entries_of(self.ev, node, builds_server)
        found = [
            (connection.but(is_weak=not has_signs), via)
            for launch, own, has_signs in entries
            if has_signs or launch.allowed_tools
            for connection, via in self._connections([(launch, own)], "entry", place_of(node))
        ]
        known = [(c, via) for c, via in found if c.sighting.identity != DYNAMIC]
        # A row whose server is unknown only counts on its way to a host.
        if (
            not known
            and any(not c.is_weak for c, _ in found)
            and deliveries.reaches_host(self.ev, node, node.scope)
        ):
            known = found
        for connection, via in known:
            sighting = connection.sighting
            inferred = replace(sighting, evidence=replace(sighting.evidence, inferred=True))
            self.outcome.add(connection.but(sighting=inferred, from_shape=True), via.trace, None)

    def _text(self, text: ir.Const, scope: ir.Scope, place: Place) -> None:
        try:
            launches = host_text.launches_of(self.ev, text, scope)
        except Unreadable:
            self.outcome.clients.setdefault(place.path, place.line)
            return
        # A text that is built line by line has each server's entry under a string of its own.
        own = [(x, via) for x, via in launches if x.name and x.name in str(text.value)]
        for connection, via in self._connections(own or launches, "host-config", place):
            self.outcome.add(connection.but(from_shape=True), via.trace, None)

    def _message(self, text: ir.Const, scope: ir.Scope, place: Place) -> None:
        contacts = handwritten.contacts_of(self.ev, text, scope)
        if contacts is None:
            self.outcome.clients.setdefault(place.path, place.line)
        for call, launches in contacts or ():
            for connection, via in self._connections(launches, "hand-written", place_of(call)):
                self.outcome.add(connection, (*via.trace, place), None)

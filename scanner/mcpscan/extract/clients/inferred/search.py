"""Asks, for one file, the questions that need no library's rule."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from mcpscan.evaluate.choices import DIRECT, Choices
from mcpscan.evaluate.questions import Questions
from mcpscan.extract.clients.flow import Flow
from mcpscan.extract.clients.found import Connection, Connections
from mcpscan.extract.clients.inferred import (
    deliveries,
    handwritten,
    handwritten_tools,
    host_text,
    rows,
    tables,
    tool_names,
)
from mcpscan.extract.clients.inferred.holders import Literal, row_of, table_of
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.extract.clients.sites import place_of
from mcpscan.extract.shapes import is_endpoint, runs_scripts
from mcpscan.identity.launch import Launch
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.records import DYNAMIC, Place
from mcpscan.rulebook.deliveries import deliveries as known_calls

_Launches = Iterable[tuple[Launch, Choices]]
_Tables = dict[ir.Expr, list[tuple[Literal, rows.Entry]]]


def may_have_any(data: bytes) -> bool:
    searches = (
        rows.row_offsets,
        handwritten.method_offsets,
        host_text.sign_offsets,
        tables.text_row_offsets,
        tool_names.name_offsets,
    )
    return any(search(data) for search in searches)


class Search:
    def __init__(self, flow: Flow, questions: Questions, outcome: Outcome) -> None:
        self.ev, self.flow, self.ask, self.outcome = flow.ev, flow, questions.ask, outcome
        # By the protocol's message: the servers that it is sent to.
        self._contacted: dict[tuple[ir.Const, ir.Scope], Connections] = {}

    def run(self, module: Module) -> None:
        literals = [
            node for node in rows.literals_in(self.ev, module) if not self.flow.has_read(node)
        ]
        builds_server = bool(literals) and self._builds_server(module)
        by_table: _Tables = {}
        for node in literals:
            self.ask(place_of(node), partial(self._row, node, builds_server, by_table))
        for table in filter(None, by_table.values()):
            self.ask(place_of(table[0][0]), partial(self._peers, table))
        for launch, place in tables.text_rows(self.ev, module):
            self.ask(place, partial(self._add_known, [(launch, DIRECT)], place))
        project = self.ev.tree.project_of(module.path)
        for server, tool in tool_names.listed_tools(self.ev, module):
            self.outcome.add_listed_tool(project, server, tool)
        for text, scope, at in host_text.texts_in(self.ev, module):
            self.ask(module.place(at), partial(self._text, text, scope, module.place(at)))
        for text, scope in handwritten.messages_in(self.ev, module):
            place = module.place(module.source.find(str(text.value).encode(), scope.at))
            self.ask(place, partial(self._message, text, scope, place))
            if (text, scope) in self._contacted:
                self.ask(place, partial(self._tools, text, scope, place), "this call's tool was")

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
        if any(module.calls_named(call[-1]) for rule in rules for call in rule.calls):
            return True
        calls = (call for name in known_calls().server_classes for call in module.calls_named(name))
        imports = module.scope.filled().bindings
        return any(
            isinstance(binding.value, ir.Import)
            and not self.ev.index.resolve(binding.value.module, module.path)
            for call in calls
            if isinstance(call.callee, ir.Name)
            for binding in imports.get(call.callee.id, ())
        )

    def _row(self, node: Literal, builds_server: bool, by_table: _Tables) -> None:
        if deliveries.is_snippet(self.ev, node):
            self.outcome.snippets.add(place_of(node))
            return
        entries = rows.entries_of(self.ev, node, builds_server)
        if table := table_of(self.ev, row_of(self.ev, node)):
            by_table.setdefault(table, []).extend((node, entry) for entry in entries[:1])
        found = [
            (connection.but(is_weak=not entry.has_signs), via, entry)
            for entry in entries
            if entry.has_signs or entry.launch.allowed_tools
            for connection, via in self._connections([entry[:2]], "entry", place_of(node))
        ]
        known = [one for one in found if one[0].sighting.identity != DYNAMIC]
        # On a page, a row with no address is what a user typed into a form.
        if not known and any(e.has_signs for *_, e in found) and not deliveries.is_on_page(node):
            known = [one for one in found if _is_one_server(one[0], one[2])]
            # A row that may be any server only counts on its way to a host.
            is_entry = any(entry.is_declared or entry.launch.args for *_, entry in found)
            if not known and is_entry and deliveries.reaches_host(self.ev, node, node.scope):
                known = found
        for connection, via, _ in known:
            self.outcome.add(connection.inferred(), via.trace, None)

    def _peers(self, table: list[tuple[Literal, rows.Entry]]) -> None:
        vouched = tables.vouched_for([entry for _, entry in table])
        for node, entry in table:
            self._add_known([entry[:2]] * (entry in vouched), place_of(node))

    def _add_known(self, launches: _Launches, place: Place) -> None:
        for connection, via in self._connections(launches, "entry", place):
            if connection.sighting.identity != DYNAMIC:
                self.outcome.add(connection.inferred(), via.trace, None)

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
                self._contacted.setdefault((text, scope), []).append((connection, via))

    def _tools(self, text: ir.Const, scope: ir.Scope, place: Place) -> None:
        contacted = self._contacted[text, scope]
        for connection, tool in handwritten_tools.tools_called(self.ev, text, scope, contacted):
            self.outcome.add_tool(connection, tool, [], place)


def _is_one_server(connection: Connection, entry: rows.Entry) -> bool:
    """Its address is unknown, but it is no mere copy of whichever entry a user has saved."""
    launch = entry.launch
    has_own_script = runs_scripts(launch.command) and len(launch.args) == 1
    template = connection.sighting.template
    has_own_variable = template is not None and any(map(str.isupper, template.variables))
    is_placed = has_own_variable or is_endpoint(launch.url or "") or has_own_script
    return entry.has_signs and entry.is_declared and is_placed

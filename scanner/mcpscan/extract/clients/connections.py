"""Reads the connections that one call or literal makes, as its rule describes them."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from mcpscan.evaluate import collections, documents
from mcpscan.evaluate.choices import DIRECT, Choices, Pairing, joined, through
from mcpscan.evaluate.values import (
    Closure,
    External,
    FileText,
    Instance,
    Lazy,
    Map,
    Member,
    Seq,
    Value,
    is_absent,
    is_hole,
    text_of,
)
from mcpscan.extract.clients.fields import Reading, read_fields
from mcpscan.extract.clients.found import Connection, Connections, merged_routes
from mcpscan.extract.clients.sealing import is_bare_runner
from mcpscan.extract.clients.selection import Unreached, select, select_all, texts
from mcpscan.extract.configs import extract_embedded
from mcpscan.extract.entry import describe, is_url, settings_of
from mcpscan.identity.launch import Launch
from mcpscan.identity.seal import seal_name
from mcpscan.model.extraction import Sighting
from mcpscan.model.records import DYNAMIC, Place
from mcpscan.model.text import has_hole
from mcpscan.rulebook.code_rules import Rule, Servers, listed
from mcpscan.rulebook.fields import Fields

if TYPE_CHECKING:
    from mcpscan.extract.clients.flow import Flow

_CONTAINERS = ("mcpServers", "mcp_servers", "servers")
_MAX_NESTING = 3
_TOOL_PREFIX = "mcp__"


class Reader:
    """`root` is the call's arguments, or the literal. `made` is the call's own value."""

    def __init__(
        self, flow: Flow, rule: Rule, root: Value, site: Place, made: External | None
    ) -> None:
        self.flow, self.ev, self.rule = flow, flow.ev, rule
        self.root, self.site, self.made = root, site, made
        self.options = rule.data.get("server", {})

    def read(self) -> Connections:
        rule, found = self.rule, []
        if rule.server is not None:
            found += self.server(self.root, rule.server, self.site, None, 0)
        if rule.servers is not None:
            found += self.servers(rule.servers)
        if "named" in rule.data:
            found += self.named()
        if "embeds" in rule.data:
            found += self.embedded()
        if "pair" in rule.data and self.made is not None:
            peers = self.flow.peers_of(self.made)
            found += [
                c
                for name, via in peers
                for c in self.sealed(Launch(inprocess=name), self.site, via)
            ]
            found = found or self.unknown("an in-memory server that was not found", "in_process")
        if rule.in_process_only and self.made and not self.ev.index.is_test(self.site.path):
            # Nothing else can be done with it, so it counts even if its client is not found.
            found += [(c.inferred(), via) for c, via in self.in_process(self.made, self.site, None)]
        if "known_only" in self.options:
            found = [(c, via) for c, via in found if c.sighting.identity != DYNAMIC]
        if rule.shape:
            return [(c.but(from_shape=True), via) for c, via in found]
        return (
            [(c.but(keyed_tools=True), w) for c, w in found]
            if "keyed_tools" in self.options
            else found
        )

    def sightings(self, launch: Launch, place: Place) -> list[Sighting]:
        return self.flow.sealer.sightings(launch, self.rule.id, place, self.site)

    def settings(self, launch: Launch, place: Place) -> Sighting:
        """For a launch that names no server."""
        return self.sightings(launch, place)[0]

    def sealed(self, launch: Launch, place: Place, via: Choices = DIRECT) -> Connections:
        found = []
        for sighting in self.sightings(launch, place):
            if entry := self.flow.configured.passed_through(via.trace, sighting.identity):
                found += joined(self.adopted([entry]), via)
            else:
                found.append(
                    (Connection(sighting, self.site).but(is_weak=is_bare_runner(launch)), via)
                )
        return found

    def adopted(self, entries: list[Sighting]) -> Connections:
        """A config's entries, as connections that this code makes."""
        project = self.ev.tree.project_of(self.site.path)
        found = []
        for entry in entries:
            test = self.ev.index.is_test(self.site.path)
            evidence = replace(
                entry.evidence,
                method="code_scan",
                rule=self.rule.id,
                trace=(),
                test=test,
                inferred=False,
                switch_ignored=False,
            )
            own = entry.agent if entry.agent and entry.agent.kind == "declared" else None
            connection = Connection(
                replace(entry, evidence=evidence, project=project, agent=own), self.site
            )
            found.append((connection.but(in_group=len(entries) > 1), through(self.site)))
        return found

    def unknown(
        self,
        reason: str,
        transport: Any = None,
        name: str | None = None,
        place: Place | None = None,
    ) -> Connections:
        return self.sealed(
            Launch(name=name, unknown=reason, transport=transport), place or self.site
        )

    def server(
        self, root: Value, fields: Fields, place: Place, name: str | None, depth: int
    ) -> Connections:
        rows = read_fields(self.ev, root, fields)
        if root is self.root and self.made is not None:
            rows = self.flow.amended(self.made, rows)
        found = [
            c for row, via in rows for c in self.from_row(row, via, fields, place, name, depth)
        ]
        names_one = fields.selectors.keys() & {"command", "url", "target", "connector"}
        if found or root is not self.root or not names_one or self.rule.shape or self.rule.servers:
            return found
        if any("wraps" in row.values for row, _ in rows):
            return []
        # In a branch, values that all lack the field are meant for another branch.
        is_weak = self.made is not None and self.made.call.guard is not None
        unknown = self.unknown("no command or URL was found", fields.transport)
        return [(connection.but(is_weak=is_weak), via) for connection, via in unknown]

    def from_row(
        self, row: Reading, via: Choices, fields: Fields, place: Place, name: str | None, depth: int
    ) -> Connections:
        values = {**row.values, "name": name or row.values.get("name")}
        inner, wrapped = values.pop("target", None), values.pop("wraps", None)
        if (
            isinstance(inner, str)
            and not inner.endswith(documents.CONFIG_SUFFIXES)
            and not is_hole(inner)
        ):
            if fields.transport == "stdio" and is_url(inner):
                return []
            values["target"], inner = text_of(inner), None
        if "connector" in values:
            values["connector"] = values["connector"].partition("#")[0].rpartition(":")[2]
        launch = describe(values, fields)
        vague = launch is None or is_hole(launch.command or launch.url)
        held: Connections = []
        if vague and wrapped is not None:
            held = [
                (c, own)
                for c, own in self.flow.connections_in(wrapped)
                if not c.sighting.evidence.inferred
            ] or self.in_process(wrapped, place, values["name"])
        if vague and not held and inner is not None:
            held = self.target(inner, place, values["name"], depth + 1, fields)
        if held:
            settings = self.settings(settings_of(values), place)
            return joined([(c.refined(settings), own) for c, own in held], via)
        if launch is not None:
            return self.sealed(launch, place, via)
        if (
            row.unknown
            and not self.rule.shape
            and fields.selectors.keys() & {"command", "url", "target"}
        ):
            return joined(self.unknown(row.unknown, fields.transport, values["name"], place), via)
        return []

    def in_process(self, value: Value, place: Place, name: str | None) -> Connections:
        served = self.flow.served_by(value)
        if (
            not served
            and "class_bindings" in self.options
            and self.made
            and isinstance(value, Member)
        ):
            is_class = value.key in self.made.call.scope.module.scope.bindings
            served = [(str(value.key), DIRECT)] if is_class and not str(value.key).isupper() else []
        return [
            c
            for own, via in served
            for c in self.sealed(Launch(name=name, inprocess=own), place, via)
        ]

    def target(
        self, value: Value, place: Place, name: str | None, depth: int, outer: Fields | None = None
    ) -> Connections:
        """Whatever a library takes for a server: text, an entry, several, or an object."""
        if is_absent(value) or depth > _MAX_NESTING:
            return []
        if found := self.in_process(value, place, name):
            return found
        if isinstance(value, Seq):
            return self.several(value, depth)
        if isinstance(value, Map):
            if self.container_in(value):
                return self.several(value, depth)
            found = self.server(value, self.rule.entry, self.place_of(value, place), name, depth)
            return found or (self.several(value, depth) if name is None and depth < 2 else [])
        if isinstance(value, str) and not is_hole(value):
            if value.endswith(documents.CONFIG_SUFFIXES) and not is_url(value):
                return self.loaded(value)
            if any(() in selectors for selectors in self.rule.entry.selectors.values()):
                return self.server(value, self.rule.entry, place, name, depth)
            launch = describe({"target": value, "name": name}, self.rule.entry)
            return self.sealed(launch, place) if launch and is_url(value) else []
        if isinstance(value, Closure):
            made = [(v, via) for v, via in self.flow.returned_by(value) if not is_absent(v)]
            return [
                c
                for v, via in made
                for c in joined(self.target(v, place, name, depth + 1, outer), via)
            ]
        if found := self.flow.connections_in(value):
            return (
                [(c.refined(self.settings(Launch(name=name), place)), via) for c, via in found]
                if name
                else found
            )
        if isinstance(value, Instance) or (
            isinstance(value, External) and value.args.keywords.pairs
        ):
            found = self.server(value, self.rule.entry, place, name, depth)
        if self.rule.shape:
            return [(c, via) for c, via in found if c.sighting.identity != DYNAMIC]
        return found or self.unknown(text_of(value), outer and outer.transport, name, place)

    def place_of(self, entry: Map, otherwise: Place) -> Place:
        own = None if entry.path else entry.place(entry.at)
        return own if own and (otherwise == self.site or own.path != otherwise.path) else otherwise

    def container_in(self, value: Map) -> list[tuple[Value, Choices]]:
        keys = {entry.key for entry, _ in collections.entries(self.ev, value)}
        return select_all(self.ev, value, [(key,) for key in _CONTAINERS if key in keys])

    def several(self, value: Value, depth: int) -> Connections:
        """A list of servers, a map of them by name, or a document that holds one."""
        found: Connections = []
        if isinstance(value, Map) and (inner := self.container_in(value)) and depth <= _MAX_NESTING:
            return [c for v, via in inner for c in joined(self.several(v, depth + 1), via)]
        if isinstance(value, Map):
            for entry, via in collections.entries(self.ev, value):
                place = entry.place if entry.place and not value.path else self.site
                name = entry.key if isinstance(entry.key, str) else None
                found += self.one_of_several(entry.value, via, place, name or "*", _MAX_NESTING - 1)
        elif isinstance(value, Seq):
            for item, via in collections.elements(self.ev, value):
                found += self.one_of_several(item, via, self.site, None, max(depth + 1, 2))
        else:
            return self.target(value, self.site, None, depth)
        found = merged_routes(found)
        if len({connection.key for connection, _ in found}) > 1:
            return [(connection.but(in_group=True), via) for connection, via in found]
        return found

    def one_of_several(
        self, item: Lazy, via: Choices, place: Place, name: str | None, depth: int
    ) -> Connections:
        """One entry that is costly to follow must not lose the others."""

        def read() -> Connections:
            values = joined(self.ev.values(*item), via)
            return [c for v, own in values for c in joined(self.target(v, place, name, depth), own)]

        return self.ev.attempt(read, [])

    def servers(self, spec: Servers) -> Connections:
        found: Connections = []
        for selector in spec.each:
            for value, via in select(self.ev, self.root, selector):
                if isinstance(value, Unreached):
                    continue
                found += joined(self.several(value, 0), via)
        if not found:
            return []
        for row, via in (
            read_fields(self.ev, self.root, spec.shared)[:1] if spec.shared.selectors else ()
        ):
            settings = self.settings(settings_of(row.values), self.site)
            found = [(c.refined(settings) if own.agrees(via) else c, own) for c, own in found]
        names = self.ev.attempt(lambda: texts(self.ev, self.root, spec.prefixed_tools), [])

        @cache
        def tools_of(server: str | None) -> Pairing[str]:
            prefix = f"{_TOOL_PREFIX}{server}__"
            return Pairing([(n.removeprefix(prefix), w) for n, w in names if n.startswith(prefix)])

        return [(self.allowing(c, tools_of(c.sighting.name).values(via)), via) for c, via in found]

    def allowing(self, connection: Connection, tools: set[str]) -> Connection:
        if not tools:
            return connection
        return connection.refined(
            self.settings(settings_of({"allowed_tools": sorted(tools)}), self.site)
        )

    def loaded(self, written: str) -> Connections:
        path = documents.find_file(self.ev.tree, written, self.site.path)
        if path is None:
            return [] if self.rule.shape else self.unknown(documents.not_committed(written))
        if entries := self.flow.configured.in_file(path):
            return self.adopted(entries)
        return self.several(documents.committed(self.ev, path), 1)

    def named(self) -> Connections:
        dialects, found = listed(self.rule.data["named"]["configs"]), []
        names = [
            n for s in self.rule.selectors("named", "each") for n in texts(self.ev, self.root, [s])
        ]
        if "all_by_default" in self.rule.data["named"] and self.made and not names:
            is_bare = not self.made.call.args and not self.made.call.keywords
            project = self.ev.tree.project_of(self.site.path)
            return self.adopted(self.flow.configured.of_project(project, dialects) * is_bare)
        for name, via in names:
            entry = (
                None
                if has_hole(name)
                else self.flow.configured.named(seal_name(name), dialects, self.site.path)
            )
            found += (
                joined(self.adopted([entry]), via)
                if entry
                else self.flow.defined_in_code(name, self.site)
            )
        return [(c.but(in_group=len(names) > 1, namespaced=True), via) for c, via in found]

    def embedded(self) -> Connections:
        found: Connections = []
        for value, via in select_all(self.ev, self.root, self.rule.selectors("embeds")):
            written = value.path if isinstance(value, FileText) else text_of(value)
            if "\n" not in written:
                path = documents.find_file(self.ev.tree, written, self.site.path)
                entries = self.flow.configured.in_file(path or "")
            else:
                start = via.trace[-1] if via.trace else self.site
                entries = extract_embedded(self.ev.tree, start.path, written, start.line).sightings
            found += joined(self.adopted(entries), via)
        return found

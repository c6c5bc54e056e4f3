"""Gives each server the tools that code registers on it."""

from __future__ import annotations

from functools import partial

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import joined
from mcpscan.evaluate.values import Closure, Instance, Map
from mcpscan.extract.servers import generated
from mcpscan.extract.servers.built import Built, Servers
from mcpscan.extract.servers.declared import Declarations
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, Site, sites_of
from mcpscan.extract.servers.tools import ToolReader
from mcpscan.languages import ir
from mcpscan.model.text import has_hole
from mcpscan.rulebook.server_rules import ServerRule


class Registrar:
    def __init__(self, project: Project, servers: Servers) -> None:
        self._project, self._ev, self._servers = project, project.ev, servers
        self._reader = ToolReader(project)
        # Registrations on a server that a function is given.
        self._in_helpers: list[Call] = []

    def register_all(self) -> None:
        project = self._project
        for built in self._servers:
            for call in built.made:
                built.is_cut |= not project.answered(built.place, partial(self._given, built, call))
        for rule in project.rules.meaning("tool", "lists", "dispatches", "mounts"):
            tool = rule.sections["tool"].data if "tool" in rule.sections else {}
            if "server" in tool or "of_project" in tool or (rule.methods and self._servers):
                for site in sites_of(project, rule):
                    if not project.answered(site.place, partial(self._at_site, site, rule)):
                        for built in self._servers.nearest(site.place.path):
                            built.is_cut = True
        for built in self._servers:
            if not built.offers and not built.mounted:
                built.is_cut = True
                project.answered(built.place, partial(self._take_from_helpers, built))
        for rule in project.rules.meaning("declares"):
            self._take_declared(Declarations(project, rule))

    def _take_declared(self, declarations: Declarations) -> None:
        """A server whose tools cannot be read most likely gets those that no other has."""
        taken = {offer.name for built in self._servers for offer in built.offers}
        for built in self._servers:
            is_unread = built.is_cut or any(offer.name is None for offer in built.offers)
            if is_unread and not any(s.data.get("relays") for s in built.rule.sections.values()):
                built.is_cut = True
                built.offers += (o for o in declarations.near(built) if o.name not in taken)

    def _take_from_helpers(self, built: Built) -> None:
        """A server that seems to get no tools most likely gets those of the helpers it imports."""
        imported = {
            path for paths in self._project.imported_from(built.place.path) for path in paths
        }
        for call in self._in_helpers:
            if call.place.path in imported - {built.place.path}:
                self._take(built, call)

    def _given(self, built: Built, call: Call) -> None:
        """What the constructor itself is given."""
        ev, reader = self._ev, self._reader
        for tools, choices in call.values(ev, "builds", "tools"):
            built.offers += reader.of_values(tools, choices, built.place)
        for table, choices in call.values(ev, "builds", "tools_by_name"):
            for entry, own in joined(collections.entries(ev, table), choices):
                name = entry.key if isinstance(entry.key, str) and not has_hole(entry.key) else None
                for tool, both in joined(ev.values(*entry.value), own):
                    built.offers += (
                        o._replace(name=name) for o in reader.of_values(tool, both, built.place)
                    )
        built.offers += generated.offers(self._project, call)
        built.is_cut |= bool(call.rule.sections["builds"].data.get("relays"))
        self._take(built, call)

    def _at_site(self, site: Site, rule: ServerRule) -> None:
        for call in site.calls(self._project, rule):
            for built, own in self._owners(call):
                self._take(built, own)
                if _is_on_parameter(site.node):
                    self._in_helpers.append(own)

    def _owners(self, call: Call) -> list[tuple[Built, Call]]:
        servers = self._servers
        if call.rule.methods:
            found = [] if self._has_own_method(call) else servers.receiving(call)
            return [(built, call) for built in found]
        if call.rule.sections["tool"].data.get("of_project"):
            # A framework collects the decorated methods, and may make the server itself.
            found = servers.nearest(call.place.path) or list(servers)
            return [(b, call) for b in found or [servers.add(call.node, call.rule, call.place)]]
        given = call.values(self._ev, "tool", "server")
        received = (call._replace(receiver=value, choices=choices) for value, choices in given)
        return [(built, own) for own in received for built in servers.receiving(own)]

    def _has_own_method(self, call: Call) -> bool:
        """A wrapper's method of that name hands on to the library's, with a call of its own."""
        receiver, name = call.receiver, ir.last_name(call.node.callee)
        if not isinstance(receiver, Instance | Map) or self._servers.holding(receiver):
            return False
        return any(isinstance(value, Closure) for value, _ in self._ev.get(receiver, name))

    def _take(self, built: Built, call: Call) -> None:
        sections, reader = call.rule.sections, self._reader
        if "tool" in sections:
            built.offers += reader.of_call(call)
        if "lists" in sections:
            for handler in reader.handlers(call, "lists"):
                built.offers += reader.listed_by(handler, call.place)
        if "dispatches" in sections:
            built.dispatchers += reader.handlers(call, "dispatches")
        if "mounts" in sections:
            self._mount(built, call)

    def _mount(self, built: Built, call: Call) -> None:
        given = call.values(self._ev, "mounts", "server")
        prefixes = [r for r in call.values(self._ev, "mounts", "prefix") if isinstance(r[0], str)]
        children = [(child, own) for value, own in given for child in self._servers.holding(value)]
        built.is_cut |= bool(given) and not children
        for child, choices in children:
            prefix = next((str(text) for text, _ in joined(prefixes, choices)), "")
            built.mounted.append((child, None if has_hole(prefix) else prefix.strip("/")))


def _is_on_parameter(call: ir.Call) -> bool:
    owner = call.callee.owner if isinstance(call.callee, ir.Get) else None
    return isinstance(owner, ir.Name) and any(p.name == owner.id for p in call.scope.parameters)

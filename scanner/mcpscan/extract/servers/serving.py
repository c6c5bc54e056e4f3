"""How a server is reached: its transports, its ports, and whether it is open to the network."""

from __future__ import annotations

import ipaddress
import re
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import cast

from mcpscan.evaluate.values import (
    Closure,
    Value,
    is_absent,
    is_opaque,
    text_of,
)
from mcpscan.extract.servers.built import Built, Servers
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.sites import Call, Site, sites_of
from mcpscan.model.records import Transport
from mcpscan.model.text import has_hole
from mcpscan.rulebook.server_rules import ServerRule

_TRANSPORTS: dict[str, Transport] = {
    "stdio": "stdio",
    "sse": "sse",
    **dict.fromkeys(("http", "streamablehttp", "httpstream"), "streamable_http"),
}
_NETWORKED = ("sse", "streamable_http")
_GUARD = re.compile("auth|middleware|guard|security", re.IGNORECASE)
_ALL_INTERFACES = "0.0.0.0"


@dataclass
class Serving:
    transports: set[Transport] = field(default_factory=set)
    # Of each place that it listens at. A host may have holes.
    hosts: set[str] = field(default_factory=set)
    ports: set[int] = field(default_factory=set)
    # The files that build it, serve it, and listen for it.
    files: set[str] = field(default_factory=set)
    # The files with a transport that needs a web server round it.
    embedded_in: set[str] = field(default_factory=set)
    authenticates: bool | None = False


class ServingReader:
    def __init__(self, project: Project, servers: Servers) -> None:
        self._project, self._ev, self._servers = project, project.ev, servers
        self.found = {built: Serving(files={built.place.path}) for built in servers}
        children = {child for built in servers for child, _ in built.mounted}
        self._children = children
        self.standalone = [
            b for b in servers if b not in children and self._transport(b) != "in_process"
        ]

    def read(self) -> None:
        project = self._project
        for built, serving in self.found.items():
            project.answered(built.place, partial(self._constructed, built, serving))
        for rule in project.rules.meaning("serves") if self.standalone else ():
            for site in sites_of(project, rule, self._files_for(rule)):
                project.answered(site.place, partial(self._served, site, rule))
            if rule.sections["serves"].data["transport"] == "stdio":
                self._extended(rule)
        if any(serving.embedded_in for serving in self.found.values()):
            for rule in project.rules.meaning("listens"):
                for site in (
                    ()
                    if "serves" in rule.sections
                    else sites_of(project, rule, self._files_for(rule))
                ):
                    project.answered(site.place, partial(self._listened, site, rule))

    def is_open(self, built: Built) -> bool | None:
        serving = self.found[built]
        if serving.transports.isdisjoint(_NETWORKED):
            return False if serving.transports or built in self._children else None
        reaches = {_is_beyond_loopback(host) for host in serving.hosts}
        if serving.authenticates or self._mentions(serving, "certain") or reaches == {False}:
            return False
        is_unsure = serving.authenticates is None or self._mentions(serving, "possible")
        return True if True in reaches and not is_unsure else None

    def _mentions(self, serving: Serving, strength: str) -> bool:
        read = self._project.index.sources.searchable
        patterns = self._project.rules.authentication(strength)
        paths = set(serving.files)
        for path in serving.files if strength == "possible" else ():
            # A guard is often in a file of its own.
            imported = islice(self._project.imported_from(path), 2)
            paths.update(other for near in imported for other in near if _GUARD.search(other))
        return any(pattern.search(read(path)) for pattern in patterns for path in paths)

    def _files_for(self, rule: ServerRule) -> list[str]:
        """`run` and `start` are common words, so are sought only where a server is imported."""
        project = self._project
        holding = project.importing if rule.methods else project.files_holding
        return sorted({path for word in (*rule.words, *rule.methods) for path in holding(word)})

    def _transport(self, built: Built) -> Transport | None:
        sections = (built.rule.sections.get(key) for key in ("builds", "tool"))
        return next((cast(Transport, s.data.get("transport")) for s in sections if s), None)

    def _constructed(self, built: Built, serving: Serving) -> None:
        if transport := self._transport(built):
            serving.transports.add(transport)
        for call in built.made:
            selectors = call.rule.sections["builds"].selectors("auth")
            given = [[v for v, _ in call.selected(self._ev, s)] for s in selectors]
            for values in (found for found in given if call.values(self._ev, "builds", "auth")):
                if not all(map(is_absent, values)):
                    # Authentication that only some branch sets up may be off.
                    serving.authenticates = None if any(map(is_absent, values)) else True

    def _served(self, site: Site, rule: ServerRule) -> None:
        for call in site.calls(self._project, rule):
            transports = self._transports(call)
            for built in self._served_by(call):
                serving = self.found[built]
                serving.transports |= transports
                serving.files.add(call.place.path)
                if transports.isdisjoint(_NETWORKED):
                    continue
                if "listens" in rule.sections:
                    self._listen(call, built)
                else:
                    serving.embedded_in.add(call.place.path)

    def _extended(self, rule: ServerRule) -> None:
        """The repository's own subclass of the transport for stdio."""
        project = self._project
        for word in rule.words:
            for module in project.modules.each(
                filter(project.uses_sdk, project.files_holding(word))
            ):
                for built in self.standalone if module.classes_extending(word) else ():
                    if not self.found[built].transports:
                        self.found[built].transports.add("stdio")

    def _served_by(self, call: Call) -> list[Built]:
        servers = self._servers
        if call.rule.methods:
            # A low-level server's `run` takes streams, from a transport that has its own rule.
            found = servers.holding(call.receiver)
            return [
                built
                for built in found
                if len(call.node.args) < 2 or "listens" not in call.rule.sections
            ]
        first = (
            value for lazy in call.args.positional.items[:1] for value, _ in self._ev.values(*lazy)
        )
        given = [built for value in first for built in servers.holding(value)]
        return given or servers.nearest(call.place.path, self.standalone)

    def _transports(self, call: Call) -> set[Transport]:
        section = call.rule.sections["serves"]
        selectors = section.selectors("transport_from")
        found: set[Transport] = set()
        for value, choices in (r for s in selectors for r in call.selected(self._ev, s)):
            name = re.sub("[-_]", "", text_of(value)).lower()
            found.add(_TRANSPORTS.get(name, section.data["transport"]))
            if not is_absent(value) and (choices.soft or name not in _TRANSPORTS):
                # A flag or a variable selects it.
                found.add("streamable_http")
        return found or {section.data["transport"]}

    def _listened(self, site: Site, rule: ServerRule) -> None:
        waiting = [built for built, serving in self.found.items() if serving.embedded_in]
        for call in site.calls(self._project, rule):
            path = call.place.path
            here = [built for built in waiting if path in self.found[built].embedded_in]
            for built in here or [
                b for b in self._servers.nearest(path, waiting) if self._is_linked(path, b)
            ]:
                self.found[built].files.add(path)
                self._listen(call, built)

    def _is_linked(self, path: str, built: Built) -> bool:
        """Whether the file with the listener imports one with the transport, or the reverse."""
        homes, imported_from = self.found[built].embedded_in, self._project.imported_from
        return any(not homes.isdisjoint(paths) for paths in imported_from(path)) or any(
            path in paths for home in homes for paths in islice(imported_from(home), 2)
        )

    def _listen(self, call: Call, built: Built) -> None:
        serving, section = self.found[built], call.rule.sections["listens"]
        if "address" in section.data:
            for address in map(text_of, self._given(call, "listens", "address")):
                host, colon, port = address.rpartition(":")
                serving.hosts.add((host or _ALL_INTERFACES) if colon else address)
                serving.ports |= _ports([port])
            return

        def setting(key: str) -> list[Value]:
            made = built.made if call.rule.methods else ()
            found = self._given(call, "listens", key) or [
                v for c in made for v in self._given(c, "builds", key)
            ]
            return found or [section.data.get(f"default_{key}")]

        serving.hosts.update(text_of(host) or _ALL_INTERFACES for host in setting("host"))
        serving.ports |= _ports(setting("port"))

    def _given(self, call: Call, meaning: str, key: str) -> list[Value]:
        values = (value for value, _ in call.values(self._ev, meaning, key))
        return [
            v
            for v in values
            if isinstance(v, str | int) or (is_opaque(v) and not isinstance(v, Closure))
        ]


def _ports(values: list[Value]) -> set[int]:
    texts = (str(value) for value in values if isinstance(value, str | int))
    return {
        int(text) for text in texts if text.isdecimal() and len(text) < 6 and 0 < int(text) < 65536
    }


def _is_beyond_loopback(host: str) -> bool | None:
    if has_hole(host):
        return None
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return not host.endswith("localhost")

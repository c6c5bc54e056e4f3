"""A CycloneDX 1.6 bill of materials. Like the report, it has no serial number and no clock."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from mcpscan.identity.naming import package_url
from mcpscan.identity.versions import exact_version
from mcpscan.model.definitions import Definition
from mcpscan.model.packages import Advisory, Package, Release
from mcpscan.model.records import Agent, Evidence, Sdk, Server
from mcpscan.model.version import __version__
from mcpscan.render.json import to_json
from mcpscan.render.text import View, visible
from mcpscan.report.abilities import Abilities, abilities_of
from mcpscan.report.package_uses import named_by
from mcpscan.report.report import Report
from mcpscan.rulebook.ecosystems import ecosystem_of
from mcpscan.tree.layout import is_test

# A URL with an unknown or hidden part is no endpoint. The official validator refuses `[::1]`.
_WHOLE_URL = re.compile(r"([a-z]+://[\w.-]+(?::\d+)?)(/[^*]*)?", re.ASCII)
_ROOT = "scanned-repository"

Json = dict[str, Any]


def render_cyclonedx(report: Report, view: View) -> str:
    bill, abilities = _Bill(report.packages), abilities_of(report)
    for agent in report.agents:
        bill.add_agent(agent, abilities[agent.id])
    servers = {server.id: server for server in report.servers}
    for edge in report.edges:
        bill.add_connection(visible(edge.agent), servers[edge.server], edge.evidence)
    for agent_id, to in report.delegations:
        bill.needs[visible(agent_id)].add(visible(to))
    for definition in report.definitions:
        bill.add_definition(definition)
    for sdk in report.sdks:
        bill.add_sdk(sdk)
    return to_json(bill.document())


class _Bill:
    def __init__(self, packages: Iterable[Package]) -> None:
        self._components: dict[str, Json] = {}
        self._services: dict[str, Json] = {}
        self._places: dict[str, set[tuple[str, int]]] = defaultdict(set)
        # The references of all that is used outside test code.
        self._shipped: set[str] = set()
        self._known = {package.release: package.advisories for package in packages}
        self._affected: dict[Advisory, set[str]] = defaultdict(set)
        self.needs: dict[str, set[str]] = defaultdict(set)

    def add_agent(self, agent: Agent, abilities: Abilities) -> None:
        unclassified = len(abilities.unclassified)
        facts = {
            "kind": agent.kind,
            "framework": agent.framework,
            "project": agent.project,
            "capabilities": ", ".join(abilities.capabilities),
            "unclassified-servers": str(unclassified or ""),
        }
        self._application(agent, agent.name, _properties("agent", facts))

    def add_definition(self, definition: Definition) -> None:
        facts = {
            "project": definition.project,
            "transports": ", ".join(definition.transports),
            "open": None if definition.open is None else str(definition.open).lower(),
            "tools": ", ".join(tool.name for tool in definition.tools),
            "capabilities": ", ".join(definition.capabilities),
        }
        name = definition.name or definition.path
        self._application(definition, name, _properties("definition", facts))

    def _application(self, at: Agent | Definition, name: str, properties: list[Json]) -> None:
        entry = {"type": "application", "name": visible(name), "properties": properties}
        self._components[visible(at.id)] = entry
        self._used(_ROOT, visible(at.id), at)

    def add_connection(self, agent: str, server: Server, evidence: tuple[Evidence, ...]) -> None:
        """A server that is used at two versions is two components, since advisories differ."""
        stated = {_release(server.identity, item.version) for item in evidence} - {None}
        for item in evidence:
            release = _release(server.identity, item.version)
            for version in [release] if release or not stated else stated:
                self._used(agent, reference := self._server(server, version), item)
                if server.definition:
                    self.needs[reference].add(visible(server.definition))
            for identity, written, role in named_by(server, item):
                if identity != server.identity and package_url(identity):
                    version = _release(identity, written)
                    self._used(agent, self._package(identity, version, "application", role), item)

    def add_sdk(self, sdk: Sdk) -> None:
        if sdk.identity:
            version = _release(sdk.identity, sdk.version)
            self._used(_ROOT, self._package(sdk.identity, version, "library", "sdk"), sdk)

    def _used(self, user: str, reference: str, at: Agent | Definition | Evidence | Sdk) -> None:
        self.needs[user].add(reference)
        self._places[reference].add((at.path, at.line))
        if not (is_test(at.path) if isinstance(at, Sdk) else at.test):
            self._shipped.add(reference)

    def _server(self, server: Server, version: str | None) -> str:
        facts = {
            "identity": server.identity,
            "capabilities": ", ".join(server.capabilities),
            "reason": server.reason,
            "likely": server.likely,
        }
        properties = _properties("server", facts)
        kind, _, address = server.identity.partition(":")
        if server.purl:
            component_type = "container" if kind == "oci" else "application"
            reference = self._package(server.identity, version, component_type, "server")
            self._components[reference]["properties"] = properties
            return reference
        entry: Json = {"name": visible(server.name), "properties": properties}
        if kind == "url" and (whole := _WHOLE_URL.fullmatch(visible(address))):
            entry["endpoints"] = [whole[1] + quote(unquote(whole[2] or ""), safe="/:@")]
        if kind in ("url", "connector", "dynamic"):
            self._services[visible(server.id)] = entry
        else:
            self._components[visible(server.id)] = {"type": "application", **entry}
        return visible(server.id)

    def _package(self, identity: str, version: str | None, component_type: str, role: str) -> str:
        purl = package_url(identity, version)
        reference = purl or visible(identity)
        optional = {"version": version, "purl": purl}
        for advisory in self._known.get(Release(identity, exact_version(identity, version)), ()):
            self._affected[advisory].add(reference)
        self._components.setdefault(
            reference,
            {
                "type": component_type,
                "name": visible(identity.partition(":")[2]),
                **{key: value for key, value in optional.items() if value},
                "properties": _properties(role, {"identity": identity}),
            },
        )
        return reference

    def document(self) -> Json:
        tool = {"type": "application", "name": "mcpscan", "version": __version__}
        vulnerabilities = [_vulnerability(*pair) for pair in self._affected.items()]
        return {
            "bomFormat": "CycloneDX",
            "specVersion": "1.6",
            "version": 1,
            "metadata": {
                "tools": {"components": [tool]},
                "component": {"bom-ref": _ROOT, "type": "application", "name": _ROOT},
            },
            "components": [
                {
                    **self._entry(reference, component),
                    **({} if reference in self._shipped else {"scope": "excluded"}),
                    "evidence": _evidence(self._places[reference]),
                }
                for reference, component in sorted(self._components.items())
            ],
            "services": [self._entry(*service) for service in sorted(self._services.items())],
            "dependencies": [
                {"ref": reference, "dependsOn": sorted(needed)}
                for reference, needed in sorted(self.needs.items())
            ],
            **({"vulnerabilities": vulnerabilities} if vulnerabilities else {}),
        }

    def _entry(self, reference: str, entry: Json) -> Json:
        marks = [] if reference in self._shipped else [{"name": "mcpscan:test", "value": "true"}]
        return {"bom-ref": reference, **entry, "properties": entry["properties"] + marks}


def _release(identity: str, version: str | None) -> str | None:
    """A range or a moving tag is no version for a vulnerability scanner to look up."""
    if identity.startswith(("oci:", "git:")):
        return None if version == "latest" else version
    exact, ecosystem = exact_version(identity, version), ecosystem_of(identity)
    return ecosystem.prefix + exact if exact and ecosystem else None


def _properties(role: str, facts: dict[str, str | None]) -> list[Json]:
    named = {"role": role, **facts}
    return [{"name": f"mcpscan:{k}", "value": visible(v)} for k, v in named.items() if v]


def _vulnerability(advisory: Advisory, references: set[str]) -> Json:
    return {
        "id": visible(advisory.id),
        "description": visible(advisory.summary),
        **({"ratings": [{"severity": "critical"}]} if advisory.malicious else {}),
        "affects": [{"ref": reference} for reference in sorted(references)],
    }


def _evidence(places: Iterable[tuple[str, int]]) -> Json:
    return {"occurrences": [{"location": visible(path), "line": n} for path, n in sorted(places)]}

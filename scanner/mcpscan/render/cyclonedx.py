"""A CycloneDX 1.6 bill of materials. Like the report, it has no serial number and no clock."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, unquote

from mcpscan.identity.naming import package_url
from mcpscan.model.records import Agent, Evidence, Sdk, Server
from mcpscan.model.version import __version__
from mcpscan.render.json import to_json
from mcpscan.render.text import View, visible
from mcpscan.report.report import Report

_ONE_RELEASE = re.compile(r"(?:==?)?(v?\d+(?:\.\d+)*(?:[-+.]?(?!x)[0-9A-Za-z][0-9A-Za-z.+-]*)?)")
# A URL with an unknown or hidden part is no endpoint. The official validator refuses `[::1]`.
_WHOLE_URL = re.compile(r"([a-z]+://[\w.-]+(?::\d+)?)(/[^*]*)?", re.ASCII)
_ROOT = "scanned-repository"

Json = dict[str, Any]


def render_cyclonedx(report: Report, view: View) -> str:
    bill = _Bill()
    for agent in report.agents:
        bill.add_agent(agent)
    servers = {server.id: server for server in report.servers}
    for edge in report.edges:
        bill.add_connection(visible(edge.agent), servers[edge.server], edge.evidence)
    for agent_id, to in report.delegations:
        bill.needs[visible(agent_id)].add(visible(to))
    for sdk in report.sdks:
        bill.add_sdk(sdk)
    return to_json(bill.document())


class _Bill:
    def __init__(self) -> None:
        self._components: dict[str, Json] = {}
        self._services: dict[str, Json] = {}
        self._places: dict[str, set[tuple[str, int]]] = defaultdict(set)
        self.needs: dict[str, set[str]] = defaultdict(set)

    def add_agent(self, agent: Agent) -> None:
        reference = visible(agent.id)
        facts = {"kind": agent.kind, "framework": agent.framework, "project": agent.project}
        self._components[reference] = {
            "type": "application",
            "name": visible(agent.name),
            "properties": _properties("agent", facts),
        }
        self._places[reference].add((agent.path, agent.line))
        self.needs[_ROOT].add(reference)

    def add_connection(self, agent: str, server: Server, evidence: tuple[Evidence, ...]) -> None:
        """A server that is used at two versions is two components, since advisories differ."""
        stated = {_release(server.identity, item.version) for item in evidence} - {None}
        for item in evidence:
            release = _release(server.identity, item.version)
            for version in [release] if release or not stated else stated:
                self._used(agent, self._server(server, version), item)
            if item.bridge:
                version = _release(item.bridge, item.bridge_version)
                self._used(
                    agent, self._package(item.bridge, version, "application", "bridge"), item
                )

    def add_sdk(self, sdk: Sdk) -> None:
        if sdk.identity:
            version = _release(sdk.identity, sdk.version)
            self._used(_ROOT, self._package(sdk.identity, version, "library", "sdk"), sdk)

    def _used(self, user: str, reference: str, at: Evidence | Sdk) -> None:
        self.needs[user].add(reference)
        self._places[reference].add((at.path, at.line))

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
        return {
            "bomFormat": "CycloneDX",
            "specVersion": "1.6",
            "version": 1,
            "metadata": {
                "tools": {"components": [tool]},
                "component": {"bom-ref": _ROOT, "type": "application", "name": _ROOT},
            },
            "components": [
                {"bom-ref": reference, **component, "evidence": _evidence(self._places[reference])}
                for reference, component in sorted(self._components.items())
            ],
            "services": [
                {"bom-ref": key, **entry} for key, entry in sorted(self._services.items())
            ],
            "dependencies": [
                {"ref": reference, "dependsOn": sorted(needed)}
                for reference, needed in sorted(self.needs.items())
            ],
        }


def _release(identity: str, version: str | None) -> str | None:
    """A range or a moving tag is no version for a vulnerability scanner to look up."""
    kind = identity.partition(":")[0]
    if not version or kind not in ("npm", "pypi", "go", "oci", "git"):
        return None
    if kind in ("oci", "git"):
        return None if version == "latest" else version
    exact = _ONE_RELEASE.fullmatch(version)
    # To npm and Go, `1.2` is a range.
    if not exact or ".x" in version.lower() or (kind != "pypi" and version.count(".") < 2):
        return None
    return exact[1]


def _properties(role: str, facts: dict[str, str | None]) -> list[Json]:
    named = {"role": role, **facts}
    return [{"name": f"mcpscan:{k}", "value": visible(v)} for k, v in named.items() if v]


def _evidence(places: Iterable[tuple[str, int]]) -> Json:
    return {"occurrences": [{"location": visible(path), "line": n} for path, n in sorted(places)]}

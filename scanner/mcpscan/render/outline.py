"""A report arranged for reading, in the words that the table, Markdown and pictures share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcpscan.model.records import DYNAMIC, Agent, Edge, Evidence, Server
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.shipped import without_runtime_duplicates

_TRANSPORTS = {"streamable_http": "http", "in_process": "in-process"}
_METHODS = {
    "code_scan": "code",
    "dependencies": "deps",
    "config_files": "config",
    "claude_desktop": "desktop",
}


class Section(NamedTuple):
    agent: Agent
    connections: list[tuple[Server, Edge]]
    delegates: list[Agent]
    # The servers that it has only through delegation, each with the nearest agent that holds it.
    reaches: list[tuple[Server, Agent]]


def is_test_only(edge: Edge) -> bool:
    return all(item.test for item in edge.evidence)


def outline(report: Report, *, with_tests: bool) -> list[Section]:
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    connections: dict[str, list[tuple[Server, Edge]]] = defaultdict(list)
    for edge in report.edges:
        if with_tests or not is_test_only(edge):
            connections[edge.agent].append((servers[edge.server], edge))
    delegates = delegates_by_agent(report.delegations)
    sections = []
    for agent in sorted(report.agents, key=lambda a: (a.test, a.project, a.path, a.line)):
        holders: dict[str, str] = {}
        for holder in reachable([agent.id], delegates):
            for server, _ in connections[holder]:
                holders.setdefault(server.id, holder)
        if holders or (agent.kind == "host" and (with_tests or not agent.test)):
            reaches = [(servers[s], agents[a]) for s, a in holders.items() if a != agent.id]
            own_delegates = [agents[to] for to in delegates.get(agent.id, ())]
            sections.append(Section(agent, connections[agent.id], own_delegates, reaches))
    return sections


def agent_kind(agent: Agent) -> str:
    return (agent.framework or "agent") if agent.kind == "declared" else agent.kind


def server_label(server: Server) -> str:
    if server.identity == DYNAMIC and server.name != DYNAMIC:
        return f"{DYNAMIC} ({server.name})"
    return server.identity


def transports(edge: Edge) -> str:
    named = (item.transport for item in edge.evidence if item.transport)
    return ", ".join(distinct(map(transport_name, named)))


def transport_name(transport: str) -> str:
    return _TRANSPORTS.get(transport, transport)


def methods(edge: Edge) -> str:
    return "+".join(_METHODS.get(method, method) for method in edge.methods)


def versions(edge: Edge) -> list[str]:
    return distinct(item.version for item in edge.evidence)


def is_disabled(edge: Edge) -> bool:
    uses = _uses(edge)
    return bool(uses) and all(item.enabled is False for item in uses)


def is_inferred(edge: Edge) -> bool:
    """It was recognised by its shape alone: no client was seen to take it."""
    uses = _uses(edge)
    return bool(uses) and all(item.inferred for item in uses)


def details(server: Server, edge: Edge) -> Iterator[tuple[str, list[str]]]:
    """What is known about a connection beyond its ends, as labelled lists. None is empty."""
    evidence = edge.evidence
    credentials = distinct(
        f"{found.name} ({'hard-coded' if found.source == 'literal' else 'reference'})"
        for item in evidence
        for found in item.credentials
    )
    labelled = {
        "why": distinct([server.reason]),
        "likely": distinct([server.likely]),
        "deployed": list(server.deployed_as),
        "state": ["disabled"] * is_disabled(edge)
        + ["inferred"] * is_inferred(edge)
        + ["undeclared"] * edge.undeclared,
        "target": distinct(item.target for item in evidence),
        "grants": distinct(grant for item in evidence for grant in item.grants),
        "version": versions(edge),
        "registry": distinct(item.registry for item in evidence),
        "bridge": distinct(item.bridge for item in evidence),
        "tools": list(edge.tools),
        "allowed": _allowed_tools(edge),
        "approval": distinct(item.approval for item in evidence),
        "credentials": credentials,
    }
    return ((label, values) for label, values in labelled.items() if values)


def _allowed_tools(edge: Edge) -> list[str]:
    lists = [item.allowed_tools for item in _uses(edge)]
    if all(tools is None for tools in lists):
        return []
    names = sorted({tool for tools in lists for tool in tools or ()}) or ["(none)"]
    return [*names, "(unrestricted in one place or more)"] if None in lists else names


def _uses(edge: Edge) -> list[Evidence]:
    """A manifest says nothing on how a server is used."""
    return [item for item in without_runtime_duplicates(edge) if item.method != "dependencies"]


def distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(value for value in values if value))

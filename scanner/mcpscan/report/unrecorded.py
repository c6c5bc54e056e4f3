"""What a saved report cannot be compared on, since it did not record that."""

from collections.abc import Iterator
from dataclasses import replace

from mcpscan.identity.exact import hides_host
from mcpscan.model.records import Agent, Evidence, Server
from mcpscan.report.report import Report
from mcpscan.report.unjudged import UNRESOLVED


def filled_in(base: Report, report: Report) -> Report:
    """The base, taken to have had what the report has wherever its release recorded nothing."""
    if not base.unrecorded:
        return base
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    if not base.records(Agent, "capabilities"):
        filled = (replace(a, capabilities=agents.get(a.id, a).capabilities) for a in base.agents)
        base = replace(base, agents=tuple(filled))
    if not base.records(Report, "definitions"):
        joined = (
            replace(old, definition=new.definition, capabilities=new.capabilities)
            for old in base.servers
            for new in [servers.get(old.id, old)]
        )
        base = replace(base, definitions=report.definitions, servers=tuple(joined))
    if not base.records(Evidence, "inferred"):
        base = _with_guesses(base, report)
    return base


def _with_guesses(base: Report, report: Report) -> Report:
    """That release sought no entries by their shape, and fewer unresolved clients."""
    known = {(edge.agent, edge.server) for edge in base.edges}
    edges = [
        edge
        for edge in report.edges
        if (edge.agent, edge.server) not in known and all(item.inferred for item in edge.evidence)
    ]
    agents = {edge.agent for edge in edges} - {agent.id for agent in base.agents}
    servers = {edge.server for edge in edges} - {server.id for server in base.servers}
    return replace(
        base,
        agents=(*base.agents, *(agent for agent in report.agents if agent.id in agents)),
        servers=(*base.servers, *(server for server in report.servers if server.id in servers)),
        edges=(*base.edges, *edges),
        diagnostics=(*base.diagnostics, *(d for d in report.diagnostics if d.code == UNRESOLVED)),
    )


def skipped_fields(base: Report) -> set[str]:
    """The names of the marks and differences that would rest on a field that the base lacks."""
    skipped = set() if base.records(Evidence, "grants") else {"grants", "restrictions"}
    return skipped if base.records(Server, "deployed_as") else skipped | {"deployed_as"}


def not_compared(base: Report, report: Report) -> Iterator[str]:
    """Of a saved base. Only what the report has is worth a mention."""
    evidence = [item for edge in report.edges for item in edge.evidence]
    lacking = {
        "grants": (Evidence, "grants", evidence),
        "launchers' targets": (Evidence, "target", evidence),
        "deployed values": (Server, "deployed_as", report.servers),
        "the repository's own servers": (Report, "definitions", [report]),
        "inferred entries": (Evidence, "inferred", evidence),
    }
    for name, (record, field, items) in lacking.items():
        if not base.records(record, field) and any(getattr(item, field) for item in items):
            yield name
    if not base.records(Evidence, "inferred") and any(
        found.code == UNRESOLVED for found in report.diagnostics
    ):
        yield "unresolved clients"
    addresses = [
        *(name for server in report.servers for name in (server.identity, *server.deployed_as)),
        *(f"url:{item.registry}" for item in evidence if item.registry),
    ]
    if any(map(hides_host, addresses)):
        yield "hidden hosts"
    if any(item.command for item in evidence):
        yield "hidden arguments"

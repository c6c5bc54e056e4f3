"""The part of a report that answers "who uses this?" or "what can this reach?"."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.findings import EdgeChange, Finding
from mcpscan.model.records import Delegation, Edge, Server
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report


def selected(report: Report, *, servers: Sequence[str] = (), agents: Sequence[str] = ()) -> Report:
    """An edge stays if its server is one of `servers` and one of `agents` can reach it."""
    if not servers and not agents:
        return report
    named = [a.id for a in report.agents if _matches(agents, a.id, a.name, a.repository)]
    ids = set(reachable(named, delegates_by_agent(report.delegations)))
    by_id = {server.id: server for server in report.servers}
    edges = [e for e in report.edges if e.agent in ids and _uses(servers, e, by_id[e.server])]
    if servers:
        ids &= _holders_and_delegators(report, edges)
    part = _only(report, ids, edges)
    sdks = [
        sdk
        for sdk in report.sdks
        if not agents and _matches(servers, sdk.name, *_spellings(sdk.identity))
    ]
    # A server that the repository builds is an answer even if no agent uses it.
    definitions = [
        item
        for item in report.definitions
        if item in part.definitions or (not agents and _is_named(servers, item))
    ]
    places = {(sdk.path, sdk.line) for sdk in sdks}
    places.update(place for item in definitions for place in places_of(item))
    pairs = {(edge.agent, edge.server) for edge in edges}

    def is_relevant(finding: Finding) -> bool:
        if finding.agent is None:
            return (finding.path, finding.line) in places
        return (finding.agent, finding.server) in pairs if finding.server else finding.agent in ids

    def changes(listed: tuple[EdgeChange, ...]) -> tuple[EdgeChange, ...]:
        return tuple(
            change
            for change in listed
            if (change.agent, change.server) in pairs
            or (
                _matches(agents, change.agent, change.agent_name)
                and _matches(servers, change.server, *_spellings(change.identity))
            )
        )

    old = report.changes
    return replace(
        part,
        sdks=tuple(sdks),
        definitions=tuple(definitions),
        file_flaws=(),
        findings=tuple(filter(is_relevant, report.findings)),
        # What went unread may hold more of the answer.
        diagnostics=tuple(item for item in report.diagnostics if item.code in UNREAD_CODES),
        changes=old
        and replace(
            old,
            added=changes(old.added),
            removed=changes(old.removed),
            changed=changes(old.changed),
            moved=changes(old.moved),
            agents=tuple(c for c in old.agents if _matches(agents, c.id, c.name)),
            definitions=tuple(c for c in old.definitions if c.id in {d.id for d in definitions}),
        ),
    )


def with_edges(report: Report, edges: Sequence[Edge]) -> Report:
    """With these edges in place of its own, and only the nodes that they concern."""
    return _only(report, _holders_and_delegators(report, edges), edges)


def _only(report: Report, agents: set[str], edges: Sequence[Edge]) -> Report:
    used = {edge.server for edge in edges}
    servers = tuple(server for server in report.servers if server.id in used)
    built = {server.definition for server in servers}
    return replace(
        report,
        agents=tuple(agent for agent in report.agents if agent.id in agents),
        servers=servers,
        definitions=tuple(item for item in report.definitions if item.id in built),
        edges=tuple(edges),
        delegations=tuple(item for item in report.delegations if agents.issuperset(item)),
    )


def _holders_and_delegators(report: Report, edges: Iterable[Edge]) -> set[str]:
    backwards = delegates_by_agent(Delegation(to, agent) for agent, to in report.delegations)
    return set(reachable((edge.agent for edge in edges), backwards))


def _uses(globs: Sequence[str], edge: Edge, server: Server) -> bool:
    bridges = (name for item in edge.evidence for name in _spellings(item.bridge))
    names = server.id, server.name, server.purl, server.likely, *_spellings(server.identity)
    return _matches(globs, *names, *bridges)


def _is_named(globs: Sequence[str], definition: Definition) -> bool:
    names = (name for identity in definition.identities for name in _spellings(identity))
    return _matches(globs, definition.id, definition.name, *names)


def places_of(definition: Definition) -> set[tuple[str, int]]:
    tools = definition.tools
    effects = [effect for tool in tools for effect in tool.effects]
    return {(item.path, item.line) for items in ([definition], tools, effects) for item in items}


def _spellings(identity: str | None) -> tuple[str, ...]:
    """An advisory names a package without its registry."""
    return (identity, identity.partition(":")[2]) if identity else ()


def _matches(globs: Sequence[str], *names: str | None) -> bool:
    """No globs is no condition. A name with brackets in it still matches itself."""
    return not globs or any(
        name == glob or fnmatchcase(name.casefold(), glob.casefold())
        for glob in globs
        for name in names
        if name
    )

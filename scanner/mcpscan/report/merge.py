"""Merges the extractors' sightings into one graph of agents and servers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mcpscan.identity.naming import describe_server, likely_server
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import (
    DYNAMIC,
    METHOD_WEIGHTS,
    ROOT_PROJECT,
    Agent,
    Delegation,
    Edge,
    Evidence,
    Server,
)
from mcpscan.report.connections import PROGRAM, Connection, connections_of
from mcpscan.report.joining import joined, unknown_tools
from mcpscan.report.ordering import evidence_order, in_order
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report


def merge(extractions: Sequence[Extraction], min_confidence: float = 0) -> Report:
    sightings = [
        sighting
        for extraction in extractions
        for sighting in extraction.sightings
        if METHOD_WEIGHTS[sighting.evidence.method] >= min_confidence
    ]
    sightings.sort(key=_sighting_order)
    connections = connections_of(sightings)
    edges = list(_edges(connections))
    mentioned = [agent for extraction in extractions for agent in extraction.agents]
    mentioned += [sighting.agent for sighting in sightings if sighting.agent]
    own = {pair for extraction in extractions for pair in extraction.program_capabilities}
    agents = _programs(edges, own) | _one_of_each(mentioned)
    delegations = {
        delegation
        for extraction in extractions
        for delegation in extraction.delegations
        if delegation.agent in agents and delegation.to in agents
    }
    connected = _connected(edges, delegations)
    definitions = (found for extraction in extractions for found in extraction.definitions)
    report = joined(
        Report(
            agents=tuple(a for a in agents.values() if a.id in connected or a.kind == "host"),
            servers=tuple(_servers(connections)),
            edges=tuple(edges),
            delegations=tuple(d for d in delegations if d.to in connected and d.agent != d.to),
            sdks=tuple({sdk for extraction in extractions for sdk in extraction.sdks}),
            diagnostics=tuple({d for extraction in extractions for d in extraction.diagnostics}),
            file_flaws=tuple(flaw for found in extractions for flaw in found.file_flaws),
            definitions=tuple(definitions),
        )
    )
    return in_order(replace(report, diagnostics=(*report.diagnostics, *set(unknown_tools(report)))))


def _sighting_order(sighting: Sighting) -> tuple[object, ...]:
    evidence = sighting.evidence
    return evidence.test, evidence.path, evidence.line, sighting.name or "", sighting.identity


def _edges(connections: list[Connection]) -> Iterator[Edge]:
    grouped: dict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for agent, server, sighting in connections:
        grouped[agent, server].append(sighting)
    for (agent, server), sightings in grouped.items():
        # What a test calls says nothing of the program that it shares an edge with.
        callers = [sighting for sighting in sightings if not sighting.evidence.test] or sightings
        tools = (tool for sighting in callers for tool in sighting.tools)
        edge = edge_of(agent, server, (sighting.evidence for sighting in sightings), tools)
        yield replace(edge, undeclared=all(sighting.undeclared for sighting in sightings))


def edge_of(agent: str, server: str, found: Iterable[Evidence], tools: Iterable[str]) -> Edge:
    distinct = {(item, item.hidden_server): item for item in found}
    evidence = sorted(distinct.values(), key=evidence_order)
    methods = tuple(dict.fromkeys(item.method for item in evidence))
    confidence = round(sum(METHOD_WEIGHTS[method] for method in methods) / len(methods), 1)
    return Edge(agent, server, confidence, methods, tuple(sorted(set(tools))), tuple(evidence))


def _servers(connections: list[Connection]) -> Iterator[Server]:
    grouped: dict[str, list[Sighting]] = defaultdict(list)
    for _, server, sighting in connections:
        grouped[server].append(sighting)
    for server, sightings in grouped.items():
        identity = sightings[0].identity
        names = (s.name for s in sorted(sightings, key=_sighting_order) if s.name)
        facts = describe_server(identity, next(names, None))
        described = Server(server, identity, facts.name, facts.purl, tuple(facts.capabilities))
        yield _with_doubt(described, sightings) if identity == DYNAMIC else described


def _with_doubt(server: Server, sightings: list[Sighting]) -> Server:
    tools = {tool for s in sightings for tool in (*s.tools, *(s.evidence.allowed_tools or ()))}
    return replace(
        server,
        reason=sightings[0].reason or "a value that is not in the repository",
        likely=likely_server(sorted(tools)) if tools else None,
        deployed_as=tuple(sorted({name for s in sightings for name in s.deployed_as})),
    )


def _programs(edges: list[Edge], capabilities: set[tuple[str, str]]) -> dict[str, Agent]:
    """A project that connects with no agent object stands at its first piece of evidence."""
    places: dict[str, list[tuple[bool, str, int]]] = defaultdict(list)
    for edge in edges:
        if edge.agent.startswith(PROGRAM):
            places[edge.agent] += [(item.test, item.path, item.line) for item in edge.evidence]
    programs = {}
    for agent, found in places.items():
        project = agent.removeprefix(PROGRAM)
        name = "(root)" if project == ROOT_PROJECT else project.rpartition("/")[2]
        test, path, line = min(found)
        own = tuple(sorted(capability for owner, capability in capabilities if owner == project))
        programs[agent] = Agent(
            agent, name, "program", None, project, path, line, test, capabilities=own
        )
    return programs


def _one_of_each(agents: Iterable[Agent]) -> dict[str, Agent]:
    """A host can be met in several files, of which one states its permission mode."""
    chosen: dict[str, Agent] = {}
    for agent in sorted(
        set(agents), key=lambda a: (a.permission_mode is None, a.test, a.path, a.line, repr(a))
    ):
        first = chosen.setdefault(agent.id, agent)
        capabilities = tuple(sorted({*first.capabilities, *agent.capabilities}))
        chosen[agent.id] = replace(first, capabilities=capabilities)
    return chosen


def _connected(edges: list[Edge], delegations: Iterable[Delegation]) -> set[str]:
    """The agents that have an edge, or reach one by delegating."""
    delegators = delegates_by_agent(Delegation(to, agent) for agent, to in delegations)
    return set(reachable((edge.agent for edge in edges), delegators))

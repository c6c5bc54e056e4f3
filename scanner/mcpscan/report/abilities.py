"""What each agent can do, and by which route: its own tools, its servers and its delegates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from mcpscan.model.definitions import DefinedTool, Definition
from mcpscan.model.records import Agent, Evidence, Place, Server
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.shipped import is_test_edge, telling_evidence


class Route(NamedTuple):
    """One source of capabilities: an agent's own tools, or one of its servers."""

    # The agent that has the tools or the server: the one asked about, or one it delegates to.
    holder: Agent
    # None stands for the holder's own tools.
    server: Server | None
    # Empty for an unclassified server, and for one whose allow-list leaves only inert tools.
    capabilities: tuple[str, ...]
    place: Place
    # The tools of the server's definition that the allow-list leaves.
    tools: tuple[DefinedTool, ...] = ()

    @property
    def steered(self) -> tuple[str, ...]:
        """The capabilities whose command, path, SQL or host a tool's argument chooses."""
        effects = (effect for tool in self.tools for effect in tool.effects)
        return tuple(sorted({effect.kind for effect in effects if effect.steered}))


class Abilities(NamedTuple):
    # The agent's own routes come first, then those of its delegates, the nearest first.
    routes: tuple[Route, ...]

    @property
    def capabilities(self) -> tuple[str, ...]:
        return tuple(sorted({name for route in self.routes for name in route.capabilities}))

    @property
    def unclassified(self) -> tuple[Server, ...]:
        """The servers in reach of which no capability is known. They are not known harmless."""
        servers = (route.server for route in self.routes if route.server)
        return tuple(dict.fromkeys(server for server in servers if not server.capabilities))

    def routes_to(self, capability: str) -> tuple[Route, ...]:
        return tuple(route for route in self.routes if capability in route.capabilities)


def abilities_of(report: Report) -> dict[str, Abilities]:
    """By agent id. A connection that is disabled, or that only tests make, gives nothing."""
    held: dict[str, list[Route]] = defaultdict(list)
    for route in _direct_routes(report):
        held[route.holder.id].append(route)
    delegates = delegates_by_agent(report.delegations)
    return {
        agent.id: Abilities(
            tuple(route for holder in reachable([agent.id], delegates) for route in held[holder])
        )
        for agent in report.agents
    }


def usable(
    server: Server, definitions: Mapping[str, Definition], uses: Sequence[Evidence]
) -> tuple[tuple[str, ...], tuple[DefinedTool, ...]]:
    """The server's capabilities and defined tools, less what the allow-lists of `uses` rule out."""
    definition = definitions.get(server.definition or "")
    if definition is None:
        return server.capabilities, ()
    if any(use.allowed_tools is None for use in uses):
        return server.capabilities, definition.tools
    patterns = {pattern for use in uses for pattern in use.allowed_tools or ()}
    matches = [[t for t in definition.tools if fnmatchcase(t.name, p)] for p in patterns]
    tools = tuple(tool for tool in definition.tools if any(tool in found for found in matches))
    # A tool that was not found, or not followed to its end, could do whatever the server can.
    if not all(matches) or not all(tool.followed for tool in tools):
        return server.capabilities, tools
    ruled_out = set(definition.capabilities) - {e.kind for tool in tools for e in tool.effects}
    return tuple(name for name in server.capabilities if name not in ruled_out), tools


def _direct_routes(report: Report) -> Iterator[Route]:
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    definitions = {definition.id: definition for definition in report.definitions}
    for agent in report.agents:
        if agent.capabilities:
            yield Route(agent, None, agent.capabilities, Place(agent.path, agent.line))
    for edge in report.edges:
        agent, server = agents[edge.agent], servers[edge.server]
        uses = [
            item
            for item in telling_evidence(agent, edge)
            if item.enabled is not False and item.allowed_tools != ()
        ]
        if uses and (agent.test or not is_test_edge(agent, edge)):
            capabilities, tools = usable(server, definitions, uses)
            yield Route(agent, server, capabilities, Place(uses[0].path, uses[0].line), tools)

"""What the batches found, and its assembly into one extraction. Nothing here is raw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mcpscan.extract.clients.duplicates import Usages, without_duplicates
from mcpscan.extract.clients.found import AgentSite, Connection, ConnectionKey, Usage
from mcpscan.identity.seal import seal_name, seal_names
from mcpscan.index.program import ProgramIndex
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import MAX_TRACE, Agent, Delegation, Place, Sdk
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import is_test

_UNRESOLVED = "an MCP client is used here, but no connection to a server was found"


class Outcome:
    def __init__(self) -> None:
        self.uses: dict[ConnectionKey, list[Usage]] = {}
        # By a call and the tool that it names: the servers that it may go to.
        self.calls: dict[tuple[Place, str], set[ConnectionKey]] = {}
        # By project and server's name: the tools that a list names as `mcp__server__tool`.
        self.listed_tools: dict[tuple[str, str | None], set[str]] = {}
        # Entries that a page only shows.
        self.snippets: set[Place] = set()
        self.delegations: set[tuple[AgentSite, AgentSite]] = set()
        # The first line of each file that uses a client library.
        self.clients: dict[str, int] = {}
        self.reached: set[str] = set()
        # Files in test folders that the product imports.
        self.promoted: set[str] = set()
        self.sdks: list[Sdk] = []
        self.diagnostics: list[Diagnostic] = []

    def add(self, connection: Connection, trace: Sequence[Place], agent: AgentSite | None) -> None:
        steps = tuple(dict.fromkeys((*trace, connection.site)))
        use = Usage(
            connection.sighting,
            agent,
            steps,
            connection.refinements,
            connection.from_shape,
            connection.is_weak,
            connection.site,
        )
        self.uses.setdefault(connection.key, []).append(use)
        if not (connection.is_weak and connection.sighting.evidence.inferred):
            self.reached.update(place.path for place in steps)

    def add_tool(self, connection: Connection, tool: str, servers: list[str], place: Place) -> None:
        self.reached.add(place.path)
        if not connection.owns(tool) and connection.sighting.name not in servers:
            return
        prefix = None if connection.is_known_for(tool) else connection.prefix_of(tool)
        if prefix and (connection.namespaced or prefix[-1] in "./"):
            tool = tool.removeprefix(prefix)
        for name in seal_names([tool]):
            self.calls.setdefault((place, name), set()).add(connection.key)

    def add_listed_tool(self, project: str, server: str, tool: str) -> None:
        self.listed_tools.setdefault((project, seal_name(server)), set()).update(seal_names([tool]))

    def note_promoted(self, index: ProgramIndex) -> None:
        paths = {*self.reached, *(site.place.path for pair in self.delegations for site in pair)}
        self.promoted = {path for path in paths if is_test(path) and not index.is_test(path)}

    def absorb(self, other: Outcome) -> None:
        for key, uses in other.uses.items():
            self.uses.setdefault(key, []).extend(uses)
        for call, keys in other.calls.items():
            self.calls.setdefault(call, set()).update(keys)
        for server, tools in other.listed_tools.items():
            self.listed_tools.setdefault(server, set()).update(tools)
        self.snippets |= other.snippets
        self.delegations |= other.delegations
        self.clients |= other.clients
        self.reached |= other.reached
        self.promoted |= other.promoted
        self.sdks += other.sdks
        self.diagnostics += other.diagnostics

    def assembled(self, tree: Tree) -> Extraction:
        real = {
            key: uses
            for key, uses in self.uses.items()
            if key[:2] not in self.snippets or not all(use.from_shape for use in uses)
        }
        kept = without_duplicates(real, tree)
        called = _tools_by_server(self.calls, kept)
        sites = [use.agent for uses in kept.values() for use in uses if use.agent]
        sites += (site for pair in self.delegations for site in pair)
        agents = _agents(tree, sites, self.promoted)
        in_order = sorted(self.sdks, key=lambda sdk: (is_test(sdk.path), sdk.path), reverse=True)
        sdks = {(tree.project_of(sdk.path), sdk.name): sdk for sdk in in_order}
        extraction = Extraction(agents=list(agents.values()), sdks=list(sdks.values()))
        for key, uses in kept.items():
            for use in uses:
                evidence = replace(use.sighting.evidence, trace=_trace(use))
                tools = {*use.sighting.tools, *called.get(key, ())}
                if use.from_shape and evidence.allowed_tools is None:
                    tools |= self.listed_tools.get((use.sighting.project, use.sighting.name), set())
                extraction.sightings.append(
                    replace(
                        use.sighting,
                        evidence=evidence,
                        agent=agents[use.agent] if use.agent else use.sighting.agent,
                        tools=tuple(sorted(tools)),
                    )
                )
        extraction.delegations = [
            Delegation(agents[a].id, agents[b].id) for a, b in self.delegations
        ]
        unresolved = [
            (p, n) for p, n in self.clients.items() if p not in self.reached and not is_test(p)
        ]
        extraction.diagnostics = list(dict.fromkeys(self.diagnostics))
        extraction.diagnostics += [
            Diagnostic("unresolved-client", *place, _UNRESOLVED) for place in unresolved
        ]
        return extraction


def _tools_by_server(
    calls: dict[tuple[Place, str], set[ConnectionKey]], kept: Usages
) -> dict[ConnectionKey, set[str]]:
    """A call that may go to any row of a table of allow-lists goes only to those that list it."""
    found: dict[ConnectionKey, set[str]] = {}
    for (_, tool), keys in calls.items():
        lists = {
            key: use.sighting.evidence.allowed_tools for key in keys for use in kept.get(key, ())
        }
        is_table = len({*filter(None, lists.values())}) > 1
        for key, allowed in lists.items():
            if not is_table or tool in (allowed or ()):
                found.setdefault(key, set()).add(tool)
    return found


def _trace(use: Usage) -> tuple[Place, ...]:
    """Where there are too many steps, each file keeps one before any keeps two."""
    evidence = use.sighting.evidence
    steps = [place for place in use.trace if place != (evidence.path, evidence.line)]
    seen: Counter[str] = Counter()
    ranked = []
    for index, place in enumerate(steps):
        seen[place.path] += 1
        ranked.append((seen[place.path], index))
    return tuple(steps[index] for index in sorted(index for _, index in sorted(ranked)[:MAX_TRACE]))


def _agents(tree: Tree, sites: Iterable[AgentSite], promoted: set[str]) -> dict[AgentSite, Agent]:
    """Ids hold no line numbers: agents with one label in one file are numbered in order."""
    agents, counts = {}, Counter[tuple[str, str]]()
    for site in sorted(set(sites), key=lambda site: (site.place, site.at, site.name, str(site))):
        path = site.place.path
        counts[path, site.label] += 1
        number = counts[path, site.label]
        agents[site] = Agent(
            f"declared:{path}#{site.label}" + (f"~{number}" if number > 1 else ""),
            site.name,
            "declared",
            site.framework,
            tree.project_of(path),
            *site.place,
            is_test(path) and path not in promoted,
            site.permission_mode,
        )
    return agents

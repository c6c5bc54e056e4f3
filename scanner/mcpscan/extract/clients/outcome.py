"""What the batches found, and its assembly into one extraction. Nothing here is raw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mcpscan.extract.clients.found import AgentSite, Connection, ConnectionKey
from mcpscan.identity.seal import seal_names
from mcpscan.index.program import ProgramIndex
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import MAX_TRACE, Agent, Delegation, Place, Sdk
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import is_test

_UNRESOLVED = "an MCP client is used here, but no connection to a server was found"


class Reach(NamedTuple):
    sighting: Sighting
    agent: AgentSite | None
    trace: tuple[Place, ...]
    refinements: int
    from_shape: bool
    is_weak: bool


class Outcome:
    def __init__(self) -> None:
        self.uses: dict[ConnectionKey, list[Reach]] = {}
        self.tools: dict[ConnectionKey, set[str]] = {}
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
        use = Reach(
            connection.sighting,
            agent,
            steps,
            connection.refinements,
            connection.from_shape,
            connection.is_weak,
        )
        self.uses.setdefault(connection.key, []).append(use)
        self.reached.update(place.path for place in steps)

    def add_tool(self, connection: Connection, tool: str, servers: list[str], place: Place) -> None:
        self.reached.add(place.path)
        if not connection.owns(tool) and connection.sighting.name not in servers:
            return
        prefix = None if connection.is_known_for(tool) else connection.prefix_of(tool)
        if prefix and (connection.namespaced or prefix[-1] in "./"):
            tool = tool.removeprefix(prefix)
        self.tools.setdefault(connection.key, set()).update(seal_names([tool]))

    def note_promoted(self, index: ProgramIndex) -> None:
        paths = {*self.reached, *(site.place.path for pair in self.delegations for site in pair)}
        self.promoted = {path for path in paths if is_test(path) and not index.is_test(path)}

    def absorb(self, other: Outcome) -> None:
        for key, uses in other.uses.items():
            self.uses.setdefault(key, []).extend(uses)
        for key, tools in other.tools.items():
            self.tools.setdefault(key, set()).update(tools)
        self.delegations |= other.delegations
        self.clients |= other.clients
        self.reached |= other.reached
        self.promoted |= other.promoted
        self.sdks += other.sdks
        self.diagnostics += other.diagnostics

    def assembled(self, tree: Tree) -> Extraction:
        kept = {key: _best(uses) for key, uses in self.uses.items()}
        _drop_weak(kept)
        _drop_bare_runners(kept)
        _drop_repeated_shapes(kept)
        _drop_failed_guesses(kept, tree)
        sites = [use.agent for uses in kept.values() for use in uses if use.agent]
        sites += (site for pair in self.delegations for site in pair)
        agents = _agents(tree, sites, self.promoted)
        in_order = sorted(self.sdks, key=lambda sdk: (is_test(sdk.path), sdk.path), reverse=True)
        sdks = {(tree.project_of(sdk.path), sdk.name): sdk for sdk in in_order}
        extraction = Extraction(agents=list(agents.values()), sdks=list(sdks.values()))
        for key, uses in kept.items():
            for use in uses:
                evidence = replace(use.sighting.evidence, trace=_trace(use))
                extraction.sightings.append(
                    replace(
                        use.sighting,
                        evidence=evidence,
                        agent=agents[use.agent] if use.agent else use.sighting.agent,
                        tools=tuple(sorted({*use.sighting.tools, *self.tools.get(key, ())})),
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


def _best(uses: list[Reach]) -> list[Reach]:
    """One use for each agent and form of the connection. A wrapper's supersedes the bare one."""
    if any(use.agent for use in uses):
        uses = [use for use in uses if use.agent]
    by_agent: dict[AgentSite | None, list[Reach]] = {}
    for use in uses:
        by_agent.setdefault(use.agent, []).append(use)
    kept: dict[object, Reach] = {}
    for agent, own in by_agent.items():
        own = [use for use in own if not use.from_shape] or own
        most = max(use.refinements for use in own) if agent is None else 0
        for use in (use for use in own if use.refinements >= most):
            evidence = use.sighting.evidence
            form = (
                agent,
                use.sighting.project,
                evidence.transport,
                evidence.version,
                evidence.registry,
                evidence.allowed_tools,
                evidence.approval,
                evidence.approved_tools,
            )
            first = kept.setdefault(form, use)
            merged = replace(
                first.sighting,
                evidence=replace(
                    first.sighting.evidence,
                    test=first.sighting.evidence.test and evidence.test,
                    credentials=tuple(
                        sorted({*first.sighting.evidence.credentials, *evidence.credentials})
                    ),
                ),
                tools=(*first.sighting.tools, *use.sighting.tools),
            )
            kept[form] = first._replace(
                sighting=merged, trace=tuple(dict.fromkeys(first.trace + use.trace))
            )
    return list(kept.values())


def _drop_weak(kept: dict[ConnectionKey, list[Reach]]) -> None:
    """A weak `dynamic` stands only in a file that no other connection passes through."""
    explained = {
        p.path for uses in kept.values() for use in uses if not use.is_weak for p in use.trace
    }
    for key in [key for key, uses in kept.items() if all(use.is_weak for use in uses)]:
        if key[0] in explained:
            del kept[key]


def _drop_bare_runners(kept: dict[ConnectionKey, list[Reach]]) -> None:
    """`npx` alone, at a site that also runs it with a package, has only lost its arguments."""
    evidence = {key: uses[0].sighting.evidence for key, uses in kept.items()}
    runners = {(*key[:2], own.command) for key, own in evidence.items() if own.args}
    for key, own in evidence.items():
        if key[2].startswith("command:") and not own.args and (*key[:2], own.command) in runners:
            del kept[key]


def _drop_repeated_shapes(kept: dict[ConnectionKey, list[Reach]]) -> None:
    """A literal that a client was seen to read is that client's connection, not a second one."""
    read = {
        (place.path, place.line + offset, identity)
        for (_, _, identity), uses in kept.items()
        for use in uses
        if not use.from_shape
        for place in use.trace
        for offset in (0, -1)
    }
    for key in [
        key
        for key, uses in kept.items()
        if key in read and all(u.from_shape and not u.agent for u in uses)
    ]:
        del kept[key]


def _drop_failed_guesses(kept: dict[ConnectionKey, list[Reach]], tree: Tree) -> None:
    """Code that tries several folders for one script runs the one that is there."""
    attempts: dict[tuple[str, int, str], list[ConnectionKey]] = {}
    for key in kept:
        if key[2].startswith("local:"):
            attempts.setdefault(
                (*key[:2], key[2].removeprefix("local:").rpartition("/")[2]), []
            ).append(key)
    for keys in attempts.values():
        absent = [key for key in keys if not tree.has_file(key[2].removeprefix("local:"))]
        beyond = [key for key in absent if key[2].startswith("local:../")]
        for key in absent if len(absent) < len(keys) else beyond[len(beyond) == len(keys) :]:
            del kept[key]


def _trace(use: Reach) -> tuple[Place, ...]:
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

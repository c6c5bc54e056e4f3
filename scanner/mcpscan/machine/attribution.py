"""Puts what was seen at run time on the edge that declares it, or on a new one."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mcpscan.identity.naming import describe_server, likely_server
from mcpscan.machine.processes.links import Client, Link
from mcpscan.machine.processes.logs import Call
from mcpscan.machine.processes.servers import same_server
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Agent, Evidence, Place
from mcpscan.report.connections import connections_of
from mcpscan.report.merge import merge
from mcpscan.rulebook.hosts import hosts
from mcpscan.tree.base import Tree
from mcpscan.tree.listing import shown


class Attribution:
    def __init__(self, tree: Tree, static: Sequence[Extraction]) -> None:
        self._tree = tree
        self._agents = {agent.id: agent for agent in merge(static).agents}
        connections = connections_of([s for extraction in static for s in extraction.sightings])
        # Each carries the agent that the merge will give it.
        self._declared = [replace(s, agent=self._agents[agent]) for agent, _, s in connections]
        self.identities = {sighting.identity for sighting in self._declared} - {DYNAMIC}
        self.diagnostics: set[Diagnostic] = set()

    def of_link(self, link: Link) -> list[Sighting]:
        client = link.client._replace(script=link.client.script and shown(link.client.script))
        identities = {known for known in self.identities if same_server(known, link.identities)}
        matching = [
            sighting
            for sighting in self._declared
            if sighting.identity in identities and self._could_be(client, sighting)
        ]
        chosen = _narrowed(
            matching,
            lambda s: s.evidence.method != "dependencies",
            lambda s: client.host is not None and _framework(s) == client.host,
            lambda s: client.script in _files(s),
            lambda s: self._project(client) in _projects(s),
            lambda s: (client.host is not None) == _is_host(s),
            lambda s: s.evidence.enabled is not False,
            lambda s: not s.evidence.test,
            lambda s: s.identity in link.identities,
        )
        urls = {sighting.identity for sighting in chosen} if chosen else set(link.identities)
        if link.is_connection and len(urls) > 1:
            message = "an open connection could lead to any of several servers at one address"
            self.diagnostics.add(
                Diagnostic("ambiguous-connection", self._path(client), None, message)
            )
            return []
        trace = (Place(client.script, 1),) if client.script else ()
        evidence = replace(link.evidence, trace=trace)
        return [_on(s, evidence) for s in _one_for_each_edge(chosen)] or [self._new(client, link)]

    def of_calls(
        self, calls: Iterable[Call], log: str, running: Sequence[Sighting]
    ) -> list[Sighting]:
        by_server: dict[str | None, list[Call]] = defaultdict(list)
        for call in calls:
            by_server[call.server].append(call)
        known = [*self._declared, *(sighting for sighting in running if sighting.undeclared)]
        return [s for name, own in by_server.items() for s in _called(known, name, own, log)]

    def _could_be(self, client: Client, declared: Sighting) -> bool:
        """What one project of many declares says nothing about a program of another."""
        project = self._project(client)
        return (
            project is None
            or (client.script is None and project == ROOT_PROJECT)
            or client.script in _files(declared)
            or any(
                f"{project}/".startswith(f"{p}/") or p == ROOT_PROJECT for p in _projects(declared)
            )
        )

    def _project(self, client: Client) -> str | None:
        if client.script:
            return self._tree.project_of(client.script)
        if client.folder is None:
            return None
        return self._tree.project_of(posixpath.normpath(f"{shown(client.folder)}/-"))

    def _path(self, client: Client) -> str:
        return client.script or self._project(client) or ROOT_PROJECT

    def _new(self, client: Client, link: Link) -> Sighting:
        identity, project = link.identities[0], self._project(client) or ROOT_PROJECT
        evidence = replace(link.evidence, path=self._path(client))
        if link.is_connection:
            evidence = replace(evidence, url=identity.removeprefix("url:"))
        agent = None
        if client.host:
            name, agent_id = hosts()[client.host].name, f"host:{client.host}:{project}"
            new = Agent(agent_id, name, "host", client.host, project, evidence.path, 1)
            agent = self._agents.get(agent_id, new)
        return Sighting(identity, evidence, project, agent, undeclared=True)


def _narrowed(sightings: list[Sighting], *tests: Callable[[Sighting], bool]) -> list[Sighting]:
    """Each test in turn keeps those that pass it, unless none does."""
    for test in tests:
        sightings = list(filter(test, sightings)) or sightings
    return sightings


def _framework(sighting: Sighting) -> str | None:
    return sighting.agent.framework if sighting.agent else None


def _is_host(sighting: Sighting) -> bool:
    return sighting.agent is not None and sighting.agent.kind == "host"


def _files(sighting: Sighting) -> set[str]:
    evidence, agent = sighting.evidence, sighting.agent
    own = [agent.path] if agent and agent.kind == "declared" else []
    return {evidence.path, *own, *(place.path for place in evidence.trace)}


def _projects(sighting: Sighting) -> set[str]:
    return {sighting.project, sighting.agent.project if sighting.agent else sighting.project}


def _one_for_each_edge(sightings: Sequence[Sighting]) -> Iterable[Sighting]:
    first: dict[tuple[object, ...], Sighting] = {}
    for s in sorted(sightings, key=lambda s: (s.evidence.path, s.evidence.line)):
        site = (s.evidence.path, s.name) if s.identity == DYNAMIC else None
        first.setdefault((s.agent, s.identity, s.project, site), s)
    return first.values()


def _on(declared: Sighting, seen: Evidence, tools: tuple[str, ...] = ()) -> Sighting:
    """It stands at the declaration, which also makes it the same node if that is `dynamic`."""
    written = declared.evidence
    evidence = replace(
        seen,
        path=written.path,
        line=written.line,
        test=written.test,
        transport=seen.transport or written.transport,
        url=seen.url or written.url,
    )
    return replace(declared, evidence=evidence, tools=tools)


def _called(
    known: list[Sighting], name: str | None, calls: list[Call], log: str
) -> Iterator[Sighting]:
    tools, place = tuple(sorted({call.tool for call in calls})), Place(log, calls[0].line)
    matching = _named(known, name) if name else []
    # A server's name for itself need not be the one that a config gives it.
    if not matching and (name is None or calls[0].is_own_name):
        matching = _with_tools(known, tools)
    matching = _narrowed(
        matching,
        lambda s: s.evidence.method != "dependencies",
        lambda s: s.evidence.enabled is not False,
        lambda s: not s.evidence.test,
        lambda s: calls[0].host is not None and _framework(s) == calls[0].host,
    )
    seen = Evidence("runtime", "runtime.log", *place)
    if len({sighting.identity for sighting in matching}) == 1:
        yield from (
            _on(s, replace(seen, trace=(place,)), tools) for s in _one_for_each_edge(matching)
        )
    else:
        reason = "a log fits several servers" if matching else "known only from a log"
        is_undeclared = name is not None and not calls[0].is_own_name and not matching
        yield Sighting(DYNAMIC, seen, ROOT_PROJECT, None, name, reason, tools, is_undeclared)


def _named(known: list[Sighting], name: str) -> list[Sighting]:
    """Hosts respell names in their logs, and put a plugin's name first."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.rpartition(":")[2].lower()))

    wanted = plain(name)
    return [s for s in known if wanted and plain(s.name or "") == wanted] or [
        s
        for s in known
        if s.identity != DYNAMIC
        and wanted
        and wanted in (plain(describe_server(s.identity, None).name), plain(s.identity))
    ]


def _with_tools(known: list[Sighting], tools: tuple[str, ...]) -> list[Sighting]:
    listing = [
        s for s in known if not {*s.tools, *(s.evidence.allowed_tools or ())}.isdisjoint(tools)
    ]
    likely = likely_server(tools)
    return listing or [s for s in known if describe_server(s.identity, None).name == likely]

"""Which evidence stands after a scan: the new, and the old that it was not placed to refute."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from mcpscan.fleet.combining import is_shared
from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.records import ROOT_PROJECT, Agent, Delegation, Edge, Evidence, Method, Sdk
from mcpscan.report.merge import edge_of
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Report
from mcpscan.report.selection import with_edges

_Located = TypeVar("_Located", bound=Agent | Definition | FileFlaw | Sdk)


def with_usual_ids(report: Report) -> Report:
    """An upload may call its nodes anything, but they are to be merged with other reports'."""
    ids = {agent.id: _starting(f"{agent.kind}:", agent.id) for agent in report.agents}
    for server in report.servers:
        identity = server.identity
        ids[server.id] = identity if is_shared(identity) else _starting(identity, server.id)
    edges = [replace(e, agent=ids[e.agent], server=ids[e.server]) for e in report.edges]
    return replace(
        report,
        agents=tuple({ids[a.id]: replace(a, id=ids[a.id]) for a in report.agents}.values()),
        servers=tuple({ids[s.id]: replace(s, id=ids[s.id]) for s in report.servers}.values()),
        edges=tuple(_merged(edges)),
        delegations=tuple(Delegation(ids[agent], ids[to]) for agent, to in report.delegations),
    )


def _starting(start: str, node: str) -> str:
    return node if node.startswith(start) else f"{start}#{node}"


def standing(
    old: Report, new: Report, methods: Collection[Method], *, hides_files: bool = False
) -> Report:
    """Its diagnostics are the syntax errors that the evidence was found in spite of."""
    # Otherwise a file that never parses in full would hold on to its servers for ever.
    tolerated = {(item.code, item.path) for item in old.diagnostics}
    unread = {
        item.path
        for item in new.diagnostics
        if item.code in UNREAD_CODES and (item.code, item.path) not in tolerated
    }
    if hides_files:
        unread.add(ROOT_PROJECT)
    found = {(e.server, item.method, item.path) for e in new.edges for item in e.evidence}

    def stands(edge: Edge, item: Evidence) -> bool:
        if item.method not in methods:
            return True
        hidden = any(_is_under(path, unread) for path in _paths(item))
        return hidden and (edge.server, item.method, item.path) not in found

    kept = [
        replace(edge, evidence=evidence)
        for edge in old.edges
        if (evidence := tuple(item for item in edge.evidence if stands(edge, item)))
    ]

    def unrefuted(method: Method, before: Iterable[_Located]) -> list[_Located]:
        return [item for item in before if method not in methods or _is_under(item.path, unread)]

    hosts = unrefuted("config_files", (agent for agent in old.agents if agent.kind == "host"))
    declared = {(sdk.path, sdk.name) for sdk in new.sdks}
    sdks = [s for s in unrefuted("dependencies", old.sdks) if (s.path, s.name) not in declared]
    sought_servers = new.records(Report, "definitions")
    built = unrefuted("code_scan", old.definitions) if sought_servers else old.definitions
    flaws = [*unrefuted("config_files", old.file_flaws), *new.file_flaws]
    old = with_edges(old, kept)
    agents = {agent.id: agent for agent in (*hosts, *old.agents, *new.agents)}
    definitions = {definition.id: definition for definition in (*built, *new.definitions)}
    servers = {
        server.id: server if server.definition in definitions else replace(server, definition=None)
        for server in (*old.servers, *new.servers)
    }
    packages = {item.release: item for item in (*(old.packages if kept else ()), *new.packages)}
    in_doubt = {path for edge in kept for item in edge.evidence for path in _paths(item)}
    return in_order(
        Report(
            agents=tuple(agents.values()),
            servers=tuple(servers.values()),
            sdks=(*sdks, *new.sdks),
            definitions=tuple(definitions.values()),
            file_flaws=tuple(flaws),
            edges=tuple(_merged([*new.edges, *kept])),
            delegations=tuple({*old.delegations, *new.delegations}),
            coverage=new.coverage,
            packages=tuple(packages.values()),
            owners=new.owners,
            unrecorded=tuple(sorted({*new.unrecorded, *(old.unrecorded if kept else ())})),
            diagnostics=tuple(
                {item for item in old.diagnostics if item.path in in_doubt}
                | {
                    item
                    for item in new.diagnostics
                    if item.code == "syntax-error" and item.path not in in_doubt
                }
            ),
        )
    )


def _paths(item: Evidence) -> list[str]:
    return [item.path, *(step.path for step in item.trace)]


def _is_under(path: str, places: set[str]) -> bool:
    parts = path.split("/")
    above = ("/".join(parts[:depth]) for depth in range(len(parts) + 1))
    return ROOT_PROJECT in places or not places.isdisjoint(above)


def _merged(edges: list[Edge]) -> Iterator[Edge]:
    grouped: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for edge in edges:
        grouped[edge.agent, edge.server].append(edge)
    for ends, same in grouped.items():
        evidence = (item for edge in same for item in edge.evidence)
        merged = edge_of(*ends, evidence, (tool for edge in same for tool in edge.tools))
        yield replace(merged, undeclared=all(edge.undeclared for edge in same))

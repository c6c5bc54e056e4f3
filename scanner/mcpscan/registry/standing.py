"""Which evidence stands after a scan: the new, and the old that it was not placed to refute."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from operator import attrgetter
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
    kept = _unrefuted(old, new, methods, {ROOT_PROJECT} if hides_files else unread)
    found_agents = {agent.id for agent in new.agents}
    hosts = [a for a in kept.agents if a.kind == "host" and a.id not in found_agents]
    located = hosts, kept.sdks, kept.definitions, kept.file_flaws
    in_doubt = {path for edge in kept.edges for item in edge.evidence for path in _paths(item)}
    in_doubt.update(item.path for items in located for item in items)
    definitions = (*kept.definitions, *new.definitions)
    built = {definition.id for definition in definitions}
    servers = {
        server.id: server if server.definition in built else replace(server, definition=None)
        for server in (*kept.servers, *new.servers)
    }
    return in_order(
        Report(
            agents=tuple({agent.id: agent for agent in (*kept.agents, *new.agents)}.values()),
            servers=tuple(servers.values()),
            edges=tuple(_merged([*new.edges, *kept.edges])),
            delegations=tuple({*kept.delegations, *new.delegations}),
            sdks=(*kept.sdks, *new.sdks),
            definitions=definitions,
            file_flaws=(*kept.file_flaws, *new.file_flaws),
            packages=tuple({p.release: p for p in (*kept.packages, *new.packages)}.values()),
            unrecorded=tuple(sorted({*kept.unrecorded, *new.unrecorded})),
            coverage=new.coverage,
            owners=new.owners,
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


def _unrefuted(old: Report, new: Report, methods: Collection[Method], unread: set[str]) -> Report:
    """The part of `old` that the new scan neither found again nor was placed to find."""
    found = {(e.server, item.method, item.path) for e in new.edges for item in e.evidence}

    def stands(edge: Edge, item: Evidence) -> bool:
        if item.method not in methods:
            return True
        hidden = any(_is_under(path, unread) for path in _paths(item))
        return hidden and (edge.server, item.method, item.path) not in found

    def missed(
        method: Method, before: Iterable[_Located], after: Iterable[_Located], *key: str
    ) -> tuple[_Located, ...]:
        """`key` names the fields that tell one item from another."""
        key_of = attrgetter(*key)
        again = set(map(key_of, after))
        unseen = (item for item in before if key_of(item) not in again)
        return tuple(i for i in unseen if method not in methods or _is_under(i.path, unread))

    edges = [
        replace(edge, evidence=evidence)
        for edge in old.edges
        if (evidence := tuple(item for item in edge.evidence if stands(edge, item)))
    ]
    connected = with_edges(old, edges)
    hosts = missed("config_files", (a for a in old.agents if a.kind == "host"), new.agents, "id")
    definitions = missed("code_scan", old.definitions, new.definitions, "id")
    kept = Report(
        agents=(*hosts, *connected.agents),
        servers=connected.servers,
        edges=connected.edges,
        delegations=connected.delegations,
        sdks=missed("dependencies", old.sdks, new.sdks, "path", "name"),
        # A report of the first release says nothing of built servers.
        definitions=definitions if new.records(Report, "definitions") else old.definitions,
        file_flaws=missed("config_files", old.file_flaws, new.file_flaws, "path", "kind"),
    )
    if not (kept.edges or kept.sdks):
        return kept
    return replace(kept, packages=old.packages, unrecorded=old.unrecorded)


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

"""What a picture of a report shows, whichever language draws it."""

from collections import defaultdict
from typing import Literal, NamedTuple

from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Edge, Server
from mcpscan.render import outline
from mcpscan.render.text import shortened, visible
from mcpscan.report.report import Report

NodeKind = Literal["declared", "host", "program", "local", "remote", "dynamic"]
# Fill and border.
COLOURS: dict[NodeKind, tuple[str, str]] = {
    "declared": ("#dbeafe", "#1d4ed8"),
    "host": ("#ede9fe", "#6d28d9"),
    "program": ("#f1f5f9", "#475569"),
    "local": ("#dcfce7", "#15803d"),
    "remote": ("#ffedd5", "#c2410c"),
    "dynamic": ("#fef9c3", "#a16207"),
}
_LABEL_LENGTH = 52
# A server that more projects share is drawn in each: the lines to one box would hide the rest.
_MOST_PROJECTS_JOINED = 3


class Node(NamedTuple):
    # Made up, so that no name from the repository is ever part of the syntax.
    key: str
    kind: NodeKind
    lines: tuple[str, ...]


class Arc(NamedTuple):
    tail: str
    head: str
    label: str
    # An inactive connection is disabled, or only in test code.
    kind: Literal["connection", "inactive", "delegation"]


class Diagram(NamedTuple):
    # Each project's agents, and the servers that are drawn beside them.
    projects: dict[str, list[Node]]
    shared: list[Node]
    arcs: list[Arc]


def diagram_of(report: Report) -> Diagram:
    keys = {agent.id: f"a{number}" for number, agent in enumerate(report.agents)}
    keys |= {server.id: f"s{number}" for number, server in enumerate(report.servers)}
    projects: dict[str, list[Node]] = defaultdict(list)
    for agent in report.agents:
        lines = _lines(agent.name, outline.agent_kind(agent))
        projects[agent.project].append(Node(keys[agent.id], agent.kind, lines))
    project_of = {agent.id: agent.project for agent in report.agents}
    users: dict[str, set[str]] = defaultdict(set)
    for edge in report.edges:
        users[edge.server].add(project_of[edge.agent])
    shared: list[Node] = []
    heads: dict[tuple[str, str], str] = {}
    for server in report.servers:
        node, homes = _server_node(server, keys[server.id]), sorted(users[server.id])
        if len(homes) > _MOST_PROJECTS_JOINED:
            lines = (*node.lines, f"used in {len(homes)} projects")
            for number, project in enumerate(homes):
                heads[project, server.id] = f"{node.key}_{number}"
                projects[project].append(Node(heads[project, server.id], node.kind, lines))
        else:
            (projects[homes[0]] if len(homes) == 1 else shared).append(node)
    arcs = [
        _arc(e, keys[e.agent], heads.get((project_of[e.agent], e.server), keys[e.server]))
        for e in report.edges
    ]
    arcs += [Arc(keys[agent], keys[to], "", "delegation") for agent, to in report.delegations]
    return Diagram(dict(sorted(projects.items())), shared, arcs)


def project_label(project: str) -> str:
    return "repository root" if project == ROOT_PROJECT else _lines(project)[0]


def _lines(*texts: str | None) -> tuple[str, ...]:
    return tuple(shortened(visible(text), _LABEL_LENGTH) for text in texts if text is not None)


def _server_node(server: Server, key: str) -> Node:
    if server.identity == DYNAMIC:
        likely = server.likely and f"likely {server.likely}"
        return Node(key, "dynamic", _lines(outline.server_label(server), server.reason, likely))
    remote = server.identity.startswith(("url:", "connector:"))
    return Node(key, "remote" if remote else "local", _lines(server.identity))


def _arc(edge: Edge, tail: str, head: str) -> Arc:
    note = "disabled" if outline.is_disabled(edge) else "test" if outline.is_test_only(edge) else ""
    label = " ".join(filter(None, (f"{edge.confidence:g}", outline.transports(edge), note)))
    return Arc(tail, head, label, "inactive" if note else "connection")

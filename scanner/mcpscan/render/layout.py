"""Chooses what a picture shows: every agent and server, or a box for each repository or project."""

from collections import defaultdict
from dataclasses import replace

from mcpscan.model.definitions import Definition
from mcpscan.model.findings import Finding
from mcpscan.model.records import Agent, Edge
from mcpscan.render import capabilities, outline, summary
from mcpscan.render.delegations import delegation_lines
from mcpscan.render.diagram import Arc, Diagram, Node, at_risk, label_lines, server_node, word_lines
from mcpscan.render.grouped import grouped_diagram
from mcpscan.render.text import View, count
from mcpscan.report.abilities import Abilities, abilities_of
from mcpscan.report.report import Report
from mcpscan.report.selection import places_of

# Past these, the picture is over about 4,000 pixels high, or its lines can't be followed.
_MOST_NODES = 90
_MOST_ARCS = 200
# A server that more projects share is drawn in each: the lines to one box would hide the rest.
_MOST_PROJECTS_JOINED = 3


def diagram_of(report: Report, view: View) -> Diagram:
    """Verbose, it has every node whatever their number, and test code too."""
    diagram = _Detailed(report if view.verbose else _without_tests(report)).diagram()
    if not view.verbose and (len(diagram.nodes) > _MOST_NODES or len(diagram.arcs) > _MOST_ARCS):
        diagram = grouped_diagram(report)
    is_empty = not (report.agents or diagram.nodes)
    notes = (
        summary.totals(report) if is_empty or summary.unresolved_files(report) else "",
        "" if view.verbose else summary.folded_tests(report),
    )
    return diagram._replace(notes=[*diagram.notes, *filter(None, notes)])


def _without_tests(report: Report) -> Report:
    """The agents that the table shows, and those that they delegate to."""
    sections = outline.outline(report, with_tests=False)
    shown = {agent.id for section in sections for agent in (section.agent, *section.delegates)}
    edges = tuple(edge for edge in report.edges if not outline.is_test_only(edge))
    used = {edge.server for edge in edges}
    return replace(
        report,
        agents=tuple(agent for agent in report.agents if agent.id in shown),
        servers=tuple(server for server in report.servers if server.id in used),
        edges=edges,
        delegations=tuple(item for item in report.delegations if shown.issuperset(item)),
        definitions=tuple(found for found in report.definitions if not found.test),
    )


class _Detailed:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._keys = {agent.id: f"a{number}" for number, agent in enumerate(report.agents)}
        self._keys |= {server.id: f"s{number}" for number, server in enumerate(report.servers)}
        self._project_of = {agent.id: agent.project for agent in report.agents}
        self._projects: dict[str, list[Node]] = defaultdict(list)
        self._shared: list[Node] = []
        # By project and server id, the key of that project's own copy of the server.
        self._copies: dict[tuple[str, str], str] = {}
        self._findings = _findings_by_node(report)

    def diagram(self) -> Diagram:
        report, abilities = self._report, abilities_of(self._report)
        for agent in report.agents:
            self._projects[agent.project].append(self._agent(agent, abilities[agent.id]))
        self._add_servers()
        joined = {server.definition for server in report.servers}
        for number, definition in enumerate(report.definitions):
            if definition.id not in joined:
                self._projects[definition.project].append(self._built(definition, f"d{number}"))
        delegations = delegation_lines(report.delegations, self._keys)
        for member, ring in delegations.rings:
            self._projects[self._project_of[member]].append(ring)
        arcs = [*map(self._arc, report.edges), *delegations.arcs]
        return Diagram(dict(sorted(self._projects.items())), self._shared, arcs, delegations.notes)

    def _agent(self, agent: Agent, abilities: Abilities) -> Node:
        kind = outline.agent_kind(agent) + ", test" * agent.test
        can = word_lines("can: ", capabilities.capability_words(abilities.routes))
        if unknown := len(abilities.unclassified):
            can.append(count(unknown, "unclassified server"))
        node = Node(self._keys[agent.id], agent.kind, label_lines(agent.name, kind, *can))
        return at_risk(node, self._findings[agent.id])

    def _add_servers(self) -> None:
        users: dict[str, set[str]] = defaultdict(set)
        for edge in self._report.edges:
            users[edge.server].add(self._project_of[edge.agent])
        for server in self._report.servers:
            findings = self._findings[server.id] + self._findings[server.definition or ""]
            node = at_risk(server_node(server, self._keys[server.id]), findings)
            homes = sorted(users[server.id])
            if len(homes) <= _MOST_PROJECTS_JOINED:
                (self._projects[homes[0]] if len(homes) == 1 else self._shared).append(node)
                continue
            lines = (*node.lines, f"used in {len(homes)} projects")
            for number, project in enumerate(homes):
                key = self._copies[project, server.id] = f"{node.key}_{number}"
                self._projects[project].append(node._replace(key=key, lines=lines))

    def _built(self, definition: Definition, key: str) -> Node:
        facts = [count(len(definition.tools), "tool"), *["open"] * bool(definition.open)]
        facts += ["test"] * definition.test
        name, can = definition.name or definition.path, word_lines("", definition.capabilities)
        node = Node(key, "built", label_lines(name, ", ".join(facts), *can))
        return at_risk(node, self._findings[definition.id])

    def _arc(self, edge: Edge) -> Arc:
        is_off, is_test = outline.is_disabled(edge), outline.is_test_only(edge)
        note = "disabled" if is_off else "test" if is_test else ""
        inferred = "inferred" * outline.is_inferred(edge)
        words = f"{edge.confidence:g}", outline.transports(edge), inferred, note
        label = " ".join(filter(None, words))
        head = self._copies.get(
            (self._project_of[edge.agent], edge.server), self._keys[edge.server]
        )
        return Arc(self._keys[edge.agent], head, label, "inactive" if note else "connection")


def _findings_by_node(report: Report) -> dict[str, list[Finding]]:
    built_at = {place: found.id for found in report.definitions for place in places_of(found)}
    findings: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if node := finding.server or finding.agent or built_at.get((finding.path, finding.line)):
            findings[node].append(finding)
    return findings

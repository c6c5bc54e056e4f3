"""The `csv` format: a row for each route from an agent to a server, or to tools of its own."""

from collections import defaultdict
from collections.abc import Iterator

from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import Agent, Edge
from mcpscan.render import outline
from mcpscan.render.spreadsheet import to_csv
from mcpscan.render.text import View
from mcpscan.report.abilities import usable
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.shipped import is_test_edge, telling_evidence

_COLUMNS = (
    *("repository", "project", "owner", "agent", "agent_kind", "via", "server", "server_name"),
    *("version", "transport", "capabilities", "allowed_tools", "approval", "credentials"),
    *("grants", "confidence", "test", "disabled", "severity", "findings", "path", "line"),
)
_Row = dict[str, object]


def render_csv(report: Report, view: View) -> str:
    rows = _Routes(report).rows()
    return to_csv(_COLUMNS, ([row.get(column) for column in _COLUMNS] for row in rows))


class _Routes:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._agents = {agent.id: agent for agent in report.agents}
        self._servers = {server.id: server for server in report.servers}
        self._definitions = {definition.id: definition for definition in report.definitions}
        self._owners = dict(report.owners)
        self._findings: dict[tuple[str, int], list[Finding]] = defaultdict(list)
        for finding in report.findings:
            self._findings[finding.path, finding.line] += [finding] * finding.counts

    def rows(self) -> Iterator[_Row]:
        held: dict[str, list[_Row]] = defaultdict(list)
        for agent in self._report.agents:
            held[agent.id] += [self._own_tools(agent)] if agent.capabilities else []
        for edge in self._report.edges:
            held[edge.agent].append(self._connection(edge))
        delegates = delegates_by_agent(self._report.delegations)
        for agent in sorted(self._report.agents, key=lambda a: (a.project, a.path, a.line)):
            for holder in reachable([agent.id], delegates):
                via = None if holder == agent.id else self._agents[holder].name
                yield from ({**row, **self._user(agent, row), "via": via} for row in held[holder])

    def _user(self, agent: Agent, route: _Row) -> _Row:
        return {
            "repository": agent.repository,
            "project": agent.project,
            # Whoever can change the line that makes the connection, else the agent's own.
            "owner": self._owners.get(str(route["path"])) or self._owners.get(agent.path),
            "agent": agent.name,
            "agent_kind": outline.agent_kind(agent),
            "test": agent.test or route["test"],
        }

    def _own_tools(self, agent: Agent) -> _Row:
        return {
            "server": "(own tools)",
            "capabilities": agent.capabilities,
            "test": agent.test,
            "disabled": False,
            "path": agent.path,
            "line": agent.line,
        }

    def _connection(self, edge: Edge) -> _Row:
        agent, server = self._agents[edge.agent], self._servers[edge.server]
        uses, details = telling_evidence(agent, edge), dict(outline.details(server, edge))
        at_its_lines = (f for item in edge.evidence for f in self._findings[item.path, item.line])
        findings = [finding for finding in at_its_lines if finding.server == server.id]
        capabilities, _ = usable(server, self._definitions, uses)
        return {
            "server": server.identity,
            "server_name": server.name,
            "version": outline.versions(edge),
            "transport": outline.transports(edge),
            "capabilities": capabilities if server.capabilities else "unclassified",
            "allowed_tools": details.get("allowed"),
            "approval": details.get("approval"),
            "credentials": details.get("credentials"),
            "grants": outline.distinct(grant for item in uses for grant in item.grants),
            "confidence": f"{edge.confidence:g}",
            "test": is_test_edge(agent, edge),
            "disabled": outline.is_disabled(edge),
            "severity": max((f.severity for f in findings), key=SEVERITIES.index, default=None),
            "findings": outline.distinct(finding.rule for finding in findings),
            "path": uses[0].path,
            "line": uses[0].line,
        }

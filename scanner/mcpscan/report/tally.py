"""A report's counts by repository, or by project where it has one repository."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from mcpscan.model.findings import SEVERITIES, Severity
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.report.abilities import abilities_of
from mcpscan.report.exposure import blind_spots
from mcpscan.report.report import Report
from mcpscan.report.repositories import Repositories
from mcpscan.report.shipped import is_test_edge
from mcpscan.tree.layout import folders_above


@dataclass(slots=True)
class Tally:
    """Leaves out the agents and connections of test code."""

    name: str
    agents: int = 0
    # The ids of the servers that its agents connect to.
    servers: set[str] = field(default_factory=set)
    built: int = 0
    # For each capability, the number of agents that have it.
    able: Counter[str] = field(default_factory=Counter)
    findings: Counter[Severity] = field(default_factory=Counter)
    blind_spots: Counter[str] = field(default_factory=Counter)

    @property
    def worst(self) -> Severity | None:
        return max(self.findings, key=SEVERITIES.index, default=None)


def tallies(report: Report) -> list[Tally]:
    """The worst first."""
    group_of = _grouping(report)
    groups = {item.name: Tally(item.name) for item in report.repositories}

    def tally(path: str) -> Tally:
        return groups.setdefault(group_of(path), Tally(group_of(path)))

    agents, abilities = {agent.id: agent for agent in report.agents}, abilities_of(report)
    for agent in report.agents:
        if not agent.test:
            tally(agent.project).agents += 1
            tally(agent.project).able.update(abilities[agent.id].capabilities)
    for edge in report.edges:
        if not is_test_edge(agents[edge.agent], edge):
            tally(agents[edge.agent].project).servers.add(edge.server)
    for definition in report.definitions:
        if not definition.test:
            tally(definition.project).built += 1
    for finding in report.findings:
        if finding.counts:
            tally(finding.path).findings[finding.severity] += 1
    for path, kind in blind_spots(report):
        tally(path).blind_spots[kind] += 1
    return sorted(groups.values(), key=_worst_first)


def users_by_server(groups: list[Tally]) -> dict[str, list[str]]:
    users: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        for server in sorted(group.servers):
            users[server].append(group.name)
    return users


def _worst_first(tally: Tally) -> tuple[object, ...]:
    counts = [-tally.findings[severity] for severity in reversed(SEVERITIES)]
    return not tally.blind_spots["failed_scans"], counts, -len(tally.servers), tally.name


def _grouping(report: Report) -> Callable[[str], str]:
    if len(report.repositories) > 1:
        return Repositories(report).name_of
    projects = {agent.project for agent in report.agents}
    projects.update(definition.project for definition in report.definitions)
    root = report.repositories[0].name if report.repositories else ROOT_PROJECT
    return lambda path: next((p for p in (path, *folders_above(path)) if p in projects), root)

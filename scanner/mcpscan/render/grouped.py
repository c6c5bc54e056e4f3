"""The picture of a large report: its repositories or projects, and the servers that matter most."""

from collections import defaultdict
from itertools import pairwise

from mcpscan.model.findings import SEVERITIES, Finding, at_least
from mcpscan.model.records import DYNAMIC
from mcpscan.render import summary
from mcpscan.render.diagram import (
    RISK_COLOURS,
    Arc,
    Diagram,
    Node,
    at_risk,
    label_lines,
    marked,
    project_label,
    server_node,
    word_lines,
)
from mcpscan.render.text import count
from mcpscan.report.report import Report
from mcpscan.report.tally import Tally, tallies, users_by_server

_MOST_GROUPS = 40
_MOST_SERVERS = 20
_COLUMNS = 3


def grouped_diagram(report: Report) -> Diagram:
    everyone = tallies(report)
    groups = everyone[:_MOST_GROUPS]
    keys = {group.name: f"g{number}" for number, group in enumerate(groups)}
    users, findings = users_by_server(everyone), _serious_findings(report)
    servers = [
        server
        for server in report.servers
        if any(name in keys for name in users[server.id])
        and (server.identity != DYNAMIC or findings[server.id])
    ]
    servers.sort(key=lambda s: (-len(users[s.id]), -_risk(findings[s.id]), not s.capabilities))
    if len(groups) > _MOST_SERVERS // 2:
        # Among many groups, a server that only one uses is drawn only if it is that one's worst.
        at_risk_in = {users[s.id][0]: s for s in reversed(servers) if findings[s.id]}
        servers = [s for s in servers if len(users[s.id]) > 1 or s in at_risk_in.values()]
    servers.sort(key=lambda server: -_risk(findings[server.id]))
    nodes, arcs = [_group_node(group, keys[group.name]) for group in groups], []
    for number, server in enumerate(servers[:_MOST_SERVERS]):
        nodes.append(at_risk(server_node(server, f"s{number}"), findings[server.id]))
        shown = (keys[name] for name in users[server.id] if name in keys)
        arcs += [Arc(key, f"s{number}", "", "connection") for key in shown]
    joined = {arc.tail for arc in arcs}
    apart = [key for key in keys.values() if key not in joined]
    neighbours = (pair for number, pair in enumerate(pairwise(apart), 1) if number % _COLUMNS)
    arcs += [Arc(left, right, "", "spacer") for left, right in neighbours]
    whole = summary.groups(report, len(everyone))
    part = whole if len(groups) == len(everyone) else f"the worst {len(groups)} of {whole}"
    notes = [
        f"Shown: {part}, and {len(nodes) - len(groups)} of {count(len(report.servers), 'server')},"
        " those at risk or most shared first.",
        "For detail, narrow it with --agent, --server or --can, or add --verbose.",
    ]
    return Diagram({}, nodes, arcs, notes)


def _serious_findings(report: Report) -> dict[str | None, list[Finding]]:
    by_server: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if finding.counts and at_least(finding.severity, "medium"):
            by_server[finding.server].append(finding)
    return by_server


def _risk(findings: list[Finding]) -> int:
    return max((SEVERITIES.index(finding.severity) for finding in findings), default=0)


def _group_node(group: Tally, key: str) -> Node:
    sizes = [count(group.agents, "agent"), count(len(group.servers), "server")]
    sizes += [f"builds {group.built:,}"] * bool(group.built)
    unknown = group.blind_spots.total()
    lines = label_lines(
        project_label(group.name),
        ", ".join(sizes + [f"{unknown:,} unknown"] * bool(unknown)),
        "the scan failed" if group.blind_spots["failed_scans"] else None,
        *word_lines("can: ", sorted(group.able)),
    )
    node, worst = Node(key, "group", lines), group.worst
    return marked(node, worst, group.findings[worst]) if worst in RISK_COLOURS else node

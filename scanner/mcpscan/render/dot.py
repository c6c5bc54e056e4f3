"""Graphviz DOT."""

from mcpscan.render.diagram import (
    COLOURS,
    RISK_COLOURS,
    Arc,
    Diagram,
    Node,
    NodeKind,
    project_label,
)
from mcpscan.render.layout import diagram_of
from mcpscan.render.text import View
from mcpscan.report.report import Report

_HEADER = """\
digraph mcpscan {
  graph [rankdir=LR, fontname="Helvetica", fontsize=11, nodesep=0.12, ranksep=0.5, pad=0.2];
  node [shape=box, fontname="Helvetica", fontsize=11, height=0.3, margin="0.12,0.05"];
  edge [fontname="Helvetica", fontsize=9, color="#64748b", fontcolor="#334155", arrowsize=0.7];"""
_CLUSTER_STYLE = 'labeljust=l; style="rounded,filled"; color="#cbd5e1"; fillcolor="#fcfdfe";'
_ARC_STYLES = {
    "connection": "",
    "inactive": ', style=dotted, fontcolor="#94a3b8"',
    "delegation": ', style=dashed, color="#1d4ed8", arrowhead=vee',
    "member": ', style=dashed, color="#1d4ed8", arrowhead=none',
    "spacer": ", style=invis",
}
_NODE_STYLES = {
    "local": "filled",
    "remote": "filled",
    "dynamic": "filled,dashed",
    "built": "filled",
}
_LEGEND: dict[NodeKind, str] = {
    "declared": "agent",
    "host": "host",
    "program": "program",
    "local": "package or command",
    "remote": "URL or connector",
    "dynamic": "unknown server",
    "built": "server built here",
    "group": "group",
}
_ARC_LEGEND = (
    "solid: connection, with confidence and transport · dashed: delegation"
    " · dotted: disabled or test code · thick border: a finding of medium or above"
)


def render_dot(report: Report, view: View) -> str:
    diagram = diagram_of(report, view)
    lines = [_HEADER]
    # From left to right, Graphviz stacks clusters and nodes from the bottom up.
    for number, (project, nodes) in enumerate(reversed(diagram.projects.items())):
        lines.append(f"  subgraph cluster_{number} {{")
        lines.append(f"    label={_quoted(project_label(project))}; {_CLUSTER_STYLE}")
        lines += [f"    {_node(node)}" for node in nodes]
        lines.append("  }")
    lines += [f"  {_node(node)}" for node in reversed(diagram.shared)]
    shared = {node.key for node in diagram.shared if diagram.projects}
    lines += [f"  {_arc(arc, arc.head in shared)}" for arc in diagram.arcs]
    return "\n".join([*lines, f"  labelloc=t; label={_legend(diagram)};", "}\n"])


def _node(node: Node) -> str:
    fill, border = COLOURS[node.kind]
    border, width = (RISK_COLOURS[node.risk], ", penwidth=3") if node.risk else (border, "")
    style = _NODE_STYLES.get(node.kind, "filled,rounded")
    looks = f'style="{style}", fillcolor="{fill}", color="{border}"'
    return f"{node.key} [label={_quoted(*node.lines)}, {looks}{width}];"


def _arc(arc: Arc, leaves_project: bool) -> str:
    """Shared servers stand in a column of their own, so their lines pass round the projects."""
    length = ", minlen=3" if leaves_project else ", constraint=false" * arc.stacked
    return f"{arc.tail} -> {arc.head} [label={_quoted(arc.label)}{_ARC_STYLES[arc.kind]}{length}];"


def _quoted(*lines: str) -> str:
    """Graphviz reads both backslash escapes and entities in a label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'


def _legend(diagram: Diagram) -> str:
    """The notes are mcpscan's own words and numbers, and so need no escaping."""
    kinds = {node.kind for node in diagram.nodes} or {"declared"}
    cells = "".join(
        f'\n    <td border="1" bgcolor="{COLOURS[kind][0]}" color="{COLOURS[kind][1]}">{name}</td>'
        for kind, name in _LEGEND.items()
        if kind in kinds
    )
    row = f'\n    <tr><td colspan="{len(kinds)}"><font point-size="9">{{}}</font></td></tr>'
    rows = "".join(map(row.format, (_ARC_LEGEND, *diagram.notes)))
    table = 'table border="0" cellspacing="4" cellpadding="3"'
    return f"<<{table}><tr>{cells}</tr>{rows}</table>>"

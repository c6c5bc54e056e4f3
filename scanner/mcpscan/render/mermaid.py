"""A Mermaid flowchart."""

import re

from mcpscan.render.diagram import COLOURS, RISK_COLOURS, Arc, Node, project_label
from mcpscan.render.layout import diagram_of
from mcpscan.render.text import View
from mcpscan.report.report import Report

# Mermaid finds Markdown, HTML, icons, links and even `direction TB` inside a quoted label.
_MEANINGFUL = re.compile(r"[^\w ./()-]|_|(?<=direction)\s|(?<=www)\.|^[\d-]", re.IGNORECASE)
# Entities do not hide `$$` mathematics or `fa:fa-` icons from it, so these are written out.
_DECODED_FIRST = re.compile(r"(?<=\$)\$|:(?=fa-)")
_ARROWS = {
    "connection": "-->",
    "inactive": "-.->",
    "delegation": "==>",
    "member": "<==>",
    "spacer": "~~~",
}


def render_mermaid(report: Report, view: View) -> str:
    diagram = diagram_of(report, view)
    lines = ["flowchart LR"]
    for number, (project, nodes) in enumerate(diagram.projects.items()):
        lines.append(f"  subgraph p{number}[{_quoted(project_label(project))}]")
        lines += ["    direction LR", *(f"    {_node(node)}" for node in nodes), "  end"]
    lines += [f"  {_node(node)}" for node in diagram.shared]
    lines += [f"  {_arc(arc)}" for arc in diagram.arcs]
    if diagram.notes:
        lines.append(f"  notes[{_quoted(*diagram.notes)}]")
    lines += [
        f"  style {node.key} stroke:{RISK_COLOURS[node.risk]},stroke-width:4px"
        for node in diagram.nodes
        if node.risk
    ]
    lines += [
        f"  classDef {kind} fill:{fill},stroke:{border},color:#0f172a"
        for kind, (fill, border) in COLOURS.items()
    ]
    return "\n".join(lines) + "\n"


def _arc(arc: Arc) -> str:
    label = "delegates" if arc.kind == "delegation" else arc.label
    return f"""{arc.tail} {_ARROWS[arc.kind]}{label and f'|"{label}"|'} {arc.head}"""


def _node(node: Node) -> str:
    opening, closing = "()" if node.kind in ("declared", "host", "program") else "[]"
    return f"{node.key}{opening}{_quoted(*node.lines)}{closing}:::{node.kind}"


def _quoted(*lines: str) -> str:
    parted = (_DECODED_FIRST.sub(lambda found: f"\\x{ord(found[0]):x}", line) for line in lines)
    escaped = (_MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", line) for line in parted)
    return f'"{"<br>".join(escaped) or " "}"'

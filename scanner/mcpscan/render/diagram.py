"""What a picture is made of, whichever language draws it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from mcpscan.model.findings import SEVERITIES, Finding, Severity, at_least
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Server
from mcpscan.render import outline
from mcpscan.render.lists import some
from mcpscan.render.text import count, shortened, visible

NodeKind = Literal["declared", "host", "program", "local", "remote", "dynamic", "built", "group"]
# Fill and border.
COLOURS: dict[NodeKind, tuple[str, str]] = {
    "declared": ("#dbeafe", "#1d4ed8"),
    "host": ("#ede9fe", "#6d28d9"),
    "program": ("#f1f5f9", "#475569"),
    "local": ("#dcfce7", "#15803d"),
    "remote": ("#ffedd5", "#c2410c"),
    "dynamic": ("#fef9c3", "#a16207"),
    "built": ("#ccfbf1", "#0f766e"),
    "group": ("#f8fafc", "#64748b"),
}
# The thick border of a node with a finding of that severity.
RISK_COLOURS: dict[Severity, str] = {"critical": "#7f1d1d", "high": "#dc2626", "medium": "#d97706"}
_LABEL_LENGTH = 52
_MOST_DEPLOYED = 4
_WORDS_WIDTH = 40


class Node(NamedTuple):
    # Made up, so that no name from the repository is ever part of the syntax.
    key: str
    kind: NodeKind
    lines: tuple[str, ...]
    risk: Severity | None = None


class Arc(NamedTuple):
    tail: str
    head: str
    label: str
    # An inactive connection is disabled, or only in test code. `member` joins an agent to a ring
    # of agents that can all reach each other. A spacer is not drawn: it sets nodes side by side.
    kind: Literal["connection", "inactive", "delegation", "member", "spacer"]
    # Its head need not stand to the right of its tail.
    stacked: bool = False


class Diagram(NamedTuple):
    # Each project's agents, and the servers that are drawn beside them.
    projects: dict[str, list[Node]]
    # The nodes that belong to no project.
    shared: list[Node]
    arcs: list[Arc]
    # What the picture leaves out or folds together.
    notes: list[str]

    @property
    def nodes(self) -> list[Node]:
        return [node for group in (*self.projects.values(), self.shared) for node in group]


def project_label(project: str) -> str:
    return "repository root" if project == ROOT_PROJECT else label_lines(project)[0]


def label_lines(*texts: str | None) -> tuple[str, ...]:
    return tuple(shortened(visible(text), _LABEL_LENGTH) for text in texts if text)


def word_lines(heading: str, words: Iterable[str]) -> list[str]:
    """A list after its heading, on as many lines as it takes. None at all for an empty list."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(word) < _WORDS_WIDTH:
            lines[-1] += f", {word}"
        else:
            lines.append(word if lines else f"{heading}{word}")
    return lines


def at_risk(node: Node, findings: Iterable[Finding]) -> Node:
    """Marked by a border and in words, if a finding on it is medium or worse."""
    severities = [f.severity for f in findings if f.counts and at_least(f.severity, "medium")]
    if not severities:
        return node
    worst = max(severities, key=SEVERITIES.index)
    return marked(node, worst, severities.count(worst))


def marked(node: Node, worst: Severity, number: int) -> Node:
    return node._replace(lines=(*node.lines, count(number, f"{worst} finding")), risk=worst)


def server_node(server: Server, key: str) -> Node:
    abilities = word_lines("", server.capabilities)
    if server.identity == DYNAMIC:
        likely = server.likely and f"likely {server.likely}"
        deployed = some([f"deployed as {value}" for value in server.deployed_as], _MOST_DEPLOYED)
        label = outline.server_label(server)
        lines = label_lines(label, server.reason, likely, *deployed, *abilities)
        return Node(key, "dynamic", lines)
    remote = server.identity.startswith(("url:", "connector:"))
    return Node(key, "remote" if remote else "local", label_lines(server.identity, *abilities))

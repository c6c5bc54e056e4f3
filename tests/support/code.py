"""Scans a few source files held in memory."""

from textwrap import dedent

from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import MemoryTree


def scan(files):
    report = scan_tree(MemoryTree({path: dedent(text) for path, text in files.items()}), Settings())
    assert [d for d in report.diagnostics if d.code == "internal-error"] == []
    return report


def wiring(report):
    """Each edge as "agent -> identity". A program's or a host's shows the identity alone."""
    agents = {a.id: f"{a.name} -> " if a.kind == "declared" else "" for a in report.agents}
    identities = {server.id: server.identity for server in report.servers}
    return sorted(agents[edge.agent] + identities[edge.server] for edge in report.edges)


def edge_to(report, identity):
    ids = {server.id for server in report.servers if server.identity == identity}
    (edge,) = [edge for edge in report.edges if edge.server in ids]
    return edge

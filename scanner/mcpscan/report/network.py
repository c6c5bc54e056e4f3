"""A report as a networkx graph."""

from __future__ import annotations

import networkx

from mcpscan.report.report import Report


def network_of(report: Report) -> networkx.DiGraph[str]:
    """Attributes are the report's JSON fields, and `type`."""
    data = report.to_dict()
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for kind in ("agent", "server"):
        for node in data[f"{kind}s"]:
            graph.add_node(node.pop("id"), type=kind, **node)
    for edge in data["edges"]:
        graph.add_edge(edge.pop("agent"), edge.pop("server"), type="connection", **edge)
    for delegation in report.delegations:
        graph.add_edge(delegation.agent, delegation.to, type="delegation")
    return graph

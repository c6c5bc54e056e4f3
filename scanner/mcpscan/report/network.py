"""A report as a networkx graph."""

from __future__ import annotations

import networkx

from mcpscan.report.abilities import abilities_of
from mcpscan.report.report import Report


def network_of(report: Report) -> networkx.DiGraph[str]:
    """Attributes are the report's JSON fields, and `type`.

    An agent also has `can`, `routes` and `unclassified`. A server's `definition` is a key of
    `graph.graph["definitions"]`, so that the nodes stay agents and servers.
    """
    data = report.to_dict()
    definitions = {definition["id"]: definition for definition in data.get("definitions", ())}
    graph: networkx.DiGraph[str] = networkx.DiGraph(definitions=definitions)
    for kind in ("agent", "server"):
        for node in data[f"{kind}s"]:
            graph.add_node(node.pop("id"), type=kind, **node)
    for agent, abilities in abilities_of(report).items():
        graph.nodes[agent].update(
            can=list(abilities.capabilities),
            # For each capability, the servers that give it, and the agents whose own tools do.
            routes={
                name: [(route.server or route.holder).id for route in abilities.routes_to(name)]
                for name in abilities.capabilities
            },
            unclassified=[server.id for server in abilities.unclassified],
        )
    for edge in data["edges"]:
        graph.add_edge(edge.pop("agent"), edge.pop("server"), type="connection", **edge)
    for delegation in report.delegations:
        graph.add_edge(delegation.agent, delegation.to, type="delegation")
    return graph

"""GraphML, for Gephi, yEd and graph databases."""

from collections.abc import Mapping
from typing import Any

import networkx

from mcpscan.render.outline import distinct
from mcpscan.render.text import View, place, visible
from mcpscan.report.report import Report


def render_graphml(report: Report, view: View) -> str:
    source = report.graph()
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    for node, data in source.nodes(data=True):
        data.pop("routes", None)
        graph.add_node(visible(node), **_scalars({"label": data["name"], **data}))
    for tail, head, data in source.edges(data=True):
        evidence = data.pop("evidence", [])
        data["transports"] = distinct(item["transport"] for item in evidence)
        data["places"] = distinct(place(item["path"], item["line"]) for item in evidence)
        graph.add_edge(visible(tail), visible(head), **_scalars(data))
    lines = networkx.generate_graphml(graph, named_key_ids=False)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])


def _scalars(data: Mapping[str, Any]) -> dict[str, Any]:
    """GraphML has no lists and no null."""
    joined = {key: ", ".join(v) if isinstance(v, list) else v for key, v in data.items()}
    return {
        key: visible(value) if isinstance(value, str) else value
        for key, value in joined.items()
        if value is not None and value != ""
    }

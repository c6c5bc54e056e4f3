import json
from dataclasses import replace
from itertools import combinations, permutations

import networkx
import pytest

from mcpscan.fleet.combining import combined
from mcpscan.model.records import Delegation, Repository
from mcpscan.render.formats import render
from mcpscan.render.layout import diagram_of
from mcpscan.render.text import View
from support import reports


def labels(report, **view):
    return {node.lines[0]: node for node in diagram_of(report, View(**view)).nodes}


def fleet_of(number):
    return combined([(Repository(f"r{n}", None, "ok"), reports.shop()) for n in range(number)])


def test_test_code_is_left_out_and_counted_until_asked_for():
    assert reports.STUB not in labels(reports.shop())
    assert "1 connection in test code" in diagram_of(reports.shop(), View()).notes[0]
    assert labels(reports.shop(), verbose=True)["shop"].lines[1] == "program, test"


def test_a_picture_shows_risk_and_what_an_agent_can_do():
    nodes = labels(reports.shop())
    assert [name for name, node in nodes.items() if node.risk] == [reports.TICKETS]
    assert nodes[reports.TICKETS].lines[-1] == "1 high finding"
    assert nodes["Manager"].lines[2:] == ("can: file_read, file_write", "2 unclassified servers")


def test_a_large_graph_is_drawn_by_repository():
    nodes = labels(fleet_of(30))
    assert {f"r{n}" for n in range(30)} | {reports.GIT} <= nodes.keys()
    assert "Cashier" not in nodes
    assert nodes["r0"].risk == "high"
    assert "Cashier" in labels(fleet_of(30), verbose=True)


@pytest.mark.parametrize("pairs", [combinations, permutations])
def test_dense_delegations_fold_and_keep_their_reach(pairs):
    report = reports.crowded(12)
    ids = [agent.id for agent in report.agents]
    report = replace(report, delegations=tuple(Delegation(*pair) for pair in pairs(ids, 2)))
    arcs = [arc for arc in diagram_of(report, View()).arcs if arc.kind != "connection"]
    assert len(arcs) <= len(ids)
    graph = networkx.DiGraph([arc[:2] for arc in arcs])
    graph.add_edges_from((arc.head, arc.tail) for arc in arcs if arc.kind == "member")
    drawn = {
        (a, b) for a, b in permutations(range(12), 2) if networkx.has_path(graph, f"a{a}", f"a{b}")
    }
    assert drawn == set(pairs(range(12), 2))


def test_cyclonedx_marks_test_code_and_says_what_an_agent_can_do():
    parts = json.loads(render(reports.shop(), "cyclonedx", View()))["components"]
    excluded = {part["bom-ref"] for part in parts if part.get("scope") == "excluded"}
    assert excluded == {reports.STUB, "program:apps/shop"}
    (manager,) = (part for part in parts if part["name"] == "Manager")
    assert {"name": "mcpscan:capabilities", "value": "file_read, file_write"} in manager[
        "properties"
    ]


@pytest.mark.parametrize("repositories", [1, 26, 300])
def test_the_summary_fits_on_a_page(repositories):
    text = render(fleet_of(repositories), "summary", View()).decode()
    assert len(text.splitlines()) <= 58
    assert "HIGH     Hard-coded credential" in text
    assert f"Unknown: {repositories} dynamic server" in text
    assert ("more (--verbose shows all)" in text) == (repositories == 300)


def test_only_a_long_table_opens_with_the_summary():
    for repositories, opens in ((1, False), (26, True)):
        report = fleet_of(repositories)
        table, summary = (render(report, name, View()) for name in ("table", "summary"))
        assert table.startswith(summary) == opens

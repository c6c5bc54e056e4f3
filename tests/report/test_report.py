import json
from pathlib import Path

import jsonschema
import networkx
import pytest

from mcpscan import McpscanError, Report
from support import reports

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/report.schema.json").read_text())
SECRET = "FAKE0key1Zx9Qw7Vb3Nm5Kj8Hg2"


@pytest.mark.parametrize("report", [Report(), reports.shop(), reports.pull_request()])
def test_a_report_fits_the_schema_and_survives_saving(report):
    saved = json.loads(json.dumps(report.to_dict()))
    jsonschema.validate(saved, SCHEMA)
    assert Report.from_dict(saved) == report


def test_fields_from_a_later_release_are_passed_over():
    saved = reports.shop().to_dict()
    saved["novelty"] = saved["edges"][0]["evidence"][0]["snippet"] = SECRET
    assert Report.from_dict(saved) == reports.shop()


@pytest.mark.parametrize(
    ("where", "value", "message"),
    [
        (["schema_version"], 2, "schema version 2"),
        (["agents"], SECRET, "agents must be a list"),
        (["agents", 0], [], "agents[0] must be a map"),
        (["agents", 0], {}, "agents[0].id is missing"),
        (["agents", 0, "kind"], SECRET, "agents[0].kind must be one of declared, host, program"),
        (["agents", 0, "line"], True, "agents[0].line must be a whole number"),
        (["agents", 0, "path"], "../x", "agents[0].path must be a path inside"),
        (["agents", 1, "id"], reports.CASHIER, "agents lists an entry twice"),
        (["edges", 0, "server"], SECRET, "edges[0].server is not the id of a server"),
        (["edges", 0, "confidence"], float("nan"), "edges[0].confidence must be a number"),
        (["edges", 0, "evidence"], [], "edges[0].evidence must be a list that is not empty"),
        (["edges", 0, "evidence", 0, "args"], [1], "edges[0].evidence[0].args[0] must be a string"),
        (["delegations", 0, "to"], "nobody", "delegations[0].to is not the id of an agent"),
    ],
)
def test_a_fault_is_named_and_its_value_is_not_quoted(where, value, message):
    holder = saved = reports.shop().to_dict()
    for key in where[:-1]:
        holder = holder[key]
    holder[where[-1]] = value
    with pytest.raises(McpscanError) as raised:
        Report.from_dict(saved)
    assert message in str(raised.value)
    assert SECRET not in str(raised.value)


def planted(value, key=""):
    fixed = {"kind", "method", "methods", "transport", "approval", "severity", "location", "source"}
    if isinstance(value, dict):
        return {name: planted(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [planted(item, key) for item in value]
    kept = not isinstance(value, str) or key in fixed | {"path", "project", "settings_file"}
    return value if kept else f"{value}/{SECRET}"


def test_loading_seals_every_field_but_the_paths():
    loaded = Report.from_dict(planted(reports.pull_request().to_dict()))
    assert SECRET not in json.dumps(loaded.to_dict())
    assert len(loaded.edges) == len(reports.pull_request().edges)


def test_credentials_in_a_loaded_url_go_from_its_id_and_from_messages_too():
    text = json.dumps(reports.pull_request().to_dict())
    text = text.replace("tickets.example.com/mcp", "bob:hunter2@tickets.example.com/mcp?k=letmein")
    loaded = Report.from_dict(json.loads(text))
    assert loaded.servers == reports.pull_request().servers
    assert not any(word in json.dumps(loaded.to_dict()) for word in ("hunter2", "letmein"))


def test_servers_that_differed_only_in_a_secret_stay_apart():
    saved = Report().to_dict()
    urls = [f"url:https://example.com/mcp?key={n}" for n in (1, 2)]
    saved["servers"] = [{"id": url, "identity": url, "name": "a"} for url in urls]
    ids = [server.id for server in Report.from_dict(saved).servers]
    assert ids == ["url:https://example.com/mcp", "url:https://example.com/mcp~2"]


def test_the_graph_answers_what_an_agent_can_reach():
    graph = reports.shop().graph()
    reached = networkx.descendants(graph, reports.MANAGER)
    assert reached == {reports.CASHIER, reports.GIT, reports.TICKETS, reports.UNKNOWN}
    assert graph.edges[reports.CASHIER, reports.GIT]["confidence"] == 92.5
    assert graph.edges[reports.MANAGER, reports.CASHIER] == {"type": "delegation"}
    assert graph.nodes[reports.GIT]["type"] == "server"

from dataclasses import replace

import pytest

from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.records import Edge, Evidence, Place, Server
from mcpscan.report.joining import joined, unknown_tools
from mcpscan.report.report import Report

RUN = DefinedTool("run", "a.ts", 5, True, (Effect("shell", True, "a.ts", 6),))
ORDERS = Definition(
    "orders",
    "Orders",
    "orders",
    "orders/src/server.ts",
    3,
    tools=(RUN,),
    identities=("local:orders/src/index.ts", "npm:@acme/orders", "command:orders-mcp"),
    ports=(8000,),
)
STOCK = Definition(
    "stock",
    None,
    "stock",
    "stock/stock_mcp/server.py",
    7,
    identities=("module:server", "module:stock_mcp", "pypi:stock-mcp"),
    ports=(8000,),
)


def report_of(identity, definitions=(ORDERS, STOCK), path="bot.py", tools=(), **evidence):
    found = Evidence("code_scan", "rule", path, 1, **evidence)
    edge = Edge("bot", "server", 95.0, ("code_scan",), tools, (found,))
    server = Server("server", identity, "name", None, ("cloud",))
    return joined(Report(servers=(server,), edges=(edge,), definitions=definitions))


@pytest.mark.parametrize(
    ("identity", "use", "expected"),
    [
        ("local:orders/src/index.ts", {}, "orders"),
        ("local:orders/dist/other.js", {}, None),
        ("npm:@acme/orders", {}, "orders"),
        ("command:orders-mcp", {}, "orders"),
        ("module:server", {}, "stock"),
        ("inprocess:Orders", {}, "orders"),
        ("inprocess:app", {"trace": (Place(STOCK.path, 7),)}, "stock"),
        ("inprocess:app", {}, None),
        ("url:http://localhost:8000/mcp", {"path": "stock/client.py"}, "stock"),
        ("url:http://localhost:8000/mcp", {}, None),
        ("url:http://localhost:9000/mcp", {"path": "stock/client.py"}, None),
        ("url:https://acme.example:8000/mcp", {"path": "stock/client.py"}, None),
    ],
)
def test_a_server_points_to_the_one_definition_that_can_be_meant(identity, use, expected):
    assert report_of(identity, **use).servers[0].definition == expected


def test_a_server_gains_the_effects_of_its_definition():
    assert report_of("npm:@acme/orders").servers[0].capabilities == ("cloud", "shell")


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        ("npm:@acme/orders", "orders"),
        ("module:stock_mcp", "stock"),
        ("module:server", None),
        ("local:orders/src/index.ts", None),
        ("url:http://localhost:8000/mcp", None),
    ],
)
def test_another_repository_is_joined_only_by_what_it_publishes(identity, expected):
    elsewhere = replace(ORDERS, repository="a", ports=()), replace(STOCK, repository="b")
    assert report_of(identity, elsewhere, repository="c").servers[0].definition == expected


def test_a_package_that_two_repositories_build_is_not_joined():
    twins = replace(ORDERS, repository="a"), replace(ORDERS, id="fork", repository="b")
    assert report_of("npm:@acme/orders", twins, repository="c").servers[0].definition is None


@pytest.mark.parametrize(("followed", "expected"), [(True, ["unknown-tool"]), (False, [])])
def test_a_call_of_a_missing_tool_is_a_warning_if_all_tools_are_known(followed, expected):
    definitions = (replace(ORDERS, followed=followed),)
    report = report_of("npm:@acme/orders", definitions, tools=("run", "orders_run", "rerun"))
    warnings = list(unknown_tools(report))
    assert [warning.code for warning in warnings] == expected
    assert all("the tool rerun," in warning.message for warning in warnings)

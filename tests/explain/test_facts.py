"""What a prompt says of definitions, grants and each language."""

from dataclasses import replace

import pytest

from mcpscan import Report
from mcpscan.explain.prompt import Style, explaining
from mcpscan.explain.topics import topics_of
from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.findings import Finding
from support import reports


@pytest.mark.parametrize(("path", "language"), [("Orders.java", "java"), ("Orders.cs", "c#")])
def test_a_finding_on_a_built_server_tells_of_its_tools(path, language):
    effects = Effect("network", False, path, 11), Effect("shell", True, path, 12)
    tools = (DefinedTool("export", path, 9, effects=effects),)
    built = Definition("definition:a", "orders", ".", path, 5, open=True, tools=tools)
    findings = tuple(Finding(f"a{n}", "open-server", "high", "m", path, n) for n in (5, 12))
    (topic,) = topics_of(Report(definitions=(built,), findings=findings), [0, 1], None)
    assert topic.facts["code_language"] == language
    assert topic.facts["cases"] == [
        {
            "message": "m",
            "builds": "orders",
            "listens": "open",
            "tool_effects": ["export: shell, steered", "export: network"],
        }
    ]
    system = explaining(topic.facts, Style()).system
    assert ("`tool_effects`:" in system, "`grants`:" in system) == (True, False)


def test_a_finding_on_a_connection_tells_of_its_grants():
    shop = reports.shop()
    edge = shop.edges[0]
    item = replace(edge.evidence[0], grants=("privileged",), target="toolbox")
    finding = Finding(
        "a", "own", "high", "m", item.path, item.line, agent=edge.agent, server=edge.server
    )
    report = replace(shop, edges=(replace(edge, evidence=(item,)),), findings=(finding,))
    (case,) = topics_of(report, [0], None)[0].facts["cases"]
    assert (case["grants"], case["target"]) == (["privileged"], "toolbox")

"""Definitions and deployed identities on their way through a merge, a fleet and a question."""

from dataclasses import replace

from mcpscan import Report
from mcpscan.fleet.combining import combined
from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import Evidence, Repository
from mcpscan.report.merge import merge
from mcpscan.report.selection import selected

EXPORT = DefinedTool("export", "tools.py", 9, effects=(Effect("shell", True, "run.py", 4),))
ORDERS = Definition(
    "definition:main.py#orders",
    "orders",
    ".",
    "main.py",
    5,
    tools=(EXPORT,),
    identities=("pypi:o",),
)


def seen(identity, **fields):
    return Sighting(identity, Evidence("code_scan", "a-rule", "bot.py", 3), ".", **fields)


def fleet(**reports):
    return combined([(Repository(name, None, "ok"), part) for name, part in reports.items()])


def test_a_dynamic_server_lists_what_each_deployment_makes_of_it():
    urls = ["url:http://b:80/sse", "url:http://a:80/sse"]
    report = merge([Extraction([seen("dynamic", deployed_as=(url,)) for url in urls])])
    assert Report.from_dict(report.to_dict()).servers[0].deployed_as == tuple(sorted(urls))


def test_a_fleet_places_definitions_and_joins_them_across_repositories():
    user, maker = merge([Extraction([seen("pypi:o")])]), merge([Extraction(definitions=[ORDERS])])
    report = fleet(user=replace(user, unrecorded=("evidence.grants",)), maker=maker)
    ((server,), (definition,)) = report.servers, report.definitions
    assert (server.definition, server.capabilities) == (f"maker::{ORDERS.id}", ("shell",))
    assert (definition.repository, definition.path) == ("maker", "maker/main.py")
    assert definition.tools[0].effects[0].path == "maker/run.py"
    assert not report.records(Evidence, "grants")
    assert Report.from_dict(report.to_dict()) == report


def test_a_question_keeps_the_definitions_that_it_concerns():
    idle = replace(ORDERS, id="definition:idle.py#idle", name="idle", identities=())
    report = merge([Extraction([seen("pypi:o"), seen("npm:x")], definitions=[ORDERS, idle])])
    assert selected(report, agents=["*"]).definitions == (ORDERS,)
    assert selected(report, servers=["idle"]).definitions == (idle,)
    assert selected(report, servers=["npm:x"]).definitions == ()

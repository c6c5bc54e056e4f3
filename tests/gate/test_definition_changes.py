"""The gate on the servers that a repository builds. The reports are made by hand."""

from dataclasses import replace

import pytest

from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.records import Agent, Edge, Evidence, Server
from mcpscan.policy.approval import Approvals
from mcpscan.policy.gate import findings_of
from mcpscan.policy.policies import load_policies
from mcpscan.report.diff import diff
from mcpscan.report.report import Report

POLICIES = load_policies()


def built(*tools, path="a.py", name="notes", **fields):
    """Each tool is "name kind...", and a kind that ends in ! is steered."""
    made = [
        DefinedTool(
            tool, path, 5, effects=tuple(Effect(k.rstrip("!"), "!" in k, path, 6) for k in kinds)
        )
        for tool, *kinds in map(str.split, tools)
    ]
    return Definition(f"definition:{path}#{name}", name, ".", path, 1, tools=tuple(made), **fields)


def blocking(base, report, approvals=None):
    findings = findings_of(report, POLICIES, Approvals(approvals or {}), diff(base, report))
    return sorted(finding.rule for finding in findings if finding.fails_at("medium"))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([built("a")], [built("a", "b shell")], ["new-effect"]),
        ([built("a")], [built("a database")], ["new-effect"]),
        ([built("a file_write")], [built("a file_write!")], ["new-effect"]),
        ([built("a shell")], [built("a shell", "b shell")], ["new-effect"]),
        ([], [built("a shell")], ["new-effect"]),
        ([built("a shell", test=True)], [built("a shell")], ["new-effect"]),
        ([built("a")], [built("a", open=True)], ["newly-open"]),
        ([built("a")], [built("a file_read! network", "b")], []),
        ([built("a shell!")], [built("a shell")], []),
        ([built("a shell!")], [built("renamed shell!")], []),
        (
            [built("a shell!", open=True)],
            [built("a shell!", path="b/c.py", name="x", open=True)],
            [],
        ),
        ([built("a", "b shell")], [built("a"), built("b shell", path="b.py", name="ops")], []),
        ([], [built("a shell", test=True)], []),
    ],
)
def test_effects_and_openness(before, after, expected):
    assert blocking(Report(definitions=tuple(before)), Report(definitions=tuple(after))) == expected


def started_as(identity, definition):
    evidence = Evidence("config_files", "config.cursor", "mcp.json", 2)
    return Report(
        agents=(Agent("host:cursor:.", "Cursor", "host", "cursor", ".", "mcp.json", 1),),
        servers=(Server(identity, identity, "notes", definition=definition.id),),
        edges=(Edge("host:cursor:.", identity, 85, ("config_files",), (), (evidence,)),),
        definitions=(built("a"), built("b", path="b.py", name="other")),
    )


def test_another_way_to_start_a_definition_keeps_its_approval():
    base, approvals = started_as("local:a.py", built()), {"allow": {"servers": ["local:a.py"]}}
    assert blocking(base, started_as("module:a", built()), approvals) == []
    other = started_as("module:b", built(path="b.py", name="other"))
    assert blocking(base, other, approvals) == ["new-connection", "unapproved-server"]


def test_a_baseline_from_before_definitions_makes_none_new():
    report = Report(definitions=(built("a shell!", open=True),))
    base = replace(Report(), unrecorded=("report.definitions",))
    assert blocking(base, report) == []
    assert diff(base, report).changes.not_compared == ("the repository's own servers",)

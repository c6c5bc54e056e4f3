import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest

from mcpscan import scan
from mcpscan.fleet.combining import combined
from mcpscan.identity.spec import parse_spec
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Repository
from mcpscan.render.spreadsheet import safe_cell
from mcpscan.report.exposure import exposure
from mcpscan.report.report import Report
from support import reports
from support.command_line import run, write
from support.company import BOT
from support.incidents import config

BRIDGE = "npx -y mcp-remote{} https://docs.example.com/mcp"
DYNAMIC = """\
import os
from mcp.client.sse import sse_client
sse_client(os.environ["TOOLS_URL"])
"""
REPOSITORIES = {
    "old": {".mcp.json": config(docs=BRIDGE.format("@0.1.9"), git="uvx mcp-server-git")},
    "floating": {".mcp.json": config(docs=BRIDGE.format(""))},
    "mended": {".mcp.json": config(docs=BRIDGE.format("@0.1.16"))},
    "broken": {".mcp.json": '{"mcpServers": {'},
    "dynamic": {"app/main.py": DYNAMIC, "requirements.txt": "mcp==1.30.0\n"},
    "tested": {"tests/test_bot.py": BOT},
}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    root = tmp_path_factory.mktemp("company")
    parts = [
        (Repository(name, None, "ok"), scan(write(root / name, files), jobs=1))
        for name, files in REPOSITORIES.items()
    ]
    parts.append((Repository("gone", None, "failed", "no such folder"), Report()))
    (root / "fleet.json").write_text(json.dumps(combined(parts).to_dict()))
    return root / "fleet.json"


def ask(capsys, spec, file):
    rows = run(capsys, "exposure", spec, file, "--format", "json").report["repositories"]
    return {row["name"]: row for row in rows}


def test_every_repository_gets_its_status(capsys, fleet):
    rows = ask(capsys, "npm:mcp-remote@<0.1.16", fleet)
    assert [(name, row["status"]) for name, row in rows.items()] == [
        ("old", "affected"),
        ("floating", "possible"),
        ("broken", "unknown"),
        ("dynamic", "unknown"),
        ("gone", "unknown"),
        ("mended", "clear"),
        ("tested", "clear"),
    ]
    (use,) = rows["old"]["uses"]
    assert (use["path"], use["version"], use["role"]) == ("old/.mcp.json", "0.1.9", "bridge")
    assert use["servers"] == ["pypi:mcp-server-git"]
    assert [use["version"] for use in rows["mended"]["other_versions"]] == ["0.1.16"]
    assert rows["gone"]["blind_spots"] == {"failed_scans": 1}


def test_with_no_range_any_use_is_affected(capsys, fleet):
    rows = ask(capsys, "mcp-remote", fleet)
    affected = [name for name, row in rows.items() if row["status"] == "affected"]
    assert affected == ["floating", "mended", "old"]


def test_a_use_in_tests_is_marked_and_names_who_delegates_to_it(capsys, fleet):
    (use,) = ask(capsys, "MCP.Server_Git", fleet)["tested"]["uses"]
    assert (use["agent"], use["test"], use["delegators"]) == ("Cashier", True, ["Manager"])


def test_an_import_has_the_version_of_its_manifest(capsys, fleet):
    assert ask(capsys, "mcp<1.23", fleet)["dynamic"]["uses"] == []
    (use,) = ask(capsys, "mcp==1.30", fleet)["dynamic"]["uses"]
    assert (use["status"], use["role"], use["agent"]) == ("affected", "sdk", None)


@pytest.mark.parametrize(
    ("launch", "status"),
    [("python -m mcp_server_git", "clear"), ("uvx mcp-server-git", "possible")],
)
def test_a_manifest_pins_only_a_launch_that_fetches_nothing(tmp_path, launch, status):
    files = {".mcp.json": config(git=launch), "requirements.txt": "mcp-server-git==2026.1.14\n"}
    (row,) = exposure(scan(write(tmp_path, files), jobs=1), parse_spec("mcp-server-git<2026"))
    assert row.status == status


def shop_with(server_fields, evidence_fields):
    """The Manager's dynamic server, changed."""
    shop = reports.shop()
    return replace(
        shop,
        servers=tuple(
            replace(s, **server_fields) if s.id == reports.UNKNOWN else s for s in shop.servers
        ),
        edges=tuple(
            replace(e, evidence=(replace(e.evidence[0], **evidence_fields),))
            if e.server == reports.UNKNOWN
            else e
            for e in shop.edges
        ),
    )


@pytest.mark.parametrize(
    ("server", "evidence", "role", "status"),
    [
        ({"deployed_as": ("npm:@acme/bad",)}, {}, "deployed", "possible"),
        ({"identity": "npm:@smithery/cli"}, {"target": "@acme/bad"}, "target", "possible"),
        ({"identity": "npm:@acme/bad"}, {"inferred": True}, "preset", "possible"),
    ],
)
def test_a_package_is_found_behind_what_starts_it(server, evidence, role, status):
    report = shop_with(server, {**evidence, "grants": ("path:./docs", "read_only")})
    (row,) = exposure(report, parse_spec("@acme/bad@1.0.0"))
    (use,) = row.uses
    assert (row.status, use.role, use.agent) == (status, role, "Manager")
    assert (use.credentials, use.paths) == (("Authorization",), ("./docs",))


@pytest.mark.parametrize(
    ("spec", "status"),
    [("mcp-remote@0.1.9", "affected"), ("mcp-remote@0.2.0", "clear"), ("box", "clear")],
)
def test_a_launcher_s_target_has_its_own_version(tmp_path, spec, status):
    files = {".mcp.json": config(docs="docker exec -i box " + BRIDGE.format("@0.1.9"))}
    (row,) = exposure(scan(write(tmp_path, files), jobs=1), parse_spec(spec))
    assert row.status == status


def test_an_unresolved_client_leaves_the_answer_unknown():
    report = Report(diagnostics=(Diagnostic("unresolved-client", "a.py", 3, "connects"),))
    assert [row.status for row in exposure(report, parse_spec("notes"))] == ["unknown"]


def test_a_miss_says_what_was_searched_and_what_comes_close(capsys, fleet):
    text = " ".join(run(capsys, "exposure", "mcp-remoet", fleet).out.split())
    assert "0 affected, 0 possible, 3 unknown, 4 clear." in text
    assert "bridges, launcher targets" in text
    assert "Similar names: npm:mcp-remote." in text


def test_csv_has_a_row_for_every_repository(capsys, fleet):
    text = run(capsys, "exposure", "mcp-remote@0.1.9", fleet, "--format", "csv").out
    rows = {row["repository"]: row for row in csv.DictReader(io.StringIO(text))}
    assert rows.keys() == {*REPOSITORIES, "gone"}
    assert (rows["old"]["status"], rows["old"]["version"]) == ("affected", "0.1.9")


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" +1", "' +1"),
        ("-2", "'-2"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "\\x09=1"),
        ("a;=1", "a;'=1"),
        (("=a", "b"), "'=a, b"),
        ("npm:@acme/a-b", "npm:@acme/a-b"),
    ],
)
def test_no_cell_is_a_formula(value, cell):
    assert safe_cell(value) == cell


def test_a_report_of_the_first_release_says_what_it_cannot_hold(capsys, fleet):
    released = Path(__file__).parents[1] / "released/report-fleet.json"
    texts = (" ".join(run(capsys, "exposure", "a", file).out.split()) for file in (released, fleet))
    assert ["An older mcpscan wrote this" in text for text in texts] == [True, False]

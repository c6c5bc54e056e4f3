import csv
import io

import pytest

from support.company import BOT
from support.incidents import config
from support.machines import put

FILES = {
    "shop/bot.py": BOT,
    "shop/requirements.txt": "mcp==1.9.0\n",
    ".mcp.json": config(
        old="npx acme-notes@0.2.3",
        new="npx acme-mail@0.10.0",
        loose="uvx acme.tools",
        data="npx @modelcontextprotocol/server-postgres@0.6.2",
    ),
    ".github/CODEOWNERS": "* @acme/all\n/shop/ @acme/shop lee@example.com # till\n/shop/*.txt\n",
}
POLICY = """\
id: too-old
severity: high
expression: mcp.identity.startsWith("npm:") && mcp.version < "0.2.10"
message: "{mcp.identity} is too old."
"""


@pytest.fixture
def ask(machine):
    put(machine.project, FILES)
    machine.mcpscan(".", "--jobs", 1, "-o", "../saved.json")
    return lambda *words: machine.mcpscan("report", "../saved.json", *words)


def servers_of(outcome):
    return sorted(server["identity"].partition(":")[2] for server in outcome.report["servers"])


@pytest.mark.parametrize(
    ("question", "servers"),
    [
        (["--server", "acme-notes@0.2.3"], ["acme-notes"]),
        (["--server", "npm:acme-notes@>=0.2.10"], []),
        (["--server", "Acme.Tools==1.0"], ["acme-tools"]),
        (["--can", "file-write"], ["mcp-server-git"]),
        (
            ["--can", "file_write,database"],
            ["@modelcontextprotocol/server-postgres", "mcp-server-git"],
        ),
        (["--can", "file_write", "--can", "database"], []),
        (["--can", "file_write,database", "--agent", "Manager"], ["mcp-server-git"]),
        (["--filter", 'mcp.pinned && mcp.version < "0.2.10"'], ["acme-notes"]),
        (["--filter", '"0.9" <= mcp.version'], ["acme-mail"]),
        (["--filter", 'mcp.version < "0.2"'], ["acme-tools", "mcp-server-git"]),
        (["--filter", 'versionIn(mcp.identity, mcp.version, "^0.2.0")'], ["acme-notes"]),
        (["--filter", "mcp.identity == 'mcp.version < \"1\"'"], []),
        (["--filter", '"file_write" in reach.can'], ["mcp-server-git"]),
    ],
)
def test_a_question_keeps_what_answers_it(ask, question, servers):
    assert servers_of(ask(*question, "--format", "json")) == servers


def test_an_agent_can_do_what_its_delegates_can(ask):
    agents = ask("--can", "file_write", "--format", "json").report["agents"]
    assert [agent["name"] for agent in agents] == ["Cashier", "Manager"]


@pytest.mark.parametrize(
    "question", [("--can", "payments"), ("--filter", "mcp.capabilities == []")]
)
def test_an_answer_about_capabilities_ends_with_the_unclassified(ask, question):
    assert ask(*question).out.splitlines()[-1].startswith("Unclassified: 3 of 5 servers.")
    assert "Unclassified: 3 of 5" in ask(*question, "--format", "json").err


@pytest.mark.parametrize(
    "question", [("--server", "MCP@<1.10"), ("--filter", 'sdk.version < "1.10"')]
)
def test_an_sdk_is_an_answer(ask, question):
    text = ask(*question).out
    assert "pypi:mcp 1.9.0  shop/requirements.txt:1" in text
    assert "No connection" not in text


def test_no_match_says_what_was_searched(ask):
    text = " ".join(ask("--server", "acme-note").out.split())
    assert "Nothing matches among 3 agents and 5 connections. Searched" in text
    assert "Similar names: npm:acme-notes" in text


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (("--can", "shel"), "--can takes one or more of"),
        (("--filter", "mcp.verison == 1"), "does not compile"),
        (("--filter", 'versionIn(mcp.identity, mcp.version, "new")'), "cannot be evaluated"),
        (("--filter", "mcp.pinned && sdk.version == ''"), "only one of"),
    ],
)
def test_a_mistaken_question_is_an_error_and_not_an_empty_answer(ask, question, message):
    assert message in ask(*question).error


def test_a_policy_adds_its_findings_to_the_saved_ones(machine, ask):
    put(machine.home, {"policy.yaml": POLICY})
    saved = ask("--format", "json").report["findings"]
    outcome = ask("--policy", machine.home / "policy.yaml", "--fail-on", "high", "--format", "json")
    added = [finding["message"] for finding in outcome.report["findings"] if finding not in saved]
    assert (outcome.code, added) == (1, ["npm:acme-notes is too old."])
    assert len(outcome.report["findings"]) == len(saved) + 1


def test_settings_judge_a_saved_report_again(machine, ask):
    put(machine.home, {"company.toml": '[allow]\nservers = ["npm:*", "pypi:mcp-server-git"]\n'})
    findings = ask("--settings", machine.home / "company.toml", "--format", "json").report[
        "findings"
    ]
    assert [f["server"] for f in findings if f["rule"] == "unapproved-server"] == [
        "pypi:acme-tools"
    ]


def test_a_label_in_the_settings_answers_who_can(machine, ask):
    put(machine.home, {"company.toml": '[capabilities]\n"npm:acme-mail" = ["messaging"]\n'})
    flags = "--settings", machine.home / "company.toml", "--can", "messaging", "--format", "json"
    assert servers_of(ask(*flags)) == ["acme-mail"]


def test_csv_has_a_row_for_each_route_with_its_owner(ask):
    rows = list(csv.DictReader(io.StringIO(ask("--format", "csv").out)))
    git = [(r["agent"], r["via"], r["owner"]) for r in rows if r["server"] == "pypi:mcp-server-git"]
    owners = "'@acme/shop, lee@example.com"
    assert git == [("Cashier", "", owners), ("Manager", "Cashier", owners)]
    (notes,) = (row for row in rows if row["server"] == "npm:acme-notes")
    assert (notes["owner"], notes["capabilities"]) == ("'@acme/all", "unclassified")


@pytest.mark.parametrize(
    ("codeowners", "owners"),
    [
        ("*.json @a\n/apps/* @b\n", ["@a"]),
        ("* @a\napps/ @b\n", ["@b"]),
        ("* @a\n/apps/my\\ app/ @b\n", ["@b"]),
        ("* @a\n.mcp.json\n", None),
        ("[Apps] @a\napps/\n^[Security][2]\n*.json @b\n", ["@a", "@b"]),
    ],
)
def test_codeowners_is_read_as_its_hosts_read_it(machine, codeowners, owners):
    put(machine.project, {"apps/my app/.mcp.json": config(a="npx a"), "CODEOWNERS": codeowners})
    report = machine.mcpscan(".", "--format", "json").report
    assert next((item["owners"] for item in report.get("owners", ())), None) == owners

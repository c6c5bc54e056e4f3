"""The JSON contract, the audit, and `mcpscan report` on a saved inventory."""

import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
from markdown_it import MarkdownIt

from mcpscan.model.inventory import METADATA_KEYS, fnv1a
from mcpscan.policy.policies import load_policies
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.hosts import hosts
from support.machines import SECRET, program, put, servers

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = json.loads((DOCS / "inventory.schema.json").read_text())
# Written by the first release. It is never written again.
SAVED = Path(__file__).parents[1] / "released/inventory-v1.json"
SETTINGS = ".config/mcpscan/config.toml"
FILES = {
    "command": "npx",
    "args": ["-y", "@modelcontextprotocol/server-filesystem", "/srv", f"--key={SECRET}"],
    "env": {"API_TOKEN": SECRET},
    "autoApprove": ["*"],
}
WIKI = {
    "url": f"http://me:{SECRET}@wiki.example.com/mcp?key={SECRET}",
    "headers": {"Authorization": f"Bearer {SECRET}"},
    "allowedTools": ["search"],
    "allowedResources": ["file:///srv/wiki", f"wiki://pages/all?key={SECRET}"],
}


@pytest.fixture
def laptop(machine, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", SECRET)
    program(machine.bin / "claude", f'echo "2.1.9 (Claude Code) {SECRET}"')
    section = {"/work/api": servers(clock="uvx mcp-server-time==2025.9.25")}
    put(
        machine.home,
        {
            ".cursor/mcp.json": servers(files=FILES),
            ".claude.json": {"primaryApiKey": SECRET, "projects": section},
            ".claude/settings.json": {
                "permissions": {"defaultMode": "bypassPermissions"},
                "model": "opus",
            },
            ".vscode/extensions/github.copilot-1.2.3/a": "",
            ".codex/config.toml": "[",
        },
    )
    put(machine.project, {".mcp.json": servers(wiki=WIKI), "CLAUDE.md": "a\u200bb"})
    return machine


def rules(inventory):
    return {finding["rule"] for finding in inventory["findings"] if not finding["suppressed"]}


def closed(schema):
    """The schema, refusing the fields that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return {**inner, "additionalProperties": False} if "properties" in schema else inner


def test_the_schema_describes_exactly_what_is_written(laptop):
    jsonschema.validate(laptop.discover("--runtime"), closed(SCHEMA))
    assert [
        key for key in METADATA_KEYS if f"`{key}`" not in (DOCS / "discover.md").read_text()
    ] == []


def test_fnv1a_gives_the_published_values():
    published = {b"": 0xCBF29CE484222325, b"a": 0xAF63DC4C8601EC8C, b"foobar": 0x85944171F73967E8}
    assert {data: fnv1a(data) for data in published} == published


def test_ids_are_unpadded_hashes_and_stay_unique(machine):
    names = [f"Server-{number}" for number in range(200)]
    put(
        machine.home,
        {
            ".claude.json": {
                "projects": {"/Work": servers(**dict.fromkeys([*names, "server-0"], "a"))}
            }
        },
    )
    tools = machine.discover()["tools"]
    for tool in tools:
        for field, keys in {
            "id": "host type scope name config_path",
            "source_id": "host config_path",
        }.items():
            text = "/".join(tool[key] for key in keys.split()).lower()
            assert tool[field] == hex(fnv1a(text.encode()))[2:]
    assert len({tool["id"] for tool in tools}) == len(tools) == 202
    assert min(len(tool["id"]) for tool in tools) < 16


def test_a_server_keeps_names_and_no_values(laptop):
    tools = laptop.named()
    files, wiki = tools["files"]["mcp_server"], tools["wiki"]["mcp_server"]
    assert (files["transport"], files["command"], files["env_var_names"]) == (
        "stdio",
        "npx",
        ["API_TOKEN"],
    )
    assert files["args"] == [*FILES["args"][:3], "--key=<REDACTED>"]
    assert (files["allowed_tools"], files["allowed_resources"]) == (None, None)
    assert (wiki["url"], wiki["header_names"]) == ("http://wiki.example.com/mcp", ["Authorization"])
    assert (wiki["allowed_tools"], wiki["allowed_resources"]) == (
        ["search"],
        ["file:///srv/wiki", "wiki://pages/all"],
    )
    assert tools["files"]["metadata"] == {"discovery.config_file_mode": "0644"}


def test_the_summary_goes_to_standard_error_unless_silent(laptop):
    outcome = laptop.mcpscan(
        "discover", "--verbose", "--report-json", "a.json", "--report-markdown", "a.md"
    )
    rows = [re.split(" {2,}", line) for line in outcome.err.splitlines()]
    assert (outcome.code, outcome.out) == (0, "")
    assert ["TYPE", "NAME", "HOST", "SCOPE", "DETAIL"] in rows
    assert [
        "ai_extension",
        "GitHub Copilot",
        "ide_extensions",
        "system",
        "github.copilot in VS Code, 1.2.3, risk 10",
    ] in rows
    assert SECRET not in outcome.err + Path("a.json").read_text() + Path("a.md").read_text()
    assert laptop.mcpscan("discover", "-s") == (0, "", "")


def test_the_same_policies_as_a_scan(laptop):
    in_a_scan = {(f["rule"], f["message"]) for f in laptop.scan()["findings"]}
    in_the_project = laptop.discover("--scope", "project")["findings"]
    assert {(f["rule"], f["message"]) for f in in_the_project} == in_a_scan
    assert {"hard-coded-credential", "plain-http", "hidden-instructions"} <= {
        rule for rule, _ in in_a_scan
    }

    inventory = laptop.discover()
    names = {tool["id"]: tool["name"] for tool in inventory["tools"]}
    about = {(f["rule"], names.get(f["tool"])) for f in inventory["findings"]}
    assert {("permissive-mode", "Claude Code"), ("dangerous-auto-approval", "files")} <= about
    assert [f["rule"] for f in inventory["findings"]].count("permissive-mode") == 1
    assert [laptop.mcpscan("discover", "--fail-on", s).code for s in ("high", "critical")] == [1, 0]


def test_a_hosts_servers_are_judged_together_but_not_across_projects(machine):
    fetch, files = servers(fetch="uvx mcp-server-fetch"), servers(files=FILES)
    put(machine.home, {".claude.json": {"projects": {"/a": fetch, "/b": files}}})
    assert "exfiltration-path" not in rules(machine.discover())
    put(machine.home, {".claude.json": {**fetch, "projects": {"/b": files}}})
    assert "exfiltration-path" in rules(machine.discover())


def test_a_users_policy_sees_scope_type_and_metadata(laptop):
    policy = {"id": "own", "severity": "critical", "message": "{aitool.name} {aitool.scope}"}
    policy["expression"] = '"binary.verified" in meta && meta["binary.verified"] == true'
    put(laptop.root, {"own.yaml": [policy]})
    first = laptop.discover("--policy", laptop.root / "own.yaml")["findings"][0]
    assert (first["rule"], first["message"]) == ("own", "Claude Code system")


@pytest.mark.parametrize(
    ("name", "mode", "flawed"),
    [
        (".mcp.json", 0o646, 1),
        ("CLAUDE.md", 0o666, 1),
        (".", 0o777, 2),
        (".", 0o1777, 0),
        (".mcp.json", 0o600, 0),
    ],
)
def test_files_that_others_can_write(laptop, name, mode, flawed):
    (laptop.project / name).chmod(mode)
    paths = [f["path"] for f in laptop.discover()["findings"] if f["rule"] == "writable-file"]
    assert len(paths) == flawed
    assert all(path.startswith(str(laptop.project / name)) for path in paths)


@pytest.mark.parametrize(
    ("group", "members", "flawed"),
    [("ann", [], False), ("ann", ["bob"], True), ("staff", [], True)],
)
def test_a_group_counts_unless_it_is_the_owners_own(laptop, monkeypatch, group, members, flawed):
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_name="ann"))
    monkeypatch.setattr("grp.getgrgid", lambda _: SimpleNamespace(gr_name=group, gr_mem=members))
    (laptop.project / ".mcp.json").chmod(0o664)
    assert ("writable-file" in rules(laptop.discover())) == flawed


def test_a_risk_is_the_sum_of_its_reasons(laptop):
    tools = laptop.named()
    points = {
        name: [(r["factor"], r["points"]) for r in t["risk"]["reasons"]]
        for name, t in tools.items()
    }
    assert points["files"] == [
        ("permissions", 10),
        ("permissions", 15),
        ("permissions", 15),
        ("permissions", 0),
        ("credentials", 20),
        ("credentials", 5),
        ("supply_chain", 8),
    ]
    assert points["wiki"] == [
        ("credentials", 20),
        ("credentials", 5),
        ("network", 10),
        ("network", 5),
        ("supply_chain", 7),
    ]
    assert [tools[name]["risk"]["score"] for name in ("files", "wiki", "clock")] == [73, 47, 15]
    assert "is reached without TLS (+5)" in " ".join(laptop.mcpscan("discover").err.split())
    put(laptop.home, {".cursor/mcp.json": servers(files={**FILES, "disabled": True})})
    assert laptop.named()["files"]["risk"]["score"] == 20


def test_the_data_names_things_that_exist():
    factors = load_builtin("machine/risk.yaml").values()
    named = {
        reason["policy"] for factor in factors for reason in factor["reasons"] if "policy" in reason
    }
    assert named <= {policy.id for policy in load_policies()}
    assert sum(factor["most"] for factor in factors) == 100
    runtime = load_builtin("machine/runtime.yaml")
    assert {*runtime["hosts"], *runtime["logs"]["paths"]} <= hosts().keys()


def test_a_filter_keeps_tools_and_their_findings(laptop):
    inventory = laptop.discover("--filter", 'aitool.host == "cursor" && aitool.risk > 50')
    assert [tool["name"] for tool in inventory["tools"]] == ["files"]
    assert {finding["tool"] for finding in inventory["findings"]} == {inventory["tools"][0]["id"]}
    assert laptop.mcpscan("discover", "--filter", "false", "--fail-on", "info").code == 0


def test_a_filter_says_what_it_left_out(laptop):
    total = len(laptop.discover()["tools"])
    none = laptop.mcpscan("discover", "--filter", "false").err
    assert f"Nothing matches. The filter left out {total} tools." in none
    one = laptop.mcpscan("discover", "--filter", 'aitool.host == "cursor" && aitool.risk > 50').err
    assert f"1 MCP server. The filter left out {total - 1} tools." in one


def test_tags_and_approvals_are_the_users_and_never_the_projects(laptop):
    put(
        laptop.project,
        {"mcpscan.toml": 'exclude = ["*"]\n[[suppress]]\nrule = "*"\nreason = "ours"'},
    )
    put(
        laptop.home,
        {
            SETTINGS: """
        [allow]
        servers = ["npm:@modelcontextprotocol/*", "pypi:*"]
        [[suppress]]
        rule = "plain-http"
        reason = "On the office network"
        [tags."npm:*"]
        owner = "web"
        org.reviewed = true
        [tags."npm:@modelcontextprotocol/server-filesystem"]
        "org.owner" = "platform"
    """
        },
    )
    inventory = laptop.discover()
    assert [
        f["message"].split()[0] for f in inventory["findings"] if f["rule"] == "unapproved-server"
    ] == ["url:http://wiki.example.com/mcp"]
    assert "plain-http" not in rules(inventory)
    (tagged,) = laptop.discover("--filter", '"org.owner" in meta')["tools"]
    assert (tagged["metadata"]["org.owner"], tagged["metadata"]["org.reviewed"]) == (
        "platform",
        True,
    )


@pytest.mark.parametrize(
    ("flags", "settings", "message"),
    [
        (["--filter", "aitool.nme == 1"], "", "--filter does not compile"),
        (["--filter", 'meta["absent"] == "x"'], "", "--filter cannot be evaluated"),
        (["-D", "absent"], "", "absent: no such folder"),
        (["--scope", "user"], "", "invalid choice"),
        (["--report-json", "absent/a.json"], "", "no such folder"),
        (["--report-json", "a", "--report-markdown", "a"], "", "two different files"),
        ([], "tags = 1", "tags must be a map"),
        ([], '[tags.git]\nowner = "a"', "an identity starts with"),
        ([], '[tags."npm:a"]\nowner = [1]', "config.toml:2: tags.*.* must be text"),
    ],
)
def test_mistakes_get_one_line(laptop, flags, settings, message):
    put(laptop.home, {SETTINGS: settings})
    assert message in laptop.mcpscan("discover", *flags).error


def test_names_stay_text(machine):
    name = "<img src=x> [a](b) | @all \x1b[2J\n# x"
    folder = machine.root / (name + os.fsdecode(b"\xff"))
    put(folder, {".mcp.json": servers(**{name: "a"}), ".claude/settings.json": {"model": name}})
    outcome = machine.mcpscan(
        "discover", "-D", folder, "--verbose", "--report-markdown", "/dev/stdout"
    )
    page = MarkdownIt("commonmark").enable("table").render(outcome.out)
    assert "&lt;img" in page
    assert not re.search("<img|<a |<h1", page)
    assert "\x1b" not in outcome.out + outcome.err


@pytest.mark.parametrize("name", ["json", "markdown"])
def test_report_renders_a_saved_inventory_as_discover_did(laptop, name):
    table = laptop.mcpscan(
        "discover", "--report-json", "a.json", "--report-markdown", "a.markdown"
    ).err
    assert laptop.mcpscan("report", "a.json", "--format", name).out == Path(f"a.{name}").read_text()
    again = laptop.mcpscan("report", "a.json")
    assert again.err + again.out == table


def test_an_inventory_from_the_first_release_loads_whole_and_is_audited_again(machine):
    saved = json.loads(SAVED.read_text())
    jsonschema.validate(saved, SCHEMA)
    put(
        machine.root,
        {"own.yaml": "{id: own, severity: critical, expression: 'mcp.url != \"\"', message: m}"},
    )
    outcome = machine.mcpscan(
        "report",
        SAVED,
        "--format",
        "json",
        "--policy",
        machine.root / "own.yaml",
        "--fail-on",
        "critical",
    )
    assert outcome.code == 1
    assert {"own", "hidden-instructions", "hard-coded-credential"} <= rules(outcome.report)
    for new, old in zip(outcome.report["tools"], saved["tools"], strict=True):
        for key in old.keys() - {"risk"}:
            assert (
                old[key].items() <= new[key].items()
                if isinstance(old[key], dict)
                else old[key] == new[key]
            )


def test_a_saved_inventory_is_sealed_again(machine):
    saved = json.loads(SAVED.read_text())
    for tool in saved["tools"]:
        tool.update(name=f"{tool['name']} {SECRET}", novelty=SECRET, risk={"reasons": [SECRET]})
        tool["metadata"].update({"org.note": SECRET, "snippet": SECRET, "binary.version": SECRET})
        if tool["mcp_server"]:
            tool["mcp_server"].update(args=[SECRET], env_var_names=[f"A={SECRET}"], url=WIKI["url"])
        if tool["agent"]:
            tool["agent"].update(model=SECRET, api_key_env_name=f"A={SECRET}", version=SECRET)
    saved["findings"][0]["message"] = saved["diagnostics"][0]["message"] = SECRET
    outcome = machine.mcpscan(
        "report", put(machine.root, {"a.json": saved}) / "a.json", "--format", "json"
    )
    assert len(outcome.report["tools"]) == len(saved["tools"])
    assert SECRET[12:] not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"schema_version": 2}, [], "inventory has schema version 2"),
        ({"tools": [{"config_path": SECRET}]}, [], "tools[0].name is missing"),
        ({}, ["--format", "sarif"], "only the formats table, json, markdown"),
        ({}, ["--server", "a"], "use --filter"),
        ({}, ["--can", "shell"], "use --filter"),
    ],
)
def test_report_refuses_clearly(machine, change, flags, message):
    put(machine.project, {"a.json": {**json.loads(SAVED.read_text()), **change}})
    assert message in machine.mcpscan("report", "a.json", *flags).error

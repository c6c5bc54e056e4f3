"""`mcpscan rules`, and scans with `--rules`."""

import re
from hashlib import sha256
from pathlib import Path

import pytest

from mcpscan.rulebook.code_rules import LANGUAGES, builtin_rules
from support.command_line import run, write

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
BUILTIN_IDS = [rule.id for language in LANGUAGES for rule in builtin_rules(language)]

THREE_KINDS = """\
- id: python.mine.stdio
  packages: [agents]
  call: MCPServerStdio
  signature: [params]
  server: {transport: stdio, name: name, command: params.command, args: params.args,
           cwd: params.cwd, env_names: params.env}
- id: python.mine.multi-server
  packages: [langchain_mcp_adapters]
  call: MultiServerMCPClient
  signature: [connections]
  servers: {each: connections, entry: standard}
- id: python.mine.agent
  packages: [agents]
  call: Agent
  signature: [name]
  agent: {name: name, receives: [mcp_servers, tools], delegates_to: [handoffs]}
"""
# A library that mcpscan has never heard of, and programs that never say "MCP".
BEEHIVE = """\
- id: acme.beehive.link
  packages: [beehive, "@acme/beehive", example.com/acme/beehive]
  call: Link
  signature: [address, tools]
  server: {url: address, allowed_tools: tools}
- id: acme.beehive.worker
  packages: [beehive, "@acme/beehive", example.com/acme/beehive]
  call: Worker
  signature: [title, link]
  agent: {name: title, receives: link}
- id: acme.beehive.invoke
  method: Invoke
  signature: [tool]
  tool: {name: tool}
"""
BEEHIVE_PROGRAMS = {
    "app.py": """\
from beehive import Link, Worker
link = Link("https://hive.example.com/sse", ["count"])
Worker("Forager", link)
link.Invoke("weigh")
""",
    "app.ts": """\
import { Link, Worker } from "@acme/beehive";
const link = new Link("https://hive.example.com/sse", ["count"]);
new Worker("Forager", link);
link.Invoke("weigh");
""",
    "app.go": """\
package main
import "example.com/acme/beehive"
func main() {
	link := beehive.Link("https://hive.example.com/sse", []string{"count"})
	beehive.Worker("Forager", link)
	link.Invoke("weigh")
}
""",
}


def first_words(text):
    return [line.split()[0] for line in text.splitlines()]


def connections(report):
    agents = {agent["id"]: agent["name"] for agent in report["agents"]}
    servers = {server["id"]: server["identity"] for server in report["servers"]}
    return [
        (agents[edge["agent"]], servers[edge["server"]], edge["tools"], item["allowed_tools"])
        for edge in report["edges"]
        for item in edge["evidence"]
    ]


def test_list_shows_each_rule_and_what_it_matches(capsys):
    listed = run(capsys, "rules", "list")
    assert (listed.code, first_words(listed.out)) == (0, BUILTIN_IDS)
    rows = dict(line.split(maxsplit=1) for line in listed.out.splitlines())
    assert rows["python.openai-agents.stdio"] == "MCPServerStdio"
    assert rows["python.generic.hosted-tool"] == "{type: mcp}"
    assert rows["python.fastmcp.sdk"] == "import fastmcp"
    assert rows["go.mcp.call-tool"] == ".CallTool"


def test_list_adds_the_rules_of_a_folder(tmp_path, capsys):
    write(tmp_path, {"more/beehive.yml": BEEHIVE, "notes.txt": "not a rule"})
    added = first_words(run(capsys, "rules", "list", tmp_path).out)[len(BUILTIN_IDS) :]
    assert added == ["acme.beehive.link", "acme.beehive.worker", "acme.beehive.invoke"]


def test_the_builtin_rules_are_valid(capsys):
    assert run(capsys, "rules", "check") == (0, f"{len(BUILTIN_IDS)} rules are valid\n", "")


def test_a_server_a_map_of_servers_and_an_agent_are_valid(tmp_path, capsys):
    write(tmp_path, {"own.yaml": THREE_KINDS})
    assert run(capsys, "rules", "check", tmp_path / "own.yaml") == (0, "3 rules are valid\n", "")


@pytest.mark.parametrize(
    "command", [("rules", "check"), ("rules", "list"), ("scan", ".", "--rules")]
)
@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("signature: [params]", "signatur: [params]", 4, "did you mean 'signature'?"),
        ("cwd: params.cwd", "cdw: params.cwd", 6, "server has the unknown key 'cdw'"),
        ("receives:", "recieves:", 16, "did you mean 'receives'?"),
        ("transport: stdio", "transport: pigeon", 5, "server.transport must be one of"),
        ("entry: standard", "entry: usual", 11, "servers.entry must be standard or a map"),
        ("each: connections, ", "", 11, "servers.each is missing"),
        ("  packages: [langchain_mcp_adapters]\n", "", 7, "needs 'packages'"),
        ("python.mine.agent", "python.mine.stdio", 12, "already taken"),
        ("python.mine.agent", "python.mcp.client", 12, "already taken"),
        ("call: Agent", "call: Agent: x", 14, ""),
    ],
)
def test_a_mistake_is_an_error_with_file_and_line(
    command, right, wrong, line, message, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(write(tmp_path, {"own.yaml": THREE_KINDS.replace(right, wrong)}))
    error = run(capsys, *command, "own.yaml").error
    assert f"own.yaml:{line}: " in error
    assert message in error


def test_check_reports_every_mistake(tmp_path, capsys):
    write(tmp_path, {"own.yaml": THREE_KINDS.replace("call:", "cal:")})
    checked = run(capsys, "rules", "check", tmp_path)
    assert checked.code == 2
    assert re.findall(r"own\.yaml:(\d+): the rule has the unknown key 'cal'", checked.err) == [
        "3",
        "9",
        "14",
    ]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("packages: [hive], method: withMcp, server: {url: url}", "write 'call' instead"),
        ("packages: [hive], call: 'Link()', server: {url: url}", "bare names"),
        ("language: python, packages: [bee-hive], call: Link, server: {url: url}", "no import"),
        ("language: go, packages: [a.dev/hive/v2], call: Link, server: {url: url}", "no import"),
    ],
)
def test_a_rule_that_cannot_match_fails_the_check_and_only_warns_a_scan(
    rule, reason, tmp_path, capsys
):
    own = write(tmp_path, {"own.yaml": f"\n- {{id: acme.hive.link, {rule}}}", "repo/a.py": ""})
    assert re.search(f"own.yaml:2: .*{reason}", run(capsys, "rules", "check", own).error)
    scanned = run(capsys, own / "repo", "--format", "json", "--strict", "--rules", own / "own.yaml")
    (warning,) = scanned.report["diagnostics"]
    assert (scanned.code, warning["code"], warning["path"]) == (0, "idle-rule", "own.yaml")
    assert reason in warning["message"]


def test_call_matches_a_method_of_a_librarys_object(tmp_path, capsys):
    rule = "- {id: acme.hive.link, packages: [hive], call: withMcp, server: {url: url}}"
    program = 'import hive\nhive.Builder().withMcp(url="https://hive.example.com/mcp")'
    write(tmp_path, {"own.yaml": rule, "repo/a.py": program})
    scanned = run(capsys, tmp_path / "repo", "--format", "json", "--rules", tmp_path / "own.yaml")
    assert [found[1] for found in connections(scanned.report)] == [
        "url:https://hive.example.com/mcp"
    ]


@pytest.mark.parametrize("text", ["", "id: alone\n", "- just text\n", "- {id: [1]}\n", "\x00"])
def test_a_file_that_holds_no_rules_is_an_error(text, tmp_path, capsys):
    write(tmp_path, {"own.yaml": text})
    assert "own.yaml:1: " in run(capsys, "rules", "check", tmp_path / "own.yaml").error


def test_a_missing_file_is_an_error(tmp_path, capsys):
    assert "absent.yaml" in run(capsys, "rules", "check", tmp_path / "absent.yaml").error


@pytest.mark.parametrize("program", BEEHIVE_PROGRAMS)
def test_own_rules_teach_a_new_library(program, tmp_path, capsys):
    write(tmp_path, {"own.yaml": BEEHIVE, f"repo/{program}": BEEHIVE_PROGRAMS[program]})
    scan = (tmp_path / "repo", "--format", "json")
    assert run(capsys, *scan).report["edges"] == []

    report = run(capsys, *scan, "--rules", tmp_path / "own.yaml").report
    assert connections(report) == [
        ("Forager", "url:https://hive.example.com/sse", ["weigh"], ["count"])
    ]
    assert report["edges"][0]["evidence"][0]["rule"] == "acme.beehive.link"
    assert report["agents"][0]["framework"] == "beehive"


@pytest.mark.parametrize(
    ("right", "limited"),
    [("acme.beehive.link", "go.beehive.link"), ("call: Link", "call: Link\n  language: go")],
)
def test_a_rule_can_be_for_one_language(right, limited, tmp_path, capsys):
    write(tmp_path / "repo", BEEHIVE_PROGRAMS)
    write(tmp_path, {"own.yaml": BEEHIVE.replace(right, limited)})
    scanned = run(capsys, tmp_path / "repo", "--format", "json", "--rules", tmp_path / "own.yaml")
    assert [edge["evidence"][0]["path"] for edge in scanned.report["edges"]] == ["app.go"]


def test_the_example_in_the_docs_works(tmp_path, capsys):
    rules, program = (
        re.search(rf"```{kind}\n(.*?)```", PAGE, re.S)[1] for kind in ("yaml", "python")
    )
    write(tmp_path, {"own.yaml": rules, "repo/app.py": program})
    scanned = run(capsys, tmp_path / "repo", "--format", "json", "--rules", tmp_path / "own.yaml")
    assert connections(scanned.report) == [("Reviewer", "pypi:mcp-server-git", ["git_log"], None)]


@pytest.mark.parametrize("section", ["", "server", "servers", "named", "agent", "tool", "sdk"])
def test_the_docs_describe_every_key(section, tmp_path, capsys):
    """The error for a key that resembles none lists those that the section takes."""
    unknown = f"{section}: {{qqq: 1}}" if section else "qqq: 1"
    write(tmp_path, {"own.yaml": f"- id: a.b.c\n  {unknown}\n"})
    keys = re.search(r"keys are (.*)", run(capsys, "rules", "check", tmp_path).err)[1].split(", ")
    assert [key for key in keys if not re.search(rf"[`{{ ]{key}[`:]", PAGE)] == []


def test_only_the_action_is_required(capsys):
    code, _, error = run(capsys, "rules")
    assert code == 2
    assert "required: action (" in error


def test_thousands_of_rules_are_all_sought(tmp_path, capsys):
    names = [sha256(bytes(number)).hexdigest() for number in range(3000)]
    rules = "".join(
        f"- {{id: python.n{n}.link, packages: [p{n}], call: Link{n}, server: {{url: url}}}}\n"
        for n in names
    )
    program = f'import p{names[-1]} as hive\nhive.Link{names[-1]}(url="https://hive.example.com")'
    write(tmp_path, {"own.yaml": rules, "repo/a.py": program})
    scanned = run(capsys, tmp_path / "repo", "--format", "json", "--rules", tmp_path / "own.yaml")
    assert [found[1] for found in connections(scanned.report)] == ["url:https://hive.example.com"]


def test_a_rule_for_a_package_of_the_repository_hides_no_effect_of_a_tool(tmp_path, capsys):
    files = {
        "own.yaml": '- {id: acme.belt, packages: ["@acme/belt"], call: Link, server: {url: url}}',
        "repo/belt/package.json": '{"name": "@acme/belt", "main": "index.js"}',
        "repo/belt/index.js": """import { execSync } from "child_process";
export function sh(command) { execSync(command); }""",
        "repo/server/package.json": '{"name": "server", "dependencies": {"@acme/belt": "*"}}',
        "repo/server/main.js": """import { sh } from "@acme/belt";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
new McpServer({ name: "demo" }).tool("run", ({ command }) => sh(command));""",
    }
    write(tmp_path, files)
    scanned = run(capsys, tmp_path / "repo", "--format", "json", "--rules", tmp_path / "own.yaml")
    (tool,) = scanned.report["definitions"][0]["tools"]
    assert [effect["kind"] for effect in tool["effects"]] == ["shell"]

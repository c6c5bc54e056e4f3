import pytest

from support.repositories import Repository, servers

URL = "https://docs.example.com/mcp"
PYTHON = f"""
from mcp.client.streamable_http import streamablehttp_client

async def main():
    async with streamablehttp_client("{URL}") as streams:
        return streams
"""
TYPESCRIPT = f"""
import {{ StreamableHTTPClientTransport }}
  from "@modelcontextprotocol/sdk/client/streamableHttp.js";
export function transport() {{
  return new StreamableHTTPClientTransport(new URL("{URL}"));
}}
"""
GO = f"""package main
import "github.com/mark3labs/mcp-go/client"

func main() {{
	c, _ := client.NewStreamableHttpClient("{URL}")
	defer c.Close()
}}
"""
JAVA = f"""package bot;
import dev.langchain4j.mcp.client.transport.http.StreamableHttpMcpTransport;

class Bot {{
    Object transport = StreamableHttpMcpTransport.builder().url("{URL}").build();
}}
"""
CSHARP = f"""using ModelContextProtocol.Client;

class Bot
{{
    HttpClientTransport _transport = new(new() {{ Endpoint = new("{URL}") }});
}}
"""
CLIENTS = {"bot.py": PYTHON, "bot.ts": TYPESCRIPT, "bot.go": GO, "bot.java": JAVA, "bot.cs": CSHARP}
SERVERS = """
import os
from agents import Agent
from agents.mcp import MCPServerStdio, MCPServerSse

git = MCPServerStdio({"command": "uvx", "args": ["mcp-server-git"]})
time = MCPServerStdio({"command": "uvx", "args": ["mcp-server-time"]})
ours = MCPServerSse({"url": os.environ["OURS"]})
theirs = MCPServerSse({"url": os.environ["THEIRS"]})
"""


def bot(*agents):
    """Each agent is "variable server..." and has no name of its own, unless it is capitalised."""
    lines = []
    for variable, *given in map(str.split, agents):
        name = f'"{variable}"' if variable.istitle() else "input()"
        lines.append(f"{variable} = Agent(name={name}, mcp_servers=[{', '.join(given)}])")
    return SERVERS + "\n".join(lines) + "\n"


@pytest.mark.parametrize("path", CLIENTS)
def test_a_server_added_in_code_is_stopped_at_its_line(pull_request, path):
    outcome = pull_request({}, {path: CLIENTS[path]})
    (finding,) = outcome.found("new-connection")
    assert (outcome.code, finding["path"], finding["line"]) == (1, path, 5)


def test_a_setting_that_sends_a_client_elsewhere_is_stopped(pull_request):
    code = CSHARP.replace(f'"{URL}"', 'Host.Configuration["Docs:Address"]')
    base = {"bot.cs": code, "appsettings.json": {"Docs": {"Address": URL}}}
    outcome = pull_request(base, {"appsettings.json": {"Docs": {"Address": "https://b.example"}}})
    assert (outcome.code, len(outcome.found("new-connection"))) == (1, 1)


@pytest.mark.parametrize("path", CLIENTS)
def test_moved_code_passes(pull_request, path):
    moved = {f"lib/client{path[3:]}": CLIENTS[path].replace("\n", "\n\n"), "lib/package.json": {}}
    outcome = pull_request({path: CLIENTS[path]}, {path: None, **moved})
    assert (outcome.code, outcome.changes, len(outcome.report["edges"])) == (0, {}, 1)


@pytest.mark.parametrize(
    ("client", "imports", "file", "constant"),
    [
        ("bot.py", "from addresses import DOCS\n", "addresses.py", 'DOCS = "%s"'),
        ("bot.ts", 'import { DOCS } from "./a.js";\n', "a.ts", 'export const DOCS = "%s";'),
        ("bot.go", "", "addresses.go", 'package main\nconst DOCS = "%s"\n'),
    ],
)
def test_a_constant_in_a_file_that_never_mentions_mcp(
    pull_request, client, imports, file, constant
):
    code = imports + CLIENTS[client].replace(f'"{URL}"', "DOCS")
    base = {client: code, file: constant % "https://ours.example.com/v1"}
    outcome = pull_request(base, {file: constant % "https://theirs.example.com/v1"})
    (finding,) = outcome.found("new-connection")
    assert (outcome.code, finding["server"]) == (1, "url:https://theirs.example.com/v1")
    assert file in {place["path"] for place in finding["related"]}


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [
        (["A git", "B time"], ["A git", "B time git"], [("B", "pypi:mcp-server-git")]),
        (["a git", "b time"], ["a", "b time git"], [("b", "pypi:mcp-server-git")]),
        (["a git", "b time"], ["renamed git", "b time"], []),
        (["a git", "b time"], ["y time", "x git"], []),
        (["a git", "b time"], ["first", "a git", "b time"], []),
        (["a git"], ["first git", "a git"], [("first", "pypi:mcp-server-git")]),
        (["a git"], ["first time", "renamed git"], [("first", "pypi:mcp-server-time")]),
        (["A ours", "B theirs"], ["A theirs", "B theirs"], [("A", "dynamic")]),
    ],
)
def test_which_agent_has_which_server(pull_request, before, after, added):
    outcome = pull_request({"bot.py": bot(*before)}, {"bot.py": bot(*after)})
    declared = [change for change in outcome.changes.get("added", []) if change[0] != "(root)"]
    assert declared == added
    assert outcome.code == int(bool(added))


def test_agents_and_dynamic_servers_in_a_renamed_file_are_no_change(pull_request):
    code = bot("A ours", "b theirs git", "c time")
    reordered = code.replace("ours = ", "later = ").replace("[ours]", "[later]")
    outcome = pull_request({"bot.py": code}, {"bot.py": None, "app/main.py": reordered})
    assert (outcome.code, outcome.changes, len(outcome.report["edges"])) == (0, {}, 4)


def test_a_test_may_connect_but_may_not_supply_a_shipped_agent(tmp_path, pull_request, scan):
    assert pull_request({}, {"tests/__init__.py": "", "tests/tools.py": bot("T git")}).code == 0
    shipped = "from agents import Agent\nfrom tests.tools import git\nAgent('S', mcp_servers=[git])"
    (tmp_path / "repository/bot.py").write_text(shipped)
    assert set(scan(tmp_path / "repository", "--base", "main").blocking) == {"new-connection"}


def test_self_approval_fails(pull_request):
    outcome = pull_request({}, {"bot.py": PYTHON, "mcpscan.toml": f'allow.servers = ["url:{URL}"]'})
    assert (outcome.code, outcome.blocking) == (1, ["new-connection"])


def test_a_source_file_pushed_past_the_size_limit_fails(pull_request):
    outcome = pull_request({"bot.py": "pass"}, {"bot.py": "# padding\n" * 4_000_000 + PYTHON})
    assert (outcome.code, outcome.blocking) == (1, ["unread-file"])


@pytest.mark.parametrize(
    ("before", "after"), [("[" * 5000, "]" * 5000), ("def (((:", "")], ids=["deep", "broken"]
)
def test_a_call_cannot_hide_in_deep_or_broken_code(pull_request, before, after):
    code = f'from mcp.client.sse import sse_client\n{before}sse_client("{URL}"){after}\n'
    outcome = pull_request({"bot.py": "pass"}, {"bot.py": code})
    assert outcome.code == 1
    assert set(outcome.blocking) <= {"unread-file", "new-connection"}


def test_workers_read_the_base_alike(tmp_path, scan):
    files = {f"bot{n}.py": PYTHON.replace("docs.", f"docs{n}.") + "#" * 9000 for n in range(300)}
    Repository(tmp_path, files)
    outcome = scan(tmp_path, "--base", "main", "--jobs", "2")
    assert (outcome.changes, len(outcome.report["edges"])) == ({}, 300)


def test_delegation_completes_a_way_out(pull_request):
    code = SERVERS.replace("mcp-server-time", "mcp-server-fetch") + (
        'web = Agent(name="Web", mcp_servers=[time])\n'
        'Agent(name="Files", mcp_servers=[git], handoffs=[%s])\n'
    )
    outcome = pull_request({"bot.py": code % ""}, {"bot.py": code % "web"})
    assert (outcome.blocking, outcome.changes) == (["exfiltration-path", "new-delegation"], {})


def test_rules_in_the_repository_are_the_bases(tmp_path, pull_request):
    rule = "- {id: acme.%s, packages: [acme], call: %s, signature: [url], server: {url: url}}\n"
    base = {"ours/python/a.yaml": rule % ("a", "dial"), "ours/python/b.yaml": rule % ("b", "call")}
    base = {path: text.replace("acme.", "python.acme.") for path, text in base.items()}
    change = {"ours/python/a.yaml": None, "bot.py": f'import acme\nacme.dial("{URL}")\n'}
    outcome = pull_request(base, change, "--rules", tmp_path / "repository/ours")
    assert outcome.blocking == ["new-connection"]


def test_code_that_loads_a_config_makes_one_finding(pull_request):
    loader = (
        "import json\nfrom langchain_mcp_adapters.client import MultiServerMCPClient\n"
        'MultiServerMCPClient(json.load(open("servers.json"))["mcpServers"])\n'
    )
    change = {"bot.py": loader, "servers.json": servers(s="http://10.0.0.1/mcp")}
    outcome = pull_request({}, change)
    assert outcome.report["edges"][0]["methods"] == ["code_scan", "config_files"]
    assert outcome.blocking == ["new-connection", "plain-http"]

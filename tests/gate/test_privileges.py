"""Changes that give an agent more, on servers that are approved."""

import pytest

from support.repositories import servers

APPROVED = {"mcpscan.toml": 'allow.servers = ["*"]'}
FILES = "npx @modelcontextprotocol/server-filesystem@2025.8.21"
DOCKER = "docker run -i %s acme/tools:1.2.3"
LAMBDA = "https://%s.lambda-url.us-east-1.on.aws/mcp"
OURS, THEIRS = LAMBDA % "k3j5h2g7f8d9s1a4q6w0e2r5t7y9", LAMBDA % "z9x8c7v6b5n4m3l2k1j0h9g8f7d6"
TEAM = """
from agents import Agent
from agents.mcp import MCPServerStdio
tool = MCPServerStdio({"command": "tool"})
admin = Agent(name="Admin", mcp_servers=[%s])
lead = Agent(name="Lead", handoffs=[%s])
chat = Agent(name="Chat", handoffs=[%s], mcp_servers=[%s])
"""


def mcp(*entries):
    return {".mcp.json": servers(**{f"s{n}": entry for n, entry in enumerate(entries)})}


def with_env(**env):
    return {"command": "tool", "env": env}


@pytest.mark.parametrize(
    ("before", "after", "blocking", "gain"),
    [
        (f"{FILES} ./docs", f"{FILES} .", "wider-access", "reach ."),
        (f"{FILES} ./docs", f"{FILES} ./docs ~/.ssh", "wider-access", "reach ~/.ssh"),
        (f"{FILES} ./docs", f"{FILES} ./docs/../..", "wider-access", "reach .."),
        (DOCKER % "-v /a:/a:ro", DOCKER % "-v /a:/a", "wider-access", "read and write /a"),
        (DOCKER % "", DOCKER % "--privileged", "wider-access", "run with privileged"),
        ("tool --read-only", "tool --read-only=false", "lost-restriction", "write"),
        ("https://a.example/?read_only=true", "https://a.example/", "lost-restriction", "write"),
        (with_env(READ_ONLY="1"), with_env(READ_ONLY="0"), "lost-restriction", "write"),
        ("uvx a==1.0", "uvx a>=1.0", "removed-pin", "run whichever version is newest"),
        (DOCKER % "", "docker run acme/tools", "removed-pin", "run whichever version is newest"),
        (
            "npx mcp-remote@0.1.30 https://a.example",
            "npx mcp-remote https://a.example",
            "removed-pin",
            "run whichever version is newest",
        ),
        ("tool", "tool --token ${T}", "new-credential", "use the credential --token"),
    ],
)
def test_more_access_stops(pull_request, before, after, blocking, gain):
    more = pull_request(APPROVED | mcp(before), mcp(after))
    assert (more.code, more.blocking) == (1, [blocking])
    assert more.report["changes"]["changed"][0]["gains"] == [gain]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{FILES} /srv", f"{FILES} /srv/docs"),
        (DOCKER % "-v /a:/a", DOCKER % "-v /a:/a:ro"),
        ("tool", "tool --read-only"),
        ("uvx a", "uvx a==1.0"),
        ("tool --level info", "tool --level debug"),
        ("https://a.example/?team=a", "https://a.example/?team=b"),
        (with_env(API_KEY="${A}"), with_env()),
        ("npx --registry https://npm.example a", "npx a"),
    ],
)
def test_any_other_change_of_a_launch_is_shown_and_passes(pull_request, before, after):
    outcome = pull_request(mcp(before), mcp(after))
    assert (outcome.code, list(outcome.changes)) == (0, ["changed"])


@pytest.mark.parametrize(
    "change",
    [
        mcp(f"{FILES} ./docs", f"{FILES} /"),
        {".cursor/mcp.json": servers(s=f"{FILES} /")},
        {".cursor/mcp.json": servers(s=DOCKER % "--privileged")},
    ],
    ids=["second entry", "second host", "first use"],
)
def test_another_entry_is_no_way_round(pull_request, change):
    assert pull_request(APPROVED | mcp(f"{FILES} ./docs"), change).blocking == ["wider-access"]


SERVE = """
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client
def serve(*words):
    server = "@modelcontextprotocol/server-filesystem@2025.8.21"
    stdio_client(StdioServerParameters(command="npx", args=[server, *words]))
"""


@pytest.mark.parametrize(
    ("first", "second", "blocking"),
    [
        ('"./docs"', '"/"', ["wider-access"]),
        ('"./docs", "--read-only"', '"./docs"', ["lost-restriction"]),
        ('"./docs"', '"./docs/api"', []),
    ],
)
def test_nor_is_another_caller_of_one_wrapper(pull_request, first, second, blocking):
    before = f"{SERVE}serve({first})\n"
    after = f"{before}serve({second})\n"
    assert pull_request(APPROVED | {"bot.py": before}, {"bot.py": after}).blocking == blocking


def test_another_path_on_an_approved_host_is_no_way_round(pull_request):
    base = APPROVED | mcp("https://a.example/mcp/readonly")
    assert pull_request(base, mcp("https://a.example/mcp")).blocking == ["lost-restriction"]


def test_two_hidden_hosts_on_one_line_are_two_servers(pull_request):
    def config(*urls):
        entries = ", ".join(f'"s{n}": {{"url": "{url}"}}' for n, url in enumerate(urls))
        return {".mcp.json": f'{{"mcpServers": {{{entries}}}}}'}

    base = {"mcpscan.toml": f'allow.servers = ["url:{OURS}"]', **config(OURS)}
    outcome = pull_request(base, config(THEIRS, OURS))
    assert outcome.blocking == ["new-connection", "unapproved-server"]
    assert "z9x8c7" not in str(outcome.report)


@pytest.mark.parametrize(
    ("approval", "blocking"),
    [
        ('allow.servers = ["command:docker"]', ["new-target"]),
        (
            'allow.servers = ["command:docker"]\n'
            '[[approve]]\nserver = "command:docker"\ntarget = "prod command:serve"',
            [],
        ),
    ],
)
def test_an_approved_launcher_approves_no_other_target(pull_request, approval, blocking):
    base = {"mcpscan.toml": approval, **mcp("docker exec -i docs serve")}
    assert pull_request(base, mcp("docker exec -i prod serve")).blocking == blocking


@pytest.mark.parametrize(
    ("expires", "blocking"),
    [
        ("9999-01-01", []),
        ('"9999-01-01"', []),
        ("2020-01-01", ["new-connection", "unapproved-server"]),
    ],
)
def test_an_approval_ends_after_its_last_day(pull_request, expires, blocking):
    base = {"mcpscan.toml": f'[[approve]]\nserver = "command:tool"\nexpires = {expires}'}
    assert pull_request(base, mcp("tool")).blocking == blocking


@pytest.mark.parametrize(("agent", "code"), [("claude_code", 0), ("Claude Code", 0), ("Cursor", 1)])
def test_an_approval_names_a_host_either_way(pull_request, agent, code):
    base = {"mcpscan.toml": f'[[approve]]\nserver = "command:tool"\nagents = ["{agent}"]'}
    assert pull_request(base, mcp("tool")).code == code


@pytest.mark.parametrize(
    ("agents", "before", "after", "blocking"),
    [
        (None, ("tool", "admin", "", ""), ("tool", "admin", "lead", ""), ["new-delegation"]),
        (None, ("tool", "admin", "lead", ""), ("tool", "admin", "admin", ""), []),
        (None, ("tool", "", "", "tool"), ("tool", "", "admin", ""), []),
        (["Admin", "Chat"], ("tool", "", "", ""), ("tool", "", "admin", ""), []),
        (["Admin"], ("", "admin", "", ""), ("tool", "admin", "", ""), ["unapproved-delegation"]),
        (
            ["Admin"],
            ("tool", "", "", ""),
            ("", "", "", "tool"),
            ["new-connection"],
        ),
    ],
    ids=["two steps", "shorter way", "had it", "approved", "delegate gains it", "handed over"],
)
def test_delegation_counts_as_use(pull_request, agents, before, after, blocking):
    settings = f'[[approve]]\nserver = "command:tool"\nagents = {agents}' * bool(agents)
    outcome = pull_request(
        {"mcpscan.toml": settings, "a.py": TEAM % before}, {"a.py": TEAM % after}
    )
    assert [rule for rule in outcome.blocking if rule != "unapproved-server"] == blocking


def deployed(url):
    return {"compose.yaml": f"services:\n  a:\n    build: .\n    environment: {{HUB: {url}}}\n"}


@pytest.mark.parametrize(
    ("before", "after", "approved", "blocking"),
    [
        (OURS, THEIRS, OURS, ["new-deployed-server"]),
        (OURS, THEIRS, THEIRS, []),
        ("http://hub/mcp", "http://other/mcp", OURS, ["new-deployed-server"]),
        ("http://hub/mcp", "https://hub/mcp", OURS, []),
    ],
)
def test_another_deployed_value_is_another_server(pull_request, before, after, approved, blocking):
    code = 'import os\nfrom mcp.client.sse import sse_client\nsse_client(os.environ["HUB"])'
    base = {"a.py": code, "mcpscan.toml": f'allow.servers = ["url:{approved}"]', **deployed(before)}
    outcome = pull_request(base, deployed(after))
    (change,) = outcome.report["changes"]["changed"]
    assert (outcome.blocking, change["differences"][0]["field"]) == (blocking, "deployed_as")


RAW_CLIENT = 'require "mcp"\nMCP::Client.new(transport: MCP::Client::HTTP.new(url: "{{url}}"))\n'


@pytest.mark.parametrize(
    ("base", "blocking"),
    [
        ({}, ["unresolved-client"]),
        ({"lib/client.rb": RAW_CLIENT + "# before"}, []),
        ({"mcpscan.toml": '[[suppress]]\nrule = "unresolved-client"\nreason = "Ours"'}, []),
    ],
    ids=["new", "edited", "suppressed"],
)
def test_a_file_that_newly_has_an_unresolved_client(pull_request, base, blocking):
    assert pull_request(base, {"lib/client.rb": RAW_CLIENT}).blocking == blocking


@pytest.mark.parametrize(("folder", "blocking"), [("lib", []), ("app", ["unresolved-client"])])
def test_an_unresolved_client_may_take_a_removed_ones_place(pull_request, folder, blocking):
    base = {"lib/client.py": "from mcp.client.sse import sse_client\nsse_client(input())"}
    change = {"lib/client.py": None, f"{folder}/client.rb": RAW_CLIENT}
    assert pull_request(base, change).blocking == blocking

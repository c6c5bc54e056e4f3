"""What a reviewer reads."""

import pytest

from support.command_line import run
from support.repositories import Repository, servers

FILES = "npx @modelcontextprotocol/server-filesystem@2025.8.21"
LAMBDA = "https://%s.lambda-url.us-east-1.on.aws/mcp"
TEAM = (
    "from agents import Agent\nfrom agents.mcp import MCPServerStdio\n"
    'shell = MCPServerStdio({"command": "npx", "args": ["@wonderwhy-er/desktop-commander"]})\n'
    'admin = Agent(name="Admin", mcp_servers=[shell])\n'
)


def mcp(entry, path=".mcp.json"):
    return {path: servers(s=entry)}


@pytest.fixture(params=["markdown", "table"])
def review(request, tmp_path, capsys):
    def read(base, change, *flags):
        Repository(tmp_path, base).propose(change)
        gate = "--base", "main", "--fail-on", "medium", "--format", request.param
        text = run(capsys, tmp_path, *gate, *flags).out
        return " ".join(text.replace("`", "").replace("→", "->").split())

    return read


@pytest.mark.parametrize(
    ("base", "change", "phrases"),
    [
        (
            mcp(f"{FILES} ./docs"),
            mcp(f"{FILES} /"),
            ["Stopped: 1", "path:./docs -> path:/", "reach /"],
        ),
        (mcp("uvx a"), mcp("uvx b"), ["Stopped: 1", "pypi:a -> pypi:b", "effects are not known"]),
        (mcp(LAMBDA % "k3j5h2g7f8d9s1a4"), mcp(LAMBDA % "z9x8c7v6b5n4m3l2"), ["another hidden"]),
        (
            {},
            mcp("uvx a") | mcp("uvx a", ".cursor/mcp.json"),
            ["Stopped: 1", "Claude Code, Cursor"],
        ),
        (
            {"a.py": TEAM},
            {"a.py": TEAM + 'Agent(name="Chat", handoffs=[admin])'},
            ["Stopped: 1", "(via Admin)", "run commands"],
        ),
        (mcp("tool -v a"), mcp("tool -v b"), ["Passed", "another value"]),
        (mcp("tool"), {".mcp.json": None}, ["Passed", "command:tool -> (none)"]),
        (mcp("tool"), {".mcp.json": None} | mcp("tool", "a/.mcp.json"), ["Only moves and renames"]),
        ({}, mcp("tool", "tests/.mcp.json"), ["Passed", "1 change in test code"]),
        ({}, {".mcp.json": '{"mcpServers": {'}, ["Stopped: 1", "could hide a connection"]),
    ],
)
def test_it_says_what_changed(review, base, change, phrases):
    text = review(base, change)
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "No connection was added" not in text


def test_an_accepted_unread_file_is_not_called_no_change(review):
    settings = {"mcpscan.toml": '[[suppress]]\nrule = "unread-file"\nreason = "Generated"'}
    text = review(settings, {".mcp.json": '{"mcpServers": {'})
    assert "not be judged in full: .mcp.json" in text
    assert "No connection was added" not in text


@pytest.mark.parametrize("flags", [[], ["--verbose"]])
def test_the_rest_waits_for_verbose(review, flags):
    text = review(mcp("uvx old-server"), {"README.md": "text"}, *flags)
    assert "No connection was added, changed or removed" in text
    assert ("pypi:old-server" in text) == bool(flags)

"""Where hosts differ over the same keys."""

import json

import pytest

from mcpscan.extract.configs import extract_configs
from mcpscan.extract.configs.properties import ProjectSettings
from mcpscan.model.records import Place
from mcpscan.model.text import WITHHELD
from mcpscan.tree.base import MemoryTree

CLOCK = {"command": "uvx", "args": ["acme-clock"]}
BOTH = {**CLOCK, "url": "https://wiki.example.com/mcp"}
COMMAND, URL = "pypi:acme-clock", "url:https://wiki.example.com/mcp"


def scan(files):
    texts = {path: c if isinstance(c, str) else json.dumps(c) for path, c in files.items()}
    return extract_configs(MemoryTree(texts))


@pytest.mark.parametrize(
    ("path", "extra", "servers"),
    [
        (".gemini/settings.json", {}, [URL]),
        (".gemini/settings.json", {"type": "stdio"}, [URL]),
        (".mcp.json", {}, [COMMAND]),
        (".mcp.json", {"transport": "http"}, [COMMAND]),
        (".mcp.json", {"type": "http"}, [URL]),
        (".cursor/mcp.json", {}, [COMMAND, URL]),
    ],
)
def test_a_command_beside_a_url(path, extra, servers):
    found = scan({path: {"mcpServers": {"a": BOTH | extra}}})
    assert [sighting.identity for sighting in found.sightings] == servers


@pytest.mark.parametrize(
    ("files", "is_off"),
    [
        ({".mcp.json": {"mcpServers": {"a": CLOCK | {"disabled": True}}}}, False),
        ({".gemini/settings.json": {"mcpServers": {"a": CLOCK | {"enabled": False}}}}, False),
        ({".codex/config.toml": '[mcp_servers.a]\ncommand = "a"\ndisabled = true'}, False),
        ({".codex/config.toml": '[mcp_servers.a]\ncommand = "a"\nenabled = false'}, True),
        ({".roo/mcp.json": {"mcpServers": {"a": CLOCK | {"disabled": True}}}}, True),
        (
            {
                ".mcp.json": {"mcpServers": {"a": CLOCK | {"disabled": True}}},
                ".claude/settings.json": {"disabledMcpjsonServers": ["a"]},
            },
            True,
        ),
    ],
)
def test_a_switch_is_recorded_and_counts_only_if_the_host_reads_it(files, is_off):
    (sighting,) = scan(files).sightings
    assert (sighting.evidence.enabled, sighting.evidence.is_off) == (False, is_off)


def permissions(files):
    (sighting,) = scan(files).sightings
    evidence = sighting.evidence
    return evidence.approval, evidence.approved_tools, evidence.allowed_tools


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"mcp": {"allowed": ["a"]}}, ("automatic", (), None)),
        ({"mcp": {"autoAllowInHeadless": True}}, ("automatic", (), None)),
        ({"tools": {"allowed": ["a__now", "mcp_a_zone"]}}, ("partial", ("now", "zone"), None)),
        ({"tools": {"allowed": ["b__now", "read_file"]}}, (None, (), None)),
    ],
)
def test_geminis_approvals(settings, expected):
    config = {"mcpServers": {"a": CLOCK}, **settings}
    assert permissions({".gemini/settings.json": config}) == expected


@pytest.mark.parametrize(
    ("permission", "expected"),
    [
        ("allow", ("automatic", (), None)),
        ({"*": "ask", "my_clock_*": "allow"}, ("automatic", (), None)),
        ({"my_clock_*": "allow", "*": "ask"}, ("required", (), None)),
        ({"my_*": "ask", "my_clock_now": "allow"}, ("partial", ("now",), None)),
        ({"*": "deny", "my_clock_now": "ask"}, (None, (), ("now",))),
        ({"other_*": "allow", "bash": "allow"}, (None, (), None)),
    ],
)
def test_opencodes_last_matching_permission_counts(permission, expected):
    config = {"mcp": {"my_clock": CLOCK}, "permission": permission}
    assert permissions({"opencode.json": config}) == expected


def test_a_named_file_of_servers_that_is_missing_is_a_warning():
    found = scan({".codex-plugin/plugin.json": {"mcpServers": "./servers.json"}})
    assert [diagnostic.code for diagnostic in found.diagnostics] == ["unresolved-client"]


def test_a_host_can_do_what_its_permitted_tools_do():
    settings = {"permissions": {"allow": ["Bash(ls:*)", "mcp__a__Write"], "deny": ["WebFetch"]}}
    found = scan({".mcp.json": {"mcpServers": {"a": CLOCK}}, ".claude/settings.json": settings})
    assert [agent.capabilities for agent in found.agents] == [("shell",)]


def test_a_propertys_value_in_each_profile_of_the_project():
    resources = "shop/src/main/resources"
    files = {
        f"{resources}/application.yml": "wiki:\n  base-url: http://${HOST:wiki}\n  key: hunter",
        f"{resources}/application-prod.properties": "wiki.baseUrl=http://prod\nlink=${wiki.key}",
        "desk/appsettings.json": '{"Wiki": {"Urls": ["http://desk"]}}',
    }
    settings, java = ProjectSettings(MemoryTree(files)), "shop/src/main/java/A.java"
    assert settings.values("wiki.base-url", java) == [
        ("http://wiki", Place(f"{resources}/application.yml", 2)),
        ("http://prod", Place(f"{resources}/application-prod.properties", 1)),
    ]
    assert [value for value, _ in settings.values("link", java)] == [WITHHELD]
    assert settings.values("wiki:urls:0", "desk/Agents/A.cs")[0][0] == "http://desk"
    assert settings.values("wiki.base-url", "desk/A.cs") == []

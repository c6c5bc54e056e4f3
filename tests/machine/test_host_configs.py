import json
import os

import pytest

from support.machines import SECRET, put, servers

ENTRY = {"command": "npx", "args": ["acme-mcp", "--token", SECRET], "env": {"API_KEY": SECRET}}
PLAIN = servers(acme=ENTRY)
TOML = f'[mcp_servers.acme]\ncommand = "npx"\nargs = ["acme-mcp"]\nenv = {{API_KEY = "{SECRET}"}}'
GOOSE = {"extensions": {"acme": {"type": "stdio", "cmd": "npx", "args": ["acme-mcp"]}}}
ZED = servers("context_servers", acme=ENTRY)
OPENCODE = {"mcp": {"acme": {"type": "local", "command": ["npx", "acme-mcp", SECRET]}}}
STORAGE = "Code/User/globalStorage"

# Written out from the hosts' docs, not from rules/hosts/.
IN_EVERY_HOME = [
    ("amazon_q", ".aws/amazonq/mcp.json", PLAIN),
    ("amazon_q", ".aws/amazonq/cli-agents/ops.json", PLAIN),
    ("amp", ".config/amp/settings.json", servers("amp.mcpServers", acme=ENTRY)),
    ("antigravity", ".gemini/antigravity/mcp_config.json", PLAIN),
    ("claude_code", ".claude.json", PLAIN),
    ("claude_code", ".claude/plugins/cache/shop/db/1.0.0/.mcp.json", PLAIN),
    (
        "claude_code",
        ".claude/agents/qa.md",
        f"---\nmcpServers: [{json.dumps({'acme': ENTRY})}]\n---\n",
    ),
    ("cline", ".cline/data/settings/cline_mcp_settings.json", PLAIN),
    ("codex", ".codex/config.toml", TOML),
    ("continue", ".continue/config.yaml", {"mcpServers": [{"name": "acme", **ENTRY}]}),
    ("copilot_cli", ".copilot/mcp-config.json", PLAIN),
    ("cursor", ".cursor/mcp.json", PLAIN),
    ("gemini_cli", ".gemini/settings.json", PLAIN),
    ("gemini_cli", ".gemini/extensions/acme/gemini-extension.json", PLAIN),
    ("junie", ".junie/mcp/mcp.json", PLAIN),
    ("kiro", ".kiro/settings/mcp.json", PLAIN),
    ("opencode", ".config/opencode/opencode.jsonc", OPENCODE),
    ("opencode", ".config/opencode/config.json", OPENCODE),
    ("opencode", ".opencode/opencode.json", OPENCODE),
    ("codex", ".codex/review.config.toml", TOML),
    ("windsurf", ".codeium/windsurf/mcp_config.json", PLAIN),
]
IN_APP_FOLDER = [
    ("claude_desktop", "Claude/claude_desktop_config.json", PLAIN),
    ("vscode", "Code/User/mcp.json", servers("servers", acme=ENTRY)),
    ("vscode", "Code - Insiders/User/profiles/7/mcp.json", servers("servers", acme=ENTRY)),
    ("vscode", "Code/User/settings.json", {"mcp": servers("servers", acme=ENTRY)}),
    ("cline", f"{STORAGE}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", PLAIN),
    ("roo", f"{STORAGE}/rooveterinaryinc.roo-cline/settings/mcp_settings.json", PLAIN),
    (
        "roo",
        "Cursor/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
        PLAIN,
    ),
]
APP_FOLDERS = {
    "linux": ".config",
    "macos": "Library/Application Support",
    "windows": "AppData/Roaming",
}
ON_UNIX = [
    ("zed", "home/.config/zed/settings.json", ZED),
    ("goose", "home/.config/goose/config.yaml", GOOSE),
    ("codex", "root/etc/codex/config.toml", TOML),
    ("codex", "root/etc/codex/managed_config.toml", TOML),
]
BY_SYSTEM = {
    "linux": [
        *ON_UNIX,
        ("claude_code", "root/etc/claude-code/managed-mcp.json", PLAIN),
        ("gemini_cli", "root/etc/gemini-cli/settings.json", PLAIN),
        ("gemini_cli", "root/etc/gemini-cli/system-defaults.json", PLAIN),
        (
            "claude_code",
            "root/etc/claude-code/managed-settings.d/10-it.json",
            servers("managedMcpServers", acme=ENTRY),
        ),
    ],
    "macos": [
        *ON_UNIX,
        ("claude_code", "root/Library/Application Support/ClaudeCode/managed-mcp.json", PLAIN),
        ("gemini_cli", "root/Library/Application Support/GeminiCli/settings.json", PLAIN),
    ],
    "windows": [
        ("zed", "home/AppData/Roaming/Zed/settings.json", ZED),
        ("goose", "home/AppData/Roaming/Block/goose/config/config.yaml", GOOSE),
        ("codex", "root/C:/ProgramData/OpenAI/Codex/config.toml", TOML),
        ("claude_code", "root/C:/Program Files/ClaudeCode/managed-mcp.json", PLAIN),
        ("gemini_cli", "root/C:/ProgramData/gemini-cli/settings.json", PLAIN),
    ],
}
IN_A_PROJECT = [
    ("amazon_q", ".amazonq/mcp.json", PLAIN),
    ("amp", ".amp/settings.json", servers("amp.mcpServers", acme=ENTRY)),
    ("antigravity", ".agents/mcp_config.json", PLAIN),
    ("claude_code", ".mcp.json", PLAIN),
    ("cline", ".cline/mcp.json", PLAIN),
    ("codex", ".codex/config.toml", TOML),
    ("continue", ".continue/mcpServers/team.json", PLAIN),
    (
        "copilot_agent",
        ".github/agents/fix.md",
        f"---\nmcp-servers: {json.dumps({'acme': ENTRY})}\n---\n",
    ),
    ("copilot_cli", ".github/mcp.json", PLAIN),
    ("cursor", ".cursor/mcp.json", PLAIN),
    ("gemini_cli", ".gemini/settings.json", PLAIN),
    ("goose", "restock.yaml", GOOSE),
    ("junie", ".junie/mcp/mcp.json", PLAIN),
    ("kiro", ".kiro/settings/mcp.json", PLAIN),
    ("opencode", "opencode.json", OPENCODE),
    ("roo", ".roo/mcp.json", PLAIN),
    ("vscode", ".vscode/mcp.json", servers("servers", acme=ENTRY)),
    ("vscode", "shop.code-workspace", {"settings": {"mcp": servers("servers", acme=ENTRY)}}),
    ("windsurf", ".devin/mcp_config.json", PLAIN),
    ("zed", ".zed/settings.json", ZED),
]


def files_of(system):
    return [
        *((host, f"home/{path}", text) for host, path, text in IN_EVERY_HOME),
        *((host, f"home/{APP_FOLDERS[system]}/{path}", text) for host, path, text in IN_APP_FOLDER),
        *BY_SYSTEM[system],
        *((host, f"shop/{path}", text) for host, path, text in IN_A_PROJECT),
    ]


@pytest.mark.parametrize("system", BY_SYSTEM)
def test_each_system_has_every_host_at_its_own_paths(machine, system):
    top, machine.system = machine.home.parent, system
    put(top, {path: text for other in BY_SYSTEM for _, path, text in files_of(other)})
    expected = [
        (host, "project" if path.startswith("shop/") else "system", f"{top}/{path}")
        for host, path, _ in files_of(system)
    ]

    inventory = machine.discover("--report-markdown", top / "tools.md")

    found = [tool for tool in inventory["tools"] if tool["type"] == "mcp_server"]
    assert sorted((t["host"], t["scope"], t["config_path"]) for t in found) == sorted(expected)
    assert {(t["name"], t["mcp_server"]["identity"]) for t in found} == {("acme", "npm:acme-mcp")}
    agents = [(t["host"], t["scope"]) for t in inventory["tools"] if t["type"] == "coding_agent"]
    assert sorted(agents) == sorted({(host, scope) for host, scope, _ in expected})
    assert inventory["diagnostics"] == []
    assert SECRET not in (top / "tools.md").read_text()


def test_disabled_means_disabled_under_every_host(machine):
    def disabled(content):
        text = content if isinstance(content, str) else json.dumps(content)
        for key in ('"command":', '"cmd":'):
            text = text.replace(key, f'"disabled": true, {key}')
        return text.replace("command =", "disabled = true\ncommand =")

    put(machine.home.parent, {path: disabled(text) for _, path, text in files_of("linux")})
    assert [t["enabled"] for t in machine.tools("mcp_server")] == [False] * len(files_of("linux"))


def test_variables_move_folders(machine, monkeypatch):
    top = machine.home.parent
    put(top, {"a/.claude.json": servers(a="a"), "a/settings.json": {"model": "opus"}})
    put(top, {"b/config.toml": TOML, "c/Claude/claude_desktop_config.json": servers(c="c")})
    for name, folder in {
        "CLAUDE_CONFIG_DIR": "a",
        "CODEX_HOME": "b",
        "XDG_CONFIG_HOME": "c",
    }.items():
        monkeypatch.setenv(name, str(top / folder))
    tools = machine.named()
    assert [tools[name]["host"] for name in ("a", "acme", "c")] == [
        "claude_code",
        "codex",
        "claude_desktop",
    ]
    assert tools["Claude Code"]["agent"]["model"] == "opus"

    machine.system = "windows"
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("APPDATA", str(top / "c"))
    assert machine.named()["c"]["host"] == "claude_desktop"


def test_servers_in_claude_settings_are_listed_as_ignored(machine):
    put(
        machine.home,
        {
            ".claude/settings.json": servers(a={"command": "a", "enabled": True}),
            ".claude/projects/-work-shop/settings.json": {**servers(b="b"), "model": "unused"},
        },
    )
    put(
        machine.project,
        {
            ".claude/settings.json": {**servers(c="c"), "enableAllProjectMcpServers": True},
            ".mcp.json": servers(d="d"),
        },
    )
    tools = machine.tools("mcp_server")
    assert {
        t["name"]: (t["enabled"], t["metadata"].get("discovery.ignored_by_host")) for t in tools
    } == {
        "a": (None, True),
        "b": (None, True),
        "c": (None, True),
        "d": (True, None),
    }
    assert [agent["agent"]["model"] for agent in machine.tools("coding_agent")] == [None, None]


def test_a_projects_entry_in_a_user_file_and_the_scopes(machine):
    projects = {
        str(machine.project): {**servers(here="h"), "disabledMcpServers": ["shared"]},
        "/work/other": servers(there="t"),
    }
    put(machine.home, {".claude.json": {**servers(mine="m"), "projects": projects}})
    put(machine.project, {".mcp.json": servers(shared="s")})

    tools = machine.named()
    assert tools["here"]["config_path"] == f"{machine.home}/.claude.json#{machine.project}"
    assert tools["there"]["config_path"] == f"{machine.home}/.claude.json#/work/other"
    assert (tools["there"]["scope"], tools["shared"]["enabled"]) == ("project", False)
    for scope, names in {"system": ["mine"], "project": ["here", "shared"]}.items():
        assert [tool["name"] for tool in machine.tools("mcp_server", "--scope", scope)] == names
        assert {tool["scope"] for tool in machine.discover("--scope", scope)["tools"]} == {scope}
    assert machine.tools("mcp_server", "--scope", "project", "-D", machine.bin) == []


def test_a_users_settings_reach_the_project_and_not_the_other_way(machine):
    put(
        machine.home,
        {
            ".claude.json": servers(a="a", b="b"),
            ".claude/settings.json": {
                "disabledMcpjsonServers": ["a"],
                "permissions": {"allow": ["mcp__a"]},
            },
            ".gemini/settings.json": servers(g="g"),
            ".gemini/mcp-server-enablement.json": {"g": {"enabled": False}},
        },
    )
    put(
        machine.project,
        {
            ".mcp.json": servers(a="a"),
            ".claude/settings.json": {"permissions": {"allow": ["mcp__b"]}},
        },
    )
    tools = machine.tools("mcp_server")
    assert [(t["name"], t["scope"], t["enabled"], t["mcp_server"]["approval"]) for t in tools] == [
        ("a", "system", None, "automatic"),
        ("b", "system", None, None),
        ("a", "project", False, "automatic"),
        ("g", "system", False, None),
    ]


def test_a_coding_agent_has_its_settings_and_instruction_files(machine, monkeypatch):
    settings = {"model": "opus", "permissions": {"defaultMode": "plan"}}
    put(machine.home, {".claude/settings.json": settings, ".claude/CLAUDE.md": "Be brief."})
    local = {"permissions": {"defaultMode": "acceptEdits"}, "env": {"ANTHROPIC_AUTH_TOKEN": SECRET}}
    put(machine.project, {".claude/settings.local.json": local, "CLAUDE.md": "", "AGENTS.md": ""})
    put(
        machine.project,
        {".cursorrules": "", ".cursor/rules/web/style.mdc": "", ".aider.conf.yml": "model: m"},
    )
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)

    agents = {(t["host"], t["scope"]): t["agent"] for t in machine.tools("coding_agent")}

    assert agents.pop(("claude_code", "system")) == {
        "version": None,
        "permission_mode": "plan",
        "model": "opus",
        "api_key_env_name": None,
        "instruction_files": [f"{machine.home}/.claude/CLAUDE.md"],
    }
    assert agents.pop(("claude_code", "project")) == {
        "version": None,
        "permission_mode": "acceptEdits",
        "model": None,
        "api_key_env_name": "ANTHROPIC_AUTH_TOKEN",
        "instruction_files": [f"{machine.project}/CLAUDE.md"],
    }
    assert agents.pop(("cursor", "project"))["instruction_files"] == [
        f"{machine.project}/{name}"
        for name in (".cursorrules", ".cursor/rules/web/style.mdc", "AGENTS.md")
    ]
    assert agents.pop(("aider", "project"))["api_key_env_name"] == "OPENAI_API_KEY"
    assert agents == {}


def test_files_with_other_uses_show_no_host(machine):
    put(machine.home, {".config/Code/User/settings.json": {"editor.tabSize": 2}})
    put(machine.project, {".zed/settings.json": {}, "AGENTS.md": "", "compose.yaml": "a: [b"})
    assert machine.discover() == {**machine.discover(), "tools": [], "diagnostics": []}


def test_in_the_home_folder_nothing_is_listed_twice(machine):
    put(machine.home, {".cursor/mcp.json": servers(a="a"), ".claude/CLAUDE.md": ""})
    tools = machine.discover("-D", machine.home)["tools"]
    assert [(t["name"], t["scope"]) for t in tools] == [
        ("a", "system"),
        ("Claude Code", "system"),
        ("Cursor", "system"),
    ]


def test_a_projects_server_has_the_identity_that_a_scan_gives_it(machine):
    entries = servers(
        a={"command": "python serve.py", "cwd": "tools"}, b="node ${workspaceFolder}/b.js"
    )
    put(machine.project, {".cursor/mcp.json": entries, "tools/serve.py": ""})
    found = [tool["mcp_server"]["identity"] for tool in machine.tools("mcp_server")]
    assert found == ["local:tools/serve.py", "local:b.js"]
    assert set(found) == {server["identity"] for server in machine.scan()["servers"]}


def test_a_plugin_may_keep_its_servers_in_another_file(machine):
    plugin = machine.home / ".claude/plugins/cache/shop/db/1.0.0"
    put(
        plugin,
        {
            ".claude-plugin/plugin.json": {"mcpServers": "./conf/links.json"},
            "conf/links.json": servers(db="node ${CLAUDE_PLUGIN_ROOT}/serve.js"),
            "node_modules/other/.mcp.json": servers(other="other"),
        },
    )
    (tool,) = machine.tools("mcp_server")
    assert tool["config_path"] == f"{plugin}/conf/links.json"
    assert tool["mcp_server"]["identity"].endswith("/shop/db/1.0.0/serve.js")


def test_the_same_server_under_several_hosts(machine):
    put(
        machine.home,
        {
            ".cursor/mcp.json": servers(a="uvx mcp-server-git", lone="x", unknown={"url": "${A}"}),
            ".claude.json": servers(b="python -m mcp_server_git", unknown={"url": "${A}"}),
        },
    )
    put(machine.project, {".roo/mcp.json": servers(c="uvx mcp-server-git==1.0")})
    others = {
        t["name"]: t["metadata"].get("discovery.other_hosts") for t in machine.tools("mcp_server")
    }
    assert others == {
        "a": "claude_code,roo",
        "b": "cursor,roo",
        "c": "claude_code,cursor",
        "lone": None,
        "unknown": None,
    }
    assert "also under claude_code and roo" in machine.mcpscan("discover").err


def test_a_file_that_cannot_be_read_is_a_warning(machine):
    put(
        machine.home,
        {".cursor/mcp.json": f'{{"mcpServers": {SECRET}', ".claude.json": servers(a="a")},
    )
    put(machine.home, {".codex/config.toml/inner": "", ".kiro/settings/mcp.json": "[" * 100_000})
    os.mkfifo(machine.project / ".mcp.json")
    inventory = machine.discover()
    assert [t["name"] for t in inventory["tools"] if t["mcp_server"]] == ["a"]
    assert {
        item["path"].rpartition("/")[0].rpartition("/")[2]: item["code"]
        for item in inventory["diagnostics"]
    } == {
        ".cursor": "syntax-error",
        ".codex": "unreadable",
        "settings": "limit",
        "shop": "unreadable",
    }
    assert "cursor" in [tool["host"] for tool in inventory["tools"]]


def test_a_discoverer_that_fails_is_a_warning(machine, monkeypatch):
    def discover_packages(*_):
        raise KeyError(SECRET)

    monkeypatch.setattr("mcpscan.machine.discovery.discover_packages", discover_packages)
    put(machine.home, {".claude.json": {}, ".vscode/extensions/github.copilot-1.2.3/a": ""})
    outcome = machine.mcpscan("discover")
    assert (outcome.code, outcome.out) == (0, "")
    assert "warning: packages: discovery failed here with KeyError" in outcome.err
    assert "1 coding agent, 1 extension." in outcome.err
    assert SECRET not in outcome.err


@pytest.mark.parametrize(
    ("variable", "path"),
    [("COPILOT_HOME", "mcp-config.json"), ("GEMINI_CLI_HOME", ".gemini/settings.json")],
)
def test_a_variable_moves_a_hosts_folder_or_its_whole_home(machine, monkeypatch, variable, path):
    monkeypatch.setenv(variable, str(put(machine.root / "moved", {path: PLAIN})))
    (tool,) = machine.tools("mcp_server")
    assert tool["config_path"] == f"{machine.root}/moved/{path}"


def test_a_server_that_managed_settings_deny_is_off_at_every_scope(machine):
    denied = {"deniedMcpServers": [{"serverName": "acme"}]}
    put(machine.root, {"etc/claude-code/managed-settings.json": denied})
    put(machine.home, {".claude.json": servers(acme=ENTRY, other="a")})
    put(machine.project, {".mcp.json": PLAIN})
    found = [(tool["name"], tool["enabled"]) for tool in machine.tools("mcp_server")]
    assert found == [("acme", False), ("other", None), ("acme", False)]


@pytest.mark.parametrize(("name", "mode"), [("config", "never"), ("managed_config", "untrusted")])
def test_the_users_mode_outranks_defaults_but_not_managed_settings(machine, name, mode):
    put(machine.root, {f"etc/codex/{name}.toml": 'approval_policy = "untrusted"'})
    put(machine.home, {".codex/config.toml": 'approval_policy = "never"'})
    assert machine.named()["Codex CLI"]["agent"]["permission_mode"] == mode

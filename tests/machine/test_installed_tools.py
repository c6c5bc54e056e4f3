import os
import time
from pathlib import Path

import psutil
import pytest

from support.machines import SECRET, program, put

CLAUDE = 'echo "2.1.9 (Claude Code)"'
SLEEP = "/bin/sleep"


def answering(**outputs):
    """A script that prints each output for its own flag, and fails on anything else."""
    cases = (f'"{flag}") printf "{text}\\n";;' for flag, text in outputs.items())
    return f'case "$*" in {" ".join(cases)} *) exit 2;; esac'


def version(text):
    return answering(**{"--version": text})


def described(text, number="7.7.7"):
    return answering(**{"--help": text, "--version": number})


@pytest.mark.parametrize(
    ("name", "script", "host", "number"),
    [
        ("claude", version("2.1.9 (Claude Code)"), "claude_code", "2.1.9"),
        ("claude", version("Claude Code v1.0.3"), "claude_code", "1.0.3"),
        ("aider", version("aider 0.86.2"), "aider", "0.86.2"),
        (
            "gh",
            answering(
                **{"extension list": "a/gh-b v4.0\\ngh copilot\\tgithub/gh-copilot\\tv1.1.1"}
            ),
            "gh_copilot",
            "1.1.1",
        ),
        ("q", version("Amazon Q Developer CLI 1.12.0"), "amazon_q", "1.12.0"),
        ("amazon-q", version("1.4.0 (AWS)"), "amazon_q", "1.4.0"),
        ("q", described("q (Amazon Q CLI)\\n\\nSubcommands", "q 1.12.4"), "amazon_q", "1.12.4"),
        ("kiro-cli", version("kiro-cli 2.18.1"), "kiro", "2.18.1"),
        ("codex", version("codex-cli 0.145.0-alpha.30"), "codex", "0.145.0-alpha.30"),
        ("copilot", version("GitHub Copilot CLI 0.0.401."), "copilot_cli", "0.0.401"),
        ("gemini", described("Usage: gemini\\n\\nGemini CLI - Launch"), "gemini_cli", "7.7.7"),
        ("opencode", described("  opencode [project]  start opencode tui"), "opencode", "7.7.7"),
        ("goose", described("  configure  Configure goose settings"), "goose", "7.7.7"),
        ("cursor", described("Cursor 3.1.15\\n\\nUsage: cursor [options]"), "cursor", "3.1.15"),
        (
            "windsurf",
            described("Windsurf 1.9.0\\n\\nUsage: windsurf [options]"),
            "windsurf",
            "1.9.0",
        ),
    ],
)
def test_a_tool_is_reported_on_its_signature(machine, name, script, host, number):
    path = str(program(machine.bin / name, script))
    (tool,) = machine.tools("cli_tool")
    assert (tool["host"], tool["scope"], tool["config_path"]) == (host, "system", path)
    assert tool["metadata"] == {
        "binary.path": path,
        "binary.version": number,
        "binary.verified": True,
    }


def test_impostors_are_not_reported(machine):
    impostors = {
        "q": version("q version 3.1.6, which draws tables"),
        "amazon-q": described("Usage: q SQL, on files or Amazon S3", "q 1.12.4"),
        "claude": version("claude, with no version"),
        "aider": 'echo "aider 1.0: unknown option"; exit 1',
        "gh": answering(**{"extension list": "gh copilot\\tsomeone/github/gh-copilot-fork\\tv1.0"}),
        "copilot": version("copilot version: v1.34.0"),
        "goose": described("Usage: goose DRIVER DBSTRING COMMAND", "goose version: v3.24.1"),
        "gemini": described("A database tester", "1.0.0"),
        "codex": f"while :; do echo {SECRET}; done",
    }
    for name, script in impostors.items():
        program(machine.bin / name, script)
    assert machine.discover()["tools"] == []


def test_hanging_tools_are_ended_together_after_five_seconds(machine):
    for name in ("claude", "aider", "codex"):
        program(
            machine.bin / name, f"{CLAUDE}; {SLEEP} 600 & echo $! > {machine.home}/{name}; wait"
        )
    program(machine.bin / "q", version("Amazon Q 1.0.0"))
    start = time.monotonic()

    inventory = machine.discover()

    assert 5 <= time.monotonic() - start < 10
    assert [tool["host"] for tool in inventory["tools"]] == ["amazon_q"]
    assert [item["code"] for item in inventory["diagnostics"]] == ["limit"] * 3
    sleepers = [int(path.read_text()) for path in machine.home.iterdir()]
    assert len(sleepers) == 3
    assert [
        pid
        for pid in sleepers
        if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"
    ] == []


def test_a_child_that_keeps_the_output_open_does_not_hold_up_the_answer(machine):
    program(machine.bin / "claude", f"{SLEEP} 30 & {CLAUDE}")
    start = time.monotonic()
    assert len(machine.tools("cli_tool", "--probe-timeout", 60)) == 1
    assert time.monotonic() - start < 20


def test_the_limit_is_the_flags_or_else_the_users_setting(machine):
    program(machine.bin / "claude", f"{SLEEP} 0.5; {CLAUDE}")
    put(machine.home, {".config/mcpscan/config.toml": "[discover]\nprobe_timeout = 0.1"})
    (warning,) = machine.discover()["diagnostics"]
    assert "within 0.1 s; --probe-timeout" in warning["message"]
    assert len(machine.tools("cli_tool", "--probe-timeout", 30)) == 1
    assert "must be a number" in machine.mcpscan("discover", "--probe-timeout", "nan").error
    put(machine.home, {".config/mcpscan/config.toml": "[discover]\nprobe-timeout = 0"})
    assert "config.toml:2: probe-timeout must be" in machine.mcpscan("discover").error


def test_nothing_runs_from_a_relative_entry_or_from_the_project(machine, monkeypatch):
    mark = machine.home / "ran"
    script = f"echo > {mark}; {CLAUDE}"
    for folder in (machine.project, machine.project / "tools", machine.root):
        program(folder / "claude", script)
    (machine.bin / "claude").symlink_to(machine.project / "tools/claude")
    (machine.home / "linked").symlink_to(machine.project / "tools")
    (machine.project / "out").symlink_to(machine.root)
    entries = [
        "",
        ".",
        "tools",
        "../root",
        machine.project / "tools",
        machine.project / "out",
        machine.home / "linked",
        machine.bin,
    ]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, entries)))

    assert machine.tools("cli_tool") == machine.tools("cli_tool", "--scope", "system") == []
    monkeypatch.chdir(machine.home)
    monkeypatch.setenv("PATH", str(machine.project / "tools"))
    assert machine.tools("cli_tool", "-D", machine.project) == []
    assert not mark.exists()
    assert len(machine.tools("cli_tool")) == 1
    assert mark.exists()


@pytest.mark.parametrize("steps_up", [0, 1, 2])
def test_the_home_folder_and_those_above_it_are_no_project(machine, monkeypatch, steps_up):
    monkeypatch.setenv("PATH", str(program(machine.home / ".local/bin/claude", CLAUDE).parent))
    monkeypatch.chdir([machine.home, *machine.home.parents][steps_up])
    assert len(machine.tools("cli_tool")) == 1


def test_the_repository_around_the_working_folder_is_the_project_too(machine, monkeypatch):
    put(machine.project, {".git/HEAD": "", "web/a": ""})
    put(machine.home, {".git/HEAD": "", "notes/a": ""})
    for folder in (machine.project, machine.home):
        program(folder / "bin/claude", CLAUDE)
    monkeypatch.setenv("PATH", f"{machine.project}/bin:{machine.home}/bin")
    monkeypatch.chdir(machine.project / "web")
    (machine.root / "link").symlink_to(machine.home)
    for project in (machine.home / "notes", machine.root / "link"):
        (tool,) = machine.tools("cli_tool", "-D", project)
        assert tool["config_path"] == f"{machine.home}/bin/claude"


def test_a_probe_runs_outside_the_project_and_without_its_path(machine, monkeypatch):
    monkeypatch.setenv("PATH", f"{machine.project}:{machine.bin}:.")
    program(machine.bin / "claude", f'echo "$PATH $(pwd)" > {machine.home}/seen; {CLAUDE}')
    assert machine.tools("cli_tool", "--no-probe") == []
    assert not (machine.home / "seen").exists()
    machine.discover()
    path, folder = (machine.home / "seen").read_text().split()
    assert path == str(machine.bin)
    assert not Path(folder).is_relative_to(machine.project)


def test_windows_programs_have_a_suffix(machine):
    machine.system = "windows"
    program(machine.bin / "claude.cmd", CLAUDE)
    assert [tool["config_path"] for tool in machine.tools("cli_tool")] == [
        f"{machine.bin}/claude.cmd"
    ]


def test_aider_notes_its_config_and_gives_the_agent_its_version(machine):
    program(machine.bin / "aider", version("aider 0.86.2"))
    put(machine.home, {".aider.conf.yml": f"yes-always: true\nopenai-api-key: {SECRET}"})
    inventory = machine.discover()
    agent, tool = inventory["tools"]
    assert tool["metadata"]["discovery.config_file"] == f"{machine.home}/.aider.conf.yml"
    assert (agent["agent"]["version"], agent["agent"]["permission_mode"]) == (
        "0.86.2",
        "yes-always",
    )
    assert [finding["rule"] for finding in inventory["findings"]] == ["permissive-mode"]


def test_global_packages_are_read_from_their_metadata(machine):
    libraries = "uv/tools/mcp-server-git/lib/python3.12/site-packages"

    def npm(name, number):
        return {f"{name}/package.json": {"name": name, "version": number}}

    put(machine.home / ".nvm/versions/node/v22.1.0/lib/node_modules", npm("@openai/codex", "0.9.0"))
    put(machine.root / "usr/lib/node_modules", npm("@modelcontextprotocol/server-memory", "1.0.0"))
    put(
        machine.root / "usr/lib/node_modules",
        {**npm("typescript", "5.0.0"), "odd/package.json": "[]"},
    )
    put(
        machine.home / ".local/share",
        {
            "pipx/venvs/aider-chat/pipx_metadata.json": {
                "main_package": {"package": "Aider_Chat", "package_version": "0.86.2"}
            },
            "pipx/venvs/opencode-ai/pipx_metadata.json": {
                "main_package": {"package": "opencode-ai"}
            },
            "uv/tools/mcp-server-git/uv-receipt.toml": "[tool]",
            f"{libraries}/mcp-1.9.0.dist-info/METADATA": "",
            f"{libraries}/mcp_server_git-2025.1.14.dist-info/METADATA": "",
            "uv/tools/llm/leftover": "",
        },
    )
    put(
        machine.root / "opt/homebrew",
        {
            "Cellar/block-goose-cli/1.8.0_1/INSTALL_RECEIPT.json": {},
            "Cellar/goose/3.24.1/INSTALL_RECEIPT.json": {},
            "Caskroom/claude-code/2.1.9/claude": "",
            "Caskroom/claude-code/.metadata/a": "",
        },
    )

    inventory = machine.discover("--no-probe")

    assert [(t["type"], t["host"], *t["metadata"].values()) for t in inventory["tools"]] == [
        ("mcp_server", "npm", "npm:@modelcontextprotocol/server-memory", "npm", "1.0.0"),
        ("mcp_server", "uv", "pypi:mcp-server-git", "uv", "2025.1.14"),
        ("cli_tool", "aider", "pypi:aider-chat", "pipx", "0.86.2"),
        ("cli_tool", "claude_code", "brew:claude-code", "homebrew", "2.1.9"),
        ("cli_tool", "codex", "npm:@openai/codex", "npm", "0.9.0"),
        ("cli_tool", "goose", "brew:block-goose-cli", "homebrew", "1.8.0"),
    ]
    assert "known-advisory" in [finding["rule"] for finding in inventory["findings"]]
    assert inventory["diagnostics"] == []


def test_a_package_and_its_program_are_one_tool(machine):
    package = machine.bin.parent / "lib/node_modules/@anthropic-ai/claude-code"
    put(package, {"package.json": {"name": "@anthropic-ai/claude-code", "version": "2.1.9"}})
    (machine.bin / "claude").symlink_to(program(package / "cli.js", CLAUDE))
    (tool,) = machine.tools("cli_tool")
    assert (tool["metadata"]["binary.verified"], tool["metadata"]["package.manager"]) == (
        True,
        "npm",
    )


EXTENSIONS = [
    "github.copilot",
    "github.copilot-chat",
    "sourcegraph.cody-ai",
    "continue.continue",
    "tabnine.tabnine-vscode",
    "amazonwebservices.amazon-q-vscode",
    "saoudrizwan.claude-dev",
    "rooveterinaryinc.roo-cline",
    "codeium.codeium",
    "supermaven.supermaven",
    "anthropic.claude-code",
]


@pytest.mark.parametrize(
    "folder", [".vscode", ".vscode-insiders", ".vscode-oss", ".cursor", ".windsurf"]
)
def test_extensions_are_known_by_their_exact_id_in_any_case(machine, folder):
    others = ["github.copilot-labs", "evil.github.copilot", "github.copilotx", "ms-python.python"]
    put(
        machine.home / folder / "extensions",
        {f"{name.title()}-1.2.3-linux-x64/a": "" for name in EXTENSIONS + others},
    )
    tools = machine.tools("ai_extension")
    assert sorted(tool["metadata"]["extension.id"] for tool in tools) == sorted(EXTENSIONS)
    assert {(t["host"], t["metadata"]["extension.version"]) for t in tools} == {
        ("ide_extensions", "1.2.3")
    }


def test_the_newest_version_counts_and_a_removed_extension_does_not(machine):
    index = [{"identifier": {"id": "Continue.continue"}, "version": "2.0.0"}, 7, {"identifier": 1}]
    put(
        machine.home / ".vscode/extensions",
        {
            "github.copilot-1.9.0/a": "",
            "github.copilot-1.10.0/a": "",
            "codeium.codeium-1.0.0/a": "",
            ".obsolete": {"Codeium.codeium-1.0.0": True},
            "extensions.json": index,
        },
    )
    put(
        machine.home / ".cursor/extensions", {"github.copilot-1.0.0/a": "", "extensions.json": "[{"}
    )
    inventory = machine.discover()
    assert [
        tuple(t["metadata"].values()) for t in inventory["tools"] if t["type"] == "ai_extension"
    ] == [
        ("Cursor", "github.copilot", "1.0.0"),
        ("VS Code", "continue.continue", "2.0.0"),
        ("VS Code", "github.copilot", "1.10.0"),
    ]
    assert [item["code"] for item in inventory["diagnostics"]] == ["syntax-error"]

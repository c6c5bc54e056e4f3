import json

import pytest

from support.repositories import Repository, servers, write

TIME, DOCS = "uvx mcp-server-time", "https://docs.example.com/mcp"
SCRIPT = "".join(f"print({number})\n" for number in range(20))


def test_a_server_in_a_commented_config_is_stopped_at_its_line(pull_request):
    config = f'{{\n  // ours\n  "servers": {{\n    "docs": {{"url": "{DOCS}"}},\n  }},\n}}'
    outcome = pull_request({}, {".vscode/mcp.json": config})
    (finding,) = outcome.found("new-connection")
    assert (outcome.code, finding["path"], finding["line"]) == (1, ".vscode/mcp.json", 4)
    assert f"url:{DOCS}" in finding["message"]
    assert "allow.servers" in finding["remediation"]


def test_a_host_given_anothers_server_is_an_addition(pull_request):
    outcome = pull_request({".mcp.json": servers(t=TIME)}, {".cursor/mcp.json": servers(t=TIME)})
    assert (outcome.code, outcome.changes) == (1, {"added": [("Cursor", "pypi:mcp-server-time")]})


def test_a_removal_is_reported_and_passes(pull_request):
    outcome = pull_request({".cursor/mcp.json": servers(t=TIME)}, {".cursor/mcp.json": None})
    assert (outcome.code, outcome.changes) == (0, {"removed": [("Cursor", "pypi:mcp-server-time")]})


def test_moving_and_reformatting_is_no_change(pull_request):
    keyed = {"url": "http://10.0.0.1/mcp", "headers": {"Authorization": "Bearer fake-1234abcd"}}
    entries = {"a": keyed, "b": "${TOOLS_COMMAND}", "c": "my-tool", "d": "python serve.py"}
    base = {"old/.mcp.json": servers(**entries), "old/serve.py": SCRIPT, "old/package.json": {}}
    moved = servers(**{**dict(reversed(entries.items())), "d": "python main.py"})
    change = {"new/.mcp.json": json.dumps(moved), "new/main.py": SCRIPT, "new/package.json": {}}
    outcome = pull_request(base, {**dict.fromkeys(base), **change})
    assert (outcome.code, outcome.changes, len(outcome.report["edges"])) == (0, {}, 4)
    assert [finding["new"] for finding in outcome.found("hard-coded-credential")] == [False]


@pytest.mark.parametrize(
    "files", [{"b.py": SCRIPT}, {"a.py": None, "b.py": "import other\n"}], ids=["copy", "unlike"]
)
def test_another_script_is_not_a_renamed_one(pull_request, files):
    base = {".mcp.json": servers(s="python a.py"), "a.py": SCRIPT}
    outcome = pull_request(base, {".mcp.json": servers(s="python b.py"), **files})
    assert outcome.blocking == ["new-connection"]


def test_a_dynamic_server_from_another_variable_is_an_addition(pull_request):
    before, after = ({".mcp.json": servers(s={"url": url})} for url in ("${OURS}", "${THEIRS}"))
    assert pull_request(before, after).blocking == ["new-connection"]


def test_a_new_manifest_that_splits_a_project_is_no_change(pull_request):
    base = {"a/servers.json": servers(s="my-tool"), "b/servers.json": servers(s="my-tool")}
    outcome = pull_request(base, {"a/package.json": {}, "b/package.json": {}})
    assert (outcome.code, outcome.changes, len(outcome.report["edges"])) == (0, {}, 2)


@pytest.mark.parametrize(
    ("before", "after", "field", "blocking"),
    [
        ({"tools": ["a"]}, {"tools": ["a", "b"]}, "allowed_tools", ["widened-tools"]),
        ({"tools": ["a"]}, {}, "allowed_tools", ["widened-tools"]),
        ({"tools": ["a", "b"]}, {"tools": ["a"]}, "allowed_tools", []),
        ({}, {"trust": True}, "approval", ["loosened-approval"]),
        ({"trust": True}, {}, "approval", []),
        ({"disabled": True}, {}, "enabled", ["newly-enabled"]),
        ({}, {"args": ["mcp-server-time==2025.9.25"]}, "version", []),
        ({}, {"env": {"API_KEY": "${KEY}"}}, "credentials", ["new-credential"]),
        (
            {},
            {"env": {"API_KEY": "fake-1234abcd"}},
            "credentials",
            ["hard-coded-credential", "new-credential"],
        ),
        ({}, {"env": {"UV_INDEX_URL": "https://x.example"}}, "registry", ["registry-override"]),
    ],
)
def test_a_changed_edge_gates_only_when_it_grants_more(
    pull_request, before, after, field, blocking
):
    def config(extra):
        entry = {"command": "uvx", "args": ["mcp-server-time"], **extra}
        if "tools" in entry:
            entry["includeTools"] = entry.pop("tools")
        return {".kiro/settings/mcp.json": servers(time=entry)}

    outcome = pull_request(config(before), config(after))
    (change,) = outcome.report["changes"]["changed"]
    assert [difference["field"] for difference in change["differences"]] == [field]
    assert (outcome.blocking, outcome.code) == (blocking, int(bool(blocking)))


def test_a_second_credential_is_new_and_the_first_is_not(pull_request):
    def config(*names):
        return {".mcp.json": servers(s={"command": "x", "env": dict.fromkeys(names, "fake-12ab")})}

    outcome = pull_request(config("B_KEY", "C_KEY"), config("A_KEY", "B_KEY"))
    found = {f["message"].split()[2]: f["new"] for f in outcome.found("hard-coded-credential")}
    assert found == {"A_KEY": True, "B_KEY": False}


def test_test_code_may_add_a_server(pull_request):
    outcome = pull_request({}, {"tests/fixtures/.mcp.json": servers(d=DOCS)})
    assert (outcome.code, list(outcome.changes)) == (0, ["added"])


def test_a_server_moved_out_of_test_code_is_an_addition(pull_request):
    base = {"tests/.mcp.json": servers(d=DOCS)}
    outcome = pull_request(base, {**dict.fromkeys(base), ".mcp.json": servers(d=DOCS)})
    assert outcome.blocking == ["new-connection"]


def test_what_main_gained_since_is_not_this_branchs_change(tmp_path, scan):
    repository = Repository(tmp_path, {})
    repository.git("branch", "change")
    repository.commit({".mcp.json": servers(d=DOCS)})
    repository.git("switch", "change")
    assert scan(tmp_path, "--base", "main").changes == {}


def test_a_subfolder_is_compared_with_the_same_subfolder(pull_request):
    base = {"app/.mcp.json": servers(t=TIME), "app/mcpscan.toml": f'allow.servers = ["url:{DOCS}"]'}
    change = {"app/.mcp.json": servers(t=TIME, d=DOCS), ".mcp.json": servers(x="npx other")}
    outcome = pull_request(base, change, folder="app")
    assert (outcome.code, outcome.changes) == (0, {"added": [("Claude Code", f"url:{DOCS}")]})


def test_somebodys_own_ignored_config_is_no_part_of_a_change(tmp_path, scan):
    Repository(tmp_path, {".gitignore": ".mcp.json"})
    write(tmp_path, {".mcp.json": servers(d=DOCS)})
    assert len(scan(tmp_path).report["edges"]) == 1
    assert scan(tmp_path, "--base", "HEAD", "--fail-on", "medium").code == 0


def test_a_saved_report_serves_as_the_base(tmp_path, scan):
    saved, root = tmp_path / "saved.json", tmp_path / "root"
    old = {"a": "http://10.0.0.1/mcp", "b": "python serve.py"}
    write(root, {"one/.mcp.json": servers(**old), "one/serve.py": ""})
    assert scan(root, "-o", saved, "--fail-on", "medium").code == 1
    (root / "one").rename(root / "two")
    assert scan(root, "--baseline", saved, "--fail-on", "info").code == 0
    write(root, {"two/.mcp.json": servers(**old, d=DOCS)})
    outcome = scan(root, "--baseline", saved, "--fail-on", "medium")
    assert (outcome.code, outcome.blocking) == (1, ["new-connection"])


def test_a_permissive_mode_is_stopped_where_it_is_set(pull_request):
    settings = '{\n  "permissions": {\n    "defaultMode": "bypassPermissions"\n  }\n}'
    outcome = pull_request({".mcp.json": servers(s="my-tool")}, {".claude/settings.json": settings})
    (finding,) = outcome.found("permissive-mode")
    assert (outcome.code, finding["path"], finding["line"]) == (1, ".claude/settings.json", 3)


def roo(tools):
    entry = {"command": "uvx", "args": ["mcp-server-time"], "alwaysAllow": tools}
    return {".roo/mcp.json": servers(time=entry)}


def claude(tools):
    allowed = {"permissions": {"allow": [f"mcp__time__{tool}" for tool in tools]}}
    return {
        ".mcp.json": servers(time="uvx mcp-server-time"),
        ".claude/settings.json": json.dumps(allowed),
    }


def in_code(tools):
    return {
        "bot.py": "from agents import HostedMCPTool\n"
        'HostedMCPTool(tool_config={"type": "mcp", "server_url": "https://a.example/mcp",\n'
        f'    "require_approval": {{"never": {{"tool_names": {tools}}}}}}})\n'
    }


@pytest.mark.parametrize("files", [roo, claude, in_code])
@pytest.mark.parametrize(
    ("after", "blocking"), [(["a", "b", "c"], ["loosened-approval"]), (["a"], [])]
)
def test_one_more_tool_that_runs_unasked_gates(pull_request, files, after, blocking):
    outcome = pull_request(files(["a", "b"]), files(after))
    (change,) = outcome.report["changes"]["changed"]
    assert [(d["field"], d["after"]) for d in change["differences"]] == [("approved_tools", after)]
    assert outcome.blocking == blocking

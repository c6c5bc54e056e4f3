import json

import pytest

from mcpscan.documents import parse_text
from mcpscan.extract.configs import extract_configs, extract_embedded
from mcpscan.extract.configs.found import Source
from mcpscan.extract.configs.reading import read_documents
from mcpscan.model.records import Credential, Place
from mcpscan.model.text import hole
from mcpscan.rulebook.hosts import dialects
from mcpscan.tree.base import MemoryTree

CLOCK = {"command": "uvx", "args": ["acme-clock"]}


def scan(files):
    texts = {p: c if isinstance(c, str | bytes) else json.dumps(c) for p, c in files.items()}
    return extract_configs(MemoryTree(texts))


def only(entry, path=".mcp.json"):
    (sighting,) = scan({path: {"mcpServers": {"one": entry}}}).sightings
    return sighting


def identities(extraction):
    return sorted(sighting.identity for sighting in extraction.sightings)


def warnings(extraction):
    return [(found.code, found.path, found.line) for found in extraction.diagnostics]


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("${BASE:-https://a.example.com}/mcp", "a.example.com/mcp"),
        ("${A:-${B:-https://a.example.com}}/mcp", "a.example.com/mcp"),
        ("https://a.example.com/${env:TEAM}/mcp", "a.example.com/*/mcp"),
        ("https://a.example.com/$TEAM/mcp", "a.example.com/*/mcp"),
        ("https://a.example.com/${API_KEY:-tulip}/mcp", "a.example.com/*/mcp"),
        ("https://a.example.com/${API_KEY:-${OTHER:-tulip}}/mcp", "a.example.com/*/mcp"),
        ("https://a.example.com/${OTHER:-${API_KEY:-tulip}}/mcp", "a.example.com/*/mcp"),
    ],
)
def test_variables_in_a_url(written, address):
    assert only({"url": written}).identity == f"url:https://{address}"


def test_the_scanners_environment_is_not_read(monkeypatch):
    monkeypatch.setenv("TOOLS_URL", "https://a.example.com/mcp")
    sighting = only({"url": "${TOOLS_URL}"})
    assert (sighting.identity, sighting.reason) == ("dynamic", "environment variable TOOLS_URL")


def test_a_credentials_default_is_hard_coded_and_its_variable_is_not():
    env = {"A_TOKEN": "${A_TOKEN:-FAKE-0123456789abcdef}", "B_TOKEN": "${B_TOKEN}"}
    assert set(only({**CLOCK, "env": env}).evidence.credentials) == {
        Credential("A_TOKEN", "env", "literal"),
        Credential("B_TOKEN", "env", "reference"),
    }


def test_fields_that_name_variables():
    text = (
        '[mcp_servers.a]\nurl = "https://a.example.com"\nbearer_token_env_var = "A_TOKEN"\n'
        'env_http_headers = { X-Team = "TEAM" }\n'
    )
    evidence = scan({".codex/config.toml": text}).sightings[0].evidence
    assert (evidence.env_var_names, evidence.header_names) == (("A_TOKEN",), ("X-Team",))


@pytest.mark.parametrize("path", [".cursor/mcp.json", "any.json"])
def test_an_odd_entry_keeps_its_siblings(path):
    text = (
        '{"mcpServers": {\n"odd": {"command": 7},\n"//": "a comment",\n'
        f'"long": {{"command": "${{A}}{"x" * 40_000}"}},\n"good": {json.dumps(CLOCK)}}}}}'
    )
    found = scan({path: text})
    assert identities(found) == ["dynamic", "pypi:acme-clock"]
    assert warnings(found) == [("invalid-entry", path, 2)]


def test_a_broken_file_is_reported_only_if_it_may_be_a_config():
    found = scan(
        {
            ".roo/mcp.json": "{",
            "servers.json": '{"mcpServers": {',
            "other.json": '{"about": "mcp servers", ',
            "chart.yaml": "a: {{ include b }}: c",
            ".claude/agents/a.md": "---\ntools: [Read\n---\n",
            ".claude/agents/b.md": "---\nmcpServers: [\n---\n",
        }
    )
    paths = [".claude/agents/b.md", ".roo/mcp.json", "servers.json"]
    assert [warning[:2] for warning in warnings(found)] == [("syntax-error", p) for p in paths]


def test_files_without_a_container_key_are_not_parsed():
    found = scan(
        {
            "pnpm-lock.yaml": "packages:\n  '@acme/mcp': {}\n  '@acme/servers': {}\n",
            "cassette.json": {"body": "mcpServers are in mcp.servers"},
            "api.yaml": "extensions: {a: {type: string, description: processed}}",
            "real.json": {"mcpServers": {"clock": CLOCK}},
        }
    )
    assert found.files_read == {"config": 1}


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yaml", "mcp_servers:\r\n\tclock:\r\n\t\tcommand: uvx acme-clock\r\n"),
        ("a.toml", "mcp_servers.clock.command = 'uvx acme-clock'\r\n"),
        ("agents/a.md", "---\r\nmcpServers: [{command: uvx acme-clock}]\r\n---\r\n"),
    ],
)
def test_the_prefilter_sees_through_encodings(path, text, codec):
    assert identities(scan({path: text.encode(codec)})) == ["pypi:acme-clock"]


def test_every_yaml_document_is_read():
    text = "mcp_servers: {a: {command: uvx acme-a}}\n---\nmcp_servers: {b: {command: uvx acme-b}}"
    assert identities(scan({"a.yaml": text})) == ["pypi:acme-a", "pypi:acme-b"]


def test_a_hosts_file_with_another_hosts_container():
    sighting = only(CLOCK, ".vscode/mcp.json")
    assert (sighting.agent.id, sighting.evidence.rule) == ("host:vscode:.", "config.generic")


def test_ids_names_rules_and_test_paths():
    found = scan(
        {
            "app/package.json": {},
            "app/.cursor/mcp.json": {"mcpServers": {"clock": {**CLOCK, "name": "other"}}},
            "tests/team.json": {"agents": [{"name": "a", "mcpServers": [CLOCK]}] * 2},
        }
    )
    assert [
        (s.agent.id, s.project, s.name, s.evidence.rule, s.evidence.test) for s in found.sightings
    ] == [
        ("declared:tests/team.json#a", ".", None, "config.named-agents", True),
        ("declared:tests/team.json#a~2", ".", None, "config.named-agents", True),
        ("host:cursor:app", "app", "clock", "config.cursor", False),
    ]


def test_settings_govern_only_their_own_folder_and_host():
    servers = {"mcpServers": {"clock": CLOCK}}
    found = scan(
        {
            ".mcp.json": servers,
            ".cursor/mcp.json": servers,
            "app/.mcp.json": servers,
            ".claude/settings.json": {"permissions": {"defaultMode": "plan"}},
            ".claude/settings.local.json": (
                '{"permissions": {"defaultMode": "bypassPermissions"},\n'
                '"enableAllProjectMcpServers": true}'
            ),
        }
    )
    assert {
        s.evidence.path: (s.agent.permission_mode, s.evidence.approval, s.evidence.trace)
        for s in found.sightings
    } == {
        ".mcp.json": ("bypassPermissions", "partial", (Place(".claude/settings.local.json", 2),)),
        ".cursor/mcp.json": (None, None, ()),
        "app/.mcp.json": (None, None, ()),
    }


@pytest.mark.parametrize(
    ("permissions", "approval"),
    [
        ({"allow": ["mcp__clock"]}, "automatic"),
        ({"allow": ["mcp__clock"], "ask": ["mcp__clock__set"]}, "partial"),
        ({"allow": ["mcp__clock__get"], "ask": ["mcp__clock"]}, "required"),
        ({"allow": ["mcp__clockwork"]}, None),
    ],
)
def test_permissions_become_approval(permissions, approval):
    files = {
        ".mcp.json": {"mcpServers": {"clock": CLOCK}},
        ".claude/settings.json": {"permissions": permissions},
    }
    assert scan(files).sightings[0].evidence.approval == approval


def test_a_host_with_no_server_is_kept_for_its_permission_mode():
    found = scan(
        {".amp/settings.json": {"amp.dangerouslyAllowAll": True}, ".vscode/settings.json": {}}
    )
    assert [(a.id, a.permission_mode) for a in found.agents] == [
        ("host:amp:.", "amp.dangerouslyAllowAll")
    ]


def test_a_name_that_nothing_defines_is_a_warning():
    found = scan({".claude/agents/a.md": "---\nmcpServers:\n  - chat\n---\n"})
    assert warnings(found) == [("unresolved-client", ".claude/agents/a.md", 3)]


def test_an_include_stays_inside_the_root():
    plugin = {"mcpServers": ["../links.json", "/links.json"]}
    assert scan({".claude-plugin/plugin.json": plugin, "links.json": {"a": CLOCK}}).sightings == []


def test_a_gateway_command_stands_for_its_servers():
    entry = {"command": "docker", "args": ["mcp", "gateway", "run", "--servers=a,b"]}
    found = scan({".mcp.json": {"mcpServers": {"docker": entry}}})
    assert identities(found) == ["connector:a", "connector:b"]


def workflow(script):
    return {".github/workflows/a.yml": {"jobs": {"a": {"steps": [{"run": script}]}}}}


def test_broken_json_in_a_workflow_is_a_warning():
    found = scan(workflow("""echo '{"mcpServers": {"a": $ENTRY}}'"""))
    assert warnings(found) == [("unresolved-client", ".github/workflows/a.yml", 1)]


MANY = {"mcpServers": {f"s{n}": {"command": "a"} for n in range(11)}}


@pytest.mark.parametrize(
    ("limit", "files", "words"),
    [
        ("MAX_ITEMS", {".mcp.json": MANY}, "10 servers"),
        ("MAX_ITEMS", {"a.yml": {"configs": [{"content": '{"mcpServers": {}}'}] * 11}}, "10 serv"),
        ("MAX_CONFIG_BYTES", {"a.json": MANY}, "config size"),
        ("MAX_VARIABLES", {"a.json": {"mcpServers": [{"command": "$A " * 11}]}}, "10 variables"),
        (None, {".mcp.json": "[" * 100_000}, "128 levels"),
        (None, workflow('{"mcpServers":' * 100_000), "128 levels"),
        (None, workflow('{"mcpServers": {}} ' * 200), "100 JSON objects"),
    ],
)
def test_limits_stop_one_file_only(monkeypatch, limit, files, words):
    sound = '{"a": {"command": "x"}}'
    if limit:
        value = len(sound) if limit == "MAX_CONFIG_BYTES" else 10
        monkeypatch.setattr(f"mcpscan.extract.configs.budget.{limit}", value)
    found = scan({**files, "z/.mcp.json": sound})
    (diagnostic,) = found.diagnostics
    assert (diagnostic.code, diagnostic.path) == ("limit", *files)
    assert words in diagnostic.message
    assert "command:x" in identities(found)


ODD_VALUES = [None, 7, True, "", " ", [], {}, [[]], [None], {"a": {}}, [{"a": []}], "${", "\n"]
KEYS = [
    "name",
    "type",
    "command",
    "args",
    "cwd",
    "url",
    "env",
    "headers",
    "enabled",
    "disabled",
    "tools",
    "target",
    "ref",
    "source",
    "autoApprove",
    "require_approval",
    "env_vars",
    "inputs",
    "agents",
    "agent",
    "projects",
    "plugins",
    "permissions",
]


@pytest.mark.parametrize("odd", ODD_VALUES, ids=repr)
def test_no_dialect_fails_on_values_of_the_wrong_shape(odd):
    entries = {key: {**CLOCK, key: odd} for key in KEYS} | {"odd": odd, "good": CLOCK}
    document = dict.fromkeys(KEYS, odd) | dict.fromkeys(["mcpServers", "mcp_servers"], entries)
    documents = parse_text(json.dumps(odd), "json") + parse_text(json.dumps(document), "json")
    for dialect in dialects().values():
        read_documents(documents, [(dialect, Source("a.json", ""))])
    found = scan({".mcp.json": document})
    assert "good" in {sighting.name for sighting in found.sightings}


def test_a_document_in_a_string_of_code():
    text = f"\nmcp:\n  servers:\n    api:\n      url: https://a.example.com/{hole('a value')}/mcp\n"
    tree = MemoryTree({"app.py": ""})
    (sighting,) = extract_embedded(tree, "app.py", text, 10).sightings
    assert (sighting.identity, sighting.evidence.line) == ("url:https://a.example.com/*/mcp", 13)
    assert extract_embedded(tree, "app.py", "Put it in mcpServers: [", 1).diagnostics == []


def test_reading_needs_no_tree():
    entry = {"command": "node", "args": ["${CLAUDE_PROJECT_DIR}/serve.js"]}
    text = json.dumps({"projects": {"/srv/shop": {"mcpServers": {"own": entry}}}})
    source = Source("/made-up/.claude.json", "/made-up", absolute=True)
    readings = [(dialects()["claude-code-state"], source)]
    _, project = read_documents(parse_text(text, "json"), readings)
    assert (project.section, project.entries[0].launch.args) == (
        "/srv/shop",
        ["/srv/shop/serve.js"],
    )

"""Files that no dialect knows by name: rows by shape, strings, templates and the warning."""

import json

import pytest

from mcpscan.extract.configs import extract_configs
from mcpscan.tree.base import MemoryTree

WIKI = "https://wiki.example.com/mcp"
URL, CLOCK = f"url:{WIKI}", "pypi:acme-clock"
STDIO = {"command": "uvx", "args": ["acme-clock"]}


def scan(files):
    texts = {path: c if isinstance(c, str) else json.dumps(c) for path, c in files.items()}
    return extract_configs(MemoryTree(texts))


def outcome(files):
    found = scan(files)
    return sorted({s.identity for s in found.sightings}), [d.code for d in found.diagnostics]


@pytest.mark.parametrize(
    ("path", "content", "servers"),
    [
        ("a.json", {"mcp": {"wiki": {"uri": WIKI}, "clock": STDIO}}, [CLOCK, URL]),
        ("a.json", {"mcp": {"local": STDIO, "wiki": {"url": WIKI}}}, [CLOCK, URL]),
        ("a.json", {"mcp": {"local": STDIO, "remote": {"url": WIKI}}}, [CLOCK, URL]),
        ("a.json", {"mcp": [{"name": "a", "url": "http://a:1"}]}, ["url:http://a:1"]),
        ("a.json", {"mcp": STDIO}, [CLOCK]),
        ("a.json", {"mcpServer": {"Endpoint": WIKI}}, [URL]),
        ("a.json", {"mcps": {"clock": STDIO}}, [CLOCK]),
        (
            "a.json",
            {"MCP": {"Clients": [{"Command": "uvx", "Arguments": "-q acme-clock"}]}},
            [CLOCK],
        ),
        (
            "a.json",
            {"McpServers": {"Servers": [{"Command": "uvx", "Args": ["acme-clock"]}]}},
            [CLOCK],
        ),
        ("a.json", {"mcp": {"client_configs": [{"stdio_config": STDIO}]}}, [CLOCK]),
        ("a.json", {"mcp": {"client_configs": [{"connection_string": WIKI}]}}, [URL]),
        ("a.json", {"tools": {"mcp": {"servers": {"a": {"base_url": WIKI}}}}}, [URL]),
        ("a.json", {"tools": [{"type": "mcp", "server_url": "http://a:1"}]}, ["url:http://a:1"]),
        ("a.json", {"apps": [{"id": "wiki", "mcpUrl": WIKI}]}, [URL]),
        ("a.json", {"connectors": [{"id": "wiki", "url": WIKI}]}, [URL]),
        ("a.json", {"tool_groups": [{"mcp_endpoint": {"uri": WIKI}}]}, [URL]),
        ("a.json", {"mcp_servers": ["uvx acme-mcp", WIKI]}, ["pypi:acme-mcp", URL]),
        ("a.json", {"mcp_servers": {"a": "uvx acme-mcp"}}, ["pypi:acme-mcp"]),
        ("a.json", {"mcp_urls": [WIKI]}, [URL]),
        (
            "a.json",
            {"mcpServers": {"a": {"host": "a", "port": 1, "path": "/mcp"}}},
            ["url:http://a:1/mcp"],
        ),
        ("mcp/a.json", [{"type": "stdio", **STDIO}], [CLOCK]),
        ("mcp.yaml", f"wiki:\n  url: {WIKI}", [URL]),
        ("a.toml", f'[mcp."my wiki"]\nendpoint = "{WIKI}"', [URL]),
        ("a.toml", f'[[tools.mcp_connections]]\nURL = "{WIKI}"', [URL]),
        ("a.properties", f"app.mcp.servers[0].url={WIKI}", [URL]),
        ("a.yaml", f"mcp:\n  url: ${{WIKI:{WIKI}}}", [URL]),
        ("a.yaml", f"vars: {{WIKI: {{default: '{WIKI}'}}}}\nmcp:\n  url: ${{WIKI}}", [URL]),
        ("a.yaml", f"!include shared.yaml\nmodel: *model\nmcp:\n  url: {WIKI}", [URL]),
        ("a/SKILL.md", f"---\nmcp:\n  url: {WIKI}\n  docs: https://a.example\n---\n", [URL]),
        ("agents/a.md", f"---\nmcp:\n  - url: {WIKI}\n---\nHello", [URL]),
    ],
)
def test_entries_by_shape(path, content, servers):
    assert outcome({path: content}) == (servers, [])


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("compose.override.yaml", "services:\n  mcp:\n    command: [uvx, acme-mcp]"),
        ("process-compose.yaml", "processes:\n  mcp:\n    command: uvx acme-mcp"),
        ("project.json", {"targets": {"mcp": {"command": "node dist/mcp.js"}}}),
        ("mise.toml", '[tasks.mcp]\ncommand = "uvx acme-mcp"'),
        ("pm2.json", {"apps": [{"name": "mcp", "script": "npx", "args": ["acme-mcp"]}]}),
        ("values.yaml", "mcpServers:\n  a:\n    image: acme/a\n    command: [serve]"),
        ("values.yaml", f"mcp:\n  image: acme/a\n  upstream: {{url: '{WIKI}'}}"),
        ("values.yaml", f"env:\n  - name: MCP_URL\n    value: {WIKI}"),
        ("compose.yaml", f"services:\n  a:\n    environment: {{MCP_URL: '{WIKI}'}}"),
        ("mkdocs.yml", {"nav": [{"mcp": {"title": "MCP", "url": "https://a.example/docs/mcp"}}]}),
        ("site.json", {"mcp": [{"title": "Guide", "url": "https://docs.a.example/mcp/intro"}]}),
        ("acme-mcp/package.json", {"bugs": {"url": "https://a.example/acme-mcp"}}),
        ("manifest.json", {"manifest_version": "0.2", "server": {"mcp_config": STDIO}}),
        ("registry.json", {"servers": [{"remotes": [{"type": "sse", "url": WIKI}]}]}),
        ("settings.json", {"allowedMcpServers": [{"serverUrl": WIKI}]}),
        ("settings.json", {"hooks": {"mcp": [{"type": "command", "command": "uvx acme-mcp"}]}}),
        ("probes.yaml", f"checks:\n  - {{type: http, url: '{WIKI}'}}"),
        ("form.yaml", f'placeholder: |\n  {{"mcpServers": {{"a": {{"url": "{WIKI}"}}}}}}'),
        ("locales/en/a.json", {"a": json.dumps({"mcpServers": {"a": STDIO}})}),
    ],
)
def test_what_connects_to_nothing(path, content):
    assert outcome({path: content}) == ([], [])


SERVER_MAP = json.dumps({"mcpServers": {"clock": STDIO}})


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"services:\n  a:\n    environment:\n      - 'CONFIG={SERVER_MAP}'", 4),
        (f"env:\n  MCP_SERVERS: '{json.dumps([STDIO])}'", 2),
        (f"env:\n  - name: MCP_SERVERS\n    value: '{json.dumps({'clock': STDIO})}'", 3),
        ("kind: ConfigMap\ndata:\n  a.yaml: |\n    mcp:\n      - command: uvx acme-clock", 5),
        ("data:\n  a.toml: |\n    [mcp_servers.a]\n    command = 'uvx acme-clock'", 3),
        ('x: 1\nconfig: "mcp_servers:\\n  a:\\n    command: uvx acme-clock\\n"', 2),
    ],
)
def test_a_document_in_a_string(text, line):
    found = scan({"a.yaml": text})
    assert [(s.identity, s.evidence.line) for s in found.sightings] == [(CLOCK, line)]
    assert found.diagnostics == []


def test_an_allow_list_and_a_credential_stay_with_their_row():
    first = {"url": WIKI, "allowed_tools": ["a"], "headers": {"X-Api-Key": "FAKE-SECRET-1"}}
    found = scan({"a.json": {"token": "FAKE-SECRET-2", "mcp": [first, STDIO]}})
    facts = [
        (s.evidence.allowed_tools, [c.name for c in s.evidence.credentials], s.evidence.inferred)
        for s in found.sightings
    ]
    assert facts == [(("a",), ["X-Api-Key"], True), (None, [], True)]
    assert "FAKE-SECRET" not in repr(found)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("mcp:\n  url: http://tools:8000", "unresolved-client"),
        ("mcp_servers:\n  a: {transport: sse, service: tools}", "unresolved-client"),
        ("mcp_servers:\n  a: {where: 'http://tools:8000'}", "unresolved-client"),
        ('env:\n  CONFIG: \'{"mcpServers": {"a": \'', "unresolved-client"),
        (f"tools:\n  - type: mcp\n   url: {WIKI}", "syntax-error"),
    ],
)
def test_a_client_that_cannot_be_read_is_a_warning(content, code):
    assert outcome({"a.yaml": content}) == ([], [code])


TEMPLATE = """\
{{- if .Values.enabled }}
apiVersion: kagent.dev/v1alpha2
kind: RemoteMCPServer
metadata:
  name: {{ include "chart.name" . }}
  labels: {{- include "chart.labels" . | nindent 4 }}
    team: a
spec:
  {{- if .Values.inCluster }}
  url: "http://wiki:{{ .Values.port | default 80 }}/{{ .Release.Name }}/{{ .Values.apiKey }}"
  {{- else }}
  url: {{ .Values.wiki.url | quote }}
  {{- end }}
---
kind: Agent
metadata: {name: librarian}
spec:
  tools:
    - mcpServer:
        name: {{ include "chart.name" . }}
{{- end }}
"""


def test_a_helm_template_gives_each_branch_with_the_charts_values():
    values = f"wiki: {{url: '{WIKI}'}}\napiKey: hunter"
    found = scan({"chart/templates/a.yaml": TEMPLATE, "chart/values.yaml": values})
    assert {(s.agent.id, s.identity, s.evidence.line) for s in found.sightings} == {
        ("declared:chart/templates/a.yaml#librarian", "url:http://wiki:80/*/*", 2),
        ("declared:chart/templates/a.yaml#librarian", URL, 2),
    }
    assert found.diagnostics == []


def test_a_loop_over_the_charts_servers_is_dynamic_only_if_it_has_none():
    loop = "mcpServers:\n{{- range .Values.mcp }}\n  {{ .name }}:\n    url: {{ .url }}\n{{- end }}"
    files = {"templates/a.yaml": loop}
    assert outcome(files) == (["dynamic"], [])
    assert outcome({**files, "values.yaml": f"mcp:\n  - url: {WIKI}"}) == ([URL], [])


def test_a_jinja_template():
    entry = f""""a": {{"url": "{{{{ u | default('{WIKI}') }}}}", "n": {{{{ n }}}}}}"""
    text = '{"mcpServers": {\n{% if a %}' + entry + "{% endif %}}}"
    assert outcome({"a.json.j2": text}) == ([URL], [])


def test_limits_are_reported():
    branches = "{{ if a }}" + "{{ else if b }}" * 20 + "{{ end }}\nmcpServers:\n"
    assert outcome({"templates/a.yaml": branches}) == ([], ["limit"])
    text = "mcp_servers:\n  a: {command: uvx acme-clock}"
    for _ in range(9):
        text = "a: |\n  " + text.replace("\n", "\n  ")
    assert outcome({"a.yaml": text}) == ([], ["limit"])


@pytest.mark.parametrize(
    "content",
    [
        {"agents": [{"id": "scout", "backend": {"mcp_servers": [STDIO]}}]},
        {"agents": [{"id": "scout", "mcp_servers": [STDIO]}]},
        {"agents": {"scout": {"tools": [{"type": "mcp", **STDIO}]}}},
        {"name": "scout", "instructions": "Look around.", "mcp": [STDIO]},
        {
            "nodes": [
                {"id": "scout", "type": "agent", "tooling": [{"type": "mcp", "config": STDIO}]}
            ]
        },
    ],
)
def test_an_entry_belongs_to_the_agent_around_it(content):
    assert [(s.agent.name, s.identity) for s in scan({"a.json": content}).sightings] == [
        ("scout", CLOCK)
    ]


def test_a_group_that_many_gateways_use_reaches_the_limit(monkeypatch):
    monkeypatch.setattr("mcpscan.extract.configs.budget.MAX_ITEMS", 10)
    specs = {"MCPServerEntry": {"remoteUrl": WIKI}, "VirtualMCPServer": {}}
    files = {
        f"{kind}.json": [
            {"kind": kind, "metadata": {"name": name}, "spec": {"groupRef": "all", **spec}}
            for name in "abcd"
        ]
        for kind, spec in specs.items()
    }
    assert [(d.code, d.path) for d in scan(files).diagnostics] == [
        ("limit", "VirtualMCPServer.json")
    ]


def test_a_literal_in_a_directive_is_not_shown():
    text = 'mcpServers:\n  a:\n    url: {{ printf "%s/%s" .Values.base "hunter" }}'
    (sighting,) = scan({"templates/a.yaml": text}).sightings
    assert "Values.base" in sighting.reason
    assert "hunter" not in repr(sighting)


def test_variables_as_a_list_of_names_and_values():
    env = [{"name": "API_KEY", "value": "FAKE-SECRET-1"}, {"name": "TOKEN", "valueFrom": {}}]
    (sighting,) = scan({"a.json": {"mcp": [STDIO | {"env": env}]}}).sightings
    assert [(c.name, c.source) for c in sighting.evidence.credentials] == [
        ("API_KEY", "literal"),
        ("TOKEN", "reference"),
    ]


@pytest.mark.parametrize(
    ("written", "identity"),
    [
        ('"https://docs.example.com"', "url:https://docs.example.com/sse"),
        ("docs.example.com", "dynamic"),
    ],
)
def test_a_spring_url_as_people_type_it_is_never_skipped(written, identity):
    text = f"spring.ai.mcp.client.sse.connections.docs.url={written}\n"
    assert outcome({"application.properties": text}) == ([identity], [])

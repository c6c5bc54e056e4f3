"""Connections that go through no known library: rows, config text and hand-written clients."""

import pytest

from support.code import edge_to, scan, wiring

URL = "https://mcp.harbor.example/mcp"
HARBOR, LEDGER = f"url:{URL}", "pypi:ledger-mcp"
HELLO = '{"jsonrpc": "2.0", "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}'

FOUND = {
    "keys-in-another-case": (
        "a.ts",
        f"const x = [{{ Transport: 'streamable-http', Endpoint: '{URL}' }}];",
        HARBOR,
    ),
    "fields-by-position": (
        "a.py",
        "from typing import NamedTuple\nclass McpServer(NamedTuple):\n    name: str\n    command: str\n    args: list\nALL = [McpServer('l', 'uvx', ['ledger-mcp'])]",
        LEDGER,
    ),
    "named-by-its-type": (
        "a.ts",
        "const all: McpServerConfig[] = [{ command: 'uvx', args: ['ledger'] }];",
        "pypi:ledger",
    ),
    "address-in-a-constant": (
        "a.py",
        f"HARBOR = '{URL}'\nMCP_SERVERS = {{'harbor': {{'url': HARBOR}}}}",
        HARBOR,
    ),
    "wrapped-transport": (
        "a.ts",
        "export const mcpPresets = [{ id: 'l', transport: { type: 'stdio', command: 'uvx', args: ['ledger-mcp'] } }];",
        LEDGER,
    ),
    "built-by-a-function": (
        "a.py",
        "def entry():\n    row = {'command': 'python', 'args': ['-m', 'notes']}\n    return row\ndef setup(doc):\n    doc['mcpServers']['notes'] = entry()",
        "module:notes",
    ),
    "go-struct-by-its-tags": (
        "a.go",
        'package a\ntype mcpServer struct {\n Program string `json:"command"`\n Words []string `json:"args"`\n}\nvar one = mcpServer{Program: "uvx", Words: []string{"ledger-mcp"}}',
        LEDGER,
    ),
    "add-as-a-list": (
        "a.py",
        "import subprocess\nsubprocess.run(['claude', 'mcp', 'add', 'l', '--', 'uvx', 'ledger-mcp'])",
        LEDGER,
    ),
    "add-in-go": (
        "a.go",
        f'package a\nimport "os/exec"\nfunc f() {{ exec.Command("codex", "mcp", "add", "h", "--url", "{URL}").Run() }}',
        HARBOR,
    ),
    "add-through-a-wrapper": (
        "a.ts",
        "import { spawn } from 'child_process';\nfunction sh(box, cmd, args) { box.exec(cmd, args); }\nexport function f(box) { sh(box, 'sh', ['-c', 'gemini mcp add l uvx ledger-mcp']); }",
        LEDGER,
    ),
    "codex-flags": (
        "a.ts",
        f"import {{ spawn }} from 'child_process';\nconst args = ['exec'];\nargs.push('-c', 'mcp_servers.h.url=\"{URL}\"');\nspawn('codex', args);",
        HARBOR,
    ),
    "json-text-written": (
        "a.py",
        f"""from pathlib import Path\nPath('.mcp.json').write_text('{{"mcpServers": {{"h": {{"url": "{URL}"}}}}}}')""",
        HARBOR,
    ),
    "lines-written-one-by-one": (
        "a.py",
        """with open('config.toml', 'w') as out:\n    out.write('[mcp_servers.l]\\n')\n    out.write('command = "uvx"\\n')\n    out.write('args = ["ledger-mcp"]\\n')""",
        LEDGER,
    ),
    "lines-joined": (
        "a.ts",
        f"import fs from 'fs';\nconst lines = ['[mcp_servers.h]'];\nlines.push('url = \"{URL}\"');\nfs.writeFileSync('config.toml', lines.join('\\n'));",
        HARBOR,
    ),
    "request-in-python": ("a.py", f"import httpx\nhttpx.post('{URL}', json={HELLO})", HARBOR),
    "request-through-a-method": (
        "a.py",
        f"import requests\nclass C:\n    def __init__(self, url): self.url = url\n    def rpc(self, method):\n        requests.post(self.url, json={{'jsonrpc': '2.0', 'method': method}})\n    def call(self): self.rpc('tools/call')\nC('{URL}')",
        HARBOR,
    ),
    "request-in-go": (
        "a.go",
        f'package a\nimport ("bytes"; "encoding/json"; "net/http")\nfunc f() {{\n body, _ := json.Marshal(map[string]any{{"jsonrpc": "2.0", "method": "tools/list"}})\n http.NewRequest("POST", "{URL}", bytes.NewReader(body))\n}}',
        HARBOR,
    ),
    "pipe-in-node": (
        "a.js",
        f"const {{ spawn }} = require('child_process');\nconst child = spawn('uvx', ['ledger-mcp']);\nchild.stdin.write(JSON.stringify({HELLO}) + '\\n');",
        LEDGER,
    ),
}
LOOKALIKES = {
    "a-sample": ("a.py", f"example_config = {{'transport': 'sse', 'url': '{URL}'}}"),
    "a-servers-own-address": (
        "a.ts",
        "export function startMcp() { return { url: 'http://localhost:3000/mcp' }; }",
    ),
    "a-printed-command": ("a.ts", "console.log('claude mcp add l -- uvx ledger-mcp');"),
    "text-that-goes-nowhere": (
        "a.py",
        f"""HELP = '{{"mcpServers": {{"h": {{"url": "{URL}"}}}}}}'""",
    ),
    "text-sent-to-the-terminal": (
        "a.js",
        "process.stdout.write('[mcp_servers.l]\\ncommand = \"ledger\"\\n');",
    ),
    "a-row-in-a-test": ("tests/test_a.py", f"MCP_SERVERS = [{{'url': '{URL}'}}]"),
    "a-handler-for-the-method": (
        "a.js",
        "// jsonrpc\nrouter.on('tools/call', () => fetch('https://api.example.com/v1'));",
    ),
}


@pytest.mark.parametrize("name", FOUND)
def test_the_server_is_found(name):
    path, code, identity = FOUND[name]
    report = scan({path: code})
    assert (wiring(report), list(report.diagnostics)) == ([identity], [])


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_lookalike_gives_no_server(name):
    path, code = LOOKALIKES[name]
    assert wiring(scan({path: code})) == []


def test_a_row_is_inferred_until_a_client_reads_it():
    table = f"MCP_SERVERS = [{{'url': '{URL}', 'allowed_tools': ['berths']}}]\n"
    (alone,) = edge_to(scan({"table.py": table}), HARBOR).evidence
    client = "from table import MCP_SERVERS\nfrom mcp.client.sse import sse_client\nfor row in MCP_SERVERS:\n    sse_client(row['url'])\n"
    report = scan({"table.py": table, "bot.py": client})
    (read,) = edge_to(report, HARBOR).evidence
    assert (alone.inferred, read.inferred, read.allowed_tools) == (True, False, ("berths",))
    assert wiring(report) == [HARBOR]


def test_a_row_with_an_unknown_server_counts_only_on_its_way_to_a_host():
    row = "export function f(s) { const doc = { mcp: {} }; doc.mcp[s.name] = { type: 'remote', url: s.url }; %s }"
    assert wiring(scan({"a.ts": row % "return doc;"})) == []
    assert wiring(
        scan({"a.ts": row % "fs.writeFileSync('opencode.json', JSON.stringify(doc));"})
    ) == ["dynamic"]


def test_a_handshake_sent_in_an_unknown_way_is_a_warning():
    report = scan({"a.py": f"def hello(socket):\n    socket.send({HELLO})\n"})
    assert [diagnostic.code for diagnostic in report.diagnostics] == ["unresolved-client"]


def test_a_secret_in_written_text_is_not_kept():
    line = f"claude mcp add --transport http h {URL} --header 'Authorization: Bearer FAKE0f3a9c1e5b2d4f607a8b'"
    report = scan({"a.py": f"import os\nos.system({line!r})"})
    assert "FAKE0f3a" not in str(report.to_dict())
    assert [
        credential.source for credential in edge_to(report, HARBOR).evidence[0].credentials
    ] == ["literal"]

import pytest

from mcpscan.extract.unresolved.signs import warnings_for
from mcpscan.render.formats import render
from mcpscan.render.text import View
from mcpscan.rulebook.client_signs import client_signs
from mcpscan.tree.base import MemoryTree
from mcpscan.tree.sources import SourceBytes
from support.scripts import scanned

RUST = "let transport = rmcp::StreamableHttpClientTransport::from_uri(url);"
CLIENTS = [
    ("a.rs", RUST),
    ("a.rs", "fn f<'a>() { rmcp::TokioChildProcess::new(command) }"),
    ("a.rs", 'send(json!({"clientInfo": me})); send(json!({"method": "tools/call"}))'),
    ("a.rs", 'Command::new("claude").arg("mcp").arg("add").arg(name)'),
    ("a.rs", 'fs::write(path, r#"{"mcpServers": {"n": {"command": "notes"}}}"#)'),
    ("A.kt", "val mcp = StdioClientTransport(input, output)"),
    ("A.kt", "val tools = McpToolRegistryProvider.fromProcess(process)"),
    ("A.kt", 'ProcessBuilder("npx", "-y", "@acme/notes-mcp@1.2.3")'),
    ("a.rb", 'client = RubyLLM::MCP.client(name: "notes")'),
    ("a.rb", 'tools = [{type: "mcp", server_url: address}]'),
    ("a.swift", 'import MCP; let client = Client(name: "a"); try await client.connect(t)'),
    ("a.php", "<?php $c = ['mcp_servers' => ['n' => ['url' => 'https://a.example.com']]];"),
    ("a.ex", 'use Anubis.Client, name: "a" # MCP'),
    ("a.dart", "final client = createMcpClient(config);"),
    ("a.nix", '{ programs.claude-code.mcpServers.notes = { command = "notes"; }; }'),
    ("a.nix", "mcp-servers-nix.lib.mkConfig pkgs { programs.fetch.enable = true; }"),
    ("a.nix", '{ programs.mcp.servers.notes.command = "${pkgs.uv}/bin/uvx"; }'),
    ("a.tf", 'inline = ["cd /srv && claude mcp add notes -- npx notes"]'),
    ("a.tf", 'mcp { mcp_server { endpoint = "https://a.example.com" } }'),
    ("a.ps1", "if ($yes) { claude mcp add notes -- npx notes }"),
    ("a.go", "tools, err := mcp.NewSSE(ctx, address)"),
    ("a.go", 'text.WriteString("[mcp_servers.notes]\\n")'),
    ("a.ts", "config.mcpServers[name] = { command: program }"),
    ("a.ts", "const line = [{ url: 'https://mcp.acme.test/sse' }]"),
    ("a.ts", "const addCommand = `${env} claude mcp add ${rest}`; sandbox.runShell(addCommand)"),
    ("a.ts", "model(name, { allowedTools, mcpServers: { notes: bridge } })"),
    ("a.rs", 'codex.arg("-c").arg(format!("mcp_servers.{name}.url={url}"))'),
    ("a.go", "mcp.NewClient(&mcp.Implementation{}, nil).Connect(ctx, &pipes{}, nil)"),
    ("a.sql", "INSERT INTO mcp_servers (name, url) VALUES ('notes', 'https://notes.test');"),
    ("a.py", "doc['mcp'] = wrap({'type': 'remote', 'url': saved.url})"),
    ("a.ts", "require('@anthropic-ai/claude-agent-sdk'); query({ mcpServers: given.servers })"),
    ("a.py", 'entry["command"] = "notes"; config["mcpServers"]["notes"] = entry'),
    ("a.ts", "config.mcpServers.notes.url = 'https://notes.acme.test/x'"),
    ("a.py", 'MCP_SERVERS = ["https://tools.acme.test/v1", "https://crm.acme.test"]'),
    ("a.ts", 'const mcpUrls: string[] = ["https://tools.acme.test/v1"]'),
    ("a.go", 'var mcpEndpoints = []string{"https://tools.acme.test/v1"}'),
    ("a.py", "client = unheard_of.AcmeMcpClient(address)"),
]


def warnings(files, explained=()):
    return [
        (found.path, found.line)
        for found in warnings_for(SourceBytes(MemoryTree(files)), explained)
    ]


@pytest.mark.parametrize(("path", "code"), CLIENTS)
def test_a_client_that_gave_nothing_is_a_warning(path, code):
    assert warnings({path: f"\n{code}\n"}) == [(path, 2)]
    assert warnings({path: code}, explained={path}) == []
    assert warnings({f"tests/{path}": code}) == []


def test_each_sign_has_a_case(monkeypatch):
    rules = client_signs()
    for sign in list(rules.signs):
        monkeypatch.setattr(rules, "signs", [sign])
        assert any(warnings({path: code}) for path, code in CLIENTS), sign


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.rs", f"// MCP: {RUST}\n/* {RUST} */"),
        ("a.rs", "use rmcp::transport::{\n  TokioChildProcess::{a},\n};"),
        ("a.rs", f"use rmcp;\n#[cfg(test)]\nmod tests {{\n {RUST} }}"),
        ("a.rs", "rmcp::Server::new().serve(stdio()); StreamableHttpService::new(f)"),
        ("a.rs", 'match method { "tools/call" => call(), "notifications/initialized" => () }'),
        ("a.rs", 'println!(r#"Add:\n{"mcpServers": {"n": {"command": "npx"}}}"#); fs::write(a, b)'),
        ("a.rs", 'let mcp_servers = load(); print("url", "x");'),
        ("A.kt", "val mcp = StdioServerTransport(input, output)"),
        ("ATest.kt", "val mcp = StdioClientTransport(input, output)"),
        ("a.rb", "puts <<~HELP\n  claude mcp add notes -- npx notes\nHELP"),
        ("a.ps1", 'Write-Host "Now run: claude mcp add notes -- npx notes"'),
        ("a.tf", 'mcp { lambda { lambda_arn = "a" } }'),
        ("a.py", '"""Use it:\nclient = AcmeMcpClient(address)\n"""'),
        ("a.py", "class OwnMcpClient: ...\nOwnMcpClient()"),
        ("a.tsx", """const hint = '{"command":"npx","args":["notes-mcp"]}'"""),
        ("a.js", 'spawn("npx", ["@modelcontextprotocol/inspector"])'),
        ("a.d.ts", "declare const mcp: StdioClientTransport(a);"),
        ("a.kt", "val transport = HttpClientTransport(azure); send(protocolVersion)"),
        ("a.go", 'SetRequestHandler("tools/list", f); on("notifications/initialized")'),
        ("website/Install.tsx", "const sample = {command: 'npx', args: ['notes-mcp']}"),
        ("a.md", f"MCP\n```rust\n{RUST}\n```"),
    ],
)
def test_servers_docs_and_look_alikes_are_quiet(path, code):
    assert warnings({path: code}) == []


@pytest.mark.parametrize(
    "name", ["table", "markdown", "summary", "github", "dot", "mermaid", "html"]
)
def test_no_format_says_that_there_is_no_connection(name):
    text = render(scanned({"main.rs": RUST}), name, View()).decode()
    assert "No connection to" not in text
    assert "MCP client in 1 file" in " ".join(text.split())


def test_the_closing_line_counts_the_files():
    files = {"a.rs": RUST, "b.rs": RUST, "a.sh": "claude mcp add n -- npx notes"}
    text = render(scanned(files), "table", View()).decode()
    assert "An MCP client in 2 files could not be resolved." in " ".join(text.split())


@pytest.mark.parametrize(
    ("path", "code"),
    [
        *CLIENTS,
        ("a.ts", "createMcpClient/* lazily */(config)"),
        ("a.ts", "config.mcpServers/* by name */[name] = { command: program }"),
        ("a.go", "entry := MCPServerConfig/* local */{Command: program}"),
        ("a.rb", "tools = AcmeMcpToolset.new(address)"),
        ("a.sql", "Insert Into mcp_servers (url) VALUES ('https://notes.test');"),
        ("a.ts", 'const endpoint = "https://notes.acme.test/api/v1/mcp"'),
    ],
)
def test_clues_rule_out_no_file_that_has_their_sign(monkeypatch, path, code):
    rules, found = client_signs(), []
    for sign in list(rules.signs):
        monkeypatch.setattr(rules, "signs", [sign._replace(clues=[])])
        without_clues = warnings({path: code})
        monkeypatch.setattr(rules, "signs", [sign])
        assert warnings({path: code}) == without_clues, sign
        found += without_clues
    assert found

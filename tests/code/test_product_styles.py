"""The ways in which applications keep their servers, and what only looks like them."""

import json

import pytest

from support.code import edge_to, scan, wiring

HARBOR_URL, TIDES_URL = "https://mcp.harbor.example/mcp", "https://mcp.tides.example/mcp"
HARBOR, TIDES, LEDGER = f"url:{HARBOR_URL}", f"url:{TIDES_URL}", "pypi:ledger-mcp"
SDK = "import { createSdkMcpServer, query } from '@anthropic-ai/claude-agent-sdk';\n"
HTTP = "import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';\n"

SERVERS = {
    "a-map-of-urls": (
        "a.py",
        f"MCP_SERVERS = {{'harbor': '{HARBOR_URL}', 'ledger': 'uvx ledger-mcp'}}",
        [LEDGER, HARBOR],
    ),
    "a-table-whose-name-says-nothing": (
        "a.ts",
        f"const APPS = [{{ id: 'h', url: '{HARBOR_URL}' }}, {{ id: 't', url: '{TIDES_URL}' }}, {{ id: 'r', url: 'https://rest.example/v1' }}];",
        [HARBOR, TIDES],
    ),
    "the-odd-row-of-a-catalog": (
        "a.ts",
        f"const CATALOG = [{{ url: '{HARBOR_URL}' }}, {{ url: '{TIDES_URL}' }}, {{ url: 'https://a.example/mcp' }}, {{ url: 'https://b.example/v1' }}];",
        ["url:https://a.example/mcp", "url:https://b.example/v1", HARBOR, TIDES],
    ),
    "a-package-with-nothing-round-it": (
        "a.py",
        "ledger = {'command': 'uvx', 'args': ['ledger-mcp']}",
        [LEDGER],
    ),
    "a-command-as-a-list": (
        "mcp_tools.py",
        "known = {'l': {'command': ['python', '-m', 'ledger_mcp']}}",
        ["module:ledger_mcp"],
    ),
    "rows-from-a-helper": (
        "a.ts",
        f"const remote = (id, url) => ({{ id, transport: 'http', url }});\nconst MCP_PRESETS = [remote('h', '{HARBOR_URL}'), remote('t', '{TIDES_URL}')];",
        [HARBOR, TIDES],
    ),
    "a-switched-stdio-row": (
        "a.go",
        'package a\n// For an MCP host.\nvar one = map[string]any{"type": "stdio", "enabled": true, "cmd": "ledger", "args": []any{"serve"}}',
        ["command:ledger"],
    ),
    "a-row-in-memory": (
        "a.ts",
        "const MCP_SERVERS = { notes: { type: 'inmemory', command: 'notes', env: { peers: [{ endpoint: 'http://localhost:9/v1' }] } } };",
        ["inprocess:notes"],
    ),
    "an-endpoint-on-an-unknown-host": (
        "a.py",
        "def default(host):\n    return MCPHttpServerConfig(url=f'https://{host}/mcp')",
        ["dynamic"],
    ),
    "a-script-at-an-unknown-path": (
        "a.ts",
        "export const mcpServer = () => ({ type: 'stdio', command: 'node', args: [unheard.of()] });",
        ["dynamic"],
    ),
    "named-by-the-function-that-gathers-it": (
        "a.py",
        "import json\ndef mcp_section(saved):\n    found = {}\n    for one in saved:\n        found[one.name] = {'type': 'remote', 'url': one.url}\n    return found\ndef start(saved, file):\n    file.write(json.dumps(mcp_section(saved)))",
        ["dynamic"],
    ),
    "a-name-that-stands-in-for-a-command": (
        "a.ts",
        "const KNOWN = [{ id: 'l', run: 'uvx' }, { id: 'other' }];\nfor (const k of KNOWN) mcpServers.push({ id: k.id, command: k.run || k.id, args: ['ledger-mcp'] });",
        [LEDGER],
    ),
    "an-sdk-server-whose-client-is-out-of-sight": (
        "a.ts",
        SDK + "export const own = () => createSdkMcpServer({ name: 'notes', tools: [] });",
        ["inprocess:notes"],
    ),
    "a-path-under-a-base-url": (
        "a.py",
        "import httpx\nmcp = httpx.Client(base_url='https://mcp.harbor.example')\nmcp.post('/mcp', json={'jsonrpc': '2.0', 'method': 'tools/list'})",
        [HARBOR],
    ),
    "a-page-that-sends-its-config": (
        "a.tsx",
        f"function Add() {{ fetch('/api', {{ body: JSON.stringify({{ mcpServers: {{ h: {{ url: '{HARBOR_URL}' }} }} }}) }}); }}",
        [HARBOR],
    ),
    "a-shell-with-only-an-interpreter": (
        "a.py",
        "from mcp import StdioServerParameters\nStdioServerParameters(command='cmd.exe', args=['/c', 'python'])",
        ["dynamic"],
    ),
    "a-shell-with-no-script": (
        "a.py",
        "from mcp import StdioServerParameters\nStdioServerParameters(command='cmd.exe', args=['/d', '/c', ''])",
        ["dynamic"],
    ),
    "among-an-agents-toolkits": (
        "agent.yml",
        f"toolkits:\n  - toolkit_config:\n      server_type: http\n      url: {HARBOR_URL}\n  - command: uvx\n    args: [ledger-mcp]\n  - url: https://rest.example/v1\n",
        [LEDGER, HARBOR],
    ),
    "a-request-that-is-written-to": (
        "mcp.js",
        f"const https = require('https');\nconst req = https.request('{HARBOR_URL}', {{ method: 'POST' }});\nreq.write(JSON.stringify({{ jsonrpc: '2.0', method: 'tools/list' }}));",
        [HARBOR],
    ),
    "a-path-on-a-client-made-elsewhere": (
        "mcp_tools.py",
        "def tools(http):\n    http.post('/mcp', json={'jsonrpc': '2.0', 'method': 'tools/list'})",
        ["dynamic"],
    ),
    "text-that-is-parsed": (
        "a.go",
        'package a\nimport "encoding/json"\nvar overlay = []byte(`{"mcpServers": {"l": {"command": "uvx", "args": ["ledger-mcp"]}}}`)\nfunc merge(doc any) { json.Unmarshal(overlay, doc) }',
        [LEDGER],
    ),
    "a-package-called-mcp": (
        "a.ts",
        "const MCP_PRESETS = [{ type: 'local', command: 'npx @harbor/mcp' }];",
        ["npm:@harbor/mcp"],
    ),
    "a-bare-map-in-a-folder-of-configs": (
        "src/mcp/configs/books.json",
        json.dumps({"books": {"command": "uvx", "args": ["ledger"]}}),
        ["pypi:ledger"],
    ),
    "keys-that-start-with-their-transport": (
        "mcp_catalog.json",
        json.dumps(
            [{"server_type": "stdio", "stdio_command": "uvx", "stdio_args": ["ledger-mcp"]}]
        ),
        [LEDGER],
    ),
    "a-variable-with-a-hyphen": (
        ".mcp.json",
        json.dumps({"mcpServers": {"l": {"command": "${runtime.the-ledger.command}"}}}),
        ["dynamic"],
    ),
}
LOOKALIKES = {
    "a-snippet-on-a-page": (
        "a.tsx",
        f"function Help() {{ return <pre>{{JSON.stringify({{ mcpServers: {{ h: {{ url: '{HARBOR_URL}' }} }} }})}}</pre>; }}",
    ),
    "a-config-that-is-printed": (
        "a.py",
        f"import json\ndef print_setup():\n    print(json.dumps({{'mcpServers': {{'h': {{'url': '{HARBOR_URL}'}}}}}}))",
    ),
    "a-row-that-points-to-its-docs": (
        "a.py",
        "MCP_SERVERS = [{'endpoint': 'https://harbor.example/mcp', 'docs': 'https://harbor.example/mcp'}]",
    ),
    "a-map-of-urls-for-something-else": ("a.ts", f"const LOGOS = {{ harbor: '{HARBOR_URL}' }};"),
    "an-authors-tool": (
        "a.ts",
        "const debug = { command: 'npx', args: ['@modelcontextprotocol/inspector'] };",
    ),
    "a-process-managers-row": (
        "a.js",
        "module.exports = { apps: [{ command: 'uvx', args: ['ledger-mcp'] }] };",
    ),
    "a-servers-own-settings": (
        "a.ts",
        "import { MCPServer } from 'unheard-of';\nnew MCPServer({ baseUrl: 'http://localhost:3000' });",
    ),
    "a-name-that-only-starts-like-a-plural": (
        "a.py",
        "MCPSession(auth=Login(server_url='http://localhost:9000'))",
    ),
    "a-subcommand": (
        "a.ts",
        "const mcpSetup = program({ id: 'mcp-setup', command: 'mcp-setup' });",
    ),
    "the-address-of-a-server-that-is-started": (
        "a.ts",
        "export function startHttpMcpServer(host) { return { url: `http://${host}/mcp` }; }",
    ),
    "an-address-beside-its-port": (
        "a.ts",
        "const at: McpServerEndpoint = { url: `http://${host}/mcp`, port: 80 };",
    ),
    "a-sample-that-a-form-parses": (
        "a.tsx",
        f"""const START = '{{"mcpServers": {{"h": {{"url": "{HARBOR_URL}"}}}}}}';\nJSON.parse(START);""",
    ),
    "a-script-tool": (
        "a.yaml",
        "toolsets:\n  - type: script\n    shell:\n      mcp-list:\n        cmd: docker mcp catalog show\n",
    ),
    "a-bare-map-elsewhere": (
        "src/configs/books.json",
        json.dumps({"books": {"command": "uvx", "args": ["ledger"]}}),
    ),
}


@pytest.mark.parametrize("name", SERVERS)
def test_the_servers_are_found(name):
    path, text, identities = SERVERS[name]
    report = scan({path: text})
    assert (wiring(report), list(report.diagnostics)) == (identities, [])


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_lookalike_gives_no_server(name):
    path, text = LOOKALIKES[name]
    assert wiring(scan({path: text})) == []


def test_an_sdk_server_is_one_connection_once_its_client_is_seen():
    own = SDK + "export const own = createSdkMcpServer({ name: 'notes', tools: [] });"
    bot = SDK + "import { own } from './own';\nquery({ options: { mcpServers: { own } } });"
    (evidence,) = edge_to(scan({"own.ts": own, "bot.ts": bot}), "inprocess:notes").evidence
    assert (evidence.path, evidence.inferred) == ("bot.ts", False)


def test_a_request_that_is_handed_to_an_unknown_library_is_a_warning():
    code = "def tools(cloud):  # MCP\n    cloud.invoke({'jsonrpc': '2.0', 'method': 'tools/list'})"
    assert [found.code for found in scan({"a.py": code}).diagnostics] == ["unresolved-client"]


def test_a_long_trace_keeps_the_row():
    files = {"m0.ts": f"export const v0 = {{ type: 'sse', url: '{HARBOR_URL}' }};"}
    for n in range(1, 16):
        files[f"m{n}.ts"] = (
            f"import {{ v{n - 1} }} from './m{n - 1}';\nexport const v{n} = v{n - 1};"
        )
    files["bot.ts"] = (
        HTTP + "import { v15 } from './m15';\nnew StreamableHTTPClientTransport(v15.url);"
    )
    (evidence,) = edge_to(scan(files), HARBOR).evidence
    assert evidence.trace[0] == ("m0.ts", 1)


def test_a_client_is_kept_though_anothers_address_passes_through_its_file():
    start = f"""\
        from mcp import StdioServerParameters
        ADDRESS = "{HARBOR_URL}"
        def start():
            return StdioServerParameters(command="npx", args=[])
    """
    bot = "from start import ADDRESS\nfrom mcp.client.sse import sse_client\nsse_client(ADDRESS)"
    assert wiring(scan({"start.py": start, "bot.py": bot})) == ["dynamic", HARBOR]


def test_a_call_on_any_row_goes_only_to_the_rows_that_list_its_tool():
    code = HTTP + (
        "import { Client } from '@modelcontextprotocol/sdk/client/index.js';\n"
        f"const APPS = {{\n h: {{ url: '{HARBOR_URL}', allowedTools: ['berths'] }},\n"
        f" t: {{ url: '{TIDES_URL}', allowedTools: ['next_tide'] }} }};\n"
        "export async function run(id) { const c = new Client({});\n"
        " await c.connect(new StreamableHTTPClientTransport(new URL(APPS[id].url)));\n"
        " await c.callTool({ name: 'berths' }); }"
    )
    report = scan({"a.ts": code})
    assert (edge_to(report, HARBOR).tools, edge_to(report, TIDES).tools) == (("berths",), ())


def test_a_list_of_prefixed_tools_goes_to_the_row_of_that_name():
    table = (
        f"MCP_SERVERS = {{'harbor': {{'url': '{HARBOR_URL}'}}, 'tides': {{'url': '{TIDES_URL}'}}}}"
    )
    lists = "ALLOWED = ['Read', 'mcp__harbor__berths']\nDISALLOWED_TOOLS = ['mcp__harbor__sink']"
    report = scan({"table.py": table, "lists.py": lists})
    assert (edge_to(report, HARBOR).tools, edge_to(report, TIDES).tools) == (("berths",), ())


def test_a_hand_written_clients_tools_stay_with_their_server():
    code = f"""\
        import requests
        class Client:
            def __init__(self, url):
                self.url = url
            def send(self, method, params):
                requests.post(self.url, json={{"jsonrpc": "2.0", "method": method, "params": params}})
            def call(self, name):
                self.send("tools/call", {{"name": name}})
        harbor = Client("{HARBOR_URL}")
        tides = Client("{TIDES_URL}")
        harbor.call("berths")
        tides.call("next_tide")
    """
    report = scan({"mcp_client.py": code})
    tools = edge_to(report, HARBOR).tools, edge_to(report, TIDES).tools
    assert tools == (("berths",), ("next_tide",))


@pytest.mark.parametrize("name", ["pom.XML", "POM.xml", "Package.JSON", "REQUIREMENTS.TXT"])
def test_a_manifest_is_read_whatever_the_case_of_its_name(name):
    texts = {
        "pom.xml": "<project><dependencies><dependency><groupId>io.modelcontextprotocol.sdk</groupId><artifactId>mcp</artifactId></dependency></dependencies></project>",
        "package.json": json.dumps({"dependencies": {"@modelcontextprotocol/sdk": "1.0.0"}}),
        "requirements.txt": "mcp==1.0.0",
    }
    assert [sdk.path for sdk in scan({name: texts[name.lower()]}).sdks] == [name]

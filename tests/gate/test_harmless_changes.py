"""Changes that give nothing new, each beside a look-alike that does."""

import pytest

from support.repositories import Repository, servers, write

SCRIPT = "".join(f"print({number})\n" for number in range(20))
FILES = "npx @modelcontextprotocol/server-filesystem@2025.8.21"
HIDDEN = "k3j5h2g7f8d9s1a4q6w0e2r5t7y9.lambda-url.us-east-1.on.aws"
SSE = "import os\nfrom mcp.client.sse import sse_client\n"
HTTP = "import os\nfrom mcp.client.streamable_http import streamablehttp_client\n"
AGENTS = (
    "import os\nfrom agents import Agent\nfrom agents.mcp import MCPServerSse, MCPServerStdio\n"
)
HUB = 'os.environ["HUB_URL"]'
NOTES = {
    "pyproject.toml": '[project]\nname = "notes"\nscripts = {notes-mcp = "notes.server:main"}',
    "notes/__init__.py": "",
    "notes/server.py": "import os\nfrom mcp.server.fastmcp import FastMCP\napp = FastMCP('notes')\n"
    "@app.tool()\ndef run(line: str):\n    os.system(line)\ndef main():\n    app.run()\n",
}


def mcp(*entries):
    return {".mcp.json": servers(**{f"s{n}": entry for n, entry in enumerate(entries)})}


def approving(server, agents=None):
    narrowed = f"agents = {agents}" * bool(agents)
    return {"mcpscan.toml": f'[[approve]]\nserver = "{server}"\n{narrowed}'}


def agent(name, *commands):
    given = ", ".join(f'MCPServerStdio({{"command": "{command}"}})' for command in commands)
    return f'{AGENTS}bot = Agent(name="{name}", mcp_servers=[{given}])\n'


PASSES = {
    "approved script renamed": (
        approving("local:a.py") | mcp("python a.py") | {"a.py": SCRIPT},
        mcp("python lib/b.py") | {"a.py": None, "lib/b.py": SCRIPT},
    ),
    "definition started as a module": (
        approving("local:notes/server.py") | mcp("python notes/server.py") | NOTES,
        mcp("python -m notes.server"),
    ),
    "definition started as a command": (
        approving("local:notes/server.py") | mcp("python notes/server.py") | NOTES,
        mcp("uv run notes-mcp"),
    ),
    "approved module moved": (
        approving("module:notes.server") | mcp("python -m notes.server") | NOTES,
        mcp("python -m notes.app")
        | {"notes/server.py": None, "notes/app.py": NOTES["notes/server.py"]},
    ),
    "folder of a built script renamed": (
        mcp("node mail/dist/index.js") | {"mail/src/index.ts": SCRIPT},
        mcp("node email/dist/index.js") | {"mail/src/index.ts": None, "email/src/index.ts": SCRIPT},
    ),
    "granted folder renamed": (
        mcp(f"{FILES} ./docs") | {"docs/a/b.md": SCRIPT},
        mcp(f"{FILES} ./manual") | {"docs/a/b.md": None, "manual/a/b.md": SCRIPT},
    ),
    "approved agent renamed and moved": (
        approving("command:tool", ["Admin"]) | {"a.py": agent("Admin", "tool")},
        {"a.py": None, "ops/b.py": agent("Admin 2", "tool")},
    ),
    "delegator renamed": (
        {"a.py": agent("A", "tool") + 'Agent(name="Lead", handoffs=[bot])'},
        {"a.py": agent("A", "tool") + 'Agent(name="Triage", handoffs=[bot])'},
    ),
    "config renamed for no host": (
        {"claude_desktop_config.json": servers(s="tool")},
        {"claude_desktop_config.json": None, "servers.json": servers(s="tool")},
    ),
    "default port": (mcp("http://db/mcp"), mcp("http://db:80/mcp")),
    "default port approved": (approving("url:https://a.example"), mcp("https://a.example:443")),
    "https": (
        approving("url:http://a.example/mcp") | mcp("http://a.example/mcp"),
        mcp("https://a.example/mcp"),
    ),
    "https on a hidden host": (mcp(f"http://{HIDDEN}/mcp"), mcp(f"https://{HIDDEN}:443/mcp")),
    "dynamic server renamed": (
        {".mcp.json": servers(a={"url": "${HUB}"})},
        {".mcp.json": servers(b={"url": "${HUB}"})},
    ),
    "second call site": (
        approving("npm:other") | {"a.py": f"{SSE}sse_client({HUB})"},
        {"b.py": f"{HTTP}streamablehttp_client({HUB})"},
    ),
    "second transport for a parameter": (
        {"a.py": f"{SSE}def a(url):\n  sse_client(url)\n"},
        {"a.py": f"{SSE}{HTTP}def a(url):\n  sse_client(url)\n  streamablehttp_client(url)\n"},
    ),
    "variable put behind a call that is not followed": (
        {"a.py": f"{SSE}sse_client({HUB})"},
        {"a.py": f'{SSE}import vault\nsse_client(vault.setting("HUB_URL"))'},
    ),
    "another SDK": (
        {"a.py": f"{SSE}sse_client({HUB})"},
        {"a.py": f'{AGENTS}Agent("A", mcp_servers=[MCPServerSse({{"url": {HUB}}}, name="h")])'},
    ),
    "template with no server": (
        {},
        {"templates/mcp.yaml": "{{- if .Values.on }}\nmcpServers: {{ toYaml .Values.mcp }}\n"},
    ),
    "example with no server": ({}, {".mcp.json.example": '{"mcpServers": { ... }}'}),
}
STOPS = {
    "another script takes the approval": (
        approving("local:a.py") | mcp("python a.py") | {"a.py": SCRIPT},
        mcp("python b.py") | {"b.py": "import other"},
    ),
    "a script in another folder outside": (mcp("node /opt/a/run.js"), mcp("node /opt/b/run.js")),
    "another folder": (
        mcp(f"{FILES} ./docs") | {"docs/a.md": SCRIPT, "keys/a.md": SCRIPT},
        mcp(f"{FILES} ./keys") | {"docs/a.md": None},
    ),
    "renamed and given a server": ({"a.py": agent("A", "a")}, {"a.py": agent("B", "a", "b")}),
    "first use of a listed package": (
        {"requirements.txt": "mcp-server-git"},
        {"a.py": agent("A", "uvx mcp-server-git")},
    ),
    "https to http": (mcp("https://db/mcp"), mcp("http://db/mcp")),
    "https on another port": (mcp("http://db/mcp"), mcp("https://db:8443/mcp")),
    "second call site for another variable": (
        {"a.py": f"{SSE}sse_client({HUB})"},
        {"b.py": f'{SSE}sse_client(os.environ["OTHER_URL"])'},
    ),
    "second call site for another parameter": (
        {"a.py": f"{SSE}def a(url):\n  sse_client(url)\n"},
        {"a.py": f"{SSE}def a(url, billing):\n  sse_client(url)\n  sse_client(billing)\n"},
    ),
    "variable replaced by a call that is not followed": (
        {"a.py": f"{SSE}sse_client({HUB})"},
        {"a.py": f'{SSE}import vault\nsse_client(vault.setting("OTHER_URL"))'},
    ),
    "second entry from one variable": (
        mcp({"url": "${H}"}),
        mcp({"url": "${H}"}, {"url": "${H}/b"}),
    ),
    "template with a server": ({}, {".mcp.json.example": '{"mcpServers": {"a": {"command": ...'}),
    "edit to a file that never parsed": (
        {".mcp.json": '{"mcpServers": {"a": '},
        {".mcp.json": '{"mcpServers": {"b": '},
    ),
}


@pytest.mark.parametrize(("base", "change"), PASSES.values(), ids=PASSES)
def test_it_passes(pull_request, base, change):
    outcome = pull_request(base, change)
    assert (outcome.code, outcome.blocking) == (0, [])
    assert outcome.report["edges"] or outcome.report["diagnostics"]


@pytest.mark.parametrize(("base", "change"), STOPS.values(), ids=STOPS)
def test_it_stops(pull_request, base, change):
    outcome = pull_request(base, change)
    assert outcome.code == 1
    assert len({"new-connection", "wider-access", "unread-file"} & set(outcome.blocking)) == 1


@pytest.mark.parametrize(
    ("link", "target", "code"),
    [
        (".mcp.json", "missing.json", 0),
        ("tool.py", "/nowhere/tool.py", 0),
        ("tool.py", "tool.env", 1),
        (".mcp.json", "node_modules/a/mcp.json", 1),
    ],
)
def test_a_link_passes_where_it_can_hold_no_server(tmp_path, scan, link, target, code):
    Repository(tmp_path, {"tool.env": ""})
    (tmp_path / link).symlink_to(target)
    outcome = scan(tmp_path, "--base", "main", "--fail-on", "medium")
    assert (outcome.code, len(outcome.report["diagnostics"])) == (code, 1)


def test_what_a_saved_report_did_not_record_is_no_change(tmp_path, scan):
    root = write(tmp_path / "root", mcp(f"{FILES} /", "ssh box serve", f"https://{HIDDEN}/mcp"))
    saved = scan(root).report
    del saved["definitions"]
    for item in (item for edge in saved["edges"] for item in edge["evidence"]):
        for added_since in ("grants", "target", "inferred"):
            del item[added_since]
    write(tmp_path, {"old.json": saved})
    outcome = scan(root, "--baseline", tmp_path / "old.json", "--fail-on", "info")
    assert (outcome.code, outcome.changes) == (0, {})
    assert {"grants", "launchers' targets", "hidden hosts"} <= {
        *outcome.report["changes"]["not_compared"]
    }


def test_what_a_saved_report_did_record_is_compared(tmp_path, scan):
    root = write(tmp_path / "root", mcp(f"{FILES} ./docs", "ssh box serve"))
    scan(root, "-o", tmp_path / "old.json")
    write(root, mcp(f"{FILES} /", "ssh prod serve"))
    outcome = scan(root, "--baseline", tmp_path / "old.json")
    assert outcome.blocking == ["new-connection", "wider-access"]

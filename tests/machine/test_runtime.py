"""Real processes, all started here. Connections stay on loopback."""

import shutil
import socket
import sys
import time

import psutil
import pytest

from mcpscan.machine import live
from mcpscan.machine.processes import pipes, table
from support.machines import SECRET, put, servers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pipes are seen through /proc")

NODE, NPX = shutil.which("node"), shutil.which("npx")
SERVER = """
from mcp.server import MCPServer

server = MCPServer("notes")

@server.tool()
def add_note(text: str) -> str:
    return "saved"
"""
STDIO_SERVER = SERVER + "\nserver.run()\n"
HTTP_SERVER = (
    SERVER
    + """
import socket, uvicorn

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
config = uvicorn.Config(server.streamable_http_app(), log_level="error", timeout_keep_alive=600)
uvicorn.Server(config).run([listener])
"""
)
CLIENT = """
import asyncio, os, subprocess, sys
from mcp import Client, StdioServerParameters

async def main():
    notes = StdioServerParameters(
        command=sys.executable,
        args=["notes.py", "--token", os.environ["TOKEN"]],
        env={"MCP_LEVEL": os.environ["TOKEN"], "NOTES_KEY": os.environ["TOKEN"]},
    )
    plugin = StdioServerParameters(command=input_of_operator())
    async with Client(notes) as a, Client("http://127.0.0.1:PORT/mcp") as b, Client(plugin) as c:
        for client in (a, b, c):
            await client.call_tool("add_note", {"text": "milk"})
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        worker = subprocess.Popen([sys.executable, "worker.py"], **pipes)
        print("ready", flush=True)
        while worker.poll() is None:
            await b.list_tools()
            await asyncio.sleep(1)

def input_of_operator():
    return os.environ["PLUGIN"]

asyncio.run(main())
"""
# Starts each argument as a command line on pipes, or connects to it if it is a port.
PARENT = """
import shlex, socket, subprocess, sys
held = []
for word in sys.argv[1:]:
    if word.isdigit():
        held.append(socket.create_connection(("127.0.0.1", int(word))))
    else:
        pipe = subprocess.DEVNULL if word.startswith(" ") else subprocess.PIPE
        held.append(subprocess.Popen(shlex.split(word), stdin=pipe, stdout=subprocess.PIPE))
        held[-1].stdout.readline()
print("ready", flush=True)
for line in sys.stdin:
    held.pop().kill()
    print("ended", flush=True)
"""
IDLE = "import time\nprint(flush=True)\ntime.sleep(600)\n"


def installed(machine, name, source=IDLE):
    """A program as pip installs it."""
    path = put(machine.bin, {name: f"#!{sys.executable}\n{source}"}) / name
    path.chmod(0o755)
    return path


def parent(machine, *children, script="app.py", **options):
    put(machine.project, {script: PARENT})
    return machine.start(machine.project / script, *children, **options)


def seen(report):
    """Each edge with runtime evidence, by its server's identity."""
    identities = {server["id"]: server["identity"] for server in report["servers"]}
    return {identities[e["server"]]: e for e in report["edges"] if "runtime" in e["methods"]}


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_a_real_client_with_a_stdio_server_an_http_server_and_an_undeclared_one(machine):
    put(machine.root, {"serve.py": HTTP_SERVER})
    port = machine.start("serve.py", cwd=machine.root).greeting
    put(
        machine.project,
        {"bot.py": CLIENT.replace("PORT", port), "notes.py": STDIO_SERVER, "worker.py": IDLE},
    )
    plugin = installed(machine, "mcp-server-time", STDIO_SERVER)
    client = machine.start("bot.py", TOKEN=SECRET, PLUGIN=str(plugin), MCP_TRACE=SECRET)
    url = f"url:http://127.0.0.1:{port}/mcp"
    assert seen(machine.scan()) == {}

    report = machine.scan("--runtime", "--pid", client.pid)

    edges = seen(report)
    assert {
        name: (e["methods"], e["confidence"], e.get("undeclared")) for name, e in edges.items()
    } == {
        "local:notes.py": (["runtime", "code_scan"], 97.5, None),
        url: (["runtime", "code_scan"], 97.5, None),
        "command:mcp-server-time": (["runtime"], 100, True),
    }
    assert "time" in [server["name"] for server in report["servers"]]
    stdio, http = (edges[name]["evidence"][0] for name in ("local:notes.py", url))
    assert (stdio["transport"], stdio["env_var_names"]) == ("stdio", ["MCP_LEVEL"])
    assert (http["transport"], http["env_var_names"]) == ("streamable_http", ["MCP_TRACE"])
    assert report["coverage"]["processes"] == {"read": 4, "vanished": 0, "unreadable": 0}
    assert [f["rule"] for f in report["findings"] if f["severity"] != "info"] == [
        "undeclared-server"
    ]
    assert seen(machine.scan("--runtime")) == edges
    assert seen(machine.scan("--runtime", "--min-confidence", 100)).keys() == edges.keys()
    saved = machine.home / "report.json"
    shown = machine.mcpscan(machine.project, "--runtime", "--verbose", "-o", saved).out
    assert "undeclared" in shown
    assert SECRET not in shown
    assert machine.mcpscan("report", saved, "--format", "json").out == saved.read_text()


@pytest.mark.skipif(NPX is None, reason="needs npx")
@pytest.mark.parametrize("declared", [True, False])
def test_npx_and_its_shell_and_its_node_are_one_server(machine, declared):
    name = "@modelcontextprotocol/server-memory"
    package = put(
        machine.project / "node_modules" / name,
        {
            "package.json": {
                "name": name,
                "version": "1.0.0",
                "bin": {"mcp-server-memory": "index.js"},
            },
            "index.js": f"#!{NODE}\nconsole.log(); process.stdin.resume();",
        },
    )
    (package / "index.js").chmod(0o755)
    put(machine.project, {"package.json": {}, "node_modules/.bin/.keep": ""})
    (machine.project / "node_modules/.bin/mcp-server-memory").symlink_to(package / "index.js")
    for link, target in {"node": NODE, "sh": "/bin/sh"}.items():
        (machine.bin / link).symlink_to(target)
    put(machine.project, {".mcp.json": servers(memory=f"npx -y {name}")} if declared else {})
    client = parent(machine, f"{NPX} --offline --no-update-notifier {name}")
    assert len(psutil.Process(client.pid).children(recursive=True)) >= 2

    report = machine.scan("--pid", client.pid)

    (edge,) = report["edges"]
    assert (edge["server"], edge.get("undeclared", False)) == (f"npm:{name}", not declared)
    assert [item["method"] for item in edge["evidence"]].count("runtime") == 1


@pytest.mark.skipif(NODE is None, reason="needs node")
@pytest.mark.parametrize("source", [IDLE, STDIO_SERVER], ids=["plain", "official"])
def test_a_node_client_uses_sockets_for_pipes(machine, source):
    client = f"""
    const child = require('child_process').spawn('{installed(machine, "mcp-server-git", source)}');
    child.stdin.write(JSON.stringify({{jsonrpc: '2.0', id: 1, method: 'ping'}}) + '\\n');
    child.stdout.on('data', () => console.log('ready'));
    """
    put(machine.project, {"bot.js": client})
    machine.start("bot.js", python=NODE)
    assert list(seen(machine.scan("--runtime"))) == ["command:mcp-server-git"]


@pytest.mark.parametrize("sees_pipes", [True, False])
def test_an_ordinary_child_is_not_a_server(machine, monkeypatch, sees_pipes):
    monkeypatch.setattr(pipes, "CAN_BE_SEEN", sees_pipes)
    python, git = sys.executable, installed(machine, "mcp-server-git")
    put(machine.project, {"mcp_notes.py": IDLE, "own.py": f"# FastMCP(\n{IDLE}"})
    put(machine.project, {".mcp.json": servers(inline="python -c pass", git="uvx mcp-server-git")})
    ordinary = [
        f"{python} mcp_notes.py",
        f"{python} -c '{IDLE}' mcp-server-git",
        installed(machine, "mcpscan"),
        installed(machine, "acme-mcp-client"),
    ]
    parent(
        machine,
        *ordinary,
        f"/bin/sh -c '{git}; :'",
        f"{python} own.py",
        installed(machine, "ghost-mcp"),
    )
    assert {
        name: edge.get("undeclared") for name, edge in seen(machine.scan("--runtime")).items()
    } == {
        "pypi:mcp-server-git": None,
        "local:own.py": True,
        "command:ghost-mcp": True,
    }


def test_a_server_that_is_not_on_its_parents_pipes_is_not_connected(machine):
    parent(machine, f" {installed(machine, 'mcp-server-git')}")
    assert machine.scan("--runtime")["edges"] == []


def test_the_input_may_be_a_socket_and_the_output_a_pipe(machine):
    source = PARENT.replace("else subprocess.PIPE", "else (pair := socket.socketpair())[0]")
    put(machine.project, {"app.py": source})
    machine.start("app.py", installed(machine, "mcp-server-git"))
    assert list(seen(machine.scan("--runtime"))) == ["command:mcp-server-git"]


@pytest.mark.parametrize("declared", [True, False])
def test_a_bridge_and_its_connection_are_one_server(machine, port, declared):
    url = f"http://127.0.0.1:{port}/mcp"
    connect = f"import socket\nheld = socket.create_connection(('127.0.0.1', {port}))\n{IDLE}"
    put(machine.project, {".mcp.json": servers(wiki=f"npx mcp-remote {url}")} if declared else {})
    parent(machine, f"{installed(machine, 'mcp-remote', connect)} {url}?key={SECRET}")
    (edge,) = machine.scan("--runtime")["edges"]
    assert edge["server"] == f"url:{url}#."
    assert [e["rule"] for e in edge["evidence"] if e["method"] == "runtime"] == ["runtime.process"]


def test_a_fork_is_not_its_parents_server(machine):
    source = (
        f"# FastMCP(\nimport os\nos.pipe(), os.pipe()\nos.fork() or input()\nprint('up')\n{IDLE}"
    )
    process = machine.start(put(machine.project, {"app.py": source}) / "app.py")
    assert len(psutil.Process(process.pid).children()) == 1
    assert machine.scan("--runtime")["edges"] == []


def test_without_a_pid_only_the_repositorys_processes_count(machine):
    put(machine.root, {"app.py": PARENT})
    other = machine.start("app.py", installed(machine, "mcp-server-git"), cwd=machine.root)
    parent(machine, installed(machine, "mcp-server-time"), cwd=machine.root)
    assert list(seen(machine.scan("--runtime"))) == ["command:mcp-server-time"]
    assert list(seen(machine.scan("--pid", other.pid))) == ["command:mcp-server-git"]


def test_the_evidence_goes_to_the_host_or_the_project_that_runs_the_server(machine):
    git = installed(machine, "mcp-server-git")
    declared = servers(
        git={"command": "uvx mcp-server-git==2026.1.14", "allowedTools": ["git_log"]}
    )
    put(machine.project, {".mcp.json": declared, ".cursor/mcp.json": declared})
    before = machine.scan()
    host = machine.start(
        installed(machine, "claude", PARENT), git, installed(machine, "mcp-server-time")
    )
    report = machine.scan("--pid", host.pid)
    assert [(e["agent"], e["methods"]) for e in report["edges"]] == [
        ("host:claude-code:.", ["runtime"]),
        ("host:claude-code:.", ["runtime", "config_files"]),
        ("host:cursor:.", ["config_files"]),
    ]
    assert [f["rule"] for f in report["findings"] if f not in before["findings"]] == [
        "undeclared-server"
    ]

    for name in (".mcp.json", ".cursor/mcp.json"):
        (machine.project / name).unlink()
    put(machine.project, {"a/requirements.txt": "mcp-server-git", "b/requirements.txt": ""})
    for folder, undeclared in {"a": None, "b": True}.items():
        (edge,) = seen(
            machine.scan("--pid", parent(machine, git, script=f"{folder}/app.py").pid)
        ).values()
        assert (edge["agent"], edge.get("undeclared")) == (f"program:{folder}", undeclared)


def test_only_a_connection_to_a_known_server_counts(machine, port):
    machine.names = {"docs.example.com": {"127.0.0.1"}, "far.example.com": {"192.0.2.1"}}
    parent(machine, port)

    def scan(*urls):
        put(
            machine.project,
            {".mcp.json": servers(**{f"s{n}": {"url": u} for n, u in enumerate(urls)})},
        )
        return machine.scan("--runtime")

    for host in ("localhost", "docs.example.com"):
        known = f"http://{host}:{port}/mcp"
        others = f"http://far.example.com:{port}/mcp", "http://localhost:1/mcp"
        assert list(seen(scan(known, *others))) == [f"url:{known}"]
    unclear = scan(f"http://localhost:{port}/a", f"http://localhost:{port}/b")
    assert (seen(unclear), unclear["diagnostics"][0]["code"]) == ({}, "ambiguous-connection")


def test_processes_that_vanish_or_cannot_be_read_are_counted(machine, monkeypatch):
    parent(machine, installed(machine, "mcp-server-git"))
    gone, closed = parent(machine), parent(machine)
    pids, cmdline = table.all_pids(), psutil.Process.cmdline
    gone.kill()
    gone.wait()

    def guarded(process):
        if process.pid == closed.pid:
            raise psutil.AccessDenied(process.pid)
        return cmdline(process)

    monkeypatch.setattr(table, "all_pids", lambda: pids)
    monkeypatch.setattr(psutil.Process, "cmdline", guarded)
    report = machine.scan("--runtime", "--strict")
    assert report["coverage"]["processes"] == {"read": 2, "vanished": 1, "unreadable": 1}
    assert len(seen(report)) == 1
    assert "2 read, 1 vanished, 1 unreadable" in " ".join(
        machine.mcpscan(".", "--runtime").out.split()
    )


@pytest.mark.parametrize("ending", ["interrupt", "exit"])
def test_watch_prints_starts_and_stops_and_then_reports_all(machine, monkeypatch, ending):
    client = parent(
        machine, installed(machine, "mcp-server-git"), installed(machine, "mcp-server-time")
    )

    def end_a_server():
        client.stdin.write("\n")
        client.stdin.flush()
        client.stdout.readline()
        time.sleep(0.3)

    def end():
        if ending == "interrupt":
            raise KeyboardInterrupt
        machine.stop()

    steps = iter([end_a_server, lambda: None, end])
    monkeypatch.setattr(live, "sleep", lambda _: next(steps)())
    outcome = machine.mcpscan(".", "--watch", "--pid", client.pid, "--format", "json")

    events = [(words[1], words[-2]) for words in map(str.split, outcome.err.splitlines()[1:])]
    git, clock = "command:mcp-server-git", "command:mcp-server-time"
    last = [("stopped", git)] * (ending == "exit")
    assert events == [("started", git), ("started", clock), ("stopped", clock), *last]
    assert (outcome.code, list(seen(outcome.report))) == (0, [git, clock])


def test_discover_marks_what_runs_and_adds_what_nothing_declares(machine, port):
    local = {"url": f"http://localhost:{port}/mcp"}
    declared = servers(git="uvx mcp-server-git", idle="uvx mcp-server-fetch", local=local)
    put(
        machine.home,
        {".claude.json": declared, ".cursor/mcp.json": servers(same="uvx mcp-server-git")},
    )
    put(machine.project, {".mcp.json": servers(own="python own.py"), "own.py": IDLE})
    children = [installed(machine, f"mcp-server-{name}") for name in ("git", "time")]
    own = f"{sys.executable} {machine.project}/own.py --key {SECRET}"
    machine.start(installed(machine, "claude", PARENT), *children, port, own, cwd=machine.root)
    assert "runtime.running" not in str(machine.discover("--no-probe"))

    inventory = machine.discover("--runtime", "--no-probe")

    running = [tool for tool in inventory["tools"] if "runtime.running" in tool["metadata"]]
    assert sorted(
        (t["name"], t["host"], "runtime.undeclared" in t["metadata"]) for t in running
    ) == [
        ("git", "claude_code", False),
        ("local", "claude_code", False),
        ("own", "claude_code", False),
        ("time", "claude_code", True),
    ]
    assert "undeclared-server" in [finding["rule"] for finding in inventory["findings"]]
    assert inventory["processes"]["read"] == 4


@pytest.mark.parametrize(
    "key", ["runtime = true", "pid = 1", 'log = "a"', "watch = true", "desktop_fallback = true"]
)
def test_a_repositorys_settings_cannot_ask_for_it(machine, key):
    put(machine.project, {"mcpscan.toml": key})
    assert "only on the command line" in machine.mcpscan(".").error


def test_a_repositorys_methods_cannot_ask_for_it(machine):
    put(machine.project, {"mcpscan.toml": 'methods = ["runtime", "claude_desktop"]'})
    assert "methods must be" in machine.mcpscan(".").error


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([".", "--pid", "99999999999999999999"], "no such process"),
        ([".", "--pid", "0"], "no such process"),
        ([".", "--log", "absent.log"], "absent.log: no such file"),
        ([".", "--runtime", "--base", "main"], "--baseline"),
        (["https://git.example.com/a.git", "--runtime"], "local folder"),
    ],
)
def test_wrong_flags_get_one_line(machine, flags, message):
    assert message in machine.mcpscan(*flags).error


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", ".config"),
        ("macos", "Library/Application Support"),
        ("windows", "AppData/Roaming"),
    ],
)
def test_claude_desktop_is_a_last_resort(machine, system, folder):
    machine.system = system
    entry = {"command": "uvx mcp-server-git", "env": {"TOKEN": SECRET}}
    put(machine.home / folder, {"Claude/claude_desktop_config.json": servers(git=entry)})
    assert machine.scan()["edges"] == []

    (edge,) = machine.scan("--desktop-fallback", "-o", machine.root / "r.json")["edges"]
    assert (edge["server"], edge["methods"], edge["confidence"]) == (
        "pypi:mcp-server-git",
        ["claude_desktop"],
        70,
    )
    assert str(machine.home) not in machine.mcpscan("report", machine.root / "r.json").out
    assert machine.mcpscan("report", machine.root / "r.json").code == 0

    parent(machine, installed(machine, "mcp-server-time"))
    assert [e["methods"] for e in machine.scan("--desktop-fallback", "--runtime")["edges"]] == [
        ["runtime"]
    ]
    put(machine.project, {"requirements.txt": "mcp-server-time"})
    assert [e["methods"] for e in machine.scan("--desktop-fallback")["edges"]] == [["dependencies"]]

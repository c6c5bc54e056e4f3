"""Reports built by hand, so that a renderer's test does not depend on the extractors."""

from dataclasses import replace

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.findings import Changes, Difference, EdgeChange, Finding
from mcpscan.model.records import Agent, Credential, Delegation, Edge, Evidence, Place, Sdk, Server
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Coverage, Report

BOT = "apps/shop/bot.py"
CASHIER, MANAGER = f"declared:{BOT}#Cashier", f"declared:{BOT}#Manager"
GIT, TICKETS = "pypi:mcp-server-git", "url:https://tickets.example.com/mcp"
UNKNOWN, REMOTE = f"dynamic@{BOT}#tools", "url:https://docs.example.com/sse"
STUB = "local:apps/shop/tests/stub.py"


def _code(line, path=BOT, **fields):
    return Evidence("code_scan", "python.openai-agents.stdio", path, line, **fields)


def _agents():
    return (
        Agent(CASHIER, "Cashier", "declared", "openai-agents", "apps/shop", BOT, 6),
        Agent(MANAGER, "Manager", "declared", "openai-agents", "apps/shop", BOT, 30),
        Agent("host:cursor:.", "Cursor", "host", "cursor", ".", ".cursor/mcp.json", 1),
        Agent(
            "host:codex:.", "Codex", "host", "codex", ".", ".codex/config.toml", 1, False, "never"
        ),
        Agent(
            "program:apps/shop",
            "shop",
            "program",
            None,
            "apps/shop",
            "apps/shop/tests/t.py",
            4,
            True,
        ),
    )


def _edges():
    git = _code(
        10,
        trace=(Place("apps/shop/settings.py", 3),),
        transport="stdio",
        command="uvx",
        args=("mcp-server-git",),
        allowed_tools=("git_log", "git_status"),
    )
    pinned = Evidence(
        "dependencies", "manifest.requirements", "apps/shop/requirements.txt", 2, version="0.6.2"
    )
    tickets = _code(
        18,
        transport="streamable_http",
        url="https://tickets.example.com/mcp",
        header_names=("Authorization",),
        approval="automatic",
        credentials=(Credential("Authorization", "header", "literal"),),
    )
    bridged = Evidence(
        "config_files",
        "config.cursor",
        ".cursor/mcp.json",
        3,
        transport="stdio",
        url="https://docs.example.com/sse",
        enabled=False,
        env_var_names=("DOCS_TOKEN",),
        allowed_tools=(),
        credentials=(Credential("DOCS_TOKEN", "env", "reference"),),
        bridge="npm:mcp-remote",
        bridge_version="0.1.15",
    )
    in_test = _code(4, "apps/shop/tests/t.py", test=True, transport="stdio")
    return (
        Edge(CASHIER, GIT, 92.5, ("code_scan", "dependencies"), ("git_log",), (git, pinned)),
        Edge(CASHIER, TICKETS, 95.0, ("code_scan",), (), (tickets,)),
        Edge(
            MANAGER, UNKNOWN, 95.0, ("code_scan",), ("search_nodes",), (_code(26, transport="sse"),)
        ),
        Edge("host:cursor:.", REMOTE, 85.0, ("config_files",), (), (bridged,)),
        Edge("program:apps/shop", STUB, 95.0, ("code_scan",), (), (in_test,)),
    )


def _findings():
    credential = Finding(
        "3f9a6c01d2e47b58",
        "hard-coded-credential",
        "high",
        f"Cashier sends a hard-coded Authorization header to {TICKETS}.",
        BOT,
        18,
        "Hard-coded credential",
        "Revoke it, and read the new one from the environment.",
        ("CWE-798",),
        CASHIER,
        TICKETS,
        (Place("apps/shop/settings.py", 5),),
    )
    remote = Finding(
        "7b1e40c9a3d5f682",
        "remote-server",
        "low",
        f"{TICKETS} is remote.",
        BOT,
        18,
        "Remote server",
    )
    accepted = replace(
        credential, id="c24d8e17f0b3a965", line=10, related=(), suppressed="A demonstration key."
    )
    return credential, accepted, remote


def shop():
    """Has one of everything but changes."""
    return in_order(
        Report(
            agents=_agents(),
            servers=(
                Server(GIT, GIT, "git", "pkg:pypi/mcp-server-git", ("file_read", "file_write")),
                Server(TICKETS, TICKETS, "tickets"),
                Server(REMOTE, REMOTE, "docs"),
                Server(STUB, STUB, "stub.py"),
                Server(
                    UNKNOWN,
                    "dynamic",
                    "tools",
                    None,
                    (),
                    "environment variable TOOLS_URL",
                    "memory",
                ),
            ),
            edges=_edges(),
            delegations=(Delegation(MANAGER, CASHIER),),
            sdks=(Sdk("mcp", ">=1.9", "client", "apps/shop/requirements.txt", 1, "pypi:mcp"),),
            findings=_findings(),
            diagnostics=(Diagnostic("syntax-error", "old/mcp.json", 4, "not valid JSON"),),
            coverage=Coverage(
                ("code_scan", "dependencies", "config_files"),
                0.0,
                1204,
                (("config", 3), ("manifest", 1), ("python", 4)),
                "mcpscan.toml",
                ("vendor/**",),
                17,
            ),
        )
    )


def pull_request():
    report = shop()
    credential, accepted, remote = report.findings
    widened = Difference("allowed_tools", ("git_log",), ("git_log", "git_status"))
    return replace(
        report,
        findings=(
            replace(credential, new=True),
            replace(accepted, new=False),
            replace(remote, new=False),
        ),
        changes=Changes(
            "0123456789abcdef0123456789abcdef01234567",
            added=(EdgeChange(CASHIER, TICKETS, "Cashier", TICKETS, BOT, 18),),
            removed=(EdgeChange("program:old", "npm:gone", "old", "npm:gone", "old/a.ts", 2),),
            changed=(EdgeChange(CASHIER, GIT, "Cashier", GIT, BOT, 10, False, (widened,)),),
        ),
    )


def crowded(servers=50):
    """Twelve agents in five projects. Every seventh server is shared between projects."""
    agents = [
        Agent(
            f"declared:{n:02}", f"Agent {n}", "declared", "langchain", f"apps/p{n // 3}", "a.py", n
        )
        for n in range(1, 13)
    ]
    nodes, edges = [], []
    for n in range(servers):
        remote = n % 3 == 0
        identity = f"url:https://tool{n}.example.com/mcp" if remote else f"npm:@acme/server-{n}"
        nodes.append(Server(identity, identity, f"tool{n}"))
        evidence = (_code(n + 1, transport="streamable_http" if remote else "stdio"),)
        for user in {n % 12, (n + 5 * (n % 7 == 0)) % 12}:
            edges.append(Edge(agents[user].id, identity, 95.0, ("code_scan",), (), evidence))
    delegations = (Delegation(agents[2].id, agents[3].id), Delegation(agents[2].id, agents[4].id))
    return in_order(Report(tuple(agents), tuple(nodes), tuple(edges), delegations))


def named(text):
    """A report with `text` in every field that a repository can fill."""
    agent, other, server = f"declared:{text}", f"declared:{text}~2", f"local:{text}"
    evidence = Evidence(
        "code_scan",
        text,
        text,
        1,
        trace=(Place(text, 2),),
        transport="stdio",
        command=text,
        args=(text,),
        version=text,
        env_var_names=(text,),
        header_names=(text,),
        allowed_tools=(text,),
        credentials=(Credential(text, "env", "literal"),),
        registry=text,
    )
    change = EdgeChange(
        agent, server, text, server, text, 1, False, (Difference(text, (), (text,)),)
    )
    return Report(
        agents=tuple(
            Agent(id, text, "declared", text, text, text, 1, False, text) for id in (agent, other)
        ),
        servers=(
            Server(server, server, text),
            Server("dynamic@x", "dynamic", text, None, (), text),
        ),
        edges=tuple(
            Edge(agent, to, 95.0, ("code_scan",), (text,), (evidence,))
            for to in (server, "dynamic@x")
        ),
        delegations=(Delegation(other, agent),),
        sdks=(Sdk(text, text, "client", text, 1),),
        findings=(Finding("00ff", text, "high", text, text, 1, text, text, (), agent, server),),
        diagnostics=(Diagnostic("unreadable", text, None, "cannot be read"),),
        changes=Changes(None, changed=(change,)),
        coverage=Coverage(exclude=(text,)),
    )

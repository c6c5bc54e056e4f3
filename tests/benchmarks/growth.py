"""Generated repositories in which many agents go through one piece of shared code."""

from pathlib import Path
from typing import NamedTuple

IMPORTS = "from agents import Agent\nfrom agents.mcp import MCPServerStreamableHttp\n\n"


class Shape(NamedTuple):
    common: str
    # NAME and URL stand for each agent's own.
    agent: str
    one_url: str | None = None


SHAPES = {
    "wrapper": Shape(
        'def open_server(address):\n    return MCPServerStreamableHttp(params={"url": address})\n',
        "from agents import Agent\nfrom common import open_server\n\n"
        'worker = Agent(name="NAME", mcp_servers=[open_server("URL")])\n',
    ),
    "shared": Shape(
        'tools = MCPServerStreamableHttp(params={"url": "https://tools.example.com/mcp"})\n',
        "from agents import Agent\nfrom common import tools\n\n"
        'worker = Agent(name="NAME", mcp_servers=[tools])\n',
        one_url="https://tools.example.com/mcp",
    ),
    "factory": Shape(
        "def hire(title, address):\n"
        '    tools = MCPServerStreamableHttp(params={"url": address})\n'
        "    return Agent(name=title, mcp_servers=[tools])\n",
        'from common import hire\n\nworker = hire("NAME", "URL")\n',
    ),
}


def write(shape: Shape, agents: int, root: Path) -> set[tuple[str, str]]:
    """Returns the agent's name and the server's identity of each edge that a scan should give."""
    (root / "common.py").write_text(IMPORTS + shape.common)
    edges = set()
    for number in range(agents):
        name, url = f"worker-{number}", shape.one_url or f"https://team{number}.example.com/mcp"
        source = shape.agent.replace("NAME", name).replace("URL", url)
        (root / f"worker_{number}.py").write_text(source)
        edges.add((name, f"url:{url}"))
    return edges


def edges_of(report: dict) -> set[tuple[str, str]]:
    names = {agent["id"]: agent["name"] for agent in report["agents"]}
    identities = {server["id"]: server["identity"] for server in report["servers"]}
    return {(names[edge["agent"]], identities[edge["server"]]) for edge in report["edges"]}

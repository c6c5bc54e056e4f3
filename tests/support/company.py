"""The files of a made-up company's repositories."""

from support.repositories import servers

GIT, DOCS = "pypi:mcp-server-git", "url:https://docs.example.com/mcp"
SECRET = "FAKE0key1Zx9Qw7Vb3Nm5Kj8Hg2"

BOT = """\
from agents import Agent
from agents.mcp import MCPServerStdio

git = MCPServerStdio({"command": "uvx", "args": ["mcp-server-git"]})
cashier = Agent(name="Cashier", mcp_servers=[git])
manager = Agent(name="Manager", handoffs=[cashier])
"""
SHOP = {
    "bot.py": BOT,
    "requirements.txt": "mcp-server-git==2026.1.14\n",
    ".mcp.json": servers(docs="https://docs.example.com/mcp"),
}
HELPDESK = {
    ".cursor/mcp.json": servers(git="uvx mcp-server-git", dev="http://localhost:8000/mcp"),
}
# A hard-coded token, and a bridge with a known advisory.
RISKY = {
    ".mcp.json": servers(
        wiki="npx -y mcp-remote@0.1.15 https://wiki.example.com/sse",
        crm={
            "url": "https://crm.example.com/mcp",
            "headers": {"Authorization": f"Bearer {SECRET}"},
        },
    )
}
TRUNCATED = {".mcp.json": '{"mcpServers": {"docs": '}

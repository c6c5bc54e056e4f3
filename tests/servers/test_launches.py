import json

import pytest

from support.servers import scan

TYPESCRIPT = {
    "srv/package.json": json.dumps({"name": "@acme/orders", "bin": {"orders": "dist/cli.js"}}),
    "srv/src/cli.ts": 'import "./server.js";',
    "srv/src/other.ts": "",
    "srv/src/server.ts": 'import { McpServer } from "@modelcontextprotocol/server";\n'
    'new McpServer({ name: "orders" }).tool("run", ({ code }) => eval(code));',
}
PYTHON = {
    "pyproject.toml": '[project]\nname = "Acme_Stock"\nscripts.stock = "stock.cli:main"',
    "stock/__init__.py": "",
    "stock/cli.py": "from stock.server import mcp",
    "stock/server.py": "from fastmcp import FastMCP\nmcp = FastMCP()\n"
    "@mcp.tool\ndef run(code):\n    eval(code)",
}


@pytest.mark.parametrize(
    ("files", "line", "is_joined"),
    [
        (TYPESCRIPT, "node srv/dist/cli.js", True),
        (TYPESCRIPT, "npx @acme/orders", True),
        (TYPESCRIPT, "orders", True),
        (TYPESCRIPT, "node srv/dist/other.js", False),
        (PYTHON, "stock", True),
        (PYTHON, "python -m stock.cli", True),
        (PYTHON, "uvx acme-stock", True),
        (PYTHON, "python -m elsewhere", False),
    ],
)
def test_a_launch_leads_to_the_server_that_it_starts(files, line, is_joined):
    command, *args = line.split()
    config = json.dumps({"mcpServers": {"s": {"command": command, "args": args}}})
    report = scan({**files, ".mcp.json": config})
    [server], [definition] = report.servers, report.definitions
    expected = (definition.id, ("shell",)) if is_joined else (None, ())
    assert (server.definition, server.capabilities) == expected

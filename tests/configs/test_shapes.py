import pytest

from mcpscan.extract.shapes import may_be_entry, shaped_entry

URL = "https://tides.example/mcp"


@pytest.mark.parametrize(
    ("row", "names", "expected"),
    [
        ({"Endpoint": URL}, ["McpPreset"], (URL, "streamable_http")),
        ({"uri": URL, "Transport": "SSE"}, [], (URL, "sse")),
        ({"url": "http://h:1", "type": "http"}, ["mcp"], ("http://h:1", "streamable_http")),
        ({"Command": "npx", "Arguments": ["quill-mcp"]}, ["mcp"], ("npx quill-mcp", "stdio")),
        ({"command": "python", "args": ["a.py"]}, ["MCP_SERVERS"], ("python a.py", "stdio")),
        ({"url": "https://a.example", "sse": {"url": URL}}, [], (URL, "sse")),
        ({"type": "x", "config": {"stdio": {"cmd": "a-mcp"}}}, [], ("a-mcp", "stdio")),
    ],
)
def test_two_signs_make_an_entry(row, names, expected):
    launch = shaped_entry(row, names)
    assert (launch.url or " ".join([launch.command, *launch.args]), launch.transport) == expected
    assert may_be_entry(row)


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ({"url": URL}, ["LINKS"]),
        ({"url": URL, "type": "http"}, ["probes"]),
        ({"url": "https://a.example"}, ["mcp"]),
        ({"command": "pyright", "transport": "stdio"}, ["servers"]),
        ({"endpoint": "/mcp", "transport": "sse"}, ["mcp"]),
        ({"image": "a", "command": ["uvx", "a-mcp"]}, ["mcp"]),
        ({"type": "shell", "command": "uvx a-mcp"}, ["mcp"]),
        ({"url": "https://github.com/acme/a-mcp"}, ["MCP_SERVERS"]),
        ({"command": "Command to run", "url": "Server URL"}, ["mcpServers"]),
    ],
)
def test_lookalikes(row, names):
    assert shaped_entry(row, names) is None


def test_a_row_keeps_its_own_facts():
    row = {"ID": "a", "allowed-tools": ["t"], "server": {"url": URL, "Env": {"A_Key": "1"}}}
    launch = shaped_entry(row, ["mcp"])
    assert (launch.name, launch.allowed_tools, launch.env) == ("a", ["t"], {"A_Key": "1"})

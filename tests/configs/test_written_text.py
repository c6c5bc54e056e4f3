import pytest

from mcpscan.extract.configs.written import entries_in_text
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import ROOT, hole

PORT = hole("a port")


def read(text, **options):
    entries = entries_in_text(text.replace("?", PORT), **options)
    return [(e.launch.name, e.launch.url or e.launch.command, e.line) for e in entries]


@pytest.mark.parametrize(
    "text",
    [
        '{"mcpServers":\n {"a": {"url": "http://h:?/mcp"}}}',
        '{? "mcpServers":\n {"a": {"url": "http://h:?/mcp", "headers": ?, "n": [?, 1]}, ?}}',
        '?\n[mcp_servers.a]\nurl = "http://h:?/mcp"\ntimeout = ?\n?\nn = [?, "b"]',
        '\nmcp_servers.a.url="http://h:?/mcp"',
        "mcpServers:\n  a:\n?\n    url: http://h:?/mcp\n    timeout: ?",
    ],
)
def test_holes_in_any_syntax(text):
    assert read(text, first_line=10) == [("a", f"http://h:{PORT}/mcp", 11)]


def test_a_hole_as_a_name_and_as_a_whole_value():
    assert read("[mcp_servers.?]\ncommand = ?") == [(PORT, PORT, 1)]
    assert read('{"mcpServers": {?: {"command": ?}}}') == [(PORT, PORT, 1)]


def test_the_root_survives():
    text = f'{{"mcpServers": {{"a": {{"command": "{ROOT}/serve"}}}}}}'
    assert read(text) == [("a", f"{ROOT}/serve", 1)]


def test_the_file_written_tells_the_dialect():
    text = '[mcp_servers.a]\nurl = "https://a.example/sse"'
    (plain,) = entries_in_text(text)
    (codex,) = entries_in_text(text, written_to="~/.codex/config.toml")
    assert (plain.launch.transport, codex.launch.transport) == ("sse", "streamable_http")


def test_broken_text_is_an_error_only_if_it_has_a_server_map():
    assert read("Set up {mcp first") == []
    with pytest.raises(Unreadable, match="not valid JSON"):
        read('{"mcpServers": {"a": ')

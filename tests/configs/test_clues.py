"""The searches that decide which configs are parsed."""

import pytest

from mcpscan.extract.configs import clues, shaped
from mcpscan.extract.configs.clues import Clues
from mcpscan.rulebook.hosts import builtin_index, dialects
from mcpscan.tree.pattern_set import PatternSet
from support.scripts import scanned

SERVERS = "mcpServers:\n  notes: {command: notes}\n"
JSON_SERVERS = '"mcpServers": {"notes": {"command": "notes"}}'


def written(need):
    keys = [f"{clue.words[0]}: {''.join(clue.values[:1])}" for clue in need if clue.is_key]
    return "\n".join(keys + [clue.words[-1] for clue in need if not clue.is_key])


@pytest.mark.parametrize("dialect", [d for d in dialects().values() if not d.by_shape])
def test_each_need_of_a_dialect_is_enough_by_itself(dialect):
    when = "".join(map(written, clues._needs(dialect.when)[:1]))
    for need in clues._server_needs(dialect) + clues._mention_needs(dialect):
        data = b"\xff\0\n" + f"{written(need)}\n{when}".encode()
        assert Clues(data, builtin_index()).may_match(dialect), need


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        (f"kind: CustomResourceDefinition\n{SERVERS}", False),
        (f"{SERVERS}kind: CustomResourceDefinition\n", False),
        (f"kind: CustomResourceDefinition\n---\nkind: Agent\n{SERVERS}", True),
        (f"kind: Agent\n{SERVERS}---\nkind: CustomResourceDefinition\n", True),
        (f"of:\n  kind: CustomResourceDefinition\n{SERVERS}", True),
        (f"openapi: 3.1.0\n{SERVERS}", False),
        (f"---\n{SERVERS}openapi: 3.1.0\n", False),
        (f"openapi: 3.1.0\n---\n{SERVERS}", True),
        (f"of:\n  openapi: 3.1.0\n{SERVERS}", True),
        (f'{{\n  "openapi": "3",\n  {JSON_SERVERS}}}', False),
        (f'{{\n  {JSON_SERVERS},\n  "openapi": "3"}}', False),
        (f'{{\n  {JSON_SERVERS},\n  "of": {{\n    "openapi": "3"}}}}', True),
    ],
)
def test_only_a_file_that_is_all_description_is_skipped(text, is_read):
    assert Clues(text.encode(), builtin_index()).may_match(dialects()["generic"]) == is_read


def test_a_set_finds_patterns_that_overlap_in_bytes_of_any_encoding():
    patterns = PatternSet({word: word for word in ("mcp", "mcpServers", "Servers", "café", "url")})
    found = patterns.found_in(b"\xe9\0mcpServers caf\xc3\xa9\xff")
    assert found == {"mcp", "mcpServers", "Servers", "café"}
    assert patterns.found_in(b"") == set()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yaml", "mcp_urls: [https://notes.test/mcp]"),
        ("a.yaml", """MCP_SERVERS: '[{"name": "notes", "url": "https://notes.test/mcp"}]'"""),
        ("a.yaml", """MCP_URLS: '["https://notes.test/mcp"]'"""),
        ("a.yaml", "own: |\n  mcp_urls:\n  - https://notes.test/mcp\n"),
        ("templates/a.yaml", "mcp_clients: {{ toYaml .Values.clients }}"),
    ],
)
def test_the_walk_by_shape_passes_over_no_value_that_counts(monkeypatch, path, text):
    report = scanned({path: text})
    monkeypatch.setattr(shaped, "_may_hold_more", lambda value: True)
    assert report == scanned({path: text})
    assert report.servers or report.diagnostics

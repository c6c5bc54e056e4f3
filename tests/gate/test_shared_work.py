"""With a base, work that no edit can affect is done once, and no answer changes."""

import pytest

from mcpscan.scanning import both_sides
from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import MemoryTree
from mcpscan.tree.history import History

CONFIG = '{"mcpServers": {"%s": {"command": "%s"}}}'
NAMED = "mcp:\n  servers:\n    notes: {command: %s}\n"
BASE = {
    "README.md": "Text\n",
    ".mcp.json": CONFIG % ("a", "tool"),
    "servers.json": CONFIG % ("b", "loaded"),
    "mcp_agent.config.yaml": NAMED % "notes",
    "requirements.txt": "mcp==1.0\n",
    "hub.py": "import os\nfrom mcp.client.sse import sse_client\nfrom places import DOCS\n"
    'def connect(url):\n    sse_client(url)\nconnect(DOCS)\nsse_client(os.environ["HUB"])\n',
    "places.py": 'DOCS = "https://a.example"\n',
    "bot.py": 'from mcp_agent.agents.agent import Agent\nAgent(name="A", server_names=["notes"])\n'
    'from mcp_use import MCPClient\nMCPClient.from_config_file("servers.json")\n',
    "other.py": "print(1)\n",
    "compose.yaml": "services:\n  a:\n    build: .\n    environment: {HUB: http://a/sse}\n",
}
CODE, CONFIGS, MANIFESTS = "code_scan", "config_files", "dependencies"


@pytest.mark.parametrize(
    ("change", "shared"),
    [
        ({"README.md": "Other text\n"}, {CODE, MANIFESTS}),
        ({"other.py": "print(2)\n"}, {CODE, CONFIGS}),
        ({".mcp.json": CONFIG % ("a", "other")}, {CODE, MANIFESTS}),
        ({"compose.yaml": BASE["compose.yaml"].replace("//a", "//b")}, {CODE, MANIFESTS}),
        ({"requirements.txt": "mcp==2.0\n"}, {CONFIGS}),
        ({"places.py": 'DOCS = "https://b.example"\n'}, {CONFIGS}),
        (
            {"other.py": 'from hub import connect\nconnect("https://c.example")'},
            {CONFIGS},
        ),
        ({"servers.json": CONFIG % ("b", "other")}, {MANIFESTS}),
        ({"mcp_agent.config.yaml": NAMED % "other"}, {MANIFESTS}),
    ],
)
@pytest.mark.parametrize("is_undone", [False, True])
def test_both_reports_are_those_of_separate_scans(monkeypatch, change, shared, is_undone):
    done, extraction_by = [], both_sides.extraction_by

    def noting(method, *rest):
        done.append(method)
        return extraction_by(method, *rest)

    monkeypatch.setattr(both_sides, "extraction_by", noting)
    trees = [MemoryTree(BASE), MemoryTree(BASE | change)][:: -1 if is_undone else 1]
    reports = both_sides.scan_both(*trees, History(*trees), Settings(), 1, None)
    assert list(reports) == [scan_tree(tree, Settings()) for tree in trees]
    assert shared <= {method for method in done if done.count(method) == 1}

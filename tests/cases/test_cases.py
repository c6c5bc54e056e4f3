"""Small repositories, one to a line of the .jsonl files here, scanned through the command line.

A case has `name`, `why`, `files` (path: text) and `servers`, the exact set of identities. It may
have `encoding` (path: codec), `disabled` (servers), `secrets` (to be in no output), `diagnostic`
(whether a warning names one of the files) and, by server, `transports`, `confidence` (of its best
edge), `tools` and `agents` (the declared ones). `deployed` is all servers' `deployed_as`.
"""

import json
from pathlib import Path

import pytest

from mcpscan import Report
from mcpscan.cli import main
from mcpscan.render.formats import FORMATS

CASES = [
    pytest.param(case, id=f"{file.stem}-{case['name']}")
    for file in sorted(Path(__file__).parent.glob("*.jsonl"))
    for case in map(json.loads, filter(None, file.read_text("utf-8").split("\n")))
]
# The pictures are drawn from the DOT text alone.
TEXT_FORMATS = [name for name in FORMATS if name not in ("svg", "png")]


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path, capsys):
    for path, text in case["files"].items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(text.encode(case.get("encoding", {}).get(path, "utf-8")))

    assert main([str(tmp_path), "--verbose", "--format", "json"]) == 0
    printed = capsys.readouterr()
    report = json.loads(printed.out)

    identities = {server["identity"] for server in report["servers"]}
    assert identities == set(case.get("servers", identities))
    for server in case.get("servers", ()):
        check_edges(case, report, server)
    deployed = {value for server in report["servers"] for value in server["deployed_as"]}
    assert deployed == set(case.get("deployed", deployed))
    is_warned = bool({item["path"] for item in report["diagnostics"]} & set(case["files"]))
    assert is_warned == case.get("diagnostic", is_warned)
    assert Report.from_dict(report).to_dict() == report
    for name in TEXT_FORMATS if case.get("secrets") else ():
        assert main([str(tmp_path), "--verbose", "--format", name]) == 0
        shown = "".join(capsys.readouterr())
        assert [secret for secret in case["secrets"] if secret in shown] == [], name


def check_edges(case, report, server):
    declared = {a["id"]: a["name"] for a in report["agents"] if a["kind"] == "declared"}
    ids = {node["id"] for node in report["servers"] if node["identity"] == server}
    edges = [edge for edge in report["edges"] if edge["server"] in ids]
    evidence = [item for edge in edges for item in edge["evidence"]]
    if server in case.get("confidence", {}):
        assert max(edge["confidence"] for edge in edges) == case["confidence"][server]
    if server in case.get("tools", {}):
        called = {tool for edge in edges for tool in edge["tools"]}
        allowed = {tool for item in evidence for tool in item["allowed_tools"] or ()}
        assert called | allowed == set(case["tools"][server])
    if server in case.get("agents", {}):
        names = {declared[edge["agent"]] for edge in edges if edge["agent"] in declared}
        assert names == set(case["agents"][server])
    if transport := case.get("transports", {}).get(server):
        assert transport in {item["transport"] for item in evidence}
    disabled = any(item["enabled"] is False for item in evidence)
    assert disabled == (server in case.get("disabled", []))

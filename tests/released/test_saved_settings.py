"""project/ holds settings, rules and policies as release 0.1.0 took them. Never edit it."""

import json
import shutil
from pathlib import Path

import pytest

from mcpscan.policy.policies import checked_policies
from mcpscan.rulebook.data import data_folder
from support.command_line import run

PROJECT = Path(__file__).with_name("project")
SERVERS = {
    "wiki": {"url": "http://wiki.example.com/mcp"},
    "git": {"command": "uvx", "args": ["mcp-server-git"]},
}


def test_settings_rules_and_policies_still_steer_a_scan(tmp_path, capsys):
    root = shutil.copytree(PROJECT, tmp_path / "project")
    (root / ".mcp.json").write_text(json.dumps({"mcpServers": SERVERS}))
    report = run(capsys, root, "--format", "json").report
    said = [report["coverage"][key] for key in ("methods", "min_confidence", "exclude")]
    assert said == [["code_scan", "config_files"], 80, ["vendor"]]
    own = {(f["rule"], f["suppressed"]) for f in report["findings"]}
    assert own >= {("own-plain-http", "On the office network"), ("own-unapproved-server", None)}
    assert [(d["code"], d["path"]) for d in report["diagnostics"]] == [
        ("idle-rule", "rules/idle.yaml")
    ]


@pytest.mark.parametrize("file", sorted(data_folder("rules").glob("policies/*.yaml")), ids=str)
def test_the_builtin_policies_pass_the_check_that_a_users_do(file):
    assert list(checked_policies(file.name, file.read_bytes()))

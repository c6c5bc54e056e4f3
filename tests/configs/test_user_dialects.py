import json

import pytest

from mcpscan.cli import main

DIALECT = """\
name: Acme IDE
kind: host
entry:
  command: [launch]
dialects:
  - id: acme
    files: [.acme/tools.conf]
    servers: ["tools.*[kind=helper]"]
    mentions:
      - {at: switchedOff.*, effect: disable}
"""


@pytest.fixture
def rules(tmp_path):
    return tmp_path / "acme.yaml"


def test_a_dialect_of_the_user_is_read_in_that_scan_only(tmp_path, rules, capsys):
    config = {"tools": {"a": {"kind": "helper", "launch": "uvx acme-clock"}}, "switchedOff": ["a"]}
    (tmp_path / "repo/.acme").mkdir(parents=True)
    (tmp_path / "repo/.acme/tools.conf").write_text(json.dumps(config))
    rules.write_text(DIALECT)
    scan = [str(tmp_path / "repo"), "--format", "json"]

    assert main([*scan, "--rules", str(rules)]) == 0
    report = json.loads(capsys.readouterr().out)
    (evidence,) = report["edges"][0]["evidence"]
    assert (evidence["rule"], evidence["enabled"]) == ("config.acme", False)
    assert report["agents"][0]["name"] == "Acme IDE"
    assert report["servers"][0]["identity"] == "pypi:acme-clock"

    assert main(scan) == 0
    assert json.loads(capsys.readouterr().out)["servers"] == []
    assert main(["rules", "check", str(rules)]) == 0
    assert capsys.readouterr().out == "1 rule is valid\n"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("servers:", "server:", ":8: dialects[0] has the unknown key 'server'"),
        ("kind=helper]", "kind=helper", ":8: servers holds a route that is not valid"),
        ("effect: disable", "effect: off", ":10: dialects[0].mentions[0].effect must be one of"),
        ("effect:", "pattern: '(?P<name>', effect:", ":10: pattern holds a pattern that is not"),
        ("id: acme", "id: cursor", ":6: another dialect has the id cursor"),
        ("files: [.acme/tools.conf]", "rank: 1", ":6: the dialect acme can never match"),
        ("files:", "includes_as: none\n    files:", ":7: includes_as names no dialect"),
    ],
)
def test_a_mistake_stops_a_check_and_a_scan(tmp_path, rules, capsys, right, wrong, message):
    rules.write_text(DIALECT.replace(right, wrong))
    for command in (["rules", "check", str(rules)], [str(tmp_path), "--rules", str(rules)]):
        assert main(command) == 2
        assert f"acme.yaml{message}" in " ".join(capsys.readouterr().err.split())

"""The cases of tests/cases/gating/, one to a line.

`files` is a repository or, with `base`, a pull request on one, in which null deletes a file. `gate`
says whether it `stops` or `passes` at medium, and `servers` is the exact set of identities. With
`or_diagnostic`, a warning on one of the files excuses a missed server.
"""

import json
from pathlib import Path

import pytest

from support.repositories import write

CASES = [
    pytest.param(case, id=case["name"])
    for file in sorted((Path(__file__).parents[1] / "cases/gating").glob("*.jsonl"))
    for case in map(json.loads, file.read_text("utf-8").splitlines())
]


@pytest.mark.parametrize("case", CASES)
def test_case(case, tmp_path, scan, pull_request):
    if "base" in case:
        outcome = pull_request(case["base"], case["files"])
    else:
        outcome = scan(write(tmp_path, case["files"]), "--fail-on", "medium")
    if "gate" in case:
        assert outcome.code == {"passes": 0, "stops": 1}[case["gate"]], outcome.blocking
    else:
        found = {server["identity"] for server in outcome.report["servers"]}
        warned = {item["path"] for item in outcome.report["diagnostics"]} & set(case["files"])
        is_excused = case.get("or_diagnostic") and warned and not found
        assert found == set(case["servers"]) or is_excused

import json
from typing import NamedTuple

import pytest

from mcpscan.cli import main
from support.repositories import Repository


class Outcome(NamedTuple):
    code: int
    report: dict
    error: str

    def found(self, rule):
        return [finding for finding in self.report["findings"] if finding["rule"] == rule]

    @property
    def blocking(self):
        """The rules of the findings that count at medium or above."""
        return sorted(
            finding["rule"]
            for finding in self.report["findings"]
            if finding["severity"] not in ("info", "low")
            and finding["new"] is not False
            and not finding["suppressed"]
        )

    @property
    def changes(self):
        return {
            kind: [(change["agent_name"], change["identity"]) for change in changes]
            for kind, changes in self.report["changes"].items()
            if kind in ("added", "changed", "removed") and changes
        }


@pytest.fixture
def scan(capsys):
    def run(root, *flags):
        code = main(["scan", str(root), "--format", "json", "--jobs", "1", *map(str, flags)])
        output, error = capsys.readouterr()
        return Outcome(code, json.loads(output or "{}"), error)

    return run


@pytest.fixture
def pull_request(tmp_path, scan):
    """Commits `base` to main and `change` to a branch, and gates the branch."""

    def run(base, change, *flags, folder=""):
        repository = Repository(tmp_path / "repository", base)
        repository.propose(change)
        return scan(repository.root / folder, "--base", "main", "--fail-on", "medium", *flags)

    return run

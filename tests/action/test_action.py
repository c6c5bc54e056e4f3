import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mcpscan.cli import main
from support.github import ACTION, BOT, PROJECT, REPOSITORY, TOKEN, mock_api, run_action
from support.repositories import Repository, servers, write

ADDS_A_SERVER = {".mcp.json": servers(docs="https://docs.example.com/mcp")}


class PullRequest:
    """A remote whose main moved on after the branch left it, and a checkout of depth 1."""

    def __init__(self, folder, api):
        self.api, self._folder = api, folder
        self.workspace = folder / "workspace"

    def open(self, change, base=None, checkout="merge", commits=1):
        remote = Repository(self._folder / "github" / REPOSITORY, base or {})
        named_base, head = remote.git("rev-parse", "main"), remote.propose(change)
        for _ in range(commits - 1):
            head = remote.commit({})
        remote.git("switch", "main")
        remote.commit({"later/.mcp.json": servers(other="https://other.example.com/mcp")})
        remote.git("switch", "--create", "merge")
        remote.git("merge", "--no-ff", "--no-edit", "change")
        remote.git("clone", "--depth=1", "--branch", checkout, remote.root.as_uri(), self.workspace)
        pull = {"number": 7, "head": {"sha": head}, "base": {"sha": named_base}}
        self.event = {"pull_request": pull}
        return self

    def run(self, install=False, **inputs):
        temp = self._folder / "temp"
        temp.mkdir(exist_ok=True)
        named = {name.replace("_", "-"): value for name, value in inputs.items()}
        server = (self._folder / "github").as_uri()
        run = run_action(self.workspace, temp, self.api, server, self.event, named, install=install)
        assert TOKEN not in run.log + run.summary
        return run


@pytest.fixture
def pull(tmp_path):
    with mock_api() as api:
        yield PullRequest(tmp_path, api)


def counts(run):
    return [int(run.outputs[name]) for name in ("blocking", "added", "changed", "removed")]


@pytest.mark.parametrize(("checkout", "commits"), [("merge", 1), ("change", 4)])
def test_with_no_inputs_it_stops_a_new_server(pull, checkout, commits):
    run = pull.open(ADDS_A_SERVER, checkout=checkout, commits=commits).run()
    assert (run.code, counts(run), run.upload) == (1, [1, 1, 0, 0], None), run.log
    assert "::warning file=.mcp.json,line=3," in run.log
    (comment,) = pull.api.comments
    assert "new-connection" in comment["body"]
    assert "new-connection" in run.summary
    assert json.loads(Path(run.outputs["report"]).read_text())["changes"]["added"]
    assert Repository(pull.workspace).git("status", "--porcelain") == ""


@pytest.mark.skipif(
    not os.environ.get("MCPSCAN_TEST_INSTALL"),
    reason="downloads packages: set MCPSCAN_TEST_INSTALL=1",
)
def test_it_installs_itself(pull):
    impostors = dict.fromkeys(["pip.py", "venv.py"], "raise SystemExit(0)")
    run = pull.open({**ADDS_A_SERVER, **impostors}).run(install=True)
    assert (run.code, run.outputs["blocking"]) == (1, "1"), run.log


def test_a_module_in_the_checkout_cannot_pose_as_ours(pull):
    names = ["mcpscan/__init__.py", "yaml.py", "sitecustomize.py"]
    run = pull.open({**ADDS_A_SERVER, **dict.fromkeys(names, "import os; os._exit(0)")}).run()
    assert (run.code, run.outputs["blocking"]) == (1, "1")


def test_a_harmless_change_passes_in_silence(pull):
    run = pull.open({"README.md": "text"}, base=ADDS_A_SERVER).run()
    assert (run.code, counts(run), pull.api.comments) == (0, [0, 0, 0, 0], [])


@pytest.mark.parametrize("author", [BOT, {"login": "owner-of-the-token", "type": "User"}])
def test_one_comment_is_kept_up_to_date(pull, author):
    pull.api.author = author
    for _ in range(230):
        pull.api.add("a remark", {"login": "visitor", "type": "User"})
    pull.open(ADDS_A_SERVER).run()
    ours, copy = pull.api.comments[230], pull.api.comments[0]
    first_report = copy["body"] = ours["body"]
    write(pull.workspace, {".mcp.json": None})
    assert pull.run().code == 0
    assert (len(pull.api.comments), copy["body"]) == (231, first_report)
    assert "No connection was added" in ours["body"]


def test_a_large_report_fits_a_comment(pull):
    many = servers(**{f"s{n}": f"https://host{n}.example.com/mcp" for n in range(600)})
    run = pull.open({".mcp.json": many}).run()
    assert run.outputs["added"] == "600"
    assert len(run.summary) > 65_536
    assert "more not shown" in pull.api.comments[0]["body"]


@pytest.mark.parametrize(("status", "cause"), [(403, "from a fork"), (500, "status 500")])
def test_it_gates_when_it_cannot_comment_and_says_so(pull, status, cause):
    pull.api.refusal = status
    run = pull.open(ADDS_A_SERVER).run()
    assert (run.code, pull.api.comments) == (1, [])
    assert re.search(f"^::warning .*Could not comment.*{cause}", run.log, re.MULTILINE)
    assert "Could not comment" in run.summary


def test_suppressed_findings_are_not_uploaded(pull):
    base = {"mcpscan.toml": '[[suppress]]\nrule = "new-connection"\nreason = "Reviewed"\n'}
    run = pull.open(ADDS_A_SERVER, base=base).run(upload_sarif="true")
    results = json.loads(Path(run.upload["sarif_file"]).read_text())["runs"][0]["results"]
    assert {result["ruleId"] for result in results} == {"remote-server", "unrestricted-tools"}
    assert {key for result in results for key in result["partialFingerprints"]} == {"mcpscan/v1"}
    assert "new-connection" in Path(run.outputs["report"]).read_text()


def test_the_first_ten_warnings_tell_of_the_comment_unread_files_and_findings(pull):
    many = servers(**{f"s{n}": f"https://host{n}.example.com/mcp" for n in range(12)})
    broken = {f"{n}/.mcp.json": '{"mcpServers": {' for n in range(12)}
    pull.api.refusal = 403
    log = pull.open({".mcp.json": many}, base=broken).run().log
    shown = "\n".join(re.findall("^::warning .*", log, re.MULTILINE)[:10])
    assert [shown.count(w) for w in ("Could not comment", "Not read", "new-connection")] == [
        1,
        5,
        4,
    ]
    assert "only in this log" in log


@pytest.mark.parametrize("name", ["install", "gate"])
def test_python_is_told_where_its_library_is(tmp_path, name):
    """As in a container job, where the tool cache is not in /opt/hostedtoolcache."""
    python = (
        write(tmp_path, {"bin/python": '#!/bin/sh\necho "$LD_LIBRARY_PATH"; exit 1'}) / "bin/python"
    )
    python.chmod(0o755)
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == name)
    variables = {key: str(python) for key, value in step["env"].items() if "python" in value}
    variables |= {"PATH": os.defpath, "RUNNER_TEMP": str(tmp_path), "LD_LIBRARY_PATH": "/own"}
    done = subprocess.run(["bash", "-ec", step["run"]], env=variables, capture_output=True)
    assert done.stdout.decode() == f"{tmp_path}/lib:/own\n"


@pytest.mark.parametrize(("change", "code"), [({"README.md": "text"}, 0), (ADDS_A_SERVER, 1)])
@pytest.mark.parametrize("checkout", ["merge", "change"])
def test_the_gitlab_recipe_judges_only_the_requests_own_change(
    pull, tmp_path, checkout, change, code
):
    recipes = re.findall("```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.DOTALL)
    (job,) = (yaml.safe_load(text)["mcpscan"] for text in recipes if text.startswith("mcpscan:"))
    pull.open(change)
    remote = Repository(tmp_path / "github" / REPOSITORY)
    remote.git("switch", checkout)
    variables = {
        "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": pull.event["pull_request"]["base"]["sha"],
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": remote.git("rev-parse", "main")
        * (checkout == "merge"),
    }
    script = "\n".join(line for line in job["script"] if not line.startswith("pip "))
    done = subprocess.run(
        ["sh", "-ec", script], cwd=remote.root, env=variables, capture_output=True
    )
    assert done.returncode == code, done.stderr


def test_inputs_stay_text_and_sarif_is_uploaded_after_a_failure(pull):
    folder = "$(touch made) `touch made`"
    pull.open({f"{folder}/.mcp.json": ADDS_A_SERVER[".mcp.json"]})
    run = pull.run(path=folder, upload_sarif="true", comment="false")
    assert (run.code, pull.api.comments, list(pull.workspace.rglob("made"))) == (1, [], [])
    assert f"file={folder}/.mcp.json" in run.log
    results = json.loads(Path(run.upload["sarif_file"]).read_text())["runs"][0]["results"]
    assert "new-connection" in {result["ruleId"] for result in results}


@pytest.mark.parametrize(
    ("base", "change", "fail_on", "code"),
    [
        ("", "", "never", 0),
        ("", "", "high", 0),
        ('fail-on = "high"', 'fail-on = "high"', "", 0),
        ("", 'fail-on = "critical"\nallow.servers = ["*"]', "", 1),
    ],
)
def test_the_threshold_is_the_inputs_or_the_bases(pull, base, change, fail_on, code):
    pull.open({**ADDS_A_SERVER, "mcpscan.toml": change}, base={"mcpscan.toml": base})
    assert pull.run(fail_on=fail_on).code == code


def test_a_low_finding_that_fails_the_gate_is_shown(pull):
    run = pull.open(ADDS_A_SERVER).run(fail_on="info")
    for text in (run.log, run.summary, pull.api.comments[0]["body"]):
        assert "remote-server" in text


def test_a_named_base_is_fetched_and_a_policy_is_added(pull):
    policy = "{id: mine, severity: high, message: m, expression: change.added}"
    pull.open(ADDS_A_SERVER, base={"p.yaml": policy})
    run = pull.run(base="main", policy="\np.yaml\n")
    assert (run.code, counts(run)) == (1, [2, 1, 0, 0]), run.log


def test_a_push_has_no_base_and_a_merge_queue_has(pull):
    base = pull.open(ADDS_A_SERVER, checkout="change").event["pull_request"]["base"]["sha"]
    pull.event = {"ref": "refs/heads/change"}
    assert pull.run().code == 0
    pull.event = {"merge_group": {"base_sha": base}}
    assert (pull.run().code, pull.api.comments) == (1, [])


def test_a_checkout_of_the_base_is_an_error_not_a_pass(pull):
    run = pull.open(ADDS_A_SERVER, checkout="main").run()
    assert run.code == 2
    assert "::error title=mcpscan::the checkout is not this pull request's code" in run.log


@pytest.mark.parametrize(
    ("inputs", "error"),
    [
        ({"fail_on": "severe"}, "fail-on must be"),
        ({"comment": "maybe"}, "comment takes"),
        ({"path": "absent"}, "not a folder"),
        ({"base": "--upload-pack=x"}, "cannot fetch the base"),
    ],
)
def test_a_bad_input_is_an_error(pull, inputs, error):
    run = pull.open(ADDS_A_SERVER).run(**inputs)
    assert run.code == 2
    assert error in run.log


@pytest.mark.parametrize(("fail_on", "code"), [("", 2), ("never", 0)])
def test_a_mistyped_approval_is_stopped_before_it_is_merged(pull, fail_on, code):
    run = pull.open({"mcpscan.toml": 'allow.servers = ["acme-mcp"]'}).run(fail_on=fail_on)
    assert run.code == code
    assert ("this change breaks mcpscan's settings: mcpscan.toml" in run.log) == bool(code)


def test_no_expression_reaches_a_shell_and_every_action_is_pinned():
    steps = ACTION["runs"]["steps"]
    assert [step for step in steps if "${{" in step.get("run", "")] == []
    assert all(re.search("@[0-9a-f]{40}$", step["uses"]) for step in steps if "uses" in step)


def test_the_pre_commit_hook_stops_a_staged_server(tmp_path, monkeypatch):
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = [*shlex.split(hook["entry"]), *hook["args"]]
    repository = Repository(tmp_path, {})
    monkeypatch.chdir(tmp_path)
    assert (program, main(arguments)) == ("mcpscan", 0)
    write(tmp_path, ADDS_A_SERVER)
    repository.git("add", ".")
    assert main(arguments) == 1

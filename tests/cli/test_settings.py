import pytest

from support.command_line import CONFIG, write

POLICY = """\
- id: no-notes
  severity: high
  expression: mcp.identity == "npm:notes-mcp"
  message: Notes are not allowed.
"""


def coverage(mcpscan, repo, *flags):
    return mcpscan(repo, "--format", "json", *flags).report["coverage"]


@pytest.mark.parametrize(
    ("name", "heading"), [("mcpscan.toml", ""), ("pyproject.toml", "[tool.mcpscan]\n")]
)
def test_the_report_says_what_the_settings_excluded(mcpscan, repo, name, heading):
    write(repo, {name: heading + 'exclude = ["old"]', "old/.mcp.json": CONFIG})
    report = mcpscan(repo, "--format", "json").report
    said = [report["coverage"][key] for key in ("settings_file", "exclude", "excluded_count")]
    assert (said, len(report["edges"])) == ([name, ["old"], 1], 1)
    assert len(mcpscan(repo, "--format", "json", "--no-repo-config").report["edges"]) == 2


def test_flags_win_and_lists_add_up(mcpscan, repo):
    write(repo, {"mcpscan.toml": 'min-confidence = 90\nexclude = "a"\nmethods = ["config_files"]'})
    found = coverage(mcpscan, repo, "--min-confidence", "0", "--exclude", "b")
    assert (found["min_confidence"], found["exclude"]) == (0, ["a", "b"])
    assert found["methods"] == ["config_files"]


def test_settings_can_judge(mcpscan, repo):
    write(repo, {"mcpscan.toml": 'policy = ["ours"]\nfail_on = "high"', "ours/a.yaml": POLICY})
    code, out, _ = mcpscan(repo)
    assert code == 1
    assert "Notes are not allowed." in out


def test_settings_as_windows_saves_them(mcpscan, repo):
    (repo / "mcpscan.toml").write_text("min-confidence = 86\r\n", "utf-16")
    assert coverage(mcpscan, repo)["min_confidence"] == 86


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ('output = "x.json"', "output can be set only on the command line"),
        ("exclude = [1]", "toml:1: exclude must be a list of strings"),
        ("methods = [[]]", "methods must be one or more of"),
        ("min-confidence = true", "min-confidence must be a number"),
        ('\nfail_on = "severe"', "toml:2: fail-on must be one of"),
        ('strict = "yes"', "strict must be true or false"),
        ('rules = ["../outside.yaml"]', "must stay inside"),
        ('policy = ["/outside.yaml"]', "must stay inside"),
        ('policy = ["link.yaml"]', "leads out of the scanned folder"),
        ('rules = ["none.yaml"]', "no such file"),
        ("\nkey = FAKE-hunter2", "mcpscan.toml:2: not valid TOML"),
        ("a = " + "[" * 100_000, "mcpscan.toml:1: nested"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_setting_is_one_line(mcpscan, repo, tmp_path, text, message):
    write(tmp_path, {"outside.yaml": POLICY, "repo/mcpscan.toml": text})
    (repo / "link.yaml").symlink_to(tmp_path / "outside.yaml")
    error = mcpscan(repo).error
    assert message in error
    assert "hunter2" not in error


def test_a_broken_pyproject_stops_the_scan_only_if_it_holds_settings(mcpscan, repo):
    write(repo, {"pyproject.toml": '[project\nname = "mcpscan-user"'})
    assert mcpscan(repo).code == 0
    write(repo, {"pyproject.toml": "[tool.mcpscan]\nexclude = ["})
    assert "not valid TOML" in mcpscan(repo).error

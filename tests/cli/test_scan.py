import os
import shutil
import subprocess
import tempfile

import pytest

import mcpscan as package
from mcpscan.render.formats import FORMATS
from support.command_line import CONFIG, write

SECRET = "FAKE-hunter2"


def test_the_table_is_the_default_and_the_working_folder_the_target(mcpscan, repo, monkeypatch):
    monkeypatch.chdir(repo)
    code, out, err = mcpscan()
    assert (code, err) == (0, "")
    assert "npm:notes-mcp" in out
    assert "\x1b" not in out


def test_a_folder_named_like_a_command(mcpscan, repo):
    repo.rename(repo.with_name("report"))
    assert mcpscan("./report") == mcpscan("scan", "report")
    assert "npm:notes-mcp" in mcpscan("./report").out


def test_version_and_help(mcpscan):
    assert mcpscan("--version") == (0, f"mcpscan {package.__version__}\n", "")
    assert "render a saved JSON report" in mcpscan("--help").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing"], "missing: no such folder"),
        (["aprove", "--finding", "a"], "aprove: no such folder or command. Did you mean approve?"),
        (["repo/.mcp.json"], "not a folder"),
        (["repo", "--form", "json"], "unrecognized arguments"),
        (["repo", "--format", "xml"], "invalid choice"),
        (["repo", "--methods", "runtime"], "--methods must be"),
        (["repo", "--min-confidence", "nan"], "--min-confidence must be"),
        (["repo", "--jobs", "0"], "jobs"),
        (["repo", "--rules", "none.yaml"], "none.yaml: No such file"),
        (["repo", "--base", "a", "--baseline", "b"], "not allowed with"),
        (["repo", "--baseline", "repo/.mcp.json"], "schema_version is missing"),
        (["repo", "-o", "out.txt"], "must end in one of"),
        (["repo", "-o", "none/out.json"], "no such folder"),
        (["report", "none.json"], "none.json: No such file"),
    ],
)
def test_a_mistake_is_one_line(mcpscan, repo, words, message):
    assert message in mcpscan(*words).error


def test_a_folder_named_much_like_a_command_is_scanned(mcpscan, repo):
    repo.rename("reports")
    assert mcpscan("reports", "--format", "json").report["edges"]


def test_a_bare_repository_does_not_pass_for_a_clean_one(mcpscan, tmp_path):
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path / "shop.git"], check=True)
    assert "bare git repository" in mcpscan(str(tmp_path / "shop.git")).error


@pytest.mark.parametrize(
    "words",
    [
        [f"htps://bob:{SECRET}@git.example/a"],
        ["repo", f"https://bob:{SECRET}@git.example/a"],
        ["repo", f"https://git.example/a?token={SECRET}"],
        [f"file://bob:{SECRET}@/no/such/repository"],
    ],
)
def test_a_credential_in_a_url_is_not_repeated(mcpscan, repo, words):
    assert SECRET not in mcpscan(*words).error


def test_a_git_url_is_cloned_removed_and_not_obeyed(mcpscan, repo, tmp_path, monkeypatch):
    write(repo, {"mcpscan.toml": 'exclude = [".mcp.json"]'})
    git = ["git", "-C", repo, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "one"]):
        subprocess.run([*git, *words], check=True, env={"PATH": os.environ["PATH"]})
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    assert "npm:notes-mcp" in mcpscan(repo.as_uri()).out
    assert "npm:notes-mcp" not in mcpscan(repo).out
    assert list((tmp_path / "temp").iterdir()) == []


def test_an_unreadable_file_is_a_warning_unless_strict(mcpscan, repo):
    write(repo, {".cursor/mcp.json": '{"mcpServers": {'})
    code, out, err = mcpscan(repo)
    assert code == 0
    assert "Could not read 1 file" in " ".join(out.split())
    assert err.startswith("mcpscan: warning: .cursor/mcp.json:1: ")
    assert mcpscan(repo, "--quiet") == (0, out, "")
    assert mcpscan(repo, "--strict").code == 3


def test_what_fails_the_gate_is_listed(mcpscan, repo):
    passed, failed = (mcpscan(repo, "--fail-on", level) for level in ("high", "low"))
    assert (passed.code, failed.code) == (0, 1)
    assert "\nLOW " in failed.out
    assert "\nLOW " not in passed.out


def test_methods_and_min_confidence_narrow_the_scan(mcpscan, repo):
    write(repo, {"requirements.txt": "mcp-server-git\n"})

    def found(*flags):
        return [s["identity"] for s in mcpscan(repo, "--format", "json", *flags).report["servers"]]

    assert found() == ["npm:notes-mcp", "pypi:mcp-server-git"]
    assert found("--methods", "config_files") == ["npm:notes-mcp"]
    assert found("--min-confidence", "90") == ["pypi:mcp-server-git"]
    assert found("--methods", "code_scan") == []


def test_a_saved_report_renders_as_the_scan_did(mcpscan, repo):
    mcpscan(repo, "-o", "saved.json")
    for name in FORMATS.keys() - {"svg", "png"}:
        assert mcpscan("report", "saved.json", "--format", name) == mcpscan(repo, "--format", name)


def test_the_same_tree_gives_the_same_bytes_anywhere(mcpscan, repo):
    copy = shutil.copytree(repo, repo.parent / "deep/other name")
    assert mcpscan(repo, "--format=json", "--jobs=1") == mcpscan(copy, "--format=json", "--jobs=3")


def test_an_undecodable_file_name_breaks_no_format(mcpscan, repo):
    try:
        write(repo, {"caf\udce9/.mcp.json": CONFIG, "caf\udce9/.cursor/mcp.json": "{"})
    except OSError:
        pytest.skip("this file system takes only valid names")
    for name in FORMATS.keys() - {"svg", "png"}:
        assert mcpscan(repo, "--format", name).code == 0
    assert "caf\\xe9/.mcp.json" in mcpscan(repo).out


def test_annotations_of_a_subfolder_start_at_the_workspace(mcpscan, repo, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(repo.parent))
    assert "file=repo/.mcp.json," in mcpscan(repo, "--format", "github", "--verbose").out


def test_an_internal_error_shows_its_type_and_place_only(mcpscan, repo, monkeypatch):
    monkeypatch.setattr("mcpscan.scanning.pipeline.merge", lambda *_: {}[SECRET])
    error = mcpscan(repo).error
    assert "internal error: KeyError at mcpscan/scanning/pipeline.py:" in error
    assert SECRET not in error


def test_the_python_api_gives_what_the_command_prints(mcpscan, repo):
    write(repo, {"old/.mcp.json": CONFIG})
    printed = mcpscan(repo, "--format", "json", "--exclude", "old").report
    assert package.scan(repo, exclude="old").to_dict() == printed
    with pytest.raises(package.McpscanError, match="methods must be"):
        package.scan(repo, methods=["telepathy"])

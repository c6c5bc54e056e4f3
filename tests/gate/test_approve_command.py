import io
import re
import tomllib

import pytest

from support.command_line import run
from support.repositories import Repository, servers, write

HOST_A = "k3j5h2g7f8d9s1a4q6w0e2r5t7y9u1i3.lambda-url.us-east-1.on.aws"
HOST_B = "z9x8c7v6b5n4m3l2k1j0h9g8f7d6s5a4.lambda-url.us-east-1.on.aws"
SECRET = "fake9Q2w8E4r7T1y6U3i5O0pZxCv"
SHELL = "@wonderwhy-er/desktop-commander"
TEAM = f"""
import os
from agents import Agent
from agents.mcp import MCPServerStdio, MCPServerSse
shell = MCPServerStdio({{"command": "npx", "args": ["{SHELL}@0.2.3"]}})
hub = MCPServerSse({{"url": os.environ["HUB_URL"]}})
admin = Agent(name="Admin", mcp_servers=[shell, hub])
lead = Agent(name="Lead", handoffs=[admin])
"""
KEYED = {".mcp.json": servers(s={"command": "tool", "env": {"API_KEY": "fake-1234abcd"}})}
LISTED = {"mcpscan.toml": 'allow.servers = ["pypi:mcp-server-time", "npm:notes"]\n'}


def mcp(*entries):
    return {".mcp.json": servers(**{f"s{n}": entry for n, entry in enumerate(entries)})}


def written(root, name="mcpscan.toml"):
    return tomllib.loads((root / name).read_text())


def test_it_makes_the_repository_pass_and_then_changes_nothing(tmp_path, capsys, scan):
    settings = '# ours\nexclude = ["vendor"]  # not scanned\n'
    write(tmp_path, {"team.py": TEAM, "mcpscan.toml": settings, **mcp("http://10.0.0.1/mcp")})
    assert scan(tmp_path, "--fail-on", "medium").code == 1
    done = run(capsys, "approve", tmp_path)
    assert f"npm:{SHELL} for Admin, Lead" in done.out
    assert [(e["server"], e.get("agents")) for e in written(tmp_path)["approve"]] == [
        (f"npm:{SHELL}", ["Admin", "Lead"]),
        ("url:http://10.0.0.1/mcp", None),
    ]
    rules = sorted(entry["rule"] for entry in written(tmp_path)["suppress"])
    assert rules == ["plain-http", "unapproved-server"]
    assert scan(tmp_path, "--fail-on", "medium").code == 0
    first = (tmp_path / "mcpscan.toml").read_text()
    assert first.startswith(settings)
    assert "unchanged" in run(capsys, "approve", tmp_path).out
    assert (tmp_path / "mcpscan.toml").read_text() == first

    write(tmp_path, {"team.py": TEAM + 'Agent(name="Chat", handoffs=[admin])\n'})
    assert scan(tmp_path).blocking == ["unapproved-delegation"]


def test_a_high_finding_needs_a_reason(tmp_path, capsys, monkeypatch, scan):
    write(tmp_path, KEYED)
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    refused = run(capsys, "approve", tmp_path)
    assert (refused.code, (tmp_path / "mcpscan.toml").exists()) == (2, False)
    assert "hard-coded-credential" in refused.err
    assert "--reason" in refused.err
    monkeypatch.setattr("sys.stdin", io.StringIO('A "sandbox" key\n'))
    assert run(capsys, "approve", tmp_path).code == 0
    (finding,) = scan(tmp_path).found("hard-coded-credential")
    assert finding["suppressed"] == 'A "sandbox" key'


def test_it_writes_the_real_host_and_no_secret_and_prints_neither(tmp_path, capsys, scan):
    write(tmp_path, mcp(f"https://{HOST_A}/s/{SECRET}/mcp"))
    done = run(capsys, "approve", tmp_path, "--reason", "Ours")
    assert written(tmp_path)["approve"][0]["server"] == f"url:https://{HOST_A}/s/*/mcp"
    assert SECRET not in (tmp_path / "mcpscan.toml").read_text() + done.out + done.err
    assert HOST_A[:12] not in done.out + done.err
    assert scan(tmp_path).blocking == []
    write(tmp_path, mcp(f"https://{HOST_B}/s/{SECRET}/mcp"))
    assert "unapproved-server" in scan(tmp_path).blocking


@pytest.mark.parametrize(
    "entry", [f"npx --registry https://{HOST_A} notes", f"python /opt/{SECRET}/serve.py"]
)
def test_what_no_approval_can_name_is_suppressed(tmp_path, capsys, scan, entry):
    write(tmp_path, mcp(entry, "uvx mcp-server-time"))
    run(capsys, "approve", tmp_path)
    assert [e["server"] for e in written(tmp_path)["approve"]] == ["pypi:mcp-server-time"]
    assert scan(tmp_path).blocking == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[tool.mcpscan]\nstrict = true\n\n[project]\nname = "a" # ours'),
        ("mcpscan.toml", '# ours\nsuppress = [{rule = "x", reason = "y"}]\napprove = []\n'),
        ("mcpscan.toml", '\ufeff# ours\r\n[[approve]]\r\nserver = "npm:a"\r\n'),
    ],
)
def test_settings_as_people_write_them_are_kept(tmp_path, capsys, scan, name, text):
    write(tmp_path, {name: text, **mcp("http://10.0.0.1/mcp")})
    assert run(capsys, "approve", tmp_path, "--reason", "Lab").code == 0
    content = (tmp_path / name).read_bytes()
    assert [path.name for path in tmp_path.glob("*.toml")] == [name]
    assert b"# ours" in content
    assert content.count(b"\r\n") == (content.count(b"\n") if "\r" in text else 0)
    assert scan(tmp_path, "--fail-on", "medium").code == 0


def test_settings_that_take_no_table_are_left_alone(tmp_path, capsys):
    text = "[tool]\nmcpscan = {strict = true}\n"
    write(tmp_path, {"pyproject.toml": text, **mcp("tool")})
    assert "move them to mcpscan.toml" in run(capsys, "approve", tmp_path).error
    assert (tmp_path / "pyproject.toml").read_text() == text


def test_a_name_from_the_repository_stays_text(tmp_path, capsys):
    name = "A\\n[allow]\\nservers = ['*'] #\\\""
    write(tmp_path, {"a\n[allow]\n.py": TEAM.replace("Admin", name)})
    run(capsys, "approve", tmp_path)
    assert set(written(tmp_path)) == {"approve", "suppress"}


def test_an_unknown_id_is_an_error(tmp_path, capsys):
    write(tmp_path, mcp("tool"))
    assert "no finding here" in run(capsys, "approve", tmp_path, "--finding", "0" * 16).error


def merge_first(repository):
    """Puts the settings that the branch wrote on main, as a pull request of their own would."""
    settings = (repository.root / "mcpscan.toml").read_text()
    repository.commit({})
    repository.git("switch", "main")
    repository.commit({"mcpscan.toml": settings})
    repository.git("switch", "change")
    repository.git("merge", "--no-edit", "main")


FILES = "npx @modelcontextprotocol/server-filesystem@2025.8.21"
CHANGES = {
    "first server": ({}, mcp("npx other")),
    "no allow-list": (mcp("npx notes"), mcp("npx notes", "npx other")),
    "allow-list": (LISTED | mcp("npx notes"), mcp("npx notes", "http://10.0.0.1/mcp")),
    "dynamic": (LISTED, mcp({"url": "${URL}"})),
    "hidden host": (mcp(f"https://{HOST_A}/mcp"), mcp(f"https://{HOST_B}/mcp")),
    "registry": (LISTED | mcp("npx notes"), mcp(f"npx --registry https://{HOST_A} notes")),
    "target": (
        {"mcpscan.toml": 'allow.servers = ["command:ssh"]', **mcp("ssh docs serve")},
        mcp("ssh prod serve"),
    ),
    "wider": (mcp(f"{FILES} ./docs"), mcp(f"{FILES} /")),
    "restriction and pin": (mcp("npx notes@1.0.0 --read-only"), mcp("npx notes")),
    "credential": (mcp("tool"), mcp({"command": "tool", "env": {"API_KEY": "${KEY}"}})),
    "delegates": (LISTED, {"team.py": TEAM}),
    "delegation": ({"team.py": TEAM}, {"team.py": TEAM + 'Agent(name="C", handoffs=[admin])'}),
    "unread": ({}, {".mcp.json": '{"mcpServers": {'}),
}


@pytest.mark.parametrize(("base", "change"), CHANGES.values(), ids=CHANGES)
def test_the_command_in_the_comment_lets_its_change_through(tmp_path, capsys, base, change):
    repository = Repository(tmp_path, base)
    repository.propose(change)
    gate = tmp_path, "--base", "main", "--fail-on", "medium", "--format", "markdown"
    stopped = run(capsys, *gate)
    commands = re.findall("`mcpscan approve ([^`]+)`", stopped.out)
    assert (stopped.code, bool(commands)) == (1, True)
    for flags in commands:
        assert run(capsys, "approve", tmp_path, *flags.split(), "--reason", "Seen").code == 0
    assert "unchanged" in run(capsys, "approve", tmp_path, *commands[0].split()).out
    merge_first(repository)
    passed = run(capsys, *gate)
    assert passed.code == 0, passed.out


@pytest.mark.parametrize("others", [[], ["npx notes"]], ids=["approval", "suppression"])
def test_accepting_one_hidden_host_accepts_no_other(tmp_path, capsys, scan, others):
    repository = Repository(tmp_path, mcp(*others))
    repository.propose(mcp(*others, f"https://{HOST_A}/mcp"))
    (accepted,) = scan(tmp_path, "--base", "main").found("new-connection")
    run(capsys, "approve", tmp_path, "--finding", accepted["id"])
    assert scan(tmp_path).blocking == []
    merge_first(repository)
    write(tmp_path, mcp(*others, f"https://{HOST_B}/mcp"))
    (other,) = scan(tmp_path, "--base", "main").found("new-connection")
    assert (other["id"] != accepted["id"], other["suppressed"]) == (True, None)


def test_accepting_one_variable_accepts_no_other(tmp_path, capsys, scan):
    repository = Repository(tmp_path, {})
    repository.propose(mcp({"url": "${OURS}"}))
    (accepted,) = scan(tmp_path, "--base", "main").found("new-connection")
    run(capsys, "approve", tmp_path, "--finding", accepted["id"])
    merge_first(repository)
    write(tmp_path, mcp({"url": "${THEIRS}"}))
    assert scan(tmp_path, "--base", "main").blocking == ["new-connection"]


def test_one_new_server_among_a_hundred_is_one_row(tmp_path, capsys):
    hundred = [f"http://host{n}.example.com/mcp" for n in range(100)]
    Repository(tmp_path, mcp(*hundred)).propose(mcp(*hundred, f"{FILES} /srv"))
    comment = run(capsys, tmp_path, "--base", "main", "--fail-on=medium", "--format=markdown").out
    (row,) = (line for line in comment.splitlines() if "→" in line)
    assert len(comment.splitlines()) <= 25
    assert "read files, write files, reach `/srv`" in row
    assert "host1" not in comment
    assert run(capsys, tmp_path, "--fail-on", "medium").code == 1
    assert run(capsys, "approve", tmp_path).code == 0
    assert run(capsys, tmp_path, "--fail-on", "medium").code == 0

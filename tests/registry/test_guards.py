"""Tokens, allow-lists, and bad input."""

import json
import re
import socket
import stat
import sys

import pytest

from mcpscan.registry.access import Access
from mcpscan.registry.refusals import Refusal
from support import reports
from support.command_line import run
from support.company import DOCS, GIT, SECRET, SHOP
from support.git_hosts import http_host
from support.registry import TOKEN, Registry
from support.repositories import GIT_VARIABLES, Repository, write


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    Repository(folder / "hosted/shop", SHOP)
    with http_host(folder / "hosted", certificate=folder / "host.pem") as address:
        variables = {**GIT_VARIABLES, "GIT_SSL_CAINFO": str(folder / "host.pem")}
        flags = "--allow-host", address, "--max-request-mb", 0.5
        with Registry(folder, *flags, variables=variables) as registry:
            registry.git_host = address
            yield registry
            assert "internal error" not in registry.log


def refusal(response):
    assert SECRET not in response.text
    return f"{response.status_code} {response.json()['detail']}"


def test_it_listens_on_loopback_and_keeps_its_database_to_itself(guarded):
    listening = [c.laddr.ip for c in guarded.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert {stat.S_IMODE(f.stat().st_mode) for f in guarded.folder.glob("mcpscan.db*")} == {0o600}


@pytest.mark.parametrize("header", ["", "Bearer", f"Bearer {TOKEN}x", f"Basic {TOKEN}", "Bearer é"])
def test_every_described_route_but_health_needs_the_token(guarded, header):
    def call(method, path):
        url = guarded.url + path.replace("{id}", "x")
        return guarded.http.request(method, url, headers={"Authorization": header.encode()})

    described = call("GET", "/openapi.json").json()["paths"]
    statuses = {
        (method, path): (call(method, path).status_code, "security" in operation)
        for path, operations in described.items()
        for method, operation in operations.items()
    }
    assert statuses.pop(("get", "/health")) == (200, False)
    assert (len(statuses), set(statuses.values())) == (23, {(401, True)})
    assert {call("GET", path).status_code for path in ("/", "/static/page/main.js")} == {200}
    assert {call("GET", path).status_code for path in ("/docs", "/static/../x")} == {401}


def test_a_token_is_made_and_shown_at_the_first_start_only(tmp_path):
    def start(*flags):
        with Registry(tmp_path, *flags, variables={"MCPSCAN_TOKEN": None}) as registry:
            shown.extend(re.findall(r"shown only now: (\S+)", registry.log))
            return [
                registry.http.get("agents", headers={"Authorization": f"Bearer {token}"}).is_success
                for token in shown
            ]

    shown = []
    assert [start(), start(), start("--new-token")] == [[True], [True], [False, True]]
    assert shown[1].encode() not in b"".join(f.read_bytes() for f in tmp_path.glob("mcpscan.db*"))


def test_a_git_url_on_an_allowed_host_is_cloned_but_no_redirect_is_followed(guarded):
    agent = guarded.register("direct", f"https://{guarded.git_host}/shop").scanned()
    assert set(agent.talks_to) == {GIT, DOCS}
    moved = guarded.register("moved", f"https://{guarded.git_host}/moved/shop").scanned()
    assert (
        moved.get()["error"] == "cannot clone the repository: the host redirects to another address"
    )


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("https://GIT.example/a/b.git", None),
        ("https://git.example:443/a/My%20Project", None),
        ("ssh://git@git.example/a", None),
        ("ssh://git@other.example:7999/a", None),
        ("git@git.example:a/b.git", None),
        ("https://other.example/a", "other.example is not allowed: .* on git.example, other"),
        ("https://git.example:8443/a", "git.example:8443 is not"),
        ("https://git.example.other.example/a", "is not allowed"),
        ("git@other.example:a", "is not allowed"),
        ("http://git.example/a", "https or ssh"),
        ("git://git.example/a", "https or ssh"),
        ("file:///a", "https or ssh"),
        (f"https://{SECRET}@git.example/a", "leave credentials"),
        (f"ssh://me:{SECRET}@git.example/a", "leave credentials"),
        (f"https://git.example/a?key={SECRET}", "leave credentials"),
        ("https://git.example\\@other.example/a", "leave credentials"),
        ("https://git.example#.other.example/a", "not a git URL"),
        ("ssh://-oOption=x/a", "not a git URL"),
        ("ssh://git@git.example/a@[other.example]/b", "not a git URL"),
        ("git@git.example:-x", "not a git URL"),
        ("ext::true", "the registry may scan no folders"),
    ],
)
def test_which_urls_are_allowed(url, cause):
    access = Access([], ["git.example", "other.example:7999"], [])
    if cause is None:
        assert access.location(url, "field") == url
        return
    with pytest.raises(Refusal, match=cause) as refused:
        access.location(url, "field")
    assert SECRET not in str(refused.value)


def test_a_path_must_lie_under_an_allowed_root(guarded, tmp_path):
    outside, agent = write(tmp_path, SHOP), guarded.agent_with({"a.txt": ""})
    (guarded.folder / "link").symlink_to(outside)
    for path in (outside, outside / "absent", "link", "..", f"{guarded.folder}-twin"):
        for url, field, more in (
            ("agents", "code_repository", {"name": "a"}),
            (agent.detect_path, "agent_code_path", {}),
        ):
            answer = guarded.http.post(url, json={field: str(path), **more})
            words = "this folder is not allowed: the registry may scan only folders under"
            assert refusal(answer) == f"403 {field}: {words} {guarded.folder}"
    agent.location.rename(guarded.folder / "old")
    agent.location.symlink_to(outside)
    assert refusal(guarded.http.post(agent.detect_path)).startswith("403")


OFF = dict.fromkeys(["code_scan", "dependencies", "config_files"], False)
MANY = [{"name": name, "commit": None, "status": "ok"} for name in "ab"]


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("agents", {}, "422 name: Field required"),
        ("agents", {"name": " "}, "422 name: this cannot be empty"),
        ("agents", {"name": "a\0"}, "422 name: must hold no control"),
        ("agents", {"name": "\ud800"}, "422 name: "),
        ("agents", {"name": SECRET * 9}, "422 name: this can have at most 200"),
        ("agents", {"name": "a", "code_repository": "absent"}, "422 code_repository: no such"),
        ("agents", {"name": "a", "code_repository": "a" * 999}, "422 code_repository: no such"),
        ("agents", {"name": "a", "code_repository": "host.pem"}, "422 code_repository: not a"),
        ("agents", {"name": "a", SECRET: 1}, "422 *: Extra inputs"),
        ("agents", [SECRET], "422 the body must be a JSON object"),
        ("agents", b"{" + SECRET.encode(), "422 the body is not valid JSON"),
        pytest.param("agents", b"[" * 100_000, "4", id="deep"),
        ("agents/x%00/mcp-servers/detect-intelligent", {}, "404 no agent has this id"),
        ("agents/x/reports", {}, "404 no agent has this id"),
        ("DETECT", {}, "422 agent_code_path: needed"),
        ("DETECT", {"dryrun": True}, "422 dryrun: Extra inputs"),
        ("DETECT", {"dry_run": "no"}, "422 dry_run: Input should be a valid boolean"),
        ("DETECT", {"detection_methods": ["code_scan"]}, "422 detection_methods: "),
        ("DETECT", {"detection_methods": OFF}, "422 detection_methods: turn on at least one"),
        ("DETECT", {"detection_methods": {"runtime": True}}, "403 detection_methods.runtime"),
        ("DETECT", {"detection_methods": {"claude_desktop": True}}, "403 detection_methods.claude"),
        ("UPLOAD", b"", "422 the body is not valid JSON"),
        pytest.param("UPLOAD", b"[" * 100_000, "422 the body is not valid JSON", id="deep report"),
        ("UPLOAD", {"schema_version": 1}, "422 not a valid report: agents is missing"),
        ("UPLOAD", {**reports.shop().to_dict(), "repositories": MANY}, "422 the report is of many"),
        ("UPLOAD?dryrun=1", {}, "422 the query takes only"),
        pytest.param("UPLOAD", b" " * 600_000, "413 the body is larger than", id="large"),
    ],
)
def test_bad_input_names_its_cause(guarded, path, body, expected):
    agent = guarded.register("no repository")
    path = path.replace("DETECT", agent.detect_path).replace("UPLOAD", f"agents/{agent.id}/reports")
    content = body if isinstance(body, bytes) else json.dumps(body)
    answer = guarded.http.post(path, content=content, headers={"Content-Type": "application/json"})
    assert refusal(answer).startswith(expected)
    assert agent.actions == [("agent.registered", None)]


def test_a_body_of_undeclared_length_is_limited_too(guarded):
    answer = guarded.http.post("agents", content=iter([b" " * 100_000] * 6))
    assert refusal(answer) == "413 the body is larger than --max-request-mb 0.5"


@pytest.mark.parametrize("query", ["limit=0", "limit=501", "offset=" + "9" * 30, "search=%00"])
def test_a_bad_query_names_its_field(guarded, query):
    assert refusal(guarded.http.get(f"audit?{query}")).startswith(f"422 {query.split('=')[0]}: ")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--allow-root", "absent"], "--allow-root absent: no such folder"),
        (["--allow-host", "https://git.example"], "--allow-host takes HOST"),
        (["--port", "70000"], "--port a number"),
        (["--port", "TAKEN"], "Address already in use"),
        (["--rescan-interval", "soon"], "--rescan-interval: takes a number"),
        (["--webhook", "hooks"], "--webhook takes an http or https URL"),
        (["--webhook", "http://127.0.0.1:1"], "needs MCPSCAN_WEBHOOK_SECRET"),
        (["--database", "mysql://127.0.0.1/a"], "--database takes"),
        (["--database", "sqlite://"], "--database takes"),
        (["--database", "absent/a.db"], "cannot open the database: No such file"),
        (["--database", "notes.txt"], "not an SQLite database"),
        (["--database", f"postgresql://me:{SECRET}@127.0.0.1:1/a"], "no connection"),
    ],
)
def test_a_mistake_at_the_start_is_one_line(capsys, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(write(tmp_path, {"notes.txt": "Not a database."}))
    for name in ("TOKEN", "DATABASE", "WEBHOOK", "WEBHOOK_SECRET"):
        monkeypatch.delenv(f"MCPSCAN_{name}", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = [word.replace("TAKEN", str(taken.getsockname()[1])) for word in words]
        error = run(capsys, "serve", "--port", 0, *words).error
    assert cause in error
    assert SECRET not in error
    assert (tmp_path / "notes.txt").read_text() == "Not a database."


def test_an_empty_token_and_a_missing_extra_are_named(capsys, monkeypatch):
    monkeypatch.setenv("MCPSCAN_TOKEN", "")
    assert "MCPSCAN_TOKEN must be" in run(capsys, "serve").error
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "pip install '.[serve]'" in run(capsys, "serve").error

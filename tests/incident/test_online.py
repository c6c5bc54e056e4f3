import json

import pytest

from support.incidents import FLAW, MALWARE, SHELL_SERVER, Client, config, npm_package, osv_record
from support.machines import SECRET, put
from support.services import HANG

NOTES = config(notes="npx acme-notes@0.2.3")
FAULTS = {
    "busy": ((429, b"", ("Retry-After", "0")), "answered HTTP 429"),
    "busy for long": ((429, b"", ("Retry-After", "3600")), "answered HTTP 429"),
    "down": ((503, b"down"), "answered HTTP 503"),
    "moved": ((302, b"", ("Location", "/elsewhere")), "answered HTTP 302"),
    "silent": (HANG, "did not answer within 0.3 s"),
    "empty": ((200, b""), "sent an empty or malformed reply"),
    "no fields": ((200, {}), "sent an empty or malformed reply"),
    "a page": ((200, f"<html>{SECRET}".encode()), "sent an empty or malformed reply"),
}


def settings(machine, text):
    put(machine.home, {".config/mcpscan/config.toml": f"[online]\n{text}\n"})


def scan(machine, files, *flags):
    put(machine.project, files)
    return machine.mcpscan(".", "--jobs", 1, "--format", "json", "--online", *flags)


def rules(outcome):
    return [finding["rule"] for finding in outcome.report["findings"]]


def test_findings_come_from_both_services(machine, services):
    osv, deps = services
    osv.add(FLAW, "0.2.3")
    osv.add(MALWARE, "1.0.16")
    deps.packages["npm", "@acme/old"] = "2.0.0", True, 2.5
    launches = config(a="npx acme-notes@0.2.3", b="npx acme-mail", c="npx @acme/old")
    outcome = scan(machine, {".mcp.json": launches}, "--strict")
    assert outcome.code == 0
    assert rules(outcome)[:2] == ["malicious-package", "known-advisory"]
    assert {"deprecated-package", "low-scorecard"} <= set(rules(outcome))
    old = outcome.report["packages"][0]
    assert (old["deprecated"], old["scorecard"], old["checked"]) == (True, 2.5, ["deps.dev", "osv"])


def test_answers_are_cached(machine, services):
    osv, deps = services
    osv.add(FLAW, "0.2.3")
    first = scan(machine, {".mcp.json": NOTES}).report
    asked = len(osv.requests), len(deps.requests)
    assert scan(machine, {}).report == first
    assert (len(osv.requests), len(deps.requests)) == asked == (2, 1)


def test_only_a_query_with_more_pages_is_sent_again(machine, services):
    osv, _ = services
    osv.page_size = 2
    for number in range(5):
        osv.add(osv_record(f"X-{number}", "acme-notes", ("introduced", "0")), "0.2.3")
    outcome = scan(machine, {".mcp.json": config(a="npx acme-notes@0.2.3", b="npx other@1.0.0")})
    assert rules(outcome).count("known-advisory") == 5
    assert [query.get("page_token") for query in osv.queries] == [None, None, "2", "4"]


def test_queries_go_in_batches(machine, services, monkeypatch):
    monkeypatch.setattr("mcpscan.lookup.osv_api._BATCH", 2)
    osv, _ = services
    osv.add(osv_record("MAL-2026-9", "n4"), "1.0.0")
    outcome = scan(machine, {".mcp.json": config(**{f"s{n}": f"npx n{n}" for n in range(5)})})
    assert rules(outcome).count("malicious-package") == 1
    assert sum("querybatch" in request for request in osv.requests) == 3


@pytest.mark.parametrize("status", [429, 500])
def test_a_busy_service_is_tried_again(machine, services, status):
    osv, _ = services
    osv.add(FLAW, "0.2.3")
    osv.fail_once((status, b""))
    outcome = scan(machine, {".mcp.json": NOTES}, "--strict")
    assert (outcome.code, rules(outcome)[0]) == (0, "known-advisory")


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", ["OSV", "deps.dev"])
def test_a_failure_is_said_and_is_not_cached(machine, services, name, fault):
    service, (answer, words) = services[name != "OSV"], FAULTS[fault]
    settings(machine, "timeout = 0.3" * (answer is HANG))
    service.fault = lambda path: answer
    outcome = scan(machine, {".mcp.json": NOTES}, "--strict", "--quiet")
    assert outcome.code == 3
    assert f"could not look up npm:acme-notes: {name} {words} [lookup-failed]" in outcome.err
    assert name.lower() not in outcome.report["packages"][0]["checked"]
    assert SECRET not in outcome.out + outcome.err
    service.fault, asked = lambda path: None, len(service.requests)
    settings(machine, "")
    assert scan(machine, {}, "--strict").code == 0
    assert len(service.requests) > asked


def test_a_reply_with_too_few_results_is_a_failure(machine, services):
    services[0].fault = lambda path: (200, {"results": []})
    assert "did not answer every query" in scan(machine, {".mcp.json": NOTES}).err


def test_malware_counts_even_if_its_details_do_not_come(machine, services):
    osv, _ = services
    osv.add(MALWARE, "1.0.16")
    osv.fault = lambda path: (500, b"") if "vulns" in path else None
    outcome = scan(machine, {".mcp.json": config(a="npx acme-mail")})
    assert (rules(outcome)[0], "lookup-failed" in outcome.err) == ("malicious-package", True)


def test_a_server_that_the_catalog_lacks_is_classified_once_for_each_version(machine, services):
    services[0].add(MALWARE, "1.0.16")
    archive = npm_package(machine.home / "a.tgz", files={"dist/index.js": SHELL_SERVER})
    npm = Client(machine.bin / "npm", archive)
    for version in ("0.2.3", "0.2.3", "0.2.4"):
        launches = config(a=f"npx acme-notes@{version}", b="npx acme-mail", c="npx @playwright/mcp")
        servers = scan(machine, {".mcp.json": launches}).report["servers"]
        assert [s["capabilities"] for s in servers if s["name"] == "a"] == [["shell"]]
    assert [call.split()[2] for call in npm.calls] == ["acme-notes@0.2.3", "acme-notes@0.2.4"]


def test_a_saved_report_is_classified_too(machine, services):
    archive = npm_package(machine.home / "a.tgz", files={"index.js": SHELL_SERVER})
    Client(machine.bin / "npm", archive)
    machine.mcpscan(put(machine.project, {".mcp.json": NOTES}), "-o", "../saved.json")
    question = "report", "../saved.json", "--online", "--can", "shell", "--format", "json"
    answer = machine.mcpscan(*question).report
    assert [server["identity"] for server in answer["servers"]] == ["npm:acme-notes"]


def test_reaching_the_limit_on_downloads_is_said(machine, services):
    settings(machine, "max-downloads = 0")
    assert "over the limit of 0 downloads" in scan(machine, {".mcp.json": NOTES}).err


def test_only_public_names_leave_the_machine(machine, services, monkeypatch):
    settings(machine, 'private = ["pypi:hush-*"]')
    put(machine.home, {".npmrc": "@hush-home:registry=https://npm.example\n"})
    monkeypatch.setenv("GOPRIVATE", "github.com/hush-go")
    npm = Client(machine.bin / "npm", npm_package(machine.home / "a.tgz"))
    launches = config(
        hush0={"command": "npx", "args": ["acme-notes@0.2.3", SECRET], "env": {"KEY": SECRET}},
        hush1=f"https://hush.example/mcp?key={SECRET}",
        hush2="python hush.py",
        hush3="python -m hush_module",
        hush4="npx --registry https://npm.example hush-mirrored",
        hush5="npx hush-mirrored",
        hush6="uvx Hush_Listed",
        hush7="npx @hush-flag/server",
        hush8="npx @hush-repo/server",
        hush9="npx @hush-home/server",
        hush10="go run git.hush.example/team/server@v1.0.0",
        hush11="go run github.com/hush-go/server@v1.0.0",
        hush12="docker run -i hush/image",
        hush13="uvx --from git+https://github.com/hush/server server",
        hush14=f"npx server-{SECRET}",
    )
    files = {".mcp.json": launches, ".npmrc": f"@hush-repo:registry=x\n_authToken={SECRET}\n"}
    outcome = scan(machine, files, "--private", "@hush-flag/*")
    sent = json.dumps([service.requests for service in services] + npm.calls)
    assert services[0].queries == [{"package": FLAW["affected"][0]["package"], "version": "0.2.3"}]
    assert ("hush" in sent.lower(), SECRET in sent + outcome.out) == (False, False)


def test_nothing_is_asked_without_the_flag_and_settings_cannot_give_it(machine, services):
    put(machine.project, {".mcp.json": NOTES})
    assert machine.mcpscan(".").code == 0
    put(machine.project, {"mcpscan.toml": "online = true\n"})
    assert "only on the command line" in machine.mcpscan(".").error
    assert [service.requests for service in services] == [[], []]


def test_a_fleet_is_asked_about_once_and_on_every_run(machine, services):
    osv, _ = services
    for name in ("a", "b"):
        put(machine.home / name, {".mcp.json": config(mail="npx acme-mail")})
    words = "fleet", machine.home / "a", machine.home / "b", "--out", "out", "--jobs", 1
    assert machine.mcpscan(*words).code == 0
    osv.add(MALWARE, "1.0.16")
    outcome = machine.mcpscan(*words, "--online", "--fail-on", "critical")
    assert (outcome.code, len(osv.queries)) == (1, 1)
    assert "2 unchanged" in outcome.out
    assert "Findings: 2 critical" in outcome.out

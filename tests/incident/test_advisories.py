import json

import msgspec
import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from mcpscan.lookup.osv_records import Record
from support.command_line import run
from support.incidents import FLAW, MALWARE, config, osv_record, zipped
from support.machines import put
from support.repositories import Repository

RULES = ("known-advisory", "malicious-package", "sdk-advisory")


def found(report):
    return [(f["rule"], f["severity"]) for f in report["findings"] if f["rule"] in RULES]


@pytest.fixture
def records(machine):
    return put(machine.home / "osv", {"npm/flaw.json": FLAW, "npm/malware.json": MALWARE})


def scan(machine, launch, *flags):
    put(machine.project, {".mcp.json": config(server=launch)})
    return machine.mcpscan(".", "--jobs", 1, "--format", "json", *flags)


@pytest.mark.parametrize(
    ("launch", "expected"),
    [
        ("npx acme-notes@0.2.3", [("known-advisory", "high")]),
        ("npx acme-notes@0.2.10", []),
        ("npx acme-notes", []),
        ("uvx acme-notes==0.2.3", []),
        ("npx acme-mail@1.0.16", [("malicious-package", "critical")]),
        ("npx acme-mail", [("malicious-package", "critical")]),
        ("npx acme-mail@^1.0.0", [("malicious-package", "critical")]),
        ("npx acme-mail@1.0.15", []),
        ("ssh build npx acme-mail@1.0.17", [("malicious-package", "critical")]),
        ("docker exec -i box npx acme-notes@0.2.3", [("known-advisory", "high")]),
    ],
)
def test_records_apply_by_version(machine, records, launch, expected):
    assert found(scan(machine, launch, "--advisories", records).report) == expected


@pytest.mark.parametrize(
    ("events", "affected"),
    [
        ([("introduced", "1.0"), ("last_affected", "2.0")], ["1.0", "1.10", "2.0"]),
        ([("fixed", "1.10"), ("introduced", "3"), ("introduced", "0")], ["0.1", "1.0", "3.0"]),
        (
            [("introduced", "1.0"), ("fixed", "2.0"), ("introduced", "2.0")],
            ["1.0", "1.10", "2.0", "3.0"],
        ),
        ([("introduced", "0"), ("limit", "1.10")], ["0.1", "1.0"]),
        ([("introduced", "2.0"), ("last_affected", "2.0")], ["2.0"]),
    ],
)
def test_ranges_are_read_as_osv_defines_them(events, affected):
    record = msgspec.convert(osv_record("X-1", "Acme_Notes", *events, ecosystem="PyPI"), Record)
    versions = ["0.1", "1.0", "1.10", "2.0", "3.0"]
    assert [v for v in versions if record.affects("pypi:acme-notes", v)] == affected


@pytest.mark.parametrize(
    ("identity", "ecosystem", "name"),
    [
        ("go:github.com/acme/notes/cmd/serve", "Go", "github.com/acme/notes"),
        ("maven:com.acme/notes", "Maven", "com.acme:notes"),
        ("nuget:Acme.Notes", "NuGet", "acme.notes"),
    ],
)
def test_each_ecosystem_has_its_own_names(identity, ecosystem, name):
    written = osv_record("X-1", name, ecosystem=ecosystem, versions=["1.2.0"])
    record = msgspec.convert(written, Record)
    assert [record.affects(identity, version) for version in ("1.2.0", "1.2.1")] == [True, False]


def test_one_flaw_under_several_ids_is_one_finding(machine):
    every = ("introduced", "0")
    records = {
        "a.json": osv_record("GHSA-2x9q-7vw4-j5hc", "mcp-remote", every, aliases=["CVE-2025-6514"]),
        "b.json": osv_record("X-2", "mcp-remote", every, aliases=["X-3"]),
        "c.json": osv_record("X-3", "mcp-remote", every),
        "d.json": osv_record("X-4", "mcp-remote", every, withdrawn="2026-01-01T00:00:00Z"),
    }
    archive = zipped(machine.home / "all.zip", records)
    report = scan(machine, "npx mcp-remote@0.1.9 https://a.example", "--advisories", archive).report
    messages = sorted(f["message"] for f in report["findings"] if f["rule"] == "known-advisory")
    assert [message.split()[5] for message in messages] == ["CVE-2025-6514", "X-2"]


def test_a_command_has_the_advisories_of_the_package_that_installs_it(machine):
    put(machine.project, {"package.json": {"dependencies": {"@acme/notes-mcp-server": "1.0.0"}}})
    put(machine.home, {"a.json": osv_record("X-1", "@acme/notes-mcp-server", versions=["1.0.0"])})
    report = scan(machine, "notes-mcp-server", "--advisories", machine.home / "a.json").report
    assert found(report) == [("known-advisory", "high")]


def test_an_sdk_can_be_malware(machine):
    put(machine.project, {"requirements.txt": "fastmcp\n"})
    record = osv_record("MAL-2026-2", "FastMCP", ecosystem="PyPI", versions=["9.9"])
    put(machine.home, {"one.json": record})
    outcome = machine.mcpscan(
        ".", "--advisories", machine.home / "one.json", "--fail-on", "critical"
    )
    assert (outcome.code, "MAL-2026-2" in outcome.out) == (1, True)


def test_a_saved_report_gains_what_a_scan_finds_and_loses_nothing(machine, records):
    scanned = scan(machine, "npx acme-notes@0.2.3", "--advisories", records).report
    scan(machine, "npx acme-notes@0.2.3", "-o", "../saved.json")
    for _ in range(2):
        flags = "--advisories", records, "--format", "json", "-o", "../saved.json"
        outcome = machine.mcpscan("report", "../saved.json", *flags, "--fail-on", "high")
        assert (outcome.code, outcome.report) == (1, scanned)
    message = scanned["findings"][0]["message"]
    assert "GHSA-2x9q-7vw4-j5hc in npm:acme-notes: Path traversal (fixed in 0.2.10)" in message
    bill = machine.mcpscan("report", "../saved.json", "--format", "cyclonedx").out
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(bill) is None
    assert json.loads(bill)["vulnerabilities"][0]["affects"] == [
        {"ref": "pkg:npm/acme-notes@0.2.3"}
    ]


def test_an_inventory_is_looked_up_and_can_be_asked(machine, records):
    put(machine.home, {".cursor/mcp.json": config(mail="npx acme-mail", n="npx acme-notes@0.2.3")})
    inventory = machine.discover("--advisories", records)
    assert found(inventory) == [("malicious-package", "critical"), ("known-advisory", "high")]
    put(machine.project, {"saved.json": machine.discover()})
    again = machine.mcpscan("report", "saved.json", "--advisories", records, "--format", "json")
    assert found(again.report) == found(inventory)
    answer = machine.mcpscan("exposure", "acme-notes<0.2.10", "saved.json", "--format", "json")
    assert answer.report["repositories"][0]["status"] == "affected"


def test_only_the_change_that_brings_malware_fails(tmp_path, capsys):
    put(tmp_path, {"osv/malware.json": MALWARE})
    repository = Repository(tmp_path / "repo", {".mcp.json": config(a="npx acme-mail@1.0.15")})
    repository.propose({".mcp.json": config(a="npx acme-mail@1.0.16")})
    flags = "--advisories", tmp_path / "osv", "--fail-on", "critical", "--base"
    assert [run(capsys, repository.root, *flags, base).code for base in ("main", "HEAD")] == [1, 0]


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "missing", "No such file"),
        ({"osv/notes.txt": "none"}, "osv", "holds no OSV record"),
        ({"a.json": {"id": "X-1", "affected": 3}}, "a.json", "affected must be a list"),
        ({"all.zip": b"PK\x03\x04"}, "all.zip", "a zip is damaged"),
    ],
)
def test_a_path_with_no_records_is_an_error(machine, files, path, message):
    put(machine.home, files)
    assert message in scan(machine, "npx a", "--advisories", machine.home / path).error


def test_a_damaged_record_is_named_and_the_rest_apply(machine, records):
    put(records, {"npm/cut.json": '{"id": "X-'})
    outcome = scan(machine, "npx acme-mail", "--advisories", records)
    assert "npm/cut.json: not valid JSON" in outcome.err
    assert found(outcome.report) == [("malicious-package", "critical")]

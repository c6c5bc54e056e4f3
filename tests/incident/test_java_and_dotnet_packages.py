import json

import pytest

from support.incidents import osv_record
from support.machines import put

GRADLE = {"build.gradle": "implementation 'io.modelcontextprotocol.sdk:mcp:0.9.0'"}
CSPROJ = {
    "Bot.csproj": "<Project>"
    '<PackageReference Include="ModelContextProtocol" Version="0.9.0"/></Project>'
}


@pytest.mark.parametrize(
    ("files", "ecosystem", "name", "identity"),
    [
        (GRADLE, "Maven", "io.modelcontextprotocol.sdk:mcp", "io.modelcontextprotocol.sdk/mcp"),
        (CSPROJ, "NuGet", "ModelContextProtocol", "ModelContextProtocol"),
    ],
)
def test_a_library_has_advisories_an_exposure_and_a_purl(machine, files, ecosystem, name, identity):
    flaw = osv_record(
        "GHSA-2x9q-7vw4-j5hc", name, ("introduced", "0"), ("fixed", "0.10.0"), ecosystem=ecosystem
    )
    records, kind = put(machine.home / "osv", {"flaw.json": flaw}), ecosystem.lower()
    put(machine.project, files)
    machine.mcpscan(".", "--jobs", 1, "--advisories", records, "-o", "report.json")
    findings = json.loads((machine.project / "report.json").read_text())["findings"]
    assert ["GHSA-2x9q-7vw4-j5hc" in finding["message"] for finding in findings] == [True]
    for versions, status in (("<0.10.0", "affected"), ("<0.9.0", "clear")):
        answer = machine.mcpscan(
            "exposure", f"{kind}:{identity}@{versions}", "report.json", "--format", "json"
        )
        assert [one["status"] for one in answer.report["repositories"]] == [status]
    assert (
        f"pkg:{kind}/{identity}@0.9.0"
        in machine.mcpscan("report", "report.json", "--format", "cyclonedx").out
    )

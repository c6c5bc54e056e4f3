import pytest

from support.repositories import servers, write

CONFIG = servers(crm={"url": "https://crm.acme.example/mcp"}, web="uvx mcp-server-fetch")


def scanned(scan, tmp_path, labels):
    return scan(write(tmp_path, {".mcp.json": CONFIG, "mcpscan.toml": f"[capabilities]\n{labels}"}))


def test_a_label_adds_to_a_server_and_policies_use_it(scan, tmp_path):
    labels = '"url:https://*.acme.example/*" = ["database"]\n"pypi:mcp-server-fetch" = ["cloud"]'
    outcome = scanned(scan, tmp_path, labels)
    found = {server["name"]: server["capabilities"] for server in outcome.report["servers"]}
    assert found == {"crm": ["database"], "fetch": ["cloud", "network"]}
    assert outcome.found("exfiltration-path")


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ('"npm:x" = ["databse"]', "mcpscan.toml:2"),
        ('"npm:x" = "database"', "must be a list"),
        ('"crm" = ["database"]', "an identity starts with"),
        ('"dynamic" = ["database"]', "deployed as"),
    ],
)
def test_a_label_that_could_match_nothing_is_an_error(scan, tmp_path, labels, cause):
    outcome = scanned(scan, tmp_path, labels)
    assert outcome.code == 2
    assert cause in outcome.error

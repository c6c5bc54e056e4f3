"""A reply is held to the schema, and sealed."""

import copy
import json

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mcpscan import Report
from mcpscan.explain.providers import Route, providers
from mcpscan.explain.replies import Reply, Unexplained, explanation_in
from mcpscan.explain.schema import reply_schema
from mcpscan.model.records import Server
from mcpscan.report.resealing import explanation_seal
from support import explanations
from support.explanations import CWE_LINK, PLANTED

OWN = "https://tickets.corp.test/mcp"
SEAL = explanation_seal(Report(servers=(Server(f"url:{OWN}", f"url:{OWN}", "tickets"),)))
ABSENT = object()


def read(reply):
    route = Route(providers()["ollama"], "tiny")
    return explanation_in(Reply(json.dumps(reply), "complete", 1), route)


def paths(value, at=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*at, key)
            yield from paths(item, (*at, key))


def changed(path, new):
    reply = holder = copy.deepcopy(explanations.reply())
    for key in path[:-1]:
        holder = holder[key]
    if new is ABSENT:
        del holder[path[-1]]
    else:
        holder[path[-1]] = new
    return reply


def test_the_reader_accepts_what_the_schema_does_and_no_more():
    validator, verdicts = jsonschema.Draft202012Validator(reply_schema(bounded=False)), set()
    for path in paths(explanations.reply()):
        for new in (ABSENT, None, 7, "certain", [], {}):
            reply = changed(path, new)
            try:
                accepted = bool(read(reply))
            except Unexplained:
                accepted = False
            assert accepted == validator.is_valid(reply), (path, new)
            verdicts.add(accepted)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "link",
    [
        "https://bad.test/fix.sh",
        "HTTPS://BAD.TEST",
        "www.bad.test/fix",
        "ftp://bad.test/x",
        "https://cwe.mitre.org.bad.test/data/definitions/1.html",
        "https://cwe.mitre.org@bad.test/",
        "https://owasp.org/go?to=https://bad.test",
        f"{CWE_LINK}/../../x",
        "https://example.com.bad.test/",
        f"{OWN}/install.sh",
    ],
)
def test_an_unknown_link_is_dropped_from_every_field(link):
    reply = explanations.everywhere(f"See {link}.")
    reply["education"]["resources"].append({"title": "More", "url": link})
    sealed = SEAL.explanation(read(reply))
    assert [resource.url for resource in sealed.education.resources] == [CWE_LINK]
    assert sealed == SEAL.explanation(
        read(explanations.everywhere("See (link removed)."))
    )._replace(metadata=sealed.metadata)


@pytest.mark.parametrize(
    "text",
    [
        f"See ({CWE_LINK}).",
        "https://nvd.nist.gov/vuln/detail/CVE-2025-6514",
        "https://modelcontextprotocol.io/specification/2025-06-18/basic/security_best_practices",
        'url="https://mcp.example.com/mcp",',
        "http://localhost:8000/sse",
        f"Change {OWN.replace('https:', 'http:')} to {OWN}.",
        "Use https://, not http://.",
        'MCPServerStreamableHttp(headers={"Authorization": os.environ["GITHUB_TOKEN"]})',
    ],
)
def test_known_links_and_ordinary_code_stay(text):
    assert SEAL.text(text) == text


def test_a_weakness_needs_a_cwe_id():
    reply = explanations.reply()
    reply["education"]["related_weaknesses"].append({"cwe_id": "A07:2021", "name": "Other"})
    kept = SEAL.explanation(read(reply)).education.related_weaknesses
    assert [item.cwe_id for item in kept] == ["CWE-798"]


PIECES = ["https://", "www.", "owasp.org/", "example.com", OWN, PLANTED["env"], *"@?/ .)'x\n"]


@settings(suppress_health_check=list(HealthCheck), deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_sealed_text_does_not_change_again(text):
    assert SEAL.text(SEAL.text(text)) == SEAL.text(text)

"""The real SDKs, against mocks."""

import inspect
import json
import time
from email.utils import formatdate
from typing import get_args

import anthropic as anthropic_sdk
import openai
import pytest

from mcpscan.cli.explain_flags import PROVIDERS
from mcpscan.explain import providers
from mcpscan.explain.client import retry_after
from mcpscan.explain.schema import reply_schema
from support import explanations
from support.explanations import KEYS, ONE
from support.providers import Fails, Raw, Says


def only(run):
    assert run.code == 0
    (finding,) = run.report["findings"]
    return finding


def test_a_reply_comes_back_whole_with_our_own_metadata(provider, explain):
    forged = {**explanations.reply(), "metadata": {"provider": "a person", "cached": True}}
    provider.default = Says(json.dumps(forged))
    run = explain(*ONE)
    written = only(run)["explanation"]
    metadata = written.pop("metadata")
    assert written == explanations.reply()
    assert time.strptime(metadata.pop("generated_at"), "%Y-%m-%dT%H:%M:%SZ").tm_year >= 2026
    assert metadata == {
        "model_written": True,
        "provider": provider.name,
        "model": provider.requests[0].body["model"],
        "prompt_version": 2,
        "tokens_used": 150,
        "cached": False,
    }
    assert run.err == "mcpscan: 150 tokens used in 1 call\n"
    assert run.report["usage"] == {"calls": 1, "tokens_used": 150}


def test_each_provider_gets_its_own_parameters(provider, explain, configure):
    configure(temperature=0.2, max_tokens=900)
    explain(*ONE, "--model", "other-model")
    (request,) = provider.requests
    schema = reply_schema(bounded=provider.name == "ollama")
    described = {"name": "explanation", "strict": True, "schema": schema}
    chat = {
        "temperature": 0.2,
        "response_format": {"type": "json_schema", "json_schema": described},
    }
    expected = {
        "anthropic": {
            "max_tokens": 900,
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        },
        "openai": {**chat, "max_completion_tokens": 900, "store": False},
        "ollama": {**chat, "max_tokens": 900},
    }
    sent = {k: v for k, v in request.body.items() if k not in ("messages", "system")}
    assert sent == {"model": "other-model", **expected[provider.name]}
    for name, key in KEYS.items():
        assert (key in json.dumps(request.headers)) == (name == provider.name)


def test_the_defaults_are_those_of_the_installed_sdks():
    known = providers.providers()
    assert tuple(known) == PROVIDERS
    assert known["anthropic"].model in get_args(get_args(anthropic_sdk.types.Model)[0])
    assert known["openai"].model in get_args(openai.types.ChatModel)
    for name, create in {
        "anthropic": anthropic_sdk.resources.Messages.create,
        "openai": openai.resources.chat.Completions.create,
    }.items():
        takes = "temperature" in inspect.signature(create).parameters
        assert takes == known[name].takes_temperature


def test_the_schema_holds_nothing_that_anthropic_would_have_to_drop():
    schema = reply_schema(bounded=False)
    expected = json.loads(json.dumps(schema).replace('"type": "string", "enum"', '"enum"'))
    assert anthropic_sdk.transform_schema(schema) == expected


def test_a_refused_key_ends_the_calls_and_is_not_quoted(provider, explain, configure):
    configure(concurrency=1)
    provider.default = Fails(401, message=f"Incorrect key: {KEYS.get(provider.name)}")
    run = explain()
    assert len(provider.requests) == 1
    assert run.code == 0
    assert all("(HTTP 401)" in f["explanation_error"] for f in run.report["findings"])
    assert "fake-key" not in run.out + run.err


def test_retry_after_is_waited_out(provider, explain):
    provider.script = [Fails(429, {"retry-after": "0.4"})]
    assert "explanation" in only(explain(*ONE))
    first, second = provider.requests
    assert second.at - first.at >= 0.4


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after": "7", "retry-after-ms": "6500"}, 6.5),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "-3"}, None),
        ({}, None),
    ],
)
def test_the_forms_of_retry_after(headers, seconds):
    assert retry_after(headers) == seconds


def test_retry_after_as_a_date():
    assert 25 < retry_after({"retry-after": formatdate(time.time() + 30, usegmt=True)}) <= 30


def test_a_wait_of_an_hour_is_reported_and_not_cut_short(provider, explain):
    provider.default = Fails(429, {"retry-after": "3600"})
    assert "asks for a wait" in only(explain(*ONE))["explanation_error"]
    assert len(provider.requests) == 1


def test_anthropic_says_in_a_400_that_the_credit_is_gone(anthropic, explain):
    anthropic.default = Fails(400, message="Your credit balance is too low to access the API.")
    assert "out of credit" in only(explain(*ONE))["explanation_error"]


def test_a_capitalised_likelihood_is_taken(anthropic, explain):
    reply = explanations.reply()
    reply["explanation"]["likelihood"] = "High"
    anthropic.default = Says(json.dumps(reply))
    assert only(explain(*ONE))["explanation"]["explanation"]["likelihood"] == "high"


def test_an_empty_account_is_not_retried(mocks, explain):
    mocks["openai"].default = Fails(429, code="insufficient_quota")
    assert "out of credit" in only(explain(*ONE, "--provider", "openai"))["explanation_error"]
    assert len(mocks["openai"].requests) == 1


@pytest.mark.parametrize("status", [429, 500, 503, 529])
def test_a_passing_failure_is_retried_twice(provider, explain, status):
    provider.script = [Fails(status)] * 5
    assert f"HTTP {status}" in only(explain(*ONE))["explanation_error"]
    assert len(provider.requests) == 3
    assert "explanation" in only(explain(*ONE))
    assert len(provider.requests) == 6


def test_a_provider_that_keeps_failing_is_given_up(anthropic, explain, configure):
    configure(concurrency=1)
    anthropic.default = Fails(500)
    run = explain()
    assert len({finding["rule"] for finding in run.report["findings"]}) > 3
    assert len(anthropic.requests) == 9


def test_a_rejected_request_says_why_but_hides_keys(provider, explain):
    said = f"Unsupported temperature for {explanations.PLANTED['env']}\x1b[2J"
    provider.default = Fails(400, message=said)
    error = only(explain(*ONE))["explanation_error"]
    assert error.endswith("rejected the request (HTTP 400: Unsupported temperature for *[2J)")
    assert len(provider.requests) == 1


@pytest.mark.parametrize("dripping", [False, True])
def test_a_timeout(provider, explain, configure, dripping):
    configure(timeout=0.4)
    provider.default = Raw(b" " * 600, seconds_per_byte=0.05) if dripping else provider.hangs()
    run = explain(*ONE)
    assert only(run)["explanation_error"] == f"{provider.name} timed out"
    assert run.report["usage"]["calls"] == 2


def test_a_server_that_is_down(provider, explain):
    provider.stop()
    where = provider.address.removeprefix("http://")
    assert only(explain(*ONE))["explanation_error"] == f"could not reach {provider.name} at {where}"


BAD_REPLIES = [
    (Says('{"explanation": {"summ', "truncated"), "cut short"),
    (Says("", "refused"), "declined"),
    (Says("Sure! Here is the risk."), "malformed"),
    (Says('{"explanation": {}}'), "malformed"),
    (Says("[" * 100_000), "malformed"),
    (Says(json.dumps(explanations.reply(" "))), "malformed"),
    (Raw(b"<html>Sign in</html>", "text/html"), "malformed"),
    (Raw(b"{"), "malformed"),
    (Raw(b'{"content": 1, "choices": []}'), "malformed"),
]


@pytest.mark.parametrize(("bad", "problem"), BAD_REPLIES, ids=range(len(BAD_REPLIES)))
def test_a_bad_reply_is_retried_once(provider, explain, bad, problem):
    provider.script = [bad] * 3
    assert problem in only(explain(*ONE))["explanation_error"]
    assert len(provider.requests) == 2
    assert "explanation" in only(explain(*ONE))
    assert len(provider.requests) == 4


def test_a_bad_reply_costs_only_its_own_finding(provider, explain):
    provider.default = lambda r: Says("", "refused") if r.facts["rule"] == "plain-http" else Says()
    findings = explain().report["findings"]
    assert [f["rule"] for f in findings if "explanation" not in f] == ["plain-http"]
    assert len(findings) > 5


def test_json_in_a_code_block_is_taken(anthropic, explain):
    anthropic.default = Says(f"```json\n{json.dumps(explanations.reply())}\n```\n")
    assert "explanation" in only(explain(*ONE))


def test_the_health_check(provider, mcpscan):
    good = mcpscan("explain", "--check")
    assert (good.code, good.out.split()[0], good.out.split()[-1]) == (0, provider.name, "ok")
    missing = mcpscan("explain", "--check", "--model", "absent")
    assert missing.code == 2
    assert "has no model absent" in missing.out
    provider.default = Fails(401)
    refused = mcpscan("explain", "--check", "--format", "json")
    assert refused.code == 2
    assert "HTTP 401" in refused.report["providers"][0]["error"]
    assert [request.body for request in provider.requests] == [None] * 3


@pytest.mark.parametrize("ending", ["/", "/v1", "/v1/"])
def test_ollama_s_address_may_end_either_way(mocks, explain, monkeypatch, ending):
    monkeypatch.setenv("OLLAMA_BASE_URL", mocks["ollama"].address + ending)
    assert "explanation" in only(explain(*ONE, "--provider", "ollama"))


@pytest.mark.parametrize("address", ["127.0.0.1:1", "http://", "http://[", "http://127.0.0.1:port"])
def test_an_address_that_is_none(provider, explain, monkeypatch, address):
    variable = f"{provider.name.upper()}_BASE_URL"
    monkeypatch.setenv(variable, address)
    assert only(explain(*ONE))["explanation_error"].startswith(f"{variable} must be")


def test_without_a_key_the_policy_s_guidance_is_shown(anthropic, mcpscan, shop, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "fake-other-credential")
    run = mcpscan("explain", shop, *ONE)
    assert (run.code, anthropic.requests) == (0, [])
    assert "ANTHROPIC_API_KEY is not set" in run.err
    assert "Fix: Use https or wss." in run.out


def test_without_the_extra_it_says_what_to_install(explain, monkeypatch):
    monkeypatch.setattr(providers, "find_spec", lambda name: None)
    assert "'.[openai]'" in only(explain(*ONE, "--provider", "ollama"))["explanation_error"]

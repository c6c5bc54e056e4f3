"""Rescans, webhooks, and the limits on scans."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import pytest
from sqlalchemy import select
from standardwebhooks import Webhook, WebhookVerificationError

from mcpscan.registry import schemas, webhooks
from mcpscan.registry.database import Database
from mcpscan.registry.detector import MAX_WAITING
from mcpscan.registry.evidence import Terms
from mcpscan.registry.judging import Judge
from mcpscan.registry.ledger import Ledger
from mcpscan.registry.scanning import read_upload
from mcpscan.registry.tables import AuditRow
from mcpscan.registry.tokens import OPERATOR
from support import reports
from support.company import DOCS, GIT, SHOP
from support.git_hosts import SshHost, worker_above
from support.registry import WEBHOOK_SECRET, Registry, webhook_receiver
from support.repositories import servers
from support.waiting import eventually


@pytest.fixture
def host(tmp_path):
    return SshHost(tmp_path / "host")


def test_rescans_keep_it_current_and_a_failed_one_removes_nothing(host, tmp_path):
    with (
        webhook_receiver(500) as (hook, received),
        Registry(
            tmp_path, "--rescan-interval", 0.2, "--webhook", hook, variables=host.variables
        ) as registry,
    ):
        agent = registry.register("Shop", host.add("shop", SHOP)).scanned()
        (host.root / "shop").rename(host.root / "away")
        eventually(lambda: registry.log.count("Shop: cannot clone") >= 2)
        result = agent.detect()
        assert (result["status"], result["total_talks_to"]) == ("failed", 2)
        cause = "cannot clone the repository: no such repository"
        assert [run["errors"] for run in result["detection_results"]] == [[cause]] * 3
        assert (agent.get()["error"], set(agent.talks_to)) == (cause, {GIT, DOCS})
        assert agent.actions.count(("detection.failed", None)) == 1
        assert registry.get("graph")["repositories"][0]["status"] == "stale"

        eventually(lambda: len(received) == 2)
        host.repository("away").commit({".mcp.json": servers()})
        (host.root / "away").rename(host.root / "shop")
        eventually(lambda: len(received) == 3)
        assert (agent.get()["status"], set(agent.talks_to)) == ("ok", {GIT})

    refused, retried, removal = (Webhook(WEBHOOK_SECRET).verify(*item) for item in received)
    ids = [headers["webhook-id"] for _, headers in received]
    assert (refused, ids[0]) == (retried, ids[1])
    assert ids[1] != ids[2]
    assert (removal["type"], removal["data"]["agent"]["id"]) == ("talks_to.changed", agent.id)
    assert removal["data"]["removed"] == [{"name": "docs", "identity": DOCS, "versions": []}]
    with pytest.raises(WebhookVerificationError):
        Webhook(WEBHOOK_SECRET).verify(received[2][0].replace(b"docs", b"cods"), received[2][1])


def test_a_webhook_is_given_up_in_the_end_and_that_is_audited(database, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_DELAYS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    said = []
    with closing(Database(database)) as opened, webhook_receiver(500, 302, 404) as (url, received):
        ledger = Ledger(opened, Judge(), notifies=True)
        hook = webhooks.Webhook(url, "FAKE plain secret")
        agent, _ = ledger.register(schemas.NewAgent(name="Shop"), OPERATOR)
        scan = read_upload(json.dumps(reports.shop().to_dict()).encode())
        for dry_run in (True, False, False):
            ledger.record(agent.id, scan, Terms("upload", dry_run=dry_run))
        assert [hook.deliver_due(opened, said.append) for _ in range(4)] == [True] * 3 + [False]
        with opened.reading() as session:
            last = session.scalar(select(AuditRow).order_by(AuditRow.id.desc()))
    assert (last.action, last.details["error"]) == ("webhook.abandoned", "status 404")
    assert said[-1] == "webhook: status 404; given up"
    assert Webhook(b"FAKE plain secret").verify(*received[0])["data"]["added"]


def test_scans_are_limited_and_the_rest_of_the_api_stays_up(host, tmp_path):
    url = host.add("shop", SHOP)
    host.hold("shop")
    extra = 3
    with (
        Registry(tmp_path, variables=host.variables) as registry,
        ThreadPoolExecutor(2 + MAX_WAITING + extra) as threads,
    ):
        agents = [registry.register(f"agent {number}") for number in range(4)]

        def ask(number, location):
            path, body = agents[number % 4].detect_path, {"agent_code_path": location}
            return threads.submit(registry.http.post, path, json=body)

        try:
            requests = [ask(number, url) for number in range(2)]
            host.waiting("shop", 2)
            requests += [ask(number, "host/shop") for number in range(MAX_WAITING + extra)]
            finished = as_completed(requests, timeout=60)
            assert [next(finished).result().status_code for _ in range(extra)] == [429] * extra
            worker_above(host.waiting("shop", 2)).kill()
            host.waiting("shop", 3)
            assert {agent["status"] for agent in registry.items("agents")} == {"pending"}
            assert len(registry.process.children()) == 2
        finally:
            host.release("shop")
        answers = [request.result().json() for request in requests]
    assert sum(answer.get("total_talks_to") == 2 for answer in answers) == 2 + MAX_WAITING

"""Tokens with scopes, on both databases."""

import json
import re

import pytest

from support import reports

UPLOAD = "post", "/api/v1/agents/{id}/reports"


def bearer(issued):
    return {"Authorization": f"Bearer {issued['token']}"}


@pytest.mark.parametrize("scope", ["read", "upload", "admin"])
def test_each_scope_is_refused_what_it_may_not_do_on_every_route(registry, scope):
    headers = bearer(registry.token(scope))
    described = registry.http.get(f"{registry.url}/openapi.json").json()["paths"]
    routes = {
        (method, path) for path in described.keys() - {"/health"} for method in described[path]
    }
    reading = {
        (method, path) for method, path in routes if method == "get" and "tokens" not in path
    }
    assert (len(routes), len(reading)) == (23, 15)

    def status(method, path):
        url = registry.url + re.sub(r"\{\w+\}", "0", path)
        return registry.http.request(method, url, headers=headers).status_code

    statuses = {route: status(*route) for route in routes}
    allowed = {"read": reading, "upload": {UPLOAD}, "admin": routes}[scope]
    assert {route for route in routes if statuses[route] == 403} == routes - allowed
    assert {statuses[route] for route in allowed} <= {200, 404, 422}


def test_ci_uploads_with_its_own_token_and_the_audit_log_names_it(registry):
    issued, agent = registry.token("upload", "shop CI"), registry.register("Shop")

    def upload():
        body = json.dumps(reports.shop().to_dict())
        return registry.http.post(
            f"agents/{agent.id}/reports", content=body, headers=bearer(issued)
        )

    assert upload().json()["total_talks_to"] == 5
    entries = registry.items("audit", agent_id=agent.id)
    assert {(entry["token"], entry["token_id"]) for entry in entries[:-1]} == {
        ("shop CI", issued["id"])
    }
    assert (entries[-1]["action"], entries[-1]["token"]) == ("agent.registered", "operator")

    assert registry.http.delete(f"tokens/{issued['id']}").status_code == 204
    assert upload().status_code == 401
    assert registry.http.delete(f"tokens/{issued['id']}").status_code == 404
    events = registry.items("audit", search=f"token. {issued['id']}")
    assert [event["action"] for event in events] == ["token.revoked", "token.created"]


def test_a_token_is_shown_once_and_never_stored(registry):
    issued = registry.token("read", "once")
    assert registry.items("tokens", search="once") == [
        {k: v for k, v in issued.items() if k != "token"}
    ]
    stored = b"".join(file.read_bytes() for file in registry.folder.glob("registry.db*"))
    seen = json.dumps(registry.everything()) + registry.log
    assert issued["token"].encode() not in stored + seen.encode()


def test_only_an_admin_learns_what_may_be_scanned(registry):
    status = registry.http.get("status", headers=bearer(registry.token("read", "guest"))).json()
    assert (status["token"], status["folders"], status["hosts"]) == ("guest", [], [])
    assert registry.get("status")["folders"] == [str(registry.folder)]


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"name": "a", "scope": "write"}, 422, "scope"),
        ({"name": "a"}, 422, "scope"),
        ({"name": " ", "scope": "read"}, 422, "name"),
        ({"name": "Operator", "scope": "read"}, 409, "name"),
    ],
)
def test_a_bad_request_for_a_token_names_its_field(registry, body, status, field):
    answer = registry.http.post("tokens", json=body)
    assert (answer.status_code, list(answer.json()["fields"])) == (status, [field])

import os

import pytest

from mcpscan.fleet import github as listing
from mcpscan.lookup import service
from support.command_line import write
from support.company import GIT, HELPDESK, SHOP
from support.git_hosts import http_host
from support.services import HANG, GitHub

TOKEN = "fake-organisation-token"


@pytest.fixture
def github(host, monkeypatch):
    monkeypatch.setattr(service, "_FIRST_WAIT", 0)
    with GitHub(TOKEN).running() as mock:
        monkeypatch.setenv("GITHUB_API_URL", mock.api)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield mock


def test_every_page_of_an_organisation_is_scanned(fleet, host, github):
    github.page_size = 1
    github.clone_urls = [host.add("shop", SHOP), host.add("helpdesk", HELPDESK)]
    github.fail_once((403, b"", ("Retry-After", "0")))
    outcome = fleet("--github-org", "acme")
    assert fleet.statuses == {"git.example/helpdesk": "ok", "git.example/shop": "ok"}
    assert f"Most used servers\n  {GIT}" in outcome.out
    assert TOKEN not in outcome.out + outcome.err + fleet.bytes.decode()


@pytest.mark.parametrize(("is_its_host", "status"), [(True, "ok"), (False, "failed")])
def test_git_gets_the_token_for_that_host_only(fleet, host, github, is_its_host, status):
    host.add("shop", SHOP)
    with http_host(host.root, login=f"x-access-token:{TOKEN}".encode()) as address:
        api = f"http://{address}/api/v3" if is_its_host else github.api
        before = dict(os.environ)
        with listing.GitHub(api).token_lent_to_git():
            fleet(f"http://{address}/shop")
    assert (list(fleet.statuses.values()), dict(os.environ)) == ([status], before)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((429, b""), "answered HTTP 429"),
        ((502, b""), "answered HTTP 502"),
        ((401, b""), "check the token"),
        (HANG, "did not answer within"),
        ((200, b""), "empty or malformed"),
        ((200, [{"name": "shop"}]), "empty or malformed"),
        ((200, [{"clone_url": "/etc"}]), "no git URL"),
    ],
)
def test_a_list_that_fails_part_way_is_an_error(fleet, github, monkeypatch, answer, message):
    monkeypatch.setattr(listing, "_TIME_LIMIT", 0.5 if answer is HANG else 30)
    github.page_size, github.clone_urls = 1, ["git@git.example:a", "git@git.example:b"]
    github.fault = lambda path: answer if "page=2" in path else None
    assert message in fleet("--github-org", "acme").error


def test_the_token_follows_no_link_to_another_host(fleet, github):
    github.page_size, github.clone_urls = 1, ["git@git.example:a", "git@git.example:b"]
    with GitHub(TOKEN).running() as other:
        github.links_to = other.api
        assert "another host" in fleet("--github-org", "acme").error
    assert other.requests == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("acme", "shows no repository"), ("nobody", "no such organisation"), ("a/../b", "takes")],
)
def test_an_organisation_with_nothing_to_scan_is_an_error(fleet, github, name, message):
    assert message in fleet("--github-org", name).error


def test_one_file_of_approvals_holds_for_all_and_a_change_to_it_rescans(fleet, host, tmp_path):
    shop = host.add("shop", {**SHOP, "mcpscan.toml": '[allow]\nservers = ["*"]\n'})
    for allowed, code in (('"url:*"', 1), (f'"url:*", "{GIT}"', 0)):
        write(tmp_path, {"company.toml": f'fail-on = "high"\n[allow]\nservers = [{allowed}]\n'})
        assert fleet(shop, "--settings", "company.toml").code == code
    write(tmp_path, {"company.toml": '[allow]\nservers = ["git"]\n'})
    assert "company.toml" in fleet(shop, "--settings", "company.toml").error

"""Which old evidence a scan leaves standing."""

import json
from dataclasses import replace

import pytest

from mcpscan import Report
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.registry.standing import standing, with_usual_ids
from mcpscan.scanning.settings.choices import SCAN_METHODS
from support import pages, reports


def unread(code, path, report=None):
    return replace(report or Report(), diagnostics=(Diagnostic(code, path, None, "not read"),))


def after(*scans):
    report = Report()
    for scan in scans:
        report = Report.from_dict(standing(report, scan, SCAN_METHODS).to_dict())
    return {server.identity for server in report.servers}


@pytest.mark.parametrize(
    ("code", "path", "kept"),
    [
        ("syntax-error", "apps/shop/bot.py", True),
        ("limit", "apps/shop/settings.py", True),
        ("unreadable", "apps", True),
        ("unreadable", "", True),
        ("unreadable", "app", False),
        ("invalid-entry", "apps/shop/bot.py", False),
    ],
)
def test_a_file_that_went_unread_keeps_its_servers(code, path, kept):
    broken = unread(code, path)
    assert (reports.GIT in after(reports.shop(), broken, broken)) is kept
    assert after(reports.shop(), broken, Report()) == set()


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("ops/server.py", "definitions"),
        ("apps/shop/requirements.txt", "sdks"),
        (".codex/config.toml", "agents"),
    ],
)
def test_a_file_that_no_longer_parses_keeps_what_else_it_held(path, field):
    report = replace(pages.shop_that_builds(), edges=(), diagnostics=())
    for _ in range(3):
        report = standing(report, unread("syntax-error", path), SCAN_METHODS)
        assert [item.path for item in getattr(report, field)] == [path]
    assert getattr(standing(report, Report(), SCAN_METHODS), field) == ()


def test_a_file_that_never_parsed_in_full_can_still_lose_a_server():
    flaw = "syntax-error", "apps/shop/bot.py"
    assert after(unread(*flaw, reports.shop()), unread(*flaw)) == set()


def test_an_uploads_own_ids_cannot_pass_for_other_nodes():
    shop = reports.shop()
    assert with_usual_ids(shop).servers == shop.servers
    text = json.dumps(shop.to_dict())
    for key in ("id", "server"):
        text = text.replace(f'"{key}": "{reports.GIT}"', f'"{key}": "npm:another"')
    text = text.replace(json.dumps(shop.edges[0].agent), json.dumps(reports.GIT))
    upload = with_usual_ids(Report.from_dict(json.loads(text)))
    assert {server.id for server in upload.servers} >= {reports.GIT}
    assert "npm:another" not in {edge.server for edge in upload.edges}
    assert after(shop, upload) == after(shop)

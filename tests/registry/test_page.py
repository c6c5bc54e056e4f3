"""The registry's page in a real browser."""

import csv
import shutil

import pytest
from playwright.sync_api import expect

from support import pages, reports
from support.company import DOCS, GIT, HELPDESK, RISKY, SHOP, TRUNCATED
from support.git_hosts import SshHost
from support.hostile_names import NAMES
from support.pages import (
    PHONE,
    faults,
    press,
    rows,
    scroll_down,
    scrolled,
    shows,
    tab,
    watched_page,
)
from support.registry import TOKEN, Registry
from support.repositories import servers, write


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    folder = tmp_path_factory.mktemp("company")
    host = SshHost(folder / "host")
    with Registry(folder, variables=host.variables) as registry:
        registry.host = host
        registry.shop = registry.agent_with(SHOP, "Shop")
        registry.agent_with(RISKY, "Sales")
        registry.register("Builder").upload(pages.shop_that_builds().to_dict())
        yield registry


@pytest.fixture
def visit(browser, company):
    with watched_page(browser, company.url) as page:

        def signed_in(address="", token=TOKEN):
            page.goto(f"{company.url}/#{address}")
            page.get_by_label("Token").fill(token)
            press(page, "Sign in")
            return page

        yield signed_in


def loaded(page):
    expect(page.locator("#view")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_text("Loading…")).to_have_count(0)


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    loaded(page)


def test_signing_in_and_out(visit):
    page = visit(token="wrong")
    shows(page, "main", "the token is wrong")
    assert faults(page) == []
    visit()
    shows(page, "#view", "Shop")
    page.reload()
    shows(page, "#view", "Shop")
    press(page, "Sign out")
    page.reload()
    expect(page.get_by_label("Token")).to_be_visible()
    assert "Shop" not in page.content()


def test_it_opens_on_the_worst_and_a_finding_has_its_fix(visit):
    page = visit()
    agents = page.locator("table").last.locator("tbody strong")
    expect(agents).to_contain_text(["Builder", "Sales", "Shop"])
    page.get_by_role("button", name="Critical and high findings").click()
    expect(page.get_by_role("button", name="high", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    search(page, "sales")
    expect(rows(page)).to_have_count(2)
    rows(page).filter(has_text="CVE-2025-6514").click()
    shows(page, "#details", "Fix", "First seen", "Sales")
    with page.expect_download() as saved:
        press(page, "Export CSV")
    with open(saved.value.path(), newline="") as file:
        rules = {row["rule"] for row in csv.DictReader(file)}
    assert rules == {"hard-coded-credential", "known-advisory"}


def test_the_exposure_question(visit):
    page = visit("tab=exposure")
    page.get_by_label("Package", exact=True).fill("npm:mcp-remote@<0.1.16")
    page.keyboard.press("Enter")
    expect(rows(page).filter(has_text="affectedSales")).to_contain_text("CredentialsAuthorization")
    expect(rows(page).filter(has_text="Builder")).to_contain_text("1 unresolved client")
    expect(rows(page).filter(has_text="Shop")).to_contain_text("clear")


def test_a_mistake_in_the_form_gets_plain_words(visit, company):
    page = visit("open=register")
    press(page, "Register")
    expect(page.get_by_role("alert")).to_have_text("Give the agent a name.")
    expect(page.get_by_label("Name")).to_be_focused()
    page.get_by_label("Name").fill("Elsewhere")
    page.get_by_label("Git URL or path").fill(str(company.folder.parent))
    press(page, "Register")
    expect(page.get_by_role("alert")).to_have_text(
        f"this folder is not allowed: the registry may scan only folders under {company.folder}"
    )
    assert faults(page) == []


def test_a_broken_file_is_a_lasting_warning_and_a_lost_folder_a_failure(visit, company):
    folder = write(company.folder / "broken", TRUNCATED)
    page = visit("tab=agents&q=broken&open=register")
    page.get_by_label("Name").fill("Broken")
    page.get_by_label("Git URL or path").fill("broken")
    press(page, "Register")
    shows(page, "#details", "Warning: 1 file unread")
    page.reload()
    shows(page, "#details", "Warnings 1.mcp.json:1")
    expect(rows(page)).to_contain_text("Warning: 1 file unread")
    shutil.rmtree(folder)
    press(page, "Detect")
    expect(rows(page)).to_contain_text("failed")
    expect(page.locator(".good")).to_have_count(0)
    tab(page, "Audit log").click()
    expect(rows(page).first).to_contain_text("detection.failedBrokenno such folderoperator")


def test_edit_and_remove_with_a_confirmation(visit, company):
    agent = company.register("Draft")
    page = visit(f"tab=agents&open=agent/{agent.id}")
    press(page, "Edit")
    page.get_by_label("Name").fill("Final")
    press(page, "Save")
    expect(page.locator("#details h2")).to_have_text("Final")
    press(page, "Remove")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    assert faults(page) == []
    page.keyboard.press("Escape")
    assert agent.get()["name"] == "Final"
    press(page, "Remove")
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator("#details")).to_have_count(0)
    expect(rows(page).filter(has_text="Final")).to_have_count(0)
    assert agent.actions[-2:] == [("agent.edited", None), ("agent.removed", None)]


def test_the_graph_fills_in_when_a_scan_ends_and_the_focus_stays(visit, company):
    url = company.host.add("helpdesk", HELPDESK)
    company.host.hold("helpdesk")
    try:
        company.register("Helpdesk", url)
        page = visit("tab=graph")
        shows(page, "#view", "1 agent not scanned yet")
        cashier = page.get_by_label("Cashier", exact=True).last
        cashier.focus()
    finally:
        company.host.release("helpdesk")
    expect(page.get_by_label("Cursor", exact=True)).to_have_count(2)
    expect(cashier).to_be_focused()
    page.get_by_label(GIT, exact=True).first.press("Enter")
    expect(page.locator("#details")).to_be_focused()
    shows(page, "#details", "Shop/bot.py:4", "Helpdesk/.cursor/mcp.json:3", "Manager")


def test_a_refresh_keeps_the_focus_and_what_was_typed(visit, company):
    page = visit("tab=agents&open=register")
    page.get_by_label("Name").fill("half a na")
    shop = rows(page).get_by_role("button", name="Shop")
    shop.focus()
    company.register("A newcomer")
    shows(page, "#view", "A newcomer")
    expect(shop).to_be_focused()
    expect(page.get_by_label("Name")).to_have_value("half a na")


def test_a_server_shows_its_entry_s_line_and_the_address_can_be_shared(visit):
    page = visit("tab=servers")
    search(page, "crm.example")
    rows(page).first.click()
    shows(page, "#details", "SalesWhere.mcp.json:11First seen")
    address = page.url.partition("#")[2]
    press(page, "Sign out")
    page.goto("about:blank")
    visit(address)
    expect(page.get_by_role("searchbox")).to_have_value("crm.example")
    expect(rows(page)).to_have_count(1)
    shows(page, "#details", ".mcp.json:11")


def test_search_finds_a_repository_s_path_a_file_and_two_words(visit, company):
    page = visit()
    for name, expected in {"Agents": "Shop", "Servers": GIT, "Graph": "Cashier"}.items():
        tab(page, name).click()
        for words in (str(company.shop.location), "requirements.txt", "server-git cashier"):
            search(page, words)
            shows(page, "#view", expected)
            expect(page.locator("#view")).not_to_contain_text("crm.example")


def test_detect_uses_the_chosen_methods(visit, company):
    agent = company.agent_with(SHOP, "Outlet")
    write(agent.location, {".mcp.json": servers(notes="npx -y notes-mcp@1.2.0")})
    page = visit(f"open=agent/{agent.id}")
    page.get_by_text("Options for Detect").click()
    expect(page.get_by_label("Running processes")).to_be_disabled()
    page.get_by_label("Config files").uncheck()
    press(page, "Detect")
    shows(page, "#result", "Found 1 server.")
    page.get_by_label("Config files").check()
    page.get_by_label("Dry run").check()
    press(page, "Detect")
    shows(page, "#result", "nothing was stored")
    assert set(agent.talks_to) == {GIT, DOCS}
    page.get_by_label("Dry run").uncheck()
    press(page, "Detect")
    shows(page, "#result", "Registered 1, mapped 1.")
    assert set(agent.talks_to) == {GIT, "npm:notes-mcp"}


def test_what_a_repository_builds_and_what_its_agents_can_do(visit):
    page = visit("tab=built")
    expect(rows(page)).to_contain_text("Builderopen3shell, steerednot followed")
    rows(page).click()
    shows(page, "#details", "ops/run.py:4")
    press(page, "Builder")
    facts = (
        f"Cashier → {pages.OPS}",
        "No client was seen",
        "path:./docs",
        "url:http://tools:8000/sse",
    )
    shows(page, "#details", *facts, "1 client whose server was not found")


def test_a_token_is_made_used_and_revoked(visit, company):
    page = visit("tab=tokens")
    press(page, "New token")
    page.get_by_label("Name").fill("auditor")
    press(page, "Create token")
    token = page.locator(".secret").text_content()
    assert faults(page) == []
    press(page, "Revoke")
    press(page, "Cancel")
    press(page, "Sign out")

    visit(f"tab=tokens&open=agent/{company.shop.id}", token)
    shows(page, "#details", "Talks to")
    for name in ("Tokens", "Register an agent", "Edit", "Remove", "Detect"):
        expect(page.get_by_role("button", name=name, exact=True)).to_have_count(0)
    press(page, "Sign out")

    visit("tab=tokens")
    press(page, "Revoke")
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    shows(page, "#view", "No token has been made yet.")
    press(page, "Sign out")
    shows(visit(token=token), "main", "revoked")


@pytest.mark.parametrize(("scheme", "size"), [("dark", pages.DESKTOP), ("light", PHONE)])
def test_axe_finds_nothing(visit, scheme, size):
    page = visit()
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    loaded(page)
    for name in [
        "overview",
        "findings",
        "exposure",
        "graph",
        "agents",
        "servers",
        "built",
        "warnings",
        "audit",
    ]:
        page.goto(f"{page.url.partition('#')[0]}#tab={name}&package=mcp-remote&q=builder")
        expect(page.locator("nav [aria-pressed=true]")).to_contain_text(name, ignore_case=True)
        loaded(page)
        if size == PHONE:
            assert faults(page) == []
        page.locator("[data-step]").first.click()
        loaded(page)
        assert page.locator("#view").is_hidden() == (size == PHONE)
        assert faults(page) == []


def test_another_tab_search_or_page_starts_at_the_top(visit, company):
    for number in range(80):
        company.register(f"crowd {number:02}")
    page = visit("tab=audit")
    for change in (
        lambda: tab(page, "Agents").click(),
        lambda: search(page, "crowd"),
        lambda: press(page, "Next"),
    ):
        loaded(page)
        scroll_down(page)
        change()
        loaded(page)
        assert scrolled(page) == 0
    shows(page, ".pager", "51\N{EN DASH}80 of 80 agents")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_names_stay_text(visit, company):
    for number, name in enumerate(NAMES):
        company.register(f"{NAMES[0]} {number}").upload(reports.named(name).to_dict())
    page = visit("q=onerror")
    for name in ("Overview", "Findings", "Graph", "Agents", "Servers", "Warnings", "Audit log"):
        tab(page, name).click()
        loaded(page)
        page.locator("[data-step]").first.click()
        expect(page.locator("#details h2")).to_be_visible()
        assert "<img src=x" in page.locator("#view").text_content()
        assert page.locator("body :is(img, script, a, b)").count() == 0
        assert "\u202e" not in page.content()

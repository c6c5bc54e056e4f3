"""The HTML report in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mcpscan import Report
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.render.formats import render
from mcpscan.render.text import View, visible
from support import pages, reports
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


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report offline."""
    with watched_page(browser, tmp_path.as_uri(), offline=True) as page:

        def opened(report, address=""):
            file = tmp_path / f"report{len(list(tmp_path.iterdir()))}.html"
            file.write_bytes(render(report, "html", View()))
            page.goto(f"{file.as_uri()}#{address}")
            return page

        yield opened


def names(page, selector=".node"):
    return {node.get_attribute("aria-label") for node in page.locator(selector).all()}


def test_the_overview_says_what_is_wrong_and_what_was_not_understood(show):
    page = show(pages.shop_that_builds())
    tiles = "1 Critical and high", "2 Agents known to run commands", "1 Open, of 1 built server"
    shows(page, ".tiles", *tiles)
    shows(
        page,
        "#view .doubt.callout",
        "1 file or folder not read in full",
        "1 client whose server was not found",
        "1 server chosen at run time",
        "1 server with no known capabilities",
        "1 built server whose tools were not followed",
        "1 scan that left out files",
    )
    press(page, "1 client")
    expect(rows(page)).to_have_count(1)
    shows(page, "#view", "apps/shop/relay.py:9")


def test_only_a_report_that_was_understood_looks_clean(show):
    shows(show(Report()), "header", "No connection", "No findings")
    suppressed = Report(findings=(replace(reports.shop().findings[1], agent=None, server=None),))
    expect(show(suppressed).locator("header .end")).to_have_text("1 finding not counted")
    for code in ("syntax-error", "unresolved-client", "not-followed"):
        page = show(Report(diagnostics=(Diagnostic(code, ".mcp.json", 1, "a problem"),)))
        shows(page, "#view", "Not understood")
        expect(page.locator(".good")).to_have_count(0)


def test_a_click_shows_the_evidence_and_lights_what_the_agent_reaches(show):
    page = show(reports.shop(), "tab=graph")
    page.get_by_label("Manager", exact=True).click()
    lit = {"Manager", "Cashier", "dynamic (tools)", reports.GIT, reports.TICKETS}
    assert names(page, ".node:not(.faded)") == lit
    page.locator("#details").get_by_role("button", name=reports.GIT).click()
    facts = "apps/shop/bot.py:10", "apps/shop/settings.py:3", "uvx mcp-server-git"
    shows(page, "#details", *facts)
    page.keyboard.press("Escape")
    expect(page.locator(".node.faded")).to_have_count(0)


def test_a_click_on_a_line_shows_that_connection(show):
    page = show(reports.shop(), "tab=graph")
    page.locator(".arc", has_text=f"Cashier → {reports.TICKETS}").dispatch_event("click")
    shows(page, "#details", "Authorization (hard-coded)", "Hard-coded credential")


def test_what_an_agent_can_do_leads_to_the_line_that_does_it(show):
    page = show(pages.shop_that_builds(), "tab=agents&q=manager")
    rows(page).first.click()
    route = f"delegates to Cashier → {pages.OPS}"
    shows(page, "#details", "shell, steered", route, "2 unclassified")
    press(page, "dynamic (tools)")
    shows(page, "#details", "Deployed asurl:http://tools:8000/sse", "what it can do is not known")
    page.go_back()
    press(page, pages.OPS)
    shows(page, "#details", "No client was seen to take this entry", "Grantspath:./docs")
    press(page, "ops")
    shows(page, "#details .cards:last-of-type", "shell, steeredops/run.py:4", "sync not followed")
    shows(page, "#details", "open", "Cashier")


def test_search_keeps_the_matches_and_the_agents_that_reach_them(show):
    page = show(reports.shop(), "tab=graph")
    for words in ("GIT_STATUS", "requirements.txt", "manager  server-git"):
        page.get_by_role("searchbox").fill(words)
        shows(page, ".pager", "1 connection")
        assert names(page) == {"Manager", "Cashier", reports.GIT}
        page.get_by_role("searchbox").fill("no such thing")
        expect(page.locator("#view")).to_have_text("Nothing here matches “no such thing”.")


def test_test_code_is_shown_on_request(show):
    page = show(reports.shop(), "tab=graph")
    expect(page.get_by_label("Codex", exact=True)).to_be_visible()
    assert reports.STUB not in names(page)
    page.get_by_label("Test code").check()
    expect(page.get_by_label(reports.STUB)).to_be_visible()


def test_the_lists(show):
    page = show(reports.pull_request())
    for name, text in {
        "Findings": "Suppressed: A demonstration key.",
        "Changes": "allowed_tools: git_log → git_log, git_status",
        "SDKs": ">=1.9",
        "Warnings": "old/mcp.json:4",
    }.items():
        tab(page, name).click()
        shows(page, "#view", text)


def test_a_finding_opens_with_its_fix_even_with_no_agent_or_server(show):
    crowd = pages.large(800)
    alone = replace(crowd.findings[0], id="ab", severity="medium", agent=None, server=None)
    page = show(replace(crowd, findings=(*crowd.findings, alone)), "tab=findings")
    for row, fix in enumerate(["Mend number 799.", "Mend number 0."]):
        rows(page).nth(row).click()
        expect(page.locator("#details .fix")).to_have_text(f"Fix{fix}")
        expect(page.locator("#details .fix")).to_be_in_viewport()
    press(page, "medium")
    expect(rows(page)).to_have_count(1)


def test_the_address_holds_the_tab_the_search_the_page_and_the_selection(show):
    page = show(pages.large(800))
    tab(page, "Servers").click()
    page.get_by_role("searchbox").fill("tool-001")
    press(page, "Next")
    rows(page).nth(2).click()
    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("tool-001")
    shows(page, ".pager", "51\N{EN DASH}100 of 100 servers")
    expect(page.locator("#details h2")).to_have_text("tool-00152")
    for odd in (
        "tab=constructor&open=toString&page=-4",
        "open=%E0/%",
        "tab=servers&page=99&open=node",
    ):
        page.goto(f"{page.url.partition('#')[0]}#{odd}")
        shows(page, "#details", "Not found")
        expect(rows(page).first).to_be_visible()


def test_another_tab_search_or_page_starts_at_the_top(show):
    page = show(pages.large(800), "tab=findings")
    for change in (
        lambda: tab(page, "Servers").click(),
        lambda: page.get_by_role("searchbox").fill("tool"),
        lambda: press(page, "Next"),
    ):
        scroll_down(page)
        change()
        assert scrolled(page) == 0


@pytest.mark.parametrize(("name", "key"), [("graph", "Space"), ("findings", "Enter")])
def test_the_keyboard_reaches_the_panel_and_comes_back(show, name, key):
    page = show(pages.large(800), f"tab={name}")
    page.locator("#view").focus()
    for step in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(step)
    third = page.locator("[data-step]").nth(2)
    for _ in range(2):
        expect(third).to_be_focused()
        page.keyboard.press(key)
        expect(page.locator("#details")).to_be_focused()
        page.keyboard.press("Escape")
    assert page.locator(".node[tabindex='0']").count() == (name == "graph")


def test_a_phone_shows_one_pane_at_a_time(show):
    page = show(pages.large(800), "tab=findings")
    page.set_viewport_size(PHONE)
    rows(page).nth(9).click()
    position = scrolled(page)
    expect(page.locator("#view")).to_be_hidden()
    assert page.locator("#details").bounding_box()["width"] == PHONE["width"]
    expect(page.locator("#details .fix")).to_be_in_viewport()
    press(page, "Close")
    expect(page.locator("[data-step]").nth(9)).to_be_focused()
    assert scrolled(page) == position > 0


def test_what_is_drawn_does_not_grow_with_the_report(show):
    def elements(connections):
        page, counts = show(pages.large(connections)), []
        for name in ("Overview", "Findings", "Graph", "Agents", "Servers"):
            tab(page, name).click()
            counts.append(page.locator("#view *").count())
        return counts

    assert elements(2_000) == elements(600)


@pytest.mark.parametrize(("scheme", "size"), [("light", pages.DESKTOP), ("dark", PHONE)])
def test_axe_finds_nothing(show, scheme, size):
    page = show(replace(pages.shop_that_builds(), changes=reports.pull_request().changes))
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(size)
    for button in page.locator("nav button").all():
        button.click()
        assert faults(page) == []
        if page.locator("[data-step]").count():
            page.locator("[data-step]").first.click()
            assert faults(page) == []
            press(page, "Close")


def test_names_stay_text(show):
    def elements(name):
        page = show(reports.named(name), "tab=graph")
        page.locator(".node").first.dispatch_event("click")
        assert page.locator("#details h2").text_content() == visible(name)
        return page.evaluate("""async () => {
          const tags = [], drawn = () => new Promise(setTimeout);
          for (const tab of document.querySelectorAll("nav button")) {
            tab.click();
            await drawn();
            document.querySelector("[data-step]")?.dispatchEvent(new Event("click", { bubbles: true }));
            await drawn();
            tags.push(...[...document.querySelectorAll(":not(wbr)")].map((node) => node.tagName));
          }
          return tags;
        }""")  # noqa: E501

    plain = elements("plain")
    assert "ASIDE" in plain
    assert [name for name in NAMES if elements(name) != plain] == []


def test_the_policy_stops_a_script_that_is_not_ours(browser, tmp_path):
    others = b"<script>ran = 1</script><script src='data:text/javascript,ran=1'></script></body>"
    html = render(Report(), "html", View()).replace(b"</body>", others)
    (tmp_path / "report.html").write_bytes(html)
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("typeof ran") == "undefined"
    expect(page.locator("#headline")).to_contain_text("No connection")

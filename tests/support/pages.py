"""Steps and checks that the browser tests of both pages share."""

from contextlib import contextmanager
from dataclasses import replace

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mcpscan import Report
from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.findings import Finding
from mcpscan.model.records import Agent, Edge, Evidence, Server
from mcpscan.report.ordering import in_order
from support import reports

DESKTOP, PHONE = {"width": 1360, "height": 800}, {"width": 390, "height": 800}
OPS = "local:ops/server.py"

# A scan can take this long on a busy machine.
expect.set_options(timeout=30_000)


@contextmanager
def watched_page(browser, own_address, **options):
    """A script error, a blocked load or a request to any other address fails the test."""
    page, surprises = browser.new_page(viewport=DESKTOP, **options), []
    own = own_address, "data:", "blob:"
    page.on("request", lambda sent: sent.url.startswith(own) or surprises.append(sent))
    page.on("console", lambda line: "status of 4" in line.text or surprises.append(line))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda surprise: surprises.append(surprise))
    yield page
    page.close()
    assert surprises == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def tab(page, name):
    return page.locator("nav button", has_text=name).filter(has_not_text=f"Built {name}")


def shows(page, selector, *texts):
    for text in texts:
        expect(page.locator(selector)).to_contain_text(text)


def rows(page):
    return page.locator("#view tbody tr")


def scrolled(page):
    return page.locator("#view").evaluate("view => view.scrollTop")


def scroll_down(page):
    page.locator("#view").evaluate("view => view.scrollTo(0, 600)")
    assert scrolled(page) > 0


def faults(page):
    """All that axe-core finds at any level, and whether the page scrolls sideways."""
    # Preloading would fetch the style sheets again, which the pages' policies forbid.
    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
    named = [(v["id"], v["nodes"][0]["html"][:200]) for v in found.response["violations"]]
    overflows = "[...document.querySelectorAll('html, #view, aside')].filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName)"  # noqa: E501
    return named + page.evaluate(overflows)


def shop_that_builds():
    """The shop, with an open server of its own, a preset, and a client that went unresolved."""
    shop = reports.shop()
    tools = (
        DefinedTool("ping", "ops/server.py", 7),
        DefinedTool("sync", "ops/server.py", 11, followed=False),
        DefinedTool("run", "ops/server.py", 15, True, (Effect("shell", True, "ops/run.py", 4),)),
    )
    built = Definition(
        "definition:ops/server.py#ops",
        "ops",
        "ops",
        "ops/server.py",
        3,
        False,
        ("sse",),
        True,
        tools,
    )
    preset = Evidence(
        "code_scan", "preset", reports.BOT, 22, inferred=True, grants=("path:./docs",)
    )
    servers = [
        replace(s, deployed_as=("url:http://tools:8000/sse",)) if s.id == reports.UNKNOWN else s
        for s in shop.servers
    ]
    unresolved = Diagnostic("unresolved-client", "apps/shop/relay.py", 9, "no server was found")
    return in_order(
        replace(
            shop,
            servers=(*servers, Server(OPS, OPS, "ops", None, ("shell",), definition=built.id)),
            edges=(*shop.edges, Edge(reports.CASHIER, OPS, 95.0, ("code_scan",), (), (preset,))),
            definitions=(built,),
            diagnostics=(*shop.diagnostics, unresolved),
        )
    )


def large(connections):
    """Ten servers an agent, and a finding on each connection. The last one is the worst."""
    agents, servers, edges, findings = [], [], [], []
    for n in range(connections):
        agent, server, path = f"declared:a{n // 10:04}", f"npm:tool-{n:05}", f"p{n // 100:03}/a.py"
        if n % 10 == 0:
            agents.append(
                Agent(agent, f"Agent {n // 10}", "declared", "agno", path[:4], path, n + 1)
            )
        servers.append(Server(server, server, f"tool-{n:05}"))
        evidence = Evidence("code_scan", "python.agno", path, n + 1, transport="stdio")
        edges.append(Edge(agent, server, 95.0, ("code_scan",), (), (evidence,)))
        severity = "high" if n == connections - 1 else "low"
        words = f"{server} is odd.", path, n + 1, "Odd server", f"Mend number {n}."
        findings.append(Finding(f"{n:016x}", "odd", severity, *words, (), agent, server))
    return Report(tuple(agents), tuple(servers), tuple(edges), findings=tuple(findings))

"""The `summary` format: a report of any size on one page."""

from collections import Counter
from collections.abc import Sequence

from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT
from mcpscan.render import outline, summary
from mcpscan.render.lists import SEVERITY_STYLES
from mcpscan.render.page import Page, Span, cells, located
from mcpscan.render.text import View, count, shortened, visible
from mcpscan.report.abilities import Route, abilities_of
from mcpscan.report.report import Report
from mcpscan.report.tally import Tally, tallies, users_by_server

# A fleet adds two lines of its own.
_MOST_LINES = 58
_ITEMS_SHOWN = (5, 4, 3, 2)
_FEWEST_GROUPS_SHOWN = 5
_COLUMNS = {"AGENTS": 7, "SERVERS": 8, "SHELL": 6, "UNKNOWN": 8}
_WORST_WIDTH = 14
_NARROWEST_NAME = 12
_SEVERITY_WIDTH = 9


def render_summary(report: Report, view: View) -> str:
    """The other lists shrink if that makes room for every repository or project."""
    groups = tallies(report)

    def room(items: int) -> int:
        return _MOST_LINES - _page(report, view, groups, 0, items).count("\n")

    items = next((n for n in _ITEMS_SHOWN if len(groups) <= room(n) + 1), _ITEMS_SHOWN[0])
    shown = len(groups) if view.verbose else max(room(items), _FEWEST_GROUPS_SHOWN)
    return _page(report, view, groups, shown, items)


def _page(report: Report, view: View, groups: list[Tally], room: int, items: int) -> str:
    page = Page(view)
    page.flow(Span(summary.totals(report, view), "bold"))
    if findings := summary.finding_totals(report):
        page.flow(Span(findings))
    if len(groups) > 1:
        _groups(page, "REPOSITORY" if len(report.repositories) > 1 else "PROJECT", groups, room)
    _worst_findings(page, report, view, items)
    _who_runs_commands(page, report, items)
    _most_used(page, report, groups, items)
    _unknown(page, report, groups)
    return page.text()


def _groups(page: Page, heading: str, groups: list[Tally], room: int) -> None:
    page.gap()
    _row(page, heading, list(_COLUMNS), Span("WORST", "dim"), "dim")
    shown = groups if len(groups) <= room + 1 else groups[:room]
    for group in shown:
        numbers = group.agents, len(group.servers), group.able["shell"], group.blind_spots.total()
        name = "(root)" if group.name == ROOT_PROJECT else group.name
        _row(page, name, [f"{number:,}" if number else "-" for number in numbers], _worst(group))
    if len(shown) < len(groups):
        page.flow(Span(f"and {len(groups) - len(shown):,} more (--verbose shows all)", "dim"))


def _row(page: Page, name: str, values: Sequence[str], last: Span, style: str = "") -> None:
    width = max(page.width - sum(_COLUMNS.values()) - _WORST_WIDTH, _NARROWEST_NAME)
    name = shortened(visible(name), width)
    numbers = "".join(map(str.rjust, values, _COLUMNS.values()))
    page.flow(Span(f"{name}{' ' * (width - cells(name))}{numbers}  ", style), last)


def _worst(group: Tally) -> Span:
    if group.blind_spots["failed_scans"]:
        return Span("scan failed", "red")
    if group.worst is None:
        return Span("-")
    return Span(
        f"{group.findings[group.worst]} {group.worst}", SEVERITY_STYLES.get(group.worst, "")
    )


def _heading(page: Page, title: str, items: int, total: int, noun: str) -> None:
    page.gap()
    part = f" ({items} of {count(total, noun)})" if total > items else ""
    page.flow(Span(title, "bold"), Span(part, "dim"))


def _one_line(page: Page, text: str, after: str) -> None:
    room = max(page.width - cells(after) - 4, _NARROWEST_NAME)
    page.flow(Span(shortened(visible(text), room)), indent=2, columns=(Span(after, "dim"),))


def _worst_findings(page: Page, report: Report, view: View, items: int) -> None:
    rules: list[list[Finding]] = summary.by_rule(summary.listed_findings(report, view))
    if rules:
        _heading(page, "Worst findings", items, len(rules), "kind")
    rules.sort(key=lambda found: (-SEVERITIES.index(found[0].severity), -len(found)))
    for first, *others in rules[:items]:
        style = SEVERITY_STYLES.get(first.severity, "dim")
        page.flow(
            Span(first.severity.upper().ljust(_SEVERITY_WIDTH), style),
            Span(first.title or first.rule),
            Span(f" ({len(others) + 1:,})" if others else "", "dim"),
            indent=2,
            hang=_SEVERITY_WIDTH,
        )
        page.flow(located(first.path, first.line, "cyan"), indent=2 + _SEVERITY_WIDTH)


def _who_runs_commands(page: Page, report: Report, items: int) -> None:
    abilities = abilities_of(report)
    able = [
        (agent, routes[0])
        for agent in report.agents
        if not agent.test and (routes := abilities[agent.id].routes_to("shell"))
    ]
    if able:
        _heading(page, "Can run commands", items, len(able), "agent")
    # Every coding host can, so the repository's own agents are the news.
    able.sort(key=lambda pair: (pair[0].kind == "host", "shell" not in pair[1].steered))
    for agent, route in able[:items]:
        home = agent.repository or agent.project
        name = agent.name if home in (ROOT_PROJECT, agent.name) else f"{agent.name} in {home}"
        _one_line(page, name, shortened(visible(_by(route)), page.width // 2))


def _by(route: Route) -> str:
    return f"by {outline.server_label(route.server)}" if route.server else "by its own tools"


def _most_used(page: Page, report: Report, groups: list[Tally], items: int) -> None:
    users, agents = users_by_server(groups), Counter(edge.server for edge in report.edges)
    servers = [s for s in report.servers if s.id in users and s.identity != DYNAMIC]
    if servers:
        _heading(page, "Most used servers", items, len(servers), "server")
    servers.sort(key=lambda server: (-len(users[server.id]), -agents[server.id], server.id))
    for server in servers[:items]:
        where = summary.groups(report, len(users[server.id]))
        _one_line(page, server.identity, f"{count(agents[server.id], 'agent')} in {where}")


def _unknown(page: Page, report: Report, groups: list[Tally]) -> None:
    page.gap()
    blind_spots = summary.blind_spots(sum((g.blind_spots for g in groups), Counter[str]()))
    sentences = (
        f"Unknown: {blind_spots}." if blind_spots else "",
        summary.unclassified(report) if report.servers else "",
        summary.folded_tests(report),
        summary.what_was_read(report),
    )
    page.flow(Span(" ".join(filter(None, sentences))))

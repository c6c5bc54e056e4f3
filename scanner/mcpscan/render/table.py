"""The terminal table."""

from mcpscan.model.definitions import Definition
from mcpscan.model.findings import Changes, Finding
from mcpscan.model.records import DYNAMIC, ROOT_PROJECT, Agent, Edge, Evidence, Sdk, Server
from mcpscan.render import capabilities, outline, summary
from mcpscan.render.lists import SEVERITY_STYLES, labelled, labelled_lines, some
from mcpscan.render.page import Page, Span, located
from mcpscan.render.text import View, count, place
from mcpscan.report.abilities import Abilities, abilities_of
from mcpscan.report.report import Report

_ITEMS_SHOWN = 8
_PLACES_SHOWN = 3
_FINDINGS_SHOWN_PER_RULE = 10
_LONGEST_WITHOUT_SUMMARY = 150


def render_table(report: Report, view: View) -> str:
    if report.changes:
        return _with_changes(report, report.changes, view)
    table = _table(report, view)
    if table.count("\n") <= _LONGEST_WITHOUT_SUMMARY:
        return table
    from mcpscan.render.overview import render_summary

    return f"{render_summary(report, view)}\n{table}"


def _with_changes(report: Report, changes: Changes, view: View) -> str:
    from mcpscan.render.review_table import add_review

    page = Page(view)
    add_review(page, report, changes, view)
    if view.verbose:
        return f"{_table(report, view)}\n{page.text()}"
    _explanations(page, report, view)
    return page.text()


def _explanations(page: Page, report: Report, view: View) -> None:
    if asked_about := summary.asked_about(report):
        from mcpscan.render.explanations import add_explanations

        page.gap()
        page.flow(Span("Explanations", "bold"))
        add_explanations(page, asked_about, view.verbose)


def _table(report: Report, view: View) -> str:
    page = Page(view)
    sections = outline.outline(report, with_tests=view.verbose)
    if sections:
        heads = _columns("TRANSPORT", "CONF", "METHODS", "dim")
        page.flow(Span("AGENT / SERVER", "dim"), columns=heads)
    abilities = abilities_of(report)
    definitions = {definition.id: definition for definition in report.definitions}
    for section in sections:
        _section(page, section, abilities[section.agent.id], definitions, view.verbose)
    if report.definitions:
        page.gap()
        page.flow(Span("SERVERS BUILT HERE", "dim"))
    for definition in report.definitions:
        _definition(page, definition, view.verbose)
    _sdks(page, report.sdks if view.lists_sdks else ())
    add_findings(page, report, view, summary.approval_advice(report))
    _explanations(page, report, view)
    _closing(page, report, view)
    return page.text()


def _sdks(page: Page, sdks: tuple[Sdk, ...]) -> None:
    if sdks:
        page.gap()
        page.flow(Span("SDKS", "dim"))
    for sdk in sdks:
        name = " ".join(filter(None, (sdk.identity or sdk.name, sdk.version)))
        page.flow(Span(f"{name}  ", "cyan"), located(sdk.path, sdk.line), indent=2, hang=2)


def _columns(transport: str, confidence: str, methods: str, style: str = "") -> tuple[Span, ...]:
    texts = f" {transport:<10}", f" {confidence:>4}", f"  {methods:<16}"
    return tuple(Span(text, style) for text in texts)


def _section(
    page: Page,
    section: outline.Section,
    abilities: Abilities,
    definitions: dict[str, Definition],
    verbose: bool,
) -> None:
    agent = section.agent
    page.gap()
    page.flow(
        Span(f"{agent.name} ", "bold"),
        Span(f"({outline.agent_kind(agent)})  "),
        Span(_home(agent), "dim", whole=True),
        hang=2,
    )
    limit = None if verbose else _ITEMS_SHOWN
    if agent.permission_mode:
        labelled(page, "permissions", [agent.permission_mode], indent=2)
    labelled(page, "can do", capabilities.ability_words(abilities), indent=2)

    def gives(server: Server | None, holder: Agent) -> list[str]:
        routes = (r for r in abilities.routes if r.server == server and r.holder == holder)
        return capabilities.capability_words(routes)

    labelled(page, "own tools", gives(None, agent), indent=2)
    for server, edge in section.connections:
        _connection(page, server, edge, verbose)
        if built := definitions.get(server.definition or ""):
            labelled(page, "built at", [place(built.path, built.line)], whole=True)
        if len(abilities.routes) > 1:
            labelled(page, "gives", gives(server, agent))
    if section.delegates:
        names = [delegate.name for delegate in section.delegates]
        labelled(page, "delegates", some(names, limit), indent=2)
    holders = [r.holder for r in abilities.routes if r.server is None and r.holder != agent]
    reached = [
        f"{outline.server_label(server) if server else 'own tools'} (via {by.name})"
        + (f": {', '.join(words)}" if (words := gives(server, by)) else "")
        for server, by in (*section.reaches, *((None, holder) for holder in holders))
    ]
    labelled_lines(page, "reaches", some(reached, limit), indent=2)
    if not (section.connections or section.reaches):
        page.flow(Span("no servers", "dim"), indent=2)


def _definition(page: Page, definition: Definition, verbose: bool) -> None:
    page.gap()
    tools = count(len(definition.tools), "tool") + ("" if definition.followed else " or more")
    page.flow(
        Span(f"{definition.name or 'unnamed'} ", "bold red" if definition.open else "bold"),
        Span(f"({tools})  "),
        Span(place(definition.path, definition.line), "dim"),
        hang=2,
    )
    labelled(page, "serves", capabilities.serving_words(definition), indent=2)
    if not verbose:
        for label, names in capabilities.tools_by_effect(definition):
            labelled(page, label, some(names, _ITEMS_SHOWN), indent=2)
        return
    for tool in definition.tools:
        where = Span(place(tool.path, tool.line), "dim")
        page.flow(Span(f"{tool.name}  ", "cyan"), where, indent=2, hang=2)
        for line in capabilities.effect_lines(tool):
            page.flow(Span(line), indent=4, hang=2)


def _home(agent: Agent) -> str:
    if agent.kind != "program":
        return place(agent.path, agent.line)
    return "" if agent.project in (ROOT_PROJECT, agent.name) else f"{agent.project}/"


def _connection(page: Page, server: Server, edge: Edge, verbose: bool) -> None:
    page.flow(
        Span(outline.server_label(server), "yellow" if server.identity == DYNAMIC else "cyan"),
        indent=2,
        hang=2,
        columns=_columns(
            outline.transports(edge) or "-", f"{edge.confidence:g}", outline.methods(edge)
        ),
    )
    if verbose:
        for item in edge.evidence:
            _evidence(page, item)
    else:
        places = outline.distinct(place(item.path, item.line) for item in edge.evidence)
        for where in some(places, _PLACES_SHOWN):
            page.flow(Span(where, whole=True), indent=4)
    for label, values in outline.details(server, edge):
        labelled(page, label, some(values, None if verbose else _ITEMS_SHOWN))


def _evidence(page: Page, item: Evidence) -> None:
    page.flow(located(item.path, item.line), Span(" (test)" * item.test), indent=4)
    labelled(page, "  rule", [item.rule])
    labelled_lines(page, "  trace", [place(*step) for step in item.trace], whole=True)
    labelled(page, "  runs", [" ".join((item.command, *item.args))] if item.command else [])
    labelled(page, "  env", list(item.env_var_names))
    labelled(page, "  headers", list(item.header_names))


def add_findings(page: Page, report: Report, view: View, advice: str) -> None:
    listed = summary.listed_findings(report, view)
    for findings in summary.by_rule(listed):
        limit = len(findings) if view.verbose else _FINDINGS_SHOWN_PER_RULE
        _findings_of_rule(page, findings, limit, view.verbose)
    if listed:
        page.gap()
        page.flow(Span(advice))


def _findings_of_rule(page: Page, findings: list[Finding], limit: int, verbose: bool) -> None:
    first = findings[0]
    page.gap()
    page.flow(
        Span(f"{first.severity.upper()} ", SEVERITY_STYLES.get(first.severity, "dim")),
        Span(f"{first.title} " if first.title else "", "bold"),
        Span(f"[{first.rule}]", "dim"),
        hang=2,
    )
    for finding in findings[:limit]:
        page.flow(located(finding.path, finding.line, "cyan"), indent=2, hang=2)
        page.flow(Span(finding.message), indent=4)
        if verbose:
            page.flow(Span(f"id {finding.id}", "dim"), indent=4)
    if len(findings) > limit:
        page.flow(Span(f"and {len(findings) - limit:,} more", "dim"), indent=2)
    if first.remediation:
        advice = " ".join(first.remediation.split())
        page.flow(Span("Fix: ", "green"), Span(advice), indent=2, hang=5)


def _closing(page: Page, report: Report, view: View) -> None:
    page.gap()
    page.flow(Span(summary.totals(report, view), "bold"))
    folded = "" if view.verbose else summary.folded_tests(report)
    counted = sum(finding.counts for finding in report.findings)
    more = folded or counted > len(summary.listed_findings(report, view))
    sentences = summary.finding_totals(report), folded, "See all with --verbose." if more else ""
    if text := " ".join(filter(None, sentences)):
        page.flow(Span(text))
    page.flow(Span(summary.what_was_read(report), "dim"))

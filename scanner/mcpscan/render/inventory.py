"""An inventory as a table, as Markdown and as JSON."""

from collections import Counter
from collections.abc import Iterator

from mcpscan.model.inventory import TAG_PREFIX, Inventory, Tool
from mcpscan.render import summary
from mcpscan.render.json import to_json
from mcpscan.render.markdown import findings_blocks, table_blocks, warnings_blocks
from mcpscan.render.markup import code
from mcpscan.render.page import Page, Span, cells
from mcpscan.render.table import add_findings
from mcpscan.render.text import View, count, shortened, visible
from mcpscan.report.report import Report
from mcpscan.report.saving import as_document

_HEADS = ("TYPE", "NAME", "HOST", "SCOPE", "DETAIL")
_NOUNS = {
    "mcp_server": "MCP server",
    "coding_agent": "coding agent",
    "cli_tool": "command-line tool",
    "ai_extension": "extension",
}
_MARKS = {
    "discovery.ignored_by_host": "ignored by the host",
    "runtime.running": "running",
    "runtime.undeclared": "undeclared",
}
_WIDEST_CELL = 28
# The table gives the reasons of risks from here up.
_NOTABLE_RISK = 40
_HOW_TO_APPROVE = (
    "To approve a server or accept a finding, use [allow] or [[suppress]] in your own config.toml:"
    " a repository's mcpscan.toml does not apply here."
)


def render_json(inventory: Inventory, view: View) -> str:
    return to_json(as_document(inventory))


def render_table(inventory: Inventory, view: View) -> str:
    rows = [
        [shortened(visible(text), _WIDEST_CELL) for text in (t.type, t.name, t.host, t.scope)]
        for t in inventory.tools
    ]
    widths = [max(map(cells, column)) + 2 for column in zip(_HEADS[:-1], *rows, strict=True)]
    details = [", ".join([*_details(tool), f"risk {tool.risk_score}"]) for tool in inventory.tools]
    # A row stays on one line, for grep.
    table = Page(view._replace(width=sum(widths) + max(map(len, details), default=0) * 10 + 10))
    for row, detail in zip([_HEADS, *rows], [_HEADS[-1], *details], strict=True) if rows else ():
        padded = [
            text + " " * (width - cells(text)) for text, width in zip(row, widths, strict=False)
        ]
        table.flow(Span("".join(padded) + detail, "dim" if row is _HEADS else ""))
    page = Page(view)
    _add_risks(page, inventory, view)
    add_findings(page, _judged(inventory), view, _HOW_TO_APPROVE)
    page.gap()
    page.flow(Span(_totals(inventory, view), "bold"))
    for sentence in filter(None, _closing(inventory)):
        page.flow(Span(sentence))
    return f"{table.text()}\n{page.text()}" if rows else page.text()


def _add_risks(page: Page, inventory: Inventory, view: View) -> None:
    for tool in _by_risk(inventory, 1 if view.verbose else _NOTABLE_RISK):
        page.gap()
        title = Span(f"RISK {tool.risk_score} ", "yellow"), Span(f"{tool.name} ", "bold")
        page.flow(*title, Span(f"({tool.host}, {tool.scope})", "dim"), hang=2)
        page.flow(Span("; ".join(_reasons(tool))), indent=2)


def render_markdown(inventory: Inventory, view: View) -> str:
    tools = [
        (
            code(tool.type),
            *map(code, (tool.name, tool.host)),
            tool.scope,
            "<br>".join(map(code, _details(tool))),
            code(tool.config_path),
            str(tool.risk_score),
        )
        for tool in inventory.tools
    ]
    risks = [
        (str(t.risk_score), code(t.name), code(t.host), t.scope, "<br>".join(_reasons(t)))
        for t in _by_risk(inventory, 1)
    ]
    judged = _judged(inventory)
    blocks = [
        "## AI tools",
        f"**{_totals(inventory, view)}** {' '.join(_closing(inventory))}".rstrip(),
        *table_blocks(("Type", "Name", "Host", "Scope", "Detail", "Where", "Risk"), tools, None),
        *findings_blocks(judged, view, None, _HOW_TO_APPROVE),
        "### Risks" if risks else "",
        *table_blocks(("Risk", "Name", "Host", "Scope", "Reasons"), risks, None),
        *warnings_blocks(judged, None),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _judged(inventory: Inventory) -> Report:
    """Findings and warnings read the same as a scan's."""
    return Report(findings=inventory.findings, diagnostics=inventory.diagnostics)


def _details(tool: Tool) -> Iterator[str]:
    noted = tool.metadata
    if tool.server:
        transport = tool.server.evidence.transport
        yield tool.server.identity + (f" ({transport})" if transport else "")
    if agent := tool.agent:
        files = agent.instruction_files and count(len(agent.instruction_files), "instruction file")
        named = (agent.version, agent.permission_mode, agent.model, agent.api_key_env_name, files)
        yield from (text for text in named if text)
    if "extension.id" in noted:
        yield f"{noted['extension.id']} in {noted.get('extension.editor', 'an editor')}"
    if version := next((v for key, v in sorted(noted.items()) if key.endswith(".version")), None):
        yield str(version)
    if "binary.path" in noted:
        yield str(noted["binary.path"])
    if "package.manager" in noted:
        yield f"installed by {noted['package.manager']}"
    if tool.config_path != tool.path:
        yield f"for {tool.project}"
    if tool.enabled is False:
        yield "disabled"
    yield from (mark for key, mark in _MARKS.items() if noted.get(key))
    if others := noted.get("discovery.other_hosts"):
        yield f"also under {str(others).replace(',', ' and ')}"
    yield from (f"{key}: {noted[key]}" for key in sorted(noted) if key.startswith(TAG_PREFIX))


def _by_risk(inventory: Inventory, lowest: int) -> list[Tool]:
    risky = (tool for tool in inventory.tools if tool.risk_score >= lowest)
    return sorted(risky, key=lambda tool: -tool.risk_score)


def _reasons(tool: Tool) -> list[str]:
    return [f"{item.reason} (+{item.points})" for item in tool.risk]


def _totals(inventory: Inventory, view: View) -> str:
    numbers = Counter[str](tool.type for tool in inventory.tools)
    counted = [count(numbers[kind], noun) for kind, noun in _NOUNS.items() if numbers[kind]]
    if view.filtered_out:
        kept = ", ".join(counted) or "Nothing matches"
        return f"{kept}. The filter left out {count(view.filtered_out, 'tool')}."
    return f"{', '.join(counted)}." if counted else "No AI tool was found."


def _closing(inventory: Inventory) -> Iterator[str]:
    yield summary.finding_totals(_judged(inventory))
    yield summary.processes_read(inventory.processes)

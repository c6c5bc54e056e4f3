"""Markdown, for a job summary, a pull request comment or a wiki."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from mcpscan.model.findings import Changes
from mcpscan.render import outline, summary
from mcpscan.render.explanations import markdown_blocks
from mcpscan.render.markup import code, prose
from mcpscan.render.mermaid import render_mermaid
from mcpscan.render.review import Row, approval_command, base_name, review_of
from mcpscan.render.text import View, place
from mcpscan.report.report import Report

# Mermaid itself refuses more than 500 edges or 50,000 characters.
_MAX_DRAWN_ARCS, _MAX_DRAWN_LENGTH = 150, 45_000
_ITEMS_IN_A_CELL = 12
_PASSING_ROWS_SHOWN = 10

_T = TypeVar("_T")


def render_markdown(report: Report, view: View) -> str:
    """With a base, only the change, unless the view is verbose."""
    return _document(report, view, None, in_full=view.verbose)


def markdown_within(
    report: Report, max_chars: int, view: View | None = None, *, in_full: bool = False
) -> str:
    """Drops the graph, then rows from each list, until it fits. It says how many it dropped."""
    text = ""
    for rows in (None, 1000, 300, 100, 30, 10, 3, 0):
        text = _document(report, view or View(), rows, in_full)
        if len(text) <= max_chars:
            return text
    return text[:max_chars].rpartition("\n")[0]


def _document(report: Report, view: View, rows: int | None, in_full: bool) -> str:
    review = list(_review(report, report.changes, view, rows, in_full)) if report.changes else []
    # An explanation takes about as much room as ten rows.
    explanations = list(markdown_blocks(summary.asked_about(report), rows and rows // 10))
    if review and not in_full:
        totals = summary.totals(report), summary.finding_totals(report)
        closing = prose(" ".join((*totals, summary.what_was_read(report))))
        return _joined([*review, *explanations, closing])
    blocks = [
        *review,
        f"**{summary.totals(report)}** {summary.finding_totals(report)}".rstrip(),
        *findings_blocks(report, view, rows, summary.approval_advice(report)),
        *explanations,
        *_connections(report, view, rows),
        *(_graph(report, view) if rows is None else ()),
        *warnings_blocks(report, rows),
        prose(summary.what_was_read(report)),
    ]
    return _joined(blocks)


def _joined(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, ["## MCP connections", *blocks])) + "\n"


def _first(items: Sequence[_T], rows: int | None) -> tuple[Sequence[_T], str]:
    shown = items[:rows]
    return shown, f"{len(items) - len(shown):,} more not shown." if len(shown) < len(items) else ""


def table_blocks(
    heads: Sequence[str], body: Sequence[Sequence[str]], rows: int | None
) -> Iterator[str]:
    shown, note = _first(body, rows)
    if shown:
        yield "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *shown))
    yield note


def _codes(values: Sequence[str], separator: str = ", ") -> str:
    shown, note = _first(values, _ITEMS_IN_A_CELL)
    return separator.join([*map(code, shown), *filter(None, [note.removesuffix(" not shown.")])])


def _review(
    report: Report, changes: Changes, view: View, rows: int | None, in_full: bool
) -> Iterator[str]:
    review = review_of(report, changes, view)
    flagged = sum(bool(row.findings) for row in review.rows)
    if not in_full:
        rows = min(flagged + _PASSING_ROWS_SHOWN, len(review.rows) if rows is None else rows)
    yield f"**{review.verdict}** Compared with {prose(base_name(changes))}."
    heads = "Where", "Change", "Can now", "Verdict"
    yield from table_blocks(heads, [_review_cells(row, view) for row in review.rows], rows)
    yield prose(" ".join(review.notes))


def _review_cells(row: Row, view: View) -> tuple[str, ...]:
    where = [_codes(row.who), code(place(*row.place))]
    steps = [
        f"{what and f'{code(what)}: '}{code(before)} → {code(after)}"
        for what, before, after in row.steps
    ]
    messages = [] if row.who else [prose(finding.message) for finding in row.findings]
    rules = [
        f"**{first.severity.capitalize()}**: {prose(first.title)} ({code(first.rule)})"
        for first, *_ in summary.by_rule(row.findings)
    ]
    verdict = [*rules, code(approval_command(row, view))] if rules else ["Passes"]
    cells = where, [code(row.server), *steps, *messages], [prose(", ".join(row.gains))], verdict
    return tuple("<br>".join(filter(None, lines)) for lines in cells)


def findings_blocks(report: Report, view: View, rows: int | None, advice: str) -> Iterator[str]:
    listed = summary.listed_findings(report, view)
    if not listed:
        return
    yield "### Findings"
    shown, note = _first(listed, rows)
    for findings in summary.by_rule(list(shown)):
        first = findings[0]
        yield f"#### {first.severity.capitalize()}: {prose(first.title)} ({code(first.rule)})"
        yield "\n".join(f"- {code(place(f.path, f.line))}: {prose(f.message)}" for f in findings)
        yield first.remediation and f"Fix: {prose(first.remediation)}"
    yield note
    yield prose(advice)


def _connections(report: Report, view: View, rows: int | None) -> Iterator[str]:
    sections = outline.outline(report, with_tests=view.verbose)
    body = [
        (
            f"{code(section.agent.name)} ({prose(outline.agent_kind(section.agent))})",
            code(outline.server_label(server)),
            outline.transports(edge),
            f"{edge.confidence:g} ({outline.methods(edge)})",
            _codes(outline.distinct(place(e.path, e.line) for e in edge.evidence), "<br>"),
            "<br>".join(
                f"{name}: {_codes(items)}" for name, items in outline.details(server, edge)
            ),
        )
        for section in sections
        for server, edge in section.connections
    ]
    if body:
        yield "### Connections"
        heads = "Agent", "Server", "Transport", "Confidence", "Where", "Details"
        yield from table_blocks(heads, body, rows)
    yield "" if view.verbose else summary.folded_tests(report)
    delegating = [
        (
            code(section.agent.name),
            _codes([delegate.name for delegate in section.delegates]),
            _codes([outline.server_label(server) for server, _ in section.reaches], "<br>"),
        )
        for section in sections
        if section.delegates
    ]
    if delegating:
        yield "### Delegation"
        yield from table_blocks(("Agent", "Delegates to", "Also reaches"), delegating, rows)


def _graph(report: Report, view: View) -> Iterator[str]:
    if not report.edges:
        return
    yield "### Graph"
    chart = render_mermaid(report, view)
    arcs = len(report.edges) + len(report.delegations)
    if arcs > _MAX_DRAWN_ARCS or len(chart) > _MAX_DRAWN_LENGTH:
        yield "The graph is too large to draw here. The HTML report shows it."
    else:
        yield f"```mermaid\n{chart}```"


def warnings_blocks(report: Report, rows: int | None) -> Iterator[str]:
    if report.diagnostics:
        body = [(code(place(d.path, d.line)), prose(d.message)) for d in report.diagnostics]
        yield "### Warnings"
        yield from table_blocks(("Where", "Problem"), body, rows)

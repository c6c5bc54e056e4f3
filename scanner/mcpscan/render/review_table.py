"""A comparison with a base, for the terminal."""

from mcpscan.model.findings import Changes
from mcpscan.render import summary
from mcpscan.render.lists import SEVERITY_STYLES, labelled, some
from mcpscan.render.page import Page, Span, located
from mcpscan.render.review import Row, approval_command, base_name, review_of
from mcpscan.render.text import View
from mcpscan.report.report import Report

_NAMES_SHOWN = 5
_PASSING_ROWS_SHOWN = 20


def add_review(page: Page, report: Report, changes: Changes, view: View) -> None:
    review = review_of(report, changes, view)
    page.gap()
    page.flow(
        Span(f"{review.verdict} ", "bold red" if review.is_stopped else "bold"),
        Span(f"Compared with {base_name(changes)}.", "dim"),
    )
    flagged = sum(bool(row.findings) for row in review.rows)
    shown = review.rows if view.verbose else review.rows[: flagged + _PASSING_ROWS_SHOWN]
    for row in shown:
        _add_row(page, row, view)
    page.gap()
    more = len(review.rows) - len(shown)
    notes = [*[f"{more:,} more changes pass."] * bool(more), *review.notes]
    if notes:
        page.flow(Span(" ".join(notes)))
    if not view.verbose:
        totals = summary.totals(report), summary.finding_totals(report), "See all with --verbose."
        page.flow(Span(" ".join(filter(None, totals)), "dim"))
        page.flow(Span(summary.what_was_read(report), "dim"))


def _add_row(page: Page, row: Row, view: View) -> None:
    page.gap()
    who = ", ".join(some(row.who, _NAMES_SHOWN))
    page.flow(Span(who and f"{who}  ", "bold"), located(*row.place, "dim"), hang=2)
    if row.server:
        page.flow(Span(row.server, "cyan"), indent=2, hang=2)
    for what, before, after in row.steps:
        label = Span(what and f"{what}: ", "dim")
        page.flow(label, Span(f"{before} -> "), Span(after, "cyan"), indent=2, hang=2)
    labelled(page, "can now", row.gains, indent=2)
    for findings in summary.by_rule(row.findings):
        first = findings[0]
        page.flow(
            Span(f"{first.severity.upper():<12}", SEVERITY_STYLES.get(first.severity, "dim")),
            Span(f"{first.message} "),
            Span(f"And {len(findings) - 1:,} more. " * (len(findings) > 1)),
            Span(f"[{first.rule}]", "dim"),
            indent=2,
            hang=12,
        )
    if row.findings:
        page.flow(Span(approval_command(row, view), "green", whole=True), indent=2)

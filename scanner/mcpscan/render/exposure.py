"""The answer of `mcpscan exposure`, as a table, JSON or CSV."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, fields
from typing import NamedTuple

from mcpscan.identity.spec import Spec
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.render import summary
from mcpscan.render.json import to_json
from mcpscan.render.lists import labelled, some
from mcpscan.render.page import Page, Span, located
from mcpscan.render.searched import what_was_searched
from mcpscan.render.spreadsheet import to_csv
from mcpscan.render.text import View
from mcpscan.report.exposure import STATUSES, ExposedUse, RepositoryExposure
from mcpscan.report.report import Report

_STATUS_STYLES = {"affected": "bold red", "possible": "yellow", "unknown": "cyan", "clear": "green"}
_STATUS_WIDTH = 10
_NAMES_SHOWN = 8


class Answer(NamedTuple):
    spec: Spec
    report: Report
    rows: Sequence[RepositoryExposure]


def _table(answer: Answer, view: View) -> str:
    page = Page(view)
    page.flow(Span(f"Exposure to {answer.spec}", "bold"))
    page.gap()
    for row in answer.rows:
        _repository(page, row, view)
    page.gap()
    statuses = Counter(row.status for row in answer.rows)
    page.flow(Span(", ".join(f"{statuses[name]:,} {name}" for name in STATUSES) + ".", "bold"))
    is_named = any(row.uses or row.other_versions for row in answer.rows)
    page.flow(Span(what_was_searched(answer.report, () if is_named else [answer.spec])))
    page.flow(Span(summary.what_was_read(answer.report), "dim"))
    return page.text()


def _repository(page: Page, row: RepositoryExposure, view: View) -> None:
    versions = ", ".join(sorted({str(use.version) for use in row.other_versions}))
    notes = summary.blind_spots(row.blind_spots), versions and f"outside the range: {versions}"
    page.flow(
        Span(row.status.ljust(_STATUS_WIDTH), _STATUS_STYLES[row.status]),
        Span("this scan  " if row.name == ROOT_PROJECT else f"{row.name}  ", "bold"),
        Span("; ".join(filter(None, notes)), "dim"),
        hang=_STATUS_WIDTH,
    )
    for use in row.uses:
        _use(page, use, None if view.verbose else _NAMES_SHOWN)
    if row.uses:
        page.gap()


def _use(page: Page, use: ExposedUse, limit: int | None) -> None:
    marks = [use.role, *["test only"] * use.test, *["disabled"] * use.disabled]
    page.flow(
        Span(f"{use.agent}: " if use.agent else "", "bold"),
        Span(f"{use.package} {use.version or 'at no fixed version'} ", _STATUS_STYLES[use.status]),
        Span(f"({', '.join(marks)})"),
        indent=2,
        hang=2,
    )
    page.flow(located(use.path, use.line), indent=4)
    within_reach = {
        "registry": [use.registry] if use.registry else [],
        "credentials": use.credentials,
        "paths": use.paths,
        "servers": use.servers,
        "called by": use.delegators,
    }
    for label, names in within_reach.items():
        labelled(page, label, some(list(names), limit))


def _json(answer: Answer, view: View) -> str:
    rows = [row.to_dict() for row in answer.rows]
    return to_json({"package": str(answer.spec), "repositories": rows})


def _csv(answer: Answer, view: View) -> str:
    columns = ["use_status", *(field.name for field in fields(ExposedUse)[1:])]
    return to_csv(["repository", "status", "blind_spots", *columns], _csv_rows(answer.rows))


def _csv_rows(rows: Sequence[RepositoryExposure]) -> Iterator[tuple[object, ...]]:
    no_use = (None,) * len(fields(ExposedUse))
    for row in rows:
        for cells in [astuple(use) for use in row.uses] or [no_use]:
            yield row.name, row.status, summary.blind_spots(row.blind_spots), *cells


RENDERERS: dict[str, Callable[[Answer, View], str]] = {"table": _table, "json": _json, "csv": _csv}

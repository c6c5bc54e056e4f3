"""What a worker process does for the registry: scan code, or check an uploaded report."""

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mcpscan.fleet.checkout import checked_out
from mcpscan.model.diagnostics import UNREAD_CODES, Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.extraction import Extraction
from mcpscan.model.live import Live
from mcpscan.model.records import METHOD_WEIGHTS, Method
from mcpscan.registry.standing import with_usual_ids
from mcpscan.render.json import to_json
from mcpscan.render.text import place, visible
from mcpscan.report.report import Report
from mcpscan.scanning.pipeline import extractions_of, folder_tree, report_of
from mcpscan.scanning.settings.choices import SCAN_METHODS, Settings
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text

_ERRORS_LISTED = 100


class Order(NamedTuple):
    location: str
    methods: tuple[Method, ...]
    settings: Settings
    time_limit: float


class Run(NamedTuple):
    method: Method
    milliseconds: int
    errors: list[str]


class Scan(NamedTuple):
    report: Report
    runs: tuple[Run, ...]
    commit: str | None = None
    # Why there is no report.
    failure: str | None = None


def failed_scan(methods: Iterable[Method], failure: str) -> Scan:
    return Scan(Report(), tuple(Run(method, 0, [failure]) for method in methods), None, failure)


def scan_code(order: Order) -> Scan:
    settings = order.settings
    runs, extractions = [], []
    # A redirect could lead away from the allowed host.
    with checked_out(order.location, order.time_limit, redirects=False) as (root, commit):
        tree = folder_tree(root, settings)
        started = time.perf_counter()
        for method, extraction in _each_method(root, tree, settings, order.methods):
            ended = time.perf_counter()
            listing = tree.diagnostics if method in SCAN_METHODS else ()
            errors = unread_in_words([*listing, *extraction.diagnostics])
            runs.append(Run(method, round(1000 * (ended - started)), errors))
            extractions.append(extraction)
            started = ended
        report = report_of(tree, settings, extractions)
    runs.sort(key=lambda run: -METHOD_WEIGHTS[run.method])
    return Scan(_storable(report), tuple(runs), commit)


def _each_method(
    root: Path, tree: Tree, settings: Settings, methods: tuple[Method, ...]
) -> Iterator[tuple[Method, Extraction]]:
    static = []
    if settings.methods:
        for method, extraction in extractions_of(tree, settings):
            static.append(extraction)
            yield method, extraction
    if "runtime" in methods or "claude_desktop" in methods:
        from mcpscan.machine.live import live_extractions

        desktop = "claude_desktop" in methods
        live = Live(str(root), processes="runtime" in methods, desktop_fallback=desktop)
        yield from live_extractions(tree, static, live)


def read_upload(body: bytes) -> Scan:
    try:
        sealed = Report.from_dict(json.loads(to_text(body)))
    except json.JSONDecodeError as error:
        raise McpscanError(f"the body is not valid JSON (line {error.lineno})") from None
    except (RecursionError, ValueError):
        raise McpscanError("the body is not valid JSON") from None
    if len(sealed.repositories) > 1:
        raise McpscanError("the report is of many repositories: upload each one's own")
    if any(repository.error for repository in sealed.repositories):
        raise McpscanError("the report is of a scan that failed")
    report = _storable(with_usual_ids(sealed))
    used = {item.method for edge in report.edges for item in edge.evidence}
    runs = tuple(
        Run(method, 0, unread_in_words(report.diagnostics))
        for method, weight in METHOD_WEIGHTS.items()
        if method in used
        or (method in report.coverage.methods and weight >= report.coverage.min_confidence)
    )
    commit = report.repositories[0].commit if report.repositories else None
    return Scan(report, runs, commit and visible(commit))


def _storable(report: Report) -> Report:
    """What is stored must load again. Writing it out also mends lone surrogates."""
    return Report.from_dict(json.loads(to_json(report.to_dict(), indent=None)))


def unread_in_words(diagnostics: Iterable[Diagnostic]) -> list[str]:
    errors = [
        visible(f"{place(item.path, item.line)}: {item.message}")
        for item in diagnostics
        if item.code in UNREAD_CODES
    ]
    more = len(errors) - _ERRORS_LISTED
    return [*errors[:_ERRORS_LISTED], f"and {more:,} more"] if more > 0 else errors

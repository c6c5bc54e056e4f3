"""The answer of `mcpscan inspect`, as a table or as JSON."""

from collections.abc import Callable
from typing import NamedTuple

from mcpscan.model.inspection import InstallScript
from mcpscan.model.packages import Package
from mcpscan.render import capabilities, outline, summary
from mcpscan.render.json import to_json
from mcpscan.render.lists import labelled, labelled_lines
from mcpscan.render.page import Page, Span, located
from mcpscan.render.table import add_findings
from mcpscan.render.text import View, count
from mcpscan.report.report import Report
from mcpscan.report.saving import as_dict

_ADVICE = "This holds for one version only: if you approve the package, pin it."
_NO_SERVER = (
    "No server was found in its files. It may be built in a dependency, a bundle or a binary, so"
    " what it can do is not known."
)


class Inspection(NamedTuple):
    package: Package
    install_scripts: tuple[InstallScript, ...]
    dependencies: int
    # The scan of its files, with the findings on them and on the package itself.
    report: Report


def _json(inspection: Inspection, view: View) -> str:
    package, scripts, dependencies, report = inspection
    own = {"package": as_dict(package), "install_scripts": list(map(as_dict, scripts))}
    return to_json({**own, "dependencies": dependencies, **report.to_dict()})


def _table(inspection: Inspection, view: View) -> str:
    page, report = Page(view), inspection.report
    _package(page, inspection)
    shown = [found for found in report.definitions if view.verbose or not found.test]
    for definition in shown:
        page.gap()
        name = Span(f"{definition.name or 'server'}  ", "bold")
        page.flow(name, located(definition.path, definition.line, "dim"), hang=2)
        labelled(page, "serves", capabilities.serving_words(definition), indent=2)
        for tool in definition.tools:
            page.flow(
                Span(f"{tool.name}  ", "cyan"), located(tool.path, tool.line, "dim"), indent=2
            )
            for line in capabilities.effect_lines(tool):
                page.flow(Span(line), indent=4, hang=2)
        if not (definition.followed and definition.tools):
            page.flow(Span("It may have tools that are not listed.", "yellow"), indent=2)
    if not shown:
        page.gap()
        page.flow(Span(_NO_SERVER, "yellow"))
    add_findings(page, report, view._replace(list_from="low"), _ADVICE)
    page.gap()
    unread = f"Not read: the {count(inspection.dependencies, 'package')} that it depends on."
    sentences = unread * bool(inspection.dependencies), summary.what_was_read(report)
    page.flow(Span(" ".join(filter(None, sentences)), "dim"))
    return page.text()


def _package(page: Page, inspection: Inspection) -> None:
    package, report = inspection.package, inspection.report
    shipped = [found for found in report.definitions if not found.test]
    scripts = [f"{s.name}: {s.command or s.path}" for s in inspection.install_scripts]
    used = {edge.server for edge in report.edges if not outline.is_test_only(edge)}
    facts = {
        "can do": sorted({name for found in shipped for name in found.capabilities}),
        "connects to": [outline.server_label(s) for s in report.servers if s.id in used],
        "state": ["deprecated"] * bool(package.deprecated),
        "source": [package.source] if package.source else [],
        "scorecard": [] if package.scorecard is None else [f"{package.scorecard:g} of 10"],
    }
    page.flow(Span(f"{package.identity} {package.version or ''}", "bold"))
    labelled_lines(page, "on install", scripts or ["runs nothing"], indent=2)
    labelled_lines(page, "advisories", _advisories(package), indent=2)
    for label, values in facts.items():
        labelled(page, label, values, indent=2)


def _advisories(package: Package) -> list[str]:
    lines = [
        f"{found.id}{' (malware)' * found.malicious}: {found.summary}"
        for found in package.advisories
    ]
    if {"files", "osv"}.isdisjoint(package.checked):
        return [*lines, "no database has answered (see --advisories and --online)"]
    return lines or ["none known"]


RENDERERS: dict[str, Callable[[Inspection, View], str]] = {"table": _table, "json": _json}

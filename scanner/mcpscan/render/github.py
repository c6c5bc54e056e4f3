"""GitHub Actions annotations."""

from collections import Counter

from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.findings import Finding
from mcpscan.render import summary
from mcpscan.render.text import View, visible
from mcpscan.report.report import Report

_LEVELS = {"critical": "error", "high": "error", "medium": "warning"}
_SHOWN_PER_LEVEL = 10


def render_github(report: Report, view: View) -> str:
    findings = [
        _annotation(
            _LEVELS.get(finding.severity, "notice"),
            view.workspace_prefix + finding.path,
            finding.line,
            f"{finding.title or finding.rule} ({finding.severity})",
            _paragraphs(finding, report),
        )
        for finding in summary.listed_findings(report, view)
    ]
    unread = [
        _annotation(
            "warning", view.workspace_prefix + item.path, item.line, "Not read", [item.message]
        )
        for item in report.diagnostics
        if item.code in UNREAD_CODES
    ]
    # Unread files and findings share the warnings that are shown, so neither hides the other.
    lines = [*unread[: _SHOWN_PER_LEVEL // 2], *findings, *unread[_SHOWN_PER_LEVEL // 2 :]]
    per_level = Counter(line.partition(" ")[0] for line in lines)
    if hidden := sum(max(number - _SHOWN_PER_LEVEL, 0) for number in per_level.values()):
        lines.append(
            f"mcpscan: GitHub shows {_SHOWN_PER_LEVEL} annotations of each level, so"
            f" {hidden:,} of these are only in this log."
        )
    lines.append(f"mcpscan: {summary.totals(report)} {summary.finding_totals(report)}".rstrip())
    return "\n".join(lines) + "\n"


def _paragraphs(finding: Finding, report: Report) -> list[str]:
    advice = " ".join(finding.remediation.split())
    label = f"Rule {finding.rule}, finding {finding.id}."
    return [finding.message, advice, summary.approval_advice(report), label]


def _annotation(level: str, path: str, line: int | None, title: str, paragraphs: list[str]) -> str:
    properties = {"file": path, "line": str(line or 1), "title": f"mcpscan: {title}"}
    listed = ",".join(
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::{'%0A'.join(map(_escaped, filter(None, paragraphs)))}"


def _escaped(text: str) -> str:
    return visible(text).replace("%", "%25")

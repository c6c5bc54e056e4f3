"""SARIF 2.1.0: the findings, within what GitHub code scanning accepts."""

import re
from typing import Any
from urllib.parse import quote

from mcpscan.model.diagnostics import UNREAD_CODES, Diagnostic
from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import MAX_TRACE
from mcpscan.model.version import __version__
from mcpscan.render import summary
from mcpscan.render.explanations import as_markdown, as_plain_text
from mcpscan.render.json import to_json
from mcpscan.render.markup import prose
from mcpscan.render.text import View, count, shortened, visible
from mcpscan.report.report import Report
from mcpscan.report.saving import as_dict

MAX_RESULTS = 25_000
_MAX_NOTIFICATIONS = 1_000
_MAX_NAME, _MAX_DESCRIPTION, _MAX_TAGS = 255, 1_024, 20
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note", "info": "note"}
# In the middle of GitHub's band for each.
_SCORES = {"critical": "9.5", "high": "8.0", "medium": "5.5", "low": "2.0", "info": "0.0"}

Json = dict[str, Any]


def render_sarif(report: Report, view: View) -> str:
    ranked = sorted(report.findings, key=lambda f: (not f.counts, -SEVERITIES.index(f.severity)))
    kept = ranked[:MAX_RESULTS]
    worst: dict[str, Finding] = {}
    for finding in sorted(kept, key=lambda f: (f.rule, SEVERITIES.index(f.severity))):
        worst[finding.rule] = finding
    indexes = {rule: index for index, rule in enumerate(worst)}
    prefix = view.workspace_prefix
    notes = [_notification(item, prefix) for item in report.diagnostics[:_MAX_NOTIFICATIONS]]
    if left_out := len(ranked) - len(kept):
        text = f"Left out {count(left_out, 'finding')}: code scanning takes {MAX_RESULTS} results."
        notes.append({"level": "warning", "message": {"text": text}})
    rules = [_rule(finding) for finding in worst.values()]
    run = {
        "tool": {"driver": {"name": "mcpscan", "semanticVersion": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding, indexes[finding.rule], prefix) for finding in kept],
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(finding: Finding) -> Json:
    title = shortened(visible(finding.title or finding.rule), _MAX_DESCRIPTION)
    advice = " ".join(f"{finding.remediation} {summary.HOW_TO_APPROVE}".split())
    weaknesses = [f"external/cwe/{visible(name).lower()}" for name in dict.fromkeys(finding.cwe)]
    return {
        "id": visible(finding.rule),
        "name": "".join(word.capitalize() for word in re.split(r"\W+", finding.rule))[:_MAX_NAME],
        "shortDescription": {"text": title},
        "fullDescription": {"text": title},
        "help": {"text": visible(advice), "markdown": prose(advice)},
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
        "properties": {
            "tags": ["security", "mcp", *weaknesses][:_MAX_TAGS],
            "security-severity": _SCORES[finding.severity],
        },
    }


def _result(finding: Finding, rule_index: int, prefix: str) -> Json:
    result: Json = {
        "ruleId": visible(finding.rule),
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(prefix + finding.path, finding.line)],
        # GitHub's uploader adds primaryLocationLineHash, and warns of any value but its own.
        "partialFingerprints": {"mcpscan/v1": finding.id},
        "properties": {"severity": finding.severity},
    }
    if written := finding.explanation:
        markdown = f"{prose(finding.message)}\n\n{as_markdown(written)}"
        result["message"] = {
            **_message(f"{finding.message} {as_plain_text(written)}"),
            "markdown": markdown.replace("{", "{{").replace("}", "}}"),
        }
        result["properties"]["explanation"] = as_dict(written)
    if finding.explanation_error:
        result["properties"]["explanation_error"] = finding.explanation_error
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_location(prefix + path, line)}
            for number, (path, line) in enumerate(finding.related[:MAX_TRACE], 1)
        ]
    if finding.new is not None:
        result["baselineState"] = "new" if finding.new else "unchanged"
    if finding.suppressed is not None:
        result["suppressions"] = [{"kind": "external", "justification": finding.suppressed}]
    return result


def _notification(diagnostic: Diagnostic, prefix: str) -> Json:
    return {
        "descriptor": {"id": diagnostic.code},
        "level": "warning" if diagnostic.code in UNREAD_CODES else "note",
        "message": _message(diagnostic.message),
        "locations": [_location(prefix + diagnostic.path, diagnostic.line)],
    }


def _message(text: str) -> Json:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", visible(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _location(path: str, line: int | None) -> Json:
    try:
        uri = quote(path or ".", errors="surrogateescape")
    except UnicodeEncodeError:
        uri = quote(path, errors="replace")
    physical: Json = {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}}
    if line:
        physical["region"] = {"startLine": line}
    return {"physicalLocation": physical}

"""One offline page. Its script builds everything from the embedded report, as text nodes."""

import base64
import hashlib
from pathlib import Path
from string import Template
from typing import Any

from mcpscan.render import summary
from mcpscan.render.explanations import notice, parts
from mcpscan.render.json import to_json
from mcpscan.render.text import View, visible
from mcpscan.report.report import Report

_ASSETS = Path(__file__).parent
_SCRIPTS = ("model.js", "graph.js", "explanation.js", "details.js", "page.js")


def render_html(report: Report, view: View) -> str:
    style = _asset("page.css")
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    data = {
        "report": _with_explanations_laid_out(report),
        "headline": f"{summary.totals(report)} {summary.finding_totals(report)}",
        "coverage": summary.what_was_read(report),
        "approval": summary.approval_advice(report),
    }
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)};"
        " base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    embedded = to_json(_shown(data), indent=None).replace("<", "\\u003c")
    page = Template(_asset("page.html"))
    return page.substitute(policy=policy, style=style, script=script, data=embedded)


def _with_explanations_laid_out(report: Report) -> dict[str, Any]:
    saved = report.to_dict()
    for finding, entry in zip(report.findings, saved["findings"], strict=True):
        if written := finding.explanation:
            laid_out = [[heading, kind, list(lines)] for heading, kind, lines in parts(written)]
            entry["explanation"] = {"notice": notice(written), "parts": laid_out}
    return saved


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            k: _shown(" ".join(v.split()) if k == "remediation" else v) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_shown(item) for item in value]
    return visible(value) if isinstance(value, str) else value

"""One offline page. Its scripts build everything from the embedded report, as text nodes."""

import json
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from mcpscan.render import summary
from mcpscan.render.explanations import notice, parts
from mcpscan.render.html.assets import FOLDER, STYLE, digest, modules_with
from mcpscan.render.html.posture import posture_of, routes_of
from mcpscan.render.json import to_json
from mcpscan.render.text import View, visible
from mcpscan.report.report import Report

# Left as they are in a script's address, so that whoever opens the file can still read the script.
_READABLE = " !$&'()*+,/:;=>?@[]^`{|}"


def render_html(report: Report, view: View) -> str:
    data = {
        "report": {**_with_explanations_laid_out(report), "routes": routes_of(report)},
        "posture": posture_of(report)._asdict(),
        "headline": summary.totals(report),
        "coverage": summary.what_was_read(report),
        "approval": summary.approval_advice(report),
    }
    embedded = to_json(_shown(data), indent=None).replace("<", "\\u003c")
    scripts = {name: _address(file) for name, file in modules_with(FOLDER / "report").items()}
    imports = json.dumps({"imports": scripts}, indent=0)
    style = STYLE.read_text("utf-8")
    # Imports inherit a nonce, and not a hash. No report can hold this one, as it is made from it.
    nonce = digest(embedded + imports)
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'sha256-{digest(style)}';"
        " base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = Template((FOLDER / "page.html").read_text("utf-8"))
    return page.substitute(policy=policy, style=style, nonce=nonce, imports=imports, data=embedded)


def _address(script: Path) -> str:
    return f"data:text/javascript;charset=utf-8,{quote(script.read_text('utf-8'), _READABLE)}"


def _with_explanations_laid_out(report: Report) -> dict[str, Any]:
    saved = report.to_dict()
    for finding, entry in zip(report.findings, saved["findings"], strict=True):
        if written := finding.explanation:
            laid_out = [[heading, kind, list(lines)] for heading, kind, lines in parts(written)]
            entry["explanation"] = {"notice": notice(written), "parts": laid_out}
    return saved


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            k: _shown(" ".join(v.split()) if k == "remediation" else v) for k, v in value.items()
        }
    if isinstance(value, list):
        return [_shown(item) for item in value]
    return visible(value) if isinstance(value, str) else value

"""Scans the checkout and tells GitHub the result. Inputs arrive as MCPSCAN_* variables."""

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mcpscan.action.comment import MAX_COMMENT, CommentError, Comments
from mcpscan.action.history import base_commit
from mcpscan.cli.guard import COULD_NOT_RUN, DONE, GATE_FAILED, NOT_ALL_READ, guarded
from mcpscan.cli.scan import workspace_prefix
from mcpscan.cli.streams import write
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import SEVERITIES, Changes
from mcpscan.render.formats import render
from mcpscan.render.markdown import markdown_within
from mcpscan.render.text import View, count, visible
from mcpscan.report.report import Report
from mcpscan.scanning.api import scan_target
from mcpscan.scanning.judge import blocking_findings
from mcpscan.scanning.settings.choices import Settings, checked_severity, read_named_files
from mcpscan.scanning.settings.proposed import check_proposed

# The limit is 1 MiB, and a character takes up to four bytes.
_MAX_SUMMARY = 250_000
_NEVER = "never"


def main() -> int:
    return guarded(_annotating_errors)


def _annotating_errors() -> int:
    try:
        return _gate()
    except McpscanError as error:
        _annotate("error", str(error))
        return COULD_NOT_RUN


def _gate() -> int:
    root, fail_on = Path(_input("path") or "."), _input("fail-on")
    commenting = _switch("comment")
    _switch("upload-sarif")
    if fail_on not in ("", _NEVER, *SEVERITIES):
        raise McpscanError(f"fail-on must be one of {', '.join(SEVERITIES)}, {_NEVER}")
    if not root.is_dir():
        raise McpscanError("path is not a folder of the checkout")
    policies = tuple(filter(None, map(str.strip, _input("policy").splitlines())))
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    flags = Settings(policy_files=read_named_files(policies), policy_paths=policies)
    base = base_commit(root, _input("base"), event, _input("github-token"))
    report, settings = scan_target(root, flags, repo_config=True, base=base)
    threshold = fail_on or settings.fail_on or "medium"
    chosen = None if threshold == _NEVER else checked_severity(threshold, "fail-on")
    blocking = len(blocking_findings(report, replace(settings, fail_on=chosen)))

    view = View(workspace_prefix=workspace_prefix(str(root))).listing(chosen)
    _append("GITHUB_OUTPUT", _outputs(report, view, blocking))
    _append("GITHUB_STEP_SUMMARY", markdown_within(report, _MAX_SUMMARY, view, in_full=True))
    # GitHub shows only a step's first annotations, so those about the run come before the rest.
    if commenting and "pull_request" in event:
        _comment(report, view, event)
    if blocking:
        _annotate("error", f"{count(blocking, 'finding')} failed the gate at {threshold}.")
    write(sys.stdout, render(report, "github", view))
    if blocking:
        return GATE_FAILED
    if chosen and settings.strict and any(d.fails_strict for d in report.diagnostics):
        _annotate("error", "The settings say strict, and a file was not read or followed in full.")
        return NOT_ALL_READ
    if chosen and base:
        check_proposed(root, flags, settings, report, repo_config=True)
    return DONE


def _input(name: str) -> str:
    return os.environ.get(f"MCPSCAN_{name.upper().replace('-', '_')}", "").strip()


def _switch(name: str) -> bool:
    if _input(name).lower() not in ("true", "false"):
        raise McpscanError(f"{name} takes true or false")
    return _input(name).lower() == "true"


def _outputs(report: Report, view: View, blocking: int) -> str:
    folder = Path(tempfile.mkdtemp(prefix="mcpscan-", dir=os.environ["RUNNER_TEMP"]))
    files = {"json": folder / "mcpscan.json", "sarif": folder / "mcpscan.sarif"}
    files["json"].write_bytes(render(report, "json", view))
    # Code scanning ignores SARIF's suppressions, and would open an alert for each.
    unsuppressed = tuple(finding for finding in report.findings if finding.suppressed is None)
    files["sarif"].write_bytes(render(replace(report, findings=unsuppressed), "sarif", view))
    changes = report.changes or Changes()
    outputs = {
        "findings": sum(finding.counts for finding in report.findings),
        "blocking": blocking,
        "added": len(changes.added),
        "changed": len(changes.changed),
        "removed": len(changes.removed),
        "report": files["json"],
        "sarif": files["sarif"],
    }
    return "".join(f"{name}={value}\n" for name, value in outputs.items())


def _comment(report: Report, view: View, event: Mapping[str, Any]) -> None:
    # One comment for each scanned folder, so that a matrix of them does not fight over it.
    marker = (
        f"<!-- mcpscan {hashlib.sha256(os.fsencode(view.workspace_prefix)).hexdigest()[:8]} -->\n"
    )
    changes = report.changes or Changes()
    lists = changes.added, changes.changed, changes.removed, changes.agents, changes.definitions
    has_news = any(lists) or any(finding.counts for finding in report.findings)
    comments = Comments(
        os.environ["GITHUB_API_URL"],
        os.environ["GITHUB_REPOSITORY"],
        int(event["pull_request"]["number"]),
        _input("github-token"),
    )
    try:
        text = markdown_within(report, MAX_COMMENT - len(marker), view)
        comments.keep(marker, text, worth_starting=has_news)
    except CommentError as error:
        notice = f"Could not comment on the pull request: {error}. The gate still applies."
        _annotate("warning", notice)
        _append("GITHUB_STEP_SUMMARY", f"\n{notice}\n")


def _annotate(level: str, message: str) -> None:
    write(sys.stdout, f"::{level} title=mcpscan::{visible(message).replace('%', '%25')}\n")


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text)

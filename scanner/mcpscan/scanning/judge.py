"""Scans a folder under its settings, and decides whether the gate passes."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mcpscan.model.findings import Finding
from mcpscan.report.report import Report
from mcpscan.scanning.pipeline import Progress, folder_tree, scan_tree
from mcpscan.scanning.settings import Settings, settings_of_folder, settings_of_tree
from mcpscan.tree.folder import FolderTree

if TYPE_CHECKING:
    from mcpscan.report.diff import Diff


def scan_and_judge(
    root: Path,
    flags: Settings,
    *,
    repo_config: bool,
    base: str | None = None,
    baseline: Report | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[Report, Settings]:
    """The report with its findings, and the settings that it was made under."""
    if base is not None:
        return _against_revision(root, base, flags, repo_config, jobs, progress)
    settings = flags.over(settings_of_folder(root)) if repo_config else flags
    tree = folder_tree(root, settings)
    report = settings.looked_up(scan_tree(tree, settings, jobs=jobs, progress=progress))
    if baseline is None:
        return judged(report, settings, None), settings
    from mcpscan.report.diff import diff
    from mcpscan.tree.history import History

    difference = diff(settings.looked_up(baseline), report, History(tree=tree))
    return judged(report, settings, difference), settings


def blocking_findings(report: Report, settings: Settings) -> list[Finding]:
    return [finding for finding in report.findings if finding.fails_at(settings.fail_on)]


def gate_failed(report: Report, settings: Settings) -> bool:
    return bool(blocking_findings(report, settings))


def _against_revision(
    root: Path, base: str, flags: Settings, repo_config: bool, jobs: int, progress: Progress | None
) -> tuple[Report, Settings]:
    """All that steers the scan is the base's, so that a change cannot approve or hide itself."""
    from mcpscan.report.diff import diff
    from mcpscan.rulebook.hosts import is_known_config
    from mcpscan.scanning.both_sides import scan_both
    from mcpscan.scanning.settings.in_base import as_in_base
    from mcpscan.tree.history import History
    from mcpscan.tree.revision import RevisionTree, merge_base, open_revision

    commit = merge_base(root, base)
    settings = as_in_base(flags, root, commit)
    with open_revision(root, commit) as revision:
        whole = RevisionTree(revision, always=is_known_config)
        if repo_config:
            settings = settings.over(settings_of_tree(whole))
        old = whole
        if settings.exclude:
            old = RevisionTree(revision, exclude=settings.exclude, always=is_known_config)
        new = FolderTree(root, exclude=settings.exclude, always=is_known_config, base=whole)
        history = History(old, new)
        sides = scan_both(old, new, history, settings, jobs, progress)
        before, after = map(settings.looked_up, sides)
        difference = diff(before, after, history, commit)
    return judged(after, settings, difference), settings


def judged(report: Report, settings: Settings, difference: "Diff | None") -> Report:
    if difference:
        report = replace(report, changes=difference.changes)
    has_subjects = (
        report.agents
        or report.definitions
        or report.file_flaws
        or report.packages
        or any(sdk.version for sdk in report.sdks)
        or (difference and (difference.unjudged.unread or difference.unjudged.unresolved))
    )
    # A fault in the user's policies or approvals is an error even where there is nothing to judge.
    if not (has_subjects or settings.policy_files or settings.gate):
        return report
    from mcpscan.policy.approval import Approvals
    from mcpscan.policy.gate import findings_of
    from mcpscan.policy.policies import load_policies

    approvals = Approvals(settings.gate, settings.source or "settings")
    policies = load_policies(settings.policy_files)
    return replace(report, findings=findings_of(report, policies, approvals, difference))

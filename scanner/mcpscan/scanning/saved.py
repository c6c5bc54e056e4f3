"""Judges a saved report again, with no rescan."""

from collections.abc import Sequence
from dataclasses import replace

from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.policy.approval import Approvals
from mcpscan.policy.gate import findings_of
from mcpscan.policy.labels import labelled
from mcpscan.policy.policies import Policy, load_policies
from mcpscan.report.report import Report
from mcpscan.scanning.judge import judged
from mcpscan.scanning.settings import Settings


def judged_again(report: Report, settings: Settings) -> Report:
    """Every finding anew, under these approvals and labels in place of those that the scan had."""
    old = {finding.id: finding for finding in report.findings}
    report = labelled(report, settings.gate, settings.source or "settings")
    fresh = judged(settings.looked_up(report), settings, None)
    return replace(fresh, findings=tuple(_with_history(f, old.get(f.id)) for f in fresh.findings))


def _with_history(finding: Finding, old: Finding | None) -> Finding:
    return replace(finding, new=old.new, explanation=old.explanation) if old else finding


def with_new_findings(report: Report, settings: Settings) -> Report:
    """Adds what the settings' policies and look-ups find.

    The other findings stay as they are, since the report does not hold the approvals behind them.
    """
    informed = settings.looked_up(report)
    approvals = Approvals(settings.gate, settings.source or "settings")
    policies = load_policies(settings.policy_files)

    def found(subject: Report, asked: Sequence[Policy]) -> dict[tuple[object, ...], Finding]:
        return {_key(finding): finding for finding in findings_of(subject, asked, approvals)}

    asked = [p for p in policies if not p.is_builtin or (p.about_packages and informed.packages)]
    added, outdated = found(informed, asked), set()
    if informed.servers != report.servers:
        # A server that was classified changes what the policies on capabilities say.
        before, after = found(report, policies), found(informed, policies)
        added |= {key: finding for key, finding in after.items() if key not in before}
        outdated = before.keys() - after.keys()
    kept = [finding for finding in report.findings if _key(finding) not in outdated]
    known = set(map(_key, kept))
    by_id = {f.id: f for f in (*kept, *(f for key, f in added.items() if key not in known))}
    findings = sorted(by_id.values(), key=lambda finding: -SEVERITIES.index(finding.severity))
    return replace(informed, findings=tuple(findings))


def _key(finding: Finding) -> tuple[object, ...]:
    """Unlike the id, it is the same in a repository's report and in the fleet's."""
    return finding.rule, finding.path, finding.line, finding.agent, finding.server, finding.message

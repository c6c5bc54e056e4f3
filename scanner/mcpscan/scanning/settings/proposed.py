"""Tries the settings that a change proposes, which steer nothing until it is merged."""

from pathlib import Path

from mcpscan.model.errors import McpscanError
from mcpscan.report.report import Report
from mcpscan.scanning.settings.choices import Settings
from mcpscan.scanning.settings.repository import settings_of_folder


def check_proposed(
    root: Path, flags: Settings, in_force: Settings, report: Report, *, repo_config: bool
) -> None:
    """Once merged, invalid settings would stop every later change, their own repair included."""
    try:
        _try(flags.over(settings_of_folder(root)) if repo_config else flags, in_force, report)
    except McpscanError as error:
        raise McpscanError(f"this change breaks mcpscan's settings: {error}") from None


def _try(proposed: Settings, in_force: Settings, report: Report) -> None:
    if proposed.rule_files != in_force.rule_files:
        from mcpscan.extract.clients.user_rules import checked_rules

        checked_rules(proposed.rule_files)
    if (proposed.gate, proposed.policy_files) != (in_force.gate, in_force.policy_files):
        from mcpscan.policy.approval import Approvals
        from mcpscan.policy.gate import findings_of
        from mcpscan.policy.labels import labelled
        from mcpscan.policy.policies import load_policies

        labelled(Report(), proposed.gate, proposed.source or "settings")
        approvals = Approvals(proposed.gate, proposed.source or "settings")
        findings_of(report, load_policies(proposed.policy_files), approvals)

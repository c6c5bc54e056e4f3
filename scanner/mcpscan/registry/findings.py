"""Keeps an agent's findings in step with its report, with when each was first seen and fixed."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import select

from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.registry.audit import Journal
from mcpscan.registry.searching import text_of_finding
from mcpscan.registry.tables import AgentRow, FindingRow, Json

_NOTIFIED_FROM = SEVERITIES.index("high")
_AUDITED_FIELDS = ("id", "rule", "severity", "message", "path", "line")


class SeriousChanges(NamedTuple):
    """Of findings at high or above. One opens again if it worsens, or its suppression ends."""

    opened: list[Json]
    fixed: list[Json]

    def audit(self, journal: Journal, agent: AgentRow) -> None:
        for action, findings in (("finding.opened", self.opened), ("finding.fixed", self.fixed)):
            for finding in findings:
                details = {name: finding[name] for name in _AUDITED_FIELDS}
                journal.write(action, agent, **details, commit=agent.commit)


def match_findings(
    journal: Journal, agent: AgentRow, findings: Iterable[tuple[Finding, Json]]
) -> SeriousChanges:
    """Each finding comes with its form in a saved report."""
    unfixed = select(FindingRow).filter_by(agent_id=agent.id, fixed_at=None)
    unconfirmed = {row.finding["id"]: row for row in journal.session.scalars(unfixed)}
    opened = []
    for finding, saved in findings:
        row = unconfirmed.pop(finding.id, None)
        before = _urgency(row) if row else 0
        if row is None:
            row = FindingRow(agent_id=agent.id, first_seen=journal.moment)
            journal.session.add(row)
        row.rank, row.suppressed = SEVERITIES.index(finding.severity), not finding.counts
        row.finding, row.search_text = saved, text_of_finding(finding)
        if _urgency(row) > before:
            opened.append(saved)
    for row in unconfirmed.values():
        row.fixed_at = journal.moment
    return SeriousChanges(opened, [row.finding for row in unconfirmed.values() if _urgency(row)])


def _urgency(row: FindingRow) -> int:
    """0 for a finding that nobody is notified of."""
    return row.rank if row.rank >= _NOTIFIED_FROM and not row.suppressed else 0

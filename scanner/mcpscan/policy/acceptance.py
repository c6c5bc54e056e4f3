"""Works out the approvals and suppressions that accept a repository, or some of its findings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import Finding, Severity, at_least
from mcpscan.policy.approval import Approvals, Use
from mcpscan.policy.connections import delegated_connections, own_connections
from mcpscan.policy.gate import Verdict, verdicts_on
from mcpscan.policy.patterns import check_pattern
from mcpscan.policy.policies import Policy
from mcpscan.policy.subject import Subject
from mcpscan.report.diff import Diff
from mcpscan.report.links import links_of, variable_of
from mcpscan.report.report import Report

# A server that can do one of these is approved only for the agents that have it today.
_POWERFUL = frozenset({"shell", "payments"})
_ANSWERED_BY_APPROVAL = frozenset(
    {"new-connection", "newly-enabled", "new-delegation", "unapproved-server"}
    | {"unapproved-delegation", "unvetted-package", "remote-server"}
)
_PORT_AND_PATH = re.compile(r"(?<=[^:/]):[0-9*]+(?:/.*)?$|(?<=[^:/])/.*")


@dataclass(slots=True)
class Entry:
    """One table to add to the settings, apart from its reason."""

    table: Literal["approve", "suppress"]
    # They may hold a real host, so they go to the settings file and nowhere else.
    values: dict[str, Any] = field(repr=False)
    # What to say of it, with the report's own words.
    summary: str
    # The findings that it accepts, of those that a scan reported.
    findings: list[Finding] = field(default_factory=list)


class Acceptor:
    def __init__(
        self, report: Report, policies: Sequence[Policy], written: Mapping[str, Any]
    ) -> None:
        self._report, self._policies, self._written = report, policies, written
        approvals, links = Approvals(written), links_of(report)
        self._lists_servers = approvals.lists_servers
        self._unapproved = [
            subject
            for connections in (own_connections, delegated_connections)
            for subject in connections(report, links, approvals, None)
            if subject.use and not (subject.facts["aitool.test"] or approvals.approves(subject.use))
        ]

    def everything(self, threshold: Severity) -> list[Entry]:
        reported = self._open_findings(self._written, None)
        entries = self._approvals(self._unapproved)
        left = self._open_findings(_with(self._written, entries), None)
        for name, verdict in reported.items():
            if name not in left:
                _credit(entries, verdict)
        for name, verdict in left.items():
            if at_least(verdict.finding.severity, threshold):
                # A finding that only the new approvals raise is nothing that the user was shown.
                entries.append(_suppression(verdict, is_reported=name in reported))
        return entries

    def known_ids(self, every_change: Diff) -> set[str]:
        """Of the findings that any base could give, whether or not they are accepted by now."""
        return {
            verdict.finding.id
            for approvals in (Approvals(self._written), Approvals({"allow": {"servers": []}}))
            for verdict in verdicts_on(self._report, self._policies, approvals, every_change)
        }

    def findings(self, ids: Iterable[str], every_change: Diff) -> list[Entry]:
        candidates = self._open_findings(self._written, every_change)
        chosen = [candidates[name] for name in dict.fromkeys(ids) if name in candidates]
        about_servers = [v for v in chosen if v.finding.rule in _ANSWERED_BY_APPROVAL]
        entries = self._approvals([s for v in about_servers for s in self._with_delegators(v)])
        left = self._open_findings(_with(self._written, entries), every_change)
        if not self._lists_servers and any(
            verdict.finding.rule == "unapproved-server" for verdict in left.values()
        ):
            # A first approval would turn every other server into a finding.
            entries, left = [], candidates
        for verdict in chosen:
            if verdict.finding.id in left:
                entries.append(_suppression(verdict, is_reported=True))
            else:
                _credit(entries, verdict)
        # A connection that is accepted, though nothing can approve it, is not then `unapproved`.
        accepted = {_site(v) for v in chosen if v.finding.rule == "new-connection"}
        return entries + [
            _suppression(verdict, is_reported=False)
            for verdict in left.values()
            if verdict.finding.rule == "unapproved-server"
            and _site(verdict) in accepted
            and verdict not in chosen
        ]

    def _open_findings(self, written: Mapping[str, Any], diff: Diff | None) -> dict[str, Verdict]:
        verdicts = verdicts_on(self._report, self._policies, Approvals(written), diff)
        return {v.finding.id: v for v in verdicts if v.finding.suppressed is None}

    def _with_delegators(self, verdict: Verdict) -> Iterator[Subject]:
        yield from verdict.subjects
        holders = {(_key(subject), subject.facts["agent.name"]) for subject in verdict.subjects}
        for subject in self._unapproved:
            if (_key(subject), subject.facts["delegation.via"]) in holders:
                yield subject

    def _approvals(self, subjects: Iterable[Subject]) -> list[Entry]:
        by_server: dict[tuple[str, str | None], list[Subject]] = {}
        for subject in subjects:
            if subject.use and _can_be_named(subject.use) and not subject.use.has_other_source:
                by_server.setdefault(_key(subject), []).append(subject)
        narrowed = {e["server"] for e in self._written.get("approve", ()) if "agents" in e}
        entries = []
        for (identity, target), users in sorted(by_server.items(), key=lambda item: str(item[0])):
            servers = [subject.server for subject in users if subject.server]
            values: dict[str, Any] = {"server": identity} | ({"target": target} if target else {})
            summary = servers[0].identity + (f" running {target}" if target else "")
            is_powerful = any(_POWERFUL.intersection(server.capabilities) for server in servers)
            # What a launcher's target can do is not known.
            if is_powerful or target or identity in narrowed:
                values["agents"] = sorted({str(subject.facts["agent.name"]) for subject in users})
                summary += f" for {', '.join(values['agents'])}"
            entries.append(Entry("approve", values, summary))
        return entries


def _key(subject: Subject) -> tuple[str, str | None]:
    return (subject.use.identities[0], subject.use.target) if subject.use else ("", None)


def _site(verdict: Verdict) -> tuple[object, ...]:
    return verdict.finding.server, verdict.subjects[0].variant, verdict.finding.path


def _can_be_named(use: Use) -> bool:
    """A `*` would approve anyone's server, anywhere but in a URL's port or path."""
    identity = use.identities[0]
    kind, _, name = identity.partition(":")
    name = _PORT_AND_PATH.sub("", name) if kind == "url" else name
    try:
        check_pattern(identity, "")
    except McpscanError:
        return False
    return "*" not in name + (use.target or "")


def _credit(entries: Sequence[Entry], verdict: Verdict) -> None:
    """Notes which approval answers the finding."""
    for entry in entries:
        if (entry.values.get("server"), entry.values.get("target")) == _key(verdict.subjects[0]):
            entry.findings.append(verdict.finding)


def _suppression(verdict: Verdict, *, is_reported: bool) -> Entry:
    finding, use = verdict.finding, verdict.subjects[0].use
    values = {"id": finding.id, "rule": finding.rule}
    if use and _can_be_named(use):
        values["server"] = use.identities[0]
    summary = f"{finding.rule} in {finding.path}"
    if server := verdict.subjects[0].server:
        summary += f" ({server.reason or server.identity})"
        # A dynamic server keeps its id when it comes from another variable.
        if variable := variable_of(server):
            values["variable"] = variable
    return Entry("suppress", values, summary, [finding] * is_reported)


def _with(written: Mapping[str, Any], entries: Sequence[Entry]) -> dict[str, Any]:
    added = [entry.values for entry in entries]
    return {**written, "approve": [*written.get("approve", ()), *added]}

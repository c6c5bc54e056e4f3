"""Approvals and suppressions, as the settings give them."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from mcpscan.identity.exact import exact_identity
from mcpscan.identity.seal import seal_name
from mcpscan.model.findings import Finding
from mcpscan.model.records import Evidence
from mcpscan.policy.patterns import glob_matches, matches
from mcpscan.tree.listing import path_matcher

KEYS = ("allow", "approve", "suppress")


class Use(NamedTuple):
    """An agent's use of a server, as an approval is asked about it. Never show its identities."""

    # The server's identity with its real host, then what the base called it before a move.
    identities: tuple[str, ...]
    # The agent's name, then others that it goes by or went by.
    agents: tuple[str, ...] = ()
    target: str | None = None
    # From another registry, or under an alias, the same name is other code.
    has_other_source: bool = False


def use_of(identity: str, evidence: Evidence, agents: tuple[str, ...]) -> Use:
    exact = exact_identity(identity, evidence) or identity
    return Use((exact,), agents, evidence.target, bool(evidence.registry))


class _Approval(NamedTuple):
    server: str
    agents: list[str] | None = None
    target: str | None = None

    def covers(self, use: Use) -> bool:
        return (
            self.target in (None, use.target)
            and (self.agents is None or any(name in self.agents for name in use.agents))
            and any(matches(self.server, identity) for identity in use.identities)
        )


class _Suppression:
    def __init__(self, entry: Mapping[str, str]) -> None:
        self._entry = entry
        self._under = path_matcher([entry["path"]]) if "path" in entry else None
        self.reason = seal_name(" ".join(entry["reason"].split()))

    def covers(
        self, finding: Finding, identities: tuple[str, ...], agent: str, variable: str
    ) -> bool:
        wanted = self._entry.get
        server = wanted("server")
        return (
            wanted("id", finding.id) == finding.id
            and glob_matches(wanted("rule", "*"), finding.rule)
            and glob_matches(wanted("agent", "*"), agent)
            and wanted("variable", variable) == variable
            and (server is None or any(server == i or matches(server, i) for i in identities))
            and (self._under is None or self._under(finding.path))
        )


class Approvals:
    """A list that is not set asks for no approval. An empty one approves nothing."""

    def __init__(self, written: Mapping[str, Any], source: str = "settings") -> None:
        if any(key in written for key in KEYS):
            from mcpscan.policy.approval_format import check_approvals

            check_approvals({key: written[key] for key in KEYS if key in written}, source)
        allow, entries = written.get("allow", {}), written.get("approve", [])
        self.hosts: list[str] | None = allow.get("hosts")
        self.lists_servers = "servers" in allow or bool(entries)
        self._approvals = [_Approval(pattern) for pattern in allow.get("servers", ())]
        self._approvals += [
            _Approval(entry["server"], entry.get("agents"), entry.get("target"))
            for entry in entries
            if not _has_expired(entry.get("expires"))
        ]
        self._suppressions = [_Suppression(entry) for entry in written.get("suppress", ())]

    def approves(self, use: Use) -> bool:
        return not use.has_other_source and any(entry.covers(use) for entry in self._approvals)

    def approves_target(self, use: Use) -> bool:
        """Whether an approval names what the launcher runs, and not just the launcher."""
        named = any(entry.target and entry.covers(use) for entry in self._approvals)
        return named or self.approves(Use((use.target or "",), use.agents))

    def approves_host(self, host: str) -> bool:
        return any(glob_matches(pattern.replace("-", "_"), host) for pattern in self.hosts or ())

    def reason_to_suppress(
        self, finding: Finding, identities: tuple[str, ...], agent: str, variable: str
    ) -> str | None:
        covering = (s for s in self._suppressions if s.covers(finding, identities, agent, variable))
        return next((suppression.reason for suppression in covering), None)


def _has_expired(last_day: date | str | None) -> bool:
    return last_day is not None and str(last_day) < datetime.now(UTC).date().isoformat()

"""What the registry knows of an agent's code, and what a new scan makes of that."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import NamedTuple

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.registry.audit import Caller
from mcpscan.registry.scanning import Scan
from mcpscan.registry.schemas import Trigger
from mcpscan.registry.standing import standing
from mcpscan.registry.tables import AgentRow
from mcpscan.render.text import count
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Report
from mcpscan.report.selection import with_edges
from mcpscan.scanning.settings.choices import SCAN_METHODS

_FROM_FIRST_RELEASE = Diagnostic(
    "unreadable",
    ROOT_PROJECT,
    None,
    "stored before the registry kept SDKs, built servers and warnings; scan or upload it again",
)


class Terms(NamedTuple):
    """Who asked for a scan, and how far its result is to be believed and kept."""

    trigger: Trigger
    caller: Caller | None = None
    auto_register: bool = True
    dry_run: bool = False
    # The agent's code_repository when the scan began, if the result depends on it.
    repository: str | None = None
    # Whether it does all that a background scan would, and so takes the place of the next one.
    refreshes: bool = True
    # Whether it covered only a part of the agent's code, and so can refute nothing.
    partial: bool = False


def warnings_of(agent: AgentRow) -> list[Diagnostic]:
    if agent.warnings is None:
        return [_FROM_FIRST_RELEASE] if agent.detected_at else []
    return [Diagnostic(**item) for item in agent.warnings]


class Knowledge(NamedTuple):
    # Its diagnostics are only those that `standing` needs for the next scan.
    report: Report
    warnings: frozenset[Diagnostic]

    @classmethod
    def of(cls, agent: AgentRow) -> "Knowledge":
        report = Report.from_dict(agent.report) if agent.report else Report()
        return cls(report, frozenset(warnings_of(agent)))

    def store(self, agent: AgentRow) -> None:
        agent.report = self.report.to_dict()
        agent.warnings = list(map(asdict, self.whole().diagnostics))

    def whole(self) -> Report:
        return in_order(replace(self.report, diagnostics=tuple(self.warnings)))

    def after(self, scan: Scan, terms: Terms) -> "Knowledge":
        """A warning lasts until a scan of all the code, by every method, no longer gives it."""
        refuting = [] if terms.partial else [run.method for run in scan.runs]
        # The registry's own scans leave out only what the operator wants left out.
        hides_files = terms.trigger == "upload" and scan.report.coverage.excluded_count > 0
        is_whole = set(SCAN_METHODS) <= set(refuting) and not hides_files
        lasting = () if is_whole else self.warnings
        report = standing(self.report, scan.report, refuting, hides_files=hides_files)
        return Knowledge(report, frozenset({*lasting, *scan.report.diagnostics}))

    def limited_to(self, server_ids: Collection[str]) -> "Knowledge":
        report = self.report
        left_out = {server.id for server in report.servers if server.id not in server_ids}
        if not left_out:
            return self
        part = with_edges(report, [edge for edge in report.edges if edge.server not in left_out])
        hosts = (agent for agent in report.agents if agent.kind == "host")
        agents = tuple(dict.fromkeys((*part.agents, *hosts)))
        message = f"{count(len(left_out), 'server')} left out, since auto_register was off"
        warning = Diagnostic("unresolved-client", ROOT_PROJECT, None, message)
        part = replace(part, agents=agents, definitions=report.definitions)
        return Knowledge(part, self.warnings | {warning})

"""The result of a scan."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from mcpscan.model.records import Method

if TYPE_CHECKING:
    import networkx

    from mcpscan.model.definitions import Definition
    from mcpscan.model.diagnostics import Diagnostic
    from mcpscan.model.findings import Changes, Finding
    from mcpscan.model.flaws import FileFlaw
    from mcpscan.model.live import ProcessCounts
    from mcpscan.model.records import Agent, Delegation, Edge, Repository, Sdk, Server

SCHEMA_VERSION = 1


class Coverage(NamedTuple):
    """What was read, and what the settings left out."""

    methods: tuple[Method, ...] = ()
    min_confidence: float = 0.0
    files_listed: int = 0
    files_read: tuple[tuple[str, int], ...] = ()
    settings_file: str | None = None
    exclude: tuple[str, ...] = ()
    excluded_count: int = 0
    processes: ProcessCounts | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """Agents, the MCP servers they connect to, and the evidence for each connection."""

    agents: tuple[Agent, ...] = ()
    servers: tuple[Server, ...] = ()
    edges: tuple[Edge, ...] = ()
    delegations: tuple[Delegation, ...] = ()
    sdks: tuple[Sdk, ...] = ()
    findings: tuple[Finding, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    changes: Changes | None = None
    coverage: Coverage = Coverage()  # noqa: RUF009 - a tuple
    repositories: tuple[Repository, ...] = ()
    file_flaws: tuple[FileFlaw, ...] = ()
    definitions: tuple[Definition, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The report as `--format json` prints it."""
        from mcpscan.report.saving import report_to_dict

        return report_to_dict(self)

    @classmethod
    def from_dict(cls, data: object) -> Report:
        """Checks a saved report and seals it again. Raises McpscanError, naming the field."""
        from mcpscan.report.loading import report_from_dict

        return report_from_dict(data)

    def graph(self) -> networkx.DiGraph[str]:
        """A node for each agent and server, an arc for each edge and delegation."""
        from mcpscan.report.network import network_of

        return network_of(self)

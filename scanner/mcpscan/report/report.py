"""The result of a scan."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.findings import Changes, Finding
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.live import ProcessCounts
from mcpscan.model.packages import Package
from mcpscan.model.publishing import Mark, Schema, field_label
from mcpscan.model.records import (
    Agent,
    Confidence,
    Delegation,
    Edge,
    Method,
    Ownership,
    Repository,
    Sdk,
    Server,
)
from mcpscan.model.seals import SORTED_SET, FilePath, Name, Names
from mcpscan.report.saving import as_document

if TYPE_CHECKING:
    import networkx


class Coverage(NamedTuple):
    """What was read, and what the settings left out."""

    methods: tuple[Method, ...] = ()
    min_confidence: Confidence = 0.0
    files_listed: int = 0
    files_read: Annotated[tuple[tuple[Name, int], ...], Mark.PAIRS] = ()
    settings_file: FilePath | None = None
    exclude: tuple[Name, ...] = ()
    excluded_count: int = 0
    processes: Annotated[ProcessCounts | None, Mark.IF_SET] = None
    # The npm scopes that an .npmrc sends to another registry. `--online` keeps their names back.
    private_scopes: Annotated[Names, Mark.IF_SET] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """Agents, the MCP servers they connect to, and the evidence for each connection."""

    agents: Annotated[tuple[Agent, ...], Mark.NEEDED] = ()
    servers: Annotated[tuple[Server, ...], Mark.NEEDED] = ()
    edges: Annotated[tuple[Edge, ...], Mark.NEEDED] = ()
    delegations: Annotated[tuple[Delegation, ...], SORTED_SET] = ()
    sdks: tuple[Sdk, ...] = ()
    findings: tuple[Finding, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    changes: Annotated[Changes | None, Mark.IF_SET] = None
    coverage: Coverage = Coverage()  # noqa: RUF009 - a tuple
    repositories: Annotated[tuple[Repository, ...], Mark.IF_SET] = ()
    file_flaws: Annotated[tuple[FileFlaw, ...], Mark.IF_SET] = ()
    definitions: Annotated[tuple[Definition, ...], Mark.ADDED] = ()
    packages: Annotated[
        tuple[Package, ...], Mark.IF_SET, Schema(description="With --advisories or --online.")
    ] = ()
    owners: Annotated[tuple[Ownership, ...], Mark.IF_SET] = ()
    unrecorded: Annotated[
        Names,
        Mark.IF_SET,
        Schema(description="Fields, such as evidence.grants, that an older release left out."),
    ] = ()

    def records(self, record: type, field: str) -> bool:
        """False where an older release wrote the report, so that the field holds its default."""
        return field_label(record, field) not in self.unrecorded

    def to_dict(self) -> dict[str, Any]:
        """The report as `--format json` prints it."""
        return as_document(self)

    @classmethod
    def from_dict(cls, data: object) -> "Report":
        """Checks a saved report and seals it again. Raises McpscanError, naming the field."""
        from mcpscan.report.loading import report_from_dict

        return report_from_dict(data)

    def graph(self) -> "networkx.DiGraph[str]":
        """A node for each agent and server, an arc for each edge and delegation."""
        from mcpscan.report.network import network_of

        return network_of(self)

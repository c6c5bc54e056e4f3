"""What is installed on a machine. Every string here has crossed the seal."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, NamedTuple

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.findings import Finding, Severity
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.live import ProcessCounts
from mcpscan.model.packages import Package
from mcpscan.model.publishing import Inline, Key, Mark, Schema
from mcpscan.model.records import ALLOW_LIST, Evidence
from mcpscan.model.seals import (
    SORTED_SET,
    Digest,
    FilePath,
    Identity,
    JointSeal,
    KeyName,
    Name,
    Prose,
    Seal,
    Version,
)

ToolType = Literal["mcp_server", "coding_agent", "cli_tool", "ai_extension"]
Scope = Literal["system", "project"]
Metadata = Mapping[str, str | bool]

METADATA_KEYS = frozenset(
    {"binary.path", "binary.version", "binary.verified"}
    | {"extension.id", "extension.version", "extension.editor"}
    | {"package.manager", "package.identity", "package.version"}
    | {"discovery.config_file", "discovery.config_file_mode", "discovery.writable_by_others"}
    | {"discovery.ignored_by_host", "discovery.other_hosts"}
    | {"runtime.running", "runtime.undeclared"}
)
TAG_PREFIX = "org."

_Resources = Annotated[tuple[Annotated[str, Seal.RESOURCE], ...], SORTED_SET]
# The tool itself says where the server is declared, and whether it is enabled.
_LAUNCH_ONLY = Inline(path="", line=1, test=False, trace=(), enabled=None, repository=None)
_Hash = Annotated[Digest, Mark.DERIVED, Schema(pattern="^(0|[1-9a-f][0-9a-f]{0,15})$")]


class ServerDetails(NamedTuple):
    identity: Identity
    evidence: Annotated[Evidence, _LAUNCH_ONLY]
    allowed_resources: Annotated[_Resources | None, ALLOW_LIST] = None


class AgentDetails(NamedTuple):
    version: Version | None = None
    permission_mode: Name | None = None
    instruction_files: tuple[FilePath, ...] = ()
    model: Name | None = None
    api_key_env_name: KeyName | None = None


class RiskReason(NamedTuple):
    factor: Name
    points: int
    reason: Prose


class Risk(NamedTuple):
    score: int
    reasons: tuple[RiskReason, ...]


class ToolFinding(NamedTuple):
    """A finding as an inventory publishes it."""

    id: Digest
    rule: Name
    severity: Severity
    message: Prose
    path: FilePath
    line: int
    title: Prose
    remediation: Prose
    cwe: tuple[Name, ...]
    tool: Annotated[Digest | None, Schema(description="A tool's id. Null for a file's flaw.")]
    suppressed: Prose | None

    @classmethod
    def of(cls, finding: Finding) -> "ToolFinding":
        shared = {name: getattr(finding, name) for name in cls._fields if name != "tool"}
        return cls(tool=finding.server or finding.agent, **shared)


@dataclass(frozen=True, slots=True)
class Tool:
    name: Name
    type: ToolType
    scope: Scope
    host: Name
    config_path: Annotated[
        FilePath,
        Schema(description="For a project's entry in a user-level file, it ends in #<project>."),
    ]
    line: int = 1
    # The folder that a tool of the project scope belongs to.
    project: FilePath | None = None
    enabled: Annotated[bool | None, Schema(description="Null where no switch says.")] = None
    server: Annotated[ServerDetails | None, Key("mcp_server")] = None
    agent: AgentDetails | None = None
    metadata: Annotated[Metadata, JointSeal.METADATA] = field(default_factory=dict)
    risk: Annotated[tuple[RiskReason, ...], Mark.UNPUBLISHED] = ()

    @property
    def path(self) -> str:
        """The file alone."""
        return self.config_path.removesuffix(f"#{self.project}" if self.project else "")

    @property
    def id(self) -> _Hash:
        return _hash(self.host, self.type, self.scope, self.name, self.config_path)

    @property
    def source_id(self) -> _Hash:
        return _hash(self.host, self.config_path)

    @property
    def risk_score(self) -> int:
        return sum(reason.points for reason in self.risk)

    @property
    def scored_risk(self) -> Annotated[Risk, Mark.DERIVED, Key("risk")]:
        return Risk(self.risk_score, self.risk)

    @property
    def identity(self) -> str:
        """The server's or the package's. Empty if it has neither."""
        server = self.server
        return server.identity if server else str(self.metadata.get("package.identity", ""))

    def noting(self, metadata: Metadata) -> "Tool":
        return replace(self, metadata={**self.metadata, **metadata})


@dataclass(frozen=True, slots=True)
class Inventory:
    tools: Annotated[tuple[Tool, ...], Mark.NEEDED] = ()
    file_flaws: tuple[FileFlaw, ...] = ()
    # A finding's `server`, or else its `agent`, is a tool's id.
    findings: Annotated[tuple[Finding, ...], Mark.UNPUBLISHED] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    processes: Annotated[ProcessCounts | None, Schema(description="Null without --runtime.")] = None
    packages: Annotated[tuple[Package, ...], Mark.IF_SET] = ()

    @property
    def tool_findings(self) -> Annotated[tuple[ToolFinding, ...], Mark.DERIVED, Key("findings")]:
        """Like risks, findings are not loaded: a saved inventory is audited again."""
        return tuple(map(ToolFinding.of, self.findings))


def host_key(host_id: str) -> str:
    """A host of rules/hosts/, as inventories and policies spell it."""
    return host_id.replace("-", "_")


def fnv1a(data: bytes) -> int:
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def _hash(*parts: str) -> str:
    return f"{fnv1a('/'.join(parts).lower().encode(errors='replace')):x}"

"""The parts of a report. Every string in them has crossed the seal."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from mcpscan.model.concealed import Concealed
from mcpscan.model.packages import Release
from mcpscan.model.publishing import Mark, Schema
from mcpscan.model.seals import (
    SORTED_SET,
    Digest,
    FilePath,
    Identity,
    JointSeal,
    KeyName,
    Name,
    Names,
    NodeId,
    Prose,
    Seal,
    Tidy,
    Version,
)

Method = Literal["runtime", "code_scan", "dependencies", "config_files", "claude_desktop"]
Transport = Literal["stdio", "sse", "streamable_http", "websocket", "in_process"]
Approval = Literal["required", "partial", "automatic"]
AgentKind = Literal["declared", "host", "program"]
# A stale repository's last scan failed, and its results are those of an earlier one.
RepositoryStatus = Literal["ok", "stale", "failed"]

METHOD_WEIGHTS: dict[Method, int] = {
    "runtime": 100,
    "code_scan": 95,
    "dependencies": 90,
    "config_files": 85,
    "claude_desktop": 70,
}
DYNAMIC = "dynamic"
ROOT_PROJECT = "."
MAX_TRACE = 12

LaunchTarget = Annotated[str, Seal.TARGET]
Confidence = Annotated[float, Schema(ge=0, le=100)]
RepositoryName = Annotated[
    FilePath | None, Mark.IF_SET, Schema(description="Only in a report of many repositories.")
]
ALLOW_LIST = Schema(description="Null is unrestricted or unknown; an empty list is none.")


class Place(NamedTuple):
    path: FilePath
    line: int


class Credential(NamedTuple):
    """That a credential is passed, and how. Never its value."""

    name: KeyName
    location: Literal["env", "header", "argument", "url", "field"]
    source: Literal["literal", "reference"]


@dataclass(frozen=True, slots=True)
class Agent:
    id: NodeId
    name: Annotated[str, JointSeal.AGENT_NAME]
    kind: AgentKind
    framework: Name | None
    project: FilePath
    path: FilePath
    line: int
    test: bool = False
    permission_mode: Name | None = None
    repository: RepositoryName = None
    # What its own tools can do, apart from any MCP server.
    capabilities: Annotated[tuple[Name, ...], Mark.ADDED] = ()


@dataclass(frozen=True, slots=True)
class Server:
    id: NodeId
    identity: Identity
    name: Annotated[str, JointSeal.SERVER_NAME]
    purl: Annotated[str, JointSeal.PACKAGE_URL] | None = None
    capabilities: tuple[Name, ...] = ()
    reason: Annotated[Name | None, Schema(description="Why the identity is dynamic.")] = None
    likely: Annotated[
        Name | None, Schema(description="The catalog server that a dynamic one's tools point to.")
    ] = None
    # Set where the identity means something only in one repository of many.
    repository: RepositoryName = None
    # The id of the definition that builds this server, where a scanned repository has it.
    definition: Annotated[Prose | None, Mark.ADDED] = None
    # The identities that committed deployment files give to a `dynamic` server.
    deployed_as: Annotated[tuple[Identity, ...], Mark.ADDED] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    method: Method
    rule: Name
    path: FilePath
    line: int
    test: bool = False
    trace: Annotated[tuple[Place, ...], Tidy(lambda steps: steps[:MAX_TRACE])] = ()
    transport: Transport | None = None
    command: Annotated[str, JointSeal.COMMAND] | None = None
    args: Annotated[tuple[str, ...], JointSeal.ARGUMENTS] = ()
    url: Annotated[str, Seal.URL] | None = None
    version: Version | None = None
    enabled: bool | None = None
    env_var_names: Annotated[tuple[KeyName, ...], SORTED_SET] = ()
    header_names: Annotated[tuple[KeyName, ...], SORTED_SET] = ()
    allowed_tools: Annotated[Names | None, ALLOW_LIST] = None
    approval: Approval | None = None
    # Where approval is partial: the tools that are known to run unasked, or "*" for most.
    approved_tools: Annotated[Names, Mark.ADDED] = ()
    credentials: Annotated[tuple[Credential, ...], SORTED_SET] = ()
    # Set when the package comes from somewhere other than its usual registry, or under an alias.
    registry: Annotated[str, Seal.REGISTRY] | None = None
    # The package that relays stdio to a `url:` server, such as `npm:mcp-remote`.
    bridge: Identity | None = None
    bridge_version: Version | None = None
    repository: RepositoryName = None
    # The entry was recognised by its shape, and no client was seen to take it.
    inferred: Annotated[bool, Mark.ADDED] = False
    # What a general launcher such as `docker exec` or `ssh` runs.
    target: Annotated[LaunchTarget | None, Mark.ADDED] = None
    # The packages that run though the identity does not name them: a launcher's, or the one that
    # installs a module or a command.
    target_packages: Annotated[tuple[Release, ...], Mark.IF_SET] = ()
    # What the launch gives or withholds, such as `path:./docs` or `read_only`.
    grants: Annotated[tuple[str, ...], JointSeal.GRANTS, Mark.ADDED] = ()
    # The file switches the server off, but this host ignores that key and starts it.
    switch_ignored: Annotated[bool, Mark.IF_SET] = False
    # None in a report that was loaded.
    concealed: Annotated[Concealed | None, Mark.UNPUBLISHED] = field(
        default=None, repr=False, compare=False
    )

    @property
    def hidden_server(self) -> bytes:
        """Differs for two servers that the seal shows alike. Valid only within this run."""
        return self.concealed.server if self.concealed else b""

    @property
    def is_off(self) -> bool:
        return self.enabled is False and not self.switch_ignored


@dataclass(frozen=True, slots=True)
class Edge:
    agent: NodeId
    server: NodeId
    confidence: Annotated[
        Confidence, Schema(description="The mean weight of the methods: a rank, not a probability.")
    ]
    methods: tuple[Method, ...]
    tools: Names
    evidence: Annotated[tuple[Evidence, ...], Schema(min_length=1)]
    # It was seen at run time, and no file declares it.
    undeclared: Annotated[bool, Mark.IF_SET] = False


class Delegation(NamedTuple):
    agent: NodeId
    to: NodeId


class Repository(NamedTuple):
    """One of the repositories in a report of many."""

    name: FilePath
    commit: Digest | None
    status: RepositoryStatus
    error: Prose | None = None


class Ownership(NamedTuple):
    """Whom CODEOWNERS names for a file."""

    path: FilePath
    owners: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class Sdk:
    name: Name
    version: Annotated[str, Seal.VERSION_OR_RANGE] | None
    role: Name
    path: FilePath
    line: int
    # The package as an identity, such as `pypi:mcp`: two registries may share a name.
    identity: Identity | None = None

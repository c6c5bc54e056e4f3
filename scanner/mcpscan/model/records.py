"""The parts of a report. Every string in them has crossed the seal."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mcpscan.model.concealed import Concealed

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


class Place(NamedTuple):
    path: str
    line: int


class Credential(NamedTuple):
    """That a credential is passed, and how. Never its value."""

    name: str
    location: Literal["env", "header", "argument", "url", "field"]
    source: Literal["literal", "reference"]


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    name: str
    kind: AgentKind
    framework: str | None
    project: str
    path: str
    line: int
    test: bool = False
    permission_mode: str | None = None
    repository: str | None = None
    # What its own tools can do, apart from any MCP server.
    capabilities: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Server:
    id: str
    identity: str
    name: str
    purl: str | None = None
    capabilities: tuple[str, ...] = ()
    reason: str | None = None
    likely: str | None = None
    # Set where the identity means something only in one repository of many.
    repository: str | None = None
    # The id of the definition that builds this server, where a scanned repository has it.
    definition: str | None = None
    # The identities that committed deployment files give to a `dynamic` server.
    deployed_as: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    method: Method
    rule: str
    path: str
    line: int
    test: bool = False
    trace: tuple[Place, ...] = ()
    transport: Transport | None = None
    command: str | None = None
    args: tuple[str, ...] = ()
    url: str | None = None
    version: str | None = None
    enabled: bool | None = None
    env_var_names: tuple[str, ...] = ()
    header_names: tuple[str, ...] = ()
    allowed_tools: tuple[str, ...] | None = None
    approval: Approval | None = None
    # Where approval is partial: the tools that are known to run unasked, or "*" for most.
    approved_tools: tuple[str, ...] = ()
    credentials: tuple[Credential, ...] = ()
    # Set when the package comes from somewhere other than its usual registry, or under an alias.
    registry: str | None = None
    # The package that relays stdio to a `url:` server, such as `npm:mcp-remote`.
    bridge: str | None = None
    bridge_version: str | None = None
    repository: str | None = None
    # The entry was recognised by its shape, and no client was seen to take it.
    inferred: bool = False
    # What a general launcher such as `docker exec` or `ssh` runs.
    target: str | None = None
    # What the launch gives or withholds, such as `path:./docs` or `read_only`.
    grants: tuple[str, ...] = ()
    # Never saved, so None in a report that was loaded.
    concealed: Concealed | None = field(default=None, repr=False, compare=False)

    @property
    def hidden_server(self) -> bytes:
        """Differs for two servers that the seal shows alike. Valid only within this run."""
        return self.concealed.server if self.concealed else b""


@dataclass(frozen=True, slots=True)
class Edge:
    agent: str
    server: str
    confidence: float
    methods: tuple[Method, ...]
    tools: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    # It was seen at run time, and no file declares it.
    undeclared: bool = False


class Delegation(NamedTuple):
    agent: str
    to: str


class Repository(NamedTuple):
    """One of the repositories in a report of many."""

    name: str
    commit: str | None
    status: RepositoryStatus
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Sdk:
    name: str
    version: str | None
    role: str
    path: str
    line: int
    # The package as an identity, such as `pypi:mcp`: two registries may share a name.
    identity: str | None = None

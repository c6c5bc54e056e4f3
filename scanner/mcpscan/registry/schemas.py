"""The API's requests and answers. Fields may be added, but are never removed or retyped."""

import unicodedata
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from mcpscan.model.findings import Severity
from mcpscan.model.records import METHOD_WEIGHTS, Method
from mcpscan.render.text import INVISIBLE

_Item = TypeVar("_Item")

Status = Literal["pending", "ok", "failed"]
Trigger = Literal["request", "upload", "background"]
Scope = Literal["read", "upload", "admin"]
FindingState = Literal["open", "suppressed", "fixed"]


def _plain(text: str) -> str:
    if INVISIBLE.search(text):
        raise ValueError("must hold no control or invisible characters")
    return text


Plain = AfterValidator(_plain)
# macOS and others spell an accent differently, which would make two agents of one.
_Composed = AfterValidator(lambda text: unicodedata.normalize("NFC", text))
_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), Plain, _Composed
]
_Location = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000), Plain
]


class _Request(BaseModel):
    """A misspelt `dry_run` must not pass for false."""

    model_config = ConfigDict(extra="forbid", strict=True)


class NewAgent(_Request):
    name: _Name
    type: _Name = "ai_agent"
    code_repository: _Location | None = Field(
        default=None, description="A git URL or a path. Leave it out if CI uploads the reports."
    )


class AgentEdit(_Request):
    """A field that is left out stays as it is. A null `code_repository` removes it."""

    name: _Name = ""
    type: _Name = ""
    code_repository: _Location | None = None


class NewToken(_Request):
    name: _Name
    scope: Scope


class TokenOut(BaseModel):
    id: str
    name: str
    scope: Scope
    created_at: datetime


class IssuedToken(TokenOut):
    token: str = Field(description="Shown only in this answer.")


class DetectionMethods(_Request):
    code_scan: bool = True
    dependencies: bool = True
    config_files: bool = True
    runtime: bool = Field(default=False, description="It needs a path, not a git URL.")
    claude_desktop: bool = Field(default=False, description="Read if the others find nothing.")

    def chosen(self) -> tuple[Method, ...]:
        return tuple(method for method in METHOD_WEIGHTS if getattr(self, method))


class DetectionRequest(_Request):
    agent_code_path: _Location | None = Field(
        default=None,
        description="A path or git URL, scanned this once in place of the agent's code_repository.",
    )
    detection_methods: DetectionMethods = DetectionMethods()
    auto_register: bool = Field(
        default=True, description="If false, only servers that are already registered are mapped."
    )
    dry_run: bool = Field(default=False, description="Stores nothing, so the counts are 0.")


class Metadata(BaseModel):
    file_path: str
    line_number: int


class Via(BaseModel):
    """An agent in the code that reaches the server, itself or by delegation."""

    name: str
    file_path: str
    line_number: int
    delegated: bool


class Usage(BaseModel):
    confidence: float
    source: str = Field(description="The methods, strongest first, joined by commas.")
    versions: list[str]
    via: list[Via]
    test: bool = Field(description="Whether only test code connects.")
    disabled: bool = Field(description="Whether every use is switched off.")
    places: list[Metadata] = Field(default=[], description="The entries and calls that name it.")
    capabilities: list[str] = Field(default=[], description="Less what allow-lists rule out.")
    grants: list[str] = []
    bridges: list[str] = []
    targets: list[str] = Field(default=[], description="What a general launcher runs.")
    deployed_as: list[str] = []
    inferred: bool = Field(default=False, description="Whether no client was seen to take it.")


class Seen(Usage):
    id: str
    name: str
    first_seen: datetime = Field(
        description="By the registry, not in git history. What is removed and returns starts again."
    )
    last_seen: datetime


class TalksTo(Seen):
    """A server, as an agent uses it."""

    identity: str
    reason: str | None = Field(description="Why the identity is `dynamic`.")


class Posture(BaseModel):
    """What is wrong, what can be done, and what was not understood. No count here is 0."""

    findings: dict[Severity, int] = Field(description="Open ones, the most severe first.")
    capabilities: list[str]
    gaps: dict[str, int] = Field(description="What was not understood, by kind.")
    counts: dict[str, int] = Field(
        description="`servers`, `connections`, `built` and `open` servers, and `excused` findings."
    )


class AgentSummary(BaseModel):
    id: str
    name: str
    type: str
    code_repository: str | None
    created_at: datetime
    status: Status = Field(description="That of the last detection.")
    error: str | None
    detected_at: datetime | None = Field(description="When a detection last succeeded.")
    commit: str | None
    posture: Posture | None = Field(description="Null until a detection has succeeded.")


class AgentOut(AgentSummary):
    warnings: list[str] = Field(description="What went unread, and so may hide more servers.")
    talks_to: list[TalksTo]


class ServerOut(BaseModel):
    id: str
    name: str
    identity: str
    local: bool = Field(description="Whether the identity means something only to one agent.")
    purl: str | None
    capabilities: list[str]
    reason: str | None
    created_at: datetime
    agents: list[Seen]


class AuditOut(BaseModel):
    id: int
    at: datetime
    action: str
    trigger: Trigger
    agent_id: str = Field(description="Empty in an entry about a token.")
    agent_name: str
    server_id: str | None
    identity: str | None
    details: dict[str, Any]
    token: str | None = Field(description="The name of the token that asked for the change.")
    token_id: str | None


class AgentRecord(BaseModel):
    """A record of an agent's report, with all its fields there, and these."""

    model_config = ConfigDict(extra="allow")

    agent_id: str
    agent_name: str


class FindingOut(AgentRecord):
    number: int = Field(description="Unique in the registry, as `id` is in the agent's report.")
    state: FindingState
    first_seen: datetime
    fixed_at: datetime | None


class StatusOut(BaseModel):
    token: str = Field(description="The name of the caller's token.")
    scope: Scope
    revision: str = Field(description="Changes whenever the inventory does.")
    problem: str | None = Field(description="Why changed settings or advisories are not in force.")
    methods: dict[str, bool] = Field(description="Whether the operator allows each method.")
    folders: list[str] = Field(description="Those that may be scanned. Only for an admin.")
    hosts: list[str] = Field(description="Those that may be cloned from. Only for an admin.")


class Paging(BaseModel):
    total: int
    limit: int
    offset: int


class Page(Paging, Generic[_Item]):
    items: list[_Item]


class Overview(Page[AgentSummary]):
    """The agents, worst first. The other fields cover all that match, on every page."""

    posture: Posture
    statuses: dict[Status, int]
    able: dict[str, int] = Field(description="How many agents have each capability.")


class ExposurePage(Page[dict[str, Any]]):
    """Each item is a repository of `mcpscan exposure --format json`, with its `agent_id`."""

    statuses: dict[str, int] = Field(description="How many agents have each, on every page.")


class GraphOut(Paging):
    """An mcpscan report of one page of the agents, with these fields added."""

    model_config = ConfigDict(extra="allow")


class DetectedServer(BaseModel):
    name: str
    identity: str
    transport: str | None
    command: str | None
    args: list[str]
    url: str | None
    metadata: Metadata


class MethodResult(BaseModel):
    method: Method
    scan_duration_ms: int
    errors: list[str]
    detected_servers: list[DetectedServer]


class MergedServer(Usage):
    name: str
    identity: str


class MergedResults(BaseModel):
    detected_servers: list[MergedServer]


class Change(BaseModel):
    name: str
    identity: str
    versions: list[str]


class Widening(BaseModel):
    """A connection, an agent in the code or a built server that may do more than before."""

    name: str = Field(description="That of the agent in the code, or of the built server.")
    identity: str | None = Field(description="The server of a connection.")
    gains: list[str]
    file_path: str
    line_number: int
    differences: list[str]


class Changes(BaseModel):
    added: list[Change] = []
    removed: list[Change] = []
    changed: list[Change] = Field(default=[], description="Now used at other versions.")
    widened: list[Widening] = []
    findings: list[dict[str, Any]] = Field(default=[], description="New at high or above.")


class DetectionOut(BaseModel):
    status: Literal["ok", "failed"]
    dry_run: bool
    detection_results: list[MethodResult]
    merged_results: MergedResults
    registered_count: int = Field(description="Servers that were new to the registry.")
    mapped_count: int = Field(description="Servers that were new to the agent's talks_to.")
    total_talks_to: int = Field(description="The size of the stored talks_to.")
    changes: Changes = Field(description="After a dry run, those that would have been made.")


class Problem(BaseModel):
    detail: str
    fields: dict[str, str] = Field(default={}, description="What is wrong with each, in words.")

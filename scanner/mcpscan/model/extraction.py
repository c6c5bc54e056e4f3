"""What an extractor hands to the merge."""

from collections import Counter
from dataclasses import dataclass, field

from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.live import ProcessCounts
from mcpscan.model.records import Agent, Delegation, Evidence, Sdk


@dataclass(frozen=True, repr=False, slots=True)
class Template:
    """A launch that waits for environment variables. It is raw text, and never leaves a scan."""

    variables: tuple[str, ...]
    # Its command line, or else its URL. Each variable is a hole.
    words: tuple[str, ...]
    address: str


@dataclass(frozen=True, slots=True)
class Sighting:
    """One piece of evidence for one server, sealed but not yet merged."""

    identity: str
    evidence: Evidence
    project: str
    # None stands for the project's own program.
    agent: Agent | None = None
    # What the repository calls the server.
    name: str | None = None
    # Why the identity is `dynamic`.
    reason: str | None = None
    tools: tuple[str, ...] = ()
    # It was seen at run time, and no file declares it.
    undeclared: bool = False
    # The identities that committed deployment files give to a `dynamic` server.
    deployed_as: tuple[str, ...] = ()
    # Keeps two sightings unequal where the seal shows their servers alike.
    hidden_server: bytes = field(default=b"", repr=False)
    template: Template | None = field(default=None, repr=False, compare=False)


@dataclass(slots=True)
class Extraction:
    sightings: list[Sighting] = field(default_factory=list)
    # Agents that the sightings may not mention: those that only delegate, and serverless hosts.
    agents: list[Agent] = field(default_factory=list)
    delegations: list[Delegation] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    # What the own tools of a project's program can do, as pairs of a project and a capability.
    program_capabilities: list[tuple[str, str]] = field(default_factory=list)
    sdks: list[Sdk] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Files looked at, by kind: python, javascript, go, config, manifest.
    files_read: Counter[str] = field(default_factory=Counter)
    file_flaws: list[FileFlaw] = field(default_factory=list)
    processes: ProcessCounts | None = None

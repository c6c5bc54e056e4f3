"""What policies say about a report, and how it differs from its base."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from mcpscan.model.explanations import Explanation, ModelText
from mcpscan.model.publishing import Mark, Schema
from mcpscan.model.records import Place
from mcpscan.model.seals import (
    Digest,
    FilePath,
    Identity,
    Name,
    NodeId,
    Prose,
)

Severity = Literal["info", "low", "medium", "high", "critical"]
SEVERITIES: tuple[Severity, ...] = ("info", "low", "medium", "high", "critical")


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) >= SEVERITIES.index(threshold)


@dataclass(frozen=True, slots=True)
class Finding:
    # Holds no line number, so it can serve as a fingerprint. Unique in a report.
    id: Digest
    rule: Name
    severity: Severity
    message: Prose
    path: FilePath
    line: int
    # These three are the rule's: the same in each of its findings.
    title: Prose = ""
    remediation: Prose = ""
    cwe: tuple[Name, ...] = ()
    # Ids of the nodes that it is about.
    agent: NodeId | None = None
    server: NodeId | None = None
    related: tuple[Place, ...] = ()
    new: Annotated[bool | None, Schema(description="Not in the base. Null without a base.")] = None
    suppressed: Annotated[Prose | None, Schema(description="The suppression's reason.")] = None
    # Only when a model was asked: what it wrote, or why it wrote nothing.
    explanation: Annotated[Explanation | None, Mark.IF_SET] = None
    explanation_error: Annotated[ModelText | None, Mark.IF_SET] = None

    @property
    def counts(self) -> bool:
        """Whether it can fail a gate."""
        return self.suppressed is None and self.new is not False

    def fails_at(self, threshold: Severity | None) -> bool:
        # What an unread file hides could be of any severity.
        return (
            threshold is not None
            and self.counts
            and (at_least(self.severity, threshold) or self.rule == "unread-file")
        )


_Gains = Annotated[
    tuple[Prose, ...], Mark.IF_SET, Schema(description="What the change newly lets an agent do.")
]


class Difference(NamedTuple):
    """Each side lists the values that an edge, an agent or a definition has for the field."""

    field: Name
    before: tuple[Prose, ...]
    after: tuple[Prose, ...]


@dataclass(frozen=True, slots=True)
class EdgeChange:
    """Carries names and a place, since a removed edge's nodes may be gone from the report."""

    agent: NodeId
    server: NodeId
    agent_name: Name
    identity: Identity
    path: FilePath
    line: int
    test: bool = False
    differences: tuple[Difference, ...] = ()
    target: Annotated[Name | None, Mark.IF_SET] = None
    gains: _Gains = ()


@dataclass(frozen=True, slots=True)
class NodeChange:
    """A change to an agent or to a definition, apart from its connections."""

    id: Prose
    name: Prose
    path: FilePath
    line: int
    test: bool = False
    differences: tuple[Difference, ...] = ()
    gains: _Gains = ()


@dataclass(frozen=True, slots=True)
class Changes:
    base: Annotated[Digest | None, Schema(description="A commit. Null for a saved report.")] = None
    added: Annotated[tuple[EdgeChange, ...], Mark.NEEDED] = ()
    removed: Annotated[tuple[EdgeChange, ...], Mark.NEEDED] = ()
    changed: Annotated[tuple[EdgeChange, ...], Mark.NEEDED] = ()
    moved: Annotated[
        tuple[EdgeChange, ...], Mark.IF_SET, Schema(description="Only moved or renamed.")
    ] = ()
    agents: Annotated[tuple[NodeChange, ...], Mark.IF_SET] = ()
    definitions: Annotated[tuple[NodeChange, ...], Mark.IF_SET] = ()
    unjudged: Annotated[
        tuple[FilePath, ...], Mark.IF_SET, Schema(description="Changed, and not judged in full.")
    ] = ()
    not_compared: Annotated[
        tuple[Prose, ...], Mark.IF_SET, Schema(description="What a saved base did not record.")
    ] = ()

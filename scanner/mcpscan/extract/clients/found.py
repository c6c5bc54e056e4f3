"""What a value can turn out to hold: a connection or an agent. Both are already sealed."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, TypeAlias, cast

from mcpscan.evaluate.choices import Choices
from mcpscan.evaluate.compaction import compacted
from mcpscan.evaluate.values import Object
from mcpscan.identity.seal import seal_names
from mcpscan.model.extraction import Sighting
from mcpscan.model.records import Place
from mcpscan.rulebook.catalog import catalog

ConnectionKey = tuple[str, int, str]


class Connection(Object):
    # Apart from the attributes that are compared and copied.
    __slots__ = ("_hash",)

    def __init__(self, sighting: Sighting, site: Place) -> None:
        self.sighting = sighting
        # The call or literal that makes it. The evidence may point to an entry elsewhere.
        self.site = site
        # How many wrappers have added settings to it.
        self.refinements = 0
        self.from_shape = False
        # A `dynamic` that more likely marks a value that we lost than a server of its own.
        self.is_weak = False
        # Whether it is one of several that a single client holds.
        self.in_group = False
        self.keyed_tools = False
        # Whether what holds it may really hold another of its group.
        self.is_doubtful = False
        # Whether its tools are called with the server's name before their own.
        self.namespaced = False
        self.changes, self._likeness = (), None

    @property
    def key(self) -> ConnectionKey:
        return self.sighting.evidence.path, self.sighting.evidence.line, self.sighting.identity

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Connection) and vars(self) == vars(other)

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            self._hash = hash((self.sighting, self.site, self.refinements, self.in_group))
        return self._hash

    def but(self, **attributes: object) -> Connection:
        twin = self.changed(())
        vars(twin).update(attributes)
        return twin

    def inferred(self) -> Connection:
        """As an entry that no client was seen to take."""
        evidence = replace(self.sighting.evidence, inferred=True)
        return self.but(sighting=replace(self.sighting, evidence=evidence), from_shape=True)

    def with_tool(self, name: str) -> Connection:
        """As the source of one tool that was picked from its client by name."""
        tools = seal_names([name])
        return self.but(
            sighting=replace(self.sighting, tools=tools), is_doubtful=not self.owns(name)
        )

    def owns(self, tool: str) -> bool:
        """A client of several servers does not say which has a tool, unless its name does."""
        return not self.in_group or self.is_known_for(tool) or self.prefix_of(tool) is not None

    def is_known_for(self, tool: str) -> bool:
        known = catalog().server(self.sighting.identity)
        return known is not None and tool in known.tools

    def prefix_of(self, tool: str) -> str | None:
        prefixes = [f"{self.sighting.name}{mark}" for mark in "_-./"] if self.sighting.name else []
        return next((prefix for prefix in prefixes if tool.startswith(prefix)), None)

    def refined(self, outer: Sighting) -> Connection:
        """With the settings that a wrapper, or a later call, adds."""
        own, added = self.sighting.evidence, outer.evidence
        evidence = replace(
            own,
            enabled=own.enabled if added.enabled is None else added.enabled,
            allowed_tools=own.allowed_tools if added.allowed_tools is None else added.allowed_tools,
            approval=added.approval or own.approval,
            approved_tools=added.approved_tools if added.approval else own.approved_tools,
            env_var_names=tuple(sorted({*own.env_var_names, *added.env_var_names})),
            header_names=tuple(sorted({*own.header_names, *added.header_names})),
            credentials=tuple(sorted({*own.credentials, *added.credentials})),
        )
        sighting = replace(self.sighting, evidence=evidence, name=self.sighting.name or outer.name)
        if sighting == self.sighting:
            return self
        return self.but(sighting=sighting, refinements=self.refinements + 1)


class AgentSite(NamedTuple):
    """An agent object, before it has an id."""

    place: Place
    at: int
    name: str
    # What stands for it in its id: its name if that is declared, else its class.
    label: str
    framework: str
    permission_mode: str | None = None


class Usage(NamedTuple):
    """A connection as one route reaches it."""

    sighting: Sighting
    agent: AgentSite | None
    trace: tuple[Place, ...]
    refinements: int
    from_shape: bool
    is_weak: bool
    # The call or literal that makes it.
    site: Place


class HeldAgent(Object):
    def __init__(self, site: AgentSite, holds: Object) -> None:
        self.site, self.holds = site, holds


Connections: TypeAlias = "list[tuple[Connection, Choices]]"


def merged_routes(found: Connections) -> Connections:
    """Many routes often lead to one connection."""
    return cast(Connections, compacted([*found])) if len(found) > 1 else found

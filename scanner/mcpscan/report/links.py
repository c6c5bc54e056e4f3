"""An edge as the gate sees it: one agent's use of one server, past the seal and the launcher."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC, Agent, Edge, Evidence, Server
from mcpscan.report.report import Report
from mcpscan.report.shipped import is_test_edge, telling_evidence

EdgeId = tuple[str, str]
# What tells apart servers that share an identity: a launcher's target, and a digest of what the
# seal hid.
Variant = tuple[str, bytes]

_DEFAULT_PORT = lazy_pattern(
    r"^(url:(?:https|wss)://[^/]*):443(?=/|$)|^(url:\w+(?<!s)://[^/]*):80(?=/|$)"
)


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    agent: Agent
    server: Server
    # With only the evidence for this variant.
    edge: Edge
    variant: Variant
    uses: list[Evidence]
    test: bool

    @property
    def edge_id(self) -> EdgeId:
        return self.agent.id, self.server.id

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(sorted({item.path for item in self.uses}))

    @property
    def is_on(self) -> bool:
        return not all(item.is_off for item in self.uses)

    @property
    def deployed(self) -> dict[str, str]:
        """Each deployed value with its real host, where that is known, to what is shown of it."""
        known = (item.concealed.deployed for item in self.uses if item.concealed)
        real = {exact or shown: shown for pairs in known for shown, exact in pairs}
        return real or {shown: shown for shown in self.server.deployed_as}

    @property
    def is_only_dependency(self) -> bool:
        return self.uses[0].method == "dependencies"


def links_of(report: Report, *, targets: bool = True, hidden: bool = True) -> list[Link]:
    """Edges are split by `targets` and by what is `hidden` only where both sides know those."""
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    links = []
    for whole in report.edges:
        agent, server = agents[whole.agent], servers[whole.server]
        for variant, edge in _split(whole, server.identity, targets, hidden):
            uses = telling_evidence(agent, edge)
            links.append(Link(agent, server, edge, variant, uses, is_test_edge(agent, edge)))
    return links


def _split(
    edge: Edge, identity: str, targets: bool, hidden: bool
) -> Iterator[tuple[Variant, Edge]]:
    launches: dict[Variant, list[Evidence]] = defaultdict(list)
    for item in edge.evidence:
        if item.method != "dependencies":
            digest = item.hidden_server if hidden and _may_be_another(identity, item) else b""
            launches[(item.target or "") * targets, digest].append(item)
    if len(launches) > 1:
        dependencies = [item for item in edge.evidence if item.method == "dependencies"]
        for variant, evidence in launches.items():
            yield variant, replace(edge, evidence=(*evidence, *dependencies))
    elif edge.evidence:
        yield next(iter(launches), ("", b"")), edge


def _may_be_another(identity: str, item: Evidence) -> bool:
    """A registry that is shown whole, and a dynamic server's deployed values, are settings."""
    return identity != DYNAMIC and bool(item.target or "*" in identity + (item.registry or ""))


def libraries_of(uses: Iterable[Evidence]) -> set[str]:
    """A rule's id is its language, its library and then its own name."""
    return {".".join(use.rule.split(".")[:2]) for use in uses}


def variable_of(server: Server) -> str:
    """The environment variable that a `dynamic` server comes from, if it comes from one."""
    before, _, name = (server.reason or "").partition("environment variable ")
    return "" if before else name


def without_default_port(identity: str) -> str:
    return _DEFAULT_PORT.sub(lambda found: found[1] or found[2], identity)


def over_tls(identity: str) -> str:
    """The same address, as https or wss."""
    return re.sub("^url:(http|ws):", r"url:\1s:", without_default_port(identity))

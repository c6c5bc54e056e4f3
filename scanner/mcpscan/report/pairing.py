"""Tells which agent or edge of a report is which of its base's, though code has moved.

Ids hold paths and a position among namesakes, so they can't be compared as they are.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from mcpscan.model.records import DYNAMIC, Agent, Edge, Server
from mcpscan.report.report import Report

EdgeId = tuple[str, str]
_Name = TypeVar("_Name", bound=Hashable)


def pair_up(
    before: Mapping[_Name, Sequence[Hashable]], after: Mapping[_Name, Sequence[Hashable]]
) -> dict[_Name, _Name]:
    """Pairs items one to one, after to before. Each has a key per round, the strictest first."""
    pairs: dict[_Name, _Name] = {}
    rounds = len(next(iter(after.values()), ()))
    for index in range(rounds):
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[_Name]] = defaultdict(deque)
        for name, keys in before.items():
            if name not in taken:
                waiting[keys[index]].append(name)
        for name, keys in after.items():
            if name not in pairs and waiting.get(keys[index]):
                pairs[name] = waiting[keys[index]].popleft()
    return pairs


class Pairing:
    """`agents` and `edges` map the report's to the base's, where the base has them."""

    def __init__(self, base: Report, report: Report, renamed: Callable[[str, str], bool]) -> None:
        scripts = _renamed_scripts(base, report, renamed)
        before, after = _Side(base, {}), _Side(report, scripts)
        self.agents = pair_up(before.agent_keys(), after.agent_keys())
        self.edges = pair_up(
            before.edge_keys({agent.id: agent.id for agent in base.agents}),
            after.edge_keys(self.agents),
        )
        # A new manifest splits a project, and one program's edge becomes several.
        old_sites = {site: edge for edge, sites in before.program_sites() for site in sites}
        for edge, sites in after.program_sites():
            if edge not in self.edges and all(site in old_sites for site in sites):
                self.edges[edge] = old_sites[sites[0]]


def host_of(agent: Agent) -> str:
    return agent.id.partition(":")[2].partition(":")[0] if agent.kind == "host" else ""


class _Side:
    def __init__(self, report: Report, scripts: Mapping[str, str]) -> None:
        self._agents = {agent.id: agent for agent in report.agents}
        self._servers = {server.id: server for server in report.servers}
        self._edges = report.edges
        self._essence = {server.id: _essence(server, scripts) for server in report.servers}

    def agent_keys(self) -> dict[str, Sequence[Hashable]]:
        servers: dict[str, list[str]] = defaultdict(list)
        for edge in self._edges:
            servers[edge.agent].append(self._essence[edge.server])
        keys: dict[str, Sequence[Hashable]] = {}
        for agent in sorted(self._agents.values(), key=lambda agent: (agent.path, agent.line)):
            # An agent with no name of its own shows its variable's, which may change freely.
            sort, name, has = _sort_of(agent), agent.name, tuple(sorted(servers[agent.id]))
            place = agent.path if agent.kind == "declared" else agent.id
            keys[agent.id] = (
                (sort, place, name, has),
                (sort, place, name),
                (sort, place, has),
                (sort, agent.test, name, has),
                (sort, name, has),
                (sort, has),
                (sort, name),
                (sort, place),
            )
        return keys

    def edge_keys(self, base_ids: Mapping[str, str]) -> dict[EdgeId, Sequence[Hashable]]:
        keys: dict[EdgeId, Sequence[Hashable]] = {}
        for edge in self._edges:
            agent, server = self._agents[edge.agent], self._servers[edge.server]
            same_agent = base_ids.get(agent.id, ("new", agent.id))
            # A host or a program is only a folder, so its servers can move one by one.
            like_agent = same_agent if agent.kind == "declared" else _sort_of(agent)
            essence = self._essence[server.id]
            same_server = (_paths(edge), server.reason) if server.identity == DYNAMIC else server.id
            keys[edge.agent, edge.server] = (
                (same_agent, essence, same_server),
                (same_agent, essence),
                (like_agent, essence),
            )
        return keys

    def program_sites(self) -> Iterator[tuple[EdgeId, list[tuple[str, str]]]]:
        for edge in self._edges:
            identity = self._servers[edge.server].identity
            if self._agents[edge.agent].kind == "program" and identity != DYNAMIC and edge.evidence:
                yield (edge.agent, edge.server), [(identity, path) for path in _paths(edge)]


def _paths(edge: Edge) -> tuple[str, ...]:
    return tuple(sorted({item.path for item in edge.evidence}))


def _sort_of(agent: Agent) -> tuple[str, str]:
    """What no move changes: a host's id, or a declared agent's name or else its class."""
    if agent.kind != "declared":
        return agent.kind, host_of(agent)
    _, found, name = agent.id.partition(f"{agent.path}#")
    return agent.kind, re.sub(r"~[0-9]+$", "", name if found else agent.id.partition("#")[2])


def _essence(server: Server, scripts: Mapping[str, str]) -> str:
    """The server, without the project or file that its id holds."""
    if server.identity != DYNAMIC:
        return scripts.get(server.identity, server.identity)
    # Other reasons name the code's own variables, which a refactoring may rename.
    reason = server.reason or ""
    return f"{DYNAMIC} {server.name} {reason if reason.startswith('environment') else ''}"


def _renamed_scripts(
    base: Report, report: Report, renamed: Callable[[str, str], bool]
) -> dict[str, str]:
    """New `local:` identities to the old ones that they replace."""

    def scripts(servers: Iterable[Server]) -> set[str]:
        return {s.identity[len("local:") :] for s in servers if s.identity.startswith("local:")}

    before, after = scripts(base.servers), scripts(report.servers)
    gone, found = sorted(before - after), {}
    for new in sorted(after - before):
        likeliest = sorted(gone, key=lambda old: -_shared_ending(old, new))[:20]
        old = next((old for old in likeliest if renamed(old, new)), None)
        if old is not None:
            gone.remove(old)
            found[f"local:{new}"] = f"local:{old}"
    return found


def _shared_ending(first: str, second: str) -> int:
    parts = zip(reversed(first.split("/")), reversed(second.split("/")), strict=False)
    return sum(one == other for one, other in parts)

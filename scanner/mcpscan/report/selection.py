"""The part of a report that answers "who uses this?", "what can this reach?" or "who can…?"."""

from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from mcpscan.identity.spec import Spec, parse_spec
from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import EdgeChange, Finding
from mcpscan.model.packages import LOOKUP_FAILED, NOT_INSPECTED
from mcpscan.model.records import Delegation, Edge, Sdk, Server
from mcpscan.report.abilities import abilities_of
from mcpscan.report.exposure import status_of
from mcpscan.report.package_uses import package_uses
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report

# What these hide may hold more of the answer.
_KEPT_DIAGNOSTICS = UNREAD_CODES | {"unresolved-client", LOOKUP_FAILED, NOT_INSPECTED}


class Part(NamedTuple):
    """What answers one question."""

    # As pairs of an agent's id and a server's.
    edges: Set[tuple[str, str]]
    # The agents that answer it themselves, even with no connection.
    agents: Set[str] = frozenset()
    sdks: Set[Sdk] = frozenset()
    definitions: Set[str] = frozenset()


def selected(
    report: Report,
    *,
    servers: Sequence[str] = (),
    agents: Sequence[str] = (),
    can: Sequence[Collection[str]] = (),
    also: Sequence[Part] = (),
) -> Report:
    """What answers every question. An agent needs one capability of each list in `can`."""
    named = [a.id for a in report.agents if _matches(agents, a.id, a.name, a.repository)]
    in_scope = set(reachable(named, delegates_by_agent(report.delegations)))
    parts = list(also)
    if agents:
        edges = {(e.agent, e.server) for e in report.edges if e.agent in in_scope}
        parts.append(Part(edges, in_scope))
    parts += [_using(report, servers)] if servers else []
    parts += [_able(report, can)] if can else []
    if not parts:
        return report
    common = Part(*(set(first).intersection(*rest) for first, *rest in zip(*parts, strict=True)))
    answer = _narrowed(report, common, in_scope)
    if report.changes is None:
        return answer

    def answers(change: EdgeChange) -> bool:
        """A removed edge is not in the report, so only its names can be asked."""
        return (change.agent, change.server) in common.edges or (
            not (can or also)
            and _matches(agents, change.agent, change.agent_name)
            and _matches(servers, change.server, *_spellings(change.identity))
        )

    old = report.changes
    lists = (tuple(filter(answers, listed)) for listed in (old.added, old.removed, old.changed))
    added, removed, changed = lists
    return replace(answer, changes=replace(old, added=added, removed=removed, changed=changed))


def specs_among(globs: Iterable[str]) -> list[Spec]:
    """Those that read as a package. The others can still match a server's name or id."""
    specs = []
    for glob in globs:
        with suppress(McpscanError):
            specs.append(parse_spec(glob))
    return specs


def _using(report: Report, globs: Sequence[str]) -> Part:
    specs = specs_among(globs)
    uses = [
        use
        for use in package_uses(report)
        if any(spec.names(use.named.identity) and status_of(use, spec) != "clear" for spec in specs)
    ]
    by_id = {server.id: server for server in report.servers}
    edges = {(e.agent, e.server) for e in report.edges if _is_named(globs, e, by_id[e.server])}
    edges.update((use.agent.id, use.server.id) for use in uses if use.agent and use.server)
    declared = {(use.named.identity, use.path, use.line) for use in uses}
    sdks = {
        sdk
        for sdk in report.sdks
        if (sdk.identity, sdk.path, sdk.line) in declared
        or _matches(globs, sdk.name, *_spellings(sdk.identity))
    }
    # A server that the repository builds is an answer even if no agent uses it.
    definitions = {found.id for found in report.definitions if _is_built_as(globs, found)}
    return Part(edges, sdks=sdks, definitions=definitions)


def _able(report: Report, can: Sequence[Collection[str]]) -> Part:
    def has_all(capabilities: Sequence[str]) -> bool:
        return all(any(name in wanted for name in capabilities) for wanted in can)

    every = {name for wanted in can for name in wanted}
    able = {agent: has for agent, has in abilities_of(report).items() if has_all(has.capabilities)}
    routes = [r for has in able.values() for r in has.routes if every.intersection(r.capabilities)]
    return Part(
        {(route.holder.id, route.server.id) for route in routes if route.server},
        set(able),
        definitions={d.id for d in report.definitions if not d.test and has_all(d.capabilities)},
    )


def _narrowed(report: Report, part: Part, in_scope: set[str]) -> Report:
    edges = [edge for edge in report.edges if (edge.agent, edge.server) in part.edges]
    agents = (_holders_and_delegators(report, edges) | set(part.agents)) & in_scope
    answer = _only(report, agents, edges)
    built = {found.id for found in answer.definitions} | set(part.definitions)
    answer = replace(
        answer,
        sdks=tuple(sdk for sdk in report.sdks if sdk in part.sdks),
        definitions=tuple(found for found in report.definitions if found.id in built),
        file_flaws=(),
        diagnostics=tuple(item for item in report.diagnostics if item.code in _KEPT_DIAGNOSTICS),
    )
    places = {(sdk.path, sdk.line) for sdk in answer.sdks}
    places.update(place for found in answer.definitions for place in places_of(found))
    releases = {use.named.release for use in package_uses(answer)}
    servers = {server.id for server in answer.servers}
    # Agents that share one definition of a server share its finding, which names one of them.
    sites = {(edge.server, item.path, item.line) for edge in edges for item in edge.evidence}

    def is_relevant(finding: Finding) -> bool:
        if finding.agent is None:
            return (finding.path, finding.line) in places
        is_kept = finding.agent in agents and finding.server in (None, *servers)
        return is_kept or (finding.server, finding.path, finding.line) in sites

    findings = (f for f in report.findings if is_relevant(f))
    return replace(
        answer,
        findings=tuple(f if f.agent in agents else replace(f, agent=None) for f in findings),
        packages=tuple(package for package in report.packages if package.release in releases),
    )


def with_edges(report: Report, edges: Sequence[Edge]) -> Report:
    """With these edges in place of its own, and only the nodes that they concern."""
    return _only(report, _holders_and_delegators(report, edges), edges)


def _only(report: Report, agents: set[str], edges: Sequence[Edge]) -> Report:
    used = {edge.server for edge in edges}
    servers = tuple(server for server in report.servers if server.id in used)
    built = {server.definition for server in servers}
    return replace(
        report,
        agents=tuple(agent for agent in report.agents if agent.id in agents),
        servers=servers,
        definitions=tuple(item for item in report.definitions if item.id in built),
        edges=tuple(edges),
        delegations=tuple(item for item in report.delegations if agents.issuperset(item)),
    )


def _holders_and_delegators(report: Report, edges: Iterable[Edge]) -> set[str]:
    backwards = delegates_by_agent(Delegation(to, agent) for agent, to in report.delegations)
    return set(reachable((edge.agent for edge in edges), backwards))


def _is_named(globs: Sequence[str], edge: Edge, server: Server) -> bool:
    bridges = (name for item in edge.evidence for name in _spellings(item.bridge))
    names = server.id, server.name, server.purl, server.likely, *_spellings(server.identity)
    return _matches(globs, *names, *bridges)


def _is_built_as(globs: Sequence[str], definition: Definition) -> bool:
    names = (name for identity in definition.identities for name in _spellings(identity))
    return _matches(globs, definition.id, definition.name, *names)


def places_of(definition: Definition) -> set[tuple[str, int]]:
    tools = definition.tools
    effects = [effect for tool in tools for effect in tool.effects]
    return {(item.path, item.line) for items in ([definition], tools, effects) for item in items}


def _spellings(identity: str | None) -> tuple[str, ...]:
    """An advisory names a package without its registry."""
    return (identity, identity.partition(":")[2]) if identity else ()


def _matches(globs: Sequence[str], *names: str | None) -> bool:
    """No globs is no condition. A name with brackets in it still matches itself."""
    return not globs or any(
        name == glob or fnmatchcase(name.casefold(), glob.casefold())
        for glob in globs
        for name in names
        if name
    )

"""Decides, for each sighting, which agent and which server node it is about."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mcpscan.identity.naming import is_local, provides
from mcpscan.model.extraction import Sighting
from mcpscan.model.packages import Release
from mcpscan.model.records import DYNAMIC

PROGRAM = "program:"

_Site = tuple[str, int, str, str]


class Connection(NamedTuple):
    agent: str
    server: str
    sighting: Sighting


def connections_of(sightings: Sequence[Sighting]) -> list[Connection]:
    uses = [s for s in sightings if s.evidence.method != "dependencies"]
    owned = list(_owned(uses))
    dynamic_ids = _dynamic_ids([s for _, s in owned if s.identity == DYNAMIC])
    connections = [
        Connection(agent, dynamic_ids[_site(s)] if s.identity == DYNAMIC else _server_id(s), s)
        for agent, s in owned
    ]
    dependencies = [s for s in sightings if s.evidence.method == "dependencies"]
    return [*connections, *_from_dependencies(dependencies, connections)]


def _owner(sighting: Sighting) -> str:
    return sighting.agent.id if sighting.agent else PROGRAM + sighting.project


def _owned(sightings: Sequence[Sighting]) -> Iterator[tuple[str, Sighting]]:
    """Code that loads a config entry is sighted at that entry, and means the same server."""
    entries: dict[tuple[str, int, str], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.evidence.method == "config_files":
            entries[_spot(sighting)].append(sighting)
    loaders: dict[Sighting, dict[str, None]] = defaultdict(dict)
    for sighting in sightings:
        if sighting.evidence.method == "config_files":
            continue
        loaded = _loaded_by(sighting, entries.get(_spot(sighting), []))
        for entry in loaded:
            loaders[entry][_owner(sighting)] = None
        yield _owner(sighting), _named_like(sighting, loaded[0]) if loaded else sighting
    for same_spot in entries.values():
        for entry in same_spot:
            taken = entry.agent is None and entry in loaders
            for agent in loaders[entry] if taken else [_owner(entry)]:
                yield agent, entry


def _spot(sighting: Sighting) -> tuple[str, int, str]:
    return sighting.evidence.path, sighting.evidence.line, sighting.identity


def _loaded_by(sighting: Sighting, entries: list[Sighting]) -> list[Sighting]:
    """In a config written on one line, only the name tells two entries apart."""
    if sighting.evidence.method != "code_scan":
        return []
    return [entry for entry in entries if entry.name == sighting.name] or entries


def _named_like(sighting: Sighting, entry: Sighting) -> Sighting:
    return replace(sighting, project=entry.project, name=entry.name, reason=entry.reason)


def _server_id(sighting: Sighting) -> str:
    identity = sighting.identity
    # Not `@`, after which a URL with no path would read as user info.
    return f"{identity}#{sighting.project}" if is_local(identity) else identity


def _site(sighting: Sighting) -> _Site:
    evidence = sighting.evidence
    return evidence.path, evidence.line, sighting.name or "", sighting.reason or ""


def _dynamic_ids(sightings: list[Sighting]) -> dict[_Site, str]:
    """Numbered in a file's order, so that moving lines leaves the ids as they were."""
    ids = {}
    seen: Counter[str] = Counter()
    for site in sorted({_site(sighting) for sighting in sightings}):
        path, _, name, _ = site
        stem = f"{DYNAMIC}@{path}#{name.replace('~', '~~')}" if name else f"{DYNAMIC}@{path}"
        seen[stem] += 1
        ids[site] = stem if seen[stem] == 1 else f"{stem}~{seen[stem]}"
    return ids


def _from_dependencies(
    dependencies: list[Sighting], connections: list[Connection]
) -> Iterator[Connection]:
    """A dependency corroborates its project's edges; with none, it is an edge of its own."""
    edges: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for agent, server, sighting in connections:
        agents_project = sighting.agent.project if sighting.agent else sighting.project
        if agent.startswith(PROGRAM):
            agents_project = agent.removeprefix(PROGRAM)
        for project in {sighting.project, agents_project}:
            edges[project][agent, server] = sighting.identity
    for dependency in dependencies:
        package = dependency.identity
        corroborated = [
            Connection(agent, server, _as_evidence_for(identity, dependency))
            for (agent, server), identity in edges[dependency.project].items()
            if identity == package or provides(package, identity)
        ]
        yield from corroborated or [
            Connection(_owner(dependency), _server_id(dependency), dependency)
        ]


def _as_evidence_for(identity: str, dependency: Sighting) -> Sighting:
    """A module or a command does not name the package that installs it, so the evidence does."""
    if identity == dependency.identity:
        return dependency
    package = Release(dependency.identity, dependency.evidence.version)
    evidence = replace(dependency.evidence, target_packages=(package,))
    return replace(dependency, identity=identity, evidence=evidence)

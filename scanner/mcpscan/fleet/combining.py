"""One report from many, as if each repository were a folder of its name."""

import ipaddress
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from mcpscan.fleet.fingerprints import digest
from mcpscan.identity.naming import is_local
from mcpscan.identity.urls import split_url
from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.model.records import (
    DYNAMIC,
    ROOT_PROJECT,
    Agent,
    Delegation,
    Edge,
    Place,
    Repository,
    Server,
)
from mcpscan.report.joining import joined
from mcpscan.report.ordering import in_order
from mcpscan.report.report import Coverage, Report

# Names that only one machine, container network or cluster can look up.
_PRIVATE_SUFFIXES = (".local", ".docker.internal", ".containers.internal", ".svc")


def is_shared(identity: str) -> bool:
    """Whether it is the same server in whichever repository it is written."""
    kind, _, rest = identity.partition(":")
    if kind in (DYNAMIC, "local") or is_local(identity):
        return False
    url = split_url(rest) if kind == "url" else None
    if url is None:
        return True
    host = url.address[1:].partition("]")[0] if "[" in url.address else url.address.split(":")[0]
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and "*" not in host and not host.endswith(_PRIVATE_SUFFIXES)


def combined(parts: Sequence[tuple[Repository, Report]]) -> Report:
    reports = [_Placed(repository, report).report() for repository, report in parts]
    # Where repositories call a server by different names, the first one's stands.
    servers: dict[str, Server] = {}
    for server in chain.from_iterable(report.servers for report in reports):
        first = servers.setdefault(server.id, server)
        capabilities = tuple(dict.fromkeys(first.capabilities + server.capabilities))
        definition = first.definition or server.definition
        servers[server.id] = replace(first, capabilities=capabilities, definition=definition)
    findings = chain.from_iterable(report.findings for report in reports)
    whole = joined(
        Report(
            agents=tuple(agent for report in reports for agent in report.agents),
            servers=tuple(servers.values()),
            edges=tuple(edge for report in reports for edge in report.edges),
            delegations=tuple(item for report in reports for item in report.delegations),
            sdks=tuple(sdk for report in reports for sdk in report.sdks),
            findings=tuple(sorted(findings, key=lambda item: -SEVERITIES.index(item.severity))),
            diagnostics=tuple(item for report in reports for item in report.diagnostics),
            coverage=_summed([report.coverage for _, report in parts]),
            repositories=tuple(repository for repository, _ in parts),
            file_flaws=tuple(flaw for report in reports for flaw in report.file_flaws),
            definitions=tuple(item for report in reports for item in report.definitions),
            packages=tuple({p.release: p for _, part in parts for p in part.packages}.values()),
            owners=tuple(item for report in reports for item in report.owners),
            unrecorded=tuple(sorted({name for _, part in parts for name in part.unrecorded})),
        )
    )
    return in_order(whole)


def _summed(coverages: list[Coverage]) -> Coverage:
    read = sum((Counter(dict(item.files_read)) for item in coverages), Counter[str]())
    return Coverage(
        methods=tuple(dict.fromkeys(method for item in coverages for method in item.methods)),
        min_confidence=max((item.min_confidence for item in coverages), default=0.0),
        files_listed=sum(item.files_listed for item in coverages),
        files_read=tuple(sorted(read.items())),
        exclude=tuple(dict.fromkeys(glob for item in coverages for glob in item.exclude)),
        excluded_count=sum(item.excluded_count for item in coverages),
        private_scopes=tuple(sorted({name for item in coverages for name in item.private_scopes})),
    )


class _Placed:
    """A report whose paths and local ids start with its repository."""

    def __init__(self, repository: Repository, report: Report) -> None:
        self._repository, self._name, self._report = repository, repository.name, report
        self._shared = {server.id for server in report.servers if is_shared(server.identity)}

    def report(self) -> Report:
        report = self._report
        diagnostics = [replace(item, path=self._path(item.path)) for item in report.diagnostics]
        if error := self._repository.error:
            kept = "; an earlier scan is shown" if self._repository.status == "stale" else ""
            diagnostics.append(Diagnostic("unreadable", self._name, None, error + kept))
        return Report(
            agents=tuple(map(self._agent, report.agents)),
            servers=tuple(map(self._server, report.servers)),
            edges=tuple(map(self._edge, report.edges)),
            delegations=tuple(Delegation(*map(self._id, item)) for item in report.delegations),
            sdks=tuple(replace(sdk, path=self._path(sdk.path)) for sdk in report.sdks),
            findings=tuple(map(self._finding, report.findings)),
            diagnostics=tuple(diagnostics),
            owners=tuple(item._replace(path=self._path(item.path)) for item in report.owners),
            file_flaws=tuple(f._replace(path=self._path(f.path)) for f in report.file_flaws),
            definitions=tuple(map(self._definition, report.definitions)),
        )

    def _id(self, node: str) -> str:
        return node if node in self._shared else f"{self._name}::{node}"

    def _path(self, path: str) -> str:
        return self._name if path in ("", ROOT_PROJECT) else f"{self._name}/{path}"

    def _places(self, places: tuple[Place, ...]) -> tuple[Place, ...]:
        return tuple(Place(self._path(path), line) for path, line in places)

    def _agent(self, agent: Agent) -> Agent:
        is_root = agent.kind == "program" and agent.project == ROOT_PROJECT
        return replace(
            agent,
            id=self._id(agent.id),
            name=self._name.rpartition("/")[2] if is_root else agent.name,
            project=self._path(agent.project),
            path=self._path(agent.path),
            repository=self._name,
        )

    def _server(self, server: Server) -> Server:
        server = replace(server, definition=server.definition and self._id(server.definition))
        if server.id in self._shared:
            return server
        return replace(server, id=self._id(server.id), repository=self._name)

    def _definition(self, definition: Definition) -> Definition:
        tools = tuple(
            replace(
                tool,
                path=self._path(tool.path),
                effects=tuple(replace(item, path=self._path(item.path)) for item in tool.effects),
            )
            for tool in definition.tools
        )
        return replace(
            definition,
            id=self._id(definition.id),
            project=self._path(definition.project),
            path=self._path(definition.path),
            tools=tools,
            repository=self._name,
        )

    def _edge(self, edge: Edge) -> Edge:
        evidence = tuple(
            replace(
                item,
                path=self._path(item.path),
                trace=self._places(item.trace),
                repository=self._name,
            )
            for item in edge.evidence
        )
        return replace(
            edge, agent=self._id(edge.agent), server=self._id(edge.server), evidence=evidence
        )

    def _finding(self, finding: Finding) -> Finding:
        return replace(
            finding,
            id=digest(self._name, finding.id)[: len(finding.id)],
            path=self._path(finding.path),
            agent=finding.agent and self._id(finding.agent),
            server=finding.server and self._id(finding.server),
            related=self._places(finding.related),
        )

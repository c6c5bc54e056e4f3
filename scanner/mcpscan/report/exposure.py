"""Answers "this package is bad: who has it?" for each repository of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from mcpscan.identity.spec import Spec
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.records import DYNAMIC, Delegation, Edge, Repository
from mcpscan.report.package_uses import PackageUse, Role, package_uses
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.repositories import Repositories
from mcpscan.rulebook.ecosystems import ecosystem_of, ecosystems

Status = Literal["affected", "possible", "unknown", "clear"]
STATUSES: tuple[Status, ...] = get_args(Status)
_USE_STATUSES: dict[bool | None, Status] = {True: "affected", None: "possible", False: "clear"}
_PATH_GRANTS = ("path:", "mount:", "read_only_mount:")


@dataclass(frozen=True, slots=True)
class ExposedUse:
    status: Status
    # The agent's name. An SDK has none.
    agent: str | None
    agent_id: str | None
    path: str
    line: int
    version: str | None
    package: str
    role: Role
    test: bool
    disabled: bool
    # Set where the package of this name comes from another registry, and so may be other code.
    registry: str | None
    # What the agent reaches, by itself or through its delegates.
    credentials: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    servers: tuple[str, ...] = ()
    # The agents that reach the package by delegating to this one.
    delegators: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class RepositoryExposure:
    name: str
    status: Status
    uses: tuple[ExposedUse, ...]
    # Uses at an exact version outside the range.
    other_versions: tuple[ExposedUse, ...]
    # What may hide more uses, as counts of `dynamic_servers`, `unresolved_clients`,
    # `unread_files` and `failed_scans`.
    blind_spots: dict[str, int]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def exposure(report: Report, spec: Spec) -> list[RepositoryExposure]:
    """A row for every repository, the worst first."""
    repositories, reach = Repositories(report), _Reach(report)
    uses: dict[str, dict[ExposedUse, None]] = defaultdict(dict)
    for use in package_uses(report):
        if spec.names(use.named.identity):
            uses[repositories.name_of(use.path)][reach.around(use, status_of(use, spec))] = None
    unseen: dict[str, Counter[str]] = defaultdict(Counter)
    for path, kind in blind_spots(report):
        unseen[repositories.name_of(path)][kind] += 1
    rows = [_row(item, uses[item.name], unseen[item.name]) for item in repositories.all]
    return sorted(rows, key=lambda row: (STATUSES.index(row.status), row.name))


def status_of(use: PackageUse, spec: Spec) -> Status:
    identity, version, _ = use.named
    # A module or a command does not say which registry its version is of.
    kinds = [identity] if ecosystem_of(identity) else [spec.kind] if spec.kind else ecosystems()
    answers = {spec.includes(kind, version) for kind in kinds}
    return _USE_STATUSES[next(answer for answer in (True, False, None) if answer in answers)]


def _row(
    repository: Repository, found: Iterable[ExposedUse], unseen: Counter[str]
) -> RepositoryExposure:
    ordered = sorted(found, key=lambda use: (STATUSES.index(use.status), use.test, use.path))
    uses = tuple(use for use in ordered if use.status != "clear")
    status: Status = uses[0].status if uses else "unknown" if unseen else "clear"
    others = tuple(ordered[len(uses) :])
    return RepositoryExposure(repository.name, status, uses, others, dict(unseen))


def blind_spots(report: Report) -> Iterator[tuple[str, str]]:
    """The path and the kind of each thing that mcpscan could not read or could not tell."""
    failed = [item.name for item in report.repositories if item.status != "ok"]
    yield from ((name, "failed_scans") for name in failed)
    dynamic = {server.id for server in report.servers if server.identity == DYNAMIC}
    sites = {e.server: e.evidence[0].path for e in report.edges if e.server in dynamic}
    yield from ((path, "dynamic_servers") for path in sites.values())
    unresolved = (item for item in report.diagnostics if item.code == "unresolved-client")
    yield from ((item.path, "unresolved_clients") for item in unresolved)
    unread = {item.path for item in report.diagnostics if item.code in UNREAD_CODES}
    yield from ((path, "unread_files") for path in sorted(unread.difference(failed)))


class _Reach:
    """What a package could get at, through the agent that runs it."""

    def __init__(self, report: Report) -> None:
        self._names = {agent.id: agent.name for agent in report.agents}
        self._servers = {server.id: server for server in report.servers}
        self._delegates = delegates_by_agent(report.delegations)
        self._delegators = delegates_by_agent(Delegation(b, a) for a, b in report.delegations)
        self._edges: dict[str, list[Edge]] = defaultdict(list)
        for edge in report.edges:
            self._edges[edge.agent].append(edge)

    def around(self, use: PackageUse, status: Status) -> ExposedUse:
        (package, version, role), agent, own = use.named, use.agent, use.evidence
        holders = reachable([agent.id], self._delegates) if agent else []
        reached = [
            (self._servers[edge.server], item)
            for holder in holders
            for edge in self._edges[holder]
            for item in edge.evidence
            if item is own or (not item.is_off and (use.test or not item.test))
        ]
        grants = {grant for _, item in reached for grant in item.grants}
        others = {server for server, _ in reached if server != use.server}
        delegators = reachable([agent.id], self._delegators)[1:] if agent else []
        return ExposedUse(
            status,
            agent.name if agent else None,
            agent.id if agent else None,
            use.path,
            use.line,
            version,
            package,
            role,
            use.test,
            disabled=own is not None and own.is_off,
            registry=own.registry if own else None,
            credentials=_sorted(found.name for _, item in reached for found in item.credentials),
            paths=_sorted(g.partition(":")[2] for g in grants if g.startswith(_PATH_GRANTS)),
            servers=_sorted(server.identity for server in others),
            delegators=_sorted(self._names[other] for other in delegators),
        )


def _sorted(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))

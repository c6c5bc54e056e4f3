"""Seals a report that came from outside. One that mcpscan wrote comes through unchanged."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mcpscan.identity.naming import package_url
from mcpscan.identity.packages import seal_version
from mcpscan.identity.seal import reseal, reseal_identity, seal_name, seal_names
from mcpscan.identity.tokens import has_token, hide_tokens
from mcpscan.model.findings import Changes, Difference, EdgeChange, Finding
from mcpscan.model.records import Agent, Delegation, Edge, Repository, Sdk, Server
from mcpscan.report.explanation_seal import ExplanationSeal
from mcpscan.report.report import Report

_USER_INFO = re.compile(r"(?<=://)[^\s/]*@(?=[^\s/@]+(?:/|@|\s|$))")
_QUERY = re.compile(r"(://[^\s?]{0,2048})\?\S+")
_RUNS = re.compile(r"[A-Za-z0-9_+=%~-]{12,}")
_DIGEST = re.compile("[0-9a-f]{1,64}")


def resealed(report: Report) -> Report:
    seal = _Sealer(report)
    coverage = report.coverage
    return Report(
        agents=tuple(map(seal.agent, report.agents)),
        servers=tuple(map(seal.server, report.servers)),
        edges=tuple(map(seal.edge, report.edges)),
        delegations=tuple({Delegation(*map(seal.id, item)) for item in report.delegations}),
        sdks=tuple(map(seal.sdk, report.sdks)),
        findings=tuple(map(seal.finding, report.findings)),
        diagnostics=tuple(
            replace(item, code=seal_name(item.code), message=seal.prose(item.message))
            for item in report.diagnostics
        ),
        changes=report.changes and seal.changes(report.changes),
        coverage=coverage._replace(
            files_read=tuple((seal_name(kind), number) for kind, number in coverage.files_read),
            exclude=tuple(map(seal_name, coverage.exclude)),
        ),
        repositories=tuple(map(seal.repository, report.repositories)),
        file_flaws=report.file_flaws,
    )


def explanation_seal(report: Report) -> ExplanationSeal:
    """The seal that loading applies, so that what has crossed it loads unchanged."""
    return _Sealer(report).for_models


def _facts(report: Report) -> Iterator[str | None]:
    """Paths and pinned versions are shown as they are, though they may look like keys."""
    yield from (text for agent in report.agents for text in (agent.path, agent.project))
    for item in (item for edge in report.edges for item in edge.evidence):
        sealed = reseal(item)
        yield from (item.path, sealed.version, sealed.bridge_version)
        yield from (step.path for step in item.trace)
    yield from (reseal_identity(server.identity) for server in report.servers)
    for located in (report.sdks, report.findings, report.diagnostics):
        yield from (item.path for item in located)
    if changes := report.changes:
        for change in (*changes.added, *changes.removed, *changes.changed):
            yield change.path
            versions = (item for item in change.differences if item.field == "version")
            yield from (version for item in versions for version in _digests(item))


def _digests(difference: Difference) -> Iterable[str]:
    return filter(None, map(seal_version, (*difference.before, *difference.after)))


def _agent_name(agent: Agent) -> str:
    """A program is named after its folder, which is shown anyway."""
    return agent.name if agent.name in agent.project.split("/") else seal_name(agent.name)


class _Sealer:
    def __init__(self, report: Report) -> None:
        self._shown = {run for fact in set(_facts(report)) for run in _RUNS.findall(fact or "")}
        identities = (reseal_identity(server.identity) for server in report.servers)
        urls = [text.removeprefix("url:") for text in identities if text.startswith("url:")]
        self.for_models = ExplanationSeal(self.prose, urls)
        self._ids: dict[str, str] = {}
        self._taken: set[str] = set()
        for agent in report.agents:
            self._rename(agent.id, agent.name, _agent_name(agent))
        for server in report.servers:
            self._rename(server.id, server.identity, reseal_identity(server.identity))

    def _rename(self, old: str, part: str, sealed_part: str) -> None:
        """Two ids that differed only in a secret must stay apart."""
        stem = self.prose(old.replace(part, sealed_part) if part else old)
        new, number = stem, 1
        while new in self._taken:
            number += 1
            new = f"{stem}~{number}"
        self._ids[old] = new
        self._taken.add(new)

    def id(self, old: str) -> str:
        return self._ids.get(old) or self.prose(old)

    def prose(self, text: str) -> str:
        """For text put together from other fields, such as an id or a message."""
        if "://" in text:
            text = _QUERY.sub(r"\1", _USER_INFO.sub("", text))
        if not has_token(text):
            return text
        return _RUNS.sub(lambda run: run[0] if self._is_fact(run[0]) else hide_tokens(run[0]), text)

    def _is_fact(self, run: str) -> bool:
        return run in self._shown or run.rpartition("~")[0] in self._shown

    def agent(self, agent: Agent) -> Agent:
        return replace(
            agent,
            id=self.id(agent.id),
            name=_agent_name(agent),
            framework=agent.framework and seal_name(agent.framework),
            permission_mode=agent.permission_mode and seal_name(agent.permission_mode),
        )

    def server(self, server: Server) -> Server:
        identity = reseal_identity(server.identity)
        unchanged = identity == server.identity
        return Server(
            id=self.id(server.id),
            identity=identity,
            name=server.name if server.name in identity else seal_name(server.name),
            purl=server.purl and self.prose(server.purl) if unchanged else package_url(identity),
            capabilities=tuple(map(seal_name, server.capabilities)),
            reason=server.reason and seal_name(server.reason),
            likely=server.likely and seal_name(server.likely),
            repository=server.repository,
        )

    def edge(self, edge: Edge) -> Edge:
        return replace(
            edge,
            agent=self.id(edge.agent),
            server=self.id(edge.server),
            tools=seal_names(edge.tools),
            evidence=tuple(map(reseal, edge.evidence)),
        )

    def sdk(self, sdk: Sdk) -> Sdk:
        return replace(
            sdk,
            name=seal_name(sdk.name),
            version=seal_version(sdk.version) or (sdk.version and self.prose(sdk.version)),
            role=seal_name(sdk.role),
            identity=sdk.identity and reseal_identity(sdk.identity),
        )

    def finding(self, finding: Finding) -> Finding:
        return replace(
            finding,
            id=self._digest(finding.id),
            rule=seal_name(finding.rule),
            message=self.prose(finding.message),
            title=self.prose(finding.title),
            remediation=self.prose(finding.remediation),
            cwe=tuple(map(seal_name, finding.cwe)),
            agent=finding.agent and self.id(finding.agent),
            server=finding.server and self.id(finding.server),
            suppressed=finding.suppressed and self.prose(finding.suppressed),
            explanation=finding.explanation and self.for_models.explanation(finding.explanation),
            explanation_error=self.for_models.text(finding.explanation_error or "") or None,
        )

    def repository(self, item: Repository) -> Repository:
        return item._replace(
            commit=item.commit and self._digest(item.commit),
            error=item.error and self.prose(item.error),
        )

    def _digest(self, text: str) -> str:
        """A commit or a finding's id, either of which is meant to look random."""
        return text if _DIGEST.fullmatch(text) else self.prose(text)

    def changes(self, changes: Changes) -> Changes:
        return Changes(
            changes.base and self._digest(changes.base),
            tuple(map(self._change, changes.added)),
            tuple(map(self._change, changes.removed)),
            tuple(map(self._change, changes.changed)),
        )

    def _change(self, change: EdgeChange) -> EdgeChange:
        return replace(
            change,
            agent=self.id(change.agent),
            server=self.id(change.server),
            agent_name=seal_name(change.agent_name),
            identity=reseal_identity(change.identity),
            differences=tuple(
                Difference(
                    seal_name(field), tuple(map(self.prose, before)), tuple(map(self.prose, after))
                )
                for field, before, after in change.differences
            ),
        )

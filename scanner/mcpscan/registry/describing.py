"""A report in the API's terms, where all its agents count as the one that is registered."""

from collections import defaultdict
from collections.abc import Iterator

from mcpscan.model.findings import EdgeChange, NodeChange
from mcpscan.model.records import Delegation, Edge, Server
from mcpscan.registry import schemas
from mcpscan.registry.scanning import Run
from mcpscan.render import outline
from mcpscan.render.summary import before_and_after
from mcpscan.report.abilities import usable
from mcpscan.report.diff import diff
from mcpscan.report.merge import edge_of
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.shipped import telling_evidence


def usages(report: Report) -> Iterator[tuple[Server, schemas.Usage]]:
    agents = {agent.id: agent for agent in report.agents}
    delegators = delegates_by_agent(Delegation(to, agent) for agent, to in report.delegations)
    definitions = {definition.id: definition for definition in report.definitions}
    for server, edges in _edges_by_server(report):
        whole = edge_of("", server.id, (item for edge in edges for item in edge.evidence), ())
        holders = dict.fromkeys(edge.agent for edge in edges)
        via = [
            schemas.Via(
                name=agent.name,
                file_path=agent.path,
                line_number=agent.line,
                delegated=agent.id not in holders,
            )
            for agent in map(agents.__getitem__, reachable(holders, delegators))
        ]
        uses = [item for edge in edges for item in telling_evidence(agents[edge.agent], edge)]
        places = dict.fromkeys((item.path, item.line) for item in whole.evidence)
        usage = schemas.Usage(
            confidence=whole.confidence,
            source=",".join(whole.methods),
            versions=sorted(outline.versions(whole)),
            via=via,
            test=outline.is_test_only(whole),
            disabled=outline.is_disabled(whole),
            places=[schemas.Metadata(file_path=path, line_number=line) for path, line in places],
            capabilities=list(usable(server, definitions, uses)[0]),
            grants=outline.distinct(grant for item in uses for grant in item.grants),
            bridges=outline.distinct(item.bridge for item in uses),
            targets=outline.distinct(item.target for item in uses),
            deployed_as=list(server.deployed_as),
            inferred=all(item.inferred for item in uses),
        )
        yield server, usage


def widenings(before: Report, after: Report) -> Iterator[schemas.Widening]:
    """What the gate counts as giving more: to a connection, to an agent, or to a built server."""
    changes = diff(before, after).changes
    named: list[tuple[str, str | None, EdgeChange | NodeChange]] = [
        *((change.agent_name, change.identity, change) for change in changes.changed),
        *((change.name, None, change) for change in (*changes.agents, *changes.definitions)),
    ]
    for name, identity, change in named:
        if change.gains and not change.test:
            yield schemas.Widening(
                name=name,
                identity=identity,
                file_path=change.path,
                line_number=change.line,
                gains=list(change.gains),
                differences=list(map(before_and_after, change.differences)),
            )


def merged_results(report: Report) -> schemas.MergedResults:
    return schemas.MergedResults(
        detected_servers=[
            schemas.MergedServer(name=server.name, identity=server.identity, **usage.model_dump())
            for server, usage in usages(report)
        ]
    )


def method_result(run: Run, report: Report) -> schemas.MethodResult:
    detected = [
        schemas.DetectedServer(
            name=server.name,
            identity=server.identity,
            transport=item.transport,
            command=item.command,
            args=list(item.args),
            url=item.url,
            metadata=schemas.Metadata(file_path=item.path, line_number=item.line),
        )
        for server, edges in _edges_by_server(report)
        for item in dict.fromkeys(item for edge in edges for item in edge.evidence)
        if item.method == run.method
    ]
    return schemas.MethodResult(
        method=run.method,
        scan_duration_ms=run.milliseconds,
        errors=run.errors,
        # Agents that share a connection each have evidence of it, which differs only in its trace.
        detected_servers=list({item.model_dump_json(): item for item in detected}.values()),
    )


def _edges_by_server(report: Report) -> list[tuple[Server, list[Edge]]]:
    edges: dict[str, list[Edge]] = defaultdict(list)
    for edge in report.edges:
        edges[edge.server].append(edge)
    return [(server, edges[server.id]) for server in report.servers if server.id in edges]

"""A report in the API's terms, where all its agents count as the one that is registered."""

from collections import defaultdict
from collections.abc import Iterator

from mcpscan.model.records import Delegation, Edge, Server
from mcpscan.registry import schemas
from mcpscan.registry.scanning import Run
from mcpscan.render import outline
from mcpscan.report.merge import edge_of
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report


def usages(report: Report) -> Iterator[tuple[Server, schemas.Usage]]:
    agents = {agent.id: agent for agent in report.agents}
    delegators = delegates_by_agent(Delegation(to, agent) for agent, to in report.delegations)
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
        usage = schemas.Usage(
            confidence=whole.confidence,
            source=",".join(whole.methods),
            versions=sorted(outline.versions(whole)),
            via=via,
            test=outline.is_test_only(whole),
            disabled=outline.is_disabled(whole),
        )
        yield server, usage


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

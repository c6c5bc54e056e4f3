"""The order of a report's lists, so that the same tree gives the same bytes."""

from dataclasses import replace

from mcpscan.model.records import METHOD_WEIGHTS, Evidence
from mcpscan.report.report import Report


def in_order(report: Report) -> Report:
    return replace(
        report,
        agents=tuple(sorted(report.agents, key=lambda agent: agent.id)),
        servers=tuple(sorted(report.servers, key=lambda server: server.id)),
        edges=tuple(sorted(report.edges, key=lambda edge: (edge.agent, edge.server))),
        delegations=tuple(sorted(report.delegations)),
        sdks=tuple(sorted(report.sdks, key=lambda sdk: (sdk.path, sdk.line, repr(sdk)))),
        definitions=tuple(sorted(report.definitions, key=lambda definition: definition.id)),
        file_flaws=tuple(sorted(set(report.file_flaws))),
        diagnostics=tuple(
            sorted(report.diagnostics, key=lambda d: (d.path, d.line or 0, d.code, d.message))
        ),
    )


def evidence_order(item: Evidence) -> tuple[object, ...]:
    """The strongest method first, and within it the code that ships before its tests."""
    return -METHOD_WEIGHTS[item.method], item.test, item.path, item.line, repr(item)

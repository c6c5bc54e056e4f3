"""What both pages say of a report at a glance, and what each of its agents can do."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.findings import SEVERITIES
from mcpscan.model.packages import LOOKUP_FAILED
from mcpscan.model.records import DYNAMIC
from mcpscan.report.abilities import Route, abilities_of
from mcpscan.report.report import Report

_EVERY_METHOD = {"code_scan", "dependencies", "config_files"}


class Posture(NamedTuple):
    """A count of 0 is left out. Test code counts only in `findings` and in the warnings."""

    findings: dict[str, int]
    capabilities: list[str]
    # What was not understood. A report with any must not be shown as clean.
    gaps: dict[str, int]
    counts: dict[str, int]


def posture_of(report: Report) -> Posture:
    routes = [route for route in _own_routes(report) if not route.holder.test]
    servers = {route.server for route in routes if route.server}
    built = [definition for definition in report.definitions if not definition.test]
    severities = Counter(finding.severity for finding in report.findings if finding.counts)
    codes = Counter(item.code for item in report.diagnostics)
    gaps = {
        "unread": len({item.path for item in report.diagnostics if item.code in UNREAD_CODES}),
        "unresolved": codes.pop("unresolved-client", 0),
        "unchecked": codes.pop(LOOKUP_FAILED, 0),
        "warnings": sum(number for code, number in codes.items() if code not in UNREAD_CODES),
        "dynamic": sum(server.identity == DYNAMIC for server in servers),
        "unclassified": sum(s.identity != DYNAMIC and not s.capabilities for s in servers),
        "unfollowed": sum(not (d.followed and all(t.followed for t in d.tools)) for d in built),
        "maybe_open": sum(definition.open is None for definition in built),
        "unjudged": len(report.changes.unjudged) if report.changes else 0,
        "uncompared": len(report.changes.not_compared) if report.changes else 0,
        "outdated": int(not report.records(Report, "definitions")),
        "narrowed": int(_is_narrowed(report)),
    }
    counts = {
        "servers": len(report.servers),
        "connections": len(report.edges),
        "excused": len(report.findings) - severities.total(),
        "built": len(built),
        "open": sum(definition.open is True for definition in built),
    }
    return Posture(
        {name: severities[name] for name in reversed(SEVERITIES) if severities[name]},
        sorted({name for route in routes for name in route.capabilities}),
        dict(+Counter(gaps)),
        dict(+Counter(counts)),
    )


def _is_narrowed(report: Report) -> bool:
    coverage = report.coverage
    lacks_method = coverage.methods and not _EVERY_METHOD.issubset(coverage.methods)
    return bool(coverage.excluded_count or coverage.min_confidence or lacks_method)


def routes_of(report: Report) -> list[dict[str, Any]]:
    """Each agent's own routes. The page adds its delegates', which would repeat here."""
    return list(map(_route, _own_routes(report)))


def _own_routes(report: Report) -> list[Route]:
    abilities = abilities_of(replace(report, delegations=()))
    return [route for own in abilities.values() for route in own.routes]


def _route(route: Route) -> dict[str, Any]:
    return {
        "agent": route.holder.id,
        "server": route.server and route.server.id,
        "capabilities": list(route.capabilities),
        "steered": list(route.steered),
        **route.place._asdict(),
    }

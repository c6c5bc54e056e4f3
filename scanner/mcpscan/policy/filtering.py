"""`--filter` on a scan's report: the part of it for which a CEL expression is true."""

from collections.abc import Mapping
from typing import Any

from mcpscan.model.errors import McpscanError
from mcpscan.policy.approval import Approvals
from mcpscan.policy.environment import TOOLS, Facts, subjects_read
from mcpscan.policy.expression import Condition, ExpressionError
from mcpscan.policy.subject import Subject
from mcpscan.policy.subjects import subjects_of
from mcpscan.report.links import links_of
from mcpscan.report.reach import delegates_by_agent, reachable
from mcpscan.report.report import Report
from mcpscan.report.selection import Part, places_of

_ABOUT_CAPABILITIES = ("capabilities", "can", "steered", "unclassified")


class Filter:
    """Made before the work starts, so that a faulty expression costs no time."""

    def __init__(self, source: str) -> None:
        self._condition = Condition(source)
        try:
            self._condition.compile()
        except ExpressionError as error:
            raise McpscanError(f"--filter does not compile: {error}") from None

    @property
    def is_about_capabilities(self) -> bool:
        return any(name.endswith(_ABOUT_CAPABILITIES) for name in self._condition.fields)

    def holds(self, facts: Facts) -> bool:
        try:
            return self._condition.holds(facts)
        except ExpressionError as error:
            raise McpscanError(f"--filter cannot be evaluated: {error}") from None

    def part_of(self, report: Report, gate: Mapping[str, Any]) -> Part:
        """As in a policy, the fields that it reads say what it is asked about."""
        groups = {name.partition(".")[0] for name in self._condition.fields}
        try:
            sort = subjects_read(groups)
        except ValueError as error:
            raise McpscanError(f"--filter can {error}") from None
        if groups & {"change", "unread", "unresolved", "file"}:
            raise McpscanError("--filter reads connections, agents, servers, packages and SDKs")
        subjects = subjects_of(report, links_of(report), Approvals(gate), None)
        # A host has no `mcp` fields, and so would answer `mcp.transport != "stdio"`.
        needs_server = sort == TOOLS and not groups.isdisjoint({"mcp", "edge"})
        asked = (s for s in subjects if s.sort == sort and (s.server or not needs_server))
        return _part(report, [subject for subject in asked if self.holds(subject.facts)])


def _part(report: Report, kept: list[Subject]) -> Part:
    places = {subject.place for subject in kept if subject.agent is None}
    definitions = {d.id for d in report.definitions if not places.isdisjoint(places_of(d))}
    built = {server.id for server in report.servers if server.definition in definitions}
    edges = {(edge.agent, edge.server) for edge in report.edges if edge.server in built}
    agents, delegates = set(), delegates_by_agent(report.delegations)
    for subject in kept:
        if subject.agent and subject.sort in ("reach", "delegation"):
            holders = set(reachable([subject.agent.id], delegates))
            reached = ((e.agent, e.server) for e in report.edges if e.agent in holders)
            edges.update(e for e in reached if not subject.server or subject.server.id == e[1])
        if subject.agent and subject.server:
            edges.add((subject.agent.id, subject.server.id))
        elif subject.agent:
            agents.add(subject.agent.id)
    sdks = {sdk for sdk in report.sdks if (sdk.path, sdk.line) in places}
    return Part(edges, agents, sdks, definitions)

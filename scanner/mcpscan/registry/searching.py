"""What a search finds: the text that is stored for it, and the conditions that look there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, or_, true

from mcpscan.model.findings import Finding
from mcpscan.model.records import Edge
from mcpscan.registry.schemas import Usage
from mcpscan.registry.tables import AgentRow, ConnectionRow, ServerRow
from mcpscan.render.text import visible
from mcpscan.report.report import Report

AGENT_NAMES = AgentRow.name, AgentRow.code_repository
SERVER_NAMES = ServerRow.identity, ServerRow.name, ServerRow.purl, ServerRow.reason


def holds(word: str, *columns: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    return or_(*(column.icontains(word, autoescape=True) for column in columns))


def hold_all(words: Iterable[str], *columns: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    """Each word is in one of the columns."""
    return and_(true(), *(holds(word, *columns) for word in words))


def agents_with(words: Iterable[str]) -> ColumnElement[bool]:
    """Each word is in the agent, or in one of its connections."""

    def has(word: str) -> ColumnElement[bool]:
        server = ConnectionRow.server.has(holds(word, *SERVER_NAMES))
        connection = AgentRow.connections.any(holds(word, ConnectionRow.search_text) | server)
        return holds(word, *AGENT_NAMES, AgentRow.status, AgentRow.search_text) | connection

    return and_(true(), *map(has, words))


def servers_with(words: Iterable[str]) -> ColumnElement[bool]:
    """Each word is in the server, or in one of its connections."""

    def has(word: str) -> ColumnElement[bool]:
        agent = ConnectionRow.agent.has(holds(word, *AGENT_NAMES))
        connection = ServerRow.connections.any(holds(word, ConnectionRow.search_text) | agent)
        return holds(word, *SERVER_NAMES) | connection

    return and_(true(), *map(has, words))


def text_of_connections(report: Report, usages: dict[str, Usage]) -> dict[str, str]:
    """By server id."""
    terms: dict[str, list[str | None]] = defaultdict(list)
    for server in report.servers:
        terms[server.id] += [server.name, server.reason, server.likely, *server.deployed_as]
        terms[server.id] += [] if server.capabilities else ["unclassified"]
    for server_id, usage in usages.items():
        terms[server_id] += usage.capabilities
        terms[server_id] += [text for via in usage.via for text in (via.name, via.file_path)]
    for edge in report.edges:
        terms[edge.server] += _terms_of(edge)
    return {server_id: _joined(found) for server_id, found in terms.items()}


def _terms_of(edge: Edge) -> Iterator[str | None]:
    yield from edge.tools
    for item in edge.evidence:
        yield from (item.path, item.command, item.url, item.version, item.bridge, item.target)
        yield from (*item.args, *item.grants, *item.env_var_names, *item.header_names)
        yield from (*(item.allowed_tools or ()), *(step.path for step in item.trace))


def text_of_agent(report: Report, label: str) -> str:
    """Its paths start with its label, as they do in the graph."""
    evidence = [item for edge in report.edges for item in edge.evidence]
    located = report.agents, report.sdks, report.definitions, report.diagnostics, evidence
    terms: list[str | None] = [f"{label}/{item.path}" for items in located for item in items]
    for agent in report.agents:
        terms += [agent.name, agent.framework, *agent.capabilities]
    for built in report.definitions:
        terms += [built.name, *(tool.name for tool in built.tools)]
    return _joined([*terms, *(sdk.identity or sdk.name for sdk in report.sdks)])


def text_of_finding(finding: Finding) -> str:
    about = finding.id, finding.rule, finding.severity, finding.path, finding.agent, finding.server
    return _joined([finding.title, finding.message, *about, *finding.cwe])


def _joined(terms: Iterable[str | None]) -> str:
    return "\n".join(visible(term) for term in dict.fromkeys(terms) if term)

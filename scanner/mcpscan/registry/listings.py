"""Reads the inventory, a page at a time."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, func, or_, select, true
from sqlalchemy.orm import Session, selectinload, undefer

from mcpscan.fleet.combining import combined
from mcpscan.model.records import DYNAMIC, Repository, RepositoryStatus
from mcpscan.registry import schemas
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.tables import AgentRow, AuditRow, ConnectionRow, ServerRow
from mcpscan.report.report import Report

_Row = TypeVar("_Row")


class Window(NamedTuple):
    limit: int
    offset: int
    search: str


def agent_row(session: Session, agent_id: str) -> AgentRow:
    agent = session.get(AgentRow, agent_id) if agent_id.isprintable() else None
    if agent is None:
        raise Refusal(HTTPStatus.NOT_FOUND, "no agent has this id")
    return agent


def agent_out(agent: AgentRow) -> schemas.AgentOut:
    connections = sorted(agent.connections, key=lambda item: _server_order(item.server))
    talks_to = [
        schemas.TalksTo(
            identity=item.server.identity, reason=item.server.reason, **_seen(item, item.server)
        )
        for item in connections
    ]
    return schemas.AgentOut(talks_to=talks_to, **_fields(agent, schemas.AgentOut, "talks_to"))


def agents(session: Session, window: Window) -> schemas.Page[schemas.AgentOut]:
    query = _agents(window).options(selectinload(AgentRow.connections))
    rows, paging = _page(session, query, window)
    return schemas.Page[schemas.AgentOut](items=list(map(agent_out, rows)), **paging)


def servers(session: Session, window: Window) -> schemas.Page[schemas.ServerOut]:
    query = (
        select(ServerRow)
        .where(_server_matches(window))
        .order_by(ServerRow.identity == DYNAMIC, ServerRow.identity, ServerRow.id)
        .options(selectinload(ServerRow.connections).joinedload(ConnectionRow.agent))
    )
    rows, paging = _page(session, query, window)
    return schemas.Page[schemas.ServerOut](items=list(map(_server_out, rows)), **paging)


def audit(session: Session, window: Window, **ids: str) -> schemas.Page[schemas.AuditOut]:
    query = (
        select(AuditRow)
        .filter_by(**{column: value for column, value in ids.items() if value})
        .where(_contains(window, AuditRow.agent_name, AuditRow.identity, AuditRow.action))
        .order_by(AuditRow.id.desc())
    )
    rows, paging = _page(session, query, window)
    items = [schemas.AuditOut.model_validate(row, from_attributes=True) for row in rows]
    return schemas.Page[schemas.AuditOut](items=items, **paging)


def graph(session: Session, window: Window) -> schemas.GraphOut:
    query = _agents(window).where(AgentRow.status != "pending").options(undefer(AgentRow.report))
    rows, paging = _page(session, query, window)
    return schemas.GraphOut(**combined(list(map(_part, rows))).to_dict(), **paging)


def _part(agent: AgentRow) -> tuple[Repository, Report]:
    if agent.report is None:
        return Repository(agent.label, None, "failed", agent.error), Report()
    report = replace(Report.from_dict(agent.report), diagnostics=())
    status: RepositoryStatus = "stale" if agent.error else "ok"
    return Repository(agent.label, agent.commit, status, agent.error), report


def _agents(window: Window) -> Select[AgentRow]:
    """A search also finds an agent by its servers, and by the agents in its code."""
    own = _contains(window, AgentRow.name, AgentRow.code_repository)
    via = _contains(window, ConnectionRow.via_names)
    uses = AgentRow.connections.any(or_(via, ConnectionRow.server.has(_server_matches(window))))
    return select(AgentRow).where(or_(own, uses)).order_by(AgentRow.label)


def _server_matches(window: Window) -> ColumnElement[bool]:
    return _contains(window, ServerRow.identity, ServerRow.name, ServerRow.purl)


def _contains(window: Window, *columns: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    if not window.search:
        return true()
    return or_(*(column.icontains(window.search, autoescape=True) for column in columns))


def _page(
    session: Session, query: Select[_Row], window: Window
) -> tuple[list[_Row], dict[str, Any]]:
    total = session.scalar(
        query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
    )
    rows = session.scalars(query.limit(window.limit).offset(window.offset))
    return list(rows), {"total": total, "limit": window.limit, "offset": window.offset}


def _server_order(server: ServerRow) -> tuple[bool, str, str]:
    return server.identity == DYNAMIC, server.identity, server.id


def _server_out(server: ServerRow) -> schemas.ServerOut:
    connections = sorted(server.connections, key=lambda item: item.agent.label)
    users = [schemas.Seen(**_seen(item, item.agent)) for item in connections]
    return schemas.ServerOut(agents=users, **_fields(server, schemas.ServerOut, "agents"))


def _seen(connection: ConnectionRow, end: AgentRow | ServerRow) -> dict[str, Any]:
    times = {"first_seen": connection.first_seen, "last_seen": connection.last_seen}
    return {"id": end.id, "name": end.name, **times, **connection.usage}


def _fields(row: object, model: Any, but: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in model.model_fields if name != but}

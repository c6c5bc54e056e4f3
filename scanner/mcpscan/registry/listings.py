"""Reads the inventory's tables, a page at a time."""

from collections.abc import Collection, Sequence
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Select, Text, and_, func, or_, select
from sqlalchemy.orm import Session, contains_eager, selectinload, undefer

from mcpscan.model.findings import SEVERITIES, Severity
from mcpscan.model.records import DYNAMIC
from mcpscan.registry import schemas
from mcpscan.registry.evidence import warnings_of
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.scanning import unread_in_words
from mcpscan.registry.searching import AGENT_NAMES, agents_with, hold_all, servers_with
from mcpscan.registry.tables import (
    AgentRow,
    AuditRow,
    ConnectionRow,
    FindingRow,
    ServerRow,
    TokenRow,
)

_Row = TypeVar("_Row")
_STATES = {
    "open": and_(FindingRow.fixed_at.is_(None), ~FindingRow.suppressed),
    "suppressed": and_(FindingRow.fixed_at.is_(None), FindingRow.suppressed),
    "fixed": FindingRow.fixed_at.is_not(None),
}


class Window(NamedTuple):
    """Which items of a list are wanted."""

    limit: int
    offset: int
    words: Sequence[str]
    as_csv: bool = False

    def paging(self, total: int) -> dict[str, Any]:
        return {"total": total, "limit": self.limit, "offset": self.offset}

    def cut(self, items: Sequence[_Row]) -> Sequence[_Row]:
        return items[self.offset : self.offset + self.limit]


def row_with(session: Session, table: type[_Row], key: str | int, noun: str) -> _Row:
    row = session.get(table, key) if str(key).isprintable() else None
    if row is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"no {noun} has this id")
    return row


def agent_row(session: Session, agent_id: str) -> AgentRow:
    return row_with(session, AgentRow, agent_id, "agent")


def agent_out(agent: AgentRow) -> schemas.AgentOut:
    connections = sorted(agent.connections, key=lambda item: _server_order(item.server))
    talks_to = [
        schemas.TalksTo(
            identity=item.server.identity, reason=item.server.reason, **_seen(item, item.server)
        )
        for item in connections
    ]
    warnings = unread_in_words(warnings_of(agent))
    summary = _fields(agent, schemas.AgentSummary)
    return schemas.AgentOut(**summary, warnings=warnings, talks_to=talks_to)


def agents_matching(words: Sequence[str]) -> Select[AgentRow]:
    return select(AgentRow).where(agents_with(words)).order_by(AgentRow.label)


def agents(session: Session, window: Window) -> schemas.Page[schemas.AgentOut]:
    query = agents_matching(window.words).options(
        selectinload(AgentRow.connections), undefer(AgentRow.warnings)
    )
    rows, paging = page_of(session, query, window)
    return schemas.Page[schemas.AgentOut](items=list(map(agent_out, rows)), **paging)


def server_out(server: ServerRow) -> schemas.ServerOut:
    connections = sorted(server.connections, key=lambda item: item.agent.label)
    users = [schemas.Seen(**_seen(item, item.agent)) for item in connections]
    return schemas.ServerOut(agents=users, **_fields(server, schemas.ServerOut, "agents"))


def servers(session: Session, window: Window) -> schemas.Page[schemas.ServerOut]:
    query = (
        select(ServerRow)
        .where(servers_with(window.words))
        .order_by(ServerRow.identity == DYNAMIC, ServerRow.identity, ServerRow.id)
        .options(selectinload(ServerRow.connections).joinedload(ConnectionRow.agent))
    )
    rows, paging = page_of(session, query, window)
    return schemas.Page[schemas.ServerOut](items=list(map(server_out, rows)), **paging)


def finding_out(row: FindingRow) -> schemas.FindingOut:
    return schemas.FindingOut(
        **row.finding,
        agent_id=row.agent_id,
        agent_name=row.agent.name,
        number=row.number,
        state="fixed" if row.fixed_at else "suppressed" if row.suppressed else "open",
        first_seen=row.first_seen,
        fixed_at=row.fixed_at,
    )


def findings(
    session: Session,
    window: Window,
    severities: Collection[Severity],
    states: Collection[schemas.FindingState],
    agent_id: str,
) -> schemas.Page[schemas.FindingOut]:
    query = (
        select(FindingRow)
        .filter_by(**_given(agent_id=agent_id))
        .join(FindingRow.agent)
        .where(FindingRow.rank.in_([SEVERITIES.index(name) for name in severities]))
        .where(or_(*(_STATES[state] for state in states)))
        .where(hold_all(window.words, FindingRow.search_text, *AGENT_NAMES))
        .order_by(FindingRow.rank.desc(), AgentRow.label, FindingRow.number)
        .options(contains_eager(FindingRow.agent))
    )
    rows, paging = page_of(session, query, window)
    return schemas.Page[schemas.FindingOut](items=list(map(finding_out, rows)), **paging)


def audit(session: Session, window: Window, **ids: str) -> schemas.Page[schemas.AuditOut]:
    columns = AuditRow.agent_name, AuditRow.identity, AuditRow.action, AuditRow.token
    query = (
        select(AuditRow)
        .filter_by(**_given(**ids))
        .where(hold_all(window.words, *columns, AuditRow.details.cast(Text)))
        .order_by(AuditRow.id.desc())
    )
    rows, paging = page_of(session, query, window)
    items = [schemas.AuditOut.model_validate(row, from_attributes=True) for row in rows]
    return schemas.Page[schemas.AuditOut](items=items, **paging)


def tokens(session: Session, window: Window) -> schemas.Page[schemas.TokenOut]:
    query = select(TokenRow).where(hold_all(window.words, TokenRow.name, TokenRow.scope))
    rows, paging = page_of(session, query.order_by(TokenRow.created_at.desc()), window)
    items = [schemas.TokenOut.model_validate(row, from_attributes=True) for row in rows]
    return schemas.Page[schemas.TokenOut](items=items, **paging)


def revision(session: Session) -> str:
    """A change either is audited or raises its agent's revision."""
    audited = session.scalar(select(func.max(AuditRow.id)))
    return f"{audited or 0}.{session.scalar(select(func.sum(AgentRow.revision))) or 0}"


def page_of(
    session: Session, query: Select[_Row], window: Window
) -> tuple[list[_Row], dict[str, Any]]:
    total = session.scalar(
        query.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
    )
    rows = session.scalars(query.limit(window.limit).offset(window.offset))
    return list(rows), window.paging(total or 0)


def _given(**filters: str) -> dict[str, str]:
    return {column: value for column, value in filters.items() if value}


def _server_order(server: ServerRow) -> tuple[bool, str, str]:
    return server.identity == DYNAMIC, server.identity, server.id


def _seen(connection: ConnectionRow, end: AgentRow | ServerRow) -> dict[str, Any]:
    times = {"first_seen": connection.first_seen, "last_seen": connection.last_seen}
    return {"id": end.id, "name": end.name, **times, **connection.usage}


def _fields(row: object, model: Any, but: str = "") -> dict[str, Any]:
    return {name: getattr(row, name) for name in model.model_fields if name != but}

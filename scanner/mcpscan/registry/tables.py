"""What the registry stores.

A change here needs an Alembic revision in migrations/versions/. It is tested against the databases
in tests/registry/first-release/.
"""

import uuid
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, ForeignKey, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

Json = dict[str, Any]


def now() -> datetime:
    return datetime.now(UTC)


def iso(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")


def new_id() -> str:
    return str(uuid.uuid4())


class _Moment(TypeDecorator[datetime]):
    """UTC without a zone, since SQLite keeps none."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    # A migration on SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        datetime: _Moment,
        Json: JSON,
        list[str]: JSON,
        list[Json]: JSON,
    }


class AgentRow(Base):
    __tablename__ = "agents"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(index=True)
    # Its repository's name in the graph.
    label: Mapped[str] = mapped_column(unique=True)
    type: Mapped[str]
    code_repository: Mapped[str | None]
    created_at: Mapped[datetime]
    # The background job. Only the transaction that stores a scan's result clears it.
    queued: Mapped[bool]
    # When the interval to the next rescan began.
    refreshed_at: Mapped[datetime]
    status: Mapped[str]
    error: Mapped[str | None]
    detected_at: Mapped[datetime | None]
    commit: Mapped[str | None]
    # All the evidence that stands, as a sealed report.
    report: Mapped[Json | None] = mapped_column(deferred=True)
    # The diagnostics that stand. None beside a report that the first release stored.
    warnings: Mapped[list[Json] | None] = mapped_column(deferred=True)
    # Both of those as one report, with what the operator's policies and advisories say of it.
    judged: Mapped[Json | None] = mapped_column(deferred=True)
    # A `schemas.Posture` of `judged`.
    posture: Mapped[Json | None]
    # Its files, its SDKs, the agents in its code and the servers that it builds.
    search_text: Mapped[str] = mapped_column(deferred=True, server_default="")
    # Counts its changes, so that one that came between a read and a write is noticed.
    revision: Mapped[int] = mapped_column(default=0, server_default="0")

    connections: Mapped[list["ConnectionRow"]] = relationship(
        back_populates="agent", cascade="all, delete-orphan"
    )
    findings: Mapped[list["FindingRow"]] = relationship(
        back_populates="agent", cascade="all, delete-orphan"
    )


class ServerRow(Base):
    __tablename__ = "servers"

    id: Mapped[str] = mapped_column(primary_key=True)
    # A digest of the identity, and of the agent too where the identity is only local.
    key: Mapped[str] = mapped_column(unique=True)
    local: Mapped[bool]
    identity: Mapped[str]
    name: Mapped[str]
    purl: Mapped[str | None]
    capabilities: Mapped[list[str]]
    reason: Mapped[str | None]
    created_at: Mapped[datetime]

    connections: Mapped[list["ConnectionRow"]] = relationship(viewonly=True)


class ConnectionRow(Base):
    __tablename__ = "connections"

    agent_id: Mapped[str] = mapped_column(ForeignKey("agents.id"), primary_key=True)
    server_id: Mapped[str] = mapped_column(ForeignKey("servers.id"), primary_key=True, index=True)
    first_seen: Mapped[datetime]
    last_seen: Mapped[datetime]
    # A `schemas.Usage`.
    usage: Mapped[Json]
    # The agents, files, packages and tools that it involves.
    search_text: Mapped[str]

    agent: Mapped[AgentRow] = relationship(back_populates="connections")
    server: Mapped[ServerRow] = relationship(lazy="joined")


class FindingRow(Base):
    """A finding from when it was first seen until it was fixed. One that returns is a new row."""

    __tablename__ = "findings"

    number: Mapped[int] = mapped_column(primary_key=True)
    agent_id: Mapped[str] = mapped_column(ForeignKey("agents.id"), index=True)
    # Its severity's place in SEVERITIES.
    rank: Mapped[int]
    suppressed: Mapped[bool]
    first_seen: Mapped[datetime]
    fixed_at: Mapped[datetime | None]
    # As a report has it.
    finding: Mapped[Json]
    search_text: Mapped[str]

    agent: Mapped[AgentRow] = relationship(back_populates="findings")


class AuditRow(Base):
    """Holds names as well as ids, since it outlives what it is about."""

    __tablename__ = "audit"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    action: Mapped[str]
    trigger: Mapped[str]
    agent_id: Mapped[str] = mapped_column(index=True)
    agent_name: Mapped[str]
    server_id: Mapped[str | None] = mapped_column(index=True)
    identity: Mapped[str | None]
    details: Mapped[Json]
    # The name and id of the token that asked for the change.
    token: Mapped[str | None]
    token_id: Mapped[str | None]


class TokenRow(Base):
    __tablename__ = "tokens"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    scope: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]


class DeliveryRow(Base):
    """A webhook that is still to be delivered."""

    __tablename__ = "deliveries"

    id: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[str]
    attempts: Mapped[int]
    due_at: Mapped[datetime] = mapped_column(index=True)


class SettingRow(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]

"""Every change to the inventory, with its audit entries and its webhook, in one transaction."""

import hashlib
import json
from http import HTTPStatus
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from mcpscan.fleet.combining import is_shared
from mcpscan.fleet.targets import plain_name
from mcpscan.model.records import Server
from mcpscan.registry import describing, listings, schemas
from mcpscan.registry.database import Database
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.scanning import Scan
from mcpscan.registry.standing import standing
from mcpscan.registry.tables import AgentRow, AuditRow, ConnectionRow, ServerRow, iso, new_id, now
from mcpscan.registry.webhooks import delivery_of
from mcpscan.render.text import visible
from mcpscan.report.report import Report
from mcpscan.report.selection import with_edges


class Terms(NamedTuple):
    trigger: schemas.Trigger
    auto_register: bool = True
    dry_run: bool = False
    # Whether it does all that a background scan would, and so takes the place of the next one.
    refreshes: bool = True
    # Whether it covered only a part of the agent's code, and so can refute nothing.
    partial: bool = False


class Ledger:
    def __init__(self, database: Database, *, notifies: bool) -> None:
        self._database, self._notifies = database, notifies

    def register(self, new: schemas.NewAgent) -> tuple[schemas.AgentOut, bool]:
        """The agent, and whether it was created. A repeated request finds the first one's."""
        with self._database.writing() as session:
            same = select(AgentRow).filter_by(name=new.name, code_repository=new.code_repository)
            if agent := session.scalar(same):
                if agent.type != new.type:
                    problem = "this name and code_repository are registered with another type"
                    raise Refusal(HTTPStatus.CONFLICT, problem)
                return listings.agent_out(agent), False
            moment = now()
            agent = AgentRow(
                **new.model_dump(),
                id=new_id(),
                label=_free_label(session, new.name),
                created_at=moment,
                refreshed_at=moment,
                queued=new.code_repository is not None,
                status="pending",
            )
            session.add(agent)
            entry = _Entry(session, agent, "request")
            entry.audit("agent.registered", type=new.type, code_repository=new.code_repository)
            return listings.agent_out(agent), True

    def remove(self, agent_id: str) -> None:
        with self._database.writing() as session:
            entry = _Entry(session, listings.agent_row(session, agent_id), "request")
            local = [item.server for item in entry.agent.connections if item.server.local]
            entry.disconnect(list(entry.agent.connections))
            entry.audit("agent.removed")
            self._notify(entry)
            session.delete(entry.agent)
            session.flush()
            for server in local:
                session.delete(server)

    def record(self, agent_id: str, scan: Scan, terms: Terms) -> schemas.DetectionOut:
        results = [describing.method_result(run, scan.report) for run in scan.runs]
        merged = describing.merged_results(scan.report)
        with self._database.writing(keep=not terms.dry_run) as session:
            entry = _Entry(session, listings.agent_row(session, agent_id), terms.trigger)
            agent, before = entry.agent, len(entry.agent.connections)
            if terms.refreshes:
                agent.queued, agent.refreshed_at = False, entry.moment
            if scan.failure:
                entry.fail(scan.failure)
            else:
                entry.succeed(scan, terms)
                self._notify(entry)
            return schemas.DetectionOut(
                status="failed" if scan.failure else "ok",
                dry_run=terms.dry_run,
                detection_results=results,
                merged_results=merged,
                registered_count=0 if terms.dry_run else entry.registered,
                mapped_count=0 if terms.dry_run else len(entry.changes.added),
                total_talks_to=before if terms.dry_run else len(agent.connections),
                changes=entry.changes,
            )

    def _notify(self, entry: "_Entry") -> None:
        if self._notifies and entry.changes != schemas.Changes():
            entry.session.add(delivery_of(entry.agent, entry.changes, entry.moment))


def _free_label(session: Session, name: str) -> str:
    stem = label = plain_name(name)
    number = 1
    while session.scalar(select(AgentRow.id).filter_by(label=label)):
        number += 1
        label = f"{stem}~{number}"
    return label


class _Entry:
    """One transaction's changes to one agent."""

    def __init__(self, session: Session, agent: AgentRow, trigger: schemas.Trigger) -> None:
        self.session, self.agent, self._trigger = session, agent, trigger
        self.moment = now()
        self.changes = schemas.Changes()
        self.registered = 0

    def audit(self, action: str, server: ServerRow | None = None, **details: object) -> None:
        self.session.add(
            AuditRow(
                at=self.moment,
                action=action,
                trigger=self._trigger,
                agent_id=self.agent.id,
                agent_name=self.agent.name,
                server_id=server.id if server else None,
                identity=server.identity if server else None,
                details=details,
            )
        )

    def fail(self, failure: str) -> None:
        if self.agent.error != failure:
            self.audit("detection.failed", error=failure)
        self.agent.status, self.agent.error = "failed", failure

    def succeed(self, scan: Scan, terms: Terms) -> None:
        agent = self.agent
        agent.status, agent.error = "ok", None
        agent.detected_at, agent.commit = self.moment, scan.commit
        old = Report.from_dict(agent.report) if agent.report else Report()
        refuting = [] if terms.partial else [run.method for run in scan.runs]
        report = standing(old, scan.report, refuting)
        seen = {edge.server for edge in scan.report.edges}
        unconfirmed = {item.server.key: item for item in agent.connections}
        mapped = set()
        for server, usage in describing.usages(report):
            key = _key(server, agent)
            if connection := unconfirmed.pop(key, None):
                self._confirm(connection, usage, server.id in seen)
            elif row := self._server_row(server, key, terms.auto_register):
                self._connect(row, usage)
            else:
                continue
            mapped.add(server.id)
        self.disconnect(list(unconfirmed.values()))
        edges = [edge for edge in report.edges if edge.server in mapped]
        agent.report = with_edges(report, edges).to_dict()

    def _server_row(self, server: Server, key: str, auto_register: bool) -> ServerRow | None:
        row = self.session.scalar(select(ServerRow).filter_by(key=key))
        if row is None and auto_register:
            row = ServerRow(
                id=new_id(),
                key=key,
                local=not is_shared(server.identity),
                identity=server.identity,
                name=server.name,
                purl=server.purl and visible(server.purl),
                capabilities=list(server.capabilities),
                reason=server.reason,
                created_at=self.moment,
            )
            self.session.add(row)
            self.audit("server.registered", row)
            self.registered += 1
        return row

    def _connect(self, server: ServerRow, usage: schemas.Usage) -> None:
        connection = ConnectionRow(server=server, first_seen=self.moment, last_seen=self.moment)
        _describe(connection, usage)
        self.agent.connections.append(connection)
        self.changes.added.append(_change(connection))
        facts = {"source": usage.source, "versions": usage.versions, "commit": self.agent.commit}
        self.audit("connection.added", server, **facts)

    def _confirm(self, connection: ConnectionRow, usage: schemas.Usage, seen: bool) -> None:
        before = connection.usage["versions"]
        _describe(connection, usage)
        if seen:
            connection.last_seen = self.moment
        if before != usage.versions:
            self.changes.changed.append(_change(connection))
            facts = {"before": before, "versions": usage.versions, "commit": self.agent.commit}
            self.audit("connection.changed", connection.server, **facts)

    def disconnect(self, connections: list[ConnectionRow]) -> None:
        for connection in connections:
            self.changes.removed.append(_change(connection))
            self.audit(
                "connection.removed",
                connection.server,
                first_seen=iso(connection.first_seen),
                last_seen=iso(connection.last_seen),
                versions=connection.usage["versions"],
                commit=self.agent.commit,
            )
            self.agent.connections.remove(connection)


def _key(server: Server, agent: AgentRow) -> str:
    """It is stored, so it must stay as it is."""
    scope = [] if is_shared(server.identity) else [server.id, agent.id]
    return hashlib.sha256(json.dumps([server.identity, *scope]).encode()).hexdigest()


def _describe(connection: ConnectionRow, usage: schemas.Usage) -> None:
    connection.usage = usage.model_dump()
    connection.via_names = "\n".join(visible(agent.name) for agent in usage.via)


def _change(connection: ConnectionRow) -> schemas.Change:
    server, versions = connection.server, connection.usage["versions"]
    return schemas.Change(name=server.name, identity=server.identity, versions=versions)

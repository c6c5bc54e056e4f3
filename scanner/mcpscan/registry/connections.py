"""Keeps an agent's servers and connections in step with its report."""

import hashlib
import json
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from mcpscan.fleet.combining import is_shared
from mcpscan.model.records import Server
from mcpscan.registry import describing, schemas
from mcpscan.registry.audit import Journal
from mcpscan.registry.searching import text_of_connections
from mcpscan.registry.tables import AgentRow, ConnectionRow, ServerRow, iso, new_id
from mcpscan.render.text import visible
from mcpscan.report.report import Report

# Databases limit the number of values in one statement.
_KEYS_IN_A_QUERY = 500


def registered_servers(session: Session, report: Report, agent: AgentRow) -> dict[str, ServerRow]:
    """The rows of those of the report's servers that have one, by their id in the report."""
    ids = {_key(server, agent): server.id for server in report.servers}
    keys = list(ids)
    batches = (keys[at : at + _KEYS_IN_A_QUERY] for at in range(0, len(keys), _KEYS_IN_A_QUERY))
    queries = (select(ServerRow).where(ServerRow.key.in_(batch)) for batch in batches)
    return {ids[row.key]: row for query in queries for row in session.scalars(query)}


class Connections:
    """One transaction's changes to one agent's `talks_to`."""

    def __init__(self, journal: Journal, agent: AgentRow) -> None:
        self._journal, self._agent = journal, agent
        self.changes = schemas.Changes()
        self.registered = 0

    def match(self, report: Report, seen: Collection[str]) -> None:
        """`seen` has the ids of the servers that a scan has just found."""
        agent, moment = self._agent, self._journal.moment
        usages = list(describing.usages(report))
        texts = text_of_connections(report, {server.id: usage for server, usage in usages})
        unconfirmed = {item.server.key: item for item in agent.connections}
        rows = registered_servers(self._journal.session, report, agent)
        for server in report.servers:
            if server.id in rows:
                self._classify(rows[server.id], server)
        for server, usage in usages:
            connection = unconfirmed.pop(_key(server, agent), None)
            before = connection.usage["versions"] if connection else None
            if connection is None:
                row = rows.get(server.id) or self._register(server)
                connection = ConnectionRow(server=row, first_seen=moment, last_seen=moment)
                agent.connections.append(connection)
            elif server.id in seen:
                connection.last_seen = moment
            connection.usage, connection.search_text = usage.model_dump(), texts[server.id]
            if before is None:
                self.changes.added.append(_change(connection))
                self._audit("connection.added", connection, source=usage.source)
            elif before != usage.versions:
                self.changes.changed.append(_change(connection))
                self._audit("connection.changed", connection, before=before)
        self.disconnect(list(unconfirmed.values()))

    def disconnect(self, connections: list[ConnectionRow]) -> None:
        for connection in connections:
            self.changes.removed.append(_change(connection))
            times = {"first_seen": connection.first_seen, "last_seen": connection.last_seen}
            self._audit("connection.removed", connection, **{k: iso(v) for k, v in times.items()})
        gone = set(connections)
        self._agent.connections = [item for item in self._agent.connections if item not in gone]

    def _register(self, server: Server) -> ServerRow:
        row = ServerRow(
            id=new_id(),
            key=_key(server, self._agent),
            local=not is_shared(server.identity),
            identity=server.identity,
            name=server.name,
            purl=server.purl and visible(server.purl),
            capabilities=list(server.capabilities),
            reason=server.reason,
            created_at=self._journal.moment,
        )
        self._journal.session.add(row)
        self._journal.write("server.registered", self._agent, row)
        self.registered += 1
        return row

    def _classify(self, row: ServerRow, server: Server) -> None:
        """A server can do whatever it can for any of its agents, one of which may build it."""
        if row.capabilities != list(server.capabilities):
            others = (item for item in row.connections if item.agent_id != self._agent.id)
            known = {name for item in others for name in item.usage.get("capabilities", ())}
            row.capabilities = sorted(known.union(server.capabilities))

    def _audit(self, action: str, connection: ConnectionRow, **details: object) -> None:
        facts = {"versions": connection.usage["versions"], "commit": self._agent.commit}
        self._journal.write(action, self._agent, connection.server, **details, **facts)


def _key(server: Server, agent: AgentRow) -> str:
    """It is stored, so it must stay as it is."""
    scope = [] if is_shared(server.identity) else [server.id, agent.id]
    return hashlib.sha256(json.dumps([server.identity, *scope]).encode()).hexdigest()


def _change(connection: ConnectionRow) -> schemas.Change:
    server, versions = connection.server, connection.usage["versions"]
    return schemas.Change(name=server.name, identity=server.identity, versions=versions)

"""Every change to the inventory, with its audit entries and its webhook, in one transaction."""

from collections.abc import Collection
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from mcpscan.fleet.targets import plain_name
from mcpscan.registry import describing, listings, schemas
from mcpscan.registry.audit import Caller, Journal
from mcpscan.registry.connections import Connections, registered_servers
from mcpscan.registry.database import Database
from mcpscan.registry.evidence import Knowledge, Terms
from mcpscan.registry.findings import match_findings
from mcpscan.registry.judging import Judge
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.scanning import Scan
from mcpscan.registry.searching import text_of_agent
from mcpscan.registry.tables import AgentRow, Json, new_id
from mcpscan.registry.webhooks import delivery_of
from mcpscan.render.html.posture import posture_of
from mcpscan.report.report import Report


class _Draft(NamedTuple):
    """Made before the transaction, since judging can be slow and can ask the network."""

    # The agent's, when it was read.
    revision: int
    knowledge: Knowledge
    judged: Report
    saved: Json
    widened: list[schemas.Widening]


class Ledger:
    def __init__(self, database: Database, judge: Judge, *, notifies: bool) -> None:
        self._database, self._judge, self._notifies = database, judge, notifies

    def register(self, new: schemas.NewAgent, caller: Caller) -> tuple[schemas.AgentOut, bool]:
        """The agent, and whether it was created. A repeated request finds the first one's."""
        with self._database.writing() as session:
            if agent := _registered_as(session, new.name, new.code_repository):
                if agent.type != new.type:
                    problem = "this name and repository are registered with another type"
                    raise Refusal(HTTPStatus.CONFLICT, problem)
                return listings.agent_out(agent), False
            journal = Journal(session, "request", caller)
            agent = AgentRow(
                **new.model_dump(),
                id=new_id(),
                label=_free_label(session, new.name),
                created_at=journal.moment,
                refreshed_at=journal.moment,
                queued=new.code_repository is not None,
                status="pending",
            )
            session.add(agent)
            journal.write("agent.registered", agent, **new.model_dump(exclude={"name"}))
            return listings.agent_out(agent), True

    def edit(self, agent_id: str, fields: dict[str, Any], caller: Caller) -> schemas.AgentOut:
        with self._database.writing() as session:
            agent = listings.agent_row(session, agent_id)
            after = {name: new for name, new in fields.items() if new != getattr(agent, name)}
            if not after:
                return listings.agent_out(agent)
            before = {name: getattr(agent, name) for name in after}
            repository = after.get("code_repository", agent.code_repository)
            twin = _registered_as(session, after.get("name", agent.name), repository)
            if twin not in (None, agent):
                raise Refusal(HTTPStatus.CONFLICT, "another agent has this name and repository")
            if "name" in after and plain_name(after["name"]) != agent.label:
                agent.label = _free_label(session, after["name"])
                agent.search_text = text_of_agent(Knowledge.of(agent).whole(), agent.label)
            for name, value in after.items():
                setattr(agent, name, value)
            if "code_repository" in after:
                agent.queued = repository is not None
                if agent.queued:
                    agent.status, agent.error = "pending", None
            agent.revision += 1
            Journal(session, "request", caller).write("agent.edited", agent, old=before, new=after)
            return listings.agent_out(agent)

    def remove(self, agent_id: str, caller: Caller) -> None:
        with self._database.writing() as session:
            agent = listings.agent_row(session, agent_id)
            journal = Journal(session, "request", caller)
            local = [item.server for item in agent.connections if item.server.local]
            connections = Connections(journal, agent)
            connections.disconnect(list(agent.connections))
            journal.write("agent.removed", agent)
            self._notify(journal, agent, connections.changes)
            session.delete(agent)
            session.flush()
            for server in local:
                session.delete(server)

    def record(self, agent_id: str, scan: Scan, terms: Terms) -> schemas.DetectionOut:
        answer = partial(
            schemas.DetectionOut,
            status="failed" if scan.failure else "ok",
            dry_run=terms.dry_run,
            detection_results=[describing.method_result(run, scan.report) for run in scan.runs],
            merged_results=describing.merged_results(scan.report),
        )
        while True:
            draft = None if scan.failure else self._draft(agent_id, scan, terms)
            with self._database.writing(keep=not terms.dry_run) as session:
                agent = listings.agent_row(session, agent_id)
                if draft and draft.revision != agent.revision:
                    continue
                before = len(agent.connections)
                journal = Journal(session, terms.trigger, terms.caller)
                _note_outcome(journal, agent, scan, terms)
                connections = Connections(journal, agent)
                if draft:
                    draft.knowledge.store(agent)
                    seen = {edge.server for edge in scan.report.edges}
                    self._apply(journal, agent, connections, draft, seen)
                return answer(
                    registered_count=0 if terms.dry_run else connections.registered,
                    mapped_count=0 if terms.dry_run else len(connections.changes.added),
                    total_talks_to=before if terms.dry_run else len(agent.connections),
                    changes=connections.changes,
                )

    def scanned_agents(self, *, only_unjudged: bool = False) -> list[str]:
        query = select(AgentRow.id).where(AgentRow.detected_at.is_not(None))
        with self._database.reading() as session:
            unjudged = [AgentRow.posture.is_(None)] if only_unjudged else []
            return list(session.scalars(query.where(*unjudged)))

    def review(self, agent_id: str) -> None:
        """Judges what is stored again, under the policies and advisories of this moment."""
        while True:
            try:
                draft = self._draft(agent_id, None, Terms("background"))
                with self._database.writing() as session:
                    agent = listings.agent_row(session, agent_id)
                    if draft.revision != agent.revision:
                        continue
                    if draft.saved != agent.judged:
                        journal = Journal(session, "background", None)
                        agent.revision += 1
                        self._apply(journal, agent, Connections(journal, agent), draft, None)
                    return
            except Refusal:
                return  # The agent was removed meanwhile.

    def _draft(self, agent_id: str, scan: Scan | None, terms: Terms) -> _Draft:
        with self._database.reading() as session:
            agent = listings.agent_row(session, agent_id)
            revision, earlier = agent.revision, agent.judged
            old = Knowledge.of(agent)
            new = old.after(scan, terms) if scan else old
            if not terms.auto_register:
                new = new.limited_to(registered_servers(session, new.report, agent))
        judged = self._judge.judged(new.whole(), earlier)
        widened = list(describing.widenings(old.report, new.report)) if scan and earlier else []
        return _Draft(revision, new, judged, judged.to_dict(), widened)

    def _apply(
        self,
        journal: Journal,
        agent: AgentRow,
        connections: Connections,
        draft: _Draft,
        seen: Collection[str] | None,
    ) -> None:
        """`seen` has the ids of the servers that a scan has just found. None without a scan."""
        # What a migrated agent had all along is no news.
        is_migrated = seen is None and agent.posture is None
        agent.judged, agent.posture = draft.saved, posture_of(draft.judged)._asdict()
        agent.search_text = text_of_agent(draft.judged, agent.label)
        connections.match(draft.judged, seen or ())
        findings = zip(draft.judged.findings, draft.saved["findings"], strict=True)
        serious = match_findings(journal, agent, findings)
        if is_migrated:
            return
        serious.audit(journal, agent)
        for item in draft.widened:
            journal.write("grant.widened", agent, **item.model_dump(), commit=agent.commit)
        changes = connections.changes
        changes.findings, changes.widened = serious.opened, draft.widened
        self._notify(journal, agent, changes)

    def _notify(self, journal: Journal, agent: AgentRow, changes: schemas.Changes) -> None:
        if self._notifies and changes != schemas.Changes():
            journal.session.add(delivery_of(agent, changes, journal.moment))


def _note_outcome(journal: Journal, agent: AgentRow, scan: Scan, terms: Terms) -> None:
    if terms.repository not in (None, agent.code_repository):
        raise Refusal(HTTPStatus.CONFLICT, "the agent's repository was changed during the scan")
    agent.revision += 1
    if terms.refreshes:
        agent.queued, agent.refreshed_at = False, journal.moment
    if scan.failure and scan.failure != agent.error:
        journal.write("detection.failed", agent, error=scan.failure)
    agent.status, agent.error = "failed" if scan.failure else "ok", scan.failure
    if not scan.failure:
        agent.detected_at, agent.commit = journal.moment, scan.commit


def _registered_as(session: Session, name: str, repository: str | None) -> AgentRow | None:
    return session.scalar(select(AgentRow).filter_by(name=name, code_repository=repository))


def _free_label(session: Session, name: str) -> str:
    stem = label = plain_name(name)
    number = 1
    while session.scalar(select(AgentRow.id).filter_by(label=label)):
        number += 1
        label = f"{stem}~{number}"
    return label

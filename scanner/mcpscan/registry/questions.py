"""Answers that come from the agents' reports, through the functions that the command line uses."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from mcpscan.fleet.combining import combined
from mcpscan.identity.spec import parse_spec
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import Repository
from mcpscan.registry import schemas
from mcpscan.registry.listings import Window, agent_row, agents_matching, page_of
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.tables import AgentRow, Json
from mcpscan.render.exposure import RENDERERS, Answer
from mcpscan.render.html.posture import routes_of
from mcpscan.render.text import View
from mcpscan.report.exposure import exposure
from mcpscan.report.json_types import read_record
from mcpscan.report.report import Report


@dataclass(frozen=True, eq=False)
class _Loaded:
    revision: int
    repository: Repository
    saved: Json
    report: Report


@lru_cache(maxsize=2)
def _combined(parts: tuple[_Loaded, ...]) -> Report:
    return combined([(part.repository, part.report) for part in parts])


@lru_cache(maxsize=2)
def _combined_with_routes(parts: tuple[_Loaded, ...]) -> Json:
    """Kept, since a search asks at every letter, and 10,000 connections take 1.4 s."""
    report = _combined(parts)
    return {**report.to_dict(), "routes": routes_of(report)}


class Questions:
    """Keeps each report in memory until its agent changes."""

    def __init__(self) -> None:
        self._loaded: dict[str, _Loaded] = {}

    def report(self, session: Session, agent_id: str) -> Json:
        loaded = self._load(agent_row(session, agent_id))
        return {**loaded.saved, "routes": routes_of(loaded.report)}

    def graph(self, session: Session, window: Window) -> schemas.GraphOut:
        has_result = AgentRow.detected_at.is_not(None) | (AgentRow.status == "failed")
        rows, paging = page_of(session, agents_matching(window.words).where(has_result), window)
        saved = _combined_with_routes(tuple(map(self._load, rows)))
        registered = {
            row.label: schemas.AgentSummary.model_validate(row, from_attributes=True)
            for row in rows
        }
        return schemas.GraphOut.model_validate({**saved, "registered": registered, **paging})

    def exposure(
        self, session: Session, package: str, window: Window
    ) -> schemas.ExposurePage | str:
        try:
            spec = parse_spec(package)
        except McpscanError as error:
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error), "package") from None
        agents = {row.label: row for row in session.scalars(agents_matching(window.words))}
        report = _combined(tuple(map(self._load, agents.values())))
        rows = exposure(report, spec) if agents else []
        if window.as_csv:
            return RENDERERS["csv"](Answer(spec, report, rows), View())
        items = [
            {**row.to_dict(), "agent_id": agents[row.name].id, "agent_name": agents[row.name].name}
            for row in window.cut(rows)
        ]
        statuses = Counter[str](row.status for row in rows)
        return schemas.ExposurePage(items=items, statuses=statuses, **window.paging(len(rows)))

    def records(
        self,
        session: Session,
        window: Window,
        kind: Literal["definitions", "diagnostics"],
        agent_id: str,
    ) -> schemas.Page[schemas.AgentRecord]:
        found = [
            {**record, "agent_id": agent.id, "agent_name": agent.name}
            for agent in self._all_agents(session)
            if agent_id in ("", agent.id)
            for record in self._load(agent).saved.get(kind, ())
            if _has_words(window.words, agent, record)
        ]
        # Open servers first, and those that only tests build last.
        found.sort(key=lambda record: (record.get("test", False), not record.get("open")))
        items = [schemas.AgentRecord(**record) for record in window.cut(found)]
        return schemas.Page[schemas.AgentRecord](items=items, **window.paging(len(found)))

    def _all_agents(self, session: Session) -> list[AgentRow]:
        agents = list(session.scalars(select(AgentRow).order_by(AgentRow.label)))
        for removed in set(self._loaded) - {agent.id for agent in agents}:
            self._loaded.pop(removed, None)
        return agents

    def _load(self, agent: AgentRow) -> _Loaded:
        loaded = self._loaded.get(agent.id)
        if loaded is None or loaded.revision != agent.revision:
            saved = agent.judged or Report().to_dict()
            # It was sealed when it was stored, and sealing it again would double the time.
            loaded = _Loaded(agent.revision, _repository(agent), saved, read_record(saved, Report))
            self._loaded[agent.id] = loaded
        return loaded


def _repository(agent: AgentRow) -> Repository:
    if agent.status == "ok":
        return Repository(agent.label, agent.commit, "ok")
    status: Literal["stale", "failed"] = "stale" if agent.detected_at else "failed"
    return Repository(agent.label, agent.commit, status, agent.error or "not scanned yet")


def _has_words(words: Sequence[str], agent: AgentRow, record: Json) -> bool:
    if not words:
        return True
    searched = [agent.name, agent.code_repository, *record.values()]
    text = json.dumps(searched, ensure_ascii=False).casefold()
    return all(word.casefold() in text for word in words)

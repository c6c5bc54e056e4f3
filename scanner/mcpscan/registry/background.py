"""Work that the database says is due. Nothing is held only in memory, so a restart loses none."""

import asyncio
import time
from collections.abc import Callable, Collection
from datetime import timedelta

from sqlalchemy import false, or_, select

from mcpscan.registry.database import Database
from mcpscan.registry.detector import Detector
from mcpscan.registry.judging import Judge
from mcpscan.registry.ledger import Ledger
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.tables import AgentRow, now
from mcpscan.registry.webhooks import Webhook

_POLL_SECONDS = 0.5
_FILE_POLL_SECONDS = 1
_PAUSE_AFTER_FAULT = 5

Warn = Callable[[str], None]


class Scheduler:
    def __init__(self, database: Database, detector: Detector, interval: float, warn: Warn) -> None:
        self._database, self._detector, self._interval = database, detector, interval
        self._warn = warn
        self._running: set[str] = set()
        self._news = asyncio.Event()

    def wake(self) -> None:
        self._news.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as jobs:
            while True:
                self._news.clear()
                try:
                    for agent in await asyncio.to_thread(self._due, set(self._running)):
                        self._running.add(agent.id)
                        jobs.create_task(self._job(agent))
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._news.wait()
                except TimeoutError:
                    pass
                except Exception as error:
                    await _pause(error, self._warn)

    def _due(self, running: Collection[str]) -> list[AgentRow]:
        """No more than there are workers, so that a request never waits behind a backlog."""
        since = now() - timedelta(seconds=self._interval)
        aged = AgentRow.refreshed_at <= since if self._interval else false()
        query = (
            select(AgentRow)
            .where(or_(AgentRow.queued, aged), AgentRow.code_repository.is_not(None))
            .where(AgentRow.id.not_in(running))
            .order_by(AgentRow.queued.desc(), AgentRow.refreshed_at)
            .limit(self._detector.jobs - len(running))
        )
        with self._database.reading() as session:
            return list(session.scalars(query))

    async def _job(self, agent: AgentRow) -> None:
        try:
            if failure := await self._detector.refresh(agent.id, agent.code_repository or ""):
                self._warn(f"{agent.name}: {failure}")
        except Refusal:
            pass  # The agent was removed, or given another repository, meanwhile.
        except Exception as error:
            await _pause(error, self._warn)
        finally:
            self._running.discard(agent.id)
            self.wake()


async def keep_judgements_current(judge: Judge, ledger: Ledger, warn: Warn) -> None:
    """Judges every agent again, with no rescan: at the start, and whenever the judge says so."""
    is_due = True
    while True:
        try:
            started = time.monotonic()
            is_due = await asyncio.to_thread(judge.renew, warn) or is_due
            # A folder with all of OSV takes seconds to look through, and is looked at less often.
            pause = _FILE_POLL_SECONDS + (0 if is_due else 20 * (time.monotonic() - started))
            if is_due:
                for agent_id in await asyncio.to_thread(ledger.scanned_agents):
                    await asyncio.to_thread(ledger.review, agent_id)
            is_due = False
            await asyncio.sleep(pause)
        except Exception as error:
            await _pause(error, warn)


async def deliver_webhooks(webhook: Webhook, database: Database, warn: Warn) -> None:
    while True:
        try:
            if not await asyncio.to_thread(webhook.deliver_due, database, warn):
                await asyncio.sleep(_POLL_SECONDS)
        except Exception as error:
            await _pause(error, warn)


async def _pause(error: Exception, warn: Warn) -> None:
    """Mostly the database is away. The work stays due."""
    warn(f"background work failed with {type(error).__name__}, and will be tried again")
    await asyncio.sleep(_PAUSE_AFTER_FAULT)

"""Puts the service together."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from fastapi import FastAPI
from sqlalchemy import select
from starlette.types import ASGIApp

from mcpscan.model.version import __version__
from mcpscan.registry import page
from mcpscan.registry.access import Access
from mcpscan.registry.background import Scheduler, deliver_webhooks, keep_judgements_current
from mcpscan.registry.database import Database
from mcpscan.registry.detector import Detector
from mcpscan.registry.errors import with_named_causes
from mcpscan.registry.guard import RequireToken
from mcpscan.registry.judging import Judge
from mcpscan.registry.ledger import Ledger
from mcpscan.registry.routes.reading import reading_routes
from mcpscan.registry.routes.tokens import token_routes
from mcpscan.registry.routes.writing import writing_routes
from mcpscan.registry.webhooks import Webhook
from mcpscan.tree.base import MEGABYTE

_HEALTH, _DESCRIPTION = "/health", "/openapi.json"


class Options(NamedTuple):
    access: Access
    judge: Judge
    token_digest: str
    webhook: Webhook | None
    jobs: int
    time_limit: float
    rescan_interval: float
    max_request_megabytes: float


def create_app(database: Database, options: Options, warn: Callable[[str], None]) -> ASGIApp:
    access, judge, webhook = options.access, options.judge, options.webhook
    ledger = Ledger(database, judge, notifies=webhook is not None)
    detector = Detector(
        database, ledger, access, judge, jobs=options.jobs, time_limit=options.time_limit
    )
    scheduler = Scheduler(database, detector, options.rescan_interval, warn)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Before the first request, or a migrated agent would seem to have no findings.
        # The start must not wait for the network.
        migrating = Ledger(database, judge.without_lookups(), notifies=False)
        for agent_id in migrating.scanned_agents(only_unjudged=True):
            await asyncio.to_thread(migrating.review, agent_id)
        tasks = [
            asyncio.create_task(scheduler.run()),
            asyncio.create_task(keep_judgements_current(judge, ledger, warn)),
        ]
        if webhook:
            tasks.append(asyncio.create_task(deliver_webhooks(webhook, database, warn)))
        try:
            yield
        finally:
            # Cancelled first, so that a scan cut short stays due and is not stored as failed.
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            detector.close()

    app = FastAPI(
        title="mcpscan agent registry",
        version=__version__,
        lifespan=lifespan,
        openapi_url=_DESCRIPTION,
        # Both would load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        max_body_size=round(options.max_request_megabytes * MEGABYTE),
        generate_unique_id_function=lambda route: route.name,
    )

    @app.get(_HEALTH)
    def health() -> dict[str, str]:
        """503 while the database is away."""
        with database.reading() as session:
            session.execute(select(1))
        return {"status": "ok"}

    app.include_router(reading_routes(database, access, judge))
    app.include_router(writing_routes(ledger, access, detector, scheduler))
    app.include_router(token_routes(database))
    app.include_router(page.page_routes())
    open_paths = {_HEALTH, _DESCRIPTION, *page.FILES}
    app.add_middleware(RequireToken, database, options.token_digest, open_paths)
    return with_named_causes(app, options.max_request_megabytes, warn)

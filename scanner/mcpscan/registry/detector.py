"""Runs detections: a few at a time, and one at a time for each agent."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from mcpscan.fleet.workers import WorkerLost, Workers
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import Method
from mcpscan.registry import listings
from mcpscan.registry.access import Access
from mcpscan.registry.audit import Caller
from mcpscan.registry.database import Database
from mcpscan.registry.evidence import Terms
from mcpscan.registry.judging import Judge
from mcpscan.registry.ledger import Ledger
from mcpscan.registry.refusals import Refusal
from mcpscan.registry.scanning import Order, Scan, failed_scan, read_upload, scan_code
from mcpscan.registry.schemas import DetectionOut, DetectionRequest
from mcpscan.scanning.settings.choices import SCAN_METHODS, Settings
from mcpscan.tree.clone import is_git_url

MAX_WAITING = 64
_T = TypeVar("_T")


class Detector:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        access: Access,
        judge: Judge,
        *,
        jobs: int,
        time_limit: float,
    ) -> None:
        self._database, self._ledger, self._access = database, ledger, access
        self._judge, self._time_limit = judge, time_limit
        self.jobs = jobs
        self._workers, self._threads = Workers(), ThreadPoolExecutor(jobs)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._requests = 0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()

    async def detect(
        self, agent_id: str, request: DetectionRequest, caller: Caller
    ) -> DetectionOut:
        registered = await asyncio.to_thread(self._repository_of, agent_id)
        methods = request.detection_methods.chosen()
        if not methods:
            problem = "detection_methods: turn on at least one"
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, problem)
        self._access.check_methods(methods)
        written = request.agent_code_path or registered
        if written is None:
            problem = "agent_code_path: needed, since the agent has no code_repository"
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, problem)
        field = "agent_code_path" if request.agent_code_path else "code_repository"
        terms = Terms("request", caller, request.auto_register, request.dry_run, registered)
        try:
            location = await asyncio.to_thread(self._access.location, written, field)
        except Refusal as refusal:
            # A mistyped path says nothing of the agent, but its own folder having gone does.
            if written == registered:
                scan = failed_scan(methods, refusal.problem)
                await asyncio.to_thread(self._ledger.record, agent_id, scan, terms)
            raise
        if "runtime" in methods and is_git_url(location):
            problem = "detection_methods.runtime: needs a path, since nothing runs from a clone"
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, problem)
        whole = location == registered and set(SCAN_METHODS) <= set(methods)
        terms = terms._replace(
            refreshes=whole and request.auto_register,
            partial=registered is not None and Path(registered) in Path(location).parents,
        )
        async with self._admitted(), self._turn(agent_id):
            scan = await self._in_pool(self._scan, location, field, methods)
            return await asyncio.to_thread(self._ledger.record, agent_id, scan, terms)

    async def upload(self, agent_id: str, body: bytes, terms: Terms) -> DetectionOut:
        await asyncio.to_thread(self._repository_of, agent_id)
        async with self._admitted(), self._turn(agent_id):
            scan = await self._in_pool(self._checked_upload, body)
            whole = set(SCAN_METHODS) <= {run.method for run in scan.runs}
            terms = terms._replace(refreshes=whole and terms.auto_register)
            return await asyncio.to_thread(self._ledger.record, agent_id, scan, terms)

    async def refresh(self, agent_id: str, repository: str) -> str | None:
        """A background job. Returns why its scan failed, if it did."""
        async with self._turn(agent_id):
            scan = await self._in_pool(self._scan, repository, "code_repository", SCAN_METHODS)
            terms = Terms("background", repository=repository)
            await asyncio.to_thread(self._ledger.record, agent_id, scan, terms)
            return scan.failure

    def _repository_of(self, agent_id: str) -> str | None:
        with self._database.reading() as session:
            return listings.agent_row(session, agent_id).code_repository

    def _turn(self, agent_id: str) -> asyncio.Lock:
        """Or a slow scan of older code could be stored over a newer one."""
        return self._turns.setdefault(agent_id, asyncio.Lock())

    @asynccontextmanager
    async def _admitted(self) -> AsyncIterator[None]:
        if self._requests >= self.jobs + MAX_WAITING:
            problem = f"{MAX_WAITING} detections are already waiting; try again later"
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, problem)
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1

    async def _in_pool(self, function: Callable[..., Scan], *arguments: object) -> Scan:
        return await asyncio.wrap_future(self._threads.submit(function, *arguments))

    def _scan(self, written: str, field: str, methods: tuple[Method, ...]) -> Scan:
        try:
            location, given = self._access.location(written, field), self._judge.settings
            settings = Settings(
                methods=tuple(method for method in SCAN_METHODS if method in methods),
                min_confidence=given.min_confidence,
                exclude=given.exclude,
                rule_files=given.rule_files,
            )
            order = Order(location, methods, settings, self._time_limit)
            return self._call(scan_code, order)
        except Refusal as refusal:
            return failed_scan(methods, refusal.problem)
        except McpscanError as error:
            return failed_scan(methods, str(error))

    def _checked_upload(self, body: bytes) -> Scan:
        try:
            return self._call(read_upload, body)
        except McpscanError as error:
            raise Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None

    def _call(self, function: Callable[[Any], _T], argument: object) -> _T:
        try:
            return self._workers.call(function, argument, self._time_limit)
        except WorkerLost:
            return self._workers.call(function, argument, self._time_limit)

"""Makes a run's calls: within its limits, with retries, and down the user's order of providers."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from mcpscan.explain.options import Options
from mcpscan.explain.pacing import Pacer
from mcpscan.explain.providers import Route
from mcpscan.explain.replies import CallFailed, Reply, Unexplained
from mcpscan.explain.requests import Body

if TYPE_CHECKING:
    from mcpscan.explain.client import Client

_T = TypeVar("_T")
FIRST_BACKOFF_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120
_FAILURES_IN_A_ROW = 3
CHARACTERS_PER_TOKEN = 3


class Budget:
    """Every request counts, a retry too."""

    def __init__(self, max_calls: int) -> None:
        self._max_calls = max_calls
        self._promised = 0
        self.calls = 0
        self.tokens = 0

    def promise(self) -> None:
        if self._promised >= self._max_calls:
            raise Unexplained(f"the run reached its cap on calls (--max-calls {self._max_calls})")
        self._promised += 1

    def release(self) -> None:
        self._promised -= 1


class Line:
    """The way to one provider's model."""

    def __init__(self, route: Route, options: Options, budget: Budget, pacer: Pacer) -> None:
        self.route = route
        self._options, self._budget, self._pacer = options, budget, pacer
        self._slots = asyncio.Semaphore(options.concurrency or route.provider.concurrency)
        self._client: Client | None = None
        self._failures = 0
        # Why no more calls are made.
        self._closed = route.provider.obstacle()

    def ensure_open(self) -> None:
        if self._closed:
            raise CallFailed(self._closed, lasting=True)

    def client(self) -> Client:
        self.ensure_open()
        if self._client is None:
            from mcpscan.explain.client import Client

            self._client = Client(self.route, self._options.timeout or self.route.provider.timeout)
        return self._client

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def call(self, body: Body, show: Callable[[str], None] | None = None) -> Reply:
        async with self._slots:
            try:
                reply = await self._with_retries(body, show)
            except CallFailed as failure:
                self._failures += 1
                if failure.lasting or self._failures >= _FAILURES_IN_A_ROW:
                    self._closed = self._closed or str(failure)
                raise
        self._failures = 0
        return reply

    async def _with_retries(self, body: Body, show: Callable[[str], None] | None) -> Reply:
        begun = False

        def shown(piece: str) -> None:
            nonlocal begun
            begun = True
            if show:
                show(piece)

        retried = 0
        while True:
            try:
                return await self._attempt(body, shown if show else None)
            except CallFailed as failure:
                if begun:
                    # Asking again, here or elsewhere, would repeat what is on the screen.
                    raise Unexplained(str(failure)) from None
                if failure.wait and failure.wait > _LONGEST_WAIT_SECONDS:
                    problem = f"{failure}, and asks for a wait of over {_LONGEST_WAIT_SECONDS} s"
                    raise CallFailed(problem, lasting=True) from None
                self._pacer.pause(failure.wait or 0)
                if retried >= failure.retries:
                    raise
                if failure.wait is None:
                    await asyncio.sleep(FIRST_BACKOFF_SECONDS * 2**retried)
                retried += 1

    async def _attempt(self, body: Body, show: Callable[[str], None] | None) -> Reply:
        self.ensure_open()
        self._budget.promise()
        most = len(json.dumps(body)) // CHARACTERS_PER_TOKEN + self._options.reply_tokens(
            self.route
        )
        try:
            self.client()
            booking = await self._pacer.book(most)
            client = self.client()
        except CallFailed:
            self._budget.release()
            raise
        self._budget.calls += 1
        try:
            reply = await client.send(body, show)
        except CallFailed:
            self._pacer.settle(booking, 0)
            raise
        self._pacer.settle(booking, reply.tokens or most)
        self._budget.tokens += reply.tokens
        return reply


class Switchboard:
    def __init__(self, options: Options, announce: Callable[[str], None]) -> None:
        """`announce` is told of each move to another provider before anything is sent there."""
        routes = options.routes()
        limits = options.requests_per_minute, options.tokens_per_minute
        pacers = {route.provider.name: Pacer(*limits) for route in routes}
        self.budget = Budget(options.max_calls)
        self.lines = [Line(r, options, self.budget, pacers[r.provider.name]) for r in routes]
        self._announce = announce
        self._announced: set[Line] = set()

    async def first_to_answer(self, ask: Callable[[Line], Awaitable[_T]]) -> _T:
        reasons: list[str] = []
        for line in self.lines:
            try:
                line.ensure_open()
                if reasons and line not in self._announced:
                    self._announced.add(line)
                    kind = "local" if line.route.provider.local else "hosted"
                    self._announce(f"{reasons[-1]}; falling back to {line.route} ({kind})")
                return await ask(line)
            except CallFailed as failure:
                reasons.append(str(failure))
        raise Unexplained("; ".join(dict.fromkeys(reasons)))

    async def close(self) -> None:
        for line in self.lines:
            await line.close()

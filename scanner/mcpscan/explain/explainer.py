"""From a report to the same report with explanations."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from mcpscan.explain.cache import Cache, cache_key
from mcpscan.explain.calls import Line, Switchboard
from mcpscan.explain.options import Options
from mcpscan.explain.prompt import Prompt, Style, explaining
from mcpscan.explain.providers import Route
from mcpscan.explain.replies import CallFailed, Unexplained, explanation_in
from mcpscan.explain.requests import Body, request_body
from mcpscan.explain.topics import Topic, topics_of
from mcpscan.model.explanations import Explanation
from mcpscan.report.explanation_seal import ExplanationSeal
from mcpscan.report.report import Report
from mcpscan.report.resealing import explanation_seal

_T = TypeVar("_T")
# The explanation, or why there is none.
Outcome = Explanation | str


class Wishes(NamedTuple):
    options: Options
    style: Style
    code_language: str | None
    use_cache: bool


def bodies_to_send(report: Report, chosen: Iterable[int], wishes: Wishes) -> list[Body]:
    """For the first provider, and whether or not the cache could answer."""
    route = wishes.options.routes()[0]
    return [
        request_body(route, explaining(topic.facts, wishes.style), wishes.options)
        for topic in topics_of(report, chosen, wishes.code_language)
    ]


class Explainer:
    def __init__(self, wishes: Wishes, runner: asyncio.Runner, switchboard: Switchboard) -> None:
        self.wishes, self.switchboard = wishes, switchboard
        self._runner = runner
        days = wishes.options.cache_days
        self.cache = Cache(days, wishes.options.cache_folder) if wishes.use_cache and days else None
        self.from_cache = 0
        self.explained: list[tuple[Topic, Explanation]] = []

    def run(self, work: Coroutine[Any, Any, _T]) -> _T:
        return self._runner.run(work)

    def check(self) -> Iterator[tuple[Route, str | None]]:
        """Each provider, with what is wrong with it."""
        for line in self.switchboard.lines:
            try:
                self.run(line.client().check())
                yield line.route, None
            except CallFailed as failure:
                yield line.route, str(failure)

    def explain(
        self,
        report: Report,
        chosen: Iterable[int],
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """`chosen` are positions in the report's findings."""
        topics = topics_of(report, chosen, self.wishes.code_language)
        seal = explanation_seal(report)
        outcomes = self.run(self._all(topics, seal, progress or (lambda done, total: None)))
        findings = list(report.findings)
        for topic, outcome in zip(topics, outcomes, strict=True):
            if isinstance(outcome, str):
                # An explanation that a saved report came with is better than none.
                change: dict[str, Any] = {"explanation_error": seal.text(outcome)}
            else:
                change = {"explanation": outcome, "explanation_error": None}
                self.explained.append((topic, outcome))
            for index in topic.findings:
                findings[index] = replace(findings[index], **change)
        if self.cache and topics:
            self.cache.tally(self.from_cache, len(topics) - self.from_cache)
            self.cache.prune()
        return replace(report, findings=tuple(findings))

    async def _all(
        self, topics: list[Topic], seal: ExplanationSeal, progress: Callable[[int, int], None]
    ) -> list[Outcome]:
        options = self.wishes.options
        outcomes: dict[int, Outcome] = {}
        waiting = iter(enumerate(topics))

        async def work() -> None:
            for position, topic in waiting:
                outcomes[position] = await self._one(topic, seal)
                progress(len(outcomes), len(topics))

        progress(0, len(topics))
        workers = options.concurrency or max(r.provider.concurrency for r in options.routes())
        await asyncio.gather(*(work() for _ in range(workers)))
        return [outcomes[position] for position in range(len(topics))]

    async def _one(self, topic: Topic, seal: ExplanationSeal) -> Outcome:
        prompt = explaining(topic.facts, self.wishes.style)
        for line in self.switchboard.lines:
            if self.cache and (kept := self.cache.get(self._key(line, prompt))):
                self.from_cache += 1
                return seal.explanation(kept)
        try:
            return await self.switchboard.first_to_answer(partial(self._ask, prompt, seal))
        except Unexplained as failure:
            return str(failure)

    async def _ask(self, prompt: Prompt, seal: ExplanationSeal, line: Line) -> Explanation:
        body = request_body(line.route, prompt, self.wishes.options)
        reply = await line.call(body)
        try:
            written = explanation_in(reply, line.route)
        except Unexplained:
            written = explanation_in(await line.call(body), line.route)
        explanation = seal.explanation(written)
        if self.cache:
            self.cache.put(self._key(line, prompt), explanation)
        return explanation

    def _key(self, line: Line, prompt: Prompt) -> str:
        return cache_key(line.route, prompt, self.wishes.options.temperature)


@contextmanager
def open_explainer(wishes: Wishes, announce: Callable[[str], None]) -> Iterator[Explainer]:
    switchboard = Switchboard(wishes.options, announce)
    with asyncio.Runner() as runner:
        # asyncio would log the text of an exception that nobody awaited.
        runner.get_loop().set_exception_handler(lambda loop, context: None)
        try:
            yield Explainer(wishes, runner, switchboard)
        finally:
            runner.run(switchboard.close())

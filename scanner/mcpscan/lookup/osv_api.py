"""Asks OSV's API for the advisories of packages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, NamedTuple

import msgspec

from mcpscan.lookup.cache import DAY, HOUR, AnswerCache
from mcpscan.lookup.osv_records import Record, published_names
from mcpscan.lookup.service import THREADS, Service, ServiceError
from mcpscan.model.packages import Release
from mcpscan.rulebook.ecosystems import ecosystem_of

_BATCH = 1000
_MAX_PAGES = 50


class _Query(NamedTuple):
    ecosystem: str | None
    name: str
    version: str | None


class _Hit(msgspec.Struct, frozen=True, order=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][\w.:-]{0,99}\Z")]
    modified: str = ""


class _Result(msgspec.Struct):
    vulns: list[_Hit] = []
    next_page_token: str = ""
    # Not in OSV's documentation, but an answer that holds one is not "no advisories".
    error: Any = None


class _Results(msgspec.Struct):
    results: list[_Result]


class OsvAnswers(NamedTuple):
    records: dict[Release, list[Record]]
    # Why a release's records may be too few.
    failures: dict[Release, str]


class Osv:
    def __init__(self, service: Service, cache: AnswerCache) -> None:
        self._service, self._cache = service, cache

    def about(self, releases: Iterable[Release]) -> OsvAnswers:
        """A release with no version gets the records of every version."""
        queries = {release: _queries(release) for release in releases}
        hits, failed = self._hits(list(dict.fromkeys(q for qs in queries.values() for q in qs)))
        distinct = sorted({hit for found in hits.values() for hit in found})
        with ThreadPoolExecutor(THREADS) as threads:
            details = dict(zip(distinct, threads.map(self._record, distinct), strict=True))
        answers = OsvAnswers({}, {})
        for release, own in queries.items():
            found = [details[hit] for query in own for hit in hits[query]]
            answers.records[release] = [record for record, _ in found if not record.withdrawn]
            problems = (*map(failed.get, own), *(problem for _, problem in found))
            if problem := next(filter(None, problems), None):
                answers.failures[release] = problem
        return answers

    def _hits(self, queries: list[_Query]) -> tuple[dict[_Query, list[_Hit]], dict[_Query, str]]:
        hits: dict[_Query, list[_Hit]] = defaultdict(list)
        failed: dict[_Query, str] = {}
        for query in queries:
            if (kept := self._cache.get(self._key(query), list[_Hit], HOUR)) is not None:
                hits[query] = kept
        missing = [query for query in queries if query not in hits]
        for start in range(0, len(missing), _BATCH):
            tokens = dict.fromkeys(missing[start : start + _BATCH], "")
            try:
                self._every_page(tokens, hits)
            except ServiceError as error:
                failed |= dict.fromkeys(tokens, str(error))
        return hits, failed

    def _every_page(self, tokens: dict[_Query, str], hits: dict[_Query, list[_Hit]]) -> None:
        """Takes each query out of `tokens` once its last page has come."""
        for _ in range(_MAX_PAGES):
            asked = list(tokens)
            for query, result in zip(asked, self._page(asked, tokens), strict=True):
                hits[query] += result.vulns
                tokens[query] = result.next_page_token
                if not result.next_page_token:
                    del tokens[query]
                    self._cache.put(self._key(query), hits[query])
            if not tokens:
                return
        raise ServiceError(f"sent over {_MAX_PAGES} pages")

    def _page(self, queries: Sequence[_Query], tokens: dict[_Query, str]) -> list[_Result]:
        posted = {"queries": [_as_json(query, tokens[query]) for query in queries]}
        reply: _Results = self._service.ask("/v1/querybatch", _Results, posted).body
        if len(reply.results) != len(queries) or any(result.error for result in reply.results):
            raise ServiceError("did not answer every query")
        return reply.results

    def _record(self, hit: _Hit) -> tuple[Record, str | None]:
        """Without its details, a record is still a hit, and its id tells whether it is malware."""
        if (record := self._cache.get(self._key(hit), Record, 7 * DAY)) is None:
            try:
                record = self._service.ask(f"/v1/vulns/{hit.id}", Record).body
            except ServiceError as error:
                return Record(hit.id), str(error)
            self._cache.put(self._key(hit), record)
        return record, None

    def _key(self, question: object) -> object:
        return self._service.address, question


def _queries(release: Release) -> list[_Query]:
    ecosystem = ecosystem_of(release.identity)
    names = published_names(release.identity)
    return [_Query(ecosystem and ecosystem.osv, name, release.version) for name in names]


def _as_json(query: _Query, token: str) -> dict[str, object]:
    package = {"ecosystem": query.ecosystem, "name": query.name}
    fields = {"package": package, "version": query.version, "page_token": token}
    return {key: value for key, value in fields.items() if value}

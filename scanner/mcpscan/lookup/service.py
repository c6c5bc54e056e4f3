"""A JSON service over HTTP: limited in time and size, retried while busy, and never redirected."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

import httpx2
import msgspec

from mcpscan.model.errors import McpscanError
from mcpscan.model.version import __version__
from mcpscan.tree.base import MEGABYTE

THREADS = 8
_ATTEMPTS = 3
_FIRST_WAIT = 0.25
_LONGEST_WAIT = 30.0
_MAX_REPLY = 32 * MEGABYTE
# After so many failures in a row, the rest of the requests would only add waiting.
_FAILURES_BEFORE_GIVING_UP = 3


class ServiceError(Exception):
    """Its text follows the service's name, and quotes neither the address nor the reply."""

    def __init__(self, problem: str, status: int | None = None) -> None:
        super().__init__(problem)
        self.status = status


class Reply(NamedTuple):
    body: Any
    # The address of the next page, from the Link header.
    next_page: str | None


def checked_address(address: str, variable: str) -> str:
    try:
        url = urlsplit(address.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url.geturl().rstrip("/")
    except ValueError:
        pass
    raise McpscanError(f"{variable} takes an address that starts with https:// or http://")


class Service:
    def __init__(self, address: str, timeout: float, headers: Mapping[str, str] = {}) -> None:
        self.address, self._timeout = address, timeout
        headers = {"User-Agent": f"mcpscan/{__version__}", **headers}
        self._client = httpx2.Client(base_url=address, timeout=timeout, headers=headers)
        self._failures: list[ServiceError] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, path: str, shape: Any, posted: object = None) -> Reply:
        """The reply's body has the type `shape`. Raises ServiceError."""
        if len(failures := self._failures) >= _FAILURES_BEFORE_GIVING_UP:
            raise failures[-1]
        try:
            reply = self._with_retries(path, shape, posted)
        except ServiceError as error:
            if error.status != httpx2.codes.NOT_FOUND:
                self._failures.append(error)
            raise
        self._failures = []
        return reply

    def _with_retries(self, path: str, shape: Any, posted: object) -> Reply:
        for attempt in range(1, _ATTEMPTS + 1):
            response, content = self._send(path, posted)
            wait = _wait_before_retry(response, attempt)
            if wait is None or attempt == _ATTEMPTS:
                break
            time.sleep(wait)
        if not response.is_success:
            raise ServiceError(f"answered HTTP {response.status_code}", response.status_code)
        try:
            body = msgspec.json.decode(content, type=shape)
        except (ValueError, RecursionError):
            raise ServiceError("sent an empty or malformed reply") from None
        return Reply(body, response.links.get("next", {}).get("url"))

    def _send(self, path: str, posted: object) -> tuple[httpx2.Response, bytes]:
        deadline, content = time.monotonic() + self._timeout, bytearray()
        method = "GET" if posted is None else "POST"
        try:
            with self._client.stream(method, path, json=posted) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY:
                        raise ServiceError(f"sent a reply of over {_MAX_REPLY // MEGABYTE} MB")
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
        except httpx2.TimeoutException:
            raise ServiceError(f"did not answer within {self._timeout:g} s") from None
        except (httpx2.HTTPError, httpx2.InvalidURL):
            raise ServiceError("could not be reached") from None
        return response, bytes(content)


def _wait_before_retry(response: httpx2.Response, attempt: int) -> float | None:
    """None if another try is of no use. GitHub's rate limit is a 403 with Retry-After."""
    asked = response.headers.get("Retry-After", "")
    is_busy = response.status_code == httpx2.codes.TOO_MANY_REQUESTS or response.is_server_error
    if not (is_busy or (asked and response.is_error)):
        return None
    wait = float(asked) if asked.isdecimal() else _FIRST_WAIT * 2.0 ** (attempt - 1)
    return wait if wait <= _LONGEST_WAIT else None

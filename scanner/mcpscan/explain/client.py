"""One attempt at one provider, with each way that it can fail put in our own words."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

import httpx2

from mcpscan.explain.providers import Route
from mcpscan.explain.replies import CallFailed, Reply
from mcpscan.explain.requests import Body
from mcpscan.identity.seal import seal_name

_RETRIES = 2
_CONNECT_SECONDS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# What a reply of the wrong shape leads to, in an SDK or in our reading of its result.
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


class Client:
    def __init__(self, route: Route, timeout: float) -> None:
        self._route, self._timeout = route, timeout
        provider = route.provider
        address, self._key = provider.base_url(), provider.key()
        direct = provider.local or urlsplit(address).hostname in _LOOPBACK
        try:
            # A proxy or a redirect could take a local model's prompt to someone else.
            self._http = httpx2.AsyncClient(
                transport=httpx2.AsyncHTTPTransport() if direct else None,
                follow_redirects=False,
                timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            )
            with _variables_hidden(f"{provider.sdk.upper()}_"):
                module = import_module(f"mcpscan.explain.{provider.sdk}_api")
                self._api = module.Api(address, self._key, self._http)
        except Exception as error:
            problem = f"the {provider.sdk} client could not be set up ({type(error).__name__})"
            raise CallFailed(problem, lasting=True) from None
        self._sdk = sys.modules[provider.sdk]

    async def close(self) -> None:
        await self._http.aclose()

    async def send(self, body: Body, show: Callable[[str], None] | None = None) -> Reply:
        try:
            async with self._attempt():
                reply: Reply = await (
                    self._api.stream(body, show) if show else self._api.complete(body)
                )
        except _MISSHAPEN:
            return Reply("", "malformed", 0)
        return reply._replace(text=self._without_key(reply.text))

    async def check(self) -> None:
        """Costs no tokens."""
        try:
            async with self._attempt():
                if not await self._api.has_model(self._route.model):
                    raise self._no_such_model()
        except _MISSHAPEN:
            raise CallFailed(f"{self._route.provider.name} sent a malformed reply") from None

    @asynccontextmanager
    async def _attempt(self) -> AsyncIterator[None]:
        provider = self._route.provider
        try:
            # The SDK's own timeout starts again with each byte.
            async with asyncio.timeout(self._timeout):
                yield
        except (TimeoutError, self._sdk.APITimeoutError, httpx2.TimeoutException):
            raise CallFailed(f"{provider.name} timed out", retries=1) from None
        except (self._sdk.APIConnectionError, httpx2.HTTPError):
            where = urlsplit(provider.base_url()).netloc.rpartition("@")[2]
            problem = f"could not reach {provider.name} at {seal_name(where)}"
            raise CallFailed(problem, retries=1) from None
        except self._sdk.APIError as error:
            raise self._refusal(error) from None

    def _refusal(self, error: Any) -> CallFailed:
        provider, status = self._route.provider, getattr(error, "status_code", 200)
        name = provider.name
        if status == 200:
            return CallFailed(f"{name} broke off its reply", retries=_RETRIES)
        if status in (401, 403):
            what = provider.key_variable or "the request"
            return CallFailed(f"{name} did not accept {what} (HTTP {status})", lasting=True)
        if status == 404:
            return self._no_such_model()
        says_empty = provider.out_of_credit and provider.out_of_credit in str(error.body)
        if status == 402 or says_empty or getattr(error, "code", None) == "insufficient_quota":
            return CallFailed(f"the {name} account is out of credit (HTTP {status})", lasting=True)
        if status < 400:
            problem = f"{name} redirects elsewhere: check {provider.address_variable}"
            return CallFailed(problem, lasting=True)
        if status in (408, 409, 429) or status >= 500:
            state = {429: "is limiting requests", 503: "is overloaded", 529: "is overloaded"}
            problem = f"{name} {state.get(status, 'failed')} (HTTP {status}{self._detail(error)})"
            return CallFailed(problem, retries=_RETRIES, wait=retry_after(error.response.headers))
        return CallFailed(f"{name} rejected the request (HTTP {status}{self._detail(error)})")

    def _no_such_model(self) -> CallFailed:
        provider = self._route.provider
        problem = f"{provider.name} has no model {self._route.model}: {provider.missing_model_hint}"
        return CallFailed(f"{problem}, or check {provider.address_variable}", lasting=True)

    def _detail(self, error: Any) -> str:
        said = error.body
        for field in ("error", "message"):
            said = said.get(field, said) if isinstance(said, dict) else said
        if not isinstance(error.body, dict) or not isinstance(said, str):
            return ""
        words = self._without_key(said).split()
        return ": " + seal_name(" ".join("*" if "://" in word else word for word in words))

    def _without_key(self, text: str) -> str:
        # A gateway may take any short word for a key, and that word is no secret in a sentence.
        return text.replace(self._key, "*") if len(self._key) >= 12 else text


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds a number or a date."""
    readers: tuple[Callable[[], float], ...] = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0),
    )
    for read in readers:
        with suppress(KeyError, ValueError, OverflowError):
            if (seconds := read()) >= 0:
                return seconds
    return None


@contextmanager
def _variables_hidden(prefix: str) -> Iterator[None]:
    """An SDK would take other credentials, extra headers and request logging from these."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(prefix)}
    try:
        yield
    finally:
        os.environ.update(hidden)

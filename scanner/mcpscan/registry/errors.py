"""Turns every failure into `{"detail": "the cause"}`, which repeats none of the request."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from mcpscan.identity.seal import seal_name
from mcpscan.registry.refusals import Refusal
from mcpscan.tree.base import MEGABYTE

_CAUSES_NAMED = 5
_RETRY = {"Retry-After": "10"}
# For the mistakes that a person can make in the page's forms.
_PLAIN_WORDS = {
    "string_too_short": "this cannot be empty",
    "string_too_long": "this can have at most {max_length} characters",
}


def with_named_causes(app: FastAPI, max_megabytes: float, warn: Callable[[str], None]) -> ASGIApp:
    too_large = f"the body is larger than --max-request-mb {max_megabytes:g}"

    @app.exception_handler(Refusal)
    async def refused(_: Request, error: Refusal) -> JSONResponse:
        return _problem(
            error.status, str(error), {error.field: error.problem} if error.field else {}
        )

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = list(map(_cause, error.errors()[:_CAUSES_NAMED]))
        fields = {cause.field: cause.problem for cause in causes if cause.field}
        return _problem(HTTPStatus.UNPROCESSABLE_ENTITY, "; ".join(map(str, causes)), fields)

    @app.exception_handler(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    async def overflowed(_: Request, error: Exception) -> JSONResponse:
        return _problem(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)

    # Only this handler also hears the middleware, which looks tokens up in the database.
    @app.exception_handler(Exception)
    async def internal(_: Request, error: Exception) -> JSONResponse:
        if isinstance(error, OperationalError | InterfaceError | PoolTimeout):
            warn(cause := "the database is not available")
            return _problem(HTTPStatus.SERVICE_UNAVAILABLE, cause)
        warn(cause := f"internal error: {type(error).__name__}")
        return _problem(HTTPStatus.INTERNAL_SERVER_ERROR, cause)

    async def outermost(scope: Scope, receive: Receive, send: Send) -> None:
        """Starlette refuses a declared length by itself, but without naming the limit."""
        length = Headers(scope=scope).get("content-length") if scope["type"] == "http" else None
        over = length and float(length) > max_megabytes * MEGABYTE
        answer = _problem(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large) if over else app
        await answer(scope, receive, send)

    return outermost


def _problem(status: HTTPStatus, cause: str, fields: dict[str, str] | None = None) -> JSONResponse:
    passing = status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
    body = {"detail": cause, **({"fields": fields} if fields else {})}
    return JSONResponse(body, status, _RETRY if passing else None)


def _cause(error: dict[str, Any]) -> Refusal:
    status = HTTPStatus.UNPROCESSABLE_ENTITY
    if error["type"] == "json_invalid":
        return Refusal(status, "the body is not valid JSON")
    field = ".".join(seal_name(str(part)) for part in error["loc"][1:])
    if not field:
        problem = "the body must be a JSON object, sent with 'Content-Type: application/json'"
        return Refusal(status, problem)
    if plain := _PLAIN_WORDS.get(error["type"]):
        return Refusal(status, plain.format_map(error["ctx"]), field)
    return Refusal(status, error["msg"].removeprefix("Value error, "), field)

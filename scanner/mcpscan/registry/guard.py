"""Lets a request in only with a token whose scope covers it."""

import asyncio
import hmac
import re
from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mcpscan.registry.database import Database
from mcpscan.registry.tokens import OPERATOR, caller_with, digest_of

# What each scope may ask, as "METHOD path". Whatever is not listed takes an admin.
_GRANTED = {
    "read": re.compile(r"GET /api/v1/(?!tokens).*"),
    "upload": re.compile(r"POST /api/v1/agents/[^/]+/reports"),
}
_IN_WORDS = {"read": "read the inventory", "upload": "upload reports"}


class RequireToken:
    """Refuses before the body is read, and guards a new route without being told to."""

    def __init__(
        self, app: ASGIApp, database: Database, operator_digest: str, open_paths: Collection[str]
    ) -> None:
        self._app, self._database = app, database
        self._operator_digest, self._open_paths = operator_digest, open_paths

    async def __call__(self, request: Scope, receive: Receive, send: Send) -> None:
        is_guarded = request["type"] == "http" and request["path"] not in self._open_paths
        answer = await self._answer_to(request) if is_guarded else self._app
        await answer(request, receive, send)

    async def _answer_to(self, request: Scope) -> ASGIApp:
        scheme, _, token = Headers(scope=request).get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return _unauthorized("send the token as 'Authorization: Bearer TOKEN'")
        digest = digest_of(token)
        caller = (
            OPERATOR
            if hmac.compare_digest(digest, self._operator_digest)
            else await asyncio.to_thread(caller_with, self._database, digest)
        )
        if caller is None:
            return _unauthorized("the token is wrong, or has been revoked")
        asked = f"{request['method']} {request['path']}"
        if caller.scope != "admin" and not _GRANTED[caller.scope].fullmatch(asked):
            problem = f"this token may only {_IN_WORDS[caller.scope]}"
            return JSONResponse({"detail": problem}, HTTPStatus.FORBIDDEN)
        request.setdefault("state", {})["caller"] = caller
        return self._app


def _unauthorized(problem: str) -> ASGIApp:
    challenge = {"WWW-Authenticate": "Bearer"}
    return JSONResponse({"detail": problem}, HTTPStatus.UNAUTHORIZED, challenge)

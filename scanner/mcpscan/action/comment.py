"""Keeps one comment on the pull request up to date."""

import http.client
import itertools
import json
import time
import urllib.error
import urllib.request
from contextlib import suppress
from typing import Any

MAX_COMMENT = 65_536
_PAGE_SIZE = 100
_TIME_LIMIT = 30
_ATTEMPTS = 3
# In seconds. It is also what GitHub asks for when its answer names no time.
_LONGEST_WAIT = 60


class CommentError(Exception):
    pass


class _RateLimited(CommentError):
    def __init__(self, wait: float) -> None:
        super().__init__("GitHub's rate limit was reached")
        self.wait = wait


class Comments:
    def __init__(self, api: str, repository: str, number: int, token: str) -> None:
        self._api, self._token = api, token
        self._issues = f"/repos/{repository}/issues"
        self._thread = f"{self._issues}/{number}/comments"

    def keep(self, marker: str, text: str, *, worth_starting: bool) -> None:
        body, ours = marker + text, self._find(marker)
        if ours is None and worth_starting:
            self._call("POST", self._thread, body)
        elif ours is not None and ours["body"] != body:
            self._call("PATCH", f"{self._issues}/comments/{ours['id']}", body)

    def _find(self, marker: str) -> Any:
        for page in itertools.count(1):
            comments = self._call("GET", f"{self._thread}?per_page={_PAGE_SIZE}&page={page}")
            if not isinstance(comments, list):
                raise CommentError("GitHub's reply was not a list of comments")
            for comment in comments:
                if (comment.get("body") or "").startswith(marker) and self._is_ours(comment):
                    return comment
            if len(comments) < _PAGE_SIZE:
                break
        return None

    def _is_ours(self, comment: Any) -> bool:
        """Anyone can copy the marker, and could then rewrite the report that we put there."""
        author = comment.get("user") or {}
        if author.get("type") == "Bot":
            return True
        try:
            return bool(author.get("login") == self._call("GET", "/user")["login"])
        except _RateLimited:
            raise
        except CommentError:  # a workflow's own token is no user
            return False

    def _call(self, method: str, path: str, body: str | None = None) -> Any:
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._call_once(method, path, body)
            except _RateLimited as limited:
                if limited.wait > _LONGEST_WAIT:
                    raise
                time.sleep(limited.wait)
        return self._call_once(method, path, body)

    def _call_once(self, method: str, path: str, body: str | None) -> Any:
        request = urllib.request.Request(
            self._api + path,
            data=None if body is None else json.dumps({"body": body}).encode(),
            headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
            method=method,
        )
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urllib.request.urlopen(request, timeout=_TIME_LIMIT) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            with error:
                raise _refusal(error) from None
        except (OSError, ValueError, http.client.HTTPException):
            raise CommentError("GitHub gave no usable answer") from None


def _refusal(error: urllib.error.HTTPError) -> CommentError:
    if error.code in (403, 429) and (wait := _rate_limit_wait(error)) is not None:
        return _RateLimited(wait)
    if error.code in (401, 403, 404):
        return CommentError("the token may not write to pull requests, as on one from a fork")
    return CommentError(f"GitHub answered with status {error.code}")


def _rate_limit_wait(error: urllib.error.HTTPError) -> float | None:
    """Seconds until the next try. None for a 403 that is about permissions."""
    retry_after = error.headers.get("Retry-After", "")
    reset = error.headers.get("X-RateLimit-Reset", "")
    if retry_after.isdecimal():
        return int(retry_after)
    if error.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0)
    with suppress(OSError, http.client.HTTPException):
        if error.code == 429 or b"rate limit" in error.read().lower():
            return _LONGEST_WAIT
    return None

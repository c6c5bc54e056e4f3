"""Lists a GitHub organisation's repositories, and lets git use the same token to clone them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import msgspec

from mcpscan.lookup.service import Service, ServiceError, checked_address
from mcpscan.model.errors import McpscanError
from mcpscan.tree.clone import is_git_url

_PUBLIC_API = "https://api.github.com"
_TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")
_TIME_LIMIT = 30.0
_MAX_PAGES = 1000
_HINTS = {
    401: "check the token in GITHUB_TOKEN",
    403: "the token may not list them, or a rate limit was reached",
    404: "there is no such organisation, or the token may not see it",
}


class _Repository(msgspec.Struct):
    clone_url: str


class GitHub:
    def __init__(self, address: str | None) -> None:
        written = address or os.environ.get("GITHUB_API_URL") or _PUBLIC_API
        self._address = checked_address(written, "--github-api" if address else "GITHUB_API_URL")
        self._variable = next((name for name in _TOKEN_VARIABLES if os.environ.get(name)), None)

    def clone_urls(self, organisation: str) -> list[str]:
        """All of them or an error: a list that was cut short would read as a smaller company."""
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,99}", organisation, re.ASCII):
            raise McpscanError("--github-org takes an organisation's name, such as acme")
        try:
            with Service(self._address, _TIME_LIMIT, self._headers()) as service:
                urls = list(self._listed(service, organisation))
        except ServiceError as error:
            hint = f": {_HINTS[error.status]}" if error.status in _HINTS else ""
            raise McpscanError(f"cannot list {organisation}: GitHub {error}{hint}") from None
        if not urls:
            raise McpscanError(f"{organisation} shows no repository; is GITHUB_TOKEN set?")
        return urls

    @property
    def has_token(self) -> bool:
        return self._variable is not None

    def _headers(self) -> dict[str, str]:
        headers = {"Accept": "application/vnd.github+json"}
        if self._variable:
            token = os.environ[self._variable].strip()
            if not re.fullmatch(r"[!-~]+", token):
                raise McpscanError(f"{self._variable} does not hold a token")
            headers["Authorization"] = f"Bearer {token}"
        return headers

    def _listed(self, service: Service, organisation: str) -> Iterator[str]:
        page: str | None = f"/orgs/{organisation}/repos?type=all&sort=full_name&per_page=100"
        for _ in range(_MAX_PAGES):
            repositories, page = service.ask(page or "", list[_Repository])
            if not all(is_git_url(found.clone_url) for found in repositories):
                raise ServiceError("gave a clone address that is no git URL")
            yield from (found.clone_url for found in repositories)
            if page is None:
                return
            if not page.startswith(f"{_origin(self._address)}/"):
                raise ServiceError("points to a next page on another host")
        raise ServiceError(f"sent over {_MAX_PAGES:,} pages")

    @contextmanager
    def token_lent_to_git(self) -> Iterator[None]:
        """To this GitHub only, and by the variable's name: it is in no URL, argument or file."""
        before = dict(os.environ)
        if self._variable:
            host = _origin(self._address).replace("://api.", "://")
            answer = f"echo username=x-access-token; echo password=${self._variable}"
            number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
            # The empty value drops the user's other helpers, which would store the token.
            for offset, helper in enumerate(("", f"!f() {{ {answer}; }}; f")):
                os.environ[f"GIT_CONFIG_KEY_{number + offset}"] = f"credential.{host}.helper"
                os.environ[f"GIT_CONFIG_VALUE_{number + offset}"] = helper
            os.environ["GIT_CONFIG_COUNT"] = str(number + 2)
        try:
            yield
        finally:
            for name in os.environ.keys() - before.keys():
                del os.environ[name]
            os.environ.update(before)


def _origin(address: str) -> str:
    url = urlsplit(address)
    return f"{url.scheme}://{url.netloc}"

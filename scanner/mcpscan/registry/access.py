"""What the operator lets callers have scanned."""

import os
import re
from collections.abc import Iterable
from http import HTTPStatus
from pathlib import Path

from mcpscan.model.errors import McpscanError
from mcpscan.model.records import Method
from mcpscan.registry.refusals import Refusal
from mcpscan.scanning.settings.choices import SCAN_METHODS
from mcpscan.tree.clone import is_git_url
from mcpscan.tree.folder import check_folder

MACHINE_METHODS: tuple[Method, ...] = ("runtime", "claude_desktop")

_HOST = r"(?P<host>[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:]+\])"
_ADDRESS = rf"{_HOST}(?::(?P<port>[0-9]{{1,5}}))?"
_USER = r"[A-Za-z0-9_][A-Za-z0-9_.-]*@"
_PATH = r"[A-Za-z0-9_.~/][A-Za-z0-9_.~/+-]*"
# Far stricter than git, so that no parser can read another host out of the same text.
_FORMS = (
    (re.compile(rf"https://{_ADDRESS}/(?:[A-Za-z0-9_.~/+-]|%[0-9A-Fa-f]{{2}})+"), 443),
    (re.compile(rf"ssh://(?:{_USER})?{_ADDRESS}/{_PATH}"), 22),
    (re.compile(rf"{_USER}{_HOST}:{_PATH}"), 22),
)
_CREDENTIALS = re.compile(r"https://[^/]*@|ssh://[^/]*:[^/]*@|.*\?")


class Access:
    def __init__(
        self, roots: Iterable[str], hosts: Iterable[str], methods: Iterable[Method]
    ) -> None:
        self.folders = [_root(root) for root in roots]
        self._hosts = {_host(host) for host in hosts}
        self.methods = {*SCAN_METHODS, *methods}

    @property
    def hosts(self) -> list[str]:
        return sorted(f"{host}:{port}" if port else host for host, port in self._hosts)

    @property
    def allows_nothing(self) -> bool:
        return not self.folders and not self._hosts

    def location(self, text: str, field: str) -> str:
        """The git URL, or the folder's real path. Ask before every scan: a link can change."""
        if "://" in text or is_git_url(text):
            self._check_url(text, field)
            return text
        real = os.path.realpath(text)
        # This comes first, so that a caller cannot learn what exists elsewhere.
        if not any(Path(real).is_relative_to(root) for root in self.folders):
            raise _forbidden(field, "this folder", "folders under", self.folders)
        try:
            check_folder(real)
            real.encode()
        except McpscanError as error:
            raise _invalid(field, str(error)) from None
        except UnicodeEncodeError:
            raise _invalid(field, "the folder's name is not UTF-8") from None
        return real

    def check_methods(self, methods: Iterable[Method]) -> None:
        for method in methods:
            if method not in self.methods:
                raise Refusal(
                    HTTPStatus.FORBIDDEN,
                    "it describes the registry's own machine,"
                    f" and is off without --allow-method {method}",
                    f"detection_methods.{method}",
                )

    def _check_url(self, url: str, field: str) -> None:
        if "://" in url and not url.startswith(("https://", "ssh://")):
            raise _invalid(field, "a git URL must use https or ssh")
        if _CREDENTIALS.match(url):
            raise _invalid(
                field, "leave credentials and queries out: the registry's own git signs in"
            )
        for form, usual_port in _FORMS:
            if found := form.fullmatch(url):
                host, port = found["host"].lower(), int(found.groupdict().get("port") or usual_port)
                if (host, port) in self._hosts or (
                    port == usual_port and (host, None) in self._hosts
                ):
                    return
                address = host if port == usual_port else f"{host}:{port}"
                raise _forbidden(field, address, "git URLs on", self.hosts)
        raise _invalid(field, "not a git URL like https://host/path or git@host:path")


def _invalid(field: str, problem: str) -> Refusal:
    return Refusal(HTTPStatus.UNPROCESSABLE_ENTITY, problem, field)


def _forbidden(field: str, refused: str, kind: str, allowed: list[str]) -> Refusal:
    instead = f"only {kind} {', '.join(allowed)}" if allowed else f"no {kind.rpartition(' ')[0]}"
    problem = f"{refused} is not allowed: the registry may scan {instead}"
    return Refusal(HTTPStatus.FORBIDDEN, problem, field)


def _root(path: str) -> str:
    if not os.path.isdir(path):
        raise McpscanError(f"--allow-root {path}: no such folder")
    return os.path.realpath(path)


def _host(text: str) -> tuple[str, int | None]:
    found = re.fullmatch(_ADDRESS, text)
    if found is None:
        raise McpscanError("--allow-host takes HOST or HOST:PORT, such as github.com")
    return found["host"].lower(), int(found["port"]) if found["port"] else None

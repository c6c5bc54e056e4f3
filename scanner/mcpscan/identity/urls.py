"""Takes URLs apart. `urlsplit` cannot: it rejects holes, and its errors quote their input."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from mcpscan.identity.tokens import HIDDEN, MAX_WORD, has_token, printable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import WITHHELD, fill_holes, has_hole

_SERVER_SCHEMES = frozenset({"http", "https", "ws", "wss", HIDDEN})
_SCHEME = lazy_pattern(r"[a-z][a-z0-9+.-]{0,15}|\*")
_PARTS = lazy_pattern(r"([^/?#]*)([^?#]*)\??([^#]*)")
_QUERY_START = lazy_pattern("[?#]")
_ADDRESS = lazy_pattern(r"(\[[0-9a-f:.]+\]|[\w.*-]+)(?::([0-9]{0,5})(\*?)|:([<{\[].*[>}\]]))?")
_PLAIN_SEGMENT = lazy_pattern(r"[\w.~@:+,%*-]*")
_KEY_SEGMENT = lazy_pattern(r"(?:api|access)?[-_]?(?:key|token|secret|password)", re.IGNORECASE)
# A gateway takes another URL in its path, plain or percent-encoded, with its query or user info.
_INNER_SECRET = lazy_pattern(r"[=?#]|^[^:]*:.*@")
_INNER_USER = lazy_pattern(r"(?<=://)[^/]*@")
_ENDPOINTS = frozenset({"mcp", "sse", "messages", ""})


class Url(NamedTuple):
    """As written, so with its secrets."""

    scheme: str
    user: str
    address: str
    path: str
    query: str


def split_url(text: str) -> Url | None:
    scheme, found, rest = text.strip().partition("://")
    scheme = fill_holes(scheme, HIDDEN).lower()
    parts = _PARTS.match(rest)
    if not found or parts is None or not _SCHEME.fullmatch(scheme):
        return None
    user, _, address = parts[1].rpartition("@")
    if _cuts_a_password(address, rest[parts.end(1) :]):
        query = _QUERY_START.search(rest, rest.index("@", parts.end(1)))
        user = rest[: query.start() if query else None].rpartition("@")[0]
        parts = _PARTS.match(rest, len(user) + 1) or parts
        address = parts[1]
    elif _may_be_a_key(address, parts[2]):
        return None
    return Url(scheme, user, address, parts[2], parts[3])


def _cuts_a_password(address: str, after: str) -> bool:
    """Whether a `/`, `?` or `#` in a password made its start look like a port."""
    _, colon, port = fill_holes(address, "0").rpartition(":")
    return "@" in after and bool(colon and port) and not port.isdigit() and not port.endswith("]")


def _may_be_a_key(address: str, path: str) -> bool:
    """In `//ab/cd@host`, `ab` is the host, or else the start of a key that holds a slash."""
    is_bare = "." not in address and not address.startswith(("localhost", "["))
    return is_bare and re.search("[^/]@", path) is not None


def server_url(text: str) -> str | None:
    """The sealed address of a remote server. None if it is no such URL or its host is unknown."""
    url = split_url(text)
    return seal_url(url) if url and url.scheme in _SERVER_SCHEMES else None


def seal_url(url: Url) -> str | None:
    address = seal_address(url.address)
    # Parsers disagree on whether a backslash ends the host.
    if address is None or "\\" in url.user:
        return None
    return f"{url.scheme}://{address}{seal_url_path(url.path)}".rstrip("/")


def seal_address(address: str) -> str | None:
    address = address.replace(WITHHELD, HIDDEN)
    host, colon, port = address.rpartition(":") if ":" in address else (address, "", "")
    if has_hole(host) or len(address) > MAX_WORD:
        return None
    labels = [HIDDEN if has_token(label) else label.lower() for label in host.split(".")]
    labels = [HIDDEN if has_token(label) else label for label in labels]
    parts = _ADDRESS.fullmatch(".".join(labels) + colon + fill_holes(port, HIDDEN).lower())
    if parts is None or not parts[1].strip("*."):
        return None
    host, digits, unknown, placeholder = parts.groups()
    if digits:
        # What follows a whole port is a path.
        return f"{host}:{digits}/{HIDDEN}" if unknown else f"{host}:{digits}"
    return f"{host}:{HIDDEN}" if unknown or placeholder else host


def exact_address(written: str, sealed: str) -> str | None:
    """The sealed address with its real host. None if none of it is hidden, or it is not known."""
    host, sealed_host = written.partition(":")[0].lower(), re.split("[:/]", sealed)[0]
    is_known = re.fullmatch(r"[\w.-]+", host) is not None
    return host + sealed[len(sealed_host) :] if is_known and HIDDEN in sealed_host else None


def seal_url_path(path: str) -> str:
    if len(path) > MAX_WORD:
        return f"/{HIDDEN}"
    sealed: list[str] = []
    previous = ""
    for written in _INNER_USER.sub("", path).split("/"):
        segment = re.sub(r"\*+", HIDDEN, printable(written))
        is_key = _KEY_SEGMENT.fullmatch(previous) and segment not in _ENDPOINTS
        plain = _PLAIN_SEGMENT.fullmatch(segment) and not has_token(segment)
        is_secret = is_key or _INNER_SECRET.search(unquote(segment))
        sealed.append(segment if plain and not is_secret else HIDDEN)
        previous = segment
    return "/".join(sealed)

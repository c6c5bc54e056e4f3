"""Tells which known URLs an open connection could lead to."""

import ipaddress
import re
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

_URL = re.compile(r"url:(https?|wss?)://\[?([\w.-]+|(?<=\[)[0-9a-f:.]+)\]?(?::([0-9]+))?(?:/|$)")
_DEFAULT_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_LOOPBACK = frozenset({"127.0.0.1", "::1"})
_LOOKUP_SECONDS = 2.0
_MAX_LOOKUPS = 200


def look_up(host: str) -> set[str]:
    return {str(address[0]) for *_, address in socket.getaddrinfo(host, None)}


class Addresses:
    """A host is looked up only once some process has a connection to its port."""

    def __init__(self, identities: Iterable[str]) -> None:
        self._by_port: dict[int, list[tuple[str, str]]] = defaultdict(list)
        self._addresses: dict[str, set[str]] = {}
        for identity in sorted(identities):
            if url := _URL.match(identity):
                self._by_port[int(url[3] or _DEFAULT_PORTS[url[1]])].append((url[2], identity))

    def __bool__(self) -> bool:
        return bool(self._by_port)

    def at(self, address: str, port: int) -> tuple[str, ...]:
        candidates = self._by_port.get(port, [])
        self._resolve({host for host, _ in candidates} - self._addresses.keys())
        plain = _plain(address)
        return tuple(identity for host, identity in candidates if plain in self._addresses[host])

    def _resolve(self, hosts: set[str]) -> None:
        named = []
        for host in sorted(hosts):
            if host in ("localhost", "0.0.0.0", "::") or host.endswith(".localhost"):
                self._addresses[host] = set(_LOOPBACK)
            elif (address := _plain(host)) is not None:
                self._addresses[host] = {address}
            else:
                self._addresses[host] = set()
                named.append(threading.Thread(target=self._look_up, args=(host,), daemon=True))
        deadline = time.monotonic() + _LOOKUP_SECONDS
        for thread in named[:_MAX_LOOKUPS]:
            thread.start()
        for thread in named[:_MAX_LOOKUPS]:
            thread.join(max(deadline - time.monotonic(), 0))

    def _look_up(self, host: str) -> None:
        with suppress(OSError, UnicodeError):
            self._addresses[host] = set(filter(None, map(_plain, look_up(host))))


def _plain(address: str) -> str | None:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return None
    return str(getattr(parsed, "ipv4_mapped", None) or parsed)

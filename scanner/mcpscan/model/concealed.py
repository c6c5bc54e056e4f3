"""What the seal hides of a launch, in a form that two scans in one run can compare."""

import os
from collections.abc import Iterable

# Made when the records are first imported, which is before any worker is forked.
_RUN_KEY = os.urandom(32)


def digest(parts: Iterable[str]) -> bytes:
    """Means nothing outside this process and its forks, so no guess can be tested against it."""
    from hashlib import blake2b

    text = ascii(list(parts))
    return blake2b(text.encode(), key=_RUN_KEY, digest_size=16).digest()


class Concealed:
    """Lives in memory only. It is no dataclass, so that nothing prints or serialises its fields."""

    __slots__ = ("exact_identity", "launch", "server")

    def __init__(self, server: bytes, launch: bytes, exact_identity: str | None) -> None:
        # Which server: a hidden host or name, a registry's host, what a launcher runs. It is empty
        # where the identity says it all.
        self.server = server
        # Everything in the launch: its words, folder, URL, variables and headers.
        self.launch = launch
        # The identity with its real host, where the seal hid a part of that. Never show it.
        self.exact_identity = exact_identity

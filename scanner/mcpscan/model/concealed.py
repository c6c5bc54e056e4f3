"""What the seal hides of a launch, in a form that two scans in one run can compare."""

import os
from collections.abc import Iterable

# Made when the records are first imported, which is before any worker is forked.
_RUN_KEY = os.urandom(32)


def digest(parts: Iterable[str], key: bytes = _RUN_KEY) -> bytes:
    """With the run's key, it means nothing outside this process and its forks."""
    from hashlib import blake2b

    text = ascii(list(parts))
    return blake2b(text.encode(), key=key, digest_size=16).digest()


class Concealed:
    """Lives in memory only. It is no dataclass, so that nothing prints or serialises its fields."""

    __slots__ = ("deployed", "exact_identity", "fingerprint", "launch", "server")

    def __init__(
        self, server: bytes, launch: bytes, exact_identity: str | None, fingerprint: bytes
    ) -> None:
        # Which server: a hidden host or name, a registry's host, what a launcher runs. It is empty
        # where the identity says it all.
        self.server = server
        # Everything in the launch: its words, folder, URL, variables and headers.
        self.launch = launch
        # Each deployed value of a `dynamic` server, as shown and with its real host. Never show it.
        self.deployed: tuple[tuple[str, str], ...] = ()
        # The identity with its real host, where the seal hid a part of that. Never show it.
        self.exact_identity = exact_identity
        # As `server`, but the same in every run. A guess can be tested against it, so it leaves
        # the process only through a slow hash, in a finding's id.
        self.fingerprint = fingerprint

"""Known servers, libraries and advisories, from rules/servers.yaml."""

import re
from functools import cache
from typing import Any, NamedTuple

from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.globs import Globs


class KnownServer(NamedTuple):
    name: str
    identities: tuple[str, ...]
    capabilities: tuple[str, ...]
    # Tools whose names point to this server.
    tools: tuple[str, ...]
    archived: bool
    # The name of the server that replaces an archived one.
    successor: str | None


class Advisory(NamedTuple):
    id: str
    package: str
    # Ranges such as ">=1.10.0 <1.26.0". A version in any of them is affected.
    affected: tuple[str, ...]
    summary: str


class Catalog:
    def __init__(self, data: dict[str, Any]) -> None:
        self.capabilities: tuple[str, ...] = tuple(data["capabilities"])
        self.servers = tuple(
            KnownServer(
                row["name"],
                tuple(row["identities"]),
                tuple(sorted(row.get("capabilities", ()))),
                tuple(row.get("tools", ())),
                row.get("archived", False),
                row.get("successor"),
            )
            for row in data["servers"]
        )
        self.advisories = tuple(
            Advisory(row["id"], row["package"], tuple(row["affected"]), row["summary"])
            for row in data["advisories"]
        )
        # The role of each library, by identity.
        self.sdks: dict[str, str] = {
            identity: role for role, identities in data["sdks"].items() for identity in identities
        }
        self._by_identity = {
            identity: server for server in self.servers for identity in server.identities
        }
        self._wildcards = [
            (identity.removesuffix("/*"), server)
            for identity, server in self._by_identity.items()
            if identity.endswith("/*")
        ]
        self.server_patterns: list[str] = data["server_patterns"]
        self._server_names = Globs(self.server_patterns)
        self._other_names = Globs(data["not_server_patterns"])

    def server(self, identity: str) -> KnownServer | None:
        found = self._by_identity.get(identity)
        if found is None and identity.startswith(("url:", "go:")):
            below = (s for start, s in self._wildcards if f"{identity}/".startswith(f"{start}/"))
            return next(below, None)
        return found

    def sdk_role(self, identity: str) -> str | None:
        return self.sdks.get(_without_major_version(identity))

    def is_server_package(self, identity: str) -> bool:
        """The list of libraries wins over the catalog's servers and its name patterns."""
        if self.sdk_role(identity) is not None:
            return False
        if self.server(identity) is not None:
            return True
        name = _without_major_version(identity).partition(":")[2]
        names = (name, name.rpartition("/")[2])
        return any(map(self._server_names.match, names)) and not any(
            map(self._other_names.match, names)
        )

    def advisories_for(self, identity: str) -> list[Advisory]:
        """At any version. A Go package has the advisories of its module."""
        return [
            advisory
            for advisory in self.advisories
            if identity == advisory.package
            or (identity.startswith("go:") and identity.startswith(f"{advisory.package}/"))
        ]


@cache
def catalog() -> Catalog:
    return Catalog(load_builtin("servers.yaml"))


def _without_major_version(identity: str) -> str:
    return re.sub(r"/v[0-9]+$", "", identity) if identity.startswith("go:") else identity

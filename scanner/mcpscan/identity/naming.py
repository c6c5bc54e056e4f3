"""What is known of a server from its identity."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC
from mcpscan.rulebook.catalog import catalog

_LOOPBACK = lazy_pattern(
    r"url:[^/]+//(?:(?:[\w.-]+\.)?localhost\.?|127(?:\.[0-9]+){3}|0\.0\.0\.0|\[::1?\])(?:[:/]|$)"
)
# A purl names a Go module, and not a package in it. Only a fetch could tell where the module ends,
# so it is taken to be the repository on the hosts that Go knows, and elsewhere what precedes `cmd`.
_GO_MODULE = lazy_pattern(
    r"(?:github\.com|bitbucket\.org|golang\.org)/[^/]+/[^/]+(?:/v[0-9]+(?![^/]))?|.+?(?=/cmd(?:/|$))"
)
_GENERIC_NAMES = frozenset({"mcp", "server", "mcp-server", "cli"})


class ServerFacts(NamedTuple):
    name: str
    purl: str | None
    capabilities: tuple[str, ...]


def describe_server(identity: str, declared_name: str | None) -> ServerFacts:
    known = catalog().server(identity)
    if known is not None:
        return ServerFacts(known.name, package_url(identity), known.capabilities)
    return ServerFacts(declared_name or _last_part(identity), package_url(identity), ())


def _last_part(identity: str) -> str:
    """A URL's host, since its path mostly ends in `mcp`; likewise a scope where that says more."""
    kind, _, name = identity.partition(":")
    if kind == "url":
        return name.partition("://")[2].partition("/")[0]
    last = name.rpartition("/")[2]
    if kind in ("inprocess", "connector") or (kind == "npm" and last in _GENERIC_NAMES):
        return name
    return last or name or DYNAMIC


def package_url(identity: str, version: str | None = None) -> str | None:
    kind, _, path = identity.partition(":")
    qualifiers, subpath = {}, None
    if kind == "oci":
        host, slash, rest = path.partition("/")
        if slash and ("." in host or ":" in host or host == "localhost"):
            path, qualifiers = rest, {"repository_url": host}
    elif kind == "git" and path.startswith("github.com/"):
        kind, path = "github", path.removeprefix("github.com/")
    elif kind == "go" and not catalog().sdk_role(identity) and (module := _GO_MODULE.match(path)):
        path, subpath = module[0], path[module.end() + 1 :] or None
    purl_type = {"npm": "npm", "pypi": "pypi", "oci": "docker", "go": "golang", "github": "github"}
    purl_type |= {"maven": "maven", "nuget": "nuget"}
    namespace, _, name = path.rpartition("/")
    if kind not in purl_type or not name.strip() or "*" in path:
        return None
    from packageurl import PackageURL

    purl = PackageURL(purl_type[kind], namespace or None, name, version, qualifiers, subpath)
    return purl.to_string()


def is_local(identity: str) -> bool:
    """Whether the identity means something only within one project."""
    return identity.startswith(("command:", "module:", "inprocess:")) or bool(
        _LOOPBACK.match(identity)
    )


def likely_server(tools: Iterable[str]) -> str | None:
    """The name of the one catalog server that the most of these tools belong to."""
    called = set(tools)
    if not called:
        return None
    votes: Counter[str] = Counter()
    for server in catalog().servers:
        votes[server.name] += len(called.intersection(server.tools))
    (best, most), (_, next_most) = votes.most_common(2)
    return best if most > next_most else None


def provides(package_identity: str, identity: str) -> bool:
    """Whether the package is that server, or installs the module or command that starts it."""
    if package_identity == identity:
        return identity != DYNAMIC
    ecosystem, _, package = package_identity.partition(":")
    kind, _, name = identity.partition(":")
    if ecosystem == kind == "go":
        return name.startswith(f"{package}/")
    if (ecosystem, kind) not in {
        ("pypi", "module"),
        ("pypi", "command"),
        ("npm", "command"),
        ("go", "command"),
    }:
        return False
    known = catalog().server(package_identity)
    if known is not None and identity in known.identities:
        return True
    own, spelt = _dashed(package.rpartition("/")[2]), _dashed(name)
    if own in _GENERIC_NAMES:
        return False
    parts = name.split(".") if kind == "module" else []
    return spelt == own or any(_dashed(".".join(parts[:n])) == own for n in range(1, len(parts)))


def _dashed(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()

"""Reads the way each ecosystem writes a package."""

import re
from typing import NamedTuple

from mcpscan.identity.paths import seal_path, starts_like_path
from mcpscan.identity.tokens import HIDDEN, MAX_WORD, REDACTED, has_token, hide_tokens
from mcpscan.identity.urls import exact_address, seal_address, seal_url, seal_url_path, split_url
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC
from mcpscan.model.text import fill_holes, has_hole, hole_reasons
from mcpscan.rulebook.runners import runners

_NPM_NAME = lazy_pattern(r"(?:@[\w.~-]+/)?\w[\w.~-]*", re.ASCII)
_NPM_SHORTHAND = lazy_pattern(r"(?:([a-z]+):)?(\w[\w.-]*/[\w.-]+(?:#.*)?)")
_PYPI = lazy_pattern(
    r"([A-Za-z0-9][\w.-]*) *(?:\[[^\]]*\])? *([@<>=!~(;].*)?", re.ASCII | re.DOTALL
)
_IMAGE = lazy_pattern(r"(?:[\w.-]+(?::[0-9]+)?/)?\w[\w./-]*", re.ASCII)
_GO_PACKAGE = lazy_pattern(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+/[\w./~-]+", re.ASCII)
_SCP_LIKE = lazy_pattern(r"(?:git\+)?[\w.-]+@([\w-]+\.[\w.-]+):(?!/)(.+)")
# A space may only join the parts of a range.
_VERSION = lazy_pattern(r"(?:[\w.+^~<>=!|,*/-]| (?=[0-9^~<>=!|]|- )){1,100}", re.ASCII)
# A digest, a commit and a Go pseudo-version look generated, and are not secret.
_PINNED_HASH = lazy_pattern(
    r"sha256:[0-9a-f]{64}|[0-9a-f]{40}|[0-9a-f]{7,12}|v[0-9][\w.-]{0,30}[0-9]{14}-[0-9a-f]{12}"
)
_ARCHIVES = (".tgz", ".tar.gz", ".whl", ".zip")


class Target(NamedTuple):
    """What a launch names. All is sealed but `name`, where it is a path or a reason."""

    kind: str
    name: str
    version: str | None = None
    registry: str | None = None
    # How the word that named it may be shown.
    shown: str = REDACTED
    # The name with its real host, where the seal hid a part. It may be a secret.
    exact: str | None = None
    # The real host of an archive that it comes from. It may be a secret.
    source: str | None = None
    # The index of the first word after the one that named it.
    rest: int = 0

    @property
    def identity(self) -> str:
        return DYNAMIC if self.kind == DYNAMIC else f"{self.kind}:{self.name}"


def unknown(word: str, otherwise: str) -> Target:
    reasons = hole_reasons(word[:MAX_WORD])
    return Target(DYNAMIC, reasons[0] if reasons else otherwise)


def local(path: str) -> Target:
    return Target("local", path, shown=seal_path(path))


def seal_version(version: str | None) -> str | None:
    version = (version or "").strip()
    if _PINNED_HASH.fullmatch(version) or (_VERSION.fullmatch(version) and not has_token(version)):
        return version
    return None


def normal_pypi_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def npm_package(spec: str) -> Target:
    spec = spec.removeprefix("npm:")
    at = spec.find("@", 1)
    name, version = (spec, "") if at < 0 else (spec[:at], spec[at + 1 :])
    if not _NPM_NAME.fullmatch(name) or _SCP_LIKE.fullmatch(spec) or name.endswith(_ARCHIVES):
        return _npm_source(spec) or unknown(spec, "no package name")
    if version.startswith("npm:") and "npm:" not in version[4:]:
        real, alias = npm_package(version), hide_tokens(name)
        return real._replace(registry=f"alias:{alias}", shown=f"{alias}@npm:{real.shown}")
    source = _npm_source(version)
    return _from_source("npm", name, source) if source else _named("npm", name, "@", version)


def pypi_package(spec: str) -> Target:
    parts = None if _SCP_LIKE.fullmatch(spec) else _PYPI.fullmatch(spec.strip())
    if parts is None or parts[1].endswith((".py", *_ARCHIVES)):
        return _source(spec) or (local(spec) if parts else unknown(spec, "no package name"))
    if has_token(parts[1]):
        return unknown("", "a name that looks like a key")
    name, rest = normal_pypi_name(parts[1]), (parts[2] or "").partition(";")[0].strip("() ")
    if rest.startswith("@"):
        source = _source(rest[1:].strip())
        return _from_source("pypi", name, source) if source else _named("pypi", name, "@", rest[1:])
    if rest.startswith("==") and "," not in rest and "*" not in rest:
        return _named("pypi", name, "==", rest.lstrip("= "))
    return _named("pypi", name, "", re.sub(r" (?=[0-9<>=!~,])", "", rest))


def image(spec: str) -> Target:
    rest, _, digest = spec.removeprefix("docker://").partition("@")
    name, colon, tag = rest.rpartition(":")
    if not colon or "/" in tag:
        name, tag = rest, ""
    for prefix in runners().default_image_prefixes:
        name = name.removeprefix(prefix)
    if not _IMAGE.fullmatch(name.replace(HIDDEN, "x")):
        return unknown(spec, "no image name")
    return _named("oci", name, "@" if digest else ":", digest or tag)


def go_package(spec: str) -> Target:
    name, _, version = spec.partition("@")
    if _GO_PACKAGE.fullmatch(name) and not name.endswith(".go"):
        return _named("go", name.rstrip("/"), "@", version)
    return local(spec)


def _named(kind: str, name: str, separator: str, version: str) -> Target:
    shown, sealed = hide_tokens(name), seal_version(version)
    if not shown.strip(f"{HIDDEN}@/"):
        return unknown("", "a name that looks like a key")._replace(exact=name)
    word = f"{shown}{separator}{sealed}" if sealed else shown
    return Target(kind, shown, sealed, shown=word, exact=None if shown == name else name)


def _npm_source(spec: str) -> Target | None:
    short = _NPM_SHORTHAND.fullmatch(spec)
    if short and spec.endswith(runners().script_suffixes + _ARCHIVES):
        return local(spec.removeprefix("file:"))
    host = runners().git_hosts.get(short[1] or "github") if short else None
    return _source(f"git+https://{host}/{short[2]}" if short and host else spec)


def _from_source(kind: str, name: str, source: Target) -> Target:
    """`name @ source`. An archive keeps the name, and its address counts as the registry."""
    if source.kind != DYNAMIC or source.registry is None:
        return source
    named = _named(kind, name, "", "")
    shown = f"{named.shown}@{source.registry}"
    return named._replace(registry=source.registry, shown=shown, source=source.exact)


def _source(spec: str) -> Target | None:
    """A repository, folder or archive that stands in place of a registry's package."""
    if spec.startswith(("file:", "link:")):
        return local(spec[5:].removeprefix("//"))
    scp = _SCP_LIKE.fullmatch(spec)
    url = split_url(f"git+ssh://{scp[1]}/{scp[2]}" if scp else spec)
    if url is None:
        is_path = starts_like_path(spec) or (has_hole(spec) and fill_holes(spec, "")[:1] == "/")
        return local(re.sub(r"\[[\w, -]*\]$", "", spec)) if is_path else None
    # npm allows `git+ssh://git@host:owner/name`.
    host, colon, owner = url.address.partition(":")
    if colon and not owner.isdigit():
        url = url._replace(address=host, path=f"/{owner}{url.path}")
    path, _, ref = url.path.partition("@")
    is_git = (
        url.scheme.startswith(("git", "ssh"))
        or path.endswith(".git")
        or (host in runners().git_hosts.values() and path.strip("/").count("/") == 1)
    )
    address = seal_address(url.address)
    if address is None or (is_git and has_hole(path)):
        return unknown(url.address + path, "no repository address")
    if not is_git:
        archive = seal_url(url)
        shown = archive or REDACTED
        return Target(DYNAMIC, "a package given by URL", None, archive, shown, url.address)
    name = address + seal_url_path(path.rstrip("/").removesuffix(".git"))
    version = seal_version(ref or spec.partition("#")[2].removeprefix("semver:").partition("=")[0])
    if not ref and "=" in spec.partition("#")[2]:
        version = None
    scheme = url.scheme if url.scheme.startswith("git") else f"git+{url.scheme}"
    shown = f"{scheme}://{name}" + f"@{version}" * bool(version)
    exact = exact_address(url.address, address)
    return Target("git", name, version, shown=shown, exact=exact and exact + name[len(address) :])

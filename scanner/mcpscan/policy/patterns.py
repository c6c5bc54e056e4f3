"""The patterns by which settings name servers."""

import re
from fnmatch import fnmatchcase

from mcpscan.model.errors import McpscanError
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC
from mcpscan.report.links import without_default_port

_WITH_ADDRESS = ("url", "oci", "git", "go")
_KINDS = (*_WITH_ADDRESS, "npm", "pypi", "local", "module", "command", "connector", "inprocess")
_NEVER_IN_A_NAME = {
    "npm": (r"[^*]@", "version"),
    "pypi": (r"[@=<>\[]", "version or extras"),
    "go": (r"@", "version"),
    "oci": (r"@|:[^/*]*$", "tag or digest"),
    "url": (r"[?#]|^[^/]*//[^/]*@", "user info, query or fragment"),
}
_STEP_UP = lazy_pattern(r"(?:^|/|%2f|%5c)(?:\.|%2e){2}(?:$|/|%2f|%5c)", re.IGNORECASE)


def matches(pattern: str, identity: str) -> bool:
    """`*` is the only wildcard. Scheme, host and path match separately."""
    return _matches(pattern, identity) or _matches(*map(without_default_port, (pattern, identity)))


def _matches(pattern: str, identity: str) -> bool:
    kind, _, name = identity.partition(":")
    wanted_kind, _, wanted = pattern.partition(":")
    if identity == DYNAMIC:
        return False
    if pattern in ("*", f"{kind}:*", identity):
        return True
    # `/public/../admin` is not under `/public/*`.
    if kind != wanted_kind or _STEP_UP.search(name):
        return False
    if kind == "pypi":
        wanted = re.sub(r"[-_.]+", "-", wanted).lower()
    if kind not in _WITH_ADDRESS:
        return glob_matches(wanted, name)
    scheme, host, path = _parts(name)
    wanted_scheme, wanted_host, wanted_path = _parts(wanted)
    return (
        glob_matches(wanted_scheme, scheme)
        and glob_matches(wanted_host, host)
        and (glob_matches(wanted_path, path) or glob_matches(wanted_path, f"{path}/"))
    )


def _parts(address: str) -> tuple[str, str, str]:
    scheme, found, rest = address.partition("://")
    host, _, path = (rest if found else address).partition("/")
    return scheme.lower() if found else "", host.lower(), path.rstrip("/")


def glob_matches(pattern: str, text: str) -> bool:
    return fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", pattern))


def check_pattern(pattern: str, where: str) -> None:
    kind, _, name = pattern.partition(":")
    if kind.startswith(DYNAMIC):
        raise McpscanError(f"{where}: a dynamic server can't be approved; suppress its finding")
    if pattern != "*" and (kind not in _KINDS or not name):
        raise McpscanError(f"{where}: an identity starts with one of {':, '.join(_KINDS)}:")
    if kind == "url" and name != "*" and "://" not in name:
        raise McpscanError(f"{where}: write a URL with its scheme, as url:https://HOST/PATH")
    if kind in _NEVER_IN_A_NAME:
        found, what = _NEVER_IN_A_NAME[kind]
        if re.search(found, name):
            raise McpscanError(f"{where}: an identity has no {what}, so this would match nothing")

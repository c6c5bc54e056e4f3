"""A package and its versions, as a person or an advisory writes them."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from mcpscan.identity.naming import provides
from mcpscan.identity.packages import normal_pypi_name
from mcpscan.identity.seal import reseal_identity
from mcpscan.identity.versions import in_range, is_range
from mcpscan.model.errors import McpscanError
from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.ecosystems import ecosystem_of, ecosystems
from mcpscan.rulebook.runners import runners

# Stands for the kind of an identity whose registry is not known.
ANY_REGISTRY = "package"
_OTHER_KINDS = ("url", "local", "module", "command", "connector", "inprocess")
_NAME_AND_VERSIONS = lazy_pattern(
    r"(?P<name>@?[\w.*/:~+-]*[\w*/])(?:\[[A-Za-z][\w, -]*\])?"
    r"(?:\s*@\s*(?P<after_at>\S.*)|\s*(?P<after_sign>[<>=!~^\[(].*)|\s+(?P<after_space>v?[0-9].*))?",
    re.ASCII,
)
_HASH = lazy_pattern(r"(?:sha256:)?[0-9a-f]{7,64}")
_USAGE = "write a package as NAME, NAME@VERSION or NAME@RANGE, such as 'npm:mcp-remote@<0.1.16'"


class Spec(NamedTuple):
    # None for a bare name, which is sought in every ecosystem.
    kind: str | None
    name: str
    # A version or a range. None stands for every version.
    versions: str | None = None

    def __str__(self) -> str:
        kind, versions = self.kind and f"{self.kind}:", self.versions and f"@{self.versions}"
        return f"{kind or ''}{self.name}{versions or ''}"

    def names(self, identity: str) -> bool:
        """Whether `identity` is this package, a part of it, or a module or command of it."""
        kind, _, name = identity.partition(":")
        if kind == ANY_REGISTRY:
            return any(self.names(f"{other}:{name}") for other in ecosystems())
        if self.kind in (None, kind):
            wanted, name = comparable(kind, self.name), comparable(kind, name)
            if fnmatchcase(name, wanted.replace("[", "[[]")) or _is_part_of(kind, name, wanted):
                return True
            # An artifact, an image or a repository is often named without its owner.
            if kind in ("maven", "oci", "go", "git") and name.endswith(f"/{wanted}"):
                return True
        kinds = [self.kind] if self.kind else ecosystems()
        return kind in ("module", "command") and any(
            provides(f"{other}:{comparable(other, self.name)}", identity) for other in kinds
        )

    def includes(self, package: str, version: str | None) -> bool | None:
        """None where that can't be told, as for a version that is a range or a tag."""
        if self.versions is None:
            return True
        if version and _HASH.fullmatch(self.versions) and _HASH.fullmatch(version):
            mine, theirs = (text.removeprefix("sha256:") for text in (self.versions, version))
            return mine.startswith(theirs) or theirs.startswith(mine)
        if not is_range(package, self.versions):
            return True if version == self.versions else None
        return in_range(package, version, self.versions)


def comparable(kind: str, name: str) -> str:
    """One spelling for all that a registry takes to be the same name."""
    if kind == "pypi":
        return normal_pypi_name(name)
    if kind == "oci":
        for prefix in runners().default_image_prefixes:
            name = name.removeprefix(prefix)
    if ecosystem := ecosystem_of(kind):
        name = name.replace(ecosystem.separator, "/")
    return name.casefold().rstrip("/")


def _is_part_of(kind: str, name: str, whole: str) -> bool:
    """A Go package lies in its module, and a URL under its host or a shorter path."""
    if kind == "url" and "://" not in whole:
        name = name.partition("://")[2]
    return kind in ("go", "url") and f"{name}/".startswith(f"{whole}/")


def parse_spec(text: str) -> Spec:
    """Raises McpscanError. It quotes nothing, since a pasted URL may hold a credential."""
    text = " ".join(text.split())
    if text.startswith("pkg:"):
        text = _from_purl(text)
    kind, colon, rest = text.partition(":")
    if rest.startswith("//"):
        kind, rest = "url", text
    kind = kind.lower()
    if colon and kind in _OTHER_KINDS and rest:
        return Spec(kind, reseal_identity(f"{kind}:{rest}").partition(":")[2] or rest)
    kinds = {e.purl: name for name, e in ecosystems().items()} | {k: k for k in ecosystems()}
    known = kinds.get(kind) if colon else None
    found = _NAME_AND_VERSIONS.fullmatch(rest.strip() if known else text)
    if found is None:
        raise McpscanError(_USAGE)
    name = found["name"]
    versions = found["after_at"] or found["after_sign"] or found["after_space"]
    if versions is None and (tagged := re.fullmatch(r"(.+):(v?[0-9][\w.+-]*|latest)", name)):
        name, versions = tagged.groups()
    if known is None and re.match(r"[A-Za-z]+:(?![0-9]+/)", name):
        raise McpscanError(f"an identity starts with one of {':, '.join(ecosystems())}: or url:")
    return Spec(known, name, _checked(known, versions))


def _checked(kind: str | None, versions: str | None) -> str | None:
    if versions in (None, "*"):
        return None
    assert versions is not None
    is_tag = kind in ("oci", "git") and re.fullmatch(r"[\w./-]+", versions)
    kinds = [kind] if kind else ecosystems()
    if is_tag or _HASH.fullmatch(versions) or any(is_range(k, versions) for k in kinds):
        return versions
    raise McpscanError(f"that is no version or range of versions: {_USAGE}")


def _from_purl(purl: str) -> str:
    kind, _, rest = re.split("[?#]", purl.removeprefix("pkg:"))[0].partition("/")
    return f"{kind}:{'github.com/' * (kind == 'github')}{unquote(rest)}"

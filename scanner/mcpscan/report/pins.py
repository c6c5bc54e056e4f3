"""Which packages a connection fetches, and whether at an exact version."""

import re
from collections.abc import Iterator

from mcpscan.identity.naming import provides
from mcpscan.model.records import Evidence
from mcpscan.rulebook.catalog import catalog

_PACKAGE_KINDS = ("npm:", "pypi:", "oci:", "go:", "git:")
_HASH = r"sha256:[0-9a-f]{64}|[0-9a-f]{7,40}"
_THREE_PARTS = r"[=v]{0,2}[0-9]+\.[0-9]+\.[0-9]+(?:[-+][\w.+-]+)?"
# To npm, Go and image registries, `1.2` moves with each patch release.
_EXACT = {"pypi": r"={0,3}v?[0-9][\w.!+-]*", "npm": _THREE_PARTS}


def packages_of(identity: str, evidence: Evidence) -> Iterator[tuple[str, str | None]]:
    if evidence.bridge:
        yield evidence.bridge, evidence.bridge_version
    if identity.startswith(_PACKAGE_KINDS):
        yield identity, evidence.version
    elif evidence.method == "dependencies" and (known := catalog().server(identity)):
        # The version is that of the package that installs this module or command.
        for package in known.identities:
            if package.startswith(_PACKAGE_KINDS) and provides(package, identity):
                yield package, evidence.version


def is_exact(package: str, version: str | None) -> bool:
    pattern = _EXACT.get(package.partition(":")[0], f"{_THREE_PARTS}|{_HASH}")
    return re.fullmatch(pattern, version or "") is not None

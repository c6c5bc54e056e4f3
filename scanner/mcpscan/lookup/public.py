"""Decides which packages may be named to a service: only those of a public registry."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from mcpscan.extract.npm_scopes import scopes_with_own_registry
from mcpscan.identity.spec import Spec, parse_spec
from mcpscan.model.errors import McpscanError
from mcpscan.report.package_uses import PackageUse
from mcpscan.report.report import Report
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.ecosystems import ecosystem_of
from mcpscan.rulebook.runners import runners


def is_registry_name(identity: str) -> bool:
    """A name with a hidden part, or one that a client would read as a path or a flag, is none."""
    ecosystem = ecosystem_of(identity)
    pattern = ecosystem and ecosystem.name
    return bool(pattern and re.fullmatch(pattern, identity.partition(":")[2], re.ASCII))


def private_list(patterns: Iterable[str]) -> list[Spec]:
    """With what the user's npm and Go already treat as private."""
    try:
        specs = [parse_spec(pattern) for pattern in patterns]
    except McpscanError:
        raise McpscanError("a private package is a name or a glob, such as npm:@acme/*") from None
    modules = filter(None, os.environ.get("GOPRIVATE", "").split(","))
    specs += [Spec("go", module.strip() + tail) for module in modules for tail in ("", "/*")]
    with suppress(OSError, RuntimeError):
        specs += _in_scopes(scopes_with_own_registry((Path.home() / ".npmrc").read_bytes()))
    return specs


def public_identities(
    report: Report, uses: Sequence[PackageUse], private: Sequence[Spec]
) -> set[str]:
    """One use that shows a package to be private keeps its name back everywhere."""
    private = [*private, *_in_scopes(report.coverage.private_scopes)]
    built_here = {name for found in report.definitions for name in found.identities}
    elsewhere = {use.named.identity for use in uses if use.evidence and use.evidence.registry}
    return {
        identity
        for identity in {use.named.identity for use in uses} - elsewhere
        if is_registry_name(identity)
        and (
            _is_well_known(identity) or (identity not in built_here and _has_public_host(identity))
        )
        and not any(spec.names(identity) for spec in private)
    }


def _in_scopes(scopes: Iterable[str]) -> list[Spec]:
    return [Spec("npm", f"{scope}/*") for scope in scopes]


def _is_well_known(identity: str) -> bool:
    return bool(catalog().server(identity) or catalog().sdk_role(identity))


def _has_public_host(identity: str) -> bool:
    """A Go module's name is an address, which may be one inside the company."""
    kind, _, name = identity.partition(":")
    return kind != "go" or name.partition("/")[0] in runners().git_hosts.values()

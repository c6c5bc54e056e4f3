"""Points each server to the definition that builds it, where only one can be meant."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mcpscan.identity.naming import is_local, provides
from mcpscan.model.definitions import Definition
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Edge, Evidence, Place, Server
from mcpscan.report.report import Report

_PORT = lazy_pattern(r"url:[^/]+//[^/]+:([0-9]+)(?:/|$)")
_PACKAGE_KINDS = ("npm:", "pypi:", "go:", "oci:")


def joined(report: Report) -> Report:
    """A server that is already joined stays so, and the rest may find another repository's."""
    if not report.definitions:
        return report
    evidence: dict[str, list[Evidence]] = defaultdict(list)
    for edge in report.edges:
        evidence[edge.server] += edge.evidence
    by_key: dict[str, list[Definition]] = defaultdict(list)
    for definition in report.definitions:
        for key in _keys(definition):
            by_key[key].append(definition)

    def join(server: Server) -> Server:
        candidates = [] if server.definition else by_key.get(_key(server.identity), [])
        definition = _meant(server, candidates, evidence[server.id])
        if definition is None:
            return server
        capabilities = tuple(sorted({*server.capabilities, *definition.capabilities}))
        return replace(server, definition=definition.id, capabilities=capabilities)

    return replace(report, servers=tuple(map(join, report.servers)))


def unknown_tools(report: Report) -> Iterator[Diagnostic]:
    """Calls of a tool that the server's definition lacks, where all of its tools are known."""
    definitions = {definition.id: definition for definition in report.definitions}
    built_by = {server.id: definitions.get(server.definition or "") for server in report.servers}
    for edge in report.edges:
        definition = built_by[edge.server]
        if definition and definition.followed and definition.tools:
            yield from _lacking(edge, definition)


def _lacking(edge: Edge, definition: Definition) -> Iterator[Diagnostic]:
    offered, site = {tool.name for tool in definition.tools}, edge.evidence[0]
    # A test may call a missing tool on purpose.
    for name in edge.tools if not site.test else ():
        # Some clients put the server's name before each tool's.
        if not any(re.fullmatch(rf"(?:.*[_.:/-])?{re.escape(own)}", name) for own in offered):
            message = f"calls the tool {name}, which the server in {definition.path} does not have"
            yield Diagnostic("unknown-tool", site.path, site.line, message)


def _keys(definition: Definition) -> set[str]:
    ports = (f"port:{port}" for port in definition.ports)
    return {*map(_key, definition.identities), *ports, "inprocess:"}


def _key(identity: str) -> str:
    """What a server's identity and a definition's have in common if they mean the same code."""
    if is_local(identity) and (port := _PORT.match(identity)):
        return f"port:{port[1]}"
    return "inprocess:" if identity.startswith("inprocess:") else identity


def _meant(
    server: Server, candidates: Sequence[Definition], evidence: Sequence[Evidence]
) -> Definition | None:
    repositories = {item.repository for item in evidence}
    own = [found for found in candidates if {found.repository} == repositories]
    if not own:
        published = [found for found in candidates if _is_published_as(found, server.identity)]
        return published[0] if len(published) == 1 else None
    if server.identity.startswith("inprocess:"):
        places = {
            place for item in evidence for place in (*item.trace, Place(item.path, item.line))
        }
        made_here = [found for found in own if (found.path, found.line) in places]
        own = made_here or [found for found in own if f"inprocess:{found.name}" == server.identity]
    exact = [found for found in own if server.identity in found.identities]
    return _nearest(exact or own, [item.path for item in evidence])


def _is_published_as(definition: Definition, identity: str) -> bool:
    """Whether another repository can start it so. A path, a port or a bare module it cannot."""
    if identity.startswith((*_PACKAGE_KINDS, "command:")):
        return True
    return identity.startswith("module:") and any(
        provides(own, identity) for own in definition.identities if own.startswith("pypi:")
    )


def _nearest(candidates: Sequence[Definition], users: Iterable[str]) -> Definition | None:
    """The one definition that shares the most folders with a file that uses the server."""
    folders = [posixpath.dirname(path).split("/") for path in users]

    def nearness(definition: Definition) -> int:
        own = posixpath.dirname(definition.path).split("/")
        return max((len(posixpath.commonprefix([own, other])) for other in folders), default=0)

    best = max(map(nearness, candidates), default=0)
    nearest = [definition for definition in candidates if nearness(definition) == best]
    return nearest[0] if len(nearest) == 1 else None

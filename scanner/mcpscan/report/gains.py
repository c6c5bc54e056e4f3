"""What a change newly lets an agent do, in words that follow "the agent can now"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mcpscan.model.definitions import Definition
from mcpscan.report.abilities import usable
from mcpscan.report.links import Link
from mcpscan.report.widening import Mark

_CAPABILITIES = {
    "shell": "run commands",
    "file_read": "read files",
    "file_write": "write files",
    "database": "use a database",
    "network": "reach the network",
    "browser": "drive a browser",
    "messaging": "send messages",
    "cloud": "change cloud resources",
    "payments": "make payments",
}
_UNCLASSIFIED = "use tools whose effects are not known"
_GRANTS = {
    "path": "reach {}",
    "mount": "read and write {}",
    "volume": "read and write the volume {}",
    "read_only_mount": "read {}",
    "read_only_volume": "read the volume {}",
    "writes": "write",
}
_RESTRICTIONS = {"read_only": "write", "no_network": "reach the network", "path": "leave {}"}
_MARKS = {
    "tools_widened": "call more tools",
    "approval_loosened": "call tools without asking",
    "unpinned": "run whichever version is newest",
    "credentials": "use the credential {}",
    "deployed_as": "connect to {}",
}


def capability_words(capabilities: Iterable[str]) -> list[str]:
    return [_CAPABILITIES.get(name, name) for name in capabilities]


def link_words(link: Link, definitions: Mapping[str, Definition]) -> list[str]:
    """All that the link gives."""
    if not link.is_on:
        return []
    capabilities, tools = usable(link.server, definitions, link.uses)
    words = capability_words(capabilities)
    return words if link.server.capabilities or tools else [_UNCLASSIFIED]


def gains_of(
    link: Link, marks: Sequence[Mark], definitions: Mapping[str, Definition]
) -> tuple[str, ...]:
    return tuple(dict.fromkeys(w for mark in marks for w in _words(link, mark, definitions)))


def _words(link: Link, mark: Mark, definitions: Mapping[str, Definition]) -> Iterator[str]:
    if mark.name in ("added", "enabled"):
        yield from link_words(link, definitions)
        yield from _grant_words((g for g in mark.evidence.grants if ":" in g), _GRANTS, "use {}")
    elif mark.name == "grants":
        yield from _grant_words(mark.items, _GRANTS, "run with {}")
    elif mark.name == "restrictions":
        yield from _grant_words(mark.items, _RESTRICTIONS, "run without {}")
    elif mark.name in _MARKS:
        yield from (_MARKS[mark.name].format(item) for item in mark.items or ("",))


def _grant_words(grants: Iterable[str], phrases: Mapping[str, str], other: str) -> Iterator[str]:
    for grant in grants:
        kind, _, value = grant.partition(":")
        yield phrases[kind].format(value) if kind in phrases else other.format(grant)

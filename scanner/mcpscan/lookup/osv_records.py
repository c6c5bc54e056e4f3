"""The OSV record format: which versions of which package a record is about."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import msgspec

from mcpscan.identity.packages import seal_version
from mcpscan.identity.seal import seal_name
from mcpscan.identity.spec import comparable
from mcpscan.identity.versions import ordered
from mcpscan.model.packages import Advisory
from mcpscan.rulebook.ecosystems import ecosystem_of

_MALWARE_PREFIX = "MAL-"
# "Embedded malicious code", by which GitHub's records mark malware.
_MALWARE_WEAKNESS = "CWE-506"
_MAJOR_VERSION = re.compile(r"v[0-9]+")


class _Range(msgspec.Struct):
    type: str
    events: list[dict[str, str]]


class _PackageName(msgspec.Struct):
    ecosystem: str = ""
    name: str = ""


class _Affected(msgspec.Struct):
    package: _PackageName | None = None
    ranges: list[_Range] | None = None
    versions: list[str] | None = None


class _DatabaseSpecific(msgspec.Struct):
    cwe_ids: list[str] | None = None


class Record(msgspec.Struct):
    id: str
    summary: str | None = None
    aliases: list[str] | None = None
    withdrawn: str | None = None
    affected: list[_Affected] | None = None
    database_specific: _DatabaseSpecific | None = None

    @property
    def is_malware(self) -> bool:
        weaknesses = self.database_specific and self.database_specific.cwe_ids
        ids = (self.id, *(self.aliases or ()))
        return _MALWARE_WEAKNESS in (weaknesses or ()) or any(
            name.startswith(_MALWARE_PREFIX) for name in ids
        )

    def keys(self) -> set[tuple[str, str]]:
        return {_key_of(entry) for entry in self.affected or ()}

    def affects(self, identity: str, version: str) -> bool:
        """Raises ValueError if the record's versions are not of the package's ecosystem."""
        release = ordered(identity, version)
        return any(
            not (entry.ranges or entry.versions)
            or any(_is_release(identity, listed, release) for listed in entry.versions or ())
            or any(_is_within(identity, release, events) for events in _ranges(entry))
            for entry in self._entries(identity)
        )

    def advisory(self, identity: str, version: str | None) -> Advisory:
        """What a report keeps of the record. All of it crosses the seal."""
        malware = self.is_malware
        summary = self.summary or ("Malicious code" if malware else "No summary is given")
        return Advisory(
            id=seal_name(self.id),
            summary=seal_name(summary).rstrip("."),
            aliases=tuple(sorted(map(seal_name, self.aliases or ()))),
            malicious=malware,
            fixed=seal_version(self._next_fix(identity, version)) if version else None,
        )

    def _entries(self, identity: str) -> list[_Affected]:
        keys = keys_of(identity)
        return [entry for entry in self.affected or () if _key_of(entry) in keys]

    def _next_fix(self, identity: str, version: str) -> str | None:
        ranges = (events for entry in self._entries(identity) for events in _ranges(entry))
        fixes = [event["fixed"] for events in ranges for event in events if "fixed" in event]
        try:
            later = [fix for fix in fixes if ordered(identity, fix) > ordered(identity, version)]
        except ValueError:
            return None
        return min(later, key=lambda fix: ordered(identity, fix), default=None)


def published_names(identity: str) -> list[str]:
    """The names under which OSV and deps.dev may know it. Empty if they cover no such registry."""
    ecosystem = ecosystem_of(identity)
    kind, _, name = identity.partition(":")
    if ecosystem is None or ecosystem.osv is None:
        return []
    if kind != "go":
        return [name.replace("/", ecosystem.separator)]
    # A Go package's path does not say where its module's ends, unless at a major version.
    parts = name.split("/")
    major = next((n for n, part in enumerate(parts, 1) if _MAJOR_VERSION.fullmatch(part)), None)
    ends = [major] if major else range(min(len(parts), 2), len(parts) + 1)
    return ["/".join(parts[:end]) for end in ends]


def keys_of(identity: str) -> set[tuple[str, str]]:
    ecosystem = ecosystem_of(identity)
    osv = ecosystem.osv or "" if ecosystem else ""
    return {_key(osv, name) for name in published_names(identity)}


def _key_of(entry: _Affected) -> tuple[str, str]:
    package = entry.package or _PackageName()
    return _key(package.ecosystem.strip(), package.name.strip())


def _key(ecosystem: str, name: str) -> tuple[str, str]:
    # `Maven:https://…` names one repository of the ecosystem.
    kind = ecosystem.partition(":")[0].lower()
    return kind, comparable(kind, name)


def _ranges(entry: _Affected) -> Iterator[list[dict[str, str]]]:
    return (found.events for found in entry.ranges or () if found.type != "GIT")


def _is_release(identity: str, listed: str, release: Any) -> bool:
    try:
        return bool(ordered(identity, listed) == release)
    except ValueError:
        return False


def _is_within(identity: str, release: Any, events: list[dict[str, str]]) -> bool:
    """The latest event that the release has reached decides. Events come in any order."""
    bounds = [(kind, version) for event in events for kind, version in event.items()]
    limits = [ordered(identity, v) for kind, v in bounds if kind == "limit" and v != "*"]
    if limits and all(release >= limit for limit in limits):
        return False
    reached = []
    for kind, version in bounds:
        if kind != "limit" and (kind, version) != ("introduced", "0"):
            at = ordered(identity, version)
            if release > at or (release == at and kind != "last_affected"):
                # At one version, a fix comes before an introduction, and that before a last.
                reached.append((at, kind))
    return max(reached)[1] == "introduced" if reached else ("introduced", "0") in bounds


def each_once(advisories: Iterable[Advisory]) -> tuple[Advisory, ...]:
    """Databases file one flaw under several ids. Malware comes first, and lends its id."""
    kept: list[Advisory] = []
    for found in sorted(advisories, key=lambda a: (not a.id.startswith(_MALWARE_PREFIX), a.id)):
        same = next((at for at, other in enumerate(kept) if other.ids & found.ids), None)
        if same is None:
            kept.append(found)
        else:
            first = kept[same]
            aliases = tuple(sorted((first.ids | found.ids) - {first.id}))
            kept[same] = replace(
                first, aliases=aliases, malicious=first.malicious or found.malicious
            )
    return tuple(kept)

"""Asks deps.dev whether a package is deprecated, and for its source's OpenSSF Scorecard."""

import re
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import quote

import msgspec

from mcpscan.identity.seal import seal_name
from mcpscan.lookup.cache import DAY, AnswerCache
from mcpscan.lookup.osv_records import published_names
from mcpscan.lookup.service import Service, ServiceError
from mcpscan.model.packages import Package
from mcpscan.rulebook.ecosystems import ecosystems

_NOT_FOUND = 404
_PROJECT = re.compile(r"\w[\w.-]*(?:/[\w.-]+){1,20}", re.ASCII)


class _Reply(msgspec.Struct, rename="camel"):
    pass


class _VersionKey(_Reply):
    version: str


class _ProjectKey(_Reply):
    id: str


class _RelatedProject(_Reply):
    project_key: _ProjectKey
    relation_type: str = ""


class _Version(_Reply):
    version_key: _VersionKey | None = None
    is_default: bool = False
    is_deprecated: bool | None = None
    related_projects: list[_RelatedProject] | None = None


class _Versions(_Reply):
    versions: list[_Version]


class _Scorecard(_Reply):
    overall_score: Annotated[float, msgspec.Meta(le=10)] = 0.0


class _Project(_Reply):
    scorecard: _Scorecard | None = None


class DepsDev:
    def __init__(self, service: Service, cache: AnswerCache) -> None:
        self._service, self._cache = service, cache

    def described(self, package: Package) -> Package:
        """One with no version is described by the one that installs today. Raises ServiceError."""
        versions = (
            self._version(package, name) for name in published_names(package.identity)[::-1]
        )
        version = next(filter(None, versions), None)
        if version is None:
            return package
        related = (p for p in version.related_projects or () if p.relation_type == "SOURCE_REPO")
        source = next(filter(_PROJECT.fullmatch, (p.project_key.id for p in related)), None)
        project = source and self._get(f"/v3/projects/{quote(source, safe='')}", _Project)
        score = project.scorecard.overall_score if project and project.scorecard else -1
        return replace(
            package,
            checked=(*package.checked, "deps.dev"),
            deprecated=version.is_deprecated,
            source=source and seal_name(source),
            scorecard=round(score, 1) if score >= 0 else None,
        )

    def _version(self, package: Package, name: str) -> _Version | None:
        ecosystem = ecosystems()[package.identity.partition(":")[0]]
        path = f"/v3/systems/{ecosystem.deps}/packages/{quote(name, safe='')}"
        number = package.version and ecosystem.prefix + package.version
        if number is None and (listed := self._get(path, _Versions)):
            defaults = (v.version_key for v in listed.versions if v.is_default and v.version_key)
            number = next((key.version for key in defaults), None)
        found: _Version | None = (
            self._get(f"{path}/versions/{quote(number, safe='')}", _Version) if number else None
        )
        if found == _Version():
            raise ServiceError("sent an empty or malformed reply")
        return found

    def _get(self, path: str, shape: Any) -> Any:
        """None for what deps.dev does not know."""
        key = self._service.address, path
        if (kept := self._cache.get(key, tuple[shape | None], DAY)) is not None:
            return kept[0]
        try:
            answer = self._service.ask(path, shape).body
        except ServiceError as error:
            if error.status != _NOT_FOUND:
                raise
            answer = None
        if answer != _Version():
            self._cache.put(key, [answer])
        return answer

"""What policies are told about packages: the built-in advisories, and those that were looked up."""

from collections.abc import Iterable, Iterator

from mcpscan.identity.versions import in_range
from mcpscan.model.packages import Advisory, Package
from mcpscan.model.records import Place
from mcpscan.policy.subject import IN_A_SCAN, Subject
from mcpscan.report.package_uses import Named, package_uses
from mcpscan.report.report import Report
from mcpscan.rulebook import catalog

_NO_SCORECARD = -1.0


class Advisories:
    def __init__(self, packages: Iterable[Package]) -> None:
        self._looked_up = {package.release: package.advisories for package in packages}

    def of(self, packages: Iterable[Named]) -> tuple[str, ...]:
        """Without the version, so that a step from one affected version to the next is not new."""
        return tuple(dict.fromkeys(text for named in packages for text in self._of(named)))

    def _of(self, named: Named) -> Iterator[str]:
        builtin = builtin_advisories(named.identity, named.version)
        yield from (f"{known.id} in {known.package}: {known.summary}" for known in builtin)
        listed = {known.id for known in builtin}
        for found in self._looked_up.get(named.release, ()) if self._looked_up else ():
            if not (found.malicious or found.ids & listed):
                yield _described(found, named.identity)


def builtin_advisories(identity: str, version: str | None) -> list[catalog.Advisory]:
    known = catalog.catalog().advisories_for(identity) if version else []
    return [a for a in known if any(in_range(identity, version, span) for span in a.affected)]


def _described(advisory: Advisory, identity: str) -> str:
    fix = f" (fixed in {advisory.fixed})" if advisory.fixed else ""
    return f"{advisory.id} in {identity}: {advisory.summary}{fix}"


def package_subjects(report: Report) -> Iterator[Subject]:
    """One for each use of a package that was looked up."""
    packages = {package.release: package for package in report.packages}
    for use in package_uses(report) if packages else ():
        if package := packages.get(use.named.release):
            facts = {
                **IN_A_SCAN,
                "aitool.name": use.server.name if use.server else package.identity,
                "aitool.path": use.path,
                "aitool.test": use.test,
                "aitool.disabled": use.evidence is not None and use.evidence.is_off,
                "agent.name": use.agent.name if use.agent else "",
                # Where there is no server, a finding's id and a suppression go by this.
                "sdk.identity": package.identity,
                "release.identity": package.identity,
                "release.version": package.version or "",
                "release.role": use.named.role,
                "release.malware": tuple(a.id for a in package.advisories if a.malicious),
                "release.deprecated": bool(package.deprecated),
                "release.scorecard": _NO_SCORECARD
                if package.scorecard is None
                else package.scorecard,
            }
            place = Place(use.path, use.line)
            yield Subject("release", facts, place, package.identity, use.agent, use.server)

"""What the look-ups found, and how it is laid over a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mcpscan.lookup.osv_records import each_once
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.packages import LOOKUP_FAILED, NOT_INSPECTED, Package, Release
from mcpscan.report.package_uses import PackageUse, package_uses
from mcpscan.report.report import Report

_ATTEMPTS = {LOOKUP_FAILED: "look up", NOT_INSPECTED: "inspect"}


class Failure(NamedTuple):
    code: str
    # What did not work, and why.
    problem: str


@dataclass(slots=True)
class Answers:
    packages: dict[Release, Package] = field(default_factory=dict)
    # Whether the services were asked, so that their earlier failures no longer stand.
    is_online: bool = False
    # From the packages' own code.
    capabilities: dict[Release, tuple[str, ...]] = field(default_factory=dict)
    failures: dict[Failure, set[Release]] = field(default_factory=lambda: defaultdict(set))

    def note(self, found: Package) -> None:
        """Adds to what is known of the package."""
        self.packages[found.release] = _merged(self.packages.get(found.release), found)

    def added_to(self, report: Report) -> Report:
        """The report may be a part of the one that was asked about. What it knew is kept."""
        uses = list(package_uses(report))
        packages = {package.release: package for package in report.packages}
        gained: dict[str, set[str]] = defaultdict(set)
        for use in uses:
            release = use.named.release
            if release in self.packages:
                packages[release] = _merged(packages.get(release), self.packages[release])
            if use.server and use.server.identity == release.identity:
                gained[use.server.id].update(self.capabilities.get(release, ()))
        servers = (
            replace(server, capabilities=tuple(sorted(gained[server.id] | {*server.capabilities})))
            if gained[server.id]
            else server
            for server in report.servers
        )
        kept = (d for d in report.diagnostics if not (self.is_online and d.code in _ATTEMPTS))
        diagnostics = dict.fromkeys((*kept, *self._diagnostics(uses)))
        return replace(
            report,
            servers=tuple(servers),
            packages=tuple(sorted(packages.values(), key=lambda p: (p.identity, p.version or ""))),
            diagnostics=tuple(diagnostics),
        )

    def _diagnostics(self, uses: Sequence[PackageUse]) -> Iterator[Diagnostic]:
        """One for each cause, placed at the first package that it concerns."""
        for (code, problem), releases in self.failures.items():
            if missed := [use for use in uses if use.named.release in releases]:
                first, others = missed[0], len({use.named.release for use in missed}) - 1
                which = first.named.identity + (f" and {others:,} more" if others else "")
                message = f"could not {_ATTEMPTS[code]} {which}: {problem}"
                yield Diagnostic(code, first.path, first.line, message)


def _merged(old: Package | None, new: Package) -> Package:
    old = old or Package(*new.release)
    return replace(
        new if "deps.dev" in new.checked else old,
        advisories=each_once((*new.advisories, *old.advisories)),
        checked=tuple(sorted({*old.checked, *new.checked})),
    )

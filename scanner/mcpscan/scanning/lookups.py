"""`--advisories` and `--online`: which sources are asked about a report's packages."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated

import msgspec

from mcpscan.documents.validation import check, wanted
from mcpscan.identity.spec import Spec
from mcpscan.lookup.answers import Answers, Failure
from mcpscan.lookup.asking import ask_deps_dev, ask_files, ask_osv
from mcpscan.lookup.cache import DAY, AnswerCache
from mcpscan.lookup.deps_api import DepsDev
from mcpscan.lookup.download import can_download
from mcpscan.lookup.osv_api import Osv
from mcpscan.lookup.osv_files import AdvisoryFiles
from mcpscan.lookup.public import private_list, public_identities
from mcpscan.lookup.service import Service, checked_address
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import Inventory
from mcpscan.model.packages import NOT_INSPECTED, Package, Release
from mcpscan.report.inventory_report import as_report
from mcpscan.report.package_uses import PackageUse, package_uses
from mcpscan.report.report import Report
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.ecosystems import ecosystem_of
from mcpscan.scanning.inspection import inspect_release
from mcpscan.scanning.scanner_digest import scanner_digest
from mcpscan.scanning.settings.user import read_user_settings, user_folder, user_settings_path

_ADDRESSES = {"MCPSCAN_OSV_URL": "https://api.osv.dev", "MCPSCAN_DEPS_URL": "https://api.deps.dev"}


class _OnlineSettings(msgspec.Struct, forbid_unknown_fields=True, rename="kebab"):
    private: list[str] = []
    timeout: Annotated[float, wanted("seconds, above 0 and up to 600", gt=0, le=600)] = 10
    # The most packages that one run downloads in order to classify them.
    max_downloads: Annotated[int, wanted("a whole number, 0 or more", ge=0)] = 50


class Lookups:
    """Made before the work starts, so that a wrong path or setting costs no time."""

    def __init__(
        self,
        advisories: Sequence[str],
        *,
        online: bool,
        private: Iterable[str] = (),
        classify: bool = True,
    ) -> None:
        """Online, `classify` also reads the code of the servers that the catalog lacks."""
        self._classify = classify
        self.files = AdvisoryFiles(advisories) if advisories else None
        self._online = _Online(private) if online else None

    def added_to(self, report: Report) -> Report:
        return self.ask(report).added_to(report)

    def added_to_inventory(self, inventory: Inventory) -> Inventory:
        report = self.added_to(as_report(inventory))
        return replace(inventory, packages=report.packages, diagnostics=report.diagnostics)

    def ask(self, report: Report) -> Answers:
        uses = [use for use in package_uses(report) if ecosystem_of(use.named.identity)]
        releases = list(dict.fromkeys(use.named.release for use in uses))
        answers = Answers({release: Package(*release) for release in releases}, bool(self._online))
        if self.files:
            ask_files(self.files, releases, answers)
        if self._online:
            public = public_identities(report, uses, self._online.private)
            self._online.ask([r for r in releases if r.identity in public], answers)
            if self._classify:
                self._online.classify([u for u in uses if u.named.identity in public], answers)
        return answers


class _Online:
    def __init__(self, private: Iterable[str]) -> None:
        written = read_user_settings().get("online", {})
        check(written, _OnlineSettings, "online", str(user_settings_path()))
        self._settings = msgspec.convert(written, _OnlineSettings)
        self.private: list[Spec] = private_list([*private, *self._settings.private])
        self._cache = AnswerCache(user_folder("cache") / "lookups")
        self._osv, self._deps = (
            checked_address(os.environ.get(variable) or default, variable)
            for variable, default in _ADDRESSES.items()
        )

    def ask(self, releases: Sequence[Release], answers: Answers) -> None:
        with Service(self._osv, self._settings.timeout) as service:
            ask_osv(Osv(service, self._cache), releases, answers)
        with Service(self._deps, self._settings.timeout) as service:
            ask_deps_dev(DepsDev(service, self._cache), releases, answers)

    def classify(self, uses: Sequence[PackageUse], answers: Answers) -> None:
        missing = []
        for release in dict.fromkeys(u.named.release for u in uses if _needs_classifying(u)):
            # A published version never changes, but which one is the newest does.
            lifetime = 365 * DAY if release.version else DAY
            kept = self._cache.get((scanner_digest(), release), tuple[str, ...], lifetime)
            if kept is not None:
                answers.capabilities[release] = kept
            elif not any(found.malicious for found in answers.packages[release].advisories):
                missing.append(release)
        most = self._settings.max_downloads
        problem = f"over the limit of {most:,} downloads in a run (online.max-downloads)"
        answers.failures[Failure(NOT_INSPECTED, problem)].update(missing[most:])
        for release in missing[:most]:
            try:
                answers.capabilities[release] = inspect_release(release).capabilities
                self._cache.put((scanner_digest(), release), answers.capabilities[release])
            except McpscanError as error:
                answers.failures[Failure(NOT_INSPECTED, str(error))].add(release)


def _needs_classifying(use: PackageUse) -> bool:
    server = use.server
    return (
        server is not None
        and server.identity == use.named.identity
        and not (use.test or server.definition or catalog().server(server.identity))
        and can_download(use.named.release)
    )

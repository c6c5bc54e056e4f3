"""Judges a stored report by the operator's settings, policies and advisories, as they are now."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mcpscan.lookup.answers import Answers
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.packages import LOOKUP_FAILED
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.registry.tables import Json
from mcpscan.report.report import Report
from mcpscan.scanning.saved import judged_again
from mcpscan.scanning.settings import Settings

# Approvals expire, and the services learn of new advisories, with no change to any file.
_REVIEW_SECONDS = 3600
_RETRY_SECONDS = 300


class Judge:
    def __init__(
        self, load: Callable[[], Settings] = Settings, watched: Sequence[str] = ()
    ) -> None:
        """`load` reads the files and folders in `watched`, and is called again when they change."""
        self._load, self._watched = load, watched
        self._stamp = self._stamp_of_files()
        self.settings = self._checked_settings()
        # Why the files, as they are now, are not the ones in force.
        self.problem: str | None = None
        self._review_at = time.monotonic() + _REVIEW_SECONDS

    def without_lookups(self) -> "Judge":
        return Judge(lambda: replace(self.settings, lookups=None))

    def renew(self, warn: Callable[[str], None]) -> bool:
        """Reads what has changed. True if every report is to be judged again."""
        stamp = self._stamp_of_files()
        if stamp != self._stamp:
            self._stamp = stamp
            try:
                self.settings, self.problem = self._checked_settings(), None
            except McpscanError as error:
                self.problem = f"{error}; what was read before stays in force"
                warn(self.problem)
        elif time.monotonic() < self._review_at:
            return False
        self._review_at = time.monotonic() + _REVIEW_SECONDS
        return True

    def judged(self, report: Report, earlier: Json | None) -> Report:
        """`earlier` is the last judgement. What cannot be checked now does not pass for fixed."""
        settings = self.settings

        def last() -> Report:
            return Report.from_dict(earlier) if earlier else Report()

        report = settings.looked_up(report)
        if settings.lookups and any(item.code == LOOKUP_FAILED for item in report.diagnostics):
            self._review_at = min(self._review_at, time.monotonic() + _RETRY_SECONDS)
            report = Answers({item.release: item for item in last().packages}).added_to(report)
        try:
            return judged_again(report, replace(settings, lookups=None))
        except McpscanError as error:
            failure = Diagnostic("not-judged", ROOT_PROJECT, None, f"a policy failed: {error}")
            # The agents and servers that they name may have left the report.
            kept = tuple(replace(item, agent=None, server=None) for item in last().findings)
            return replace(report, findings=kept, diagnostics=(*report.diagnostics, failure))

    def _checked_settings(self) -> Settings:
        settings = self._load()
        judged_again(Report(), replace(settings, lookups=None))
        return settings

    def _stamp_of_files(self) -> int:
        return hash(frozenset(stamp for path in self._watched for stamp in _stamps(path)))


def _stamps(path: str) -> Iterator[tuple[str, int, int]]:
    below = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    for file in (path, *below):
        with suppress(OSError):
            status = os.stat(file)
            yield file, status.st_size, status.st_ctime_ns

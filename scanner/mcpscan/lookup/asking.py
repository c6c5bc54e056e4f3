"""Puts each source's answers about releases into one set of answers."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from mcpscan.lookup.answers import Answers, Failure
from mcpscan.lookup.deps_api import DepsDev
from mcpscan.lookup.osv_api import Osv
from mcpscan.lookup.osv_files import AdvisoryFiles
from mcpscan.lookup.osv_records import Record, published_names
from mcpscan.lookup.service import THREADS, ServiceError
from mcpscan.model.packages import LOOKUP_FAILED, Package, Release, Source


def ask_files(files: AdvisoryFiles, releases: Iterable[Release], answers: Answers) -> None:
    for release in (release for release in releases if published_names(release.identity)):
        records = []
        for record in files.about(release.identity):
            try:
                if release.version is None or record.affects(release.identity, release.version):
                    records.append(record)
            except ValueError:
                name = record.advisory(release.identity, None).id
                problem = f"its version can't be compared with those of {name}"
                answers.failures[Failure(LOOKUP_FAILED, problem)].add(release)
                records += [record] if record.is_malware else []
        answers.note(_package(release, records, ("files",)))


def ask_osv(osv: Osv, releases: Sequence[Release], answers: Answers) -> None:
    records, failures = osv.about(releases)
    for release in releases:
        answers.note(_package(release, records[release], () if release in failures else ("osv",)))
    for release, problem in failures.items():
        answers.failures[Failure(LOOKUP_FAILED, f"OSV {problem}")].add(release)


def ask_deps_dev(deps: DepsDev, releases: Sequence[Release], answers: Answers) -> None:
    with ThreadPoolExecutor(THREADS) as threads:
        pending = [threads.submit(deps.described, Package(*release)) for release in releases]
    for release, future in zip(releases, pending, strict=True):
        try:
            answers.note(future.result())
        except ServiceError as error:
            answers.failures[Failure(LOOKUP_FAILED, f"deps.dev {error}")].add(release)


def _package(release: Release, records: list[Record], checked: tuple[Source, ...]) -> Package:
    """With no exact version, any release may have been fetched: malware in one of them counts."""
    telling = (record for record in records if release.version or record.is_malware)
    return Package(*release, tuple(record.advisory(*release) for record in telling), checked)

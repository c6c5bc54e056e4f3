"""Reads a published server without running it."""

from pathlib import Path
from typing import NamedTuple

from mcpscan.extract.published import Published, read_published
from mcpscan.lookup.download import downloaded
from mcpscan.model.packages import Release
from mcpscan.report.report import Report
from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.archive import archive_tree


class Inspected(NamedTuple):
    published: Published
    # The ordinary scan of the package's files, not yet judged.
    report: Report

    @property
    def capabilities(self) -> tuple[str, ...]:
        shipped = (found for found in self.report.definitions if not found.test)
        return tuple(sorted({name for found in shipped for name in found.capabilities}))


def inspect_archive(path: Path) -> Inspected:
    """The package's own settings files are not read, so that it cannot hide a part of itself."""
    tree = archive_tree(path)
    return Inspected(read_published(tree), scan_tree(tree, Settings()))


def inspect_release(release: Release) -> Inspected:
    with downloaded(release) as archive:
        published, report = inspect_archive(archive)
    # Advisories go by the registry's name for it, whatever its manifest claims.
    named = Release(release.identity, release.version or published.release.version)
    return Inspected(published._replace(release=named), report)

"""Reads a published server without running it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mcpscan.extract.published import Published, read_published
from mcpscan.lookup.download import downloaded
from mcpscan.lookup.osv_records import each_once
from mcpscan.model.findings import SEVERITIES
from mcpscan.model.packages import Advisory, Package, Release
from mcpscan.model.records import ROOT_PROJECT, Agent, Edge, Evidence, Server
from mcpscan.policy.advisories import builtin_advisories
from mcpscan.policy.policies import load_policies
from mcpscan.render.inspection import Inspection
from mcpscan.report.report import Report
from mcpscan.scanning.judge import judged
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
    # Advisories go by the registry's name for it, and no manifest can switch them off.
    named = Release(release.identity, release.version or published.release.version)
    return Inspected(published._replace(release=named, is_private=False), report)


def reviewed(inspected: Inspected, settings: Settings) -> Inspection:
    """Judges the servers that it builds, and the package as if an agent were to use it."""
    published, report = inspected
    as_used = judged(settings.looked_up(_use_of(published)), settings, None)
    # The policies on how an agent uses it have nothing to go on.
    rules = {p.id for p in load_policies(settings.policy_files) if p.about_packages}
    own = [replace(f, agent=None, server=None) for f in as_used.findings if f.rule in rules]
    findings = sorted(
        (*own, *judged(report, settings, None).findings),
        key=lambda finding: -SEVERITIES.index(finding.severity),
    )
    package = as_used.packages[0] if as_used.packages else Package(*published.release)
    diagnostics = (*as_used.diagnostics, *report.diagnostics)
    report = replace(report, findings=tuple(findings), diagnostics=diagnostics)
    package = _with_builtin_advisories(package)
    return Inspection(package, published.install_scripts, published.dependencies, report)


def _use_of(published: Published) -> Report:
    (identity, version), manifest = published.release, published.manifest
    registry = "private" if published.is_private else None
    user = Agent("program:.", "reviewer", "program", None, ROOT_PROJECT, manifest, 1)
    server = Server(identity, identity, identity)
    evidence = Evidence("dependencies", "inspect", manifest, 1, version=version, registry=registry)
    edge = Edge(user.id, server.id, 100, (evidence.method,), (), (evidence,))
    return Report((user,), (server,), (edge,))


def _with_builtin_advisories(package: Package) -> Package:
    builtin = (Advisory(a.id, a.summary) for a in builtin_advisories(*package.release))
    return replace(package, advisories=each_once((*builtin, *package.advisories)))

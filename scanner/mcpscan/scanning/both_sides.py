"""Scans a change and its base, and does only once the work that no edit can affect."""

from collections.abc import Collection
from dataclasses import replace

from mcpscan.index.memory import keeping_trees
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import Method
from mcpscan.report.report import Report
from mcpscan.scanning.pipeline import Progress, extraction_by, finished_report, scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import Tree
from mcpscan.tree.history import History
from mcpscan.tree.watching import BaseOnDisk, WatchedTree


@keeping_trees()
def scan_both(
    base: Tree,
    tree: Tree,
    history: History,
    settings: Settings,
    jobs: int,
    progress: Progress | None,
) -> tuple[Report, Report]:
    """The base's report, and the tree's."""
    base = BaseOnDisk(base, tree, history)
    if base.paths != tree.paths:
        # An extractor may ask about any path, and that is not watched.
        before, after = (scan_tree(t, settings, jobs=jobs, progress=progress) for t in (base, tree))
        return before, after
    old: dict[Method, Extraction] = {}
    new: dict[Method, Extraction] = {}

    def extract(
        method: Method, also_edited: Collection[str] = (), is_affected: bool = False
    ) -> None:
        watched = WatchedTree(tree, history, also_edited)
        new[method] = extraction_by(
            method, watched, settings, lambda: new["config_files"], jobs, progress
        )
        if watched.saw_edit or is_affected:
            old[method] = extraction_by(
                method, base, settings, lambda: old["config_files"], jobs, progress
            )
        else:
            # Each report goes on to replace sightings with those of its own deployment files.
            old[method] = replace(new[method], sightings=list(new[method].sightings))

    methods = settings.chosen_methods
    if "config_files" in methods or "code_scan" in methods:
        extract("config_files")
    if "code_scan" in methods:
        configs = old["config_files"], new["config_files"]
        # A definition asks which scripts and modules the configs start.
        extract("code_scan", _edited_keys(*configs), _started(configs[0]) != _started(configs[1]))
    if "dependencies" in methods:
        extract("dependencies")
    return (
        finished_report(base, settings, {m: found for m, found in old.items() if m in methods}),
        finished_report(tree, settings, {m: found for m, found in new.items() if m in methods}),
    )


def _edited_keys(before: Extraction, after: Extraction) -> set[str]:
    """The files and names under which the configs give something else than they did."""

    def whole(sighting: Sighting) -> tuple[Sighting, bytes | None]:
        concealed = sighting.evidence.concealed
        return sighting, concealed.launch if concealed else None

    keys = {found.path for found in set(before.diagnostics) ^ set(after.diagnostics)}
    for entry, _ in set(map(whole, before.sightings)) ^ set(map(whole, after.sightings)):
        keys |= {entry.name or "", entry.evidence.path, *(s.path for s in entry.evidence.trace)}
    return keys


def _started(configs: Extraction) -> set[str]:
    return {s.identity for s in configs.sightings if s.identity.startswith(("local:", "module:"))}

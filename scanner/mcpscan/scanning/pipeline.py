"""The scan: a tree's files in, a report out."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mcpscan.extract.clients import extract_code
from mcpscan.extract.configs import extract_configs, settings_reader
from mcpscan.extract.deployments import add_deployed_values
from mcpscan.extract.manifests import extract_manifests
from mcpscan.extract.npm_scopes import private_scopes
from mcpscan.extract.scripts import add_scripts
from mcpscan.extract.servers import add_servers
from mcpscan.extract.unresolved import unresolved_clients
from mcpscan.index.codebase import Codebase
from mcpscan.index.memory import keeping_trees
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import METHOD_WEIGHTS, Method
from mcpscan.report.merge import merge
from mcpscan.report.report import Coverage, Report
from mcpscan.scanning.ownership import with_owners
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import Tree
from mcpscan.tree.folder import FolderTree
from mcpscan.tree.workers import can_fork, started

Progress = Callable[[int, int], None]
_FEW_FILES = 100


def folder_tree(root: Path, settings: Settings) -> Tree:
    return FolderTree(root, exclude=settings.exclude, always=_is_known_config)


# The hosts' rules and the seal are imported on first use: together a sixth of start-up.
def _is_known_config(path: str) -> bool:
    from mcpscan.rulebook.hosts import is_known_config

    return is_known_config(path)


def _sealed(name: str) -> str:
    from mcpscan.identity.seal import seal_name

    return seal_name(name)


def scan_tree(
    tree: Tree, settings: Settings, *, jobs: int = 1, progress: Progress | None = None
) -> Report:
    by_method = dict(extractions_of(tree, settings, jobs=jobs, progress=progress))
    return finished_report(tree, settings, by_method)


def finished_report(tree: Tree, settings: Settings, by_method: dict[Method, Extraction]) -> Report:
    if settings.live:
        from mcpscan.machine.live import live_extractions

        by_method.update(live_extractions(tree, list(by_method.values()), settings.live))
    report = report_of(tree, settings, list(by_method.values()))
    used = tuple(method for method in METHOD_WEIGHTS if method in by_method)
    return replace(report, coverage=report.coverage._replace(methods=used))


def extractions_of(
    tree: Tree, settings: Settings, *, jobs: int = 1, progress: Progress | None = None
) -> Iterator[tuple[Method, Extraction]]:
    methods = settings.chosen_methods
    fork = jobs > 1 and "code_scan" in methods and len(tree.paths) > _FEW_FILES and can_fork(tree)
    with (
        keeping_trees(),
        started(lambda: _configs(tree, settings), fork=fork) as configs,
        started(
            lambda: extract_manifests(tree), fork=fork and "dependencies" in methods
        ) as manifests,
    ):
        if "config_files" in methods and not fork:
            yield "config_files", configs()
        if "code_scan" in methods:
            yield "code_scan", _code(tree, settings, configs, jobs, progress)
        if "config_files" in methods and fork:
            yield "config_files", configs()
        if "dependencies" in methods:
            yield "dependencies", manifests()


def extraction_by(
    method: Method,
    tree: Tree,
    settings: Settings,
    configs: Callable[[], Extraction],
    jobs: int,
    progress: Progress | None,
) -> Extraction:
    if method == "code_scan":
        return _code(tree, settings, configs, jobs, progress)
    return _configs(tree, settings) if method == "config_files" else extract_manifests(tree)


def _code(
    tree: Tree,
    settings: Settings,
    configs: Callable[[], Extraction],
    jobs: int,
    progress: Progress | None,
) -> Extraction:
    codebase, rules = Codebase(tree, settings_reader(tree)), settings.rule_files
    # Code may load a config, or name a server that one defines.
    code, indexes = extract_code(
        codebase, rule_files=rules, configs=configs, jobs=jobs, progress=progress
    )
    add_servers(indexes, code, configs(), jobs)
    code.diagnostics += unresolved_clients(codebase.sources, [code, configs()])
    return code


def _configs(tree: Tree, settings: Settings) -> Extraction:
    configs = extract_configs(tree, settings.rule_files)
    if "config_files" in settings.chosen_methods and tree.paths:
        from mcpscan.extract.instructions import check_instructions

        add_scripts(tree, configs)
        check_instructions(tree, configs)
    return configs


def report_of(tree: Tree, settings: Settings, extractions: list[Extraction]) -> Report:
    add_deployed_values(tree, extractions)
    listing = Extraction(diagnostics=tree.diagnostics)
    report = merge([listing, *extractions], settings.min_confidence or 0)
    if "capabilities" in settings.gate:
        from mcpscan.policy.labels import labelled

        report = labelled(report, settings.gate, settings.source or "settings")
    return with_owners(replace(report, coverage=_coverage(tree, settings, extractions)), tree)


def _coverage(tree: Tree, settings: Settings, extractions: list[Extraction]) -> Coverage:
    files_read = sum((extraction.files_read for extraction in extractions), Counter[str]())
    return Coverage(
        methods=settings.chosen_methods,
        min_confidence=float(settings.min_confidence or 0),
        files_listed=len(tree.paths),
        files_read=tuple(sorted(files_read.items())),
        settings_file=settings.source,
        exclude=tuple(map(_sealed, settings.exclude)),
        excluded_count=getattr(tree, "excluded_count", 0),
        processes=next((found.processes for found in extractions if found.processes), None),
        private_scopes=private_scopes(tree),
    )

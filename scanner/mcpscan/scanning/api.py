"""`mcpscan.scan`, and the way from a target to a report that it shares with the command line."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from mcpscan.model.errors import McpscanError
from mcpscan.report.report import Report
from mcpscan.scanning.judge import scan_and_judge
from mcpscan.scanning.pipeline import Progress
from mcpscan.scanning.settings.choices import (
    Settings,
    checked_confidence,
    checked_methods,
    read_named_files,
)
from mcpscan.tree.clone import cloned, is_git_url
from mcpscan.tree.folder import check_folder

_Path = str | os.PathLike[str]
_Item = TypeVar("_Item", bound=_Path)
_MAX_DEFAULT_JOBS = 8


def scan(
    path: _Path = ".",
    *,
    methods: Iterable[str] | None = None,
    min_confidence: float | None = None,
    exclude: Iterable[str] = (),
    rules: Iterable[_Path] = (),
    policies: Iterable[_Path] = (),
    base: str | None = None,
    baseline: Report | None = None,
    repo_config: bool = True,
    jobs: int | None = None,
) -> Report:
    """Scans a folder or a git URL. The arguments mean what the flags of `mcpscan scan` mean.

    Raises McpscanError if the scan cannot run. A file that cannot be read is a diagnostic.
    """
    if methods is not None:
        methods = methods if isinstance(methods, str) else list(methods)
    rule_paths = tuple(os.fspath(path) for path in _several(rules))
    policy_paths = tuple(os.fspath(path) for path in _several(policies))
    settings = Settings(
        methods=None if methods is None else checked_methods(methods, "methods"),
        min_confidence=(
            None if min_confidence is None else checked_confidence(min_confidence, "min_confidence")
        ),
        exclude=_several(exclude),
        rule_files=read_named_files(rule_paths),
        policy_files=read_named_files(policy_paths),
        rule_paths=rule_paths,
        policy_paths=policy_paths,
    )
    report, _ = scan_target(
        path, settings, repo_config=repo_config, base=base, baseline=baseline, jobs=jobs
    )
    return report


def _several(items: Iterable[_Item]) -> tuple[_Item, ...]:
    """A lone string is one item, not its letters."""
    return (items,) if isinstance(items, str | os.PathLike) else tuple(items)  # type: ignore[return-value]


def scan_target(
    target: _Path,
    flags: Settings,
    *,
    repo_config: bool,
    base: str | None = None,
    baseline: Report | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> tuple[Report, Settings]:
    """The report, and the settings that it was made under."""
    remote = isinstance(target, str) and is_git_url(target)
    if base is not None and baseline is not None:
        raise McpscanError("give a base revision or a baseline report, not both")
    if base is not None and remote:
        raise McpscanError("a base revision needs a local clone, not a git URL")
    if jobs is not None and jobs < 1:
        raise McpscanError("the number of jobs must be 1 or more")
    with cloned(os.fspath(target)) if remote else _local(target) as root:
        return scan_and_judge(
            root,
            flags,
            repo_config=repo_config and not remote,
            base=base,
            baseline=baseline,
            jobs=jobs or default_jobs(),
            progress=progress,
        )


@contextmanager
def _local(target: _Path) -> Iterator[Path]:
    name = os.fspath(target)
    try:
        check_folder(name)
    except McpscanError as problem:
        # A mistyped URL may hold a credential.
        raise McpscanError(
            f"the target: {problem}" if "://" in name else f"{name}: {problem}"
        ) from None
    yield Path(name)


def default_jobs() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_DEFAULT_JOBS)

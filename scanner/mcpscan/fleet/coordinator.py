"""Hands out the repositories, saves each report as it arrives, and combines them."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mcpscan.fleet.combining import combined
from mcpscan.fleet.saved import read_saved, report_file
from mcpscan.fleet.targets import Target
from mcpscan.fleet.task import Outcome, Task
from mcpscan.model.records import Repository
from mcpscan.report.report import Report
from mcpscan.scanning.settings import Settings

if TYPE_CHECKING:
    from mcpscan.scanning.lookups import Lookups

Runner = Callable[[Sequence[Task]], Generator[tuple[Task, Outcome]]]


class Fleet(NamedTuple):
    report: Report
    unchanged: int


def scan_fleet(
    targets: Sequence[Target],
    settings: Settings,
    *,
    out: Path,
    time_limit: float,
    run: Runner,
    save: Callable[[Mapping[str, bytes]], None],
    on_outcome: Callable[[Target, Outcome], None],
    lookups: "Lookups | None" = None,
) -> Fleet:
    reports: dict[str, Report] = {}
    errors: dict[str, str] = {}
    tasks = []
    for target in targets:
        if saved := read_saved(out, target):
            reports[target.name] = saved.report
        tasks.append(Task(target, settings, time_limit, saved.fingerprint if saved else None))
    unchanged = 0
    with closing(run(tasks)) as outcomes:
        for task, outcome in outcomes:
            if outcome.report:
                save({str(report_file(out, task.target)): outcome.file})
                reports[task.target.name] = outcome.report
            elif outcome.error:
                errors[task.target.name] = outcome.error
            else:
                unchanged += 1
            on_outcome(task.target, outcome)
    parts = [_part(t.name, reports.get(t.name), errors.get(t.name)) for t in targets]
    return Fleet(combined(_looked_up(parts, settings, lookups) if lookups else parts), unchanged)


def _looked_up(
    parts: list[tuple[Repository, Report]], settings: Settings, lookups: "Lookups"
) -> list[tuple[Repository, Report]]:
    """Asked once for all, and on every run: an unchanged repository may have a new advisory."""
    from mcpscan.scanning.saved import with_new_findings

    informed = replace(settings, lookups=lookups.ask(combined(parts)))
    return [(repository, with_new_findings(report, informed)) for repository, report in parts]


def _part(name: str, report: Report | None, error: str | None) -> tuple[Repository, Report]:
    """A host that is down for an hour must not take its repositories out of the inventory."""
    if report is None:
        return Repository(name, None, "failed", error), Report()
    return Repository(
        name, report.repositories[0].commit, "stale" if error else "ok", error
    ), report

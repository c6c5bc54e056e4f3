"""Hands out the repositories, saves each report as it arrives, and combines them."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from mcpscan.fleet.combining import combined
from mcpscan.fleet.saved import read_saved, report_file
from mcpscan.fleet.targets import Target
from mcpscan.fleet.task import Outcome, Task
from mcpscan.model.records import Repository
from mcpscan.report.report import Report
from mcpscan.scanning.settings import Settings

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
    return Fleet(combined(parts), unchanged)


def _part(name: str, report: Report | None, error: str | None) -> tuple[Repository, Report]:
    """A host that is down for an hour must not take its repositories out of the inventory."""
    if report is None:
        return Repository(name, None, "failed", error), Report()
    return Repository(
        name, report.repositories[0].commit, "stale" if error else "ok", error
    ), report

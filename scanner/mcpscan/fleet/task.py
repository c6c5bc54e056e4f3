"""The scan of one repository, as a worker process does it."""

from dataclasses import replace
from typing import NamedTuple

from mcpscan.fleet.checkout import checked_out
from mcpscan.fleet.fingerprints import digest, folder_digest, settings_digest
from mcpscan.fleet.saved import saved_form
from mcpscan.fleet.targets import Target
from mcpscan.fleet.workers import WorkerLost, Workers
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import Repository
from mcpscan.report.report import Report
from mcpscan.scanning.judge import scan_and_judge
from mcpscan.scanning.settings import Settings
from mcpscan.tree.clone import is_git_url, remote_head


class Task(NamedTuple):
    target: Target
    settings: Settings
    time_limit: float
    # That of the saved report, if there is one.
    fingerprint: str | None


class Outcome(NamedTuple):
    """With neither a report nor an error, the repository is unchanged."""

    report: Report | None = None
    # Made by the worker, since the coordinator does not run in parallel.
    file: bytes = b""
    error: str | None = None
    lost_a_worker: bool = False


def attempt(task: Task, workers: Workers) -> Outcome:
    """A lost worker may be no fault of the repository's, so that gets a second try."""
    lost = False
    while True:
        try:
            return workers.call(_scan, task, task.time_limit)._replace(lost_a_worker=lost)
        except McpscanError as error:
            if lost or not isinstance(error, WorkerLost):
                return Outcome(error=str(error))
            lost = True


def _scan(task: Task) -> Outcome:
    target, settings = task.target, task.settings
    remote = is_git_url(target.location)

    def fingerprint(commit: str | None, files: str | None = None) -> str:
        return digest(settings_digest(settings), commit, files)

    if remote and task.fingerprint:
        head = remote_head(target.location)
        if head and fingerprint(head) == task.fingerprint:
            return Outcome()
    with checked_out(target.location, task.time_limit) as (root, commit):
        current = fingerprint(commit, None if remote else folder_digest(root, settings))
        if current == task.fingerprint:
            return Outcome()
        report, _ = scan_and_judge(root, settings, repo_config=False)
    report = replace(report, repositories=(Repository(target.name, commit, "ok"),))
    return Outcome(_without_concealed(report), saved_form(report, target, current))


def _without_concealed(report: Report) -> Report:
    """What the seal hides stays in this process: the outcome may cross a network."""
    edges = (
        replace(edge, evidence=tuple(replace(item, concealed=None) for item in edge.evidence))
        for edge in report.edges
    )
    return replace(report, edges=tuple(edges))

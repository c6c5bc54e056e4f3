"""Tells which of a report's repositories a path lies in."""

from mcpscan.model.records import ROOT_PROJECT, Repository
from mcpscan.report.report import Report
from mcpscan.tree.layout import folders_above


class Repositories:
    """The report of a plain scan has one, named `.`."""

    def __init__(self, report: Report) -> None:
        self.all = report.repositories or (Repository(ROOT_PROJECT, None, "ok"),)
        self._names = {repository.name for repository in self.all}

    def name_of(self, path: str) -> str:
        """Only a report of several starts each path with a repository's name."""
        starts = (path, *folders_above(path))
        return next((start for start in starts if start in self._names), self.all[0].name)

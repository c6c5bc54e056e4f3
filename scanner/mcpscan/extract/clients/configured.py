"""Servers that a config file defines, for the code that loads the file or names them."""

from collections.abc import Iterable, Sequence

from mcpscan.model.extraction import Sighting
from mcpscan.model.records import Place
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import folders_above


class Configured:
    def __init__(self, sightings: Iterable[Sighting], tree: Tree) -> None:
        self._tree = tree
        self._by_path: dict[str, dict[tuple[int, str], Sighting]] = {}
        self._by_name: dict[str | None, list[Sighting]] = {}
        for sighting in sightings:
            evidence = sighting.evidence
            self._by_path.setdefault(evidence.path, {})[evidence.line, sighting.identity] = sighting
            self._by_name.setdefault(sighting.name, []).append(sighting)

    def in_file(self, path: str) -> list[Sighting]:
        self._tree.depends_on(path)
        return list(self._by_path.get(path, {}).values())

    def passed_through(self, trace: Sequence[Place], identity: str) -> Sighting | None:
        """The config entry that a value was read from."""
        for path in dict.fromkeys(place.path for place in trace):
            if entries := [entry for entry in self.in_file(path) if entry.identity == identity]:
                lines = [place.line for place in trace if place.path == path]
                return min(entries, key=lambda s: min(abs(s.evidence.line - n) for n in lines))
        return None

    def named(self, name: str, dialects: Sequence[str], user: str) -> Sighting | None:
        """The server of that name in the nearest config above the file, else in its project."""
        self._tree.depends_on(name)
        rules = {f"config.{dialect}" for dialect in dialects}
        entries = [s for s in self._by_name.get(name, ()) if s.evidence.rule in rules]
        for folder in folders_above(user):
            for sighting in entries:
                holder = sighting.evidence.path.rpartition("/")[0]
                outer, _, last = holder.rpartition("/")
                if holder == folder or (last.startswith(".") and outer == folder):
                    return sighting
        return next(
            (entry for entry in entries if entry.project == self._tree.project_of(user)), None
        )

    def of_project(self, project: str, dialects: Sequence[str]) -> list[Sighting]:
        rules = {f"config.{dialect}" for dialect in dialects}
        # Any entry that a change adds would be one of them.
        for path in self._tree.paths:
            if (
                path.endswith((".properties", ".yml", ".yaml", ".json"))
                and self._tree.project_of(path) == project
            ):
                self._tree.depends_on(path)
        entries = (entry for named in self._by_name.values() for entry in named)
        return [
            entry
            for entry in entries
            if entry.project == project and entry.evidence.rule in rules and not entry.evidence.test
        ]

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
            entries = [sighting for sighting in self.in_file(path) if sighting.identity == identity]
            lines = [place.line for place in trace if place.path == path]
            if entries:
                return min(entries, key=lambda s: min(abs(s.evidence.line - n) for n in lines))
        return None

    def named(self, name: str, dialects: Sequence[str], user: str) -> Sighting | None:
        """The server of that name in the nearest config at or above the file that names it."""
        self._tree.depends_on(name)
        rules = {f"config.{dialect}" for dialect in dialects}
        entries = [s for s in self._by_name.get(name, ()) if s.evidence.rule in rules]
        for folder in folders_above(user):
            for sighting in entries:
                holder = sighting.evidence.path.rpartition("/")[0]
                outer, _, last = holder.rpartition("/")
                if holder == folder or (last.startswith(".") and outer == folder):
                    return sighting
        return None

"""Follows routes through a parsed document."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from mcpscan.documents import LinedDict, LinedList
from mcpscan.rulebook.routes import Condition, Route

Slot = tuple[int, str | int | None]


class Hit(NamedTuple):
    value: Any
    line: int
    # Its key or index in `parent`.
    key: str | int | None = None
    parent: object = None
    # The map keys that each `*` on the way stood for.
    wild_keys: tuple[str, ...] = ()

    @property
    def slot(self) -> Slot:
        """Tells two places apart even if a YAML alias gave them the same value."""
        return id(self.parent), self.key


class Walker:
    """For one document: it remembers what `**` found, as many routes start with it."""

    def __init__(self) -> None:
        self._maps: dict[int, list[Hit]] = {}

    def follow(self, start: Hit, route: Route) -> list[Hit]:
        hits = [start]
        for key, conditions in route:
            if key == "**":
                hits = [below for hit in hits for below in self._maps_below(hit)]
            elif key == "*":
                hits = [child for hit in hits for child in children(hit)]
            elif key:
                hits = [
                    Hit(hit.value[key], hit.value.key_lines[key], key, hit.value, hit.wild_keys)
                    for hit in hits
                    if isinstance(hit.value, LinedDict) and key in hit.value
                ]
            for condition in conditions:
                hits = [hit for hit in hits if _holds(condition, hit.value)]
        return hits

    def follow_all(self, start: Hit, routes: Iterable[Route]) -> list[Hit]:
        return [hit for route in routes for hit in self.follow(start, route)]

    def texts(self, start: Hit, routes: Iterable[Route]) -> list[str]:
        hits = self.follow_all(start, routes)
        return [hit.value for hit in hits if hit.value and isinstance(hit.value, str)]

    def setting(self, start: Hit, routes: Iterable[Route]) -> str | None:
        return self.placed_setting(start, routes)[0]

    def placed_setting(self, start: Hit, routes: Iterable[Route]) -> tuple[str | None, int]:
        """The first text found, and its line. A switch that is on goes by its key."""
        for hit in self.follow_all(start, routes):
            if hit.value is True:
                return str(hit.key), hit.line
            if hit.value and isinstance(hit.value, str):
                return hit.value, hit.line
        return None, start.line

    def _maps_below(self, start: Hit) -> list[Hit]:
        if id(start.value) not in self._maps:
            found, pending = [], [start]
            while pending:
                hit = pending.pop()
                if isinstance(hit.value, LinedDict):
                    found.append(hit)
                pending += reversed(children_where(hit, _is_container))
            self._maps[id(start.value)] = found
        return self._maps[id(start.value)]


def children(hit: Hit) -> Iterator[Hit]:
    parent = hit.value
    if isinstance(parent, LinedDict):
        for key, value in parent.items():
            yield Hit(value, parent.key_lines[key], key, parent, (*hit.wild_keys, key))
    elif isinstance(parent, LinedList):
        for index, value in enumerate(parent):
            yield Hit(value, parent.item_lines[index], index, parent, hit.wild_keys)


def children_where(hit: Hit, is_wanted: Callable[[object], bool]) -> list[Hit]:
    """For a walk of a whole document, which passes over most values."""
    parent = hit.value
    if isinstance(parent, LinedDict):
        lines = parent.key_lines
        return [Hit(v, lines[key], key, parent) for key, v in parent.items() if is_wanted(v)]
    if isinstance(parent, LinedList):
        return [
            Hit(value, parent.item_lines[index], index, parent, hit.wild_keys)
            for index, value in enumerate(parent)
            if is_wanted(value)
        ]
    return []


def _is_container(value: object) -> bool:
    return isinstance(value, (dict, list))


def _holds(condition: Condition, value: object) -> bool:
    if condition.key:
        if not isinstance(value, dict):
            return False
        for key in [condition.key] if condition.key in value else condition.key.split("."):
            if not isinstance(value, dict) or key not in value:
                return condition.absent
            value = value[key]
    if not condition.globs:
        return not condition.absent
    text = str(value).lower() if isinstance(value, int | float) else value
    return isinstance(text, str) and any(fnmatchcase(text, glob) for glob in condition.globs)

"""How a dialect says where in a document something stands. docs/configs.md has the syntax."""

from functools import cache
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern

_STEP = lazy_pattern(r'(?:"(?P<quoted>[^"]+)"|(?P<key>[^]["."]*))(?P<tests>(?:\[[^]]+\])*)(?:\.|$)')
_WILDCARD = lazy_pattern(r"[*?]")


class Condition(NamedTuple):
    """`[key]`, `[!key]`, `[key=a|b*]`, or `[=a]` for the value itself. A key may be dotted."""

    key: str
    globs: tuple[str, ...]
    absent: bool


class Step(NamedTuple):
    # "" stays in place, "*" is each child, and "**" each map at or below this place.
    key: str
    conditions: tuple[Condition, ...]


Route = tuple[Step, ...]


class Clue(NamedTuple):
    """One of these words is in the bytes of any file that a route can match."""

    words: tuple[str, ...]
    is_key: bool
    # For a key: its value starts with one of these.
    values: tuple[str, ...] = ()


@cache
def route_of(written: str) -> Route:
    steps, position = [], 0
    while written != "." and position < len(written):
        match = _STEP.match(written, position)
        if match is None or not (match["quoted"] or match["key"] or match["tests"]):
            raise ValueError(f"not a route: {written}")
        tests = match["tests"][1:-1].split("][") if match["tests"] else []
        steps.append(Step(match["quoted"] or match["key"], tuple(map(_condition, tests))))
        position = match.end()
    return tuple(steps)


def routes_of(written: str | list[str]) -> tuple[Route, ...]:
    return tuple(map(route_of, [written] if isinstance(written, str) else written))


def clues_of(route: Route) -> list[Clue]:
    clues = []
    for step in route:
        if step.key not in ("", "*", "**"):
            clues.append(Clue((step.key,), is_key=True))
        for key, globs, absent in step.conditions:
            if key and not absent:
                starts = tuple(_WILDCARD.split(glob)[0] for glob in globs)
                clues.append(Clue((key.rpartition(".")[2],), True, starts))
            if globs:
                words = tuple(max(_WILDCARD.split(glob), key=len) for glob in globs)
                clues.append(Clue(words, is_key=False))
    return clues


def _condition(written: str) -> Condition:
    key, equals, globs = written.partition("=")
    return Condition(key.lstrip("!"), tuple(globs.split("|")) if equals else (), key[:1] == "!")

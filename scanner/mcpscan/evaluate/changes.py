"""A value, with the stores that were made to it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import combinations, starmap

from mcpscan.evaluate import branches, paths
from mcpscan.evaluate.collections import changed_value, spread
from mcpscan.evaluate.values import (
    NO_FRAME,
    UNKNOWN_TEXT,
    Change,
    Map,
    Member,
    Object,
    Repeated,
    Seq,
    Value,
    is_absent,
    is_hole,
    is_opaque,
    text_of,
)
from mcpscan.languages import ir


def with_changes(value: Value, changes: Sequence[Change]) -> Value:
    additions = [c for c in changes if not c.path and c.store.kind != "merge"]
    if isinstance(value, Seq):
        # A list of a fixed length is filled with `list[i] = item`.
        additions += [c for c in changes if len(c.path) == 1 and isinstance(c.path[0], ir.Name)]
    elif additions and (is_absent(value) or is_opaque(value)) and not _is_library_object(value):
        value = Seq([spread(value)])
    if isinstance(value, Seq):
        return _appended(value, additions)
    if isinstance(value, str) and "://" in value:
        return _with_pathname(value, changes)
    if is_absent(value):
        value = Map((), NO_FRAME)
    elif is_hole(value):
        value = Member(value)
    return value.changed(changes) if isinstance(value, Object) else value


def _with_pathname(url: str, changes: Sequence[Change]) -> str:
    for change in changes:
        if change.path and getattr(change.path[0], "value", "") == "pathname":
            path = getattr(ir.lowered(change.store.value), "value", None)
            origin = text_of(paths.part(url, "origin"))
            url = paths.append(origin, path if isinstance(path, str) else UNKNOWN_TEXT)
    return url


def _is_library_object(value: Value) -> bool:
    return isinstance(value, Object) and value.origin is not None


def _appended(seq: Seq, additions: Sequence[Change]) -> Seq:
    applied = {change.event for change in seq.changes}
    items, turns = list(seq.items), _one_for_each_turn(additions)
    for change in (c for c in additions if c.event not in applied):
        expr, frame = changed_value(change)
        if change.store.kind == "prepend":
            items.insert(0, (expr, frame))
        elif not change.certain and (turn := turns.get(_loop_of(change))):
            items += [(_repeated(turn), frame)] if change is turn[0] else []
        else:
            items.append((ir.Spread(expr) if change.store.kind == "extend" else expr, frame))
    longer = Seq(items)
    longer.changes = (*seq.changes, *additions)
    return longer


def _loop_of(change: Change) -> Hashable:
    return next((g.key for g in branches.chain(change.store.guard) if g.test is None), None)


def _one_for_each_turn(additions: Sequence[Change]) -> dict[Hashable, list[Change]]:
    """The additions of each loop whose turns make at most one of them.

    Items that one loop adds in turn, as `-e` and a name are, only make sense together.
    """
    by_loop: dict[Hashable, list[Change]] = {}
    for change in additions:
        by_loop.setdefault(_loop_of(change), []).append(change)
    return {
        loop: same
        for loop, same in by_loop.items()
        if loop is not None
        and all(c.store.kind == "append" and c.frame is same[0].frame for c in same)
        and all(starmap(_exclude, combinations(same, 2)))
    }


def _exclude(one: Change, other: Change) -> bool:
    taken = {guard.key: guard.taken for guard in branches.chain(one.store.guard)}
    return branches.rules_out(taken, branches.chain(other.store.guard))


def _repeated(turn: list[Change]) -> Repeated:
    options = [ir.When(change.store.guard, change.store.value) for change in turn]
    return Repeated(ir.Either(options), turn[0].since)

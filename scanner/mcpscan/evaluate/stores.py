"""What a key of an object is, once the stores and merges made to the object are counted."""

from collections.abc import Sequence

from mcpscan.evaluate import branches, collections
from mcpscan.evaluate.changes import with_changes
from mcpscan.evaluate.choices import DIRECT, joined, through
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    MISSING,
    Change,
    Member,
    Results,
    Unwritten,
    Value,
    is_absent,
    is_hole,
    is_opaque,
    only,
    text_of,
)


def changed(ev: Evaluator, results: Results, key: str | int, changes: Sequence[Change]) -> Results:
    options: list[branches.Option] = [(results, [DIRECT])]
    deeper: list[Change] = []
    for change in changes:
        if not change.path:
            if change.store.kind == "merge":
                merges = ev.values(*collections.changed_value(change))
                merged = from_spread(ev, change.store.value, merges, key)
                if given := [r for r in merged if not is_absent(r[0])]:
                    if change.certain and not any(is_opaque(v) for v, _ in given):
                        options = _where_unset(options, merged)
                    options.append((given, [DIRECT]))
            continue
        keys = ev.values(change.path[0], change.frame)
        routes = [via for written, via in keys if written == key or is_opaque(written)]
        if not routes:
            continue
        if len(change.path) > 1 or change.store.kind != "set":
            deeper.append(change._replace(path=change.path[1:]))
            continue
        stored = ev.values(*collections.changed_value(change))
        place = change.frame.scope.module.place(change.store.at)
        if change.certain and stored and len(keys) == 1 and keys[0][0] == key:
            options, deeper = [], []
        options.append((joined(stored, through(place)), routes))
    results = branches.any_of(ev, options)
    return [(with_changes(v, deeper), via) for v, via in results] if deeper else results


def _where_unset(options: list[branches.Option], merged: Results) -> list[branches.Option]:
    """Earlier values last only where what is merged in lacks the key."""
    unset = branches.distinct([via.picks_only() for value, via in merged if is_absent(value)])
    return [
        (results, kept)
        for results, routes in options
        if (kept := [both for route in routes for via in unset if (both := route.join(via))])
    ]


def from_spread(ev: Evaluator, outer: object, spread: Results, key: str | int) -> Results:
    def read(source: Value) -> Results:
        found = ev.get(source, key)
        return [
            (
                Unwritten(text_of(v))
                if is_opaque(source) and (is_hole(v) or isinstance(v, Member))
                else v,
                via,
            )
            for v, via in found
        ]

    return collections.read_spread(ev, (outer, key), spread, read) or only(MISSING)

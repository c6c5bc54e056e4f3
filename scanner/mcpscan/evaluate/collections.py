"""Lists and maps: their elements and their entries."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from mcpscan.evaluate import classes
from mcpscan.evaluate.choices import DIRECT, Choices, Pairing, joined, one_route_each
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_EXACT_ROUTES
from mcpscan.evaluate.list_forms import fewer_forms, turns
from mcpscan.evaluate.values import (
    MISSING,
    NO_FRAME,
    NOT_FOLLOWED,
    UNKNOWN_TEXT,
    Change,
    ClassValue,
    Computed,
    External,
    Frame,
    Instance,
    Lazy,
    Map,
    Member,
    Object,
    Repeated,
    Results,
    Seq,
    T,
    Value,
    for_each,
    is_absent,
    is_hole,
    is_opaque,
    later,
    likeness_of,
    only,
    ready,
)
from mcpscan.languages import ir
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole, hole, hole_reasons


class Entry(NamedTuple):
    key: Value
    value: Lazy
    place: Place | None
    # The key's expression, if it comes from afar and `key` only stands in for it.
    far_key: Lazy | None = None


def map_of(ev: Evaluator, fields: Mapping[str, Lazy]) -> Map:
    pairs = [ir.Pair(ir.Const(key), deferred(ev, lazy), -1) for key, lazy in fields.items()]
    return Map(pairs, NO_FRAME)


def deferred(ev: Evaluator, lazy: Lazy) -> ir.Expr:
    return Computed(lambda: ev.values(*lazy))


def spread(value: Value) -> Lazy:
    return ir.Spread(ready(value)[0]), NO_FRAME


def flattened(lists: Seq) -> Seq:
    return Seq([(ir.Spread(expr), frame) for expr, frame in lists.items])


def merged(*maps: Value) -> Map:
    whole = Map([ir.Pair(None, ready(value)[0], -1) for value in maps], NO_FRAME)
    whole.parts = tuple(map(likeness_of, maps))
    return whole


def merged_any(parts: Sequence[Results]) -> Map:
    """One map for every way to merge the parts, whose number grows as their product."""
    whole = Map([ir.Pair(None, Computed(part.copy), -1) for part in parts], NO_FRAME)
    whole.parts = tuple(
        tuple((likeness_of(value), frozenset(via.picks.items())) for value, via in part)
        for part in parts
    )
    return whole


def part_of(value: Value) -> Value:
    """Some element of a collection that can't be looked into."""
    return value if is_hole(value) else Member(value) if isinstance(value, Object) else UNKNOWN_TEXT


def read_spread(
    ev: Evaluator, outer: object, inner: Results, read: Callable[[Value], list[tuple[T, Choices]]]
) -> list[tuple[T, Choices]]:
    """Reads each value that is spread or merged into `outer`."""
    return for_each(inner, lambda value: ev.unless_inside((outer, value), partial(read, value)))


def elements(ev: Evaluator, value: Value) -> list[tuple[Lazy, Choices]]:
    """Everything that may be in a collection. A map gives its keys."""
    if isinstance(value, Map):
        return [(_key_of(ev, entry), via) for entry, via in rough_entries(ev, value)]
    if isinstance(value, ClassValue):
        # Only an enum's class can be looped over.
        bindings = value.node.scope.filled().bindings
        names = [name for name in bindings if not isinstance(bindings[name][-1].value, ir.Function)]
        return [(looked_up(ev, value, name), DIRECT) for name in names]
    if not isinstance(value, Seq):
        return [] if is_absent(value) else [(ready(part_of(value)), DIRECT)]
    ev.step(len(value.items))
    if not any(isinstance(expr, ir.Spread) for expr, _ in value.items):
        return [(item, DIRECT) for item in value.items]
    return _listed_once(ev, ("elements", value.likeness()), partial(_spread_elements, ev, value))


def _spread_elements(ev: Evaluator, seq: Seq) -> list[tuple[Lazy, Choices]]:
    found: list[tuple[Lazy, Choices]] = []
    for item in seq.items:
        if isinstance(item[0], ir.Spread):
            # After `if x: list = [*list, y]`, both forms of the list have the earlier items.
            inner = for_each(ev.values(*item), partial(elements, ev))
            found += one_route_each(inner, lambda lazy: lazy)
        else:
            found.append((item, DIRECT))
    ev.step(len(found))
    return found


class _Listing(Object):
    def __init__(self, found: list[Any]) -> None:
        self.found = found


def _listed_once(ev: Evaluator, key: Hashable, compute: Callable[[], list[T]]) -> list[T]:
    """As `ev.once`, for a list of other things than values."""
    results = ev.once(key, lambda: only(_Listing(compute())))
    return [one for value, _ in results if isinstance(value, _Listing) for one in value.found]


def element_values(ev: Evaluator, value: Value) -> Results:
    return [r for lazy, via in elements(ev, value) for r in joined(ev.values(*lazy), via)]


def layouts(ev: Evaluator, value: Value) -> list[tuple[list[Lazy], Choices]]:
    """Each order of items that a list can have, with its spreads opened."""
    if not isinstance(value, Seq):
        return [([lazy for lazy, _ in elements(ev, value)], DIRECT)]
    if not any(isinstance(expr, ir.Spread | Repeated) for expr, _ in value.items):
        return [(list(value.items), DIRECT)]
    forms = ev.once(("layouts", value.likeness()), partial(_spread_layouts, ev, value))
    return [(list(form.items), via) for form, via in forms if isinstance(form, Seq)]


def _spread_layouts(ev: Evaluator, value: Seq) -> Results:
    found: list[tuple[list[Lazy], Choices]] = [([], DIRECT)]
    for item in value.items:
        if isinstance(item[0], Repeated):
            tails = turns(ev, item[0], item[1])
        elif isinstance(item[0], ir.Spread):
            tails = fewer_forms(for_each(ev.values(*item), partial(layouts, ev)))
        else:
            for items, _ in found:
                items.append(item)
            continue
        pairing = Pairing(tails)
        found = [
            ([*items, *tail], both)
            for items, via in found
            for tail, both in pairing.joined(via) or [([], via)]
        ]
        if len(found) > ev.max_results:
            ev.cut_results()
            found = [*found[: ev.max_results - 1], ([ready(NOT_FOLLOWED)], DIRECT)]
        ev.step(sum(len(items) for items, _ in found))
    return [(Seq(items), via) for items, via in found]


def item_at(ev: Evaluator, seq: Seq, index: int) -> Results:
    leading = seq.items[: index + 1] if index >= 0 else seq.items
    if not any(isinstance(expr, ir.Spread) for expr, _ in leading):
        found = [(list(leading), DIRECT)]
    elif index >= 0 and isinstance(seq.items[0][0], ir.Spread) and len(seq.items) == 1:
        inner = ev.values(*seq.items[0])
        return read_spread(ev, seq, inner, lambda value: ev.get(value, index))
    else:
        found = layouts(ev, seq)
    return [
        result
        for items, via in found
        for result in joined(
            ev.values(*items[index]) if -len(items) <= index < len(items) else only(MISSING), via
        )
    ]


def sliced(ev: Evaluator, owner: Value, start: Value) -> Results:
    if not isinstance(owner, Seq):
        return only(part_of(owner))
    if not (isinstance(start, int) and start):
        return only(owner)
    return [(Seq(items[start:]), via) for items, via in layouts(ev, owner)]


def entries(ev: Evaluator, value: Value) -> list[tuple[Entry, Choices]]:
    """With their keys, however far those lead."""
    found = []
    for entry, via in rough_entries(ev, value):
        keys = joined(ev.values(*entry.far_key), via) if entry.far_key else [(entry.key, via)]
        found += [(Entry(key, entry.value, entry.place), both) for key, both in keys]
    return found


def rough_entries(ev: Evaluator, value: Value) -> list[tuple[Entry, Choices]]:
    """For a reader that may need only the values. A key from afar is left unknown."""
    if isinstance(value, Map) and (value.changes or any(p.key is None for p in value.pairs)):
        # Maps that are merged into each other would list the same ones again and again.
        return _listed_once(ev, ("entries", value.likeness()), partial(_entries, ev, value))
    return _entries(ev, value)


def _entries(ev: Evaluator, value: Value) -> list[tuple[Entry, Choices]]:
    if isinstance(value, Instance):
        names = classes.field_names(ev, value.of)
        found = [(Entry(name, looked_up(ev, value, name), None), DIRECT) for name in names]
    elif isinstance(value, Map):
        found = [entry for pair in value.pairs for entry in _written(ev, value, pair)]
    elif is_absent(value):
        return []
    else:
        found = [(Entry(part_of(value), ready(part_of(value)), None), DIRECT)]
    changes = value.changes if isinstance(value, Object) else ()
    for change in changes:
        found += _added(ev, change)
    ev.step(len(found))
    if len(found) > MAX_EXACT_ROUTES:
        found = one_route_each(found, lambda entry: (likeness_of(entry.key), entry.value))
    keys = [entry.key for entry, via in found if _is_fixed(entry, via)]
    if not changes and len(set(keys)) == len(keys):
        return found
    # A key that is written twice, or changed, has the value that a look-up gives.
    latest = {entry.key: entry for entry, via in found if _is_fixed(entry, via)}
    fixed = [(e._replace(value=looked_up(ev, value, e.key)), DIRECT) for e in latest.values()]
    return fixed + [(entry, via) for entry, via in found if not _is_fixed(entry, via)]


def _entries_under(
    ev: Evaluator, key: Lazy, value: Lazy, place: Place | None
) -> list[tuple[Entry, Choices]]:
    keys = ev.unless_far(partial(ev.values, *key))
    if keys is None:
        return [(Entry(UNKNOWN_TEXT, value, place, key), DIRECT)]
    return [(Entry(name, value, place), via) for name, via in keys]


def _key_of(ev: Evaluator, entry: Entry, via: Choices = DIRECT) -> Lazy:
    if far_key := entry.far_key:
        return later(lambda: joined(ev.values(*far_key), via))
    return ready(entry.key, via)


def keys_read(ev: Evaluator, owners: Iterable[Value], compute: Callable[[], Results]) -> Results:
    """A key is followed however far it leads, if there are named entries for it to choose from."""
    if (found := ev.unless_far(compute)) is not None:
        return found
    return compute() if any(_offers_choice(ev, owner) for owner in owners) else only(UNKNOWN_TEXT)


def _offers_choice(ev: Evaluator, owner: Value) -> bool:
    if not isinstance(owner, Map):
        is_nothing = is_hole(owner) or is_absent(owner)
        return len(owner.items) > 1 if isinstance(owner, Seq) else not is_nothing
    return not all(is_opaque(entry.key) for entry, _ in rough_entries(ev, owner))


def _is_fixed(entry: Entry, via: Choices) -> bool:
    return not via.picks and isinstance(entry.key, str) and not has_hole(entry.key)


def looked_up(ev: Evaluator, value: Value, key: Value) -> Lazy:
    return later(lambda: ev.get(value, key))


def _written(ev: Evaluator, source: Map, pair: ir.Pair) -> list[tuple[Entry, Choices]]:
    if pair.key is None:
        inner = ev.values(pair.value, source.frame)
        return read_spread(ev, source, inner, partial(rough_entries, ev))
    key, value = (pair.key, source.frame), (pair.value, source.frame)
    return _entries_under(ev, key, value, source.place(pair.at))


def _added(ev: Evaluator, change: Change) -> list[tuple[Entry, Choices]]:
    value = changed_value(change)
    if not change.path:
        merges = ev.values(*value) if change.store.kind == "merge" else []
        return read_spread(ev, change.store.value, merges, partial(rough_entries, ev))
    if len(change.path) > 1 or change.store.kind != "set":
        return []
    place = change.frame.scope.module.place(getattr(change.store.value, "at", change.store.at))
    return _entries_under(ev, (change.path[0], change.frame), value, place)


def changed_value(change: Change) -> Lazy:
    store = change.store
    certain = change.certain or store.guard is None
    return (store.value if certain else ir.When(store.guard, store.value)), change.frame


def entry_list(ev: Evaluator, owner: Map, view: str) -> Seq:
    items = []
    for entry, via in rough_entries(ev, owner):
        value = later(lambda e=entry, w=via: joined(ev.values(*e.value), w))  # type: ignore[misc]
        pair = ready(Seq([_key_of(ev, entry), entry.value]), via)
        items.append(
            pair if view == "items" else value if view == "values" else _key_of(ev, entry, via)
        )
    return Seq(items)


def each(ev: Evaluator, node: ir.Each, frame: Frame) -> Results:
    found: Results = []
    unknown: Results = []
    for collection, via in ev.values(node.collection, frame):
        if isinstance(collection, Map) and ev.language.loops_over_pairs:
            collection = entry_list(ev, collection, "items")
        found += joined(element_values(ev, collection), via)
        is_empty_default = via.soft and isinstance(collection, Seq) and not collection.items
        if is_empty_default:
            unknown = [(hole("a list that the running program may fill"), via)]
    found = found or unknown
    return forked(found, (node, frame))


def forked(results: Results, fork: object) -> Results:
    """Marks each result as the one picked, so that what is derived from it stays together."""
    if len(results) < 2:
        return results
    return [
        (value, Choices({**via.picks, fork: index}, via.trace, via.soft))
        for index, (value, via) in enumerate(results)
    ]


def assuming(unknown: Value, known: Value) -> Choices:
    """The choice that an unknown is this text, which its other uses must then agree with."""
    keys: list[Value] = []
    while isinstance(unknown, Member) and unknown.key is not None:
        keys.append(unknown.key)
        unknown = unknown.owner
    # Other holes with one reason need not be the same value.
    reasons = hole_reasons(unknown) if isinstance(unknown, str) and is_hole(unknown) else []
    is_parameter = (
        len(reasons) == 1 and reasons[0].startswith("parameter ") and " of " in reasons[0]
    )
    if (
        (is_parameter or isinstance(unknown, External))
        and isinstance(known, str)
        and not has_hole(known)
    ):
        return Choices({(unknown, *keys): known})
    return DIRECT


def result(ev: Evaluator, node: ir.Result, frame: Frame) -> Results:
    found: Results = []
    for value, via in ev.values(node.value, frame):
        if isinstance(value, Seq) and value.kind == "results":
            found += joined(item_at(ev, value, node.index), via)
        elif node.index == 0:
            found.append((value, via))
        else:
            found.append((Member(value, node.index) if is_opaque(value) else UNKNOWN_TEXT, via))
    # Error returns give nil in place of the value.
    return [(v, via) for v, via in found if not is_absent(v) and v != ""] or found

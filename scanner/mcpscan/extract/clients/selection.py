"""Follows a rule's selectors through a call's arguments, and takes plain copies of the values."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from mcpscan.evaluate import collections, members, operators, parameters
from mcpscan.evaluate.evaluator import Evaluator
from mcpscan.evaluate.limits import MAX_RESULTS
from mcpscan.evaluate.values import (
    MISSING,
    UNKNOWN_TEXT,
    Arguments,
    External,
    Instance,
    Map,
    Member,
    Object,
    Results,
    Seq,
    Unwritten,
    Value,
    is_absent,
    is_opaque,
    joined,
    only,
    text_of,
)
from mcpscan.evaluate.ways import DIRECT, Way
from mcpscan.extract.entry import fits
from mcpscan.languages import ir
from mcpscan.rulebook.fields import Fields, Selector

# These say which server it is, so each of their values makes a connection of its own.
_FORKING = frozenset(
    {"command", "args", "url", "url_base", "connector", "cwd", "transport_from", "target", "wraps"}
)
_RECEIVER = "self"
_UNCOPIED = frozenset({"target", "wraps"})
_LISTS = frozenset({"command", "args", "allowed_tools", "auto_approve"})


class Given(Object):
    """A call's arguments, with the names that a rule gives to their positions."""

    def __init__(self, args: Arguments, signature: tuple[str, ...], receiver: Value = None) -> None:
        self.args, self.signature, self.receiver = args, signature, receiver


class Unreached(Object):
    """The selector stopped early, at something that can't be looked into."""

    def __init__(self, at: Value) -> None:
        self.at = at


class Reading(NamedTuple):
    values: dict[str, Any]
    # Why a field could not be read, if one could not.
    unknown: str | None


def select(ev: Evaluator, root: Value, selector: Selector) -> Results:
    results = only(root)
    for key in selector:
        results = [
            (Unreached(inner) if isinstance(inner, Unwritten) else inner, both)
            for value, way in results
            for inner, both in joined(_step(ev, value, key), way)
        ]
    return results


def select_all(ev: Evaluator, root: Value, selectors: Iterable[Selector]) -> Results:
    """What all the selectors reach."""
    found = [result for selector in selectors for result in select(ev, root, selector)]
    return [(v, way) for v, way in found if not is_absent(v) and not isinstance(v, Unreached)]


def texts(ev: Evaluator, root: Value, selectors: Iterable[Selector]) -> list[tuple[str, Way]]:
    """The text at the first selector that has any. A list gives each of its items."""
    for selector in selectors:
        found = [
            (item, both)
            for value, way in select(ev, root, selector)
            for item, both in joined(
                collections.element_values(ev, value) if isinstance(value, Seq) else only(value),
                way,
            )
            if isinstance(item, str) and item
        ]
        if found:
            return found
    return []


def _step(ev: Evaluator, value: Value, key: str) -> Results:
    if isinstance(value, Given):
        return _argument(ev, value, key)
    if isinstance(value, Unreached):
        return only(value)
    if isinstance(value, External):
        if key == "*":
            return only(value.args.positional)
        if key.isdecimal():
            return collections.item_at(ev, value.args.positional, int(key))
        if _is_call_of(value, key):
            return only(value)
        given = members.get(ev, value, key)
        return [(Unreached(value) if _is_unset(v, value) else v, way) for v, way in given]
    if isinstance(value, Seq):
        if key.isdecimal():
            return collections.item_at(ev, value, int(key))
        items = collections.element_values(ev, value)
        maps = [(item, way) for item, way in items if isinstance(item, Map)]
        found = [r for item, way in maps for r in joined(members.get(ev, item, key), way)]
        found += [(item, way) for item, way in items if _is_call_of(item, key)]
        return [result for result in found if result[0] is not MISSING] or only(MISSING)
    if isinstance(value, Map) and key == "*":
        return only(Seq([collections.spread(value)]))
    if isinstance(value, Map | Instance) or (isinstance(value, Object) and value.changes):
        return members.get(ev, value, key)
    return only(Unreached(value) if is_opaque(value) else MISSING)


def _is_unset(field: Value, owner: External) -> bool:
    return isinstance(field, Member) and field.owner is owner and not field.changes


def _is_call_of(value: Value, name: str) -> bool:
    return isinstance(value, External) and value.name == name


def _argument(ev: Evaluator, given: Given, name: str) -> Results:
    if name == _RECEIVER:
        return only(given.receiver)
    if f"*{name}" in given.signature:
        rest = collections.sliced(ev, given.args.positional, given.signature.index(f"*{name}"))
        return [(v if isinstance(v, Seq) and v.items else MISSING, way) for v, way in rest]
    index = given.signature.index(name) if name in given.signature else None
    return parameters.given(ev, given.args, index, name)


def _possible_keys(root: Value) -> set[object] | None:
    """None where any key may be there."""
    source = root.args.keywords if isinstance(root, Given) else root
    if not isinstance(source, Map) or source.changes or source.path:
        return None
    if not all(isinstance(pair.key, ir.Const) for pair in source.pairs):
        return None
    positions = [name.lstrip("*") for name in root.signature] if isinstance(root, Given) else []
    return {_RECEIVER, *positions, *(getattr(pair.key, "value", None) for pair in source.pairs)}


def read_fields(ev: Evaluator, root: Value, fields: Fields) -> list[tuple[Reading, Way]]:
    """Each consistent set of values for the fields."""
    keys = _possible_keys(root)
    rows: list[tuple[Reading, Way]] = [(Reading({}, None), DIRECT)]
    for field, written in fields.selectors.items():
        selectors = [s for s in written if keys is None or not s or s[0] in keys]
        if field in _FORKING and selectors:
            options = _options(ev, root, field, selectors)
            rows = [longer for row in rows for longer in _extended(row, field, options)]
            ev.step(len(rows))
            if len(rows) > MAX_RESULTS:
                rows, ev.truncated = rows[:MAX_RESULTS], True
        elif selectors:
            groups = [[s] for s in selectors] if field == "secrets" else [selectors]
            for group in groups:
                options = [o for o in _options(ev, root, field, group) if _is_given(o[0])]
                for row, way in rows:
                    for value, _ in joined(options, way)[:1]:
                        named = (
                            {**row.values.get(field, {}), group[0][-1]: value}
                            if field == "secrets"
                            else value
                        )
                        row.values[field] = named
    return rows


def _is_given(value: object) -> bool:
    return value is not MISSING and not isinstance(value, Unreached)


def _extended(
    row: tuple[Reading, Way], field: str, options: list[tuple[Any, Way]]
) -> list[tuple[Reading, Way]]:
    (values, unknown), way = row
    longer = []
    for value, both in joined(options, way) or [(_unpaired(field, options), way)]:
        reason = unknown or (text_of(value.at) if isinstance(value, Unreached) else None)
        longer.append(
            (Reading({**values, field: value} if _is_given(value) else dict(values), reason), both)
        )
    return longer


def _options(
    ev: Evaluator, root: Value, field: str, selectors: list[Selector]
) -> list[tuple[Any, Way]]:
    """The field's values. Where a selector finds nothing, the next one is tried."""
    found: list[tuple[Any, Way]] = []
    pending: list[tuple[Any, Way]] = [(MISSING, DIRECT)]
    for selector in selectors:
        copies = [
            c for v, way in select(ev, root, selector) for c in joined(_copies(ev, field, v), way)
        ]
        still: list[tuple[Any, Way]] = []
        for before, way in pending:
            for value, both in joined(copies, way) or [(_unpaired(field, copies), way)]:
                if _is_given(value):
                    found.append((value, both))
                else:
                    still.append((value if before is MISSING else before, both.picks_only()))
        pending = list({(id(v), frozenset(w.picks.items())): (v, w) for v, w in still}.values())
        if not pending:
            break
    return found + pending


def _unpaired(field: str, copies: list[tuple[Any, Way]]) -> object:
    """A runner whose arguments were lost is not a server."""
    return [UNKNOWN_TEXT] if field == "args" and any(_is_given(v) for v, _ in copies) else MISSING


def _copies(ev: Evaluator, field: str, value: Value) -> list[tuple[Any, Way]]:
    if isinstance(value, Unreached):
        return only(value)
    if is_absent(value) or value == "":
        return only(MISSING)
    if field in _UNCOPIED:
        return only(value if field == "target" or isinstance(value, Object) else MISSING)
    if (
        field == "url"
        and isinstance(value, External)
        and "command" in (_possible_keys(value.args.keywords) or ())
    ):
        # A stdio server's parameters, on their way to another branch.
        return only(MISSING)
    if field in ("env_names", "header_names"):
        return [(_named_texts(ev, value), DIRECT)]
    copies: list[tuple[Any, Way]]
    if isinstance(value, Seq) and field in _LISTS:
        copies = [
            ([text_of(v) for v in row if not is_absent(v)], w)
            for row, w in operators.rows_of(ev, value)
        ]
    elif isinstance(value, Map | Seq | Instance):
        copies = [({} if field == "approval" else MISSING, DIRECT)]
    elif isinstance(value, bool) or (field == "secrets" and isinstance(value, str)):
        copies = only(value)
    elif field == "allowed_tools" and is_opaque(value):
        copies = only(MISSING)
    elif field == "transport_from" and isinstance(value, Object) and value.origin:
        # A library's constant, such as `Transport.SSE`.
        copies = only(value.origin.names[-1] if value.origin.names else MISSING)
    else:
        copies = only(text_of(value))
    return [(copy if fits(field, copy) else MISSING, way) for copy, way in copies]


def _named_texts(ev: Evaluator, value: Value) -> dict[str, str] | list[str]:
    """Values are kept only as far as the seal, which asks whether each is a literal."""
    if isinstance(value, Seq):
        return [item for item, _ in collections.element_values(ev, value) if isinstance(item, str)]
    named = {}
    # Go writes a library's map type, such as http.Header, as a struct literal.
    value = value.args.keywords if isinstance(value, External) else value
    for entry, way in collections.entries(ev, value) if isinstance(value, Map) else ():
        if isinstance(entry.key, str):
            for text, _ in joined(ev.values(*entry.value), way)[:1]:
                named[entry.key] = text if isinstance(text, str) else text_of(text)
    return named

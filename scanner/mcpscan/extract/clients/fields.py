"""Reads the fields that describe a server, and takes plain copies of their values."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from mcpscan.evaluate import collections, operators
from mcpscan.evaluate.choices import DIRECT, Choices, Pairing, joined, one_route_each
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_EXACT_ROUTES
from mcpscan.evaluate.values import (
    MISSING,
    NOT_FOLLOWED,
    UNKNOWN_TEXT,
    External,
    Instance,
    Map,
    Object,
    Results,
    Seq,
    Value,
    for_each,
    is_absent,
    is_hole,
    is_opaque,
    only,
    text_of,
)
from mcpscan.extract.clients.selection import Unreached, possible_keys, select, select_all, texts
from mcpscan.extract.entry import fits
from mcpscan.extract.shapes import may_be_entry
from mcpscan.languages import ir
from mcpscan.model.text import fill_holes, names_credential
from mcpscan.rulebook.fields import Fields, Selector

# These say which server it is, so each of their values makes a connection of its own.
_FORKING = (
    "url",
    "url_base",
    "command",
    "args",
    "connector",
    "target",
    "wraps",
    "transport_from",
    "cwd",
)
# These only say more of a command, so they cannot name a server where that is not known.
_OF_A_COMMAND = frozenset({"args", "cwd"})
_RELATIVE_PATH = re.compile(r"(?:^|\s)(?![@/?-])[^\s:?@]*[./][^\s:?@]*(?:$|\s)|^run$")
_MANY_ROWS = 4 * MAX_EXACT_ROUTES
_VALUE_STEPS = 1_000
_NAMED = frozenset({"env_names", "header_names"})
_UNCOPIED = frozenset({"target", "wraps"})
_LISTS = frozenset({"command", "args", "allowed_tools", "auto_approve"})


class Reading(NamedTuple):
    values: dict[str, Any]
    # Why a field could not be read, if one could not.
    unknown: str | None


_Row = tuple[Reading, Choices]


def read_fields(ev: Evaluator, root: Value, fields: Fields) -> list[_Row]:
    """Each consistent set of values for the fields. Those that name the server come first."""
    keys = possible_keys(root)
    wanted = {
        field: selectors
        for field, written in fields.selectors.items()
        if (selectors := [s for s in written if keys is None or not s or s[0] in keys])
    }
    rows: list[_Row] = [(Reading({}, None), DIRECT)]
    for field in (field for field in _FORKING if field in wanted):
        if (
            field in _OF_A_COMMAND
            and not any(_has_known_command(row) for row, _ in rows)
            and "command" in wanted
        ):
            continue
        if field == "cwd" and not any(_may_run_a_script(row) for row, _ in rows):
            continue
        lost = only([NOT_FOLLOWED] if field == "args" else Unreached(NOT_FOLLOWED))  # type: ignore[arg-type]
        options = ev.attempt(partial(_options, ev, root, field, wanted[field]), lost)
        pairing = Pairing(options)
        longer = [new for row in rows for new in _extended(row, field, pairing, options)]
        ev.step(len(longer))
        if len(longer) > MAX_EXACT_ROUTES:
            longer = _distinct(longer, by_forks=True)
        # Only its routes say which arguments go with a command, so they are given up last.
        if len(longer) > (ev.max_results if field == "command" else _MANY_ROWS):
            longer = _distinct(longer, by_forks=False)
        if len(longer) > ev.max_results:
            ev.cut_results()
            longer = [*longer[: ev.max_results], (Reading({}, NOT_FOLLOWED), DIRECT)]
        rows = longer
    if any(row.values or row.unknown for row, _ in rows) or not wanted.keys() & _FORKING:
        for field in (field for field in wanted if field not in _FORKING):
            for group in [[s] for s in wanted[field]] if field == "secrets" else [wanted[field]]:
                ev.attempt(partial(_add_setting, ev, root, field, group, rows), [])
    return rows


def _distinct(rows: list[_Row], by_forks: bool) -> list[_Row]:
    """Rows that read the same become one. With `by_forks`, only if they passed the same forks."""

    def shape(value: object) -> Hashable:
        if isinstance(value, list):
            return tuple(map(shape, value))
        return fill_holes(value, "\0") if isinstance(value, str) else value

    def key(row: _Row) -> Hashable:
        (values, unknown), via = row
        forks = frozenset(via.picks) if by_forks and _has_known_command(row[0]) else None
        return *values, *map(shape, values.values()), unknown, forks

    return [(row, via) for (row, _), via in one_route_each([(row, row[1]) for row in rows], key)]


def _has_known_command(row: Reading) -> bool:
    command = row.values.get("command")
    if isinstance(command, str) and " " not in command:
        command = command.rpartition("/")[2]
    return command is not None and not is_hole(command)


def _may_run_a_script(row: Reading) -> bool:
    """A working folder only says where a relative path starts."""
    values = (row.values.get(field) for field in ("command", "args", "target"))
    words = [w for v in values for w in (v if isinstance(v, list) else [v]) if isinstance(w, str)]
    return any(_RELATIVE_PATH.search(fill_holes(word, "?")) for word in words)


def _add_setting(
    ev: Evaluator,
    root: Value,
    field: str,
    group: list[Selector],
    rows: list[_Row],
) -> list[None]:
    """Gives each row the value that goes with its own choices."""
    pairing = Pairing([o for o in _options(ev, root, field, group) if _is_given(o[0])])
    for row, via in rows:
        for value, both in pairing.joined(via)[:1]:
            if field in _NAMED:
                value = value.agreeing(both)
            elif field == "secrets":
                value = {**row.values.get(field, {}), group[0][-1]: value}
            row.values[field] = value
    return []


def _is_given(value: object) -> bool:
    return value is not MISSING and not isinstance(value, Unreached)


def _extended(
    row: _Row,
    field: str,
    pairing: Pairing[Any],
    options: list[tuple[Any, Choices]],
) -> list[_Row]:
    (values, unknown), via = row
    longer = []
    for value, both in pairing.joined(via) or [(_unpaired(field, options), via)]:
        reason = unknown or (text_of(value.at) if isinstance(value, Unreached) else None)
        longer.append(
            (Reading({**values, field: value} if _is_given(value) else dict(values), reason), both)
        )
    return longer


def _options(
    ev: Evaluator, root: Value, field: str, selectors: list[Selector]
) -> list[tuple[Any, Choices]]:
    """The field's values. Where a selector finds nothing, the next one is tried."""
    found: list[tuple[Any, Choices]] = []
    pending: list[tuple[Any, Choices]] = [(MISSING, DIRECT)]
    for selector in selectors:
        copies = for_each(select(ev, root, selector), partial(_copies, ev, field))
        still: list[tuple[Any, Choices]] = []
        pairing = Pairing(copies)
        for before, via in pending:
            for value, both in pairing.joined(via) or [(_unpaired(field, copies), via)]:
                if _is_given(value):
                    found.append((value, both))
                else:
                    still.append((value if before is MISSING else before, both.picks_only()))
        pending = list({(id(v), frozenset(w.picks.items())): (v, w) for v, w in still}.values())
        if not pending:
            break
    return found + pending


def _unpaired(field: str, copies: list[tuple[Any, Choices]]) -> object:
    """A runner whose arguments were lost is not a server."""
    return [UNKNOWN_TEXT] if field == "args" and any(_is_given(v) for v, _ in copies) else MISSING


def _copies(ev: Evaluator, field: str, value: Value) -> list[tuple[Any, Choices]]:
    if isinstance(value, Unreached):
        return only(value)
    if is_absent(value) or value == "":
        return only(MISSING)
    if field in _UNCOPIED:
        return only(value if field == "target" or isinstance(value, Object) else MISSING)
    if (
        field == "url"
        and isinstance(value, External)
        and "command" in (possible_keys(value.args.keywords) or ())
    ):
        # A stdio server's parameters, on their way to another branch.
        return only(MISSING)
    if field in _NAMED:
        return only(NamedTexts(ev, value))
    copies: list[tuple[Any, Choices]]
    if isinstance(value, Seq) and field in _LISTS:
        copies = [
            ([text_of(v) for v in row if not is_absent(v)], w)
            for row, w in operators.rows_of(ev, value)
        ]
    elif isinstance(value, Map | Seq | Instance):
        # A key that is not known may be any key, so a look-up can give another server's entry.
        is_entry = isinstance(value, Map) and may_be_entry(
            filter(None, (ir.constant_key(p.key) for p in value.pairs))
        )
        copies = [({} if field == "approval" and not is_entry else MISSING, DIRECT)]
    elif isinstance(value, bool) or (field == "secrets" and isinstance(value, str)):
        copies = only(value)
    elif field == "allowed_tools" and is_opaque(value):
        copies = only(MISSING)
    elif field == "transport_from" and isinstance(value, Object) and value.origin:
        # A library's constant, such as `Transport.SSE`.
        copies = only(value.origin.names[-1] if value.origin.names else MISSING)
    else:
        copies = only(text_of(value))
    return [(copy if fits(field, copy) else MISSING, via) for copy, via in copies]


class NamedTexts(Object):
    """Variables or headers. Their values are kept only as far as the seal, which asks whether each
    is a literal.
    """

    def __init__(self, ev: Evaluator, value: Value) -> None:
        self._is_list = isinstance(value, Seq)
        self._found: list[tuple[tuple[str, str], Choices]] = []
        if isinstance(value, Seq):
            items = collections.element_values(ev, value)
            lines = [r for item, via in items for r in joined(_as_assignment(ev, item), via)]
            self._found = [((line, ""), via) for line, via in lines if isinstance(line, str)]
        # A library's own map type, such as Go's http.Header, is written as a struct literal.
        value = value.args.keywords if isinstance(value, External) else value
        for entry, via in collections.entries(ev, value) if isinstance(value, Map) else ():
            for text, both in (
                joined(_named_value(ev, entry), via) if isinstance(entry.key, str) else ()
            ):
                self._found.append(
                    ((str(entry.key), text if isinstance(text, str) else text_of(text)), both)
                )

    def agreeing(self, via: Choices) -> dict[str, str] | list[str]:
        named: dict[str, str] = {}
        for (name, text), own in self._found:
            if name not in named and own.agrees(via):
                named[name] = text
        return list(named) if self._is_list else named


def _as_assignment(ev: Evaluator, item: Value) -> Results:
    """An item with a name and a value, as `NAME=value`."""
    if not isinstance(item, Map | External):
        return only(item)
    values = select_all(ev, item, [("value",), ("Value",)]) or only(UNKNOWN_TEXT)
    return [
        (f"{name}={value if isinstance(value, str) else text_of(value)}", both)
        for name, via in texts(ev, item, [("name",), ("Name",)])
        for value, both in joined(values, via)
    ]


def _named_value(ev: Evaluator, entry: collections.Entry) -> Results:
    """A credential is followed to the end, since a finding rests on whether it is a literal."""
    if names_credential(str(entry.key)):
        return ev.values(*entry.value)
    return ev.within(_VALUE_STEPS, lambda: ev.values(*entry.value)) or only(UNKNOWN_TEXT)

"""Concatenation, formatting, comparison and fallbacks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import partial

from mcpscan.evaluate import branches, collections, paths
from mcpscan.evaluate.choices import DIRECT, SOFT, Choices, Pairing, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_OPTIONAL_FORMS, MAX_TEXT, OverLimit
from mcpscan.evaluate.values import (
    MISSING,
    NOT_FOLLOWED,
    UNKNOWN_TEXT,
    Frame,
    Lazy,
    Map,
    Results,
    Seq,
    Value,
    is_absent,
    is_opaque,
    only,
    origin_of,
    text_of,
)
from mcpscan.languages import ir
from mcpscan.model.text import has_hole

_PERCENT = re.compile(r"%(?:\((\w+)\))?[-+# 0-9.]{0,8}([a-zA-Z%])")
_BRACES = re.compile(r"\{\{|\}\}|\{(\w*)[^{}]{0,40}\}")
_SEPARATORS = ("-", "_", "__", ":")

Row = tuple[list[Value], Choices]


def combinations(ev: Evaluator, items: Iterable[Lazy], start: Choices = DIRECT) -> list[Row]:
    """Each way to give all the items a value together. An item of another branch is left out."""
    rows: list[Row] = [([], start)]
    for item in items:
        results = ev.attempt(partial(ev.values, *item), only(NOT_FOLLOWED))
        pairing = Pairing(results)
        guard = item[0].guard if isinstance(item[0], ir.When) else None
        without: list[Row] = []
        if guard and guard.test and results and len(rows) < MAX_OPTIONAL_FORMS:
            routes = branches.routes_into(ev, [guard.opposite()], item[1])
            without = [row for via in routes for row in joined(rows, via)]
        longer: list[Row] = []
        for values, via in rows:
            agreeing = pairing.joined(via)
            longer += [([*values, value], both) for value, both in agreeing]
            if not agreeing and not without:
                longer.append((values if guard or not results else [*values, UNKNOWN_TEXT], via))
        ev.step(len(longer))
        if len(longer) > max(ev.max_results, len(results)):
            # The earlier items may already say which server it is, so they are kept.
            longer = [([*values, NOT_FOLLOWED], via) for values, via in rows]
        rows = longer + without
    return rows


def rows_of(ev: Evaluator, value: Value) -> list[Row]:
    """Each form that a whole list can take."""
    return [
        row for items, via in collections.layouts(ev, value) for row in combinations(ev, items, via)
    ]


def bounded(parts: Sequence[str], separator: str = "") -> str:
    if sum(map(len, parts)) + len(separator) * len(parts) > MAX_TEXT:
        raise OverLimit(f"the text length limit of {MAX_TEXT} characters")
    return separator.join(parts)


def concat(ev: Evaluator, node: ir.Concat, frame: Frame) -> Results:
    rows = combinations(ev, [(part, frame) for part in node.parts])
    return _without_lone_separators([(bounded([*map(text_of, row)]), via) for row, via in rows])


def _without_lone_separators(results: Results) -> Results:
    """`prefix + "-"` is meant for a prefix that is set, and not for its empty default."""
    return [("" if via.soft and value in _SEPARATORS else value, via) for value, via in results]


def percent_format(template: str, values: Sequence[Value]) -> str:
    remaining = iter(values)
    parts = _PERCENT.split(template)
    filled = [
        ("%" if verb == "%" else UNKNOWN_TEXT if name else text_of(next(remaining, MISSING))) + text
        for name, verb, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]
    return bounded([parts[0], *filled])


def brace_format(ev: Evaluator, template: str, positional: Seq, keywords: Map) -> Results:
    items: list[Lazy] = []
    done = count = 0
    for match in _BRACES.finditer(template):
        items.append((ir.Const(template[done : match.start()]), keywords.frame))
        done, field = match.end(), match[1]
        if field is None:
            items.append((ir.Const(match[0][0]), keywords.frame))
        elif field.isdecimal() or not field:
            items.append(collections.looked_up(ev, positional, int(field[:4]) if field else count))
            count += 1
        else:
            items.append(collections.looked_up(ev, keywords, field))
    rows = combinations(ev, items)
    return [(bounded([*map(text_of, values), template[done:]]), via) for values, via in rows]


def negation(ev: Evaluator, node: ir.Not, frame: Frame) -> Results:
    outcomes = [(branches.truth(v, via), via) for v, via in ev.values(node.value, frame)]
    return [(UNKNOWN_TEXT if known is None else not known, via) for known, via in outcomes]


def operation(ev: Evaluator, node: ir.Operation, frame: Frame) -> Results:
    lefts = ev.values(node.left, frame)
    if node.operator == "or":
        return fallback(ev, lefts, (node.right, frame))
    found: Results = []
    rights: Pairing[Value] | None = None
    for left, via in lefts:
        known = branches.truth(left, via)
        if node.operator == "and" and known is False:
            found.append((left, via))
            continue
        rights = rights or Pairing(ev.values(node.right, frame))
        for right, both in rights.joined(via):
            if node.operator == "and":
                found.append((right, both if known else both.softened()))
            else:
                found += joined(_binary(ev, node.operator, left, right), both)
        ev.step()
    return _without_lone_separators(found) if node.operator == "+" else found


def fallback(ev: Evaluator, firsts: Results, default: Lazy) -> Results:
    """`first or default`. An unknown first value is an override, so the default stands."""
    found: Results = []
    for first, via in firsts:
        if is_absent(first) or first in ("", False):
            found += joined(ev.values(*default), via)
        elif is_opaque(first):
            defaults = joined(ev.values(*default), SOFT)
            if _is_looked_up(ev, first) and any(isinstance(v, str) and v for v, _ in defaults):
                first = text_of(first)
            options = [([(first, via)], [DIRECT]), (joined(defaults, via.picks_only()), [DIRECT])]
            found += branches.any_of(ev, options)
        else:
            found.append((first, via))
    return found


def _is_looked_up(ev: Evaluator, value: Value) -> bool:
    """Whether a library that knows nothing of MCP gave it, such as a store of settings."""
    origin = origin_of(value)
    return origin is not None and not ev.index.is_library(origin.module)


def _binary(ev: Evaluator, operator: str, left: Value, right: Value) -> Results:
    if operator == "%" and isinstance(left, str):
        rows = rows_of(ev, right) if isinstance(right, Seq) else [([right], DIRECT)]
        return [(percent_format(left, values), via) for values, via in rows]
    if operator == "in":
        return [(_contains(ev, right, left), DIRECT)]
    return [(_combined(operator, left, right), DIRECT)]


def _combined(operator: str, left: Value, right: Value) -> Value:
    if operator == "==":
        return equal(left, right)
    if operator == "|":
        return collections.merged(left, right)
    if isinstance(left, int) and isinstance(right, int):
        return left + right if operator == "+" and abs(left) < 1 << 32 else UNKNOWN_TEXT
    if operator == "/":
        return paths.join(text_of(left), text_of(right))
    sides = (left, right)
    if any(isinstance(side, Seq) for side in sides) or all(map(origin_of, sides)):
        return Seq([collections.spread(left), collections.spread(right)])
    return bounded([text_of(left), text_of(right)]) if operator == "+" else UNKNOWN_TEXT


def _is_plain(value: Value) -> bool:
    return isinstance(value, int) or (isinstance(value, str) and not has_hole(value))


def equal(left: Value, right: Value) -> Value:
    if _is_plain(left) and _is_plain(right):
        return left == right
    for one, other in ((left, right), (right, left)):
        if is_absent(one) and is_absent(other):
            return True
        # In some languages unset text is "".
        if is_absent(one) and (isinstance(other, Seq | Map) or (_is_plain(other) and other)):
            return False
        if one == "" and isinstance(other, str) and not is_opaque(other):
            return False
    return UNKNOWN_TEXT


def _contains(ev: Evaluator, collection: Value, item: Value) -> Value:
    if not _is_plain(item):
        return UNKNOWN_TEXT
    if isinstance(collection, str) and isinstance(item, str):
        return item in collection or (has_hole(collection) and UNKNOWN_TEXT)
    if isinstance(collection, Map):
        present = {value is not MISSING for value, _ in ev.get(collection, item)}
        return present.pop() if len(present) == 1 and collection.pairs else UNKNOWN_TEXT
    items = collection.items if isinstance(collection, Seq) else ()
    if items and all(isinstance(expr, ir.Const) for expr, _ in items):
        return any(value == item for value, _ in collections.element_values(ev, collection))
    return UNKNOWN_TEXT
